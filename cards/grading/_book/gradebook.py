"""Puts the checks' results and people's decisions together, into each row's scores."""

import difflib
from collections.abc import Collection
from math import isfinite

from cards.course import CourseError
from cards.grading._notebook import Json
from .record import Record, digest
from .rows import Row, Score, chosen_rows


class Gradebook:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.rows = chosen_rows(record.handins)
        self.exercises = sorted({row.exercise for row in self.rows} - {""})
        for row in self.rows:
            if row.exercise:
                self._take_result(row)
        self.refresh()

    def refresh(self) -> None:
        """Read the decisions again."""
        self._decided = {
            (d["kind"], d.get("student"), d["exercise"], d["question"]): d
            for d in self.record.decisions()
        }
        for row in self.rows:
            row.scores = [self._score(row, question) for question in self.questions(row.exercise)]

    def strays(self) -> list[str]:
        """A line for each mark that counts for nobody, because its work has changed hands."""
        rows = {(row.owner.key, row.exercise) for row in self.rows}
        return [
            f"{key.partition(':')[2]} has no work on {exercise} now, so {decision['points']:g} "
            f"on {question} counts for nobody. Give it again to the right student."
            for (_, key, exercise, question), decision in self._decided.items()
            if key and decision["points"] is not None and (key, exercise) not in rows
        ]

    def questions(self, exercise: str) -> list[Json]:
        return list(self.record.exercises[exercise]["questions"]) if exercise else []

    def mark_of(self, row: Row, question: str) -> Json:
        return self._decided.get(("mark", row.owner.key, row.exercise, question), {})

    def mark(self, row: Row, question: str, points: float | None, comment: str) -> None:
        """`points` is out of what the notebook says. None takes a mark back."""
        self._judge("mark", row, question, points, comment, digest(row.result["written"][question]))

    def override(self, student: str, question: str, points: float | None, reason: str) -> Row:
        exercise, id = self._question(question)
        rows = [row for row in self.rows if row.exercise == exercise]
        named = [row for row in rows if row.student == student]
        named = named or [
            r for r in rows if student.casefold() in (r.owner.student.casefold(), r.owner.id)
        ]
        if len(named) != 1:
            if any(row.student == student and not row.exercise for row in self.rows):
                raise CourseError(f"{student}: has no readable work; grade a copy with --student")
            near = _near(student, [row.student for row in named or rows])
            raise CourseError(f"{student}: not one student with work on {exercise}; try {near}")
        self._judge("override", named[0], id, points, reason, named[0].handin.reading.work)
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
        exercise = row.exercise
        most = next(q["points"] for q in self.questions(exercise) if q["id"] == id)
        if points is not None and not 0 <= points <= most:
            raise CourseError(f"{id} is marked from 0 to {most}, so {points:g} will not do")
        who = {"student": row.owner.key, "exercise": exercise, "question": id}
        self.record.decide(kind=kind, **who, points=points, comment=comment, of=of)
        self.refresh()

    def _question(self, name: str) -> tuple[str, str]:
        known = {
            f"{exercise}.{question['id']}": (exercise, question["id"])
            for exercise in self.exercises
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
            feedback["parts"] = [part for part in feedback["parts"] if not isinstance(part, dict)]
        row.result = result
        row.worries += result["worries"]

    def _score(self, row: Row, question: Json) -> Score:
        id, exercise = question["id"], row.exercise
        weight = self._decided.get(("weight", None, exercise, id), question)["points"]
        override = self._decided.get(("override", row.owner.key, exercise, id), {})
        overridden, decision = override.get("points") is not None, self.mark_of(row, id)
        if overridden:
            decision, points, now = override, override["points"], row.handin.reading.work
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
