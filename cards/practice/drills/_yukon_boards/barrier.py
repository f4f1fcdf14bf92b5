"""Procedures that read a board, and ways to make each depend on its size or representation."""

from collections.abc import Iterable
from functools import partial
from random import Random
from typing import Self

from cards.card import Card
from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._yukon_shared import NO_RANK, X_RAY, dealt, on_board
from cards.yukon.boards import Board, Homes, Stack, homes_of, stacks_of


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


def _on_a_small_board(call: str, rng: Random) -> Case:
    home = Card(rng.randint(1, 3), rng.choice("CDHS"))
    in_play = home.suit + rng.choice("CDHS".replace(home.suit, ""))
    cards = [Card(rank, suit) for rank in range(4, 14) for suit in in_play]
    shape = [(rng.randint(0, 1), rng.randint(1, 2)) for _ in range(3)]
    board = dealt(rng.sample(cards, 9), shape, home.code)
    ask = (
        "It works on a full game made of pairs, but not on this small board, which is stored "
        "another way. Which line assumes too much?"
        f"\n\n{X_RAY} {NO_RANK}"
    )
    return on_board(call, PlainBoard(stacks_of(board), homes_of(board)), ask)


def _burrows(selector: str, faulty: str) -> Bug:
    why = f"It takes the board itself apart, as if it had to be a pair. Ask `{selector}`."
    return Bug(selector, faulty, why, ["breaks the abstraction barrier"])


def _seven(faulty: str) -> Bug:
    why = "It builds in that there are seven stacks. Ask `stack_numbers(board)`."
    return Bug("stack_numbers(board)", faulty, why, ["assumes 52 cards"])


_PROMISED = "A selector promises a list, so `car` and `cdr` may be used on what it gives."

READERS = [
    Sample(
        "`covered_count` should count the covered cards of the tableau.",
        f"""
def covered_count(board):
    total = 0
    for n in stack_numbers(board):
        showing = face_up(board, n)
        hidden = face_down(board, n)
        if not is_null(showing):
            total = total + length(append(cdr(showing), hidden))  # {_PROMISED}
    return total
""",
        partial(_on_a_small_board, "covered_count(board)"),
        [
            _seven("range(1, 8)"),
            _burrows("stack_numbers(board)", "range(1, length(car(board)) + 1)"),
            _burrows("face_up(board, n)", "cdr(list(car(board))[n - 1])"),
            _burrows("face_down(board, n)", "car(list(car(board))[n - 1])"),
        ],
    ),
    Sample(
        "`first_two` should list the face-up cards of stack 1, and then those of stack 2.",
        f"""
def first_two(board):
    numbers = stack_numbers(board)
    left = face_up(board, car(numbers))  # {_PROMISED}
    right = face_up(board, car(cdr(numbers)))  # {_PROMISED}
    return append(left, right)
""",
        partial(_on_a_small_board, "first_two(board)"),
        [
            _burrows("face_up(board, car(numbers))", "cdr(car(car(board)))"),
            _burrows("face_up(board, car(cdr(numbers)))", "cdr(car(cdr(car(board))))"),
        ],
    ),
    Sample(
        "`highest_home` should return the highest rank on any foundation, or 0.",
        f"""
def highest_home(board):
    in_play = suits(board)
    best = 0
    for suit in in_play:
        pile = foundation(board, suit)
        if not is_null(pile) and car(pile).rank > best:  # {_PROMISED}
            best = car(pile).rank  # {_PROMISED}
    return best
""",
        partial(_on_a_small_board, "highest_home(board)"),
        [
            Bug(
                "suits(board)",
                '"CDHS"',
                "It builds in all four suits. Ask `suits(board)`.",
                ["assumes 52 cards"],
            ),
            _burrows("suits(board)", "map_list(car, cdr(board))"),
            _burrows(
                "foundation(board, suit)", "cdr(car(keep(lambda f: car(f) == suit, cdr(board))))"
            ),
        ],
    ),
    Sample(
        "`next_up` should list the top face-down card of each stack that has one.",
        f"""
def next_up(board):
    def hidden(n):
        return face_down(board, n)

    piles = map_list(hidden, stack_numbers(board))
    return map_list(car, keep(lambda pile: not is_null(pile), piles))  # {_PROMISED}
""",
        partial(_on_a_small_board, "next_up(board)"),
        [
            _burrows("face_down(board, n)", "car(list(car(board))[n - 1])"),
            _seven("list_from(range(1, 8))"),
            Bug(
                "map_list(hidden, stack_numbers(board))",
                "map_list(car, car(board))",
                "It takes the `car` of the board itself, as if that had to be a list of stacks.",
                ["breaks the abstraction barrier"],
            ),
        ],
    ),
    Sample(
        "`beats_first` should count the stacks that show more cards than stack 1.",
        f"""
def beats_first(board):
    count = 0
    first = face_up(board, 1)  # Every board has a stack 1.
    for n in cdr(stack_numbers(board)):  # {_PROMISED}
        pile = face_up(board, n)
        if length(pile) > length(first):
            count = count + 1
    return count
""",
        partial(_on_a_small_board, "beats_first(board)"),
        [
            _burrows("face_up(board, 1)", "cdr(car(car(board)))"),
            _seven("list_from(range(1, 8))"),
            _burrows("face_up(board, n)", "cdr(list(car(board))[n - 1])"),
        ],
    ),
]
