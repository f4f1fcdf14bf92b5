"""Changes a results folder without running any notebook: its roster, policy, rubrics and marks."""

from collections.abc import Sequence
from pathlib import Path

from course_engine.course import Course
from course_engine.gradebook.carry_over import is_carried_over
from course_engine.gradebook.gradebook import Gradebook, course_exercises, open_record
from course_engine.gradebook.late_penalty import is_timed
from course_engine.gradebook.lost_journal import open_journal
from course_engine.gradebook.policy import read_policy
from course_engine.grading.handouts import record_guides, reread_policy
from course_engine.grading.update_roster import standings_in, update_roster
from course_engine.platforms.class_sheet import ClassSheet
from course_engine.platforms.read_class_list import read_class
from course_engine.record.folder import locked
from course_engine.record.journal import decisions_elsewhere
from course_engine.record.record import Record, standing_key
from course_engine.support.text import counted


def update_roster_and_policy(
    folder: Path, roster: Path | None, policy: Path | None, notebook: str | None
) -> tuple[Gradebook, list[str]]:
    """Record any new class list, and read the policy. Return the gradebook, and any notices."""
    exercises = course_exercises(open_record(folder))
    sheet = read_class(roster) if roster else None
    rules = read_policy(policy, exercises) if policy else None
    with locked(folder, "grading"):
        record = Record.open(folder)
        journal = open_journal(record)
        if rules:
            record.policy = rules.recorded
        reread_policy(record)
        lines = update_roster(record, sheet, notebook)
        if sheet or record.policy:
            record.save()
    return Gradebook(record, journal), lines


def record_worksheet_times(book: Gradebook, sheet: ClassSheet, exercise: str) -> Gradebook:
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
    """Record any edited rubric, but never from a marker's own copy in place of the instructor's."""
    record = open_record(folder)
    is_trusted = chosen or record.course is None or record.course.root == str(course.root)
    if is_trusted and record_guides(record, course, record.exercises):
        with locked(folder, "grading"):
            record = Record.open(folder)
            open_journal(record)  # so that a damaged folder is left as it is
            record_guides(record, course, record.exercises)
            record.save()


def ensure_secret(folder: Path) -> None:
    """Give a secret to a folder that was last saved without one."""
    if not open_record(folder).secret:
        with locked(folder, "grading"):
            record = Record.open(folder)
            open_journal(record)  # so that a damaged folder is left as it is
            record.save()


def merge_folders(book: Gradebook, others: Sequence[Path]) -> list[str]:
    """Add other markers' decisions. The order makes no difference, and nor does a repeat."""
    found = [(path, decisions_elsewhere(path)) for path in others]
    lines = []
    for path, decisions in found:
        count = book.journal.add(each for each in decisions if not is_carried_over(each))
        lines.append(f"{path}: {counted(count, 'new decision')}.")
    book.refresh()
    return lines
