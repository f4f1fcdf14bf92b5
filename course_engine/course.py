"""Finds the course that this engine serves: its settings, its library and its notebooks.

A course is a folder with course.toml, a library package and a copy of this package. An installed
course keeps its settings and notebooks in course_engine/installed.
"""

import importlib
import secrets
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

_T = TypeVar("_T")

# Raise this if a change to the engine could change a mark. Later releases read this line.
GRADER = 2


class CourseError(Exception):
    """Bad input. The message is one line that names the file, the place and the cause."""


@dataclass(frozen=True)
class Settings:
    """What course.toml says. `units` has the numbers of each unit's lessons."""

    title: str
    package: str
    units: dict[str, list[str]]


def read_settings(path: Path) -> Settings:
    table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    return Settings(table["title"], table["package"], table.get("units", {}))


ENGINE = Path(__file__).resolve().parent
_INSTALLED = ENGINE / "installed"
SETTINGS_FILE = (_INSTALLED if _INSTALLED.is_dir() else ENGINE.parent) / "course.toml"
SETTINGS = read_settings(SETTINGS_FILE)
LIBRARY = SETTINGS.package  # the name of the course's own package
LIBRARY_FOLDER = ENGINE.parent / LIBRARY
OUR_MODULES = (f"{LIBRARY}.", f"{ENGINE.name}.")  # how the names of both packages' modules begin


def from_plugin(module: str, name: str, default: _T) -> _T:
    """Return `name` from the library's `plugin/MODULE.py`, or `default` if it has no such file."""
    path = f"{LIBRARY}.plugin.{module}"
    try:
        value: _T = getattr(importlib.import_module(path), name)
    except ModuleNotFoundError as error:
        if error.name not in (path, f"{LIBRARY}.plugin"):
            raise
        return default
    return value


def new_seed() -> int:
    """Draw a seed for the checks' random cases. It is never 0, which notebooks use."""
    return 1 + secrets.randbelow(999_999)


def code_files() -> dict[str, Path]:
    """Return the files of both packages and course.toml, by their paths in a course's folder."""
    files = {"course.toml": SETTINGS_FILE}
    for path in [*LIBRARY_FOLDER.rglob("*"), *ENGINE.rglob("*")]:
        inner = path.relative_to(ENGINE.parent)
        is_stray = any(part.startswith(".") or part == "__pycache__" for part in inner.parts)
        if path.is_file() and not is_stray and not path.is_relative_to(_INSTALLED):
            files[inner.as_posix()] = path
    return dict(sorted(files.items()))


@dataclass(frozen=True)
class Course:
    """Where the notebooks are. An installed course has no `root` to work in, and no solutions.

    In a weekly release, `notebooks` and `exercises` are the masters, not the working copies.
    """

    notebooks: Path
    exercises: Path
    root: Path | None

    def copy_to(self, folder: Path) -> list[Path]:
        """Copy the lessons and exercises into `folder`, overwriting nothing. Returns new files."""
        lessons = [*self.notebooks.glob("*.ipynb"), *self.notebooks.glob("primers/*.ipynb")]
        places = {path: folder / "notebooks" / path.relative_to(self.notebooks) for path in lessons}
        places |= {
            path: folder / "exercises" / path.name for path in self.exercises.glob("*.ipynb")
        }
        missing = {source: target for source, target in places.items() if not target.exists()}
        for source, target in missing.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            # An interrupted copy must not leave half a file that later copies would respect.
            shutil.copyfile(source, target.with_suffix(".part")).replace(target)
        return sorted(missing.values())


def find_course(folder: Path | None = None) -> Course:
    """The course in `folder`, or else the one that came with this library."""
    root = SETTINGS_FILE.parent if folder is None else folder.resolve()
    home = None if root == _INSTALLED else root
    if (root / "masters/notebooks").is_dir():
        return Course(root / "masters/notebooks", root / "masters/exercises", home)
    if not (root / "notebooks").is_dir():
        raise CourseError(f"{folder or root}: not a course, because it has no notebooks folder")
    return Course(root / "notebooks", root / "exercises", home)
