"""Procedures that read a board, and ways to make each depend on its size or representation."""

from collections.abc import Iterable
from typing import Self

from cards.practice.drills import Bug
from cards.practice.drills._yukon_shared import Procedure
from cards.yukon.boards import Board, Homes, Stack


class PlainBoard(Board):
    """A board that is not a pair. The selectors work on it, and `car` and `cdr` do not."""

    def __init__(self, stacks: Iterable[Stack], homes: Homes) -> None:
        self._tableau = list(stacks)
        self._homes = dict(homes)

    def _stacks(self) -> list[Stack]:
        return self._tableau.copy()

    def _foundations(self) -> Homes:
        return self._homes.copy()

    @classmethod
    def _build(cls, stacks: Iterable[Stack], homes: Homes) -> Self:
        return cls(stacks, homes)


def _burrows(selector: str, faulty: str) -> Bug:
    why = f"It takes the board itself apart, as if it had to be a pair. Ask `{selector}`."
    return Bug(selector, faulty, why)


def _seven(faulty: str) -> Bug:
    why = "It builds in that there are seven stacks. Ask `stack_numbers(board)`."
    return Bug("stack_numbers(board)", faulty, why)


_PROMISED = "A selector promises a list, so `car` and `cdr` may be used on what it gives."

READERS = [
    Procedure(
        "`covered_count` should count the covered cards of the tableau.",
        """
def covered_count(board):
    total = 0
    for n in stack_numbers(board):
        showing = face_up(board, n)
        hidden = face_down(board, n)
        if not is_null(showing):
            total = total + length(append(cdr(showing), hidden))
    return total
""",
        "covered_count(board)",
        [
            _seven("range(1, 8)"),
            _burrows("stack_numbers(board)", "range(1, length(car(board)) + 1)"),
            _burrows("face_up(board, n)", "cdr(list(car(board))[n - 1])"),
            _burrows("face_down(board, n)", "car(list(car(board))[n - 1])"),
        ],
        {"cdr(showing)": _PROMISED},
    ),
    Procedure(
        "`first_two` should list the face-up cards of stack 1, and then those of stack 2.",
        """
def first_two(board):
    numbers = stack_numbers(board)
    left = face_up(board, car(numbers))
    right = face_up(board, car(cdr(numbers)))
    return append(left, right)
""",
        "first_two(board)",
        [
            _burrows("face_up(board, car(numbers))", "cdr(car(car(board)))"),
            _burrows("face_up(board, car(cdr(numbers)))", "cdr(car(cdr(car(board))))"),
        ],
        {"left = ": _PROMISED, "right = ": _PROMISED},
    ),
    Procedure(
        "`highest_home` should return the highest rank on any foundation, or 0.",
        """
def highest_home(board):
    in_play = suits(board)
    best = 0
    for suit in in_play:
        pile = foundation(board, suit)
        if not is_null(pile) and car(pile).rank > best:
            best = car(pile).rank
    return best
""",
        "highest_home(board)",
        [
            Bug("suits(board)", '"CDHS"', "It builds in all four suits. Ask `suits(board)`."),
            _burrows("suits(board)", "map_list(car, cdr(board))"),
            _burrows(
                "foundation(board, suit)", "cdr(car(keep(lambda f: car(f) == suit, cdr(board))))"
            ),
        ],
        {"not is_null(pile)": _PROMISED, "best = car": _PROMISED},
    ),
    Procedure(
        "`next_up` should list the top face-down card of each stack that has one.",
        """
def next_up(board):
    def hidden(n):
        return face_down(board, n)

    piles = map_list(hidden, stack_numbers(board))
    return map_list(car, keep(lambda pile: not is_null(pile), piles))
""",
        "next_up(board)",
        [
            _burrows("face_down(board, n)", "car(list(car(board))[n - 1])"),
            _seven("list_from(range(1, 8))"),
            Bug(
                "map_list(hidden, stack_numbers(board))",
                "map_list(car, car(board))",
                "It takes the `car` of the board itself, as if that had to be a list of stacks.",
            ),
        ],
        {"map_list(car, keep": _PROMISED},
    ),
    Procedure(
        "`beats_first` should count the stacks that show more cards than stack 1.",
        """
def beats_first(board):
    count = 0
    first = face_up(board, 1)
    for n in cdr(stack_numbers(board)):
        pile = face_up(board, n)
        count = count + (1 if length(pile) > length(first) else 0)
    return count
""",
        "beats_first(board)",
        [
            _burrows("face_up(board, 1)", "cdr(car(car(board)))"),
            _seven("list_from(range(1, 8))"),
            _burrows("face_up(board, n)", "cdr(list(car(board))[n - 1])"),
        ],
        {"for n in": _PROMISED, "first = ": "Every board has a stack 1."},
    ),
]
