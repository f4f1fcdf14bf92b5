"""Looks after a results folder between gradings."""

from collections.abc import Sequence
from pathlib import Path

from cards._support import counted
from cards.course import Course
from cards.grading._book import Gradebook, opened_journal, read_policy, upgrade
from cards.grading._platforms import read_class
from cards.grading._record import Journal, Record, locked
from .setup import set_up, take_guides


def set_up_again(
    folder: Path, roster: Path | None, policy: Path | None, notebook: str | None
) -> list[str]:
    """Takes a new class list or policy, or reads the recorded policy again."""
    Record.open(folder)  # for its errors, before a lock is made in a folder that is not ours
    sheet, rules = read_class(roster) if roster else None, read_policy(policy) if policy else None
    with locked(folder, "grading"):
        record = Record.open(folder)
        said = set_up(record, sheet, rules, notebook)
        if sheet or record.policy:
            record.save()
    return said


def refresh_guides(folder: Path, course: Course, chosen: bool) -> None:
    """Takes any edited rubric, but never from a marker's own copy in place of the instructor's."""
    record = Record.open(folder)
    is_the_same = record.course.get("root") == str(course.root)
    if (chosen or is_the_same or not record.course) and take_guides(record, course):
        with locked(folder, "grading"):
            take_guides(record := Record.open(folder), course)
            record.save()


def merge(book: Gradebook, others: Sequence[Path]) -> list[str]:
    """Adds other markers' decisions. The order makes no difference, and nor does a repeat."""
    found = [(path, Journal.elsewhere(path)) for path in others]
    upgrade(book.record)
    said = [f"{p}: {counted(book.journal.add(each), 'new decision')}." for p, each in found]
    book.refresh()
    return said


def mend(folder: Path) -> list[str]:
    """Writes each damaged file afresh, from whatever can be read. The damaged one is kept."""
    Record.open(folder)
    with locked(folder, "grading"):
        record, journal = Record.open(folder), opened_journal(folder)
        said = [*filter(None, [record.fault]), *journal.faults()]
        record.save()
        kept = journal.mend()
    said += [f"The damaged journal is kept as {kept}."] if kept else []
    return [*said, "Mended." if said else "Nothing was damaged."]
