"""Lets Run All go on past an answer that is wrong or missing, as the grader does.

Run All stops at a cell whose reply is an error, but nbval fails one whose output is. So the
error is raised and shown as usual, and only the reply is changed.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from IPython.core.getipython import get_ipython

from cards._support import describe, is_unwritten, own_lines


class Advice(Exception):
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
        if isinstance(error, Advice | NotImplementedError) or words.intersection(answers()):
            result.error_before_exec = result.error_in_exec = None

    shell: Any = get_ipython()
    if hasattr(shell, "kernel"):
        shell.events.register("post_run_cell", after_cell)
        shell.set_custom_exc((NotImplementedError,), _show_briefly)


def _show_briefly(shell: Any, kind: type, error: Any, trace: Any, **_: object) -> None:
    """Trying out an answer that is not written yet is no reason for a traceback."""
    if is_unwritten(error):
        error._render_traceback_ = lambda: [*own_lines(trace)[-1:], describe(error)]
    shell.showtraceback((kind, error, trace))
