"""Looks after a results folder between gradings."""

from collections.abc import Sequence
from pathlib import Path

from course_engine.course import Course
from course_engine.gradebook.gradebook import Gradebook, course_exercises, open_record
from course_engine.gradebook.lateness import is_timed
from course_engine.gradebook.lost_journal import opened_journal
from course_engine.gradebook.migration import is_migrated
from course_engine.gradebook.policy import read_policy
from course_engine.grading.handouts import take_guides, take_policy
from course_engine.grading.update_roster import standings_in, take_list
from course_engine.platforms.class_sheet import ClassSheet
from course_engine.platforms.read_class_list import read_class
from course_engine.record.journal import Journal
from course_engine.record.locks import locked
from course_engine.record.record import Record, standing_key
from course_engine.support.text import counted


def set_up_again(
    folder: Path, roster: Path | None, policy: Path | None, notebook: str | None
) -> list[str]:
    """Take a new class list or policy, or read the recorded policy again. Return any notices."""
    exercises = course_exercises(open_record(folder))
    sheet = read_class(roster) if roster else None
    rules = read_policy(policy, exercises) if policy else None
    with locked(folder, "grading"):
        record = Record.open(folder)
        if rules:
            record.policy = rules.stored
        take_policy(record)
        said = take_list(record, sheet, notebook)
        if sheet or record.policy:
            record.save()
    return said


def take_times(book: Gradebook, sheet: ClassSheet, exercise: str) -> Gradebook:
    """Record what a worksheet says of any work that has no time yet. Return the book after that."""
    rows = [row for row in book.rows_of(exercise) if not is_timed(book.record, row)]
    keys = {standing_key(row.owner.key, row.exercise) for row in rows}
    handins = [row.handin for row in book.rows_of(exercise)]
    found = standings_in(book.record, sheet, exercise, handins)
    news = {key: each for key, each in found.items() if key in keys}
    if all(book.record.standings.get(key) == each for key, each in news.items()):
        return book
    with locked(book.record.folder, "grading"):
        record = Record.open(book.record.folder)
        record.standings |= news
        record.save()
    return Gradebook(record, book.journal)


def refresh_guides(folder: Path, course: Course, chosen: bool) -> None:
    """Take any edited rubric, but never from a marker's own copy in place of the instructor's."""
    record = open_record(folder)
    is_the_same = record.course.get("root") == str(course.root)
    if (chosen or is_the_same or not record.course) and take_guides(
        record, course, record.exercises
    ):
        with locked(folder, "grading"):
            record = Record.open(folder)
            take_guides(record, course, record.exercises)
            record.save()


def merge_folders(book: Gradebook, others: Sequence[Path]) -> list[str]:
    """Add other markers' decisions. The order makes no difference, and nor does a repeat."""
    found = [(path, Journal.elsewhere(path)) for path in others]
    said = []
    for path, decisions in found:
        count = book.journal.add(each for each in decisions if not is_migrated(each))
        said.append(f"{path}: {counted(count, 'new decision')}.")
    book.refresh()
    return said


def mend_folder(folder: Path) -> list[str]:
    """Write each damaged file afresh, from whatever can be read. The damaged one is kept."""
    open_record(folder)
    with locked(folder, "grading"):
        record = Record.open(folder)
        journal = opened_journal(folder)
        said = [*filter(None, [record.fault]), *journal.faults()]
        record.save()
        kept = journal.mend()
    said += [f"The damaged journal is kept as {kept}."] if kept else []
    return [*said, "Mended." if said else "Nothing was damaged."]
