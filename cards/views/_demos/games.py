"""The two solitaire games on the projector: whole games in a few presses, and search trees."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

from cards.blackhole import Position, make_position
from cards.blackhole.plain import backtrack, remembering
from cards.card import card
from cards.pairs import length
from cards.views._games.black_hole_table import BlackHoleTable
from cards.views._games.history import State
from cards.views._games.piles import TableStyle
from cards.views._games.search_trace import EventKind, SearchEvent, search_events
from cards.views._games.search_tree import describe_event, draw_table, draw_tree
from cards.views._games.solitaire import Solitaire
from cards.views._games.yukon_pictures import draw_tableau, room_for
from cards.views._games.yukon_table import YukonTable
from cards.yukon.boards import Board, homes_of, stacks_of
from cards.yukon.game import ChoiceFrom
from cards.yukon.players import greedy_choice, random_choice
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Example, Slideshow, captioned, centred, cropped
from course_engine.support.text import counted
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.view import Refusal

_YUKON_DEAL = 1  # which the planner wins, and the other two lose
_FRAME_MS = 170


class _SolitaireExample(Solitaire[State], Example):
    """A game that the computer plays: one move, and then the rest in `_presses` presses."""

    _opening_words = ""
    _presses = 5

    def forward(self) -> bool:
        game = self._history
        start = self._history.at
        game.at = len(game.plays)
        with suppress(Refusal):
            while not self._game_over_message(self._state):
                self._play(self._suggested_move(), by_computer=True)
        later = [stop for stop in self._stops() if stop > start]
        self._go(start, later[0] if later else start)
        return bool(later)

    def back(self) -> bool:
        earlier = [stop for stop in self._stops() if stop < self._history.at]
        if earlier:
            self._go(earlier[-1], earlier[-1])
        return bool(earlier)

    def bookmark(self) -> list[Any]:
        plays = [[each.code, to] for each, to in self._history.plays]
        return [self._history.at, plays, self._history.by_computer]

    def resume(self, bookmark: list[Any]) -> None:
        at, plays, by_computer = bookmark
        for (code, to), helped in zip(plays, by_computer, strict=True):
            self._play((card(code), to), helped)
        self._go(at, at)

    def _stops(self) -> list[int]:
        """Return the numbers of moves at which a press ends."""
        moves = len(self._history.plays)
        rest = [ceil(moves * n / self._presses) for n in range(self._presses + 1)]
        return sorted({min(1, moves), *rest})

    def _go(self, start: int, end: int) -> None:
        game = self._history
        frames = []
        self._hold(None)
        self._hinted = None
        for at in range(start + 1, end):
            game.at = at
            frames.append({"svg": self._scene(live=True).svg, "hold": _FRAME_MS})
        game.at = end
        self._on_action("look")
        scene = self._screen.scene
        self._screen.scene = scene | {"frames": frames + scene["frames"], "glide": _FRAME_MS}

    def _scene(self, live: bool) -> Picture:
        at = self._history.at
        standing = self._progress() if at else self._opening_words
        table = self._draw(self._state, replace(self._style(live), large=True))
        return captioned(self._message or standing, table)

    def _progress(self) -> str:
        raise NotImplementedError


class YukonExample(_SolitaireExample[Board], YukonTable):
    def __init__(self, player: ChoiceFrom | None, words: str, presses: int) -> None:
        self._opening_words = words
        self._presses = presses
        YukonTable.__init__(self, _YUKON_DEAL, choice_from=player)
        self.buttons = [self._auto]

    def _face_down(self) -> str:
        return counted(sum(length(down) for down, _ in stacks_of(self._state)), "card")

    def _progress(self) -> str:
        home = sum(map(length, homes_of(self._state).values()))
        return f"Move {self._history.at}: {self._face_down()} face down, and {home} home."

    def _game_over_message(self, state: Board) -> str:
        """Also end the game for a player that has moves left, but none that is new."""
        if self._history.at and not any(up for _, up in stacks_of(state)):
            return super()._game_over_message(state)
        with suppress(Refusal):
            if self._suggested_move():
                return ""
        return f"Lost after {self._history.at} moves, with {self._face_down()} still face down."

    def _draw(self, state: Board, style: TableStyle) -> Picture:
        return cropped(draw_tableau(state, style, max(320, room_for(state, style))), 6)


class BlackHoleExample(_SolitaireExample[Position], BlackHoleTable):
    _opening_words = "Play every card, each one rank above or below the last."

    def __init__(self) -> None:
        BlackHoleTable.__init__(self)
        self.buttons = [self._auto]

    def _progress(self) -> str:
        left = counted(sum(map(len, self._state.stacks)), "card")
        return f"Move {self._history.at}: {self._state.hole!r} is in the hole, with {left} to go."

    def _game_over_message(self, state: Position) -> str:
        return self._win_message() if state.is_won() else super()._game_over_message(state)


def _search_slides(
    opening: str, function: Callable[..., object], position: Position, *more: object
) -> Slideshow:
    """A slide for each move. However far the search backs up, that is one slide."""
    events = search_events(function, position, *more)
    slides = []
    dead_end = None
    for index, event in enumerate(events):
        says = describe_event(event) if index else opening
        if event.kind == EventKind.LEAVE:
            dead_end = dead_end or event.call
            if [each.kind for each in events[index + 1 : index + 2]] == [EventKind.LEAVE]:
                continue
            moves = counted(dead_end.depth - event.call.depth + 1, "move")
            says = f"A dead end at {dead_end.position.hole!r}. Back up {moves}, and try another."
            says = says if event.call.parent else _caption_for_loss(events, position)
        dead_end = None
        shown = event.call.parent if event.kind == EventKind.LEAVE else None
        table = draw_table(events, shown or event.call, large=True)
        tree = draw_tree(events, index, shown)
        width = 1.35 * max(table.width, tree.width)
        slides.append((says, stacked(centred(table, width), centred(tree, width, 1.25))))
    return Slideshow("The search tree", slides)


def _caption_for_loss(events: list[SearchEvent], position: Position) -> str:
    ours, plain = (
        sum(kind == EventKind.ENTER for kind, _ in each)
        for each in (events, search_events(backtrack, position))
    )
    return f"No win, found in {ours} states. Without memory it takes {plain}."


def _backtracking() -> Slideshow:
    position = make_position("3C 2S | AD KH | 4H")
    return _search_slides("Play a card one rank above or below the hole's.", backtrack, position)


def _remembering() -> Slideshow:
    position = make_position("2S | 2H | 9D 4C 3H 3S")
    return _search_slides(
        "This search remembers every position it has lost.", remembering, position, set()
    )


YUKON_EXAMPLES: Examples = {
    "Random": partial(YukonExample, random_choice, "One player moves at random.", presses=2),
    "Greedy": partial(YukonExample, greedy_choice, "One looks a move ahead.", presses=2),
    "Planner": partial(YukonExample, None, "One plans how to turn up a card.", presses=5),
}
BLACK_HOLE_EXAMPLES: Examples = {
    "Backtracking": _backtracking,
    "Remembering": _remembering,
    "A full deal": BlackHoleExample,
}
