"""The lines of a plot, and the key that names them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import isfinite

from course_engine.widgets.charts.axes import Axis
from course_engine.widgets.charts.marks import Dots, Mark, Point, Shape, Stroke, paragraph
from course_engine.widgets.shapes import ALARM, GOLD, PALE, SKY

_COLORS = (GOLD, SKY, ALARM, PALE, "#d5b3ff", "#a6ec8a")
_DASHES = ((), (8, 5), (2.5, 3.5), (11, 4, 2.5, 4))
_SHAPES: tuple[Shape, ...] = ("o", "s", "^", "D", "v")
_WIDTH = 2.5
_MOST_DOTS = 16  # on a line that has one at every point


@dataclass(frozen=True)
class Pen:
    """How one line looks."""

    color: str
    shape: Shape = "o"
    dashes: Sequence[float] = ()


def nth_pen(n: int) -> Pen:
    """Return the pen for a plot's nth line. The first twenty differ even without their colors."""
    return Pen(_COLORS[n % len(_COLORS)], _SHAPES[n % len(_SHAPES)], _DASHES[n % len(_DASHES)])


def line(points: Sequence[Point], x: Axis, y: Axis, pen: Pen) -> list[Mark]:
    """Return a line through points in order of x, with a gap wherever y is not finite."""
    runs: list[list[Point]] = [[]]
    for _, column in groupby(points, lambda point: round(x.place(point[0]))):
        if shown := [(x.place(across), y.depth(up)) for across, up in column if isfinite(up)]:
            runs[-1] += _outline(shown)
        else:
            runs.append([])
    strokes = [Stroke(run, pen.color, _WIDTH, pen.dashes) for run in runs if len(run) > 1]
    drawn = [point for run in runs for point in run]
    dotted = drawn if len(drawn) <= _MOST_DOTS else drawn[:: -(len(drawn) // 8)]
    alone = [run[0] for run in runs if run and run[-1][0] - run[0][0] < 1]
    return [*strokes, Dots(list(dict.fromkeys([*dotted, *alone])), pen.color, pen.shape)]


def _outline(column: Sequence[Point]) -> list[Point]:
    """Keep the first, highest, lowest and last of the points in one column of pixels.

    The line looks the same, and its picture stays small however many points it has.
    """
    highest = min(column, key=lambda point: point[1])
    lowest = max(column, key=lambda point: point[1])
    return list(dict.fromkeys([column[0], highest, lowest, column[-1]]))


def key_entry(lines: Sequence[str], pen: Pen, x: float, y: float) -> list[Mark]:
    """Return a sample of a line, which starts at (x, y), and its name."""
    return [
        Stroke([(x, y), (x + 36, y)], pen.color, _WIDTH, pen.dashes),
        Dots([(x + 18, y)], pen.color, pen.shape),
        *paragraph(lines, x + 42, y, pen.color, "start"),
    ]
