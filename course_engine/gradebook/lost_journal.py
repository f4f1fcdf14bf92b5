"""Notices that the journal and its backup have both gone, before grades.csv is written over.

A new folder has no journal either. The difference is in grades.csv, which then holds numbers that
no check gave. It is their last trace.
"""

import csv
import io
from collections import defaultdict
from pathlib import Path

from course_engine.platforms.class_sheet import NUMBER
from course_engine.record.folder import as_text, class_path, damage_error
from course_engine.record.journal import Journal
from course_engine.record.record import Record
from course_engine.submissions.handin import Handin
from course_engine.support.sheets import from_text
from course_engine.support.text import printable

_ROUNDING = 0.05  # of a few cells, each of which has two decimals


def open_journal(record: Record) -> Journal:
    """Return the folder's journal. Raise Damaged if it is damaged, or has lost every decision."""
    journal = Journal(record.folder)
    if not journal.all and shows_decisions(record):
        grades = record.folder / "grades.csv"
        problem = f"{journal.path}: is empty or gone, but {grades} holds marks that people gave"
        raise damage_error(record.folder, f"{problem} (if you have a copy, put it back)")
    return journal


def shows_decisions(record: Record) -> bool:
    """Return whether grades.csv holds a number that only a person's decision could give."""
    path = record.folder / "grades.csv"
    if not path.is_file():
        return False
    handins = defaultdict(list)
    for handin in record.handins:
        handins[printable(handin.upload.file)].append(handin)
    for line in csv.DictReader(io.StringIO(as_text(path.read_bytes()), newline=""), restval=""):
        has_written = line.get("written_score") and line.get("written_max") != "0"
        if has_written or line.get("checkoff_by"):
            return True
        if not (line.get("notes") and line.get("max")):  # an override always leaves a note
            continue
        numbers = numbers_in(line)
        if _total_was_set(numbers, line):
            return True
        exercise = line.get("notebook", "")
        file = from_text(line.get("file", ""))
        theirs = [each for each in handins.get(file, []) if each.reading.exercise == exercise]
        is_known = not file or file in handins
        if is_known and _score_was_set(record, exercise, numbers, theirs, path):
            return True
    return False


def numbers_in(line: dict[str, str]) -> dict[str, float]:
    """Return the cells of a line of grades.csv that hold a number, by column."""
    cells = {name: cell for name, cell in line.items() if name and NUMBER.fullmatch(cell)}
    return {name: float(cell.replace(",", ".")) for name, cell in cells.items()}


def _total_was_set(numbers: dict[str, float], line: dict[str, str]) -> bool:
    """Return whether the total is not the sum of the line's own parts."""
    if "total" not in numbers:
        return False
    if "written_max" in numbers and "written_score" not in numbers:
        return True
    columns = list(filter(None, line))
    after_notes = columns[columns.index("notes") + 1 :]
    adjustments = [name for name in after_notes if not name.startswith(f"{line.get('notebook')}.")]
    parts = {name: numbers.get(name, 0) for name in ["auto_score", *adjustments]}
    penalty = parts.pop("late_penalty", 0)
    return abs(sum(parts.values()) - penalty - numbers["total"]) > _ROUNDING


def _score_was_set(
    record: Record, exercise: str, numbers: dict[str, float], handins: list[Handin], grades: Path
) -> bool:
    """Return whether the line has automatic points that none of these files' results gives."""
    sources = [class_path(record.folder), *map(record.result_path, handins)]
    written_at = grades.stat().st_mtime
    if any(not path.exists() or path.stat().st_mtime > written_at for path in sources):
        return False  # the line is out of date, as while a class is being graded again
    if "auto_score" not in numbers or exercise not in record.exercises:
        return False
    for result in map(record.graded, handins):
        if result is None:
            return False
        differences = [
            abs(numbers[column] - check.points * question.points / check.possible)
            for question in record.exercises[exercise].questions
            if (column := f"{exercise}.{question.id}") in numbers
            and (check := result.feedback.get(question.id))
        ]
        if max(differences, default=0) <= _ROUNDING:
            return False
    return True
