"""The Yukon project as one file: gather it from your notebooks, and play it."""

import ast
from pathlib import Path
from typing import Any

from cards.project._gathering import gather
from cards.views import YukonTable
from course_engine.checking.feedback import BAD, GOOD, LOOK, Code, Panel, Part
from course_engine.checking.run_all import FriendlyError
from course_engine.course import CourseError
from course_engine.notebook.programs import LARGEST_PROGRAM, failure_in, program_text
from course_engine.program.write_program import write_program
from course_engine.program_files import is_main_block
from course_engine.support.failures import FAILURES
from course_engine.support.files import read_bytes
from course_engine.support.text import table

__all__ = ["export_project", "load_project", "play_project"]

_THREE = ("possible_moves", "choice_from", "updated")


class _CannotRun(FriendlyError, CourseError):
    """One line, in a notebook as in a terminal."""


def export_project(path: str | Path = "yukon.py") -> object:
    """Write your answers to exercises 4 to 7, as last saved, and all that they use, to one file."""
    path = Path(path)
    found = gather(Path.cwd())
    parts: list[Part] = [Code(table(found.rows)), *found.remarks]
    if not found.answers:
        advice = "No answer was found. Save your exercises, in the same folder as this notebook."
        return Panel(f"{path} was not written", (parts[0], advice), BAD)
    if found.clashes:
        return Panel(f"{path} was not written", (*parts, *found.clashes), BAD)
    try:
        kept = write_program(path, found.statements, found.partners)
    except FileExistsError:
        advice = "A file of that name is there already, and it is not an export. Rename it."
        return Panel(f"{path} was not written", (advice,), BAD)
    parts += [f"You had edited {path}, so that version is kept as {kept}."] if kept else []
    return Panel(
        f"Wrote {path}", tuple(parts), GOOD if found.is_complete and not found.remarks else LOOK
    )


def load_project(path: str | Path = "yukon.py") -> dict[str, Any]:
    """Run the file afresh, without its main block. Returns all that it defines, by name."""
    names: dict[str, Any] = {"__name__": "__main__", "__file__": str(path)}
    try:
        tree = ast.parse(program_text(str(path), read_bytes(Path(path), LARGEST_PROGRAM)), path)
        tree.body = [each for each in tree.body if not is_main_block(each)]
        exec(compile(tree, path, "exec", dont_inherit=True), names)
    except CourseError as error:
        raise _CannotRun(error) from None
    except FAILURES as error:
        raise _CannotRun(failure_in(path, error)) from None
    if missing := [name for name in _THREE if not callable(names.get(name))]:
        raise _CannotRun(f"{path}: it cannot play without {' or '.join(missing)}")
    return names


def play_project(path: str | Path = "yukon.py", deal: int = 1) -> object:
    """A table that plays by the file's three procedures."""
    names = load_project(path)
    return YukonTable(deal, **{name: names[name] for name in _THREE})
