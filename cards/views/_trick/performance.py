"""One run of the trick, driven through a module that may be the student's and may be wrong."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from cards.card import Card
from cards.deck import shuffled
from cards.layout import Layout
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES
from course_engine.widgets.view import ShownError, explain

Module = Callable[[list[Card], int], Any]


class TrickRun:
    """The state of one trick. `columns` and `deck` are always what the module last reported.

    A module that keeps all the cards but misplaces some can go on. `fault` says what it did.
    """

    def __init__(self, module: Module, layout: Layout, deal: int) -> None:
        self.layout = layout
        self.deck = shuffled(deal)[: layout.size]
        self.columns: list[list[Card]] = []
        self.candidates = set(self.deck)  # the cards that fit every answer so far
        self.secret = random.Random(deal).choice(self.deck)  # when the computer is the player
        self.rounds_done = 0
        self.fault = ""
        self._cards = Counter(self.deck)
        self._module = _run("Making the module", lambda: module(list(self.deck), layout.columns))
        self.deal()

    @property
    def over(self) -> bool:
        """Whether the last round is done. With no fixed ending, two cards left take one more."""
        in_doubt = not self.layout.works and len(self.candidates) > 1
        return self.rounds_done >= self.layout.rounds + in_doubt

    @property
    def found(self) -> Card | None:
        """The one card that fits every answer, if it has ended where it should."""
        there = [self.deck[position] for position in self.layout.ending]
        return next((card for card in there if {card} == self.candidates), None)

    def deal(self) -> None:
        """Have the module deal, and check its columns."""
        _run("deal()", lambda: self._module.deal())
        columns = _run(
            "columns()",
            lambda: [_bounded_list(pile) for pile in _bounded_list(self._module.columns())],
        )
        self._expect_all("deal()", [card for column in columns for card in column])
        sizes = [len(column) for column in columns]
        if sizes != [self.layout.rows] * self.layout.columns:
            raise ShownError(
                f"After deal(), the columns hold {sizes} cards. "
                f"There should be {self.layout.columns} columns of {self.layout.rows}."
            )
        self.columns = columns
        dealt = [card for row in zip(*columns, strict=True) for card in row]
        if wrong := [pair for pair in zip(dealt, self.deck, strict=True) if pair[0] != pair[1]]:
            self._note_fault("deal() put {!r} where {!r} belongs".format(*wrong[0]))

    def gather(self, chosen: int, above: int) -> None:
        """Have the module gather, and check its deck."""
        call = f"gather({chosen}, {above})"
        _run(call, lambda: self._module.gather(chosen, above))
        deck = _run("deck()", lambda: _bounded_list(self._module.deck()))
        self._expect_all(call, deck)
        rows = self.layout.rows
        piles = [deck[start : start + rows] for start in range(0, len(deck), rows)]
        if any(pile not in self.columns for pile in piles):
            self._note_fault("gather() did not keep each column in order")
        elif piles[above] != self.columns[chosen]:
            self._note_fault("gather() misplaced the chosen column")
        self.candidates &= set(self.columns[chosen])
        self.deck = deck
        self.columns = []
        self.rounds_done += 1

    def column_of(self, card: Card) -> int:
        return next(index for index, column in enumerate(self.columns) if card in column)

    def _note_fault(self, words: str) -> None:
        self.fault = self.fault or f"The module is at fault: {words}."

    def _expect_all(self, call: str, cards: list[Card]) -> None:
        """Raise ShownError unless `cards` are exactly the deck's."""
        if strangers := [item for item in cards if not isinstance(item, Card)]:
            kind = type(strangers[0]).__name__
            raise ShownError(f"After {call}, the module reports a {kind} where a card should be.")
        counts = Counter(cards)
        for word, wrong in ("missing", self._cards - counts), ("extra", counts - self._cards):
            if wrong:
                raise ShownError(f"After {call}, these cards are {word}: {list(wrong)}")


def _bounded_list(items: Iterable[Any]) -> list[Any]:
    """List at most 200 items, since a student's iterator may be endless."""
    return list(islice(items, 200))


def _run(what: str, call: Callable[[], Any]) -> Any:
    """Call a student's code under a time limit. A failure becomes a ShownError."""
    try:
        with Guard() as guard:
            return guard.run(call)
    except FAILURES as error:
        raise ShownError(f"{what} failed. {explain(error)}") from None
