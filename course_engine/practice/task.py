"""What a task is made of, as its file describes it."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from course_engine.course import LIBRARY_FOLDER

_FOLDER = LIBRARY_FOLDER / "practice/tasks"


class TaskKind(StrEnum):
    CHOOSE = "choose"  # predict a picture or a value, or pick a statement
    ORDER = "order"  # put scrambled lines in order
    FILL = "fill"  # type what belongs in the gaps
    SPOT = "spot"  # find the faulty line
    RELINK = "relink"  # change pointers by hand


@dataclass(frozen=True)
class PracticeTask:
    """docs/authors.md says which fields each kind uses."""

    name: str
    kind: TaskKind
    why: str  # explains the answer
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

    @property
    def lines(self) -> list[str]:
        return (self.code or self.prose).strip("\n").split("\n")


def tasks_in(path: Path) -> Iterator[PracticeTask]:
    """A file's own `setup` comes before that of each of its tasks."""
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    shared = tables.pop("setup", "")
    for name, table in tables.items():
        setup = f"{shared}\n{table.get('setup', '')}"
        yield PracticeTask(name, **table | {"kind": TaskKind(table["kind"]), "setup": setup})


def task_called(name: str) -> PracticeTask:
    tasks = {task.name: task for path in sorted(_FOLDER.glob("*.toml")) for task in tasks_in(path)}
    if name not in tasks:
        near = difflib.get_close_matches(str(name), tasks, 1)
        advice = f": try {near[0]!r}" if near else ""
        raise ValueError(f"there is no practice task called {str(name)[:40]!r}{advice}")
    return tasks[name]
