"""Runs the course's own cells, for outputs that are fit to store."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from course_engine.course import CourseError

_WIDGET = "application/vnd.jupyter.widget-view+json"


def run_cells(cells: Sequence[tuple[str, Any]], folder: Path) -> None:
    """Gives each cell its outputs, in one kernel. Each comes with its place, for an error."""
    import nbformat
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    def begin(cell: Any, cell_index: int) -> None:
        started.append(cells[cell_index][0])

    def expect_no_error(cell: Any, **_: Any) -> None:
        """The reply will not do, because the checks let Run All go on past some errors."""
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.get("tags", []):
            raise CellExecutionError("", errors[0].ename, errors[0].evalue)

    started: list[str] = []
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [cell for _, cell in cells]
    # With no folders to search, the only kernel is this very Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        manager,
        timeout=120,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_start=begin,
        on_cell_executed=expect_no_error,
    )
    try:
        client.execute(cwd=str(folder), cleanup_kc=True, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}".splitlines()[0]
        raise CourseError(f"{started[-1]}: {cause}") from None
    except (CellTimeoutError, DeadKernelError):
        raise CourseError(f"{started[-1]}: did not finish") from None
    for cell in (cell for cell in notebook.cells if "outputs" in cell):
        for output in cell.outputs:
            output.get("data", {}).pop(_WIDGET, None)  # in a fresh kernel it would show an error
