"""The lesson's picture of threads, with each city pointer at a depth of its own."""

from collections.abc import Collection

from cards.views._members.scenes import (
    CITY,
    LEFT,
    NAME,
    PITCH,
    TALL,
    WIDE,
    ThreadSnapshot,
    draw_thread_snapshot,
    in_name_order,
)
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import SHADE, SKY, moved, tag

TOP = 40  # of the nodes
_BOTTOM = TOP + TALL
_FIRST_DEPTH = 26
_GAP = 13


def draw_apart(web: ThreadSnapshot, lit: Collection[object] = ()) -> Picture:
    """Draw both threads. City pointers cross only at right angles, so they need no color."""
    row = in_name_order(web.members)
    by_name = {link: target for link, target in web.links.items() if link[1] == NAME}
    nodes = draw_thread_snapshot(ThreadSnapshot(web.members, by_name), row, lit)
    body = moved(nodes.body, 0, TOP - 20)
    lefts: dict[object, int] = {node: LEFT + PITCH * n for n, node in enumerate(row)}
    arrows = []
    for (source, thread), target in web.links.items():
        if thread == CITY:
            x = lefts[source] + WIDE - 18 if source else 41
            body += tag("circle", cx=x, cy=_BOTTOM, r=4, fill=SKY, stroke=SHADE)
            if target is None:
                body += _line(f"M{x} {_BOTTOM}v12m-7 0h14")
            else:
                arrows.append((x, lefts[target] + 26))
    for lane, (start, end) in enumerate(sorted(arrows, key=lambda xs: abs(xs[1] - xs[0]))):
        body += _arrow(start, end, _BOTTOM + _FIRST_DEPTH + _GAP * lane)
    return Picture(body, nodes.width, _BOTTOM + _FIRST_DEPTH + _GAP * len(row), web.text())


def _arrow(start: int, end: int, y: int) -> str:
    """Draw a pointer that goes down to `y`, along, and up."""
    turn = 8 if end > start else -8
    path = f"M{start} {_BOTTOM}V{y - 8}q0 8 {turn} 8H{end - turn}q{turn} 0 {turn} -8V{_BOTTOM + 8}"
    return _line(path) + tag("path", d=f"M{end} {_BOTTOM}l-5 10h10z", fill=SKY)


def _line(path: str) -> str:
    return tag("path", d=path, fill="none", stroke=SKY, stroke_width=2)
