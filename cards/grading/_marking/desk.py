"""Answers the marking page's requests. The page holds no mark that has not been saved here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from pathlib import Path

from cards._support import counted, printable
from cards.course import CourseError
from cards.grading._book import Decider, Gradebook, Row, Score, figure, judged
from cards.grading._notebook import Json, rubric_items
from cards.grading._record import Decision, Kind, Subject
from .reporter import Reporter
from .showing import answer_of, guide_of

Unit = list[Row]  # the members of a team, whose one answer is marked once
_LONGEST_COMMENT = 20_000


@dataclass(frozen=True)
class Share:
    """The `number`th of `of` equal parts of the class, and some `questions` or else all."""

    number: int = 1
    of: int = 1
    questions: Sequence[str] = ()


class Desk:
    def __init__(self, folder: Path, by: str | None = None, share: Share | None = None) -> None:
        self._book, self._share = Gradebook.open(folder), share or Share()
        self._by = Decider(self._book, by).by
        self._reporter = Reporter(folder)
        self._lay_out()
        if not self._questions:
            raise CourseError(f"{folder}: has no written answers to mark")

    def ask(self, request: Json) -> Json:
        """`do` names what to do. The reply has the state of that answer, or an `error`."""
        try:
            self._book = self._book.current()
            if self._book.rows is not self._rows:
                self._lay_out()
            return self._reply(request)
        except CourseError as error:
            return {"error": printable(str(error))}
        except OSError as error:
            return {"error": printable(f"{error.filename}: {error.strerror}")}

    def close(self) -> None:
        self._reporter.finish()

    def _lay_out(self) -> None:
        """Shares go by order of arrival, so late work moves nobody from one marker to another."""
        self._rows, book, share = self._book.rows, self._book, self._share
        arrived: dict[tuple[str, str], int] = {}
        for handin in sorted(book.record.handins, key=lambda each: each.arrival):
            arrived.setdefault((handin.owner.key, handin.reading.exercise), handin.arrival)
        teams: dict[str, dict[tuple[str, str], Unit]] = defaultdict(lambda: defaultdict(list))
        for row in (row for row in book.rows if row.result):
            teams[row.exercise][row.team, row.handin.reading.work].append(row)
        self._units: dict[str, list[Unit]] = {}
        for exercise, units in teams.items():
            turn = {
                u[0]: min((arrived[r.owner.key, exercise], r.owner.key) for r in u)
                for u in units.values()
            }
            mine = set(sorted(turn, key=turn.__getitem__)[share.number - 1 :: share.of])
            self._units[exercise] = [unit for unit in units.values() if unit[0] in mine]
        self._handles = {
            row.handle: u for units in teams.values() for u in units.values() for row in u
        }
        self._shuffled = {name: sorted(units, key=_handle) for name, units in self._units.items()}
        written = {
            f"{exercise}.{question['id']}": (exercise, question)
            for exercise in sorted(self._units)
            for question in book.questions(exercise)
            if question["written"] and self._units[exercise]
        }
        names = {
            name: (name, exercise, question["id"]) for name, (exercise, question) in written.items()
        }
        for wanted in share.questions:
            if not any(wanted in each for each in names.values()):
                raise CourseError(f"--question {wanted}: choose from {', '.join(names) or 'none'}")
        self._questions = {
            name: each
            for name, each in written.items()
            if not share.questions or set(names[name]) & set(share.questions)
        }

    def _reply(self, request: Json) -> Json:
        name = request.get("question") or self._first_question()
        unit = self._handles.get(request.get("unit", ""))
        if name not in self._questions or (request.get("unit") and unit is None):
            raise CourseError("The class has been graded again, and this answer has gone. Reload.")
        exercise, question = self._questions[name]
        units = (self._shuffled if request.get("hide") else self._units)[exercise]
        done = self._decide(request, exercise, question, unit or [])
        if request["do"] == "show":
            unit = _moved(units, unit, request.get("move", 0), question["id"])
        assert unit
        reply = {"question": name, **self._state(unit, units, question), **done}
        if request["do"] == "show" or request.get("of") != reply["of"]:
            reply["answer"] = answer_of(self._book, unit, question, bool(request.get("hide")))
        if request["do"] == "show":
            reply["guide"], reply["questions"] = (
                guide_of(self._book, question),
                list(self._questions),
            )
        return reply

    def _first_question(self) -> str:
        waiting = (
            name
            for name, (exercise, question) in self._questions.items()
            if any(_is_waiting(unit, question["id"]) for unit in self._units[exercise])
        )
        return next(waiting, next(iter(self._questions)))

    def _decide(self, request: Json, exercise: str, question: Json, unit: Unit) -> Json:
        """A decision replaces only what its page had seen, so a stale page can erase nothing."""
        decider, id, seen = Decider(self._book, self._by), question["id"], request.get("seen", [])
        works, done = _works(unit), dict[str, object]()
        match request["do"]:
            case "mark":
                worth = self._book.scorer.items(exercise, question)
                items = [item for item in worth if item in request.get("items", [])]
                total = min(question["points"], sum(worth[item][0] for item in items))
                points = total if items else _points(request.get("points"))
                marks = [decider.mark(row, question, points, items) for row in works]
                decisions = [replace(each, of=str(request["of"])) for each in marks]
            case "comment":
                if len(text := str(request["text"])) > _LONGEST_COMMENT:
                    raise CourseError(f"A comment may have {_LONGEST_COMMENT:,} characters.")
                decisions = [decider.comment(row, question, printable(text)) for row in works]
            case "item":
                points = _points(request["points"])
                if points is None or not 0 <= points <= question["points"]:
                    raise CourseError(f"An item is worth from 0 to {question['points']}.")
                decisions = [
                    Decision(Subject(Kind.ITEM, "", exercise, id, request["item"]), points)
                ]
            case "zero":
                blanks = [u for u in self._units[exercise] if self._is_blank(u, question)]
                decisions = [decider.mark(row, question, 0) for u in blanks for row in _works(u)]
                seen, done["said"] = None, f"Gave 0 to {counted(len(blanks), 'blank answer')}."
            case _:
                return {}
        done["wrote"] = decider.decide(decisions, seen)
        self._reporter.report(self._book, [decision.subject for decision in decisions])
        return done

    def _is_blank(self, unit: Unit, question: Json) -> bool:
        """Nothing was added to the notebook, and nobody has given it a mark."""
        id, scorer = question["id"], self._book.scorer
        if unit[0].result["written"][id] or not _is_waiting(unit, id):
            return False
        return all(d.points is None for row in unit for d in scorer.decisions(Kind.MARK, row, id))

    def _state(self, unit: Unit, units: list[Unit], question: Json) -> Json:
        scorer, id, row = self._book.scorer, question["id"], unit[0]
        verdict, score = scorer.verdict(Kind.MARK, row, question), _score(row, id)
        worth, rubric = (
            scorer.items(row.exercise, question),
            question.get("guide", {}).get("rubric", ""),
        )
        subjects = {item: Subject(Kind.ITEM, "", row.exercise, id, item) for item in worth}
        marked = [] if verdict.points is None else verdict.decisions
        comments = Counter(
            _score(each[0], id).comment for each in units if not _score(each[0], id).overridden
        )
        notices = [
            verdict.hold,
            "This answer has changed since it was marked." if verdict.stale else "",
            f"An override counts instead of this mark: {score.comment}" if score.overridden else "",
            *(
                f"People differ on the points of item {number}: {words}. Type them again."
                for number, (_, words) in enumerate(worth.values(), 1)
                if words
            ),
            *self._reporter.warnings,
            *self._book.journal.faults(),
        ]

        def seen(kind: Kind) -> list[str]:
            return [each.id for row in _works(unit) for each in scorer.decisions(kind, row, id)]

        return {
            "unit": _handle(unit),
            "of": judged(row, id, Kind.MARK),
            "marker": self._by,
            "place": next((n for n, each in enumerate(units, 1) if each is unit), 0),
            "count": len(units),
            "waiting": sum(_is_waiting(each, id) for each in units),
            "most": question["points"],
            "points": figure(verdict.points),
            "by": ", ".join(dict.fromkeys(each.by for each in marked if each.by)),
            "ticked": marked[-1].items if marked else [],
            "seenMarks": seen(Kind.MARK),
            "comment": scorer.comment(row, id),
            "seenComments": seen(Kind.COMMENT),
            "comments": [text for text, _ in comments.most_common(31) if text][:30],
            "items": [
                {
                    "id": item.id,
                    "points": "" if worth[item.id][1] else figure(worth[item.id][0]),
                    "seen": [each.id for each in self._book.journal.standing(subjects[item.id])],
                }
                for item in rubric_items(rubric)
            ],
            "notices": [printable(words) for words in notices if words],
        }


def _handle(unit: Unit) -> str:
    return unit[0].handle


def _works(unit: Unit) -> list[Row]:
    """Members who each handed in the same file have a key each."""
    return list({row.owner.key: row for row in unit}.values())


def _score(row: Row, id: str) -> Score:
    return next(score for score in row.scores if score.question == id)


def _is_waiting(unit: Unit, id: str) -> bool:
    scores = (_score(row, id) for row in unit)
    return any(s.points is None or (s.stale and not s.overridden) for s in scores)


def _moved(units: list[Unit], unit: Unit | None, move: object, id: str) -> Unit:
    """`move` is a number of steps, or "unmarked"."""
    at = next((n for n, each in enumerate(units) if each is unit), -1)
    if isinstance(move, int) and at >= 0:
        return units[(at + move) % len(units)]
    onwards = (units[(at + step) % len(units)] for step in range(1, len(units) + 1))
    return next((each for each in onwards if _is_waiting(each, id)), units[max(at, 0)])


def _points(text: object) -> float | None:
    if text is None or not str(text).strip():
        return None
    try:
        if isfinite(points := float(str(text).replace(",", "."))):
            return points
    except ValueError:
        pass
    raise CourseError(f"{str(text)[:20]} is not a number of points.")
