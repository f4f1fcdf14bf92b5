"""Names and shows a student's lines, numbered as their cell numbers them."""

import ast
from collections.abc import Collection, Iterator, Sequence

from course_engine.checking.feedback import Listing
from course_engine.support.cell_code import COMMAND_RESULT
from course_engine.tutor.answer import Answer, Line
from course_engine.tutor.tutor import SeenValues

_WIDTH = 88  # of a row of values
_MOST_VALUES = 4  # in one row
_MOST_LISTED = 14  # lines; a longer cell is cut down to those near the marked ones


def numbered(lines: Collection[Line]) -> str:
    """Return words such as "lines 3 and 5"."""
    *others, last = sorted({line.shown for line in lines})
    return f"lines {', '.join(map(str, others))} and {last}" if others else f"line {last}"


def named(answer: Answer, line: Line) -> str:
    """Return "line 3", and name the cell too if it is not simply the answer's."""
    words = numbered([line])
    if answer.cells == {line.cell}:
        return words
    inside = [each for each in answer.program if each.cell is line.cell]
    above = [each for each in inside if each.tree.lineno <= line.number]
    name = max(above or inside, key=lambda each: each.tree.lineno).name
    in_a_file = "__file__" in answer.notebook  # whose lines are numbered straight through
    return f"{words}, in `{name}`" if in_a_file else f"{words} of the cell that defines `{name}`"


def listing(lines: Sequence[Line], seen: SeenValues) -> Listing:
    """Return the cell, numbered, with the values that each marked line saw beneath it."""
    cell = lines[0].cell
    numbers = {line.number for line in lines}
    spans = [range(s.lineno, (s.end_lineno or 0) + 1) for s in cell.statements]
    wanted = [n for span in spans if numbers & set(span) for n in span]
    if len(wanted) > _MOST_LISTED:
        heads = set(_headings_over(cell.statements, numbers))
        wanted = [n for n in wanted if n in heads or any(abs(n - m) <= 3 for m in numbers)]
    rows: list[str] = []
    marked = []
    notes = []
    for before, number in zip([wanted[0] - 1, *wanted], wanted, strict=False):
        if number > before + 1:
            rows.append("     ⋮")
        text = cell.lines[number - 1].replace(COMMAND_RESULT, "= !").rstrip().expandtabs(4)[:200]
        if number in numbers:
            marked.append(len(rows))
        rows.append(f"{'→' if number in numbers else ' '}{number + cell.skipped:>3}  {text}")
        indent = " " * (6 + len(text) - len(text.lstrip()))
        for phrase, values in seen.get(Line(cell, number), {}).items():
            forms = (f"{indent}┆ {phrase} was {each}" for each in _abridged(values))
            if row := next((each for each in forms if len(each) <= _WIDTH), ""):
                notes.append(len(rows))
                rows.append(row)
    return Listing(
        "\n".join(row.rstrip() for row in rows), marked=tuple(marked), notes=tuple(notes)
    )


def _abridged(values: Sequence[str]) -> Iterator[str]:
    """Yield ever shorter ways to tell the values that something had, in turn."""
    *earlier, last = values
    if set(earlier) <= {last}:
        yield last
        return
    if len(values) <= _MOST_VALUES:
        yield ", then ".join(values)
    ending = "and so on" if last == "…" else f"and in the end {last}"
    for count in range(min(len(earlier), _MOST_VALUES) - 1, 0, -1):
        yield f"{', then '.join(values[:count])}, … {ending}"
    if last != "…":
        yield f"{last} in the end"


def _headings_over(statements: Sequence[ast.stmt], numbers: Collection[int]) -> Iterator[int]:
    """Yield the `def` and `class` lines that the numbered lines come under."""
    for node in (node for each in statements for node in ast.walk(each)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            span = range(node.lineno, (node.end_lineno or 0) + 1)
            if any(number in span for number in numbers):
                yield node.lineno
