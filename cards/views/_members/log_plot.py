"""Counts against the number of members, both on logarithmic scales."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from course_engine.widgets.charts.axes import Axis, frame, ratio_axis
from course_engine.widgets.charts.lines import Pen, line
from course_engine.widgets.charts.marks import Chart, Stroke
from course_engine.widgets.charts.painters import as_picture
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import PALE

_LEFT = 76  # the margins are fixed, so that the plot keeps still while a slider moves
_TOP = 30


@dataclass(frozen=True)
class PlotLine:
    """One line of a plot, with a count for each size."""

    counts: Sequence[float]
    pen: Pen


def log_plot(
    sizes: Sequence[int],
    lines: Mapping[str, PlotLine],
    width: int = 400,
    height: int = 270,
    marked: int | None = None,
    up: str = "steps",
) -> Picture:
    """Plot positive counts against `sizes`, with a rule at the size `marked`."""
    ticks: dict[float, str] = {size: f"{size:,}" for size in sizes[:: 1 if len(sizes) < 8 else 2]}
    x = Axis(sizes[0], sizes[-1], width - _LEFT - 24, ticks, is_log=True)
    y = ratio_axis([count for each in lines.values() for count in each.counts], height - _TOP - 50)
    marks = frame(x, y, "members", up)
    if marked:
        place = x.place(marked)
        marks.append(Stroke([(place, 0), (place, y.length)], PALE, dashes=(3, 3)))
    for each in lines.values():
        marks += line(list(zip(sizes, each.counts, strict=True)), x, y, each.pen)
    text = "\n".join(
        f"{name}: {each.counts[0]:,.0f} steps for {sizes[0]} members, "
        f"{each.counts[-1]:,.0f} for {sizes[-1]:,}"
        for name, each in lines.items()
    )
    return as_picture(Chart(marks, -_LEFT, -_TOP, width, height, text))
