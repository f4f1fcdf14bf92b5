"""Paints a chart's marks, with matplotlib or as SVG. Nothing about a chart is decided here."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from course_engine.widgets.charts.marks import Area, Chart, Dots, Mark, Shape, Stroke, Words
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import BACKGROUND, box, label, moved, tag

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS_IN_AN_INCH = 72  # so that matplotlib's unit, the point, stands for our pixel
_CORNERS: dict[Shape, list[tuple[float, float]]] = {  # of a shape whose size is 2
    "s": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "^": [(0, -1), (1, 1), (-1, 1)],
    "D": [(0, -1.4), (1.4, 0), (0, 1.4), (-1.4, 0)],
    "v": [(0, 1), (1, -1), (-1, -1)],
}


@dataclass(frozen=True)
class Png:
    """An image that a notebook shows `width` pixels wide, and its text form."""

    data: bytes = field(repr=False)
    width: int
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.data, {"width": self.width}


def painted(chart: Chart) -> Png | Picture:
    """Return the chart as matplotlib paints it, or as SVG where there is none, as in a browser."""
    try:
        return as_png(chart)
    except ImportError:
        return as_picture(chart)


def as_picture(chart: Chart) -> Picture:
    """Paint a chart as SVG, which is quick enough to follow a slider."""
    body = moved(svg_of(chart.marks), -chart.left, -chart.top)
    return Picture(body, chart.width, chart.height, chart.text)


def svg_of(marks: Iterable[Mark]) -> str:
    """Return the marks as SVG elements, to go inside a picture."""
    return "".join(map(_element, marks))


def _element(mark: Mark) -> str:
    match mark:
        case Stroke():
            return tag(
                "polyline",
                points=" ".join(f"{x:.1f},{y:.1f}" for x, y in mark.points),
                fill="none",
                stroke=mark.color,
                stroke_width=mark.width,
                stroke_linejoin="round",
                stroke_dasharray=" ".join(map(str, mark.dashes)) or None,
                opacity=mark.opacity if mark.opacity < 1 else None,
            )
        case Dots():
            shapes = (_svg_shape(mark.shape, x, y, mark.size / 2) for x, y in mark.points)
            return tag("g", "".join(shapes), fill=mark.color, fill_opacity=mark.opacity)
        case Area((left, top), (right, bottom)):
            return box(left, top, right - left, bottom - top, mark.color, rx=None)
        case Words():
            return label(
                mark.text, mark.x, mark.baseline, mark.size, mark.color, text_anchor=mark.anchor
            )


def _svg_shape(shape: Shape, x: float, y: float, radius: float) -> str:
    if shape == "o":
        return tag("circle", cx=x, cy=y, r=radius)
    corners = (f"{x + radius * dx:.1f},{y + radius * dy:.1f}" for dx, dy in _CORNERS[shape])
    return tag("polygon", points=" ".join(corners))


def as_png(chart: Chart) -> Png:
    """Paint a chart with matplotlib, which is slow to import, and so loads only now."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", {"lines.scale_dashes": False, "text.parse_math": False}]):
        size = chart.width / _POINTS_IN_AN_INCH, chart.height / _POINTS_IN_AN_INCH
        figure = Figure(size, facecolor=BACKGROUND)
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        axes.set_xlim(chart.left, chart.left + chart.width)
        axes.set_ylim(chart.top + chart.height, chart.top)
        for mark in chart.marks:
            _paint(mark, axes)
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=2 * _POINTS_IN_AN_INCH, metadata={"Software": None})
    return Png(file.getvalue(), chart.width, chart.text)


def _paint(mark: Mark, axes: "Axes") -> None:
    xs = [x for x, _ in mark.points]
    ys = [y for _, y in mark.points]
    match mark:
        case Stroke():
            axes.plot(
                xs,
                ys,
                color=mark.color,
                linewidth=mark.width,
                dashes=mark.dashes,
                solid_capstyle="butt",
                alpha=mark.opacity,
            )
        case Dots():
            axes.plot(
                xs,
                ys,
                mark.shape,
                color=mark.color,
                markersize=mark.size,
                markeredgewidth=0,
                alpha=mark.opacity,
            )
        case Area():
            axes.fill_between(xs, ys[0], ys[1], color=mark.color, linewidth=0)
        case Words():
            side = {"start": "left", "middle": "center", "end": "right"}[mark.anchor]
            axes.text(mark.x, mark.baseline, mark.text, color=mark.color, size=mark.size, ha=side)
