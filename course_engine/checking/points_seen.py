"""Leaves a check's points in its output's metadata, where the review reads them once it is saved.

They are only what the student last saw. Grading never reads an output.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from course_engine.checking.cell_history import CellHistory
from course_engine.checking.feedback import Feedback, Status
from course_engine.checking.question import Question
from course_engine.support.text import short_hash

_KEY = "cards_points"


def points_metadata(
    results: Iterable[tuple[Question, Feedback]], history: CellHistory
) -> dict[str, Any]:
    """Return each question's points, with a hash of each cell that holds its answer."""
    seen = {}
    for question, feedback in results:
        cells = filter(None, map(history.cell_of, question.names))
        hashes = sorted({short_hash(cell.source.strip()) for cell in cells})
        if hashes and feedback.status != Status.UNTOUCHED:
            seen[question.id] = {"points": feedback.points, "cells": hashes}
    return {_KEY: seen}


def points_in(cells: list[Any]) -> dict[str, int]:
    """Return the latest points for each answer that has not been edited since it was checked.

    `cells` are as in a notebook's JSON.
    """
    present = {short_hash("".join(cell.get("source", "")).strip()) for cell in cells}
    return {
        id: int(seen["points"])
        for cell in sorted(cells, key=lambda cell: cell.get("execution_count") or 0)
        for id, seen in _seen_in(cell)
        if present.issuperset(seen["cells"])
    }


def _seen_in(cell: Any) -> Iterator[tuple[str, Any]]:
    for output in cell.get("outputs", []):
        yield from output.get("metadata", {}).get(_KEY, {}).items()
