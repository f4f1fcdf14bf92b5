"""Names and shows a student's lines, numbered as their cell numbers them."""

import ast
from collections.abc import Collection, Iterator, Sequence

from course_engine.checking.feedback import Listing
from course_engine.tutor.answer import Answer, Line
from course_engine.tutor.tutor import SeenValues

_MOST_LISTED = 14  # lines; a longer cell is cut down to those near the marked ones


def numbered(lines: Collection[Line]) -> str:
    """Return words such as "lines 3 and 5"."""
    *others, last = sorted({line.shown for line in lines})
    return f"lines {', '.join(map(str, others))} and {last}" if others else f"line {last}"


def named(answer: Answer, lines: Collection[Line]) -> str:
    """Like `numbered`, but name the cell too if it is not simply the answer's."""
    groups = []
    for cell in dict.fromkeys(line.cell for line in lines):
        here = [line for line in lines if line.cell is cell]
        words = numbered(here)
        last = max(line.shown for line in here)
        if answer.cells != {cell}:
            inside = [each for each in answer.program if each.cell is cell]
            around = [each for each in inside if each.tree.lineno + cell.skipped <= last]
            name = max(around or inside, key=lambda each: each.tree.lineno).name
            in_a_file = "__file__" in answer.notebook  # whose lines are numbered straight through
            words += f", in `{name}`" if in_a_file else f" of the cell that defines `{name}`"
        groups.append(words)
    return ", and ".join(groups)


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
        text = cell.lines[number - 1].rstrip().expandtabs(4)[:200]
        if number in numbers:
            marked.append(len(rows))
        rows.append(f"{'→' if number in numbers else ' '}{number + cell.skipped:>3}  {text}")
        indent = " " * (6 + len(text) - len(text.lstrip()))
        for phrase, values in seen.get(Line(cell, number), {}).items():
            notes.append(len(rows))
            rows.append(f"{indent}┆ {phrase} was {', then '.join(values)}")
    return Listing(
        "\n".join(row.rstrip() for row in rows), marked=tuple(marked), notes=tuple(notes)
    )


def _headings_over(statements: Sequence[ast.stmt], numbers: Collection[int]) -> Iterator[int]:
    """Yield the `def` and `class` lines that the numbered lines come under."""
    for node in (node for each in statements for node in ast.walk(each)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            span = range(node.lineno, (node.end_lineno or 0) + 1)
            if any(number in span for number in numbers):
                yield node.lineno
