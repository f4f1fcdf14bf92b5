"""Keeps the history of the cells that a notebook's kernel runs."""

from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython

from course_engine.checking.cell_history import CellHistory
from course_engine.errors.hook import explain_errors
from course_engine.support.running_cell import deleted_cells, lines_skipped, typed_cell


def watch_cells() -> None:
    """From now on, explain this kernel's errors and note its failed cells."""
    explain_errors()
    shell: Any = get_ipython()
    if shell is None or hasattr(shell, "cell_history"):
        return
    history = shell.cell_history = CellHistory(shell.user_global_ns)

    def before_cell(info: Any) -> None:
        for id in deleted_cells(shell):
            history.deleted(id)
        history.running = typed_cell(shell, info)

    def after_cell(result: Any) -> None:
        history.running = None
        if result:
            cell = typed_cell(shell, result.info)
            error = result.error_before_exec or result.error_in_exec
            with suppress(RecursionError):  # from a statement that is nested too deeply to walk
                history.ran(cell, error, lines_skipped(cell.source))

    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)
    # Other callbacks clear the error from the result, so that Run All goes on.
    callbacks = shell.events.callbacks["post_run_cell"]
    callbacks.insert(0, callbacks.pop())


def history_of(namespace: dict[str, Any]) -> CellHistory:
    """Return the kernel's history if these are its names, and otherwise an empty one."""
    history: CellHistory | None = getattr(get_ipython(), "cell_history", None)
    return history if history and history.namespace is namespace else CellHistory(namespace)
