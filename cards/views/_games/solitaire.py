"""The solitaire table: its buttons, its headline, hints and autoplay.

A subclass supplies the rules and the picture of one game.
"""

from dataclasses import replace
from functools import partial

import ipywidgets

from cards.deck import shuffled
from cards.views._cards.piles import Look, framed
from cards.views._games.handling import Handling, spoken
from cards.views._games.history import Games, History, Play, State
from cards.views._games.saving import FileBox
from course_engine.support.text import counted, printable
from course_engine.widgets.colors import ALARM, GOLD, PALE
from course_engine.widgets.controls import push_button, slider, text_box, tick_box
from course_engine.widgets.picture import Picture
from course_engine.widgets.view import Refusal, ShownError

_KEYS = {
    "u": "undo", "ArrowLeft": "undo", "PageUp": "undo", "r": "redo", "h": "hint", "a": "auto",
    "s": "step", "ArrowRight": "step", "PageDown": "step",
    "ArrowUp": "grip:-1", "ArrowDown": "grip:1", "Enter": "send", " ": "send",
}  # fmt: skip


class BlamedPart(ShownError):
    """A fault in a student's code: a headline, a move to outline, and details for above it."""

    def __init__(self, headline: str, play: Play | None = None, details: str = "") -> None:
        super().__init__(headline)
        self.play = play
        self.details = details


class Solitaire(Handling[State]):
    _HELP = ""
    _PROMPT = "Drag a card, or click it and then click where it goes."
    _LAST_WORD = frozenset({"save"})  # what these say is not replaced by news of the game

    def __init__(
        self, name: str, start: State | int, files: FileBox[State], *extras: ipywidgets.Widget
    ) -> None:
        self._games = Games(self._dealt(start) if isinstance(start, int) else History([start]))
        self._files = files
        self._hinted: Play | None = None
        self._alarm = False
        self._turn = 0

        self._deal = text_box("Deal", "", 120)
        self._auto = ipywidgets.ToggleButton(description="Autoplay", layout={"width": "auto"})
        self._speed = slider("Speed", 3, 1, 10)
        self._four = tick_box("Four colors")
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
        self._watch(lambda: self._act("play" if self._auto.value else "look"), self._auto)
        self._watch(self._redraw, self._four)
        self._safely(lambda: self._act("look"))

    # What a game supplies, beside its rules.

    def _opening(self, number: int) -> State:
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

    def _audit(self) -> None:
        """Raises Blame if a student's code has gone wrong in the game so far."""

    # What every game shares.

    def _act(self, action: str) -> None:
        verb, *details = action.split(":")
        if verb == "double" or (verb == "tick" and details != [str(self._turn)]):
            return
        self._says = ""
        self._alarm = False
        self._hinted = None
        playing = verb in ("tick", "play") or (verb == "auto" and not self._auto.value)
        try:
            getattr(self, "_do_" + verb.replace(" ", "_"), lambda *_: None)(*details)
            if not self._held and verb not in self._LAST_WORD:
                self._audit()
                if notice := self._notice(self._state):
                    self._says = notice
                    playing = False
        except ShownError as problem:
            self._hold(None)
            self._says = str(problem)
            self._alarm = True
            playing = False
            if isinstance(problem, BlamedPart):
                self._hinted = problem.play
                self._screen.problem = printable(problem.details)
        except BaseException:
            self._hold(None)
            playing = False
            raise
        finally:
            with self._unwatched():
                self._auto.value = playing
                self._deal.value = str(self._history.deal or "")
            self._redraw()

    def _redraw(self) -> None:
        self._turn += 1
        pause = 1500 // self._speed.value
        self._show(
            self._scene(live=True),
            shortcuts=_KEYS | self._keys() | ({"Escape": "drop::"} if self._held else {}),
            spoken=self._says,
            timer=[f"tick:{self._turn}", pause] if self._auto.value else None,
            glide=min(220, pause),
        )

    def _still(self) -> Picture:
        return self._scene(live=False)

    def _look(self, live: bool) -> Look:
        card = self._hinted[0] if self._hinted else self._held
        stacks = self._stacks(self._state)
        lit = next((s[s.index(card) :] for s in stacks if card and card in s), [])
        targets = [self._hinted[1]] if self._hinted else self._targets
        return Look(lit, targets, live, self._four.value)

    def _scene(self, live: bool) -> Picture:
        table = self._drawn(self._state, self._look(live))
        table = replace(table, text="\n".join(filter(None, [self._says, table.text])))
        color = ALARM if self._alarm else GOLD if self._says else PALE
        says = self._says or self._PROMPT
        keys = self._HELP if live else ""
        return framed(table, says, color, self._history.at, keys)

    def _victory(self) -> str:
        moves = counted(self._history.at, "move")
        helped = self._history.helped
        if not helped:
            return f"You won, in {moves}!"
        if helped == self._history.at:
            return f"The computer won, in {moves}."
        return f"Won, in {moves}. The computer made {helped} of them."

    def _do_undo(self) -> None:
        game = self._history
        self._hold(None)
        self._says = "Undone." if self._games.undo() else "Nothing to undo."
        if self._history is not game:
            self._says = "Undone: this is the game that was on the table before."

    def _do_redo(self) -> None:
        self._hold(None)
        self._says = "Redone." if self._games.redo() else "Nothing to redo."

    def _do_hint(self) -> None:
        self._hold(None)
        self._audit()
        if not self._notice(self._state):
            self._hinted = self._advice()
            self._says = f"Hint: {spoken(self._hinted)}."

    def _do_step(self, *turn: str) -> None:
        self._hold(None)
        self._audit()
        if not self._notice(self._state):
            self._play(self._advice(), by_computer=True)

    _do_tick = _do_step

    def _do_play(self) -> None:
        self._hold(None)

    _do_auto = _do_play

    def _dealt(self, number: int) -> History[State]:
        return History([self._opening(number)], deal=number)

    def _replace(self, game: History[State], says: str = "") -> None:
        way_back = "Undo brings back the game before." if self._history.at else ""
        self._hold(None)
        self._games.replace(game)
        self._says = f"{says} {way_back}".strip()

    def _do_restart(self) -> None:
        if self._history.at:
            self._replace(self._history.restarted())
        self._hold(None)
        self._says = "Back at the start. Redo replays your moves, and Undo brings them all back."

    def _do_deal(self, number: str = "") -> None:
        text = number or "".join(self._deal.value.replace(",", "").split()).lstrip("#")
        try:
            shuffled(int(text[:30]))
        except ValueError:
            raise Refusal("A deal is a whole number from 1 to 10²⁰.") from None
        self._replace(self._dealt(int(text)))

    def _do_next_deal(self) -> None:
        number = self._history.deal
        self._do_deal(str((number or 0) + 1))
        if not number:
            self._says = "A new game, with the full deck. Undo brings back the game before."

    def _do_save(self) -> None:
        self._says = self._files.save(self._history)

    def _do_load(self) -> None:
        self._replace(*self._files.load(self._opening))
