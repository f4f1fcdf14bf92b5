"""Counts against size, both on logarithmic scales, drawn fast enough to follow a slider."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log, log10

from cards.views._picture import DIM, PALE, SHADE, Picture, box, label, tag

Line = tuple[Sequence[float], str, bool]  # counts, color, and whether it is dashed


def log_plot(
    sizes: Sequence[int],
    lines: Mapping[str, Line],
    width: float = 400,
    height: float = 270,
    marked: int | None = None,
) -> Picture:
    """The counts must be positive. `marked` is a size to draw a rule at."""
    counts = [count for values, _, _ in lines.values() for count in values]
    low = floor(log10(min(counts)) - 0.05)
    high = max(low + 1, ceil(log10(max(counts))))
    left, right, top, bottom = 76, width - 24, 28, height - 46

    def x(size: float) -> float:
        return left + (right - left) * log(size / sizes[0]) / log(sizes[-1] / sizes[0])

    def y(count: float) -> float:
        return bottom - (bottom - top) * (log10(count) - low) / (high - low)

    body = box(left, top, right - left, bottom - top, SHADE, rx=0)
    for power in range(low, high + 1):
        rule = f"M{left} {y(10**power):.1f}H{right}"
        body += tag("path", d=rule, stroke=DIM, stroke_opacity=0.25)
        body += label(f"{10**power:,}", left - 6, y(10**power) + 4, 12, DIM, text_anchor="end")
    for size in sizes[:: 1 if len(sizes) < 8 else 2]:
        body += label(f"{size:,}", x(size), bottom + 16, 12, DIM)
    body += label("members", (left + right) / 2, bottom + 34, 13, DIM)
    body += label("steps", left - 6, top - 12, 13, DIM, text_anchor="end")
    if marked:
        body += tag("path", d=f"M{x(marked):.1f} {top}V{bottom}", stroke=PALE, stroke_dasharray=3)
    for values, color, dashed in lines.values():
        points = " ".join(f"{x(s):.1f},{y(v):.1f}" for s, v in zip(sizes, values, strict=True))
        style = {"stroke": color, "stroke_width": 3, "stroke_dasharray": "7 6" if dashed else None}
        body += tag("polyline", points=points, fill="none", **style)
    text = "\n".join(
        f"{name}: {v[0]:,.0f} steps for {sizes[0]} members, {v[-1]:,.0f} for {sizes[-1]:,}"
        for name, (v, _, _) in lines.items()
    )
    return Picture(body, width, height, text)
