"""Says which cell a notebook's kernel is running, and which it has run."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple


class TypedCell(NamedTuple):
    """A cell as it was typed. Its `id` is empty if the front end sent none, as nbval does."""

    id: str
    source: str


cells_run: list[TypedCell] = []  # the last is the one that is running


def note_cell(shell: Any, info: Any) -> None:
    """Add the cell that IPython is about to run to `cells_run`."""
    cells_run.append(typed_cell(shell, info))


def typed_cell(shell: Any, info: Any) -> TypedCell:
    """Return the cell that IPython's `info` is about. JupyterLite leaves the id out of `info`."""
    id = getattr(info, "cell_id", None) or _about_request(shell).get("cellId")
    return TypedCell(str(id or ""), info.raw_cell)


def deleted_cells(shell: Any) -> list[str]:
    """Return the ids of the cells that JupyterLab says were deleted since its last request."""
    return list(map(str, _about_request(shell).get("deletedCells") or ()))


def _about_request(shell: Any) -> Mapping[str, Any]:
    request = getattr(shell, "parent_header", None) or {}
    return request.get("metadata") or {}


def lines_skipped(source: str) -> int:
    """Return how many lines IPython drops from the top of a cell, before it numbers the rest."""
    top = re.match(r"(?:[ \t]*\n)*(?:%%.*\n(?:[ \t]*\n)*)?", source)
    return top[0].count("\n") if top else 0
