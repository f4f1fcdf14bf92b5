"""The moves of one game, and the games at one table. Whatever is undone can be redone."""

from collections.abc import Iterable
from copy import copy
from typing import Any, Generic, TypeVar

from cards.card import Card

State = TypeVar("State")
Play = tuple[Card, Any]  # a card, and the name of the place that it goes to


class History(Generic[State]):
    """One game. `plays[n]` leads from `states[n]` to the next, and `at` of them stand."""

    def __init__(
        self, states: Iterable[State], plays: Iterable[Play] = (), deal: int | None = None
    ) -> None:
        self.states = list(states)
        self.plays = list(plays)
        self.deal = deal
        self.start = self.states[0]
        self.at = len(self.plays)
        self.by_computer = [False] * self.at

    @property
    def now(self) -> State:
        return self.states[self.at]

    @property
    def helped(self) -> int:
        """How many of the plays that stand were the computer's."""
        return sum(self.by_computer[: self.at])

    def so_far(self) -> tuple[list[State], list[Play]]:
        """Return the states and the plays, without those that have been undone."""
        return self.states[: self.at + 1], self.plays[: self.at]

    def add(self, play: Play, result: State, by_computer: bool = False) -> None:
        self.states = [*self.states[: self.at + 1], result]
        self.plays = [*self.plays[: self.at], play]
        self.by_computer = [*self.by_computer[: self.at], by_computer]
        self.at += 1

    def go(self, steps: int) -> bool:
        """Redo that many plays, or undo them if it is negative. Returns whether it could."""
        possible = 0 <= self.at + steps <= len(self.plays)
        if possible:
            self.at += steps
        return possible

    def restarted(self) -> "History[State]":
        again = copy(self)
        again.at = 0
        return again


class GameStack(Generic[State]):
    """The game on the table, with those that it replaced behind it.

    Undo goes back to the game before when this one has no move left to undo, or has only just
    been put on the table. Redo comes forward again from the very position that Undo led to.
    """

    def __init__(self, first: History[State]) -> None:
        self.current = first
        self._behind: list[History[State]] = []
        self._ahead: list[tuple[int, History[State]]] = []  # each with where Redo leaves for it
        self._just_arrived = False

    def replace(self, game: History[State]) -> None:
        nothing_to_keep = game.plays and not self.current.plays
        if not nothing_to_keep:
            self._behind.append(self.current)
        self.current = game
        self._ahead = []
        self._just_arrived = not nothing_to_keep

    def add(self, play: Play, result: State, by_computer: bool) -> None:
        self.current.add(play, result, by_computer)
        self._ahead = []
        self._just_arrived = False

    def go_back_to(self, at: int) -> None:
        self.current.go(at - self.current.at)
        self._just_arrived = False

    def undo(self) -> bool:
        if self._behind and (self._just_arrived or not self.current.at):
            left = self.current
            self.current = self._behind.pop()
            self._ahead.append((self.current.at, left))
            self._just_arrived = False
            return True
        return self.current.go(-1)

    def redo(self) -> bool:
        self._just_arrived = False
        if self._ahead and self._ahead[-1][0] == self.current.at:
            self._behind.append(self.current)
            self.current = self._ahead.pop()[1]
            return True
        return self.current.go(1)
