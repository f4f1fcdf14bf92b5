"""Reports a failure in a student's code in terms of that code alone."""

import traceback
from types import FrameType, TracebackType

from cards.guard import TooLong

# What student code may raise without ending the check or the widget. Ctrl-C is not among them.
FAILURES = (Exception, SystemExit, TooLong)


def in_library(frame: FrameType) -> bool:
    """Whether `frame` is running the code of this package."""
    return str(frame.f_globals.get("__name__")).startswith("cards.")


def own_lines(trace: TracebackType | None) -> list[str]:
    """The last few distinct lines of the student's own code in a traceback."""
    frames = [
        (frame, number)
        for frame, number in traceback.walk_tb(trace)
        if frame.f_globals.get("__name__") == "__main__" and number is not None
    ]
    lines = [
        f"in {entry.name}, line {entry.lineno}:  {entry.line}"
        for entry in traceback.StackSummary.extract(iter(frames[-20:]))
    ]
    return list(dict.fromkeys(reversed(lines)))[:3][::-1]


def is_unwritten(error: BaseException) -> bool:
    """Whether `error` is the student's own `raise NotImplementedError`, and not a library's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = bool(frames) and frames[-1].f_globals.get("__name__") == "__main__"
    return own and isinstance(error, NotImplementedError)


def describe(error: BaseException) -> str:
    """One line that says what went wrong."""
    if isinstance(error, TooLong):
        return "It did not finish, and was stopped."
    if is_unwritten(error):
        return "It reached `raise NotImplementedError`, so part of it is not written yet."
    return f"{type(error).__name__}: {str(error)[:200]}".removesuffix(": ")
