"""Puts the checks' results and people's decisions together, into a row for each piece of work."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from math import isfinite

from cards.course import CourseError
from cards.grading._owners import COPY
from cards.grading._record import Handin, Json, Record, digest


@dataclass(frozen=True)
class Score:
    """One question. `points` is None until it is marked. It and `out_of` are after weighting."""

    question: str
    written: bool
    points: float | None
    out_of: float
    comment: str = ""
    overridden: bool = False
    stale: bool = False  # the answer has changed since a person judged it


@dataclass
class Row:
    """A student's latest attempt at an exercise, or a file of theirs that could not be read."""

    handin: Handin
    student: str
    remarks: list[str] = field(default_factory=list)
    worries: list[str] = field(default_factory=list)  # what a person should look at
    scores: list[Score] = field(default_factory=list)
    result: Json = field(default_factory=dict)  # without the pictures

    def points(self, written: bool | None = None) -> float | None:
        """The sum, or None if any part of it is unknown."""
        points = [s.points for s in self.scores if s.out_of and written in (None, s.written)]
        known = [each for each in points if each is not None]
        return round(sum(known), 6) if self.scores and len(known) == len(points) else None

    def out_of(self, written: bool | None = None) -> float:
        return sum(score.out_of for score in self.scores if written in (None, score.written))

    @property
    def concerns(self) -> list[str]:
        stale = [score.question for score in self.scores if score.stale and score.out_of]
        return [*self.worries, *(f"{id} has changed since it was marked." for id in stale)]

    @property
    def status(self) -> str:
        if not self.handin.exercise:
            return "unreadable"
        if not self.result:
            return "not graded"
        return "review" if self.concerns else "to mark" if self.points() is None else "ok"


class Gradebook:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.rows = chosen_rows(record.handins)
        for row in self.rows:
            if row.handin.exercise:
                self._take_result(row)
        self.refresh()

    def refresh(self) -> None:
        """Read the decisions again."""
        self._decided = {
            (d["kind"], d.get("student"), d["exercise"], d["question"]): d
            for d in self.record.decisions()
        }
        for row in self.rows:
            questions = self.questions(row.handin.exercise)
            row.scores = [self._score(row, question) for question in questions]

    def strays(self) -> list[str]:
        """A line for each mark that counts for nobody, because its work has changed hands."""
        rows = {(row.handin.key, row.handin.exercise) for row in self.rows}
        return [
            f"{key.partition(':')[2]} has no work on {exercise} now, so {decision['points']:g} "
            f"on {question} counts for nobody. Give it again to the right student."
            for (_, key, exercise, question), decision in self._decided.items()
            if key and decision["points"] is not None and (key, exercise) not in rows
        ]

    def questions(self, exercise: str) -> list[Json]:
        return list(self.record.exercises[exercise]["questions"]) if exercise else []

    def mark_of(self, row: Row, question: str) -> Json:
        return self._decided.get(("mark", row.handin.key, row.handin.exercise, question), {})

    def mark(self, row: Row, question: str, points: float | None, comment: str) -> None:
        """`points` is out of what the notebook says. None takes a mark back."""
        self._judge("mark", row, question, points, comment, digest(row.result["written"][question]))

    def override(self, student: str, question: str, points: float | None, reason: str) -> Row:
        exercise, id = self._question(question)
        rows = [row for row in self.rows if row.handin.exercise == exercise]
        named = [row for row in rows if row.student == student]
        named = named or [
            r for r in rows if student.casefold() in (r.handin.student.casefold(), r.handin.id)
        ]
        if len(named) != 1:
            if any(row.student == student and not row.handin.exercise for row in self.rows):
                raise CourseError(f"{student}: has no readable work; grade a copy with --student")
            near = _near(student, [row.student for row in named or rows])
            raise CourseError(f"{student}: not one student with work on {exercise}; try {near}")
        self._judge("override", named[0], id, points, reason, named[0].handin.work)
        return named[0]

    def reweight(self, question: str, points: float) -> None:
        exercise, id = self._question(question)
        if not isfinite(points) or not 0 <= points <= 10_000:
            raise CourseError(f"{question}: a weight is from 0 to 10,000, not {points:g}")
        self.record.decide(kind="weight", exercise=exercise, question=id, points=points)
        self.refresh()

    def _judge(
        self, kind: str, row: Row, id: str, points: float | None, comment: str, of: str
    ) -> None:
        exercise = row.handin.exercise
        most = next(q["points"] for q in self.questions(exercise) if q["id"] == id)
        if points is not None and not 0 <= points <= most:
            raise CourseError(f"{id} is marked from 0 to {most}, so {points:g} will not do")
        who = {"student": row.handin.key, "exercise": exercise, "question": id}
        self.record.decide(kind=kind, **who, points=points, comment=comment, of=of)
        self.refresh()

    def _question(self, name: str) -> tuple[str, str]:
        known = {
            f"{exercise}.{question['id']}": (exercise, question["id"])
            for exercise in {row.handin.exercise for row in self.rows}
            for question in self.questions(exercise)
        }
        found = [full for full, (_, id) in known.items() if name in (full, id)]
        if len(found) != 1:
            raise CourseError(f"{name}: not one question here; try {_near(name, found or known)}")
        return known[found[0]]

    def _take_result(self, row: Row) -> None:
        result = self.record.result(row.handin)
        if result is None or "failure" in result:
            row.worries.append(result["failure"] if result else "Not graded yet: grade again.")
            return
        for feedback in result["feedback"].values():
            feedback["parts"] = [part for part in feedback["parts"] if isinstance(part, str)]
        row.result = result
        row.remarks += result["notes"]
        row.worries += result["worries"]

    def _score(self, row: Row, question: Json) -> Score:
        id, exercise = question["id"], row.handin.exercise
        weight = self._decided.get(("weight", None, exercise, id), question)["points"]
        override = self._decided.get(("override", row.handin.key, exercise, id), {})
        overridden, decision = override.get("points") is not None, self.mark_of(row, id)
        if overridden:
            decision, points, now = override, override["points"], row.handin.work
        elif question["written"]:
            points, now = decision.get("points"), digest(row.result.get("written", {}).get(id))
        else:
            points, now = row.result.get("feedback", {}).get(id, {}).get("points"), None
        scaled = None if points is None else min(1, points / question["points"]) * weight
        stale = bool(row.result) and points is not None and decision.get("of") != now
        comment = decision.get("comment", "")
        return Score(id, question["written"], scaled, weight, comment, overridden, stale)


def _near(name: str, names: Collection[str]) -> str:
    return ", ".join(difflib.get_close_matches(name, sorted(names), 3, 0))


def chosen_rows(handins: list[Handin]) -> list[Row]:
    """Every student has at least one."""
    students: dict[str, list[Handin]] = defaultdict(list)
    for handin in handins:
        students[handin.key].append(handin)
    namesakes = Counter(files[-1].student for files in students.values())
    rows = []
    for files in students.values():
        name = files[-1].student
        name += f" ({files[-1].id})" if namesakes[name] > 1 and files[-1].id else ""
        good = [handin for handin in files if handin.exercise]
        # The untouched exercises in a copy of the whole course were not handed in.
        worked = {(handin.attempt, handin.arrival) for handin in good if not handin.untouched}
        good = [h for h in good if not h.untouched or (h.attempt, h.arrival) not in worked]
        bad = [
            handin
            for handin in files
            if handin.problem and (handin.matters or (handin.attempt, handin.arrival) not in worked)
        ]
        theirs = [
            _latest([handin for handin in good if handin.exercise == exercise], name)
            for exercise in sorted({handin.exercise for handin in good})
        ]
        if not theirs:
            bad = [handin for handin in bad if handin.matters] or bad
            theirs = [Row(bad[-1], name)]
        for row in theirs:
            row.worries += ["Nothing has been typed into this notebook."] * row.handin.untouched
            if len(names := {handin.student.casefold() for handin in files}) > 1:
                row.worries.append(f"These were taken for one student: {', '.join(sorted(names))}.")
            distinct = {h.content: h for h in bad if not _is_settled(h, row.handin)}.values()
            row.worries += [f"{handin.file}: {handin.problem}." for handin in distinct][-5:]
        rows += theirs
    return sorted(rows, key=lambda row: (row.student.casefold(), row.handin.exercise))


def _is_settled(other: Handin, graded: Handin) -> bool:
    """Whether an instructor has replaced `other`, or it is a PDF that came with the notebook."""
    if graded.assigned and other.arrival < graded.arrival:
        return True
    stems = {re.sub(r".*(/|_\d+_\d+_)|\.\w+$", "", each.file) for each in (other, graded)}
    together = (other.arrival, other.late) == (graded.arrival, graded.late)
    return (
        other.file.lower().endswith(".pdf")
        and bool(graded.exercise)
        and together
        and len(stems) == 1
    )


def _latest(attempts: list[Handin], name: str) -> Row:
    def order(handin: Handin) -> tuple[float, ...]:
        copy = COPY.search(handin.file)
        return handin.attempt, handin.arrival, int(copy[1]) if copy else 0, handin.modified

    row = Row(max(attempts, key=order), name)
    if others := {handin.work: handin for handin in attempts if handin.work != row.handin.work}:
        names = [other.file for other in others.values()][:4]
        certain = row.handin.assigned or all(
            other.attempt < row.handin.attempt or other.source == row.handin.source
            for other in others.values()
        )
        (row.remarks if certain else row.worries).append(
            f"Of {len(others) + 1} attempts, the latest was graded: {row.handin.file}."
            + ("" if certain else f" That is a guess; the others are {', '.join(names)}.")
        )
    return row
