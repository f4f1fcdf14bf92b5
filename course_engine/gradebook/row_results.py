"""Puts a stored result on its row, with whatever a person should know about it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from course_engine.course import CourseError
from course_engine.gradebook.describe_files import describe_rivals
from course_engine.gradebook.problems import ProblemKind, command
from course_engine.gradebook.rows import Row
from course_engine.notebook.identify import partners
from course_engine.notebook.reading import Json
from course_engine.notebook.written import written_in
from course_engine.record.record import Record

_ENOUGH_WITNESSES = 0.1  # of a class, whose copies lack a question, for that to be believed


def take_result(record: Record, row: Row) -> None:
    if not row.work:
        return
    describe_rivals(record, row)
    theirs = row.handin.reading.version
    ours = record.exercises[row.exercise].get("handout")
    if theirs and ours and theirs != ours:
        text = f"This was worked on an earlier version of the exercise, {theirs}."
        row.flag(ProblemKind.REMARK, f"{text} The present one is {ours}.")
    result = record.result(row.handin)
    if result is None or "failure" in result:
        text = result["failure"] if result else "Not graded yet."
        row.flag(ProblemKind.RESULT, text, _grade_again(record, row))
        with suppress(CourseError):
            row.partners = partners(record.work(row.handin))
        return
    if not record.is_current(row.exercise, result):
        text = "Its regrade has not finished, so this is still the earlier mark."
        row.flag(ProblemKind.OUTDATED, text, _grade_again(record, row))
    for feedback in result["feedback"].values():
        feedback["parts"] = [part for part in feedback["parts"] if not isinstance(part, dict)]
    row.result = result
    row.partners = result.get("partners", "")
    for worry in result["worries"]:
        row.flag(ProblemKind.RESULT, worry)
    if doubts := result.get("doubts"):
        advice = "Read the code. If the marks are deserved, or once you have overridden them"
        row.hold(record, ProblemKind.CODE, " ".join(doubts), advice, row.work)
    if "places" not in result:
        _find_misplaced_answers(record, row, result)


def _grade_again(record: Record, row: Row) -> str:
    return f"Run `{command(record, 'grade', '--notebook', row.exercise)}`."


def _find_misplaced_answers(record: Record, row: Row, result: Json) -> None:
    """Format 1 looked for a written answer only in its own cell."""
    blank = [id for id, text in result["written"].items() if not text]
    if blank and record.has_work(row.handin):
        found = written_in(record.work(row.handin), row.exercise, list(result["written"]), [])
        record.keep_pictures(found.pictures)
        result["written"] |= {id: found.texts[id] for id in blank}
        result["places"] = found.stored()["places"]


def flag_unseen(record: Record, rows: Sequence[Row]) -> None:
    """Note each question that a student's copy lacked. Hold the row if only that copy says so."""
    works = {(row.exercise, row.owner.key): row for row in rows if row.result}.values()
    sizes = Counter(row.exercise for row in works)
    witnesses = Counter(
        (row.exercise, row.handin.reading.version, id)
        for row in works
        for id in row.result.get("unseen", {})
    )
    for row in rows:
        version = row.handin.reading.version
        for id, is_sure in row.result.get("unseen", {}).items():
            row.flag(ProblemKind.NOT_ASKED, f"This copy of the exercise did not have {id}.")
            is_older = version not in ("", record.exercises[row.exercise].get("handout"))
            enough = max(2, _ENOUGH_WITNESSES * sizes[row.exercise])
            if not is_sure and not (is_older and witnesses[row.exercise, version, id] >= enough):
                text = f"{id} is left out of its maximum, but the student may have deleted it."
                advice = "To charge for it, override it with 0. If it was added later"
                row.hold(record, ProblemKind.QUESTION, text, advice, id)
