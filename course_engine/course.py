"""Finds the course that this engine serves: its settings, its library and its notebooks.

A course is a folder with course.toml, a library package and a copy of this package. An installed
course keeps its settings and notebooks in course_engine/installed.
"""

import importlib
import os
import re
import secrets
import shutil
import sys
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

_T = TypeVar("_T")
_Test = Callable[[object], bool]

# Raise this if a change to the engine could change a mark. Later releases read this line.
GRADER = 2

LESSON_NUMBER = re.compile(r"([0-9]+)([a-z]?)")  # as a notebook's name begins: 07, or 07b
STUDENT_FOLDERS = ("notebooks", "exercises", "data")  # for notebooks, and the files that they use
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class CourseError(Exception):
    """Bad input. The message is one line that names the file, the place and the cause."""


@dataclass(frozen=True)
class Settings:
    """What course.toml says. The title is plain text: escape it wherever it goes into markup."""

    title: str
    package: str
    introduction: list[str] = field(default_factory=list)  # the lessons that go with every unit
    readable: list[str] = field(default_factory=lambda: ["README.md", "*.py"])
    units: dict[str, list[str]] = field(default_factory=dict)  # the numbers of their lessons
    released_with: dict[str, str] = field(default_factory=dict)  # a notebook, and a lesson's number


def read_settings(path: Path) -> Settings:
    """Read a course.toml, and refuse any key or value that it should not have."""
    try:
        table = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise CourseError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except UnicodeDecodeError:
        raise CourseError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path}: not valid TOML: {error}") from None
    for key, value in table.items():
        if key not in _KEYS:
            raise CourseError(f"{path}: {key!r} is not a setting; choose from {', '.join(_KEYS)}")
        is_valid, wanted = _KEYS[key]
        if not is_valid(value):
            raise CourseError(f"{path}: {key} must be {wanted}")
    for key in "title", "package":
        if key not in table:
            raise CourseError(f"{path}: {key} is missing; it must be {_KEYS[key][1]}")
    return Settings(**table)


def _is_line(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not _CONTROL.search(value)


def _is_package(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier() and value != ENGINE.name


def _is_number(value: object) -> bool:
    return isinstance(value, str) and bool(LESSON_NUMBER.fullmatch(value))


def _list_of(is_valid: _Test) -> _Test:
    return lambda value: isinstance(value, list) and all(map(is_valid, value))


def _table_of(is_valid: _Test) -> _Test:
    return lambda value: isinstance(value, dict) and all(map(is_valid, value.values()))


_KEYS: dict[str, tuple[_Test, str]] = {
    "title": (_is_line, "one line of text, in quotes"),
    "package": (_is_package, "the name of the course's own Python package, in quotes"),
    "introduction": (_list_of(_is_number), 'a list of lessons\' numbers, such as ["00", "01"]'),
    "readable": (_list_of(_is_line), 'a list of patterns, such as ["*.py"]'),
    "units": (_table_of(_list_of(_is_number)), 'a table of lines such as trees = ["02", "03"]'),
    "released_with": (_table_of(_is_number), 'a table of lines such as 02b = "02"'),
}


def _own_settings() -> Settings:
    """Read this course's settings, or exit with status 2.

    This runs on import, before any command has begun that could report a CourseError.
    """
    try:
        settings = read_settings(SETTINGS_FILE)
        if not (ENGINE.parent / settings.package).is_dir():
            raise CourseError(f"{SETTINGS_FILE}: the package {settings.package} is not beside it")
    except CourseError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None
    return settings


ENGINE = Path(__file__).resolve().parent
_INSTALLED = ENGINE / "installed"
SETTINGS_FILE = (_INSTALLED if _INSTALLED.is_dir() else ENGINE.parent) / "course.toml"
SETTINGS = _own_settings()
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


def code_files(course: "Course | None" = None) -> dict[str, Path]:
    """Return the files of both packages and course.toml, by their paths in a course's folder."""
    theirs = course.root / "course.toml" if course and course.root else SETTINGS_FILE
    files = {"course.toml": theirs if theirs.is_file() else SETTINGS_FILE}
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
    settings: Settings = field(default=SETTINGS, compare=False)

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def first_lesson(self) -> str:
        """The path, in a student's folder, of the lesson with the lowest number. '' if none."""
        return first_lesson_in(f"notebooks/{path.name}" for path in self.notebooks.glob("*.ipynb"))

    def copy_to(self, folder: Path) -> list[Path]:
        """Copy the notebooks and their files to `folder`, overwriting nothing. Returns new ones."""
        files = self.student_files()
        return _copy_missing({folder / name: source for name, source in files.items()})

    def copy_files_for(self, notebook: str, names: Iterable[str]) -> None:
        """Put data files where `notebook` expects them, if it is run in the current folder.

        Each is a path in a student's folder. The first cell of a copy for Colab calls this.
        """
        home = self.notebooks.parent
        folder = Path(notebook).parent
        _copy_missing({Path(os.path.relpath(name, folder)): home / name for name in names})

    def student_files(self) -> dict[str, Path]:
        """Return all that is in the STUDENT_FOLDERS, by its path in a student's folder."""
        home = self.notebooks.parent
        paths = [path for folder in STUDENT_FOLDERS for path in files_in(home / folder)]
        return {path.relative_to(home).as_posix(): path for path in paths}


def _copy_missing(sources: dict[Path, Path]) -> list[Path]:
    """Copy each source to its key, unless something is there. Returns the new files."""
    missing = sorted(target for target in sources if not target.exists())
    for target in missing:
        target.parent.mkdir(parents=True, exist_ok=True)
        # An interrupted copy must not leave half a file that later copies would respect.
        shutil.copyfile(sources[target], target.with_name(f".{target.name}.part")).replace(target)
    return missing


def first_lesson_in(names: Iterable[str]) -> str:
    """Return the lesson with the lowest number among paths in a student's folder, or ''."""
    pattern = re.compile(rf"notebooks/{LESSON_NUMBER.pattern}[^/]*\.ipynb")
    lessons = filter(None, map(pattern.fullmatch, names))
    return min(((int(each[1]), each[2], each[0]) for each in lessons), default=(0, "", ""))[2]


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth, but no hidden file, cache, or backup in a folder `kept`."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if path.name.startswith(".") or path.name in ("__pycache__", "kept"):
            continue
        if path.is_file():
            yield path
        elif not path.is_symlink():
            yield from files_in(path)


def find_course(folder: Path | None = None) -> Course:
    """Return the course in `folder`, or else this one. With no course.toml, it has our settings."""
    root = SETTINGS_FILE.parent if folder is None else folder.resolve()
    home = root / "masters" if (root / "masters/notebooks").is_dir() else root
    if not (home / "notebooks").is_dir():
        raise CourseError(f"{folder or root}: not a course, because it has no notebooks folder")
    file = root / "course.toml"
    return Course(
        notebooks=home / "notebooks",
        exercises=home / "exercises",
        root=None if root == _INSTALLED else root,
        settings=read_settings(file) if file != SETTINGS_FILE and file.exists() else SETTINGS,
    )
