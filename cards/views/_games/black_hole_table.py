"""Black Hole on the solitaire table."""

from itertools import count

from cards.blackhole import Position, deal, solve
from cards.card import Card
from cards.views._games.black_hole_pictures import HOLE, draw_stacks
from cards.views._games.file_box import BlackHoleFileBox
from cards.views._games.history import History, Play
from cards.views._games.piles import TableStyle
from cards.views._games.solitaire import Solitaire
from course_engine.widgets.picture import Picture
from course_engine.widgets.view import Refusal, push_button, tick_box

_BUDGET = 300_000


class BlackHoleTable(Solitaire[Position]):
    """A game of Black Hole, from a deal number or a position."""

    _HELP = "Keys: Tab and Enter play, W can I still win, U undo, R redo, H hint, S step, A auto"
    _PROMPT = "Click a top card that is one rank above or below the hole's."

    def __init__(self, start: Position | int = 2, *, solvable_only: bool = False) -> None:
        if not isinstance(start, Position | int):
            raise TypeError(f"expected a deal number or a Position, not {start!r:.40}")
        self._plan: dict[Position, Card] = {}
        self._solvable = tick_box("Solvable only", solvable_only)
        ask = push_button("Can I still win?")
        files = BlackHoleFileBox("black_hole_game.txt")
        super().__init__("Black Hole", start, files, ask, self._solvable)
        self._watch(lambda: self._on_action("ask"), ask)

    @property
    def position(self) -> Position:
        """The position that is on the table now."""
        return self._state

    def _dealt(self, number: int) -> History[Position]:
        anything = not self._solvable.value
        good = (n for n in count(number) if anything or solve(deal(n), _BUDGET).moves)
        return super()._dealt(next(good))

    def _opening(self, number: int) -> Position:
        return deal(number)

    def _stacks(self, state: Position) -> list[list[Card]]:
        return [list(stack) for stack in state.stacks]

    def _options(self, state: Position) -> list[Play]:
        return [(state.stacks[n][-1], HOLE) for n in state.playable()]

    def _after(self, state: Position, play: Play) -> Position:
        card = play[0]
        index = next(n for n, stack in enumerate(state.stacks) if card in stack)
        if card != state.stacks[index][-1]:
            raise Refusal(f"{card!r} is covered. Only a top card can be played.")
        if index not in state.playable():
            raise Refusal(f"{card!r} is not one rank above or below {state.hole!r}.")
        return state.after(index)

    def _do_pick(self, code: str) -> None:
        self._do_drop(code, HOLE)

    def _status(self) -> str:
        """Return the solver's status for this position, and remember any win that it finds."""
        position = self._state
        if position in self._plan:
            return "solved"
        result = solve(position, _BUDGET)
        for card in result.moves:
            self._plan[position] = card
            position = self._after(position, (card, HOLE))
        return result.status

    def _do_ask(self) -> None:
        self._message = {
            "solved": "Yes, you can still win.",
            "unsolvable": "No. From here there is no way to win.",
            "unknown": "The search ran out of time, so it is not known.",
        }[self._status()]

    def _suggested_move(self) -> Play:
        self._do_ask()
        if self._state not in self._plan:
            raise Refusal(self._message)
        return self._plan[self._state], HOLE

    def _game_over_message(self, state: Position) -> str:
        if state.is_won():
            return f"{self._win_message()} Every card is in the hole."
        return "" if state.playable() else "Stuck: no card can be played. Undo, or deal again."

    def _draw(self, state: Position, style: TableStyle) -> Picture:
        return draw_stacks(state, style, max(map(len, self._history.start.stacks), default=0))

    def _keys(self) -> dict[str, str]:
        return {"w": "ask"}
