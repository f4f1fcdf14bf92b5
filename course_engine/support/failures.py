"""Reports a failure in a student's code in terms of that code alone."""

import linecache
import traceback
from collections.abc import Mapping
from types import FrameType, TracebackType
from typing import Any

from course_engine.course import OUR_MODULES
from course_engine.guard import TooLong

# What student code may raise without ending the check or the widget. Ctrl-C is not among them.
FAILURES = (Exception, SystemExit, TooLong)


def in_library(frame: FrameType) -> bool:
    """Whether `frame` is running the code of the library or of the engine."""
    return str(frame.f_globals.get("__name__")).startswith(OUR_MODULES)


def own_lines(trace: TracebackType | None) -> list[str]:
    """Return the last few distinct lines of the student's own code in a traceback."""
    frames = [
        (frame, number)
        for frame, number in traceback.walk_tb(trace)
        if frame.f_globals.get("__name__") == "__main__" and number is not None
    ]
    lines = []
    for frame, number in list(dict.fromkeys(reversed(frames)))[:20]:
        file = frame.f_code.co_filename
        shown = number + blank_lines_above(file, frame.f_globals)
        text = linecache.getline(file, number)
        lines.append(f"in {frame.f_code.co_name}, line {shown}:  {text.strip()}")
    return list(dict.fromkeys(lines))[:3][::-1]


def blank_lines_above(file: str, namespace: Mapping[str, Any]) -> int:
    """Return how many blank lines IPython dropped from the top of a cell, and did not number."""
    shell = namespace["get_ipython"]() if "get_ipython" in namespace else None
    if not shell:
        return 0
    code = "".join(linecache.getlines(file)).rstrip()
    for typed in reversed(shell.history_manager.input_hist_raw):
        alike = typed.strip().count("\n") == code.count("\n")
        if alike and shell.transform_cell(typed).rstrip() == code:
            return int(typed.rstrip().count("\n")) - code.count("\n")
    return 0


def is_unwritten(error: BaseException) -> bool:
    """Whether `error` is the student's own `raise NotImplementedError`, and not a library's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = bool(frames) and frames[-1].f_globals.get("__name__") == "__main__"
    return own and isinstance(error, NotImplementedError)


def describe(error: BaseException) -> str:
    """Return one line that says what went wrong."""
    if isinstance(error, TooLong):
        return "It did not finish, and was stopped."
    if is_unwritten(error):
        return "It reached `raise NotImplementedError`, so part of it is not written yet."
    return f"{type(error).__name__}: {str(error)[:200]}".removesuffix(": ")
