"""A Yukon board, and the only procedures that may look inside one.

Stacks are numbered from 1. Every pile is a list built from pairs, with its top card first.
On a first reading, skip the classes and start at the selectors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import starmap, zip_longest
from typing import Any, NamedTuple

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


class UnknownCard(Card):
    """Stands in for a card that the player has not seen. With rank −1, it fits nowhere."""

    code = "??"
    name = "unknown card"
    color = "unknown"

    def __post_init__(self) -> None:
        """Unlike a real card, it has no rank or suit to check."""

    def __repr__(self) -> str:
        return "??"


UNKNOWN: Card = UnknownCard(-1, "?")


Stack = tuple[List, List]  # the face-down cards, and the face-up cards that lie on them
Homes = dict[str, List]  # the cards on each suit's foundation


class Board:
    """What any representation of a board must offer. A board never changes."""

    def _stacks(self) -> list[Stack]:
        """A new list of the stacks."""
        raise NotImplementedError

    def _foundations(self) -> Homes:
        """A new dictionary of the foundations."""
        raise NotImplementedError

    @classmethod
    def _build(cls, stacks: Iterable[Stack], homes: Homes) -> Board:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return False
        return self._stacks() == stacks_of(other) and _started(self) == _started(other)

    def __hash__(self) -> int:
        return hash(tuple(self._stacks()))

    def __repr__(self) -> str:
        tops = [car(pile) if pile else f"({suit})" for suit, pile in self._foundations().items()]
        lines = [f"Foundations: {' '.join(map(str, tops))}"]
        columns = [_column(number, stack) for number, stack in enumerate(self._stacks(), 1)]
        for row in zip_longest(*columns, fillvalue=""):
            lines.append("".join(word.ljust(5) for word in row).rstrip())
        return "\n".join(lines)


class PairBoard(Board, Pair):
    """A pair of lists: (face-down . face-up) for each stack, and (suit . cards) for each suit."""

    _recipe: Callable[[], Iterable[Stack]] | None = None

    def _stacks(self) -> list[Stack]:
        return self._tableau.copy()

    def _foundations(self) -> Homes:
        return self._homes.copy()

    @cached_property
    def _tableau(self) -> list[Stack]:
        if self._recipe:
            return list(self._recipe())
        return [(car(stack), cdr(stack)) for stack in car(self)]

    @cached_property
    def _homes(self) -> Homes:
        return {car(entry): cdr(entry) for entry in cdr(self)}

    @classmethod
    def _build(cls, stacks: Iterable[Stack], homes: Homes) -> Board:
        return cls(list_from(starmap(cons, stacks)), list_from(starmap(cons, homes.items())))

    # A board from `lazy_board` makes its pairs when they are first needed.

    @cached_property
    def _car(self) -> List:
        return list_from(starmap(cons, self._tableau))

    @cached_property
    def _cdr(self) -> List:
        return list_from(starmap(cons, self._homes.items()))


# The selectors.


def stack_numbers(board: Board) -> List:
    """The list (1 2 3 ...), with a number for each stack."""
    return _shared_list(*range(1, len(stacks_of(board)) + 1))


def suits(board: Board) -> List:
    """The suits that have a foundation on this board."""
    return _shared_list(*homes_of(board))


def face_down(board: Board, number: int) -> List:
    """The face-down cards of a stack, top first."""
    down, _ = _stacks_with(board, number)[number - 1]
    return down


def face_up(board: Board, number: int) -> List:
    """The face-up cards of a stack, top first.

    >>> face_up(opening_board(1), 2)
    (8♣ 7♦ 10♦ Q♥ A♠)
    """
    _, up = _stacks_with(board, number)[number - 1]
    return up


def foundation(board: Board, suit: str) -> List:
    """The cards on a suit's foundation, top first."""
    homes = homes_of(board)
    _expect_suit(homes, suit)
    return homes.get(suit, NIL)


# The constructors.


def with_stack(board: Board, number: int, down: List, up: List) -> Board:
    """A new board, in which stack `number` has these face-down and face-up cards."""
    stacks = _stacks_with(board, number)
    stacks[number - 1] = _pile(down), _pile(up)
    return new_board(stacks, homes_of(board), like=board)


def with_foundation(board: Board, suit: str, cards: List) -> Board:
    """A new board, in which this suit's foundation has these cards."""
    homes = homes_of(board)
    _expect_suit(homes, suit)
    homes[suit] = _pile(cards)
    return new_board(stacks_of(board), homes, like=board)


def opening_board(deal: int) -> Board:
    """The start of a numbered deal, the same as in PySolFC."""
    deck = iter(shuffled(deal))
    down: list[List] = [NIL] * 7
    up: list[List] = [NIL] * 7

    def deal_row(piles: list[List], first: int) -> None:
        for index in range(first, 7):
            piles[index] = cons(next(deck), piles[index])

    for first in range(1, 7):
        deal_row(down, first)
    for first in 1, 1, 1, 1, 0:  # only the last row reaches the first stack
        deal_row(up, first)
    return new_board(zip(down, up, strict=True), dict.fromkeys(SUITS, NIL))


# The rest of the library takes boards apart with these. Your own code needs only those above.


def as_board(thing: object) -> Board:
    if not isinstance(thing, Board):
        raise TypeError(f"expected a board, not {thing!r:.40}")
    return thing


def stacks_of(board: Board) -> list[Stack]:
    return as_board(board)._stacks()


def homes_of(board: Board) -> Homes:
    return as_board(board)._foundations()


def notes_on(board: Board) -> dict[str, Any]:
    """Where to keep facts about a board. A board never changes, so the facts stay true."""
    return vars(as_board(board))


def new_board(stacks: Iterable[Stack], homes: Homes, like: Board | None = None) -> Board:
    """A board that is stored in the same way as `like`, or else in pairs."""
    representation = PairBoard if like is None else type(like)
    return representation._build(stacks, homes)


def lazy_board(recipe: Callable[[], Iterable[Stack]], homes: Homes, like: Board) -> Board:
    """Most boards are only tried and thrown away, so this one may put off making its stacks."""
    if type(like) is not PairBoard:
        return new_board(recipe(), homes.copy(), like)
    board = object.__new__(PairBoard)
    vars(board).update(_recipe=recipe, _homes=homes.copy())
    return board


@lru_cache
def _shared_list(*items: object) -> List:
    """A list never changes, so one copy does for every board."""
    return list_from(items)


def _stacks_with(board: Board, number: int) -> list[Stack]:
    """The stacks of a board that must have a stack `number`."""
    stacks = stacks_of(board)
    if not isinstance(number, int) or not 1 <= number <= len(stacks):
        raise ValueError(f"this board has stacks 1 to {len(stacks)}, but no stack {number!r:.40}")
    return stacks


def _expect_suit(homes: Homes, suit: str) -> None:
    if suit not in homes and suit != UNKNOWN.suit:  # an unseen card may be asked about
        raise ValueError(f"this board has foundations for {list(homes)}, but not {suit!r:.40}")


def _pile(cards: object) -> List:
    """A list of pairs, from any collection of cards."""
    if isinstance(cards, Iterator):
        cards = list(cards)
    if not isinstance(cards, Iterable) or not all(isinstance(each, Card) for each in cards):
        raise TypeError(f"a pile is a list of cards, not {cards!r:.60}")
    return cards if isinstance(cards, List) else list_from(cards)


def _started(board: Board) -> Homes:
    """The foundations that hold a card. An empty one makes no difference to a board."""
    return {suit: pile for suit, pile in homes_of(board).items() if pile}


def _column(number: int, stack: Stack) -> list[str]:
    down, up = stack
    return [str(number), *("##" for _ in down), *map(str, reversed(list(up)))]
