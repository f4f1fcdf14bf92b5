"""Notices code that goes round the guards by way of a file."""

import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from course_engine.course import ENGINE, LIBRARY_FOLDER

_WRITING = os.O_WRONLY | os.O_RDWR
_CHANGES = {"os.link", "os.remove", "os.rename", "os.symlink", "os.truncate"}
_EVENTS = {"open", "pickle.find_class", *_CHANGES}
_listener: list[Callable[[str], None]] = []


def watch_files(doubt: Callable[[str], None]) -> None:
    """From now on, tell `doubt` if the process's pipes, memory or libraries are used as files."""
    _listener[:] = [doubt]
    _listen()


@cache
def _listen() -> None:
    libraries = [
        each.resolve()
        for each in [ENGINE, LIBRARY_FOLDER, *map(Path, sys.path)]
        if each.is_absolute()
    ]

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event not in _EVENTS or _is_importing():
            return
        if event == "pickle.find_class":
            _listener[0]("loads a pickle, which can hold any code")
            return
        changes = event != "open" or details[2] & _WRITING
        for path in details[: 2 if event in ("os.link", "os.rename", "os.symlink") else 1]:
            if _is_inside(path, [Path("/proc"), Path("/dev"), *(libraries if changes else ())]):
                _listener[0]("opens a file that belongs to the grader")

    sys.addaudithook(hear)


def _is_importing() -> bool:
    """Whether an import is under way.

    A library may unpack itself, or ask about the machine, as it is imported.
    """
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") != "__main__":
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _is_inside(path: Any, folders: list[Path]) -> bool:
    if not isinstance(path, str | bytes | Path):
        return True  # the number of an open file, or an object that could name any
    real = Path(os.fsdecode(path)).resolve()
    return real != Path(os.devnull) and any(map(real.is_relative_to, folders))
