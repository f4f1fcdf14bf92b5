"""Describes the files that a person can make count.

Rivals are files for one exercise, of which nothing says which is the later. A stray is a file for
another exercise than the one that it was handed in for.
"""

from collections.abc import Iterable
from dataclasses import replace

from course_engine.gradebook.problems import Problem, ProblemKind, command, file_code
from course_engine.gradebook.rows import Row
from course_engine.platforms.class_sheet import Standing
from course_engine.platforms.identity import Owner, Person, Platform
from course_engine.record.decisions import DecisionKind
from course_engine.record.journal import Journal
from course_engine.record.record import Record, standing_key
from course_engine.record.results import GradingResult
from course_engine.record.stored import handin_from
from course_engine.submissions.handin import Handin


def accepted_files(journal: Journal) -> list[Handin]:
    """Return the files that people have made count, each as if it had been handed in again."""
    latest = (journal.in_force(subject)[-1] for subject in journal.subjects(DecisionKind.FILE))
    return [handin_from(each.details["handin"]) for each in latest if "handin" in each.details]


def describe_rivals(record: Record, row: Row) -> None:
    """Fill in the problem of several files, now that they have results. Equals are no problem."""
    found = [problem for problem in row.problems if problem.kind == ProblemKind.FILE]
    if not found:
        return
    rivals = found[0].files
    row.problems.remove(found[0])
    remark = (
        f"{len(rivals)} files were handed in together. This mark is for {row.handin.upload.file}."
    )
    row.flag(ProblemKind.REMARK, remark)
    results = [record.graded(handin) for handin in rivals]
    first = results[0]
    if first and all(result and _earns_the_same(result, first) for result in results):
        return
    choices = []
    for handin, result in zip(rivals, results, strict=True):
        points = f" ({sum(_points(result).values())} automatic points)" if result else ""
        accept = command(record, "accept", file_code(handin))
        choices.append(f"`{accept}` for {handin.upload.file}{points}")
    text = "Nothing says which file was meant."
    remedy = f"Choose with {', or '.join(choices[:5])}."
    row.problems.append(Problem(ProblemKind.FILE, text, remedy, file_code(row.handin), rivals))


def _points(result: GradingResult) -> dict[str, int]:
    return {id: check.points for id, check in result.feedback.items()}


def _earns_the_same(one: GradingResult, other: GradingResult) -> bool:
    return _points(one) == _points(other) and one.written == other.written


def counterpart(row: Row, others: dict[str, Row]) -> Row | None:
    """Return this student's row among another exercise's, which are by person.

    Without a roster, Moodle's people have a new key each week, so only the name is left.
    """
    if row.person.key in others or row.person.key != row.owner.key:
        return others.get(row.person.key)
    named = [
        other
        for other in others.values()
        if other.owner.platform == row.owner.platform == Platform.MOODLE
        and other.owner.student == row.owner.student
    ]
    return named[0] if len(named) == 1 else None


def describe_stray(record: Record, row: Row, stray: Handin, there: Row | None) -> None:
    """Say on this week's row that a file is for another exercise, whose row is `there`."""
    exercise = stray.reading.exercise
    is_counted = bool(there and there.work == stray.reading.work)
    instead = f", in place of {there.handin.upload.file}" if there and there.work else ""
    accept = f"To accept it as late work{instead}: `{command(record, 'accept', file_code(stray))}`."
    if not row.work:
        kind = ProblemKind.WRONG_EXERCISE
        text = f"{stray.upload.file} is the wrong exercise: it is {exercise}, not {row.exercise}."
        if there and there.handin.is_late_work and is_counted:
            accept = "It has been accepted as late work."
        elif is_counted:
            accept = f"The same work already counts there. {accept}"
    elif is_counted or stray.reading.untouched or exercise > row.exercise:
        return
    else:
        kind = ProblemKind.OTHER_WORK
        text = f"{stray.upload.file} is work on {exercise}, and was not counted."
    row.problems.append(Problem(kind, text, accept, files=(stray,)))


def as_chosen(record: Record, rivals: Iterable[Handin], handin: Handin) -> Handin:
    """Return the file as an attempt that comes after its rivals, and before any that is to come."""
    attempt = max(each.owner.attempt for each in rivals)
    owner = replace(handin.owner, attempt=attempt, assigned=True)
    return replace(handin, owner=owner, arrival=record.last_run)


def late_work_key(people: Iterable[Person]) -> str:
    """Return the owner's key for late work that has no submission of its own on the platform."""
    return "late:" + "+".join(sorted(person.key for person in people))


def as_late_work(record: Record, stray: Handin, rows: list[Row], there: list[Row]) -> Handin:
    """Return the stray as the latest attempt at its own exercise.

    `rows` are those that it came on, and `there` is every row of its own exercise.
    """
    by_person = {row.person.key: row for row in there}
    theirs = [counterpart(row, by_person) for row in rows]
    people = tuple((old or row).person for old, row in zip(theirs, rows, strict=True))
    old = theirs[0]
    sharers = {row.person for row in there if old and row.owner.key == old.owner.key}
    if old and not old.is_missing and sharers == set(people):
        owner = old.owner  # so that marks and feedback stay with the platform's submission
    else:
        names = " and ".join(person.name for person in people)
        owner = Owner(late_work_key(people), names, members=people)
    standing = record.standings.get(standing_key(stray.owner.key, rows[0].exercise), Standing())
    at = stray.owner.at or standing.submitted
    return replace(
        stray,
        owner=replace(owner, late=True, at=at, assigned=True),
        arrival=record.last_run,
        assignment=(stray.reading.exercise,),
        fills_gap=False,
        is_late_work=True,
    )
