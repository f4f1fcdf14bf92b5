"""A grid of predicted growth rates, set against the measured counts."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cards.members.costs import HANDOUT, OPERATIONS, RATES, SIZES, cost, growth
from cards.views._members.log_plot import PlotLine, log_plot
from course_engine.course import CourseError
from course_engine.support.files import read_bytes, write_whole
from course_engine.support.text import BY_A_NEWER_RELEASE
from course_engine.widgets.charts.lines import Pen, key_entry, nth_pen
from course_engine.widgets.charts.painters import svg_of
from course_engine.widgets.on_page import is_attended
from course_engine.widgets.picture import Picture, side_by_side, stacked
from course_engine.widgets.saved_file import notebook_path
from course_engine.widgets.shapes import (
    ALARM,
    DIM,
    GOLD,
    INK,
    PALE,
    PAPER,
    SHADE,
    SKY,
    box,
    button,
    label,
)
from course_engine.widgets.view import ShownError, View, push_button

_SCAN = "With no order to go by, it looks at the members one after another."
_HALVE = "Binary search finds the slot by halving, and nobody has to move."
_WALK = "A linked list has no middle to jump to. Sorted or not, it walks from the front."
_SORT = "The members are not kept in this order, so they must be sorted."
_READ = "The members are already in this order, but each one must still be visited."
_SHIFT = "Binary search finds the place quickly, but then everyone after it moves by one slot."
_RELINK = "Changing the pointers takes a step or two, but first it must walk to the place."
_BOTH = "It must walk to the right place on both threads."
_TEST = "No order helps, so everyone is tested. Sorting just five of them costs next to nothing."
_REASONS = {
    "add": ("A newcomer goes at the end, and nobody is looked at.", _SHIFT, _RELINK, _BOTH),
    "remove": ("Filling the gap is one move, but first it must find them.", _SHIFT, _RELINK, _BOTH),
    "find": (_SCAN, _HALVE, _WALK, _WALK),
    "donate": (_SCAN, _HALVE, _WALK, _WALK),
    "address": (_SCAN, f"A new city leaves the surnames in order. {_HALVE}", _WALK, _BOTH),
    "by_surname": (_SORT, _READ, _READ, _READ),
    "by_city": (_SORT, _SORT, _SORT, _READ),
    "where": (_TEST,) * 4,
}
_SPELLINGS = {"constant": "1", "logarithmic": "logn", "linear": "n", "quadratic": "n2", "nn": "n2"}
_WIDE = 150
_TALL = 40
_LEFT = 150
Guesses = Mapping[tuple[str, str], str | None]  # by structure and operation
_FORMAT = 1  # of the file that keeps them


def rate_from(written: object) -> str | None:
    """The rate, however it is spelt: "O(N * log(N))" is "n log n". None if it is not one."""
    letters = re.sub(r"[\s()*^·×_]", "", str(written).lower().replace("²", "2"))
    letters = re.sub(r"log2|lg|ln", "log", re.sub(r"^(o|θ|theta)", "", letters))
    letters = _SPELLINGS.get(letters, letters)
    return next((rate for rate in RATES if re.sub(r"[ ^]", "", rate) == letters), None)


def evidence(structure: str, operation: str, predicted: str | None) -> Picture:
    """The measured counts beside the predicted curve, and the reason for them."""
    counts = [cost(structure, operation, n).total for n in SIZES]
    rate = growth(structure, operation)
    lines = {"measured": PlotLine(counts, Pen(GOLD))}
    words = [(f"{operation}, in the {structure}", PALE), (f"Measured, solid line: {rate}", GOLD)]
    if predicted and predicted != rate:
        curve = [counts[0] * RATES[predicted](n) / RATES[predicted](SIZES[0]) for n in SIZES]
        lines["predicted"] = PlotLine(curve, Pen(SKY, "s", dashes=(7, 6)))
        words.append((f"Predicted, dashed line: {predicted}", SKY))
    reason = _REASONS[operation][HANDOUT.index(structure)]
    body = ""
    y = 44
    for text, color in words:
        body += label(text, 4, y, 15, color, text_anchor="start", font_weight=600)
        y += 24
    for number, line in enumerate(textwrap.wrap(reason, 40)):
        body += label(line, 4, y + 14 + 21 * number, 15, text_anchor="start")
    text = ". ".join([*(text for text, _ in words), reason])
    return side_by_side(log_plot(SIZES, lines, height=230), Picture(body, 360, 230, text))


def _sample_rates() -> Picture:
    """How each rate looks on the scales that the measurements are plotted on."""
    pens = {rate: nth_pen(row) for row, rate in enumerate(["n log n", "n", "log n", "1"])}
    lines = {rate: PlotLine([RATES[rate](n) for n in SIZES], pen) for rate, pen in pens.items()}
    body = label("How the rates look once you press Measure", 4, 44, 15, text_anchor="start")
    for row, (rate, pen) in enumerate(pens.items()):
        body += svg_of(key_entry([f"O({rate})"], pen, 4, 72 + 26 * row))
    return side_by_side(log_plot(SIZES, lines, height=230), Picture(body, 360, 230, ""))


class Predictions(View):
    """Click each cell until it shows your prediction, and then press Measure.

    Your clicks are kept in a file beside the notebook, so a restart does not lose them.
    `grid` names the operations to ask about, or maps each one to its four predictions.
    """

    def __init__(
        self, grid: Sequence[str] | Mapping[str, Sequence[object]] = ("add", "find", "by_surname")
    ) -> None:
        if not isinstance(grid, Sequence | Mapping) or not grid or set(grid) - set(OPERATIONS):
            raise ValueError(f"the grid's rows are some of: {', '.join(OPERATIONS)}")
        self._rows = list(grid)
        self._guesses: dict[tuple[str, str], str | None] = {}
        for operation in self._rows:
            row = grid[operation] if isinstance(grid, Mapping) else [None] * 4
            if not isinstance(row, list | tuple) or len(row) != 4:
                raise ValueError(f"the row for {operation} needs a list of four rates")
            for structure, guess in zip(HANDOUT, row, strict=True):
                self._guesses[structure, operation] = rate_from(guess)
        self._shown: tuple[str, str] | None = None
        measure = push_button("Measure")
        again = push_button("Change my predictions")
        super().__init__("Predictions of growth rates", [measure, again])
        self._watch(lambda: self._on_action("measure"), measure)
        self._watch(lambda: self._on_action("again"), again)
        self._file = (
            _predictions_file() if is_attended() and not isinstance(grid, Mapping) else None
        )
        self._safely(self._recall)
        self._redraw()

    def _recall(self) -> None:
        earlier = _load_predictions(self._file) if self._file else {}
        self._guesses |= {cell: rate for cell, rate in earlier.items() if cell in self._guesses}

    def _on_action(self, action: str) -> None:
        cells = list(self._guesses)
        notice = ""
        clicked = {}
        if action == "again":
            self._shown = None
        elif action == "measure" and None in self._guesses.values():
            notice = "Commit yourself first: every cell needs a prediction."
        elif action == "measure":
            self._shown = next((c for c in cells if self._guesses[c] != growth(*c)), cells[0])
        elif self._shown:
            self._shown = cells[int(action)]
        else:
            cell = cells[int(action)]
            order = [None, *RATES, "1"]
            self._guesses[cell] = clicked[cell] = order[order.index(self._guesses[cell]) + 1]
        self._redraw(notice)
        if self._file and clicked:
            _save_predictions(self._file, clicked)

    def _redraw(self, notice: str = "") -> None:
        right = sum(guess == growth(*c) for c, guess in self._guesses.items()) if self._shown else 0
        says = f"{right} of {len(self._guesses)} right. Click any cell for its plot and its reason."
        says = says if self._shown else "How does the work grow with n members? Click each cell."
        body = label(notice or says, 18, 30, 16, ALARM if notice else PALE, text_anchor="start")
        lines = [notice or says, f"{'':12}" + "".join(f"{name:18}" for name in HANDOUT).rstrip()]
        for column, structure in enumerate(HANDOUT):
            body += label(structure, _LEFT + _WIDE * column + 71, 62, 14, DIM)
        for row, operation in enumerate(self._rows):
            body += label(operation, _LEFT - 14, 96 + _TALL * row, 15, text_anchor="end")
            body += "".join(self._cell(row, column) for column in range(4))
            cells = "".join(f"{self._words(structure, operation):18}" for structure in HANDOUT)
            lines.append(f"{operation:12}{cells}".rstrip())
        picture = Picture(body, 760, 84 + _TALL * len(self._rows), "\n".join(lines))
        if self._shown:
            picture = stacked(picture, evidence(*self._shown, self._guesses[self._shown]))
        self._show(picture, repeats=True)

    def _still(self) -> Picture:
        """Add a plot to the grid, for a reader who cannot press Measure."""
        if self._shown:
            return self._picture
        return replace(stacked(self._picture, _sample_rates()), text=self._picture.text)

    def _words(self, structure: str, operation: str) -> str:
        guess = self._guesses[structure, operation] or "?"
        if not self._shown:
            return guess
        rate = growth(structure, operation)
        return f"{rate} ✓" if guess == rate else f"{rate}, not {guess}"

    def _cell(self, row: int, column: int) -> str:
        cell = HANDOUT[column], self._rows[row]
        x = _LEFT + _WIDE * column
        y = 74 + _TALL * row
        guess = self._guesses[cell]
        fill = SHADE if not guess else ALARM if self._shown and guess != growth(*cell) else PAPER
        edge = {"stroke": GOLD, "stroke_width": 4} if cell == self._shown else {}
        body = box(x, y, _WIDE - 8, _TALL - 6, fill, data_glow="", **edge)
        words = self._words(*cell).replace("^2", "²")
        body += label(words, x + 71, y + 22, 15, INK if guess else DIM)
        index = str(4 * row + column)
        return button(body, index, f"{cell[1]}, {cell[0]}: {words}", data_id=index)


def _predictions_file() -> Path:
    """Return the file, beside the notebook, in which predictions outlive the kernel."""
    notebook = notebook_path()
    return (notebook.parent if notebook else Path.cwd()) / "predictions.json"


def _load_predictions(path: Path) -> Guesses:
    """Read the predictions. A file that cannot be used raises ShownError, and so is kept."""
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_bytes(path, 100_000))
        if stored["format"] > _FORMAT:
            raise ShownError(
                f"Your predictions are not kept: {path} was saved {BY_A_NEWER_RELEASE}."
            )
        if stored["format"] != _FORMAT:
            raise ValueError("no release wrote this format")
        return {(s, operation): rate for s, operation, rate in stored["rates"] if rate in RATES}
    except (CourseError, ValueError, KeyError, TypeError, RecursionError):
        raise ShownError(f"Your predictions are not kept: {path} is damaged. Delete it.") from None


def _save_predictions(path: Path, guesses: Guesses) -> None:
    """Add predictions to those in the file, which another grid may have written."""
    rates = [[*cell, rate] for cell, rate in {**_load_predictions(path), **guesses}.items()]
    try:
        write_whole(path, json.dumps({"format": _FORMAT, "rates": rates}) + "\n")
    except OSError as error:
        raise ShownError(f"Your predictions are not kept: {path}: {error.strerror}.") from None
