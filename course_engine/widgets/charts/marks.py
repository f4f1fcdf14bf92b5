"""What a chart is made of. Places are in pixels, right and down from the plot's top left."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from course_engine.widgets.shapes import PALE

Point = tuple[float, float]
Shape = Literal["o", "s", "^", "D", "v"]  # as matplotlib names its markers
Anchor = Literal["start", "middle", "end"]

LINE_HEIGHT = 17
_MARGIN = 14


@dataclass(frozen=True)
class Stroke:
    """A line through the points. `dashes` has the lengths of its dashes and gaps, in turn."""

    points: Sequence[Point]
    color: str
    width: float = 1
    dashes: Sequence[float] = ()
    opacity: float = 1


@dataclass(frozen=True)
class Dots:
    """A small shape at each of the points."""

    points: Sequence[Point]
    color: str
    shape: Shape = "o"
    size: float = 8
    opacity: float = 1


@dataclass(frozen=True)
class Area:
    """A filled rectangle, between two corners."""

    top_left: Point
    bottom_right: Point
    color: str

    @property
    def points(self) -> Sequence[Point]:
        return self.top_left, self.bottom_right


@dataclass(frozen=True)
class Words:
    """One line of text, whose middle is at the height `y`."""

    text: str
    x: float
    y: float
    color: str = PALE
    anchor: Anchor = "middle"
    size: float = 14

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size

    @property
    def points(self) -> Sequence[Point]:
        """The top left and the bottom right of the room that it may take."""
        width = text_width(self.text, self.size)
        left = self.x - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        return (left, self.y - self.size / 2), (left + width, self.y + self.size / 2)


Mark = Stroke | Dots | Area | Words


@dataclass(frozen=True)
class Chart:
    """Marks from back to front, the rectangle of them to show, and the same facts as text."""

    marks: Sequence[Mark]
    left: float
    top: float
    width: int
    height: int
    text: str


def chart_of(marks: Sequence[Mark], text: str) -> Chart:
    """Return a chart that is just large enough for all of the marks."""
    xs, ys = zip(*(point for mark in marks for point in mark.points), strict=True)
    return Chart(
        marks,
        left=round(min(xs)) - _MARGIN,
        top=round(min(ys)) - _MARGIN,
        width=round(max(xs) - min(xs)) + 2 * _MARGIN,
        height=round(max(ys) - min(ys)) + 2 * _MARGIN,
        text=text,
    )


def text_width(text: str, size: float = 14) -> float:
    """Estimate a text's width. The reader's font is not known, so this assumes a wide one."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "mwMW%@" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    if letter in " .,:;'()[]-fijlrtI":
        return 0.38
    return 0.64 if letter.islower() or letter.isdigit() else 0.8


def wrapped(text: str, width: float) -> list[str]:
    """Return a name as one line or two. If it is still too long, its middle is left out."""
    if text_width(text) <= width:
        return [text]
    start = _start_of(text, width)
    first = start.rpartition(" ")[0] or start
    rest = text[len(first) :].strip()
    if text_width(rest) > width:  # names that begin alike often differ at the end
        rest = "…" + _start_of(rest[::-1], width - text_width("…"))[::-1].strip()
    return [first, rest]


def _start_of(text: str, width: float) -> str:
    for count, letter in enumerate(text):
        width -= text_width(letter)
        if width < 0:
            return text[:count]
    return text


def paragraph(lines: Sequence[str], x: float, y: float, color: str, anchor: Anchor) -> list[Words]:
    """Return lines of text, one under another, whose middle is at the height `y`."""
    top = y - LINE_HEIGHT * (len(lines) - 1) / 2
    return [Words(line, x, top + LINE_HEIGHT * n, color, anchor) for n, line in enumerate(lines)]


def spread(wanted: Sequence[float], sizes: Sequence[float], length: float) -> list[float]:
    """Return a middle for each label along a line: near where it is wanted, and on no other.

    Labels pass the start of the line only if they cannot all fit in its `length`.

    >>> spread([50, 52, 99], [10, 10, 10], 100)
    [50, 60.0, 99]
    """
    order = sorted(range(len(wanted)), key=lambda n: wanted[n])
    middles = list(wanted)
    for before, after in pairwise(order):
        middles[after] = max(middles[after], middles[before] + (sizes[before] + sizes[after]) / 2)
    if order:
        middles[order[-1]] = min(middles[order[-1]], length)
    for after, before in pairwise(reversed(order)):
        middles[before] = min(middles[before], middles[after] - (sizes[before] + sizes[after]) / 2)
    return middles
