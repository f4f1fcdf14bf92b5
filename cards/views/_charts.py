"""The lessons' four charts. Each checks its numbers, lays out its marks and says them as text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import SupportsIndex

from cards.layout import Layout
from cards.rates import Rate
from course_engine.support.text import counted, table
from course_engine.widgets.charts import given
from course_engine.widgets.charts.axes import (
    Axis,
    frame,
    frame_of_rows,
    linear_axis,
    log_axis,
    written,
)
from course_engine.widgets.charts.lines import key_entry, line, nth_pen
from course_engine.widgets.charts.marks import (
    LINE_HEIGHT,
    Area,
    Dots,
    Mark,
    Point,
    Stroke,
    Words,
    chart_of,
    paragraph,
    spread,
    text_width,
    wrapped,
)
from course_engine.widgets.charts.painters import painted
from course_engine.widgets.shapes import ALARM, DIM, GOLD, INK, PALE, SHADE, SKY

_WIDTH = 400  # of a plot, without the words around it
_HEIGHT = 230
_MOST_LISTED = 13  # sizes, in the text form
Series = tuple[str, list[Point]]  # a line's name, and its points in order of size


def plot_counts(
    sizes: Iterable[float], counts: Mapping[str, Iterable[float]], across: str, up: str
) -> object:
    """A line for each entry of `counts`, against `sizes`. `across` and `up` name the axes.

    A count of nan or inf leaves a gap in its line.
    """
    series = _series(sizes, counts)
    across = given.one_line(across)
    up = given.one_line(up)
    drawn = [[point for point in points if isfinite(point[1])] for _, points in series]
    ends = [points[-1][1] for points in drawn]
    names = [wrapped(name, 150) for name, _ in series]
    heights = [LINE_HEIGHT * len(lines) + 3 for lines in names]
    x = linear_axis([size for size, _ in series[0][1]], _WIDTH)
    values = [count for points in drawn for _, count in points]
    y = linear_axis(values, max(_HEIGHT, sum(heights)), upright=True)

    marks = frame(x, y, across, up)
    middles = spread([y.depth(end) for end in ends], heights, y.length - 8)
    for n, (_, points) in enumerate(series):
        name = [*names[n][:-1], f"{names[n][-1]}: {written(ends[n], 4)}"]
        marks += line(points, x, y, nth_pen(n))
        marks += key_entry(name, nth_pen(n), x.length + 18, middles[n])
    text = _counts_as_text(series, across, up)
    if gaps := sum(len(points) for _, points in series) - len(values):
        note = f"Not drawn: {counted(gaps, 'value')} of nan or inf."
        marks.append(Words(note, x.length / 2, y.length + 76, ALARM))
        text += f"\n{note}"
    return painted(chart_of(marks, text))


def _series(sizes: object, counts: object) -> list[Series]:
    xs = given.finite_numbers(sizes, "sizes")
    series = []
    for name, values, where in given.entries(counts, "counts", '{"mine": [1, 4, 9]}'):
        ys = given.numbers(values, where)
        if len(ys) != len(xs):
            raise ValueError(
                f"{where} has {counted(len(ys), 'number')}, but sizes has {len(xs):,}: "
                "a line needs one for each size"
            )
        if not any(map(isfinite, ys)):
            raise ValueError(f"{where} has only nan or inf, so there is nothing to draw")
        series.append((name, sorted(zip(xs, ys, strict=True), key=lambda point: point[0])))
    return series


def _counts_as_text(series: Sequence[Series], across: str, up: str) -> str:
    """Return a table of the counts. A long one keeps a sample, with each line's extremes."""
    sizes = [size for size, _ in series[0][1]]
    columns = [[count for _, count in points] for _, points in series]
    step = 1 if len(sizes) <= _MOST_LISTED else len(sizes) // 5
    listed = {*range(0, len(sizes), step), len(sizes) - 1}
    for column in columns:
        listed |= {column.index(pick(filter(isfinite, column))) for pick in (min, max)}
    rows = [[written(each[n]) for each in (sizes, *columns)] for n in sorted(listed)]
    sample = f", at {len(rows)} of {len(sizes):,} sizes" if len(rows) < len(sizes) else ""
    return f"{up}{sample}\n" + table([[across, *(name for name, _ in series)], *rows])


def plot_rates(rates: Mapping[str, Rate], claims: Mapping[str, float] | None = None) -> object:
    """Each rate with its 95% interval, and a dashed line for each claimed share."""
    rows = given.entries(rates, "rates", '{"mine": Rate(42, 100)}')
    for _, rate, where in rows:
        if not isinstance(rate, Rate):
            raise ValueError(
                f"{where} must be a Rate, from win_rate(...) or cards.rates.Rate(wins, games), "
                f"not {given.brief(rate)}"
            )
    shares = _claimed_shares(claims)
    x = Axis(0, 1, _WIDTH, {n / 100: str(n) for n in range(0, 101, 20)})
    marks, middles = frame_of_rows(x, [name for name, _, _ in rows], "games won, %")
    marks += _claim_marks(shares, x, height=middles[0] + middles[-1])
    for (_, rate, _), y in zip(rows, middles, strict=True):
        ends = [x.place(end) for end in rate.interval]
        marks.append(Stroke([(end, y) for end in ends], GOLD, 3))
        marks += [Stroke([(end, y - 7), (end, y + 7)], GOLD, 1.5) for end in ends]
        marks.append(Dots([(x.place(rate.share), y)], GOLD, size=9))
        marks.append(Words(_percent(rate.share), x.length + 12, y, GOLD, "start"))
    lines = [f"{name}: {rate}" for name, rate, _ in rows]
    lines += [f'the claim "{name}" is at {_percent(share)}' for name, share in shares]
    return painted(chart_of(marks, "\n".join(lines)))


def _percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def _claimed_shares(claims: object) -> list[tuple[str, float]]:
    if claims is None or (isinstance(claims, Mapping) and not claims):
        return []
    shares = []
    for name, claim, where in given.entries(claims, "claims", '{"1 in 4": 0.25}'):
        share = given.number(claim, where)
        if not 0 <= share <= 1:
            raise ValueError(
                f"{where} must be a share from 0 to 1, such as 0.25 for 25%, not {share:g}"
            )
        shares.append((name, share))
    return shares


def _claim_marks(shares: Sequence[tuple[str, float]], x: Axis, height: float) -> list[Mark]:
    """Return a line for each claim, which leads up to its name."""
    names = [wrapped(name, 110) for name, _ in shares]
    places = [x.place(share) for _, share in shares]
    middles = spread(places, [max(map(text_width, lines)) + 12 for lines in names], x.length)
    marks: list[Mark] = []
    for lines, place, middle in zip(names, places, middles, strict=True):
        marks.append(Stroke([(place, 0), (place, height)], SKY, 1.5, dashes=(5, 4)))
        marks.append(Stroke([(place, 0), (middle, -12)], SKY))
        marks += paragraph(lines, middle, -14 - LINE_HEIGHT * len(lines) / 2, SKY, "middle")
    return marks


def plot_states(counts: Mapping[str, Iterable[int]]) -> object:
    """A dot for each count, and a bar at each row's mean, on a logarithmic scale."""
    entries = given.entries(counts, "counts", '{"mine": [120, 45, 2500]}')
    names = [name for name, _, _ in entries]
    rows = [given.finite_numbers(values, where, least=0) for _, values, where in entries]
    means = [sum(row) / len(row) for row in rows]
    x = log_axis({*means, *(count for row in rows for count in row)}, _WIDTH)
    marks, middles = frame_of_rows(x, names, "states: a dot for each deal, a bar for the mean")
    marks.append(Words("mean", x.length + 12, -8, SKY, "start"))
    lines = []
    for name, row, mean, y in zip(names, rows, means, middles, strict=True):
        marks.append(Dots([(at, y) for at in _piled(map(x.place, row))], GOLD, opacity=0.6))
        marks.append(Stroke([(x.place(mean), y - 13), (x.place(mean), y + 13)], SKY, 3))
        marks.append(Words(written(mean, 3), x.length + 12, y, SKY, "start"))
        span = f"from {written(min(row))} to {written(max(row))}"
        lines.append(f"{name}: {written(mean, 3)} states on average, {span}")
    return painted(chart_of(marks, "\n".join(lines)))


def _piled(places: Iterable[float]) -> list[int]:
    """Return the dots' pixels. Four on one pixel look solid, so any more are left out."""
    piles = Counter(map(round, places))
    return [pixel for pixel in sorted(piles) for _ in range(min(piles[pixel], 4))]


def plot_layouts(columns: int) -> object:
    """For up to 13 rows and each gathering order: the rounds needed, or × for no fixed ending."""
    if not isinstance(columns, SupportsIndex) or columns not in range(2, 53):
        raise ValueError(f"columns must be a whole number from 2 to 52, not {given.brief(columns)}")
    rows = range(1, 14)
    layouts = [[Layout(int(columns), r, k) for r in rows] for k in range(columns)]
    grid = [[str(each.rounds) if each.works else "×" for each in line] for line in layouts]
    title = f"{columns} columns: rounds needed, or × for no fixed ending"

    side = 38
    middle = side * 7
    bottom = side * len(grid)
    marks: list[Mark] = [
        Words(title, middle, -58, size=15),
        Words("above, k", 12, -32, anchor="end"),
    ]
    for k, cells in enumerate(grid):
        y = side * k
        marks.append(Words(str(k), 8, y, DIM, "end"))
        for r, cell in zip(rows, cells, strict=True):
            fill, ink = (ALARM, INK) if cell == "×" else (SHADE, PALE)
            marks.append(Area((side * r - 17, y - 17), (side * r + 17, y + 17), fill))
            marks.append(Words(cell, side * r, y, ink, size=15))
    marks += [Words(str(r), side * r, bottom - 6, DIM) for r in rows]
    marks.append(Words("rows, r", middle, bottom + 16))

    digits = len(str(columns - 1))
    lines = ["r = " + " " * digits + "".join(f"{r:>3}" for r in rows)]
    for k, cells in enumerate(grid):
        lines.append(f"k = {k:{digits}}" + "".join(f"{cell:>3}" for cell in cells))
    return painted(chart_of(marks, "\n".join([title, *lines])))
