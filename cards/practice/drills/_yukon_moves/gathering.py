"""Procedures that gather one list from many: some to plant bugs in, and some to predict."""

from random import Random

from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._some_cards import any_cards
from cards.practice.drills._yukon_shared import TOP_IS_LOWEST, dealt, in_quotes, list_code, on_board

JOINS = "`append_all` joins a list of lists."
TOP_FIRST = f"{TOP_IS_LOWEST} A selector lists it first."
_ASK = "Which line is faulty?"
_NOT_APPENDED = "Brackets within brackets: it has mapped, but not appended."
_FIRST_ONLY = "`car` takes only the first of the lists. `append_all` joins them all."


def _on_stacks(rng: Random, call: str, ask: str) -> Case:
    cards = any_cards(rng, 5)
    board = dealt(cards, [(0, size) for size in rng.sample([0, 2, 3], 3)])
    return on_board(call.format(color=cards[0].color), board, ask)


def _tries_case(rng: Random) -> Case:
    return Case(f"tries({list_code(any_cards(rng, 2))}, cons(1, NIL))", ask=f"{_ASK} {JOINS}")


GATHERERS = [
    Sample(
        "`covered` should give one list of the face-up cards that have a card on them.",
        """
def covered(board):
    def in_stack(number):
        showing = face_up(board, number)
        if is_null(showing):
            return NIL  # An empty stack has no covered cards.
        return cdr(showing)  # Every card but the first, which is the top one, is covered.

    return append_all(map_list(in_stack, stack_numbers(board)))
""",
        lambda rng: _on_stacks(rng, "covered(board)", f"{_ASK} {TOP_FIRST} {JOINS}"),
        [
            Bug("board, number", "board, 1", "That asks about stack 1, whatever `number` is."),
            Bug("is_null(showing)", "showing == []", "A list of pairs never equals `[]`."),
            Bug(
                "return NIL",
                "return None",
                "Every stack must answer with a list, even an empty one.",
            ),
            Bug(
                "cdr(showing)",
                "showing",
                "The first of that list is the top card. Nothing is on it.",
            ),
            Bug(
                "append_all(map_list(in_stack, stack_numbers(board)))",
                "map_list(in_stack, stack_numbers(board))",
                _NOT_APPENDED,
            ),
        ],
    ),
    Sample(
        "`tries` should give one list of the moves of each card, legal or not: to the foundation, "
        "and then to each stack in `numbers`.",
        """
def tries(cards, numbers):
    def for_card(one):
        home = Move(one, FOUNDATION)
        others = map_list(lambda number: Move(one, number), numbers)
        return cons(home, others)  # `home` is one move and `others` is a list, so `cons` is right.

    return append_all(map_list(for_card, cards))
""",
        _tries_case,
        [
            Bug(
                "FOUNDATION",
                '"FOUNDATION"',
                "`FOUNDATION` is a name. In quotes it is another value.",
                ["puts a constant in quotes"],
            ),
            Bug("Move(one, number)", "Move(number, one)", "A move has its card first."),
            Bug(
                "cons(home, others)",
                "cons(home, cons(others, NIL))",
                "`others` is a list already. Wrapped in another pair, it becomes one item.",
            ),
            Bug(
                "append_all(map_list(for_card, cards))", "map_list(for_card, cards)", _NOT_APPENDED
            ),
            Bug("append_all(", "car(", _FIRST_ONLY),
        ],
    ),
    Sample(
        "`of_color` should give one list of the face-up cards of a color, stack by stack.",
        """
def of_color(board, color):
    found = NIL  # No cards have been found yet, and the empty list is `NIL`.
    for number in stack_numbers(board):
        showing = face_up(board, number)
        here = keep(lambda one: one.color == color, showing)
        found = append(found, here)
    return found
""",
        lambda rng: _on_stacks(rng, 'of_color(board, "{color}")', f"{_ASK} {TOP_FIRST}"),
        [
            Bug("stack_numbers(board)", "cdr(stack_numbers(board))", "That leaves out stack 1."),
            in_quotes("color"),
            Bug(
                "keep(", "map_list(", "`map_list` lists the test's answers. `keep` lists the cards."
            ),
            Bug(
                "found = append(",
                "append(",
                "`append` changes nothing. Its result must be kept.",
                ["throws a result away"],
            ),
            Bug(
                "append(found, here)",
                "here",
                "Each stack's cards replace those found before.",
                ["starts afresh in each turn"],
            ),
            Bug(
                "found = append(",
                "return append(",
                "That returns after the first stack.",
                ["returns too early"],
            ),
        ],
    ),
]

# Last lines that ask `in_stack` about every stack, and what each gives.
GATHERINGS = {
    "map_list(in_stack, numbers)": "a list with one list for each stack, even an empty one",
    "append_all(map_list(in_stack, numbers))": "the stacks' lists, joined into one",
    "keep(has_cards, map_list(in_stack, numbers))": "the lists that are not empty, not joined",
    "car(keep(has_cards, map_list(in_stack, numbers)))": "the first list that is not empty",
    "map_list(car, keep(has_cards, map_list(in_stack, numbers)))": (
        "the first card of each list that is not empty"
    ),
}
