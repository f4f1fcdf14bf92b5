"""The moves of one game. Undoing a move keeps it, so that it can be redone."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from cards.card import Card

State = TypeVar("State")
Play = tuple[Card, Any]  # a card, and the name of the place that it goes to


class History(Generic[State]):
    """`plays[n]` leads from `states[n]` to the next. `at` counts the plays that stand."""

    def __init__(self, states: Iterable[State], plays: Iterable[Play] = ()) -> None:
        self._states, self._plays = list(states), list(plays)
        self.start, self.at = self._states[0], len(self._plays)

    @property
    def now(self) -> State:
        return self._states[self.at]

    def so_far(self) -> tuple[list[State], list[Play]]:
        return self._states[: self.at + 1], self._plays[: self.at]

    def add(self, play: Play, result: State) -> None:
        self._states[self.at + 1 :], self._plays[self.at :] = [result], [play]
        self.at += 1

    def go(self, steps: int) -> bool:
        """Redo that many plays, or undo them if it is negative. Returns whether it could."""
        possible = 0 <= self.at + steps <= len(self._plays)
        if possible:
            self.at += steps
        return possible
