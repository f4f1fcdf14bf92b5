"""Black Hole: its picture, and its rules for the solitaire table."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

import ipywidgets

from cards.blackhole import Position, deal, small_deal, solve
from cards.blackhole.files import load_game, save_game
from cards.card import Card, hand
from cards.views._games.piles import Look, lone_card, pile, place
from cards.views._games.solitaire import Play, Refusal, Solitaire
from cards.views._kit import (
    DIM,
    GOLD,
    HEIGHT,
    STRIP,
    WIDTH,
    Picture,
    beside_or_above,
    box,
    label,
    moved,
    small_face,
    stacked,
    tag,
)
from cards.views._widgets import push_button

_PITCH, _ACROSS, _HOLE, _BUDGET = 80, 9, "hole", 300_000


def draw_position(position: Position, lit: str | Iterable[Card] = ()) -> Picture:
    """A position, with the `lit` cards in gold."""
    if not isinstance(position, Position):
        raise TypeError(f"expected a Position, not {position!r:.40}")
    return draw_stacks(position, Look(hand(lit) if isinstance(lit, str) else list(lit)))


def draw_case(letter: str) -> Picture:
    """A small win that the model's symmetry case forbids, above the one that stands in for it."""
    from cpmpy import all as every

    from cards.blackhole.model import Model

    for position in (small_deal(number, ranks=5, suits=2) for number in count(1)):
        model = Model(position)
        if not (solve(position).moves and (case := model.case(letter))):
            continue
        line = model.solve([*model.constraints(), ~every(case)]).moves
        for other in model.solutions(model.constraints() + case) if line else []:
            twins = [a for a, b in zip(line, other, strict=True) if a != b]
            if len(twins) == 2:
                rows = stacked(_line("Forbidden", line, twins), _line("Allowed", other, twins))
                return beside_or_above(draw_position(position, twins), rows, 1000)
    raise AssertionError("the deals never run out")


def _line(name: str, cards: list[Card], lit: list[Card]) -> Picture:
    body = label(name, 12, 26, 14, DIM, text_anchor="start")
    for n, card in enumerate(cards):
        body += box(9 + 48 * n, 31, 46, 60, GOLD if card in lit else "none", rx=7)
        body += moved(small_face(card), 12 + 48 * n, 34)
    return Picture(body, 24 + 48 * len(cards), 102, f"{name}: {cards}")


def draw_stacks(position: Position, look: Look, height: int = 0) -> Picture:
    """The hole on the left, and up to nine stacks to a row, with room for `height` cards each."""
    tall = STRIP * (max(height, 1, *map(len, position.stacks)) - 1) + HEIGHT + 18
    rows = max(1, -(-len(position.stacks) // _ACROSS))
    y = 18 + (tall * rows - 18 - HEIGHT) / 2
    mats = tag("circle", cx=75, cy=y + 49, r=66, fill="#04150e", stroke=GOLD, stroke_opacity=0.4)
    mats += place(look, _HOLE, f"The hole: {position.hole.name}", 40, y)
    cards = ""
    for n, stack in enumerate(position.stacks):
        x, top = 156 + _PITCH * (n % _ACROSS), 18 + tall * (n // _ACROSS)
        mats += place(Look(), n + 1, "", x, top)
        cards += pile(look, n + 1, x, top, [], stack)[0]
    cards += lone_card(look, position.hole, 40, y)
    if position.ranks != 13:
        mats += label(f"{position.ranks} ranks", 75, y + HEIGHT + 34, 13, DIM)
    width = 156 + _PITCH * (min(_ACROSS, len(position.stacks)) - 1) + WIDTH + 18
    return Picture(mats + cards, width, max(18 + tall * rows, y + HEIGHT + 44), repr(position))


class BlackHoleTable(Solitaire[Position]):
    """A game of Black Hole, from a deal number or a position."""

    _HELP = "Keys: Tab and Enter play, W can I still win, U undo, R redo, H hint, S step, A auto"
    _PROMPT = "Click a top card that is one rank above or below the hole's."

    def __init__(self, start: Position | int = 2, *, solvable_only: bool = False) -> None:
        if not isinstance(start, Position | int):
            raise TypeError(f"expected a deal number or a Position, not {start!r:.40}")
        self._plan: dict[Position, Card] = {}
        self._solvable = ipywidgets.Checkbox(
            solvable_only, description="Solvable only", indent=False, layout={"width": "auto"}
        )
        ask = push_button("Can I still win?")
        start = self._first_good(start) if isinstance(start, int) else start
        super().__init__("Black Hole", start, [ask, self._solvable])
        self._watch(lambda: self._act("ask"), ask)

    @property
    def position(self) -> Position:
        """The position that is on the table now."""
        return self._state

    def _first_good(self, number: int) -> int:
        anything = not self._solvable.value
        return next(n for n in count(number) if anything or solve(deal(n), _BUDGET).moves)

    def _do_deal(self) -> None:
        self._deal.value = str(self._first_good(self._deal_number()))
        super()._do_deal()

    def _opening(self, number: int) -> Position:
        return deal(number)

    def _stacks(self, state: Position) -> list[list[Card]]:
        return [list(stack) for stack in state.stacks]

    def _options(self, state: Position) -> list[Play]:
        return [(state.stacks[n][-1], _HOLE) for n in state.playable()]

    def _after(self, state: Position, play: Play) -> Position:
        card = play[0]
        index = next(n for n, stack in enumerate(state.stacks) if card in stack)
        if card != state.stacks[index][-1]:
            raise Refusal(f"{card!r} is covered. Only a top card can be played.")
        if index not in state.playable():
            raise Refusal(f"{card!r} is not one rank above or below {state.hole!r}.")
        return state.after(index)

    def _do_pick(self, code: str) -> None:
        self._do_drop(code, _HOLE)

    def _status(self) -> str:
        position = self._state
        if position in self._plan:
            return "solved"
        result = solve(position, _BUDGET)
        for card in result.moves:
            self._plan[position] = card
            position = self._after(position, (card, _HOLE))
        return result.status

    def _do_ask(self) -> None:
        self._says = {
            "solved": "Yes, you can still win.",
            "unsolvable": "No. From here there is no way to win.",
            "unknown": "The search ran out of time, so it is not known.",
        }[self._status()]

    def _advice(self) -> Play:
        self._do_ask()
        if self._state not in self._plan:
            raise Refusal(self._says)
        return self._plan[self._state], _HOLE

    def _notice(self, state: Position) -> str:
        if state.is_won():
            return "You won! Every card is in the hole."
        return "" if state.playable() else "Stuck: no card can be played. Undo, or deal again."

    def _drawn(self, state: Position, look: Look) -> Picture:
        return draw_stacks(state, look, max(map(len, self._states[0].stacks), default=0))

    def _keys(self) -> dict[str, str]:
        return {"w": "ask"}

    def _save(self, path: Path) -> None:
        try:
            save_game(path, self._states[0], [card for card, _ in self._plays[: self._at]])
        except ValueError as error:
            raise Refusal(f"Not saved: {error}.") from None

    def _load(self, path: Path) -> tuple[list[Position], list[Play]]:
        positions = load_game(path)
        return positions, [(position.hole, _HOLE) for position in positions[1:]]
