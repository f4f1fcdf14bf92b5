"""Stops a command from writing over the last trace of a journal that has gone."""

import csv
import io
from pathlib import Path

from course_engine.course import CourseError
from course_engine.record.journal import Journal
from course_engine.support.files import decode


def opened_journal(folder: Path) -> Journal:
    """Return the journal. Stop if every decision has gone, since grades.csv is their last trace."""
    journal = Journal(folder)
    grades = folder / "grades.csv"
    if not journal.all and not journal.faults() and grades.is_file() and _shows_decisions(grades):
        raise CourseError(
            f"{journal.path}: is empty or gone, but {grades} holds marks that people gave; put the "
            "file back from a backup, or move grades.csv away to go on without those marks"
        )
    return journal


def _shows_decisions(grades: Path) -> bool:
    rows = csv.DictReader(io.StringIO(decode(grades.read_bytes()), newline=""))
    return any(
        (row.get("written_score") and row.get("written_max") != "0")
        or "was overridden: " in (row.get("notes") or "")
        for row in rows
    )
