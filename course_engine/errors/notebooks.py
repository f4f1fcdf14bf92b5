"""Says where in the course's notebooks a missing name is defined.

It reads them only once a name is missing. A release has no notebook that is not out yet, and
besides, only those that come before the student's own are named.
"""

import ast
import json
import linecache
import os
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from course_engine.course import LESSON_NUMBER, CourseError, files_in, find_course
from course_engine.support.cell_code import names_bound_by, statements_in
from course_engine.support.running_cell import TypedCell, cells_run

RUN_ABOVE = "Choose Run ▸ Run All Above Selected Cell, and then run this cell again."
_may_read = True


@dataclass(frozen=True)
class _Notebook:
    path: Path

    @cached_property
    def cells(self) -> list[TypedCell]:
        """Its code. A file that cannot be read has none."""
        try:
            cells = json.loads(self.path.read_bytes())["cells"]
            code = [cell for cell in cells if cell["cell_type"] == "code"]
            return [TypedCell(str(cell.get("id")), "".join(cell["source"])) for cell in code]
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return []

    @property
    def is_exercise(self) -> bool:
        return self.path.parent.name in ("exercises", "solutions")

    @property
    def order(self) -> tuple[str, bool]:
        """A lesson comes before its exercise. One with no number comes first."""
        number = LESSON_NUMBER.match(self.path.name)
        return (f"{int(number[1]):05}{number[2]}" if number else ""), self.is_exercise

    def binding(self, name: str) -> Iterator[tuple[int, ast.stmt]]:
        """Yield each top-level statement that gives `name` a value, after its cell's index."""
        for index, cell in enumerate(self.cells):
            for statement in (statements_in(cell.source) if name in cell.source else None) or []:
                if name in names_bound_by(statement):
                    yield index, statement


def never_read_notebooks() -> None:
    """Make `explain_missing` say nothing. A grader's kernel has no business with those files."""
    global _may_read
    _may_read = False


def explain_missing(error: NameError) -> str:
    """Return where the name is defined, and what to do about it, or else nothing."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if not (_may_read and frames and error.name) or isinstance(error, UnboundLocalError):
        return ""
    namespace = frames[-1][0].f_globals
    if namespace.get("__name__") != "__main__":
        return ""
    is_function = looks_like_function(error.name, failing_line(error))
    return _advice(error.name, is_function, _exercise_of(namespace), len(cells_run), Path.cwd())


def failing_line(error: BaseException) -> str:
    """Return the text of the line that raised `error`."""
    frames = list(traceback.walk_tb(error.__traceback__))[-1:]
    return "".join(linecache.getline(frame.f_code.co_filename, line) for frame, line in frames)


def looks_like_function(name: str, line: str) -> bool:
    """Whether a name is more than a word, such as `length`, that any variable might have."""
    return "_" in name or name[0].isupper() or bool(re.search(rf"\b{re.escape(name)}\(", line))


def _exercise_of(namespace: Mapping[str, Any]) -> str:
    """Return the name of the exercise whose `check` the notebook has imported, if any."""
    return str(getattr(getattr(namespace.get("check"), "__self__", None), "name", ""))


@lru_cache(64)
def _advice(name: str, is_function: bool, exercise: str, _cells_run: int, folder: Path) -> str:
    """The tutor meets one error many times, so this is kept until another cell is run."""
    with suppress(CourseError, OSError):
        masters = _masters()
        here = _running_notebook(exercise, masters)
        if cells_run and (words := _in_this(name, here) if here else _in_any_first(name, masters)):
            return words
        if here and any(here.binding(name)):
            return ""
        copies = [_Notebook(path) for path in sorted(folder.parent.glob("exercises/*.ipynb"))]
        return _elsewhere(name, here, [*masters, *copies]) if is_function else ""
    return ""


def _masters() -> list[_Notebook]:
    course = find_course()
    paths = [*files_in(course.exercises), *files_in(course.notebooks)]
    return [_Notebook(path) for path in paths if path.suffix == ".ipynb"]


def _running_notebook(exercise: str, masters: list[_Notebook]) -> _Notebook | None:
    """Return the file that Jupyter names, or else the master that has the cells which have run."""
    saved = _Notebook(Path.cwd() / Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    if cells_run and saved.path.suffix == ".ipynb" and saved.cells:
        return saved
    if exercise:
        return next((n for n in masters if n.is_exercise and n.path.stem == exercise), None)
    ids = {cell.id for cell in cells_run}
    sources = {cell.source.strip() for cell in cells_run}
    shared = [sum(c.id in ids or c.source.strip() in sources for c in n.cells) for n in masters]
    most = max(shared, default=0)
    return masters[shared.index(most)] if most and shared.count(most) == 1 else None


def _in_this(name: str, here: _Notebook) -> str:
    running = cells_run[-1]
    places = [n for n, cell in enumerate(here.cells) if cell.id == running.id]
    places += [n for n, cell in enumerate(here.cells) if cell.source == running.source]
    found = [index for index, _ in here.binding(name) if index not in places[:1]]
    if not found:
        return ""
    if places and found[0] > places[0]:
        is_own = any(isinstance(s, ast.FunctionDef | ast.ClassDef) for _, s in here.binding(name))
        words = f"`{name}` is defined further down this notebook. Run that cell first, and move it "
        return f"{words}above this one." if is_own else ""
    cell = here.cells[found[0]]
    which = "this notebook's first cell" if found[0] == 0 else "a cell above"
    if any(cell.id == each.id or cell.source == each.source for each in cells_run):
        words = f"`{name}` comes from {which}, which did not get as far as defining it. Run that "
        return f"{words}cell again, and mend any error under it."
    return f"`{name}` comes from {which}, which has not run since Python last started. {RUN_ABOVE}"


def _in_any_first(name: str, masters: list[_Notebook]) -> str:
    """For a cell that is in no known notebook: is the name one that a first cell imports?"""
    has_imported = any("import" in cell.source for cell in cells_run[:-1])
    if has_imported or not any(index == 0 for each in masters for index, _ in each.binding(name)):
        return ""
    return f"`{name}` comes from a notebook's first cell, and none has run yet. {RUN_ABOVE}"


def _elsewhere(name: str, here: _Notebook | None, notebooks: list[_Notebook]) -> str:
    earlier = [
        each for each in notebooks if not here or not here.order[0] or each.order < here.order
    ]
    for notebook in sorted(earlier, key=lambda each: (each.is_exercise, each.order), reverse=True):
        for index, statement in notebook.binding(name):
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                is_answer = notebook.cells[index].id.startswith("answer-")
                kind = "exercise" if notebook.is_exercise else "lesson"
                return (
                    f"`{name}` is defined in another notebook, the {kind} {notebook.path.name}, "
                    f"and notebooks share no names. Copy {'your' if is_answer else 'its'} "
                    "definition from there into a cell above this one, and run that cell."
                )
    return ""
