"""Makes a notebook show an error with only the student's own frames, and with an explanation.

It loads before any of the course does, so it imports the rest only at the first error.
"""

import sys
import textwrap
import traceback
from contextlib import suppress
from functools import partial
from types import FrameType, TracebackType
from typing import Any

from IPython.core.getipython import get_ipython

from course_engine.support.running_cell import cells_run, lines_skipped, note_cell

_NOT_THE_STUDENTS = {"IPython", "cpmpy", "numpy", "ortools", "z3", *sys.stdlib_module_names} - {
    "__main__"
}
_BOLD = "\x1b[1m{}\x1b[0m"
_WIDTH = 88
_MOST_STEPS = 12  # that are shown in full


def explain_errors() -> None:
    """From now on, explain each error in this kernel. A second call does nothing."""
    shell: Any = get_ipython()
    if shell is None or getattr(shell, "explains_errors", False):
        return
    shell.explains_errors = True
    shell.events.register("pre_run_cell", partial(note_cell, shell))
    # Every kernel overrides this method, and every kind of error passes through it.
    show = shell._showtraceback  # noqa: SLF001

    def show_explained(kind: type, error: BaseException, rows: Any) -> None:
        if isinstance(rows, list) and not hasattr(error, "_render_traceback_"):
            with suppress(Exception):  # a fault here must not hide the student's error
                rows = _own_traceback(shell, error) or rows
            with suppress(Exception):
                rows = [*rows, *_explanation(error)]
        show(kind, error, rows)

    shell._showtraceback = show_explained  # noqa: SLF001


def _explanation(error: BaseException) -> list[str]:
    from course_engine.errors.explain import explain
    from course_engine.errors.syntax import explain_cell, is_in_cell_itself

    # IPython has rewritten the cell, and takes `// note` for a call. So read what was typed.
    source = cells_run[-1].source if cells_run else ""
    if isinstance(error, SyntaxError) and source and is_in_cell_itself(error, source):
        words = explain_cell(source, (error.lineno or 1) + lines_skipped(source))
    else:
        words = explain(error)
    wrap = partial(textwrap.wrap, width=_WIDTH, break_long_words=False, break_on_hyphens=False)
    lines = [line for paragraph in words.split("\n") for line in wrap(paragraph)]
    return ["", *map(_BOLD.format, lines)] if lines else []


def _own_traceback(shell: Any, error: BaseException) -> list[str]:
    """Return IPython's traceback without the libraries' frames, or nothing to keep the usual one.

    After `%xmode Verbose`, every frame is shown.
    """
    if isinstance(error, SyntaxError | SystemExit) or shell.InteractiveTB.mode == "Verbose":
        return []
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    whole = error.__traceback__
    links = error.__cause__, error.__suppress_context__
    try:
        if not all(_is_students(frame) for each in chain[1:] for frame, _ in _frames_of(each)):
            error.__cause__ = None  # which hides the errors that a library met on the way
        steps = _students_steps(whole)
        kept = _without_repeats(steps)
        own = None
        for step in reversed(kept):
            own = TracebackType(own, step.tb_frame, step.tb_lasti, step.tb_lineno)
        if own is None:
            return []
        shown = _without_insides(error).with_traceback(own)
        rows = shell.InteractiveTB.structured_traceback(type(shown), shown, own, tb_offset=0)
        left_out = len(steps) - len(kept)
        note = [f"[... and {left_out:,} more calls like those]\n"] if left_out else []
        return [*rows[:-1], *note, rows[-1]]
    finally:
        error.__cause__, error.__suppress_context__ = links
        error.__traceback__ = whole


def _without_insides(error: BaseException) -> BaseException:
    """Return the error, or a likeness if its name or its message is about a library's insides."""
    from course_engine.support.failures import (
        REFUSED,
        is_refusal_by_solver,
        message_of,
        name_of_error,
    )

    name = name_of_error(error)
    message = REFUSED if is_refusal_by_solver(error) else message_of(error)
    if (name, message) == (type(error).__name__, str(error)):
        return error
    likeness: Exception = type(name, (Exception,), {"__module__": "builtins"})(message)
    return likeness


def _frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    return list(traceback.walk_tb(error.__traceback__))


def _students_steps(trace: TracebackType | None) -> list[TracebackType]:
    steps = []
    while trace:
        steps += [trace] if _is_students(trace.tb_frame) else []
        trace = trace.tb_next
    return steps


def _without_repeats(steps: list[TracebackType]) -> list[TracebackType]:
    """Keep only each line's first visit, and the last step, of a deep recursion."""
    if len(steps) <= _MOST_STEPS:
        return steps
    firsts: dict[object, TracebackType] = {}
    for step in steps[:-1]:
        firsts.setdefault((step.tb_frame.f_code, step.tb_lineno), step)
    return [*firsts.values(), steps[-1]]


def _is_students(frame: FrameType) -> bool:
    from course_engine.support.failures import in_library

    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_generated = frame.f_code.co_filename == "<string>"  # as a dataclass's methods are
    return not (in_library(frame) or package in _NOT_THE_STUDENTS or is_generated)
