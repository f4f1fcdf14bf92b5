"""The solitaire table: turns clicks and keys into moves, hints and autoplay.

A subclass supplies the rules and the picture of one game.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Generic

import ipywidgets

from cards.card import Card
from cards.deck import shuffled
from cards.views._cards import Look, framed
from cards.views._colors import ALARM, GOLD, PALE
from cards.views._kit import Picture
from cards.views._widgets import Refusal, View, push_button, slider, text_box, tick_box
from .history import History, Play, State
from .saving import FileBox

_KEYS = {
    "u": "undo", "ArrowLeft": "undo", "PageUp": "undo", "r": "redo", "h": "hint", "a": "auto",
    "s": "step", "ArrowRight": "step", "PageDown": "step", "Escape": "drop::",
    "ArrowUp": "grip:-1", "ArrowDown": "grip:1", "Enter": "send", " ": "send",
}  # fmt: skip


class Solitaire(View, Generic[State]):
    _HELP = ""
    _PROMPT = "Drag a card, or click it and then click where it goes."

    def __init__(
        self, name: str, start: State | int, files: FileBox[State], *extras: ipywidgets.Widget
    ) -> None:
        self._history = History([self._opening(start) if isinstance(start, int) else start])
        self._files = files
        self._held: Card | None = None
        self._targets: Sequence[object] = ()
        self._hinted: Play | None = None
        self._says, self._alarm, self._turn = "", False, 0

        self._deal = text_box("Deal", str(start) if isinstance(start, int) else "", 120)
        self._auto = ipywidgets.ToggleButton(description="Autoplay", layout={"width": "auto"})
        self._speed, self._four = slider("Speed", 3, 1, 10), tick_box("Four colors")
        actions = ["Undo", "Redo", "Hint", "Step", "Next deal", "Restart", "Save", "Load"]
        buttons = [push_button(action) for action in actions]
        super().__init__(
            f"{name}. {self._HELP}",
            [*buttons[:4], self._auto, self._speed, self._four, *extras[:1]],
            [self._deal, *buttons[4:6], files.control, *buttons[6:], *extras[1:]],
        )
        for action, button in zip(actions, buttons, strict=True):
            self._watch(partial(self._act, action.lower()), button)
        self._watch(lambda: self._act("deal"), self._deal)
        self._watch(self._redraw, self._auto, self._four)
        self._safely(lambda: self._act("look"))

    # What a game supplies.

    def _opening(self, number: int) -> State:
        raise NotImplementedError

    def _stacks(self, state: State) -> list[list[Card]]:
        """The cards that can be picked up in each stack, bottom first."""
        raise NotImplementedError

    def _options(self, state: State) -> list[Play]:
        """The moves that are allowed, the likeliest for each card first."""
        raise NotImplementedError

    def _after(self, state: State, play: Play) -> State:
        """Raises Refusal for a move that is not allowed."""
        raise NotImplementedError

    def _advice(self) -> Play:
        """The move to hint at or to autoplay. Raises Refusal if there is none."""
        raise NotImplementedError

    def _notice(self, state: State) -> str:
        """Words for a game that is over, or nothing."""
        raise NotImplementedError

    def _drawn(self, state: State, look: Look) -> Picture:
        raise NotImplementedError

    def _keys(self) -> dict[str, str]:
        return {}

    # What every game shares.

    @property
    def _state(self) -> State:
        return self._history.now

    def _act(self, action: str) -> None:
        verb, *details = action.split(":")
        if verb == "tick" and (details != [str(self._turn)] or not self._auto.value):
            return
        self._says, self._alarm, self._hinted = "", False, None
        playing = verb == "tick" or (verb == "auto" and not self._auto.value)
        try:
            getattr(self, "_do_" + verb.replace(" ", "_"), lambda *_: None)(*details)
            if notice := self._notice(self._state):
                self._says, playing = self._says if self._alarm or verb == "save" else notice, False
        except Refusal as refusal:
            self._says, self._alarm, self._held, playing = str(refusal), True, None, False
        except BaseException:
            self._held, playing = None, False
            raise
        finally:
            problem, self._auto.value = self._screen.problem, playing
            self._screen.problem = problem
            self._redraw()

    def _redraw(self) -> None:
        self._turn += 1
        pause = 1500 // self._speed.value
        self._show(
            self._scene(live=True),
            shortcuts={**_KEYS, **self._keys()},
            spoken=self._says,
            timer=[f"tick:{self._turn}", pause] if self._auto.value else None,
            glide=min(220, pause),
            doubleClicks=True,
        )

    def _still(self) -> Picture:
        return self._scene(live=False)

    def _scene(self, live: bool) -> Picture:
        card = self._hinted[0] if self._hinted else self._held
        stacks = self._stacks(self._state)
        lit = next((s[s.index(card) :] for s in stacks if card and card in s), [])
        targets = [self._hinted[1]] if self._hinted else self._targets
        table = self._drawn(self._state, Look(lit, targets, live, self._four.value))
        table = replace(table, text="\n".join(filter(None, [self._says, table.text])))
        color = ALARM if self._alarm else GOLD if self._says else PALE
        says, keys = self._says or self._PROMPT, self._HELP if live else ""
        return framed(table, says, color, self._history.at, keys)

    def _hold(self, card: Card | None) -> None:
        self._held = card
        options = self._options(self._state) if card else []
        self._targets = [to for each, to in options if each == card]
        self._says = f"Holding the {card.name}." if card else ""

    def _find(self, code: str) -> tuple[Card | None, int]:
        stacks = enumerate(self._stacks(self._state), 1)
        return next(((c, n) for n, stack in stacks for c in stack if c.code == code), (None, 0))

    def _play(self, play: Play) -> None:
        self._hold(None)
        result = self._after(self._state, play)
        self._history.add(play, result)
        self._says = f"{play[0]!r} to {self._place_name(play[1])}."
        self._inspect(result)

    def _inspect(self, state: State) -> None:
        """A chance to raise Problem about a state that is already on the table."""

    def _place_name(self, to: object) -> str:
        return f"stack {to}" if isinstance(to, int) else f"the {to}"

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
        return number in self._targets or card == self._stacks(self._state)[number - 1][-1]

    def _do_send(self) -> None:
        if self._held and not self._targets:
            raise Refusal(f"{self._held!r} has nowhere to go.")
        if self._held:
            self._play((self._held, self._targets[0]))

    def _do_to(self, name: str) -> None:
        if self._held:
            self._do_drop(self._held.code, name)

    def _do_drop(self, code: str, name: str) -> None:
        (card, number), to = self._find(code), int(name) if name.isdecimal() else name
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
        if self._held:
            stack = self._stacks(self._state)[self._find(self._held.code)[1] - 1]
            self._hold(stack[max(0, min(len(stack) - 1, stack.index(self._held) + int(change)))])

    def _do_undo(self) -> None:
        self._hold(None)
        self._says = "Undone." if self._history.go(-1) else "Nothing to undo."

    def _do_redo(self) -> None:
        self._hold(None)
        self._says = "Redone." if self._history.go(1) else "Nothing to redo."

    def _do_restart(self) -> None:
        self._hold(None)
        self._says, self._history.at = "Back at the start. Redo replays your moves.", 0

    def _do_hint(self) -> None:
        self._hold(None)
        if not self._notice(self._state):
            card, to = self._hinted = self._advice()
            self._says = f"Hint: {card!r} to {self._place_name(to)}."

    def _do_step(self, *turn: str) -> None:
        if not self._notice(self._state):
            self._play(self._advice())

    _do_tick = _do_step

    def _deal_number(self) -> int:
        text = "".join(self._deal.value.replace(",", "").split()).lstrip("#")
        try:
            shuffled(int(text[:30]))
        except ValueError:
            raise Refusal("A deal is a whole number from 1 to 10²⁰.") from None
        return int(text)

    def _do_deal(self) -> None:
        self._history = History([self._opening(self._deal_number())])
        self._hold(None)

    def _do_next_deal(self) -> None:
        self._deal.value = str(self._deal_number() + 1 if self._deal.value.strip() else 1)
        self._do_deal()

    def _do_save(self) -> None:
        self._says = self._files.save(self._history)

    def _do_load(self) -> None:
        history, says = self._files.load()
        self._hold(None)
        self._history, self._says = history, says
