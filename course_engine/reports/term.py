"""The term at a glance: a row for each student, and who needs a word."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row, format_points
from course_engine.platforms.identity import Platform
from course_engine.submissions.assignments import assignment_of

BEHIND = 0.6  # of the points so far
DROP = 0.25  # from a student's earlier assignments to their latest


class Progress(StrEnum):
    MARKED = "marked"
    MISSING = "missing"  # which counts as 0
    WAITING = "waiting"  # for a marker, or for a hold to be settled
    NOT_SET = ""  # for this student, or not due yet


@dataclass(frozen=True)
class ExerciseSummary:
    """One student's mark for one exercise. `share` is of whatever has been marked so far."""

    progress: Progress
    points: float = 0
    maximum: float = 0
    share: float | None = None
    is_held: bool = False
    handed_in: bool = False


@dataclass
class Student:
    row: Row  # the latest, for the name and the page
    entries: dict[str, ExerciseSummary] = field(default_factory=dict)
    has_left: bool = False
    stopped: str = ""
    behind: str = ""

    @property
    def id(self) -> str:
        """An id that lasts the term. Moodle's number does not, so an address or login is used."""
        person = self.row.person
        lasting = person.also[1:] if person.platform == Platform.MOODLE else ()
        return next(iter(lasting), self.row.id)

    @property
    def total(self) -> float:
        return sum(entry.points for entry in self.entries.values())

    @property
    def maximum(self) -> float:
        return sum(entry.maximum for entry in self.entries.values())

    @property
    def percent(self) -> float | None:
        return round(100 * self.total / self.maximum, 1) if self.maximum else None

    def having(self, progress: Progress) -> list[str]:
        return [name for name, entry in self.entries.items() if entry.progress == progress]


class TermReport:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._now = book.policy.local(datetime.now(UTC))
        self.exercises = book.exercises
        self.maximums = {name: self._maximum(name) for name in self.exercises}
        rows: dict[str, dict[str, Row]] = defaultdict(dict)
        self.unowned = [row for row in book.rows if row.doubt and not row.is_borrowed]
        for row in book.rows:
            if row.exercise and (row.is_borrowed or not row.doubt):
                rows[row.person.key][row.exercise] = row
        # Without a roster, Moodle's students are new people each week.
        self.is_linked = bool(book.record.roster) or all(
            row.owner.platform != Platform.MOODLE for row in book.rows
        )
        self._listed = {
            name: {person.key for person in book.record.roster_for(name) if not person.joined_later}
            for name in ["", *self.exercises]
        }
        self.students = [self._student(theirs) for theirs in rows.values()]

    def sheet(self) -> Iterator[list[str]]:
        """Yield the lines of term.csv."""
        yield ["student", "id", *self.exercises, "total", "max", "percent", "missing", "waiting"]
        for student in self.students:
            marks = [
                e.points if e.progress == Progress.MARKED else None
                for e in student.entries.values()
            ]
            numbers = [*marks, student.total, student.maximum, student.percent]
            lists = [
                " ".join(student.having(each)) for each in (Progress.MISSING, Progress.WAITING)
            ]
            yield [student.row.student, student.id, *map(format_points, numbers), *lists]

    def _maximum(self, exercise: str) -> float:
        rows = self._book.rows_of(exercise)
        return self._book.limits(Row.missing(rows[0].person, exercise))[0]

    def _student(self, rows: dict[str, Row]) -> Student:
        student = Student(rows[max(rows)])
        key = student.row.person.key
        student.has_left = bool(self._listed[""]) and key not in self._listed[""]
        for name in self.exercises:
            is_listed = key in self._listed[name] or not self._listed[name]
            is_set = name in self._book.set_for_all and is_listed and self.is_linked
            student.entries[name] = self._entry(name, rows.get(name), is_set)
        if not student.has_left:
            student.stopped = _why_stopped(student)
            student.behind = "" if student.stopped else _why_behind(student)
        return student

    def _entry(self, exercise: str, row: Row | None, is_set: bool) -> ExerciseSummary:
        handed_in = bool(row and not row.is_missing)
        was = row.returned if row else None
        is_held = bool(row and row.held_by())
        is_unsettled = bool(row and (is_held or (row.work and row.total() is None)))
        if was and not was.automatic and is_unsettled:  # the student still has the returned mark
            sent = was.total / (was.maximum or 1)
            return ExerciseSummary(
                Progress.MARKED, was.total, was.maximum, sent, is_held, handed_in
            )
        if row is None or (row.is_missing and not row.has_mark()):
            deadline = row.policy.deadline if row else self._book.policy.rules(exercise).due
            if (row is None and not is_set) or (deadline and deadline > self._now):
                return ExerciseSummary(Progress.NOT_SET)
            return ExerciseSummary(Progress.MISSING, maximum=self.maximums[exercise], share=0)
        total = row.total()
        if total is not None and not is_held:
            share = total / row.maximum() if row.maximum() else None
            return ExerciseSummary(
                Progress.MARKED, total, row.maximum(), share, handed_in=handed_in
            )
        if row.has(ProblemKind.WRONG_EXERCISE) and not row.has_mark():
            return ExerciseSummary(
                Progress.MISSING, maximum=self.maximums[exercise], share=0, handed_in=True
            )
        automatic = row.total(automatic=True)
        share = None if automatic is None else automatic / (row.maximum(automatic=True) or 1)
        return ExerciseSummary(Progress.WAITING, share=share, is_held=is_held, handed_in=handed_in)


def _weeks(student: Student) -> list[list[ExerciseSummary]]:
    """Return the entries that were set, with the two halves of the project together."""
    weeks = defaultdict(list)
    for name, entry in student.entries.items():
        if entry.progress != Progress.NOT_SET:
            weeks[assignment_of([name])].append(entry)
    return list(weeks.values())


def _why_stopped(student: Student) -> str:
    weeks = _weeks(student)
    last = max((n for n, week in enumerate(weeks) if any(map(_took_part, week))), default=-1)
    absent = len(weeks) - 1 - last
    if weeks and last < 0:
        return "Has handed in nothing."
    return f"Has handed in nothing for the last {absent} assignments." if absent > 1 else ""


def _took_part(entry: ExerciseSummary) -> bool:
    return entry.handed_in or entry.progress != Progress.MISSING


def _why_behind(student: Student) -> str:
    shares = {name: e.share for name, e in student.entries.items() if e.share is not None}
    if not shares:
        return ""
    *earlier, latest = shares
    reasons = []
    if student.percent is not None and student.percent < 100 * BEHIND:
        reasons.append(f"Has {student.percent:.0f}% so far.")
    elif student.having(Progress.WAITING) and (mean := statistics.fmean(shares.values())) < BEHIND:
        reasons.append(f"Averages {mean:.0%}, with the automatic points of what is waiting.")
    usual = statistics.fmean(shares[name] for name in earlier) if earlier else 0
    if student.entries[latest].progress == Progress.MISSING:
        reasons.append(f"Has no work on {latest}.")
    elif shares[latest] <= min(usual, 1) - DROP:
        reasons.append(f"Fell from {usual:.0%} to {shares[latest]:.0%} on {latest}.")
    return " ".join(reasons)
