"""What a person can decide about a class. Each decision is checked, and added to the journal."""

import difflib
import getpass
import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite

from cards.course import CourseError
from cards.grading._intake import tidy_name
from cards.grading._notebook import Json
from cards.grading._platforms import Person, Roster
from cards.grading._record import FORMAT, Decision, Kind, Record, Subject, locked
from .gradebook import Gradebook
from .people import typed
from .rows import Row
from .scores import judged, own_key
from .terms import directory


class Decider:
    """Decides in the name of `by`, or else of whoever is logged in."""

    def __init__(self, book: Gradebook, by: str | None = None) -> None:
        self.book, self.by = book, tidy_name(by or "").strip()[:80]
        with suppress(OSError, KeyError):
            self.by = self.by or getpass.getuser()
        self.by = self.by or "somebody"

    def decide(
        self, decisions: Iterable[Decision], seen: Collection[str] | None = None
    ) -> list[str]:
        """Each replaces those in `seen`, or with None, all that stand. Returns the new ids."""
        journal, signed = self.book.journal, []
        upgrade(self.book.record)
        for decision in decisions:
            if seen is None:
                replaces = [each.id for each in journal.standing(decision.subject)]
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

    def mark(
        self, row: Row, question: Json, points: float | None, items: Sequence[str] = ()
    ) -> Decision:
        """A mark to decide. `points` is out of what the notebook says. None takes one back."""
        return replace(_judgement(Kind.MARK, row, question, points), items=list(items))

    def comment(self, row: Row, question: Json, text: str) -> Decision:
        return replace(_judgement(Kind.COMMENT, row, question, None), comment=text, out_of=None)

    def override(self, student: str, question: str, points: float | None, reason: str) -> list[Row]:
        """For one student, or for a whole team if it is the team that is named."""
        exercise, found = self._question(question)
        rows = [row for row in self.book.rows if row.exercise == exercise and not row.is_missing]
        team = [r for r in rows if r.is_shared and r.owner.student.casefold() == student.casefold()]
        named = [row for row in rows if row.student == student]
        if not named:
            keys = {person.key for person in directory(self.book.rows).named(student)}
            named = [row for row in rows if row.person.key in keys]
        if len(named) != 1 and not team:
            if any(row.student == student and not row.scores for row in self.book.rows):
                raise CourseError(f"{student}: has no readable work; grade a copy with --student")
            near = _near(student, [row.student for row in named or rows])
            raise CourseError(f"{student}: not one student with work on {exercise}; try {near}")
        row = named[0] if len(named) == 1 else team[0]
        decision = replace(_judgement(Kind.OVERRIDE, row, found, points), comment=reason)
        own = decision.subject._replace(student=own_key(row))
        is_own = len(named) == 1 and (row.is_shared or self.book.journal.standing(own))
        self.decide([replace(decision, subject=own) if is_own else decision])
        return named if len(named) == 1 else team

    def reweight(self, question: str, points: float) -> None:
        exercise, found = self._question(question)
        if not isfinite(points) or not 0 <= points <= 10_000:
            raise CourseError(f"{question}: a weight is from 0 to 10,000, not {points:g}")
        self.decide([Decision(Subject(Kind.WEIGHT, "", exercise, found["id"]), points)])

    def rescale(self, question: str, keep: bool) -> list[float]:
        """For marks that were given out of another maximum. Returns those maximums."""
        exercise, found = self._question(question)
        id, most, journal = found["id"], found["points"], self.book.journal
        first = float(found.get("first") or most)
        maximums = {
            decision.out_of or first
            for subject in journal.subjects()
            if subject.kind in (Kind.MARK, Kind.OVERRIDE) and subject[2:4] == (exercise, id)
            for decision in journal.standing(subject)
        } - {most}
        if not maximums:
            raise CourseError(f"{question}: every mark is already out of {most}")
        self.decide(
            Decision(
                Subject(Kind.RESCALE, "", exercise, id, f"{was:g} to {most}"),
                1 if keep else most / was,
            )
            for was in maximums
        )
        return sorted(maximums)

    def assign(self, work: str, students: Sequence[str]) -> tuple[Row, list[Person]]:
        """With no students, the work is set aside."""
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
        run = max(handin.arrival for handin in self.book.record.handins)
        stored = [json.loads(json.dumps(vars(replace(p, other_names=())))) for p in people]
        subject = Subject(Kind.OWNER, row.owner.key, row.meant)
        self.decide([Decision(subject, of=str(run), people=stored)])
        return row, people

    def _person(self, name: str, work: Row) -> Person:
        """Without a class list, a name that has no row yet is a new student."""
        listed = self.book.record.roster_for(work.meant)
        rows = [row for row in self.book.rows if not row.doubt]
        keys = {row.person.key: row.person for row in rows}
        found = Roster(listed).named(name) or [keys[p.key] for p in directory(rows).named(name)]
        if len(found) == 1:
            return found[0]
        if found or listed or name in ("", "STUDENT", "PARTNER"):
            names = [*map(typed, found or listed or keys.values())]
            raise CourseError(f"{name}: not one student of this class; try {_near(name, names)}")
        return Person(f"name:{name.casefold()}", name)

    def _question(self, name: str) -> tuple[str, Json]:
        known = {
            f"{exercise}.{question['id']}": (exercise, question)
            for exercise in self.book.exercises
            for question in self.book.questions(exercise)
        }
        found = [full for full, (_, question) in known.items() if name in (full, question["id"])]
        if len(found) != 1:
            raise CourseError(f"{name}: not one question here; try {_near(name, found or known)}")
        return known[found[0]]


def upgrade(record: Record) -> None:
    """The first release would misread today's journal, so it must be told to leave it alone."""
    if record.format < FORMAT and Record.open(record.folder).format < FORMAT:
        with locked(record.folder, "grading"):
            Record.open(record.folder).save()
    record.format = FORMAT


def _judgement(kind: Kind, row: Row, question: Json, points: float | None) -> Decision:
    id, most = question["id"], question["points"]
    if points is not None and not 0 <= points <= most:
        raise CourseError(f"{id} is marked from 0 to {most}, so {points:g} will not do")
    subject = Subject(kind, row.owner.key, row.exercise, id)
    return Decision(subject, points, of=judged(row, id, kind), out_of=most)


def _near(name: str, names: Collection[str]) -> str:
    return ", ".join(difflib.get_close_matches(name, sorted(names), 3, 0))
