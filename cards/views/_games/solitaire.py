"""The solitaire table: its buttons, its headline, hints and autoplay.

A subclass supplies the rules and the picture of one game.
"""

from dataclasses import replace
from functools import partial

import ipywidgets

from cards.deck import shuffled
from cards.views._games.file_box import FileBox
from cards.views._games.handling import CardHandling, describe_move
from cards.views._games.history import GameStack, History, Play, State
from cards.views._games.piles import TableStyle, framed
from course_engine.support.text import counted, printable
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import ALARM, GOLD, PALE
from course_engine.widgets.view import Refusal, ShownError, push_button, slider, text_box, tick_box

_KEYS = {
    "u": "undo", "ArrowLeft": "undo", "PageUp": "undo", "r": "redo", "h": "hint", "a": "auto",
    "s": "step", "ArrowRight": "step", "PageDown": "step",
    "ArrowUp": "grip:-1", "ArrowDown": "grip:1", "Enter": "send", " ": "send",
}  # fmt: skip


class StudentCodeError(ShownError):
    """A fault in a student's code: a headline, a move to outline, and details for above it."""

    def __init__(self, headline: str, play: Play | None = None, details: str = "") -> None:
        super().__init__(headline)
        self.play = play
        self.details = details


class Solitaire(CardHandling[State]):
    """A table for any solitaire game, with undo, hints, autoplay and saving."""

    _HELP = ""
    _PROMPT = "Drag a card, or click it and then click where it goes."
    _KEEPS_ITS_MESSAGE = frozenset({"save"})  # what these say is not replaced by news of the game

    def __init__(
        self, name: str, start: State | int, files: FileBox[State], *extras: ipywidgets.Widget
    ) -> None:
        self._games = GameStack(self._dealt(start) if isinstance(start, int) else History([start]))
        self._files = files
        self._hinted: Play | None = None
        self._is_error = False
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
            self._watch(partial(self._on_action, action.lower()), button)
        self._watch(lambda: self._on_action("deal"), self._deal)
        self._watch(lambda: self._on_action("play" if self._auto.value else "look"), self._auto)
        self._watch(self._redraw, self._four)
        self._safely(lambda: self._on_action("look"))

    # What a game supplies, beside its rules.

    def _opening(self, number: int) -> State:
        raise NotImplementedError

    def _suggested_move(self) -> Play:
        """The move to hint at or to autoplay. Raises Refusal if there is none."""
        raise NotImplementedError

    def _game_over_message(self, state: State) -> str:
        """Words for a game that is over, or nothing."""
        raise NotImplementedError

    def _draw(self, state: State, style: TableStyle) -> Picture:
        raise NotImplementedError

    def _keys(self) -> dict[str, str]:
        """Return this game's own keys, and their actions."""
        return {}

    def _check_student_code(self) -> None:
        """Raise StudentCodeError if a student's code has gone wrong in the game so far."""

    # What every game shares.

    def _on_action(self, action: str) -> None:
        """Carry out an action, show its message, and keep autoplay going or stop it."""
        verb, *details = action.split(":")
        if verb == "double" or (verb == "tick" and details != [str(self._turn)]):
            return
        self._message = ""
        self._is_error = False
        self._hinted = None
        playing = verb in ("tick", "play") or (verb == "auto" and not self._auto.value)
        try:
            if handler := getattr(self, "_do_" + verb.replace(" ", "_"), None):
                handler(*details)
            if not self._held and verb not in self._KEEPS_ITS_MESSAGE:
                self._check_student_code()
                if notice := self._game_over_message(self._state):
                    self._message = notice
                    playing = False
        except ShownError as problem:
            self._hold(None)
            self._message = str(problem)
            self._is_error = True
            playing = False
            if isinstance(problem, StudentCodeError):
                self._hinted = problem.play
                self._screen.problem = printable(problem.details)
        except BaseException:
            self._hold(None)
            playing = False
            raise
        finally:
            with self._muting():
                self._auto.value = playing
                self._deal.value = str(self._history.deal or "")
            self._redraw()

    def _redraw(self) -> None:
        self._turn += 1
        pause = 1500 // self._speed.value
        self._show(
            self._scene(live=True),
            shortcuts=_KEYS | self._keys() | ({"Escape": "drop::"} if self._held else {}),
            spoken=self._message,
            timer=[f"tick:{self._turn}", pause] if self._auto.value else None,
            glide=min(220, pause),
        )

    def _still(self) -> Picture:
        return self._scene(live=False)

    def _style(self, live: bool) -> TableStyle:
        card = self._hinted[0] if self._hinted else self._held
        stacks = self._stacks(self._state)
        lit = next((s[s.index(card) :] for s in stacks if card and card in s), [])
        targets = [self._hinted[1]] if self._hinted else self._targets
        return TableStyle(lit, targets, live, self._four.value)

    def _scene(self, live: bool) -> Picture:
        table = self._draw(self._state, self._style(live))
        table = replace(table, text="\n".join(filter(None, [self._message, table.text])))
        color = ALARM if self._is_error else GOLD if self._message else PALE
        says = self._message or self._PROMPT
        keys = self._HELP if live else ""
        return framed(table, says, color, self._history.at, keys)

    def _win_message(self) -> str:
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
        self._message = "Undone." if self._games.undo() else "Nothing to undo."
        if self._history is not game:
            self._message = "Undone: this is the game that was on the table before."

    def _do_redo(self) -> None:
        self._hold(None)
        self._message = "Redone." if self._games.redo() else "Nothing to redo."

    def _do_hint(self) -> None:
        self._hold(None)
        self._check_student_code()
        if not self._game_over_message(self._state):
            self._hinted = self._suggested_move()
            self._message = f"Hint: {describe_move(self._hinted)}."

    def _do_step(self, *turn: str) -> None:
        self._hold(None)
        self._check_student_code()
        if not self._game_over_message(self._state):
            self._play(self._suggested_move(), by_computer=True)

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
        self._message = f"{says} {way_back}".strip()

    def _do_restart(self) -> None:
        if self._history.at:
            self._replace(self._history.restarted())
        self._hold(None)
        self._message = "Back at the start. Redo replays your moves, and Undo brings them all back."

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
            self._message = "A new game, with the full deck. Undo brings back the game before."

    def _do_save(self) -> None:
        self._message = self._files.save(self._history)

    def _do_load(self) -> None:
        self._replace(*self._files.load(self._opening))
