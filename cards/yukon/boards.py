"""A Yukon board, and the only procedures that may look inside one.

Stacks are numbered from 1. Every pile is a list of pairs, with its top card first.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from cards.card import SUITS, Card
from cards.deck import shuffled
from cards.pairs import NIL, List, Pair, car, cdr, cons, list_from

__all__ = [
    "FOUNDATION", "UNKNOWN", "Board", "Move", "face_down", "face_up", "foundation",
    "opening_board", "stack_numbers", "suits", "with_foundation", "with_stack",
]  # fmt: skip

FOUNDATION = "foundation"


class Move(NamedTuple):
    """A card, and where it goes: the number of a stack, or FOUNDATION."""

    card: Card
    to: int | str

    def __repr__(self) -> str:
        return f"{self.card!r}→{self.to}"


class _Unknown(Card):
    """Stands in for a card that the player has not seen. With rank −1, it fits nowhere."""

    code, name, color = "??", "unknown card", "unknown"

    def __post_init__(self) -> None:
        pass

    def __repr__(self) -> str:
        return "??"


UNKNOWN: Card = _Unknown(-1, "?")


class Board:
    """What any representation of a board must offer. A board never changes."""

    def _stacks(self) -> list[tuple[List, List]]:
        """The face-down cards and the face-up cards of each stack."""
        raise NotImplementedError

    def _foundations(self) -> dict[str, List]:
        raise NotImplementedError

    @classmethod
    def _build(cls, stacks: Iterable[tuple[List, List]], homes: Mapping[str, List]) -> Board:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return False
        # A foundation with no cards on it makes no difference.
        mine, theirs = ({s: p for s, p in b._foundations().items() if p} for b in (self, other))
        return self._stacks() == other._stacks() and mine == theirs

    def __hash__(self) -> int:
        return hash(tuple(self._stacks()))

    def __repr__(self) -> str:
        tops = [car(pile) if pile else f"({suit})" for suit, pile in self._foundations().items()]
        columns = [
            [number, *(["##"] * len(list(down))), *list(up)[::-1]]
            for number, (down, up) in enumerate(self._stacks(), 1)
        ]
        rows = [
            "".join(f"{column[row] if row < len(column) else ''!s:<5}" for column in columns)
            for row in range(max(map(len, columns), default=0))
        ]
        return "\n".join([f"Foundations: {' '.join(map(str, tops))}", *map(str.rstrip, rows)])


class PairBoard(Board, Pair):
    """A pair of lists: (face-down . face-up) for each stack, and (suit . cards) for each suit."""

    def _stacks(self) -> list[tuple[List, List]]:
        return self._unpacked.copy()

    @cached_property
    def _unpacked(self) -> list[tuple[List, List]]:
        return [(car(stack), cdr(stack)) for stack in car(self)]

    def _foundations(self) -> dict[str, List]:
        return {car(entry): cdr(entry) for entry in cdr(self)}

    @classmethod
    def _build(cls, stacks: Iterable[tuple[List, List]], homes: Mapping[str, List]) -> Board:
        tableau = list_from(cons(down, up) for down, up in stacks)
        return cls(tableau, list_from(cons(suit, pile) for suit, pile in homes.items()))


def stack_numbers(board: Board) -> List:
    """The list (1 2 3 ...), with a number for each stack."""
    return list_from(range(1, len(_a(board)._stacks()) + 1))


def suits(board: Board) -> List:
    """The suits that have a foundation on this board."""
    return list_from(_a(board)._foundations())


def face_down(board: Board, number: int) -> List:
    """The face-down cards of a stack, top first."""
    return _stacks_with(board, number)[number - 1][0]


def face_up(board: Board, number: int) -> List:
    """The face-up cards of a stack, top first.

    >>> face_up(opening_board(1), 2)
    (8♣ 7♦ 10♦ Q♥ A♠)
    """
    return _stacks_with(board, number)[number - 1][1]


def foundation(board: Board, suit: str) -> List:
    """The cards on a suit's foundation, top first."""
    homes = _a(board)._foundations()
    if suit not in homes and suit != UNKNOWN.suit:
        raise ValueError(f"this board has foundations for {list(homes)}, but not {suit!r:.40}")
    return homes.get(suit, NIL)


def with_stack(board: Board, number: int, down: List, up: List) -> Board:
    """A new board, in which stack `number` has these face-down and face-up cards."""
    stacks = _stacks_with(board, number)
    stacks[number - 1] = _pile(down), _pile(up)
    return board._build(stacks, board._foundations())


def with_foundation(board: Board, suit: str, cards: List) -> Board:
    """A new board, in which this suit's foundation has these cards."""
    foundation(board, suit)  # for its error
    return board._build(board._stacks(), {**board._foundations(), suit: _pile(cards)})


def opening_board(deal: int) -> Board:
    """The start of a numbered deal, the same as in PySolFC."""
    deck = iter(shuffled(deal))
    down: list[List] = [NIL] * 7
    up = down.copy()
    for piles, first in [*((down, n) for n in range(1, 7)), *[(up, 1)] * 4, (up, 0)]:
        for index in range(first, 7):
            piles[index] = cons(next(deck), piles[index])
    return PairBoard._build(zip(down, up, strict=True), dict.fromkeys(SUITS, NIL))


def _a(board: object) -> Board:
    if not isinstance(board, Board):
        raise TypeError(f"expected a board, not {board!r:.40}")
    return board


def _stacks_with(board: Board, number: int) -> list[tuple[List, List]]:
    stacks = _a(board)._stacks()
    if not isinstance(number, int) or not 1 <= number <= len(stacks):
        raise ValueError(f"this board has stacks 1 to {len(stacks)}, but no stack {number!r:.40}")
    return stacks


def _pile(cards: object) -> List:
    if isinstance(cards, Iterator):
        cards = list(cards)
    if not isinstance(cards, Iterable) or not all(isinstance(each, Card) for each in cards):
        raise TypeError(f"a pile is a list of cards, not {cards!r:.60}")
    return cards if isinstance(cards, List) else list_from(cards)
