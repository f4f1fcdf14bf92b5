"""What a person can decide about a class. Each decision is checked, and added to the journal."""

import difflib
import getpass
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.people import directory
from course_engine.gradebook.policy import MOST_POINTS
from course_engine.gradebook.returned import as_decision, has_moved, snapshot
from course_engine.gradebook.rows import Row
from course_engine.gradebook.scores import judged_hash
from course_engine.gradebook.teams import name_with_id
from course_engine.notebook.identify import exercise_named
from course_engine.notebook.reading import Json
from course_engine.platforms.identity import Person
from course_engine.platforms.roster import Roster
from course_engine.record.decisions import CheckoffPart, Decision, DecisionKind, Subject
from course_engine.record.outlines import QuestionOutline
from course_engine.record.stored import to_stored
from course_engine.submissions.read_submissions import tidy_name


class Decider:
    """Decides in the name of `by`, or else of whoever is logged in."""

    def __init__(self, book: Gradebook, by: str | None = None) -> None:
        self.book = book
        self.by = tidy_name(by or "").strip()[:80]
        with suppress(OSError, KeyError):
            self.by = self.by or getpass.getuser()
        self.by = self.by or "somebody"

    def decide(
        self, decisions: Iterable[Decision], seen: Collection[str] | None = None
    ) -> list[str]:
        """Add the decisions, and return their ids. Each replaces those in `seen`, or else all."""
        journal = self.book.journal
        signed = []
        for decision in decisions:
            if seen is None:
                replaces = [each.id for each in journal.in_force(decision.subject)]
            else:
                replaces = [
                    id
                    for id in seen
                    if id in journal.all and journal.all[id].subject == decision.subject
                ]
            signed.append(replace(decision, replaces=replaces).signed(self.by))
        journal.add(signed)
        self.book.refresh()
        return [decision.id for decision in signed]

    def undo(self, ids: Iterable[str], before: Collection[str]) -> list[Subject]:
        """Put back what these decisions replaced, in its makers' names. Return the subjects.

        `before` has what counted until then, which may have been under an earlier key.
        """
        journal = self.book.journal
        restored = []
        for undone in (journal.all[id] for id in ids if id in journal.all):
            in_force = journal.in_force(undone.subject)
            replaces = [each.id for each in in_force if _origin(each) == _origin(undone)]
            if not replaces:
                raise CourseError("Somebody has changed that since, so it was not undone.")
            earlier = [journal.all[id] for id in undone.replaces or before if id in journal.all]
            for old in earlier or [Decision(undone.subject, by=self.by)]:
                details = {"restores": _origin(old), "restored_by": self.by}
                copy = replace(old, subject=undone.subject, replaces=replaces, details=details)
                restored.append(copy.signed(old.by or "an unnamed marker"))
        journal.add(restored)
        self.book.refresh()
        return [decision.subject for decision in restored]

    def mark(
        self, row: Row, question: QuestionOutline, points: float | None, items: Sequence[str] = ()
    ) -> Decision:
        """Return a mark to decide. `points` is out of what the notebook says, or None for none."""
        return replace(_judgement(DecisionKind.MARK, row, question, points), items=list(items))

    def comment(self, row: Row, question: QuestionOutline, text: str) -> Decision:
        return replace(
            _judgement(DecisionKind.COMMENT, row, question, None), comment=text, out_of=None
        )

    def checkoff(
        self,
        row: Row,
        part: CheckoffPart,
        seen: Collection[str],
        points: float | None = None,
        comment: str = "",
    ) -> None:
        """Decide one part of a student's checkoff. It replaces those in `seen`, under any key."""
        sheet = self.book.policy.rules(row.exercise).checkoff
        most = sheet.out_of if sheet else MOST_POINTS
        if points is not None and not 0 <= points <= most:
            raise CourseError(
                f"The checkoff is marked from 0 to {most:g}, so {points:g} will not do."
            )
        decision = Decision(
            Subject(DecisionKind.CHECKOFF, row.own_key, row.exercise, part=part),
            points,
            comment,
            out_of=most if sheet and points is not None else None,
            people=[_stored(row.person)],
            replaces=[d.id for d in self.book.checkoffs.decisions(row, part) if d.id in seen],
        )
        self.book.journal.add([decision.signed(self.by)])
        self.book.refresh()

    def override(self, student: str, name: str, points: float | None, reason: str) -> list[Row]:
        """Set a question's score, or an exercise's total, and return the rows that it is for.

        `student` may be a team, or somebody who handed in nothing.
        """
        exercise, question = self._question_or_exercise(name)
        rows, is_team = self._rows_for(student, exercise)
        if question is None:
            decisions = [self._total(row, points) for row in rows]
        else:
            decisions = [self._override(rows[0], question, points, is_team)]
        self.decide(replace(decision, comment=reason) for decision in decisions)
        keys = {row.person.key for row in rows}
        return [row for row in self.book.rows_of(exercise) if row.person.key in keys] or rows

    def _override(
        self, row: Row, question: QuestionOutline, points: float | None, is_team: bool
    ) -> Decision:
        decision = _judgement(DecisionKind.OVERRIDE, row, question, points)
        if question.written and row.work:
            decision = replace(
                decision, details={"answer": judged_hash(row, question.id, DecisionKind.MARK)}
            )
        own = decision.subject._replace(student=row.own_key)
        if not row.work:
            return replace(decision, subject=own, people=[_stored(row.person)])
        is_own = not is_team and (row.is_shared or self.book.journal.in_force(own))
        return replace(decision, subject=own) if is_own else decision

    def _total(self, row: Row, points: float | None) -> Decision:
        most, best = self.book.limits(row)
        if points is not None and not 0 <= points <= best:
            raise CourseError(
                f"{row.exercise} is marked from 0 to {best:g}, so {points:g} will not do"
            )
        return Decision(
            Subject(DecisionKind.TOTAL, row.own_key, row.exercise),
            points,
            of=judged_hash(row, "", DecisionKind.TOTAL),
            out_of=most,
            people=[] if row.work else [_stored(row.person)],
        )

    def _rows_for(self, student: str, exercise: str) -> tuple[list[Row], bool]:
        """Return one student's row, or else a team's rows, and whether it is a team."""
        rows = self.book.rows_of(exercise)
        named = [row for row in rows if row.student == student]
        if not named:
            keys = {person.key for person in directory(rows).named(student)}
            named = [row for row in rows if row.person.key in keys]
        if len(named) == 1:
            return named, False
        team = [r for r in rows if r.is_shared and r.owner.student.casefold() == student.casefold()]
        if team:
            return team, True
        known = (row for row in self.book.rows if not row.doubt)
        everyone = directory(known, self.book.record.roster_for(exercise))
        people = everyone.named(student)
        if not named and len(people) == 1:
            row = Row.missing(people[0], exercise)
            row.student = people[0].name
            return [row], False
        near = _near(
            student, [row.student for row in named] or [*map(name_with_id, everyone.people)]
        )
        advice = "" if self.book.record.roster else ", or give the class list with --roster"
        raise CourseError(f"{student}: not one student of this class; try {near}{advice}")

    def record_returned(self, rows: Iterable[Row], automatic: bool, sent_in: str) -> None:
        """Record that an export has sent these rows' marks, as far as they have any."""
        journal = self.book.journal
        decisions = []
        for row in rows:
            mark = snapshot(journal, row, automatic) or snapshot(journal, row, automatic=True)
            was = row.returned
            # Sending a part of a mark again does not take back the promise of the whole.
            is_part = bool(mark and was and mark.automatic and not was.automatic)
            if mark and mark != was and not (is_part and not has_moved(row)):
                decisions.append(as_decision(row, mark, sent_in))
        self.decide(decisions)

    def reweight(self, question: str, points: float) -> None:
        exercise, found = self._question(question)
        if not isfinite(points) or not 0 <= points <= 10_000:
            raise CourseError(f"{question}: a weight is from 0 to 10,000, not {points:g}")
        self.decide([Decision(Subject(DecisionKind.WEIGHT, "", exercise, found.id), points)])

    def rescale(self, question: str, keep: bool) -> list[float]:
        """Rescale the marks that were given out of another maximum, and return those maximums."""
        exercise, found = self._question(question)
        id = found.id
        most = found.points
        journal = self.book.journal
        first = float(found.first_points)
        maximums = {
            decision.out_of or first
            for subject in journal.subjects(DecisionKind.MARK, DecisionKind.OVERRIDE)
            if subject.exercise == exercise and subject.question == id
            for decision in journal.in_force(subject)
        } - {most}
        if not maximums:
            raise CourseError(f"{question}: every mark is already out of {most}")
        self.decide(
            Decision(
                Subject(DecisionKind.RESCALE, "", exercise, id, f"{was:g} to {most}"),
                1 if keep else most / was,
            )
            for was in maximums
        )
        return sorted(maximums)

    def assign(self, work: str, students: Sequence[str]) -> tuple[Row, list[Person]]:
        """Say whose some work is, and return it with them. With no students, it is set aside."""
        rows = [*self.book.rows, *self.book.set_aside]
        found = {r.handle: r for r in rows if not r.is_missing and work in (r.handle, r.student)}
        if len(found) != 1:
            choices = [f"{r.handle} for {r.handin.upload.file}" for r in found.values()]
            advice = (
                ", or ".join(choices[:5]) or "the code that grades.csv gives, or a row's student"
            )
            raise CourseError(f"{work}: not one piece of work here; give {advice}")
        (row,) = found.values()
        people = list(
            dict.fromkeys(self._person(tidy_name(name).strip(), row) for name in students)
        )
        subject = Subject(DecisionKind.OWNER, row.owner.key, row.exercise)
        run = str(self.book.record.last_run)
        self.decide([Decision(subject, of=run, people=[*map(_stored, people)])])
        return row, people

    def _person(self, name: str, work: Row) -> Person:
        """Return the student with this name. With no class list, an unknown name is a new one."""
        listed = self.book.record.roster_for(work.exercise)
        rows = [row for row in self.book.rows if not row.doubt]
        keys = {row.person.key: row.person for row in rows}
        found = Roster(listed).named(name) or [keys[p.key] for p in directory(rows).named(name)]
        if len(found) == 1:
            return found[0]
        if found or listed or name in ("", "STUDENT", "PARTNER"):
            names = [*map(name_with_id, found or listed or keys.values())]
            raise CourseError(f"{name}: not one student of this class; try {_near(name, names)}")
        return Person(f"name:{name.casefold()}", name)

    def _question_or_exercise(self, name: str) -> tuple[str, QuestionOutline | None]:
        """Return the exercise that is named, and any question. Only exercises begin with digits."""
        if name[:1].isdecimal() and "." not in name.removesuffix(".ipynb"):
            return exercise_named(name, self.book.exercises, option=""), None
        return self._question(name)

    def _question(self, name: str) -> tuple[str, QuestionOutline]:
        known = {
            f"{exercise}.{question.id}": (exercise, question)
            for exercise in self.book.exercises
            for question in self.book.questions(exercise)
        }
        found = [full for full, (_, question) in known.items() if name in (full, question.id)]
        if len(found) != 1:
            raise CourseError(f"{name}: not one question here; try {_near(name, found or known)}")
        return known[found[0]]


def _origin(decision: Decision) -> str:
    """Return the decision's id, or that of the one which it restores."""
    return str(decision.details.get("restores") or decision.id)


def _stored(person: Person) -> Json:
    return to_stored(replace(person, other_names=()))


def _judgement(
    kind: DecisionKind, row: Row, question: QuestionOutline, points: float | None
) -> Decision:
    id = question.id
    most = question.points
    if points is not None and not 0 <= points <= most:
        raise CourseError(f"{id} is marked from 0 to {most}, so {points:g} will not do")
    subject = Subject(kind, row.owner.key, row.exercise, id)
    return Decision(subject, points, of=judged_hash(row, id, kind), out_of=most)


def _near(name: str, names: Collection[str]) -> str:
    return ", ".join(difflib.get_close_matches(name, sorted(names), 3, 0))
