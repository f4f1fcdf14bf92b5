"""Reads practice tasks from the course's files, LIBRARY/practice/tasks/LESSON.toml."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from course_engine.course import LIBRARY_FOLDER, CourseError

TASKS_FOLDER = LIBRARY_FOLDER / "practice/tasks"


@dataclass(frozen=True)
class PracticeTask:
    """One table of a file of tasks. docs/authors.md says which fields each kind uses."""

    name: str
    file: Path
    kind: str
    why: str  # explains the answer
    intro: str = ""  # sets out the step after a last hint. A lesson does that in its own cell
    setup: str = ""  # code that runs first, unseen
    picture: str = ""  # code for what is drawn above the task
    code: str = ""
    prose: str = ""  # in place of `code`, a sentence to a line
    cases: Sequence[str] = ()  # code whose results judge an answer
    right: str = ""
    wrong: Mapping[str, str] = field(default_factory=dict)  # likely mistakes, and what to say
    line: int = 0
    drawn: bool = False  # whether `right` and `wrong` are code, whose results are the options
    seconds: float = 1.0
    drill: str = ""  # the name of one that gives more questions like this

    @property
    def lines(self) -> list[str]:
        return (self.code or self.prose).strip("\n").split("\n")


_KEYS = {each.name for each in fields(PracticeTask)} - {"name", "file"}


def tables_in(path: Path) -> dict[str, Any]:
    """Return the content of an author's TOML file."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CourseError(f"{path}: {error}") from None


def tasks_in(path: Path) -> Iterator[PracticeTask]:
    """Yield the tasks of one file. The file's own `setup` comes before that of each task."""
    tables = tables_in(path)
    shared_setup = tables.pop("setup", "")
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise CourseError(f"{path}: `{name}` belongs under the [name] of a task")
        if unknown := sorted(set(table) - _KEYS):
            raise CourseError(f"{path}, [{name}]: a task has no key called `{unknown[0]}`")
        if missing := [key for key in ("kind", "why") if key not in table]:
            raise CourseError(f"{path}, [{name}]: `{missing[0]}` is missing")
        table["setup"] = f"{shared_setup}\n{table.get('setup', '')}"
        yield PracticeTask(name=name, file=path, **table)


def find_task(name: str) -> PracticeTask:
    """Return the task called `name`, from any of the course's files of tasks."""
    tasks = {
        task.name: task for path in sorted(TASKS_FOLDER.glob("*.toml")) for task in tasks_in(path)
    }
    if name not in tasks:
        near = difflib.get_close_matches(str(name), tasks, 1)
        advice = f": try {near[0]!r}" if near else ""
        raise ValueError(f"there is no practice task called {str(name)[:40]!r}{advice}")
    return tasks[name]
