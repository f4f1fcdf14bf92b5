"""Which structure wins, for a party's size and its mix of operations."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

import ipywidgets

from cards.members.costs import HANDOUT, SIZES, STRUCTURES, totals
from cards.views._members.log_plot import PlotLine, log_plot
from course_engine.widgets.charts.lines import key_entry, nth_pen
from course_engine.widgets.charts.painters import svg_of
from course_engine.widgets.picture import Picture, caption, side_by_side, stacked
from course_engine.widgets.shapes import ALARM, DIM, GOLD, PALE, SKY, box, label
from course_engine.widgets.view import ARROWS, View, slider

_SIZES = (4, 8, *SIZES)
_COLORS = dict(zip(STRUCTURES, [ALARM, GOLD, "#d5b3ff", SKY, PALE], strict=True))
_PENS = {name: replace(nth_pen(n), color=_COLORS[name]) for n, name in enumerate(STRUCTURES)}
_SLIDERS = {
    "add": "Join",
    "remove": "Leave",
    "find": "Look up",
    "donate": "Donate",
    "address": "New address",
    "by_surname": "List by surname",
    "by_city": "List by city",
    "where": "List a few",
}
_YEAR = {"add": 15, "remove": 15, "donate": 20, "address": 5, "by_surname": 2, "by_city": 12}


def draw_totals(steps: Mapping[str, float]) -> Picture:
    """A bar for each structure."""
    body = ""
    most = max(steps.values()) or 1
    for row, (name, total) in enumerate(steps.items()):
        y = 28 + 40 * row
        length = max(1, 190 * total / most)
        weight = 700 if total == min(steps.values()) else None
        body += label(name, 138, y + 18, 15, _COLORS[name], text_anchor="end", font_weight=weight)
        body += box(148, y, length, 26, _COLORS[name], rx=3)
        body += label(f"{total:,.0f}", 154 + length, y + 18, 14, text_anchor="start")
    text = "\n".join(f"{name}: {total:,.0f} steps" for name, total in steps.items())
    return Picture(body, 430, 36 + 40 * len(steps), text)


class Workload(View):
    """Which structure takes the fewest steps, with sliders for the size and the mix.

    `mix` says how often each operation is done, from 0 to 100. `size` is 4, 8, ... 1024.
    """

    def __init__(self, mix: Mapping[str, int] | None = None, size: int = 256) -> None:
        mix = _YEAR if mix is None else mix
        if unknown := set(mix) - set(_SLIDERS):
            raise ValueError(f"{unknown.pop()!r:.40} is not one of: {', '.join(_SLIDERS)}")
        if size not in _SIZES:
            raise ValueError(f"the size is one of {_SIZES}, not {size!r:.40}")
        self._mix = {key: slider(name, mix.get(key, 0), 0, 100) for key, name in _SLIDERS.items()}
        self._size = ipywidgets.SelectionSlider(
            options=_SIZES,
            value=size,
            description="Members",
            style={"description_width": "initial"},
        )
        self._dict = ipywidgets.Checkbox(description="Let the dict compete", indent=False)
        sliders = list(self._mix.values())
        super().__init__("Which structure wins", [self._size, self._dict], sliders)
        self._watch(self._redraw, self._size, self._dict, *sliders)
        self._redraw()

    def _on_action(self, action: str) -> None:
        self._size.index = max(0, min(len(_SIZES) - 1, self._size.index + int(action)))

    def _redraw(self) -> None:
        size = self._size.value
        if not any(control.value for control in self._mix.values()):
            self._show(caption("With nothing to do, nobody wins. Move a slider."))
            return
        heading = (
            f"With {size:,} members, the {_winner(self._totals(size))} takes the fewest steps."
        )
        self._show(self._draw(heading), shortcuts=ARROWS)

    def _totals(self, size: int) -> dict[str, float]:
        mix = {name: control.value for name, control in self._mix.items() if control.value}
        names = STRUCTURES if self._dict.value else HANDOUT
        return {name: steps for name, steps in totals(mix, size).items() if name in names}

    def _draw(self, heading: str) -> Picture:
        size = self._size.value
        table = {n: self._totals(n) for n in _SIZES}
        names = list(table[size])
        winners = {n: _winner(steps) for n, steps in table.items()}
        spans = [(name, list(sizes)) for name, sizes in groupby(_SIZES, winners.get)]
        changes = "; ".join(f"{name} from {sizes[0]:,}" for name, sizes in spans)
        changes = f"The winner changes: {changes}." if spans[1:] else "It does at every size."
        ratios = {k: [steps[k] / min(steps.values()) for steps in table.values()] for k in names}
        lines = {k: PlotLine(ratios[k], _PENS[k]) for k in names}
        plot = log_plot(_SIZES, lines, 430, 250, size, "steps, as a multiple of the winner's")
        plot = replace(plot, text="")  # the line above says where the winner changes
        note = Picture(label(changes, 18, 16, 14, DIM, text_anchor="start"), 860, 24, changes)
        both = side_by_side(draw_totals(table[size]), plot)
        entries = (key_entry([k], _PENS[k], 18 + 172 * n, 12) for n, k in enumerate(names))
        key = Picture("".join(map(svg_of, entries)), 860, 32, "")
        whole = stacked(caption(heading), note, both)
        return replace(stacked(whole, key), text=whole.text)


def _winner(steps: Mapping[str, float]) -> str:
    return " or ".join(name for name, total in steps.items() if total == min(steps.values()))
