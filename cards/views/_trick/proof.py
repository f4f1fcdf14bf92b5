"""Widgets for the proof: the candidates under any layout, and Gergonne's 27 cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from numbers import Integral

from cards.layout import Layout
from cards.views._trick.layout_sliders import LayoutSliders
from cards.views._trick.positions import draw_funnel, in_words
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES
from course_engine.widgets.picture import Picture, caption
from course_engine.widgets.shapes import ALARM
from course_engine.widgets.view import ARROWS, ShownError, View, slider

_MOST_ROUNDS = 6

Formula = Callable[[int, int, int, int], int]


def follow(table: Mapping[int, int], rounds: int) -> list[dict[int, int]]:
    """The moves of the candidates in each round, up to the first round that changes nothing."""
    moves: list[dict[int, int]] = []
    candidates = set(table)
    while len(moves) < rounds:
        moves.append({position: table[position] for position in sorted(candidates)})
        before = candidates
        candidates = set(moves[-1].values())
        if len(candidates) == 1 or candidates == before:
            break
    return moves


def draw_candidates(
    layout: Layout, table: Mapping[int, int], rounds: int = 99, fault: str = ""
) -> Picture:
    """Up to `rounds` rounds in which the card at each place moves as `table` says.

    A `fault` in the table takes the place of the verdict.
    """
    moves = follow(table, rounds)
    whole = follow(table, 99)
    candidates = set(moves[-1].values()) if moves else set(table)
    stuck = len(candidates) > 1 and len(moves) == len(whole)
    if len(candidates) == 1:
        verdict = f"It works: the card ends at place {in_words(candidates)}."
    elif stuck:
        verdict = f"No fixed ending: the card can be at {in_words(candidates)} for ever."
    else:
        verdict = f"The card could be at any of {len(candidates)} places."
    room = min(len(whole), _MOST_ROUNDS)
    return draw_funnel(layout, moves, fault or verdict, not (stuck or fault), room=room)


def draw_plan(
    plan: Sequence[int], tables: Sequence[Mapping[int, int]], verdict: str, good: bool
) -> tuple[Picture, set[int]]:
    """Rounds with 27 cards, each with its own k and its own table. And where they end."""
    moves = []
    candidates = set(range(27))
    for table in tables:
        moves.append({position: table[position] for position in sorted(candidates)})
        candidates = set(moves[-1].values())
    return draw_funnel(Layout(3, 9), moves, verdict, good, [f"k = {k}" for k in plan]), candidates


def moves_in(layout: Layout) -> dict[int, int]:
    """Return where one round takes each place."""
    return {position: layout.next_position(position) for position in range(layout.size)}


def _dealt(layout: Layout, flipped: bool) -> dict[int, int]:
    """Return where one round takes each place, by dealing real cards."""
    decks = [layout.play_round(chosen, flipped) for chosen in range(layout.columns)]
    return {p: decks[p % layout.columns].index(p) for p in range(layout.size)}


def _disagreement(layout: Layout, table: Mapping[int, int], kinds: Sequence[bool]) -> str:
    """How `table` differs from whichever of these `kinds` of round it is nearest, if it does."""
    rounds = {flipped: _dealt(layout, flipped) for flipped in kinds}
    flipped = min(kinds, key=lambda kind: sum(abs(q - rounds[kind][p]) for p, q in table.items()))
    kind = "a flipped" if flipped else "an ordinary"
    cards = rounds[flipped]
    wrong = [
        f"{kind} round takes {p} to {cards[p]}, not {q}" for p, q in table.items() if q != cards[p]
    ]
    return f"Your formula disagrees with the cards: {wrong[0]}." if wrong else ""


class Candidates(View):
    """Where the chosen card can be after each round, with sliders for the layout.

    With `formula(p, c, r, k)`, a function of your own decides where place p goes. It is
    compared with real cards, gathered in the ordinary way or flipped. If it has "flipped" in its
    name, only the flipped way will do.
    """

    def __init__(
        self,
        formula: Formula | None = None,
        *,
        columns: int = 3,
        rows: int = 7,
        above: int | None = None,
        rounds: int = _MOST_ROUNDS,
    ) -> None:
        if formula is not None and not callable(formula):
            raise TypeError("pass the function itself, with no brackets: Candidates(my_formula)")
        self._formula = formula
        self._wanted = rounds
        self._controls = LayoutSliders(columns, rows, above)
        self._rounds = slider("Rounds", rounds, 0, _MOST_ROUNDS)
        super().__init__("The candidates", [self._rounds, *self._controls.sliders])
        self._controls.on_change(lambda: self._safely(self._redraw))
        self._watch(self._choose_rounds, self._rounds)
        self._safely(self._redraw)

    def _on_action(self, action: str) -> None:
        self._rounds.value += int(action)

    def _choose_rounds(self) -> None:
        """Whoever has asked for the last round of one layout gets the last of the next."""
        at_the_end = self._rounds.value == self._rounds.max
        self._wanted = _MOST_ROUNDS if at_the_end else self._rounds.value
        self._redraw()

    def _redraw(self) -> None:
        layout = self._controls.layout
        try:
            table = self._table(layout)
        except FAILURES:
            self._show(caption("Your formula gives no picture for this layout.", ALARM))
            raise
        with self._muting():
            self._rounds.max = min(_MOST_ROUNDS, len(follow(table, 99)))
            self._rounds.value = self._wanted
        self._show(self._draw(layout, table, self._rounds.value), shortcuts=ARROWS)

    def _draw(self, layout: Layout, table: Mapping[int, int], rounds: int) -> Picture:
        kinds = [True] if "flipped" in getattr(self._formula, "__name__", "") else [False, True]
        fault = _disagreement(layout, table, kinds) if self._formula else ""
        return draw_candidates(layout, table, rounds, fault)

    def _table(self, layout: Layout) -> dict[int, int]:
        positions = range(layout.size)
        if self._formula is None:
            return moves_in(layout)
        with Guard() as guard:
            table = {p: guard.run(self._formula, p, *astuple(layout)) for p in positions}
        for p, q in table.items():
            if not isinstance(q, Integral) or q not in positions:
                raise ShownError(
                    f"Your formula disagrees with the cards: it sends place {p} to "
                    f"{repr(q)[:40]}, but places are whole numbers from 0 to {layout.size - 1}."
                )
        return table


class Gergonne(View):
    """Three rounds with 27 cards that bring the chosen card to any place, 0 to 26."""

    def __init__(self, target: int = 19) -> None:
        self._target = slider("Target", target, 0, 26)
        super().__init__("Gergonne's 27 cards", [self._target])
        self._watch(self._redraw, self._target)
        self._redraw()

    def _on_action(self, action: str) -> None:
        self._target.value += int(action)

    def _redraw(self) -> None:
        target = self._target.value
        digits = [target // 3**place % 3 for place in range(3)]
        tables = [moves_in(Layout(3, 9, digit)) for digit in digits]
        verdict = f"{target} = {digits[0]}×1 + {digits[1]}×3 + {digits[2]}×9"
        self._show(draw_plan(digits, tables, verdict, True)[0], shortcuts=ARROWS)
