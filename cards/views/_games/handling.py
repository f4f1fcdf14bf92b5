"""Picks cards up and puts them down: what clicks, drags and keys mean at a solitaire table."""

from collections.abc import Sequence
from typing import Generic

from cards.card import Card
from cards.views._games.history import GameStack, History, Play, State
from course_engine.widgets.view import Refusal, View


class CardHandling(View, Generic[State]):
    """Holds and plays cards. The action "drop:9C:2" calls the method `_do_drop("9C", "2")`."""

    _games: GameStack[State]
    _held: Card | None = None
    _targets: Sequence[object] = ()  # of the held card
    _message = ""

    def _stacks(self, state: State) -> list[list[Card]]:
        """The cards that can be picked up in each stack, bottom first."""
        raise NotImplementedError

    def _options(self, state: State) -> list[Play]:
        """The moves that are allowed, the likeliest for each card first."""
        raise NotImplementedError

    def _after(self, state: State, play: Play) -> State:
        """Return the state after a move. Raise Refusal for one that is not allowed."""
        raise NotImplementedError

    @property
    def _history(self) -> History[State]:
        return self._games.current

    @property
    def _state(self) -> State:
        return self._history.now

    def _hold(self, card: Card | None) -> None:
        self._held = card
        options = self._options(self._state) if card else []
        self._targets = [to for each, to in options if each == card]
        self._message = f"Holding the {card.name}." if card else ""

    def _find(self, code: str) -> tuple[Card | None, int]:
        """Return the card with this code and the number of its stack, or (None, 0)."""
        stacks = enumerate(self._stacks(self._state), 1)
        return next(((c, n) for n, stack in stacks for c in stack if c.code == code), (None, 0))

    def _play(self, play: Play, by_computer: bool = False) -> None:
        self._hold(None)
        self._games.add(play, self._after(self._state, play), by_computer)
        self._message = f"{describe_move(play)}."

    def _do_pick(self, code: str) -> None:
        card, number = self._find(code)
        if card is not None and card == self._held:
            self._do_send()
        elif self._held and number != self._find(self._held.code)[1] and self._lands(card, number):
            self._play((self._held, number))
        else:
            self._hold(card)

    def _lands(self, card: Card | None, number: int) -> bool:
        """Whether clicking `card` means "put it there", and not "pick this up instead"."""
        stack = self._stacks(self._state)[number - 1]
        return card is not None and (number in self._targets or card == stack[-1])

    def _do_send(self) -> None:
        """Play the held card to its likeliest place."""
        if self._held and not self._targets:
            raise Refusal(f"{self._held!r} has nowhere to go.")
        if self._held:
            self._play((self._held, self._targets[0]))

    def _do_to(self, name: str) -> None:
        if self._held:
            self._do_drop(self._held.code, name)

    def _do_drop(self, code: str, name: str) -> None:
        card, number = self._find(code)
        to = int(name) if name.isdecimal() else name
        self._hold(None)
        if card and to and to != number:
            self._play((card, to))

    def _do_key(self, name: str) -> None:
        """A stack's number puts down the held card, or picks up the stack's highest useful one."""
        stacks = self._stacks(self._state)
        if self._held:
            self._do_to(name)
        elif int(name) <= len(stacks) and (stack := stacks[int(name) - 1]):
            movable = {card for card, _ in self._options(self._state)}
            self._hold(next((card for card in reversed(stack) if card in movable), stack[-1]))

    def _do_grip(self, change: str) -> None:
        """Hold the card `change` places further up the same stack."""
        if self._held:
            stack = self._stacks(self._state)[self._find(self._held.code)[1] - 1]
            self._hold(stack[max(0, min(len(stack) - 1, stack.index(self._held) + int(change)))])


def describe_move(play: Play) -> str:
    card, to = play
    return f"{card!r} to stack {to}" if isinstance(to, int) else f"{card!r} to the {to}"
