"""Carries over the marks in a migrated folder's grades.csv, which count as returned."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from course_engine.course import CourseError
from course_engine.gradebook.describe_files import counterpart
from course_engine.gradebook.lost_journal import numbers_in
from course_engine.gradebook.returned import as_decision, sheet_part, snapshot
from course_engine.gradebook.rows import ReturnedMark, Row
from course_engine.record import migration
from course_engine.record.decisions import Decision
from course_engine.record.journal import Journal
from course_engine.record.record import FORMAT, Record
from course_engine.submissions.handin import Handin
from course_engine.support.sheets import CERTAIN_HEADER, from_text, read_sheet

_SALT = "migrated"
_LARGEST = 500 * 10**6
_Line = dict[str, str]  # of grades.csv, by column


def carry_over(record: Record, journal: Journal, rows: Callable[[], list[Row]]) -> None:
    """Save the record in today's format, with its marks. `rows` lays it out as it then stands.

    The journal is written first, so that an interrupted migration is finished by the next.
    """
    record.handins = migration.with_assignments(record.handins)
    record.standings = migration.with_runs(record.standings, record.last_run)
    laid_out = rows()
    if only_copies := _only_copies(laid_out):
        record.handins = [_counted(h) if h in only_copies else h for h in record.handins]
        laid_out = rows()
    journal.add(_returned(record, journal, laid_out))
    record.roster = migration.without_placeholders(record.roster)
    for name, people in record.rosters.items():
        record.rosters[name] = migration.without_placeholders(people)
    record.format = FORMAT
    record.save()


def is_carried_over(decision: Decision) -> bool:
    """Return whether `carry_over` wrote it. Each copy of a folder has its own, never merged."""
    return decision.salt == _SALT


def _counted(handin: Handin) -> Handin:
    return replace(handin, assignment=(handin.reading.exercise,))


def _only_copies(rows: list[Row]) -> set[Handin]:
    """Return the work that came along with later work, and counted for want of any other."""
    exercises: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        if not row.is_missing:
            exercises[row.exercise][row.person.key] = row
    return {
        handin
        for row in rows
        for problem in row.problems
        for handin in problem.files
        if handin.is_stray and not counterpart(row, exercises[handin.reading.exercise])
    }


def _returned(record: Record, journal: Journal, rows: list[Row]) -> Iterator[Decision]:
    lines = _last_grades(record)
    for row in rows:
        if row.doubt or not row.work:
            continue
        mark = snapshot(journal, row, automatic=False) or snapshot(journal, row, automatic=True)
        mark = _as_written(row, mark, lines.get((row.student, row.exercise), {}))
        if mark is not None:
            decision = replace(as_decision(row, mark, "an earlier release"), salt=_SALT)
            yield decision.with_id()


def _as_written(row: Row, mark: ReturnedMark | None, line: _Line) -> ReturnedMark | None:
    """Return the mark as grades.csv has it. Today's rules may work it out differently."""
    numbers = numbers_in(line)
    is_same_file = from_text(line.get("file", "")) == row.handin.upload.file
    automatic = not {"total", "max"} <= numbers.keys()
    if automatic and (is_same_file or not {"auto_score", "auto_max"} <= numbers.keys()):
        return mark
    lost = numbers.get("late_penalty", 0)
    now = next((each.cell for each in row.adjustments() if each.column == "late_penalty"), "0")
    penalty = row.policy.penalty if lost == float(now) else round(lost / (row.out_of() or 1), 4)
    if automatic:
        maximum = numbers["auto_max"]
        total = max(0, numbers["auto_score"] + numbers.get("extra_credit", 0) - penalty * maximum)
    else:
        maximum = numbers["max"]
        total = numbers["total"]
    return ReturnedMark(
        total=total,
        maximum=maximum,
        automatic=automatic,
        student=row.student,
        owner=row.owner.key,
        work=row.work if is_same_file else "another file",
        checks=mark.checks if mark else "",
        penalty=penalty,
        handed_in=row.policy.handed_in if is_same_file else "",
        added_up=total,
        parts=_parts_written(row, numbers, automatic),
        seen=mark.seen if mark else [],
    )


def _parts_written(row: Row, numbers: dict[str, float], automatic: bool) -> dict[str, list[float]]:
    parts = {}
    for score in (score for score in row.scores if not (automatic and score.written)):
        if (points := numbers.get(f"{row.exercise}.{score.question}")) is not None:
            parts[score.question] = [points, score.out_of]
    for sheet in (
        sheet for sheet in row.policy.sheets if sheet.column in numbers and not automatic
    ):
        parts[sheet_part(sheet.column)] = [numbers[sheet.column], sheet.out_of]
    return parts


def _last_grades(record: Record) -> dict[tuple[str, str], _Line]:
    """Return the lines of grades.csv by student and exercise, or none if it cannot be read."""
    for name in "grades-new.csv", "grades.csv":
        with suppress(CourseError, KeyError):
            path = record.folder / name
            (_, header), *rest = read_sheet(
                path, _LARGEST, lambda row: CERTAIN_HEADER * ("student" in row)
            )
            lines = [dict(zip(header, cells, strict=False)) for _, cells in rest]
            return {(from_text(line["student"]), line["notebook"]): line for line in lines}
    return {}
