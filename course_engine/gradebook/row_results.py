"""Puts a stored result on its row, with whatever a person should know about it."""

from collections import Counter
from collections.abc import Sequence

from course_engine.gradebook.describe_files import describe_rivals
from course_engine.gradebook.problems import ProblemKind, command
from course_engine.gradebook.rows import Row
from course_engine.notebook.identify import partners
from course_engine.record.record import Record
from course_engine.record.results import GradingResult

_ENOUGH_WITNESSES = 0.1  # of a class, whose copies lack a question, for that to be believed


def attach_result(record: Record, row: Row) -> None:
    if not row.work:
        return
    describe_rivals(record, row)
    theirs = row.handin.reading.version
    ours = record.exercises[row.exercise].handout
    if theirs and ours and theirs != ours:
        text = f"This was worked on an earlier version of the exercise, {theirs}."
        row.flag(ProblemKind.REMARK, f"{text} The present one is {ours}.")
    result = record.result(row.handin)
    if not isinstance(result, GradingResult):
        text = result.failure if result else "Not graded yet."
        row.flag(ProblemKind.RESULT, text, _grade_again(record, row))
        if notebook := record.work_if_any(row.handin):
            row.partners = partners(notebook)
        return
    if not record.is_current(row.exercise, result):
        text = "Its regrade has not finished, so this is still the earlier mark."
        row.flag(ProblemKind.OUTDATED, text, _grade_again(record, row))
    for check in result.feedback.values():  # a large class's pictures would fill the memory
        check.parts = [part for part in check.parts if not isinstance(part, dict)]
    row.result = result
    row.partners = result.partners
    for worry in result.worries:
        row.flag(ProblemKind.RESULT, worry)
    if result.doubts:
        advice = "Read the code. If the marks are deserved, or once you have overridden them"
        row.hold(record, ProblemKind.CODE, " ".join(result.doubts), advice, row.work)


def _grade_again(record: Record, row: Row) -> str:
    return f"Run `{command(record, 'grade', '--notebook', row.exercise)}`."


def flag_unseen(record: Record, rows: Sequence[Row]) -> None:
    """Note each question that a student's copy lacked. Hold the row if only that copy says so."""
    works = {(row.exercise, row.owner.key): row for row in rows if row.result}.values()
    sizes = Counter(row.exercise for row in works)
    witnesses = Counter(
        (row.exercise, row.handin.reading.version, id) for row in works for id in row.unseen
    )
    for row in rows:
        version = row.handin.reading.version
        for id, is_sure in row.unseen.items():
            row.flag(ProblemKind.NOT_ASKED, f"This copy of the exercise did not have {id}.")
            is_older = version not in ("", record.exercises[row.exercise].handout)
            enough = max(2, _ENOUGH_WITNESSES * sizes[row.exercise])
            if not is_sure and not (is_older and witnesses[row.exercise, version, id] >= enough):
                text = f"{id} is left out of its maximum, but the student may have deleted it."
                advice = "To charge for it, override it with 0. If it was added later"
                row.hold(record, ProblemKind.QUESTION, text, advice, id)
