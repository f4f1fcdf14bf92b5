"""Every row and its scores, kept in step with the record and with the journal of decisions."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from cards._support import decode
from cards.checks._kit import exercise_called
from cards.course import CourseError
from cards.grading._notebook import Json, exercises_like, partners, written_in
from cards.grading._platforms import Owner
from cards.grading._record import Decision, Journal, Kind, Record, Subject
from .people import People, command
from .policy import Policy
from .rows import Row, figure
from .scores import Scorer, differences, own_key
from .terms import apply_policy, directory


class Gradebook:
    def __init__(self, record: Record, journal: Journal | None = None) -> None:
        self.record, self.journal = record, journal or Journal(record.folder)
        self._stamp, self._seen = record.stamp(), 0
        self.policy, self.scorer = Policy(record.policy), Scorer(record, self.journal)
        self._lay_out()

    @classmethod
    def open(cls, folder: Path) -> "Gradebook":
        return cls(Record.open(folder), opened_journal(folder))

    def current(self) -> "Gradebook":
        """This one with the latest decisions, or a new one if the class has been graded again."""
        if self.record.stamp() != self._stamp:
            self.journal.read()
            return Gradebook(Record.open(self.record.folder), self.journal)
        self.refresh()
        return self

    def refresh(self) -> None:
        """Read the new decisions, and score again just the rows that they touch."""
        self.journal.read()
        changes, self._seen = self.journal.changes[self._seen :], len(self.journal.changes)
        if any(subject.kind == Kind.OWNER for subject in changes):
            self._lay_out()
        else:
            self._score(self.touched_by(changes))
            self._flag_losses()

    def touched_by(self, subjects: Iterable[Subject]) -> list[Row]:
        keys = {subject.student for subject in subjects}
        return self.rows if "" in keys else list({r: 0 for key in keys for r in self._under[key]})

    def questions(self, exercise: str) -> list[Json]:
        return list(self.record.exercises[exercise]["questions"]) if exercise else []

    def problems(self) -> list[str]:
        """What concerns the whole class, and not one row."""
        faults = [*filter(None, [self.record.fault]), *self.journal.faults()]
        faults += [f"To mend that, run `{command(self.record, 'mend')}`."] if faults else []
        aside = [
            f"{row.handin.upload.file} has been set aside, as {row.handle}."
            for row in self.set_aside
        ]
        return [*faults, *self._policy_problems, *self.strays(), *aside]

    def strays(self) -> Iterator[str]:
        """A line for each mark that counts for nobody, because its work has changed hands."""
        used = {
            decision.id
            for row in self.rows
            for score in row.scores
            for decision in self.scorer.decisions(Kind.OVERRIDE, row, score.question)
        }
        for subject in self.journal.subjects():
            kind, key, exercise, id, _ = subject
            rows = [row for row in self._under[key] if row.exercise == exercise]
            has_place = any(score.question == id for row in rows for score in row.scores)
            is_own = has_place and (kind == Kind.MARK or any(r.owner.key == key for r in rows))
            for each in self.journal.standing(subject) if key and not is_own else []:
                if each.points is not None and each.id not in used:
                    yield (
                        f"{key.rpartition(':')[2]} has no such work on {exercise} now, so "
                        f"{each.points:g} on {id} counts for nobody. "
                        "Give it again to the right student."
                    )

    def disagreements(self) -> Iterator[str]:
        for subject in self.journal.subjects():
            kind, key, exercise, id, _ = subject
            decisions = self.journal.standing(subject)
            if kind != Kind.COMMENT and (words := differences(decisions, self._said)):
                names = [row.student for row in self._under[key] if row.meant == exercise]
                who = " and ".join(names) or key or "Everyone"
                question = ".".join(filter(None, [exercise, id]))
                yield f"{who}, {self._what(subject)} on {question}: {words}."

    def _what(self, subject: Subject) -> str:
        """An item of a rubric goes by its number, as on the marking page."""
        kind, _, exercise, _, part = subject
        question = self._question(subject)
        items = list(self.scorer.items(exercise, question)) if question else []
        return f"{kind} {items.index(part) + 1}" if part in items else kind

    def _said(self, decision: Decision) -> str:
        subject, points = decision.subject, decision.points
        if subject.kind in (Kind.MARK, Kind.OVERRIDE) and (question := self._question(subject)):
            points, _ = self.scorer.worth(decision, question)
        return " and ".join(each["name"] for each in decision.people) or figure(points) or "none"

    def _question(self, subject: Subject) -> Json | None:
        questions = self.questions(subject.exercise) if subject.exercise in self.exercises else []
        return next((each for each in questions if each["id"] == subject.question), None)

    def _lay_out(self) -> None:
        people = People(self.record, self.journal)
        self.rows, self.set_aside = people.rows(self._take_result), people.set_aside
        self.exercises = sorted({row.exercise for row in self.rows} - {""})
        self._policy_problems = list(apply_policy(self.policy, self.record, self.rows))
        self._under: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            for key in {row.owner.key, own_key(row), *row.other_keys}:
                self._under[key].append(row)
        self._seen, self._flagged = len(self.journal.changes), list[Row]()
        self._score(self.rows)
        self._flag_losses()

    def _score(self, rows: Iterable[Row]) -> None:
        for row in (row for row in rows if not row.is_missing):
            row.scores = [
                self.scorer.score(row, question, self._is_extra(row.exercise, question))
                for question in self.questions(row.exercise)
            ]

    def _is_extra(self, exercise: str, question: Json) -> bool:
        if self.policy.extra_credit and "stretch" not in question:  # format 1 did not say
            known = getattr(exercise_called(exercise), "questions", {}).get(question["id"])
            question["stretch"] = bool(known and known.stretch)
        return self.policy.extra_credit and question["stretch"]

    def _flag_losses(self) -> None:
        for row in self._flagged:
            row.losses = []
        mend, found = (
            f"`{command(self.record, 'mend')}`",
            defaultdict[Row, list[tuple[str, bool]]](list),
        )
        for row in self.touched_by(decision.subject for decision in self.journal.restored):
            found[row].append(
                (f"marks.jsonl lost a decision, which its backup has. Run {mend}.", False)
            )
        for damage in self.journal.unrestored[:20]:
            words = f"Line {damage.number} of marks.jsonl is damaged, so a mark may be missing."
            for row in self._under[damage.student] or self.rows:
                found[row].append((f"{words} Check the marks, and then run {mend}.", True))
        for row, losses in found.items():
            row.losses = losses
        self._flagged = list(found)

    def _take_result(self, row: Row) -> None:
        if not row.exercise:
            return
        result, outline = self.record.result(row.handin), self.record.exercises[row.exercise]
        theirs, ours = row.handin.reading.version, outline.get("handout")
        if theirs and ours and theirs != ours:
            words = f"This was worked on an earlier version of the exercise, {theirs}."
            row.remarks.append(f"{words} The present one is {ours}.")
        if result is None or "failure" in result:
            row.worries.append(result["failure"] if result else "Not graded yet: grade again.")
            with suppress(CourseError):
                row.partners = partners(self.record.work(row.handin))
            return
        for feedback in result["feedback"].values():
            feedback["parts"] = [part for part in feedback["parts"] if not isinstance(part, dict)]
        row.result, row.partners = result, result.get("partners", "")
        row.worries += result["worries"]
        blank = [id for id, text in result["written"].items() if not text]
        if blank and "places" not in result and self.record.has_work(row.handin):
            # Format 1 looked only in the answer's own cell.
            found = written_in(
                self.record.work(row.handin), row.exercise, list(result["written"]), []
            )
            self.record.keep_pictures(found.pictures)
            result["written"] |= {id: found.texts[id] for id in blank}
            result["places"] = found.stored()["places"]


def owners_for(book: Gradebook, student: str) -> dict[str, Owner]:
    """By exercise, who the platform says handed in the work that counts for this student."""
    rows = [row for row in book.rows if not (row.doubt or row.is_missing or row.is_borrowed)]
    named = directory([row for row in book.rows if not row.doubt]).named(student)
    return {row.meant: row.owner for row in rows if [p.key for p in named] == [row.person.key]}


def exercise_named(notebook: str | None, graded: list[str]) -> str:
    found = exercises_like(notebook or "", graded)
    if len(found) != 1:
        names = ", ".join(sorted(graded))
        if notebook and not found:
            raise CourseError(f"--notebook {notebook}: that was not handed in, only {names}")
        raise CourseError(f"--notebook: choose one of: {names}")
    return found[0]


def opened_journal(folder: Path) -> Journal:
    """Refuses to go on if every decision has gone, since grades.csv is then their last trace."""
    journal, grades = Journal(folder), folder / "grades.csv"
    if not journal.all and not journal.faults() and grades.is_file() and shows_decisions(grades):
        raise CourseError(
            f"{journal.path}: is empty or gone, but {grades} holds marks that people gave; put the "
            "file back from a backup, or move grades.csv away to go on without those marks"
        )
    return journal


def shows_decisions(grades: Path) -> bool:
    rows = csv.DictReader(io.StringIO(decode(grades.read_bytes()), newline=""))
    return any(
        (row.get("written_score") and row.get("written_max") != "0")
        or "was overridden: " in (row.get("notes") or "")
        for row in rows
    )
