"""Every row and its scores, kept in step with the record and with the journal of decisions."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from course_engine.course import Course, CourseError, find_course
from course_engine.gradebook.apply_policy import apply_policy
from course_engine.gradebook.carry_over import carry_over
from course_engine.gradebook.checkoff_marks import CheckoffMarks
from course_engine.gradebook.lost_journal import open_journal
from course_engine.gradebook.people import People, by_name, directory
from course_engine.gradebook.policy import Policy
from course_engine.gradebook.problems import ProblemKind, code_of
from course_engine.gradebook.returned import (
    doubt_reused_time,
    flag_move,
    last_returned,
    match_returned,
)
from course_engine.gradebook.row_results import attach_result, flag_unseen
from course_engine.gradebook.rows import Row, Score, format_points
from course_engine.gradebook.scores import Scorer
from course_engine.notebook.identify import exercises_in
from course_engine.platforms.identity import Owner
from course_engine.record.decisions import DecisionKind, Subject
from course_engine.record.folder import locked
from course_engine.record.journal import Journal
from course_engine.record.outlines import QuestionOutline
from course_engine.record.record import FORMAT, Record

# These problems come from decisions, so they are worked out again whenever a row is scored.
_FROM_SCORING = {
    ProblemKind.DISPUTE,
    ProblemKind.RESCALE,
    ProblemKind.CHANGED,
    ProblemKind.ITEMS,
    ProblemKind.TOTAL,
    ProblemKind.ZERO,
    ProblemKind.MOVED,
    ProblemKind.FALL,
    ProblemKind.CHECKOFF,
}


class Gradebook:
    """A class's rows. With `afresh` false, the policy's file is not read again."""

    def __init__(self, record: Record, journal: Journal | None = None, afresh: bool = True) -> None:
        self.record = record
        self.journal = journal or Journal(record.folder)
        self.policy = Policy(record.policy, course_exercises(record), afresh)
        self.scorer = Scorer(record, self.journal)
        self._modified = record.modified()
        self._seen = 0  # how many of the journal's changes the rows have taken in
        self._lay_out()

    @classmethod
    def open(cls, folder: Path) -> "Gradebook":
        record = open_record(folder)
        return cls(record, open_journal(record))

    def current(self) -> "Gradebook":
        """Return this one with the latest decisions, or a new one after another grading."""
        if self.record.modified() != self._modified:
            self.journal.read()
            return Gradebook(Record.open(self.record.folder), self.journal)
        self.refresh()
        return self

    def refresh(self) -> None:
        """Read the new decisions, and score again just the rows that they touch."""
        self.journal.read()
        changes = self.journal.changes[self._seen :]
        self._seen = len(self.journal.changes)
        if any(map(self._changes_rows, changes)):
            self._lay_out()
            return
        for subject in (subject for subject in changes if subject.kind == DecisionKind.RETURNED):
            for row in self.touched_by([subject]):
                row.returned = last_returned(self.journal, subject)
        self._score(self.touched_by(changes))

    def touched_by(self, subjects: Iterable[Subject]) -> list[Row]:
        """Return the rows that decisions about these subjects concern."""
        keys = {(subject.student, subject.exercise) for subject in subjects}
        return list({row: None for key in keys for row in self._rows_by_key.get(key, [])})

    def rows_of(self, exercise: str) -> list[Row]:
        return self._rows_by_key.get(("", exercise), [])

    def questions(self, exercise: str) -> list[QuestionOutline]:
        outline = self.record.exercises.get(exercise)
        return outline.questions if outline else []

    @cached_property
    def title(self) -> str:
        """The title of the course that the class is graded with, as plain text."""
        return course_of(self.record).title

    def limits(self, row: Row) -> tuple[float, float]:
        """Return the row's maximum, and the most that it can get with extra credit."""
        scores = self._scores(replace(row, problems=[]))
        best = sum(score.out_of for score in scores)
        best += sum(sheet.out_of for sheet in self.policy.rules(row.exercise).sheets)
        return best - sum(score.out_of for score in scores if score.extra), best

    def _changes_rows(self, subject: Subject) -> bool:
        """Return whether a decision can change who has which row, so that all are built again."""
        if subject.kind in (DecisionKind.OVERRIDE, DecisionKind.TOTAL):
            rows = self.touched_by([subject])
            return not rows or any(not r.work or r.unseen for r in rows)
        if subject.kind == DecisionKind.CHECKOFF:
            return not any(row.work for row in self.touched_by([subject]))
        return subject.kind in (DecisionKind.OWNER, DecisionKind.FILE, DecisionKind.ACCEPT)

    def _lay_out(self) -> None:
        """Build every row afresh: whose work counts, then the policy, then the scores."""
        people = People(self.record, self.journal)
        rows = people.rows(partial(attach_result, self.record))
        rows += self._overridden_absentees(rows)
        self.checkoffs = CheckoffMarks(self.record, self.journal, self.policy, rows)
        rows += self.checkoffs.absentees()
        self.notices = apply_policy(self.policy, self.record, rows)
        flag_unseen(self.record, rows)
        self.rows = by_name(rows)
        self.handins = people.handins
        self._unowned = {row.exercise for row in rows if row.doubt and not row.is_borrowed}
        self.set_aside = people.set_aside
        self.set_for_all = people.set_for_all
        self.exercises = sorted({row.exercise for row in rows} - {""})
        self._rows_by_key: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in self.rows:
            for key in {"", row.owner.key, row.own_key, *row.other_keys}:
                self._rows_by_key[key, row.exercise].append(row)
        for exercise, mark in match_returned(self.journal, self.rows):
            text = (
                f"{mark.student}, {exercise}: The returned mark moves from "
                f"{format_points(mark.total)} of {format_points(mark.maximum)} to no mark: "
                "no work counts now. No export clears a mark, so do that on the platform."
            )
            self.notices.append((exercise, text))
        for row in self.rows:
            doubt_reused_time(self.record, row)
        accepts = map(self.journal.in_force, self.journal.subjects(DecisionKind.ACCEPT))
        self._accepted = {each[-1].subject.part for each in accepts if each[-1].points}
        self._seen = len(self.journal.changes)
        self._score(self.rows)

    def _overridden_absentees(self, rows: list[Row]) -> list[Row]:
        """Return a row for each student who has none, but has been given a mark."""
        known = {(row.own_key, row.exercise) for row in rows}
        absent = {}
        for subject in self.journal.subjects(DecisionKind.OVERRIDE, DecisionKind.TOTAL):
            key = subject.student, subject.exercise
            for decision in self.journal.in_force(subject):
                if key not in known and decision.people and decision.points is not None:
                    absent[key] = decision.persons()[0]
        return [Row.missing(person, exercise) for (_, exercise), person in absent.items()]

    def _score(self, rows: Iterable[Row]) -> None:
        for row in rows:
            row.problems = [each for each in row.problems if each.kind not in _FROM_SCORING]
            row.checkoff = self.checkoffs.mark_of(row)
            row.set_scores(self._scores(row), self.scorer.given_total(row))
            self._flag_total(row)
            if not row.has_mark():
                row.set_scores([], None)
            flag_move(self.record, self.journal, row, self._accepted)

    def _flag_total(self, row: Row) -> None:
        """Add the problems of the row as a whole, and drop those that people have settled."""
        if row.has_mark() and not (row.work or row.is_overridden or row.has(ProblemKind.SHEET)):
            self._doubt_sheet_alone(row)
        overridden = [score.question for score in row.scores if score.overridden]
        kind = ProblemKind.QUESTION
        charged = {code_of(kind, row.person.key, row.exercise, id) for id in overridden}
        row.problems = [
            problem
            for problem in row.problems
            if problem.code not in self._accepted and problem.code not in charged
        ]
        if row.work and not row.concerns and row.total() == 0 and row.maximum():
            row.flag(ProblemKind.ZERO, f"It earned 0 of {format_points(row.maximum())}.")

    def _doubt_sheet_alone(self, row: Row) -> None:
        """Hold a row whose only mark is from a sheet, if there may be work to add to it."""
        if not row.is_missing:
            text = "It has a mark from a sheet, but its file could not be graded."
        elif row.exercise in self._unowned:
            text = "It has a mark from a sheet, and work whose owner is in doubt may be its own."
        else:
            return
        advice = "Settle that, or to count the sheet alone"
        row.hold(self.record, ProblemKind.SHEET, text, advice, row.handin.upload.content)

    def _scores(self, row: Row) -> list[Score]:
        questions = self.questions(row.exercise)
        extra = [each.id for each in questions if each.stretch and self.policy.extra_credit]
        return self.scorer.scores(row, questions, extra)


def open_record(folder: Path) -> Record:
    """Return the folder's record, first migrating the folder if an earlier release wrote it."""
    record = Record.open(folder)
    if record.format < FORMAT:
        with locked(folder, "grading"):
            record = Record.open(folder)
            journal = open_journal(record)
            if record.format < FORMAT:
                carry_over(record, journal, lambda: Gradebook(record, journal, afresh=False).rows)
    return record


def course_of(record: Record) -> Course:
    """Return the course that the folder is graded with, or ours if this machine lacks it."""
    if record.course and record.course.root:
        with suppress(CourseError):
            return find_course(Path(record.course.root))
    return find_course()


def course_exercises(record: Record) -> set[str]:
    """Return the exercises of the course that the folder is graded with, as far as is known."""
    recorded = record.course.exercises if record.course else []
    return {*exercises_in(course_of(record)), *record.exercises, *recorded}


def owners_for(book: Gradebook, student: str) -> dict[str, Owner]:
    """Return, by exercise, who the platform says handed in the work that counts for a student."""
    rows = [row for row in book.rows if not (row.doubt or row.is_missing or row.is_borrowed)]
    named = directory([row for row in book.rows if not row.doubt]).named(student)
    return {row.exercise: row.owner for row in rows if [p.key for p in named] == [row.person.key]}
