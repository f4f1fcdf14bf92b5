"""Collects a student's answers to the Yukon exercises from their saved notebooks."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cards.project._doubts import clashes_in, doubts_about, is_blank, undefined_in
from cards.project._imports import spelled_out
from cards.yukon._program import YUKON
from course_engine.checking.exercise import exercise_called
from course_engine.checking.program import ProgramExercise
from course_engine.course import CourseError
from course_engine.notebook.code import as_python
from course_engine.notebook.identify import partners
from course_engine.notebook.reading import Notebook, read_notebook
from course_engine.program.select_statements import needed
from course_engine.program.statements import Statement, statements_of
from course_engine.support.text import printable

_PROJECT = "07b_yukon_project"
_RULES = ("possible_moves", "updated")  # exercise 7 has stand-ins for these


@dataclass
class Gathered:
    statements: list[Statement] = field(default_factory=list)
    rows: list[tuple[str, str]] = field(default_factory=list)  # a notebook, and what it gave
    remarks: list[str] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)
    partners: str = ""
    answers: int = 0
    is_complete: bool = True


def gather(folder: Path) -> Gathered:
    program = exercise_called(YUKON.exercise)
    found = Gathered()
    assert isinstance(program, ProgramExercise)
    notebooks = _notebooks_in(folder, found.remarks)
    chosen: dict[str, list[Statement]] = {}
    for checkoff in program.checkoffs:
        notebook = notebooks.get(checkoff.exercise)
        names = checkoff.questions
        if notebook is None:
            found.rows.append((f"{checkoff.exercise}.ipynb", "not found in this folder"))
            found.is_complete = False
            continue
        statements = list(_statements_in(notebook, found.remarks))
        answered = _written([each for group in chosen.values() for each in group])
        written = _written(statements)
        pasted = written.intersection(_RULES) - answered
        blank = [name for name in names if name not in written]
        wanted = [*(name for name in names if name not in blank), *sorted(pasted)]
        chosen[notebook.name] = needed(statements, wanted, answered.intersection(_RULES))
        found.remarks += doubts_about(notebook.name, statements, chosen[notebook.name])
        found.remarks += [
            f"`{name}` is not written in its own exercise, so the one in {notebook.name} stands "
            "in for it. If that asks the referee, it lets your program play, but earns no points."
            for name in sorted(pasted.difference(names))
        ]
        words = f"{len(names) - len(blank)} of {len(names)} answers"
        found.rows.append((notebook.name, words + (f"; not yet {', '.join(blank)}" * bool(blank))))
        found.answers += len(names) - len(blank)
        found.is_complete &= not blank
    found.statements = _joined(chosen)
    found.clashes = list(clashes_in(chosen))
    found.remarks += undefined_in(chosen, program.questions)
    latest = [_PROJECT, *(checkoff.exercise for checkoff in reversed(program.checkoffs))]
    found.partners = next(
        filter(None, (partners(notebooks[n]) for n in latest if n in notebooks)), ""
    )
    return found


def _notebooks_in(folder: Path, remarks: list[str]) -> dict[str, Notebook]:
    """By exercise. Of several copies: one that was worked on, under its own name or the newest."""
    copies: list[tuple[bool, bool, float, str, Notebook]] = []
    for path in folder.glob("*.ipynb"):
        try:
            read = read_notebook(path)
        except CourseError as error:
            remarks.append(str(error).replace(str(path), path.name))
            continue
        name = str(read.stamp.get("exercise", path.stem))
        modified = path.stat().st_mtime
        notebook = Notebook(path.name, read.cells, read.stamp)
        copies.append((not read.untouched, path.stem == name, modified, name, notebook))
    return {name: notebook for *_, name, notebook in sorted(copies, key=lambda copy: copy[:3])}


def _statements_in(notebook: Notebook, remarks: list[str]) -> Iterator[Statement]:
    for cell in (cell for cell in notebook.cells if cell.is_code):
        try:
            yield from spelled_out(statements_of(as_python(cell.source)))
        except (SyntaxError, ValueError, RecursionError) as error:
            line = (getattr(error, "text", None) or cell.source).strip().partition("\n")[0]
            words = f"a cell is not valid Python, and was left out. Look for `{line[:80]}`."
            remarks.append(f"{notebook.name}: {words}")


def _written(statements: list[Statement]) -> set[str]:
    """The names whose last definition is more than the line that it came with."""
    latest = {name: each.tree for each in statements for name in each.binds}
    return {name for name, tree in latest.items() if not is_blank(tree)}


def _joined(chosen: dict[str, list[Statement]]) -> list[Statement]:
    """Each notebook's part, under its name. What two notebooks say alike is said once."""
    joined: list[Statement] = []
    for file, statements in chosen.items():
        earlier = {each.meaning for each in joined}
        if new := [each for each in statements if each.meaning not in earlier]:
            joined += [Statement(f"# ---------- From {printable(file)}", ast.Pass()), *new]
    return joined
