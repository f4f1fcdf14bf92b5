"""The charts, read back from the SVG that a student with no matplotlib is shown."""

import io
import json
import math
import re
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, count, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import ROOT, run_cell
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.rates import Rate
from cards.views import Picture, _charts, plot_counts, plot_layouts, plot_rates, plot_states
from course_engine.errors.explain import explain
from course_engine.widgets.charts.marks import Dots, Words
from course_engine.widgets.charts.painters import as_picture, painted
from course_engine.widgets.shapes import DIM, GOLD, SKY

NASTY = "<b>&$\\frac$\x00"
CHARTS = {
    "counts": lambda: plot_counts([1, 2, 4], {NASTY: [1, 4, 16], "b": [3, 3, 3]}, NASTY, NASTY),
    "rates": lambda: plot_rates({NASTY: Rate(5, 20), "b": Rate(20, 20)}, {NASTY: 0.5}),
    "states": lambda: plot_states({NASTY: [0, 10, 1000], "b": [7]}),
    "layouts": lambda: plot_layouts(5),
}


@pytest.fixture
def no_matplotlib(monkeypatch):
    for name in {"matplotlib", *(each for each in sys.modules if each.startswith("matplotlib"))}:
        monkeypatch.setitem(sys.modules, name, None)


def laid_out(plot, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_charts, "painted", lambda chart: chart)
        return plot(*arguments)


def elements(picture, name, **wanted):
    found = ElementTree.fromstring(f"<g>{picture.body}</g>").iter(name)
    return [each for each in found if wanted.items() <= each.attrib.items()]


def corners(polyline):
    return [tuple(map(float, pair.split(","))) for pair in polyline.get("points").split()]


def reader(picture, along, scale=float):
    """Returns what turns a pixel into a value, going only by the labels of the ticks."""
    anchor, lift = {"x": ("middle", 0), "y": ("end", 0.35 * 13)}[along]
    labels = elements(picture, "text", fill=DIM, **{"text-anchor": anchor})
    ticks = [(float(e.get(along)) - lift, float(e.text.replace(",", ""))) for e in labels]
    (a, first), *_, (b, last) = [tick for tick in ticks if tick[1] or scale is float]
    return lambda pixel: scale(first) + (scale(last) - scale(first)) * (float(pixel) - a) / (b - a)


def lines_in(picture, color):
    """The values along each line of this color, but for the sample in the key."""
    x, y = reader(picture, "x"), reader(picture, "y")
    lines = elements(picture, "polyline", stroke=color)[:-1]
    return [np.array([(x(across), y(up)) for across, up in corners(each)]) for each in lines]


@pytest.mark.parametrize("name", CHARTS)
def test_without_matplotlib_a_chart_is_svg_in_which_names_stay_text(name, no_matplotlib):
    picture = CHARTS[name]()
    assert isinstance(picture, Picture) and picture.svg == CHARTS[name]().svg
    words = [each.text for each in ElementTree.fromstring(picture.svg).iter() if each.text]
    assert "×" in words if name == "layouts" else "<b>&$\\frac$?" in words


@pytest.mark.parametrize("name", CHARTS)
def test_matplotlib_paints_the_same_chart_whatever_its_settings(name):
    from matplotlib import image, rc_context

    chart = laid_out(CHARTS[name])
    with rc_context({"savefig.bbox": "tight", "text.usetex": True}):
        shown = painted(chart)
    data, metadata = shown._repr_png_()
    assert (repr(shown), metadata) == (repr(as_picture(chart)), {"width": chart.width})
    pixels = image.imread(io.BytesIO(data))
    assert pixels.shape[:2] == (2 * chart.height, 2 * chart.width)
    for dots in (each for each in chart.marks if isinstance(each, Dots) and each.opacity == 1):
        for x, y in dots.points:
            pixel = pixels[round(2 * (y - chart.top)), round(2 * (x - chart.left))]
            assert "#" + bytes(round(255 * part) for part in pixel[:3]).hex() == dots.color


@pytest.mark.parametrize(
    "values",
    [[1, 4, 9, 16], [-5, 0, 2.5, -1], [7] * 4, [1000, 1001, 1003, 1002], [1e-7, 3e-7, 2e-7, 0],
     [1, 1e20, 8e67, 5]],
)  # fmt: skip
def test_a_line_can_be_read_off_its_axes(values, no_matplotlib):
    [line] = lines_in(plot_counts([10, 20, 80, 40], {"a": values}, "n", "steps"), GOLD)
    assert line[:, 0] == pytest.approx([10, 20, 40, 80], abs=0.1)
    span = max(values) - min(values) or 1
    assert line[:, 1] == pytest.approx([values[n] for n in (0, 1, 3, 2)], abs=span / 100)


@pytest.mark.parametrize(
    ("values", "ticks"),
    [([5, 77], "0 20 40 60 80"), ([1, 2], "0 1 2"), ([0.1, 0.3], "0 0.05 0.1 0.15 0.2 0.25 0.3"),
     ([0, 0], "0 1"), ([-3e9, 0], "-3e9 -2.5e9 -2e9 -1.5e9 -1e9 -5e8 0")],
)  # fmt: skip
def test_ticks_are_round_numbers(values, ticks, no_matplotlib):
    picture = plot_counts([1, 2], {"a": values}, "n", "steps")
    labels = elements(picture, "text", fill=DIM, **{"text-anchor": "end"})
    assert [each.text for each in labels] == ticks.split()


def test_any_kind_of_numbers_gives_the_same_chart(no_matplotlib):
    plain = plot_counts([1, 2, 3], {"a": [1, 2.5, 4]}, "n", "steps")
    for sizes, values in [
        (np.arange(1, 4), np.array([1, 2.5, 4], dtype="float32")),
        (iter(range(1, 4)), (each for each in (True, Fraction(5, 2), Decimal(4)))),
        (dict.fromkeys([1, 2, 3]).keys(), {0: 1, 1: 2.5, 2: np.int8(4)}.values()),
    ]:
        assert plot_counts(sizes, {"a": values}, "n", "steps") == plain
    assert plot_layouts(np.int64(3)) == plot_layouts(3)


def test_nan_and_inf_leave_gaps_and_the_chart_says_so(no_matplotlib):
    picture = plot_counts(range(7), {"a": [1, 2, math.nan, 4, -math.inf, 3, 2]}, "n", "steps")
    lines = [each.round(1).tolist() for each in lines_in(picture, GOLD)]
    assert lines == [[[0, 1], [1, 2]], [[5, 3], [6, 2]]]
    assert 4 in [round(reader(picture, "y")(e.get("cy"))) for e in elements(picture, "circle")]
    assert "2 values of nan or inf" in picture.svg and "2 values of nan or inf" in picture.text


def test_ten_thousand_points_make_a_small_picture_that_keeps_a_spike(no_matplotlib):
    values = [n % 7 + 500 * (n == 4321) for n in range(10_000)]
    picture = plot_counts(range(10_000), {"a": values}, "n", "steps")
    assert lines_in(picture, GOLD)[0][:, 1].max() == pytest.approx(502, abs=1)
    assert re.search(r"4,321 +502", picture.text) and picture.text.count("\n") < 12
    assert len(picture.svg) < 30_000
    assert len(plot_states({"a": range(10_000)}).svg) < 60_000


def test_twelve_lines_differ_in_more_than_color():
    marks = laid_out(plot_counts, [1, 2], {n: [n, n] for n in range(12)}, "n", "steps").marks
    pairs = [(line, dots) for line, dots in pairwise(marks) if type(dots) is Dots]
    assert len({(line.dashes, dots.shape) for line, dots in pairs}) == 12


def test_a_rate_has_its_interval_and_a_claim_its_line(no_matplotlib):
    picture = plot_rates({"mine": Rate(42, 100)}, claims={"1 in 4": 0.25})
    x = reader(picture, "x")
    bar = corners(elements(picture, "polyline", stroke=GOLD)[0])
    assert [x(end) for end, _ in bar] == pytest.approx([32.8, 51.8], abs=0.1)
    assert x(elements(picture, "circle")[0].get("cx")) == pytest.approx(42)
    assert x(corners(elements(picture, "polyline", stroke=SKY)[0])[0][0]) == pytest.approx(25)
    assert plot_rates({"mine": Rate(42, 100)}, claims={}).text == f"mine: {Rate(42, 100)}"


def test_states_are_on_a_logarithmic_scale_on_which_zero_is_not_one(no_matplotlib):
    picture = plot_states({"a": [0, 1, 39, 2000]})
    power = reader(picture, "x", math.log10)
    zero, *rest = [each.get("cx") for each in elements(picture, "circle")]
    assert [10 ** power(each) for each in rest] == pytest.approx([1, 39, 2000], rel=0.02)
    assert [e.text for e in elements(picture, "text") if float(e.get("x")) == float(zero)] == ["0"]
    mean = corners(elements(picture, "polyline", stroke=SKY)[0])[0][0]
    assert 10 ** power(mean) == pytest.approx(510, rel=0.02)


NAMES = st.text("aW 1.é界", max_size=70)
NUMBERS = st.floats(-1e300, 1e300) | st.integers(-20, 2000)
ARGUMENTS = st.one_of(
    st.integers(1, 4).flatmap(
        lambda n: st.tuples(
            st.just(plot_counts),
            row := st.lists(NUMBERS, min_size=n, max_size=n),
            st.dictionaries(NAMES, row, min_size=1, max_size=14),
            NAMES,
            NAMES,
        )
    ),
    st.tuples(
        st.just(plot_states),
        st.dictionaries(NAMES, st.lists(NUMBERS.map(abs), min_size=1), min_size=1, max_size=4),
    ),
    st.tuples(
        st.just(plot_rates),
        st.dictionaries(
            NAMES, st.builds(Rate, st.integers(0, 9), st.just(9)), min_size=1, max_size=6
        ),
        st.dictionaries(NAMES, st.floats(0, 1), max_size=5),
    ),
    st.tuples(st.just(plot_layouts), st.integers(2, 12)),
)


@settings(max_examples=150)
@given(ARGUMENTS)
def test_no_words_collide_and_every_dot_is_inside_a_plot_with_ticks(arguments):
    chart = laid_out(*arguments)
    words = [each for each in chart.marks if isinstance(each, Words) and each.text]
    for one, other in combinations(words, 2):
        starts = np.maximum(one.points[0], other.points[0])
        assert not (starts < np.minimum(one.points[1], other.points[1])).all(), (one, other)
    assert any(each.color == DIM for each in words)
    if arguments[0] is plot_states or arguments[0] is plot_counts:
        width, height = chart.marks[0].bottom_right
        dots = [point for each in chart.marks if isinstance(each, Dots) for point in each.points]
        in_key = len(arguments[2]) if arguments[0] is plot_counts else 0
        assert sum(not (0 <= x <= width and 0 <= y <= height) for x, y in dots) == in_key
    assert chart.height < 1000 and chart.width < 1200
    assert not re.search(r"\b(nan|inf)\b", as_picture(chart).svg)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("plot_counts([], {'a': []}, '', '')", "sizes is empty"),
        ("plot_counts([1], {}, '', '')", "counts is empty"),
        ("plot_counts([1], [1], '', '')", "counts must be a dict, such as"),
        ("plot_counts(5, {'a': [1]}, '', '')", "sizes must be a list of numbers, not 5"),
        ("plot_counts([1], {'a': {1: 2}}, '', '')", "counts['a'] must be a list of numbers"),
        ("plot_counts([1, 2], {'a': [1]}, '', '')", "counts['a'] has 1 number, but sizes has 2"),
        ("plot_counts([1, 2], {'a': [1, None]}, '', '')", "counts['a'][1] must be a number, not N"),
        ("plot_counts(['1'], {'a': [1]}, '', '')", "sizes[0] must be a number, not '1'"),
        ("plot_counts([1], {'a': np.ones((1, 2))}, '', '')", "counts['a'][0] must be a number"),
        ("plot_counts([1], {'a': np.array(1)}, '', '')", "counts['a'] must be a list of numbers"),
        ("plot_counts([math.nan], {'a': [1]}, '', '')", "sizes[0] is nan"),
        ("plot_counts([1], {'a': [math.inf]}, '', '')", "counts['a'] has only nan or inf"),
        ("plot_counts([1], {'a': [10**5000]}, '', '')", "counts['a'][0] is too large to draw"),
        ("plot_counts(count(), {'a': [1]}, '', '')", "sizes has over 1,000,000 numbers"),
        ("plot_states({'a': []})", "counts['a'] is empty"),
        ("plot_states({'a': [5, -1]})", "counts['a'][1] is -1, but must be 0 or more"),
        ("plot_states({n: [1] for n in range(999)})", "counts has 999 entries"),
        ("plot_rates({'a': 0.4})", "rates['a'] must be a Rate"),
        ("plot_rates({'a': Rate(1, 2)}, {'b': 42})", "claims['b'] must be a share from 0 to 1"),
        ("plot_layouts(0)", "from 2 to 52, not 0"),
        ("plot_layouts(2.5)", "from 2 to 52, not 2.5"),
    ],
)
def test_what_cannot_be_drawn_is_named(code, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        eval(code, globals() | {"count": count})


@pytest.mark.parametrize("code", ["import matplotlib.pyplot as plt", "from matplotlib import cm"])
def test_an_import_of_a_missing_matplotlib_gets_an_example_that_works(code, no_matplotlib):
    with pytest.raises(ImportError) as caught:
        run_cell(code, {})
    library, importing, example, *_ = re.findall("`(.*?)`", explain(caught.value))
    assert library == "matplotlib"
    assert isinstance(run_cell(f"{importing}\nshown = {example}", {})["shown"], Picture)


def test_no_notebook_needs_matplotlib_or_a_terminal():
    paths = [*ROOT.glob("notebooks/**/*.ipynb"), *ROOT.glob("solutions/*.ipynb")]
    assert len(paths) > 20
    for path in paths:
        for cell in json.loads(path.read_bytes())["cells"]:
            found = re.search(r"matplotlib|\bterminal\b|start\.py", "".join(cell["source"]))
            assert not found, f"{path.name}, which must also work on the site, has {found[0]}"
