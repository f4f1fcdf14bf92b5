"""Lists the code that a question is about, and draws its input and its answer."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from itertools import compress, pairwise
from types import FrameType
from typing import Any

from course_engine.checking.feedback import Code
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import subject
from course_engine.practice.own_code.values import describe
from course_engine.practice.problems import Slide, Unsuitable
from course_engine.support.cell_code import COMMAND_RESULT
from course_engine.support.text import printable
from course_engine.tutor.answer import Definition
from course_engine.tutor.values import SUBJECT
from course_engine.widgets.picture import Picture, annotated, beside_or_above
from course_engine.widgets.shapes import DIM, GOLD, INK, MONO, PALE, SHADE, box, label

_LONG = 24  # lines
_MOST_LINES = 60
_LETTER = 8.2
_ROW = 24


def listing(study: Study, draft: Draft) -> Code:
    """Return the code, with the answer's own lines numbered as in the notebook.

    A long one leaves out the functions and methods that are never called.
    """
    rows = _listed(study, draft, None)
    traces = [draft.trace] if draft.trace else draft.others
    if len(rows) > _LONG and all(trace.is_short and trace.is_certain for trace in traces):
        sites = [*draft.sites, *(site for trace in traces for site in trace.visits)]
        rows = _listed(study, draft, {node for site in sites for node in site.around})
    if len(rows) > _MOST_LINES:
        raise Unsuitable
    return Code("\n".join(rows))


def _listed(study: Study, draft: Draft, entered: set[ast.AST] | None) -> list[str]:
    program = study.answer.program
    named = [site.definition for site in draft.sites]
    home = [*named, *(each for each in program if each.name in study.answer.names)][0].cell
    rows = [*_data(study)]
    for each in sorted(program, key=lambda each: (each.cell is home, each.tree.lineno)):
        skipped = set() if entered is None else _idle_lines(each, entered)
        if new := [*_rows(each, skipped, is_numbered=each.cell is home)]:
            rows += ["", *new] if rows else new
    return rows


def _data(study: Study) -> Iterator[str]:
    """Yield a note for each value that the code takes from elsewhere in the notebook."""
    for name, held in study.runner.data.items():
        if isinstance(held, int | float | list | tuple | set | dict):
            value = describe(held)
            if not value and held:
                raise Unsuitable
            yield f"     # {name} is {value.text if value else held}"


def _idle_lines(definition: Definition, entered: set[ast.AST]) -> set[int]:
    """Return the lines of a function or of methods that were never called."""
    if isinstance(definition.tree, ast.FunctionDef) and definition.tree not in entered:
        return set(_span(definition.tree))
    body = definition.tree.body if isinstance(definition.tree, ast.ClassDef) else []
    starts = [*(_span(each).start for each in body), _span(definition.tree).stop]
    idle = [isinstance(each, ast.FunctionDef) and each not in entered for each in body]
    return {line for span in compress(pairwise(starts), idle) for line in range(*span)}


def _span(tree: Any) -> range:
    first = min(each.lineno for each in [tree, *getattr(tree, "decorator_list", [])])
    return range(first, tree.end_lineno + 1)


def _rows(definition: Definition, skipped: set[int], is_numbered: bool) -> Iterator[str]:
    cell = definition.cell
    for number in _span(definition.tree):
        text = cell.lines[number - 1].replace(COMMAND_RESULT, "= !").rstrip().expandtabs(4)
        if text and number not in skipped:
            yield f"{number + cell.skipped if is_numbered else '':>3}  {text}"


def pictures(study: Study, draft: Draft) -> tuple[list[Picture], list[Slide]]:
    """Return a picture of the input if there is one, and the answer as a slide."""
    camera = _Camera(draft.moment if draft.trace and draft.trace.is_certain else None)
    if draft.trace and not draft.trace.call.is_reasoned:
        study.runner.replay(draft.trace.call, camera.on_visit)
    answer = draw_table(draft.working)
    if camera.at_moment:
        answer = beside_or_above(answer, camera.at_moment)
    return camera.inputs, [(draft.why.replace("`", ""), answer)]


class _Camera:
    """Draws the arguments at the first visit, and the nodes at the visit numbered `moment`."""

    def __init__(self, moment: int | None) -> None:
        self.inputs: list[Picture] = []
        self.at_moment: Picture | None = None
        self._moment = moment
        self._first: object = None

    def on_visit(self, index: int, frame: FrameType) -> None:
        if index not in (0, self._moment):
            return
        variables = {n: v for n, v in frame.f_locals.items() if not inspect.isroutine(v)}
        if index == 0:
            self._diagram = SUBJECT.diagram_for([*variables.values()])
            self._first = self._diagram and self._diagram.record(variables, (), None)
            nodes = self._diagram and self._diagram.draw([self._first], 0)
            self.inputs = _drawn_apart(variables) or ([nodes] if nodes else [])
        elif self._diagram:
            state = self._diagram.record(variables, _outer_values(frame), self._first)
            self.at_moment = self._diagram.draw([self._first, state], 1)


def _drawn_apart(variables: Mapping[str, object]) -> list[Picture]:
    """Draw each argument that the course can. If there are several, each is under its name."""
    drawn = {name: each for name, value in variables.items() if (each := subject().draw(value))}
    return [annotated(each, name) if len(drawn) > 1 else each for name, each in drawn.items()]


def _outer_values(frame: FrameType) -> list[object]:
    """Return the values of the variables in the student's calls that led to this one."""
    values: list[object] = []
    outer = frame.f_back
    while outer:
        values += outer.f_locals.values() if outer.f_globals is frame.f_globals else ()
        outer = outer.f_back
    return values


def draw_table(table: Table) -> Picture:
    """Draw the working, with the answer's row in gold."""
    rows = [[*table.headings]]
    lit: list[int] = []
    for index, row in enumerate(table.rows):
        lines = [[*row[:-1], line] for line in row[-1].split("\n")]
        lit += range(len(rows), len(rows) + len(lines)) if index == table.lit else []
        rows += lines
    widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
    width = _LETTER * sum(widths)
    body = box(14, 10, width, _ROW * len(rows) + 8, SHADE)
    for index, row in enumerate(rows):
        y = 14 + _ROW * index
        body += box(14, y, width, _ROW, GOLD) if index in lit else ""
        fill = INK if index in lit else PALE if index else DIM
        for column, text in enumerate(row):
            x = 26 + _LETTER * sum(widths[:column])
            body += label(
                printable(text), x, y + 17, 13.5, fill, text_anchor="start", font_family=MONO
            )
    lines_of_text = (
        ("→ " if index in lit else "  ") + "".join(map(str.ljust, row, widths)).rstrip()
        for index, row in enumerate(rows)
    )
    return Picture(body, width + 28, _ROW * len(rows) + 28, "\n".join(lines_of_text))
