"""The solitaire tables on the projector, where one press plays many moves."""

from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import Any

from cards.blackhole import Position
from cards.card import card
from cards.pairs import length
from cards.views._cards.piles import Look
from cards.views._demos.act import Act, captioned, cropped
from cards.views._games.black_hole_table import BlackHoleTable
from cards.views._games.history import State
from cards.views._games.solitaire import Solitaire
from cards.views._games.yukon_scenes import draw_tableau, room_for
from cards.views._games.yukon_table import YukonTable
from cards.yukon.boards import Board, homes_of, stacks_of
from cards.yukon.game import ChoiceFrom
from course_engine.support.text import counted
from course_engine.widgets.picture import Picture
from course_engine.widgets.view import Refusal

_FRAME_MS = 170


class _Table(Solitaire[State], Act):
    """The first press makes one move, and the `_presses` after it finish the game."""

    _opening_words = ""
    _presses = 5

    def forward(self) -> bool:
        game = self._history
        start = self._history.at
        game.at = len(game.plays)
        with suppress(Refusal):
            while not self._notice(self._state):
                self._play(self._advice(), by_computer=True)
        later = [stop for stop in self._stops() if stop > start]
        self._go(start, later[0] if later else start)
        return bool(later)

    def back(self) -> bool:
        earlier = [stop for stop in self._stops() if stop < self._history.at]
        if earlier:
            self._go(earlier[-1], earlier[-1])
        return bool(earlier)

    def place(self) -> list[Any]:
        plays = [[each.code, to] for each, to in self._history.plays]
        return [self._history.at, plays, self._history.by_computer]

    def resume(self, place: list[Any]) -> None:
        at, plays, by_computer = place
        for (code, to), helped in zip(plays, by_computer, strict=True):
            self._play((card(code), to), helped)
        self._go(at, at)

    def _stops(self) -> list[int]:
        moves = len(self._history.plays)
        rest = [ceil(moves * n / self._presses) for n in range(self._presses + 1)]
        return sorted({min(1, moves), *rest})

    def _go(self, start: int, end: int) -> None:
        game = self._history
        frames = []
        self._hold(None)
        self._hinted = None
        for game.at in range(start + 1, end):
            frames.append({"svg": self._scene(live=True).svg, "hold": _FRAME_MS})
        game.at = end
        self._act("look")
        scene = self._screen.scene
        self._screen.scene = scene | {"frames": frames + scene["frames"], "glide": _FRAME_MS}

    def _scene(self, live: bool) -> Picture:
        at = self._history.at
        standing = self._standing() if at else self._opening_words
        table = self._drawn(self._state, replace(self._look(live), large=True))
        return captioned(self._says or standing, table)

    def _standing(self) -> str:
        raise NotImplementedError


class Yukon(_Table[Board], YukonTable):
    def __init__(self, deal: int, player: ChoiceFrom | None, words: str, presses: int) -> None:
        self._opening_words = words
        self._presses = presses
        YukonTable.__init__(self, deal, choice_from=player)
        self.buttons = [self._auto]

    def _face_down(self) -> str:
        return counted(sum(length(down) for down, _ in stacks_of(self._state)), "card")

    def _standing(self) -> str:
        home = sum(map(length, homes_of(self._state).values()))
        return f"Move {self._history.at}: {self._face_down()} face down, and {home} home."

    def _notice(self, state: Board) -> str:
        """Also for a player that has moves left, but none that is new."""
        if self._history.at and not any(up for _, up in stacks_of(state)):
            return super()._notice(state)
        with suppress(Refusal):
            if self._advice():
                return ""
        return f"Lost after {self._history.at} moves, with {self._face_down()} still face down."

    def _drawn(self, state: Board, look: Look) -> Picture:
        return cropped(draw_tableau(state, look, max(320, room_for(state, 0.9))), 6)


class BlackHole(_Table[Position], BlackHoleTable):
    _opening_words = "Play every card, each one rank above or below the last."

    def __init__(self) -> None:
        BlackHoleTable.__init__(self)
        self.buttons = [self._auto]

    def _standing(self) -> str:
        left = counted(sum(map(len, self._state.stacks)), "card")
        return f"Move {self._history.at}: {self._state.hole!r} is in the hole, with {left} to go."

    def _notice(self, state: Position) -> str:
        return self._victory() if state.is_won() else super()._notice(state)
