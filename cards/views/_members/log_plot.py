"""Counts against size, both on logarithmic scales, drawn fast enough to follow a slider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, PALE, SHADE, box, label, tag

_FINE = (1, 1.25, 1.5, 2, 3, 5, 10)
_TENS = (0.01, 0.1, *(10**power for power in range(12)))


@dataclass(frozen=True)
class PlotLine:
    """One line of a plot, with a count for each size."""

    counts: Sequence[float]
    color: str
    dashed: bool = False


def log_plot(
    sizes: Sequence[int],
    lines: Mapping[str, PlotLine],
    width: float = 400,
    height: float = 270,
    marked: int | None = None,
    up: str = "steps",
) -> Picture:
    """Plot positive counts against `sizes`, with a rule at the size `marked`."""
    counts = [count for line in lines.values() for count in line.counts]
    ticks = _FINE if min(counts) >= 1 and max(counts) < 10 else _TENS
    low = max(tick for tick in ticks if tick <= min(counts))
    high = min(tick for tick in ticks if tick >= max(counts) and tick > low)
    left = 76
    right = width - 24
    top = 28
    bottom = height - 46

    def x(size: float) -> float:
        return left + (right - left) * log(size / sizes[0]) / log(sizes[-1] / sizes[0])

    def y(count: float) -> float:
        return bottom - (bottom - top) * log(count / low) / log(high / low)

    body = box(left, top, right - left, bottom - top, SHADE, rx=0)
    for tick in (tick for tick in ticks if low <= tick <= high):
        rule = f"M{left} {y(tick):.1f}H{right}"
        body += tag("path", d=rule, stroke=DIM, stroke_opacity=0.25)
        body += label(f"{tick:,}", left - 6, y(tick) + 4, 12, DIM, text_anchor="end")
    for size in sizes[:: 1 if len(sizes) < 8 else 2]:
        body += label(f"{size:,}", x(size), bottom + 16, 12, DIM)
    body += label("members", (left + right) / 2, bottom + 34, 13, DIM)
    body += label(up, left - 30, top - 12, 13, DIM, text_anchor="start")
    if marked:
        body += tag("path", d=f"M{x(marked):.1f} {top}V{bottom}", stroke=PALE, stroke_dasharray=3)
    for line in lines.values():
        pairs = zip(sizes, line.counts, strict=True)
        dashes = "7 6" if line.dashed else None
        points = " ".join(f"{x(s):.1f},{y(v):.1f}" for s, v in pairs)
        style = {"stroke": line.color, "stroke_width": 3, "stroke_dasharray": dashes}
        body += tag("polyline", points=points, fill="none", **style)
    text = "\n".join(
        f"{name}: {line.counts[0]:,.0f} steps for {sizes[0]} members, "
        f"{line.counts[-1]:,.0f} for {sizes[-1]:,}"
        for name, line in lines.items()
    )
    return Picture(body, width, height, text)
