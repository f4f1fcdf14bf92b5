"""Changes that are built from steps, each of which returns a new board."""

from functools import partial
from random import Random

from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._some_cards import any_cards
from cards.practice.drills._yukon_shared import TOP_IS_LOWEST, X_RAY, dealt, on_board

CONVENTIONS = f"{TOP_IS_LOWEST} {X_RAY}"
WITHOUT_TOP = """
def without_top(board, number):
    return with_stack(board, number, face_down(board, number), cdr(face_up(board, number)))
"""
# Ways to write a step after the first.
KEEPS = "result = without_top(result, {})"
DISCARDS = "without_top(result, {})"
RESTARTS = "result = without_top(board, {})"

_THROWN = "That makes a new board, and throws it away. A constructor changes nothing."
_OLD = "That builds on the old board, so the step before it is lost."


def _on_two_stacks(call: str, rng: Random) -> Case:
    board = dealt(any_cards(rng, 6), [(1, 2), (1, 2)])
    a, b = rng.sample([1, 2], 2)
    ask = (
        "Which line is faulty?\n\nThe first picture shows `board`. The constructor is "
        f"`with_stack(board, number, down, up)`, and a list has its top card first. {CONVENTIONS}"
    )
    return on_board(call.format(a=a, b=b), board, ask)


OPERATIONS = [
    Sample(
        "`swapped` should exchange the face-up cards of two stacks.",
        """
def swapped(board, a, b):
    up_a = face_up(board, a)
    half = with_stack(board, a, face_down(board, a), face_up(board, b))
    down_b = face_down(half, b)  # Stack `b` is the same on both boards so far, so either will do.
    return with_stack(half, b, down_b, up_a)
""",
        partial(_on_two_stacks, "swapped(board, {a}, {b})"),
        [
            Bug("face_down(board, a)", "NIL", "That loses the face-down cards of stack `a`."),
            Bug("face_down(half, b)", "face_down(half, a)", "Those are the other stack's cards."),
            Bug("with_stack(half,", "with_stack(board,", _OLD, ["throws a result away"]),
            Bug(
                "down_b, up_a",
                "down_b, face_up(half, a)",
                "On `half`, stack `a` has its new cards already. The old ones are in `up_a`.",
            ),
        ],
    ),
    Sample(
        "`trimmed` should take the top card off every stack.",
        """
def trimmed(board):
    result = board  # A board never changes, so there is no need to copy it.
    for n in stack_numbers(board):
        down = face_down(result, n)
        shorter = cdr(face_up(result, n))
        result = with_stack(result, n, down, shorter)
    return result
""",
        partial(_on_two_stacks, "trimmed(board)"),
        [
            Bug("stack_numbers(board)", "cdr(stack_numbers(board))", "That leaves out stack 1."),
            Bug("result = with_stack(", "with_stack(", _THROWN, ["throws a result away"]),
            Bug("with_stack(result,", "with_stack(board,", _OLD, ["throws a result away"]),
            Bug("result = with_stack(", "return with_stack(", "That returns after one stack."),
        ],
    ),
    Sample(
        "`sunk` should slide the top card of stack `a` face down under all of stack `b`.",
        """
def sunk(board, a, b):
    up = face_up(board, a)  # It has to look at the cards before it takes one away.
    board = with_stack(board, a, face_down(board, a), cdr(up))
    down = append(face_down(board, b), cons(car(up), NIL))
    board = with_stack(board, b, down, face_up(board, b))
    return board
""",
        partial(_on_two_stacks, "sunk(board, {a}, {b})"),
        [
            Bug(
                "board = with_stack(board, a",
                "with_stack(board, a",
                _THROWN,
                ["throws a result away"],
            ),
            Bug("cdr(up)", "up", "The card stays in its stack, so it is there twice."),
            Bug(
                "append(face_down(board, b), cons(car(up), NIL))",
                "cons(car(up), face_down(board, b))",
                "The front of a list is its top, so that puts the card over the face-down ones.",
            ),
            Bug(
                "board = with_stack(board, b",
                "with_stack(board, b",
                _THROWN,
                ["throws a result away"],
            ),
        ],
    ),
    Sample(
        "`tops_swapped` should exchange the top cards of two stacks.",
        """
def tops_swapped(board, a, b):
    old_a, old_b = face_up(board, a), face_up(board, b)  # It has to look at both stacks before \
it changes either.
    new_a = cons(car(old_b), cdr(old_a))
    board = with_stack(board, a, face_down(board, a), new_a)
    new_b = cons(car(old_a), cdr(old_b))
    return with_stack(board, b, face_down(board, b), new_b)
""",
        partial(_on_two_stacks, "tops_swapped(board, {a}, {b})"),
        [
            Bug("cdr(old_a)", "old_a", "The old top card is left in, so it is there twice."),
            Bug("board = with_stack(", "with_stack(", _THROWN, ["throws a result away"]),
            Bug(
                "car(old_a)",
                "car(face_up(board, a))",
                "By now `board` is the new board, on which stack `a` has its new top card.",
            ),
            Bug("face_down(board, b)", "NIL", "That loses the face-down cards of stack `b`."),
        ],
    ),
]
