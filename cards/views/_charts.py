"""Charts. Matplotlib is slow to import, so it loads when the first one is drawn."""

import importlib.util
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from cards.layout import Layout
from cards.rates import Rate
from course_engine.widgets.shapes import ALARM, BACKGROUND, DIM, GOLD, INK, PALE, SHADE, SKY
from course_engine.widgets.stored_outputs import note_html, stored_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLE: Any = {
    "figure.facecolor": BACKGROUND,
    "axes.facecolor": BACKGROUND,
    "axes.edgecolor": DIM,
    "axes.labelcolor": PALE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.color": PALE,
    "xtick.color": DIM,
    "ytick.color": DIM,
    "font.size": 11,
}
_COLORS = [GOLD, SKY, ALARM, PALE]


@dataclass(frozen=True)
class _Chart:
    png: bytes
    width: int
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": self.width}


@dataclass(frozen=True)
class _Undrawn:
    """Stands in for a chart where there is no matplotlib."""

    width: int
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        why = "Matplotlib is not available here, so"
        text = escape(self.text)
        if png := stored_chart(self.text):
            picture = f'<img src="data:image/png;base64,{png}" width="{self.width}" alt="{text}">'
            return (
                note_html(f"{why} this is the lesson's stored chart of the same figures.") + picture
            )
        return (
            note_html(f"{why} these are the chart's figures, with no picture.")
            + f"<pre>{text}</pre>"
        )


def _chart(draw: "Callable[[Axes], None]", size: tuple[float, float], text: str) -> object:
    """Return what `draw` puts on one pair of axes, as an image with `text` for its text form."""
    if not importlib.util.find_spec("matplotlib"):
        return _Undrawn(round(size[0] * 100), text)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        figure = Figure(size, layout="constrained")
        figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.12)
        draw(figure.subplots())
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=160, metadata={"Software": None})
    return _Chart(file.getvalue(), round(size[0] * 100), text)


def plot_counts(
    sizes: Sequence[int], counts: Mapping[str, Sequence[float]], across: str, up: str
) -> object:
    """A line for each entry of `counts`, against `sizes`. `across` and `up` name the axes."""

    def draw(axes: "Axes") -> None:
        for index, (name, values) in enumerate(counts.items()):
            color = _COLORS[index % len(_COLORS)]
            axes.plot(sizes, values, color=color, linewidth=2.5, label=name)
            end = (sizes[-1], values[-1])
            axes.annotate(f" {values[-1]:,g}", end, color=color, va="center", weight="bold")
        axes.set(xlabel=across, ylabel=up)
        axes.margins(x=0.06)
        axes.legend(frameon=False, loc="upper left")

    lines = [f"{name}: {values[0]:,g} ... {values[-1]:,g}" for name, values in counts.items()]
    text = "\n".join([f"{up}, {across} {sizes[0]} ... {sizes[-1]}", *lines])
    return _chart(draw, (6.4, 3.2), text)


def plot_rates(rates: Mapping[str, Rate], claims: Mapping[str, float] | None = None) -> object:
    """Each rate with its 95% interval, and a dashed line for each claimed share."""

    def draw(axes: "Axes") -> None:
        for row, rate in enumerate(rates.values()):
            axes.plot([100 * end for end in rate.interval], [row, row], color=GOLD, linewidth=3)
            axes.plot(100 * rate.share, row, "o", color=GOLD, markersize=9)
            where = (100 * rate.interval[1] + 1, row)
            axes.annotate(f"{rate.share:.0%}", where, va="center", color=GOLD, weight="bold")
        for name, share in (claims or {}).items():
            axes.axvline(100 * share, color=_COLORS[1], linestyle="--", linewidth=1, zorder=0)
            axes.text(100 * share, -0.7, name, color=_COLORS[1], ha="center", va="bottom")
        axes.set_yticks(range(len(rates)), list(rates), color=PALE)
        axes.set(xlabel="games won, %", xlim=(0, 108), ylim=(len(rates) - 0.4, -0.6))

    text = "\n".join(f"{name}: {rate}" for name, rate in rates.items())
    return _chart(draw, (7, 1.2 + 0.45 * len(rates)), text)


def plot_states(counts: Mapping[str, Sequence[int]]) -> object:
    """A dot for each count, and a bar at each row's mean, on a logarithmic scale."""
    means = {name: sum(values) / len(values) for name, values in counts.items()}

    def draw(axes: "Axes") -> None:
        for row, (name, values) in enumerate(counts.items()):
            axes.plot([max(1, v) for v in values], [row] * len(values), "o", color=GOLD, alpha=0.5)
            axes.plot(means[name], row, "|", color=_COLORS[1], markersize=20, markeredgewidth=3)
        axes.set_yticks(range(len(counts)), list(counts), color=PALE)
        axes.set(xscale="log", xlabel="states: a dot for each deal, a bar for the mean")
        axes.set_ylim(len(counts) - 0.5, -0.5)

    text = "\n".join(f"{name}: {mean:,.0f} states on average" for name, mean in means.items())
    return _chart(draw, (7, 1 + 0.42 * len(counts)), text)


def plot_layouts(columns: int) -> object:
    """For up to 13 rows and each gathering order: the rounds needed, or × for no fixed ending."""
    rows = range(1, 14)
    aboves = range(columns)
    layouts = [[Layout(columns, r, k) for r in rows] for k in aboves]
    marks = [[str(each.rounds) if each.works else "×" for each in line] for line in layouts]
    title = f"{columns} columns: rounds needed, or × for no fixed ending"

    def draw(axes: "Axes") -> None:
        for k, line in enumerate(marks):
            for r, mark in zip(rows, line, strict=True):
                fill, ink = (ALARM, INK) if mark == "×" else (SHADE, PALE)
                axes.bar(r, 0.9, 0.9, k - 0.45, color=fill)
                axes.text(r, k, mark, ha="center", va="center", color=ink)
        axes.set(xticks=rows, yticks=aboves, xlim=(0.45, 13.55), ylim=(columns - 0.45, -0.55))
        axes.set(xlabel="rows, r", ylabel="above, k", title=title)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)

    lines = ["r =  " + "".join(f"{r:>3}" for r in rows)]
    lines += [f"k = {k}" + "".join(f"{mark:>3}" for mark in line) for k, line in enumerate(marks)]
    return _chart(draw, (6.4, 0.95 + 0.42 * columns), "\n".join([title, *lines]))
