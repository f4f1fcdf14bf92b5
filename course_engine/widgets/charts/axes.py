"""Scales with round numbers for ticks, and the frame that they make around a plot."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil, floor, log10

from course_engine.widgets.charts.marks import (
    LINE_HEIGHT,
    Area,
    Mark,
    Stroke,
    Words,
    paragraph,
    text_width,
    wrapped,
)
from course_engine.widgets.shapes import DIM, PALE, SHADE

_TICK_SIZE = 13  # of the labels' font
_LEAST_GAP = 34  # between two labelled ticks
_PADDING = 0.03  # at each end of a scale, so that no dot is on the frame
_REACH = 0.3  # the part of a step by which a scale grows, to end on a tick
_NAME_WIDTH = 210
_SMALLEST = 1e-100  # that a scale tells from zero
_UP_TO_TEN = (1, 1.25, 1.5, 2, 3, 5, 10)


@dataclass(frozen=True)
class Axis:
    """A scale from `low` to `high`, which is `length` pixels long. `ticks` has their labels."""

    low: float
    high: float
    length: float
    ticks: Mapping[float, str]
    is_log: bool = False

    def place(self, value: float) -> float:
        """Return how far along `value` is. On a logarithmic scale, zero is at the very start."""
        if not self.is_log:
            return self.length * ((value - self.low) / (self.high - self.low))
        start = log10(self.low)
        return self.length * (log10(max(value, self.low)) - start) / (log10(self.high) - start)

    def depth(self, value: float) -> float:
        """Return how far `value` is from the top, when the scale stands upright."""
        return self.length - self.place(value)


def written(value: float, digits: int = 6, as_power: bool = False) -> str:
    """Write a number to at most `digits` figures, or in full if it is whole and not huge.

    >>> written(1234567.0), written(2 / 3, digits=3), written(2.5e20)
    ('1,234,567', '0.667', '2.5e20')
    """
    if value == 0:
        return "0"
    if not as_power and 10**digits <= abs(value) + 1 < 1e12:
        return f"{value:,.0f}"
    text = f"{value:.{digits - 1}e}" if as_power else f"{value:,.{digits}g}"
    figures, _, power = text.partition("e")
    return f"{float(figures):.{digits}g}e{int(power)}" if power else text


def _labels(ticks: Sequence[float]) -> dict[float, str]:
    """Write all of the ticks in one way: in full, unless that is long and powers are shorter."""
    plain = [written(tick, 12) for tick in ticks]
    powers = [written(tick, 12, as_power=True) for tick in ticks]
    is_ordinary = 1e-3 <= max(map(abs, ticks), default=1) < 1e8
    is_shorter = max(map(len, plain), default=0) < max(map(len, powers), default=0) + 2
    return dict(zip(ticks, plain if is_ordinary or is_shorter else powers, strict=True))


def _room_for(labels: Mapping[float, str], upright: bool) -> float:
    """Return the least distance between two ticks at which their labels are easy to read."""
    widest = max((text_width(text, _TICK_SIZE) for text in labels.values()), default=0)
    return _LEAST_GAP if upright else max(_LEAST_GAP, widest) + 16


def _round_steps(power: int) -> Iterator[tuple[int, int]]:
    """Yield 1, 2, 5, 10, 20... times ten to the `power`, each as a figure and its power."""
    return ((figure, each) for each in count(power) for figure in (1, 2, 5))


def linear_axis(values: Collection[float], length: float, upright: bool = False) -> Axis:
    """Return a scale for finite numbers. It takes in zero, unless that would squash them."""
    low = min(values)
    high = max(values)
    largest = max(-low, high)
    if largest < _SMALLEST:
        low, high = 0, 1
    elif not 1e-9 < (high - low) / largest < 0.5:
        low, high = min(low, 0), max(high, 0)
    padding = _PADDING * (high - low)
    low -= padding
    high += padding
    finest = floor(log10(high - low)) - 2
    if all(value == round(value) for value in values):  # there is no such thing as 1.5 cards
        finest = max(finest, 0)
    for figure, power in _round_steps(finest):
        step = figure * 10.0**power
        multiples = range(ceil(low / step - _REACH), floor(high / step + _REACH) + 1)
        labels = _labels([float(f"{figure * n}e{power}") for n in multiples])
        ends = [low, high, *labels]
        if length * (step / (max(ends) - min(ends))) >= _room_for(labels, upright):
            break
    return Axis(min(ends), max(ends), length, labels)


def log_axis(values: Collection[float], length: float, upright: bool = False) -> Axis:
    """Return a logarithmic scale with a tick at powers of ten, for numbers of zero or more.

    Zero has no logarithm, so if it is among them it gets a tick of its own, before the rest.
    """
    positive = [max(value, _SMALLEST) for value in values if value > 0] or [1]
    first = floor(log10(min(positive)))
    last = max(ceil(log10(max(positive))), first + 1)
    has_zero = 0 in values
    for figure, power in _round_steps(0):
        step = figure * 10**power
        labels = _labels([10.0**n for n in range(first, last + 1) if n % step == 0])
        decades = last - first + step * has_zero
        if length * step / decades >= _room_for(labels, upright):
            break
    zero = {0.0: "0"} if has_zero else {}
    return Axis(10.0 ** (last - decades), 10.0**last, length, zero | labels, is_log=True)


def ratio_axis(ratios: Collection[float], length: float) -> Axis:
    """Return an upright logarithmic scale, with finer ticks if the ratios are all from 1 to 10."""
    if min(ratios) < 1 or max(ratios) >= 10:
        return log_axis(ratios, length, upright=True)
    low = max(tick for tick in _UP_TO_TEN if tick <= min(ratios))
    high = min(tick for tick in _UP_TO_TEN if tick >= max(ratios) and tick > low)
    ticks = [tick for tick in _UP_TO_TEN if low <= tick <= high]
    return Axis(low, high, length, _labels(ticks), is_log=True)


def frame(x: Axis, y: Axis, across: str, up: str) -> list[Mark]:
    """Return the ground of a plot with two scales. `across` and `up` are their titles."""
    marks = _ground(x, y.length, across)
    for tick, text in y.ticks.items():
        depth = y.depth(tick)
        marks.append(Stroke([(0, depth), (x.length, depth)], DIM, opacity=0.25))
        marks.append(Words(text, -8, depth, DIM, "end", _TICK_SIZE))
    title = wrapped(up, x.length + 24)
    return [*marks, *paragraph(title, -24, -11 - LINE_HEIGHT * len(title) / 2, PALE, "start")]


def frame_of_rows(x: Axis, names: Sequence[str], across: str) -> tuple[list[Mark], list[float]]:
    """Return the ground of a plot with a row for each name, and the height of each row's middle."""
    labels = [wrapped(name, _NAME_WIDTH) for name in names]
    pitch = 20 + LINE_HEIGHT * max(map(len, labels))
    middles = [pitch * (row + 0.5) for row in range(len(names))]
    marks = _ground(x, pitch * len(names), across)
    for lines, middle in zip(labels, middles, strict=True):
        marks += paragraph(lines, -12, middle, PALE, "end")
    return marks, middles


def _ground(x: Axis, height: float, across: str) -> list[Mark]:
    marks: list[Mark] = [Area((0, 0), (x.length, height), SHADE)]
    for tick, text in x.ticks.items():
        place = x.place(tick)
        marks.append(Stroke([(place, 0), (place, height)], DIM, opacity=0.25))
        marks.append(Words(text, place, height + 15, DIM, size=_TICK_SIZE))
    title = wrapped(across, x.length + 40)
    middle = height + 29 + LINE_HEIGHT * len(title) / 2
    return [*marks, *paragraph(title, x.length / 2, middle, PALE, "middle")]
