"""Lets Run All go on past an answer that is wrong or missing, as the grader does.

Run All stops at a cell whose reply is an error, but nbval fails one whose output is. So the
error is raised and shown as usual, and only the reply is changed.
"""

import re
from collections.abc import Callable, Iterable
from traceback import walk_tb
from typing import Any

from IPython.core.getipython import get_ipython

from course_engine.support.failures import describe, in_library, is_unwritten, own_lines


class FriendlyError(Exception):
    """An error that a notebook shows as its message alone, and that does not stop Run All."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def go_on_past(answers: Callable[[], Iterable[str]]) -> None:
    """From now on, an error in a cell that names one of the `answers` stops no other cell."""

    def after_cell(result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        if not isinstance(error, Exception):  # so an interrupt still stops everything
            return
        words = set(re.findall(r"\w+", result.info.raw_cell))
        if isinstance(error, FriendlyError | NotImplementedError) or words.intersection(answers()):
            result.error_before_exec = result.error_in_exec = None

    def show(shell: Any, kind: type, error: Any, trace: Any, **_: object) -> None:
        if lines := _in_brief(error, answers()):
            error._render_traceback_ = lambda: lines
        shell.showtraceback((kind, error, trace))

    shell: Any = get_ipython()
    if hasattr(shell, "kernel"):
        shell.events.register("post_run_cell", after_cell)
        shell.set_custom_exc((NotImplementedError, NameError, KeyboardInterrupt), show)


def _in_brief(error: BaseException, answers: Iterable[str]) -> list[str]:
    """Return the lines to show for an everyday error in place of its traceback, or else none."""
    where = own_lines(error.__traceback__)[-1:]
    if is_unwritten(error):
        return [*where, describe(error)]
    if isinstance(error, NameError) and error.name in {*answers}:
        return [*where, f"`{error.name}` is not defined. Run the cell with that answer first."]
    in_ours = any(in_library(frame) for frame, _ in walk_tb(error.__traceback__))
    return [*where, "Interrupted."] if isinstance(error, KeyboardInterrupt) and in_ours else []
