"""Settles the problems that wait for a person to accept them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from course_engine.course import CourseError
from course_engine.gradebook.decide import Decider
from course_engine.gradebook.describe_files import as_chosen, as_late_work
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.people import directory
from course_engine.gradebook.problems import Problem, ProblemKind, file_code
from course_engine.gradebook.rows import Row, format_points
from course_engine.gradebook.scores import judged_hash
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.stored import stored_handin
from course_engine.submissions.handin import Handin


@dataclass(frozen=True)
class Choice:
    """One thing that can be accepted: a problem of some rows, and perhaps one of its files."""

    code: str
    problem: Problem
    rows: list[Row]
    file: Handin | None = None


def choices_named(book: Gradebook, names: Sequence[str], exercise: str | None) -> list[Choice]:
    """Return what these codes mean. A student's name means all that holds their row."""
    choices = _choices(book)
    found = []
    for name in names:
        if name in choices:
            found.append(choices[name])
            continue
        people = directory(book.rows).named(name)
        rows = [row for row in book.rows if row.student == name]
        rows = rows or [row for row in book.rows if [row.person.key] == [p.key for p in people]]
        held = [row for row in rows if exercise in (None, row.exercise) and _codes(row)]
        if not held:
            raise CourseError(
                f"{name}: not the code or the student of a row that can be accepted; "
                "to change what has been accepted, first give its code with --undo"
            )
        if len(held) > 1:
            exercises = ", ".join(row.exercise for row in held)
            raise CourseError(f"{name}: say with --notebook which row is meant: {exercises}")
        found += [choices[code] for code in _codes(held[0])]
    return list({choice.code: choice for choice in found}.values())


def choices_of_kind(book: Gradebook, kind: ProblemKind, exercise: str | None) -> list[Choice]:
    """Return every problem of one kind, each to be accepted as its row stands."""
    return [
        choice
        for choice in _choices(book).values()
        if choice.problem.kind == kind
        and choice.code == choice.problem.code
        and exercise in (None, choice.rows[0].exercise)
    ]


def _codes(row: Row) -> list[str]:
    return [problem.code for problem in row.problems if problem.code]


def _choices(book: Gradebook) -> dict[str, Choice]:
    rows = defaultdict(list)
    choices = {}
    for row in book.rows:
        for problem in row.problems:
            files = {file_code(handin): handin for handin in problem.files}
            for code in filter(None, files or [problem.code]):
                rows[code].append(row)
                choices[code] = Choice(code, problem, rows[code], files.get(code))
    return choices


def accept_problems(decider: Decider, choices: Sequence[Choice], keep: bool) -> list[str]:
    """Decide each choice, and return a line about it. `keep` keeps a returned mark instead."""
    decided = [_kept(each) if keep else _accepted(decider.book, each) for each in choices]
    decider.decide(decision for decision, _ in decided)
    return [line for _, line in decided]


def _accepted(book: Gradebook, choice: Choice) -> tuple[Decision, str]:
    row = choice.rows[0]
    who = " and ".join(each.student for each in choice.rows)
    if choice.file is None:
        subject = Subject(DecisionKind.ACCEPT, row.own_key, row.exercise, part=choice.code)
        decision = Decision(subject, points=1, comment=choice.problem.text)
        return decision, f"Accepted for {who}, {row.exercise}: {choice.problem.text}"
    exercise = choice.file.reading.exercise
    if not choice.file.is_stray:
        handin = as_chosen(book.record, choice.problem.files, choice.file)
    elif row.doubt:
        raise CourseError(f"{choice.code}: first say whose work this is, with `cards assign`")
    else:
        handin = as_late_work(book.record, choice.file, choice.rows, book.rows_of(exercise))
    decision = Decision(
        Subject(DecisionKind.FILE, handin.owner.key, exercise),
        of=str(book.record.last_run),
        details={"code": choice.code, "handin": stored_handin(handin)},
    )
    late = ", as late work" if handin.is_late_work else ""
    return decision, f"{handin.upload.file} now counts for {who} on {exercise}{late}."


def _kept(choice: Choice) -> tuple[Decision, str]:
    row = choice.rows[0]
    was = row.returned
    if choice.problem.kind != ProblemKind.FALL or was is None:
        raise CourseError(f"{choice.code}: --keep is only for a returned mark that has fallen")
    decision = Decision(
        Subject(DecisionKind.TOTAL, row.own_key, row.exercise),
        points=was.total,
        comment="It is kept as it was returned.",
        of=judged_hash(row, "", DecisionKind.TOTAL),
        out_of=was.maximum,
        details={"code": choice.code, "automatic": was.automatic},
    )
    mark = f"{format_points(was.total)} of {format_points(was.maximum)}"
    return decision, f"{row.student}, {row.exercise}: kept at {mark}."


def take_back(decider: Decider, codes: Sequence[str]) -> None:
    """Undo the acceptances that were made with these codes."""
    journal = decider.book.journal
    accepted = {
        decision.details.get("code", subject.part): decision
        for subject in journal.subjects(DecisionKind.ACCEPT, DecisionKind.FILE, DecisionKind.TOTAL)
        for decision in journal.in_force(subject)
        if decision.points or decision.details
    }
    if unknown := [code for code in codes if not code or code not in accepted]:
        raise CourseError(f"{unknown[0]}: not the code of something that has been accepted")
    decider.decide(Decision(accepted[code].subject, of=accepted[code].of) for code in codes)
