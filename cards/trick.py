"""The magician's cards: one linked list in the hand, or one for each column on the table."""

from collections.abc import Iterable
from itertools import cycle

from cards.card import Card
from cards.linked import LinkedList

__all__ = ["BackwardsTrick", "Trick"]


class Trick:
    """Cards that are dealt into `width` columns and gathered again, without copying a node.

    Columns count from 0. An operation that does not suit the phase raises ValueError.

    >>> trick = Trick("AS 2S 3S 4S 5S 6S", 3)
    >>> trick.deal()
    >>> trick.columns()
    [[A♠, 4♠], [2♠, 5♠], [3♠, 6♠]]
    >>> trick.gather(2, above=1)
    >>> trick.deck()
    [A♠, 4♠, 3♠, 6♠, 2♠, 5♠]
    """

    def __init__(self, cards: str | Iterable[Card], width: int = 3) -> None:
        self._deck = LinkedList(cards)
        self._columns: list[LinkedList] = []  # empty while the cards are in the hand
        self._width = width
        count = len(self._deck)
        if width < 1 or count == 0 or count % width != 0:
            raise ValueError(f"{count} cards do not make {width} equal columns")

    def deal(self) -> None:
        """Lay the deck out from left to right, a row at a time. O(cards)."""
        self._expect(on_table=False)
        self._columns = [LinkedList() for _ in range(self._width)]
        turns = cycle(self._columns)
        while self._deck:
            next(turns).append(self._deck.pop())

    def gather(self, chosen: int, above: int = 1) -> None:
        """Pick the columns up, with `above` of them on top of column `chosen`. O(columns)."""
        self._expect(on_table=True)
        for name, value in ("chosen", chosen), ("above", above):
            if not isinstance(value, int) or not 0 <= value < self._width:
                raise ValueError(f"{name} must be from 0 to {self._width - 1}, not {value!r}")
        self._columns.insert(above, self._columns.pop(chosen))
        for column in self._columns:
            self._deck.splice(column)
        self._columns = []

    def deck(self) -> list[Card]:
        """The cards in the hand, top first. O(cards)."""
        self._expect(on_table=False)
        return list(self._deck)

    def columns(self) -> list[list[Card]]:
        """The cards on the table, each column in the order it was dealt. O(cards)."""
        self._expect(on_table=True)
        return [list(column) for column in self._columns]

    def _expect(self, on_table: bool) -> None:
        if on_table and not self._columns:
            raise ValueError("the cards are in the hand: deal them first")
        if self._columns and not on_table:
            raise ValueError("the cards are on the table: gather them first")


class BackwardsTrick(Trick):
    """A Trick with a usual mistake in it, for lesson 2."""

    def deal(self) -> None:
        self._expect(on_table=False)
        self._columns = [LinkedList() for _ in range(self._width)]
        turns = cycle(self._columns)
        while self._deck:
            next(turns).push(self._deck.pop())  # the bug: this should append
