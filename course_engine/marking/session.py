"""Answers the marking page's requests. The page holds no mark that has not been saved here."""

from collections import Counter
from dataclasses import replace
from math import isfinite
from pathlib import Path

from course_engine.course import CourseError
from course_engine.gradebook.decide import Decider
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.returned import has_moved
from course_engine.gradebook.rows import Row, format_points
from course_engine.gradebook.scores import judged_hash
from course_engine.marking.answer_view import answer_of, guide_of
from course_engine.marking.queues import Queue, Queues, Share, Team
from course_engine.marking.reporter import Reporter
from course_engine.notebook.reading import Json
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.support.text import counted, printable

_LONGEST_COMMENT = 20_000


class MarkingSession:
    """One marker's side of the page. Requests and replies are JSON, for page.js."""

    def __init__(self, folder: Path, by: str | None = None, share: Share | None = None) -> None:
        self.book = Gradebook.open(folder)
        self._share = share or Share()
        self._by = Decider(self.book, by).by
        self._reporter = Reporter(self.book)
        self._queues = Queues(self.book, self._share)
        if not self._queues.by_name:
            raise CourseError(f"{folder}: has no written answers to mark")

    def ask(self, request: Json) -> Json:
        """Do what `do` names. The reply has the state of that answer, or an `error`."""
        try:
            self._catch_up()
            return self._reply(request)
        except CourseError as error:
            return {"error": printable(str(error))}
        except OSError as error:
            return {"error": printable(f"{error.filename}: {error.strerror}")}

    def close(self) -> None:
        self._reporter.finish()

    def _catch_up(self) -> None:
        self.book = self.book.current()
        if self.book.rows is not self._queues.rows:
            self._queues = Queues(self.book, self._share)

    def _reply(self, request: Json) -> Json:
        queue, team = self._place(request)
        done = self._decide(request, queue, team or [])
        if self.book.rows is not self._queues.rows:  # by what somebody else decided meanwhile
            self._catch_up()
            queue, team = self._place(request)
        hide = bool(request.get("hide"))
        if request["do"] == "show":
            move = request.get("move", 0)
            if move == "unmarked" and team and (later := self._queues.next_waiting(queue)):
                if later is not queue:
                    done["said"] = f"{queue.question.id} is finished. This is the next question."
                    team = None
                queue = later
            team = _moved(queue, queue.shuffled if hide else queue.teams, team, move)
        assert team
        reply = {"question": queue.name, **self._state(queue, team, hide), **done}
        if request["do"] == "show" or request.get("of") != reply["of"]:
            reply["answer"] = answer_of(self.book, team, queue.question, hide)
        if request["do"] == "show":
            reply["guide"] = guide_of(self.book, queue.question)
        return reply

    def _place(self, request: Json) -> tuple[Queue, Team | None]:
        queues = self._queues
        first = queues.next_waiting(None) or next(iter(queues.by_name.values()), None)
        queue = queues.by_name.get(request["question"]) if request.get("question") else first
        team = queues.by_handle.get(request.get("unit", ""))
        if queue is None or (request.get("unit") and team is None):
            raise CourseError("The class has been graded again, and this answer has gone. Reload.")
        return queue, team

    def _decide(self, request: Json, queue: Queue, team: Team) -> Json:
        """Save the request's decision. It replaces only what its page had seen."""
        decider = Decider(self.book, self._by)
        question = queue.question
        seen = request.get("seen", [])
        done: Json = {}
        match request["do"]:
            case "mark":
                worth = self.book.scorer.items(queue.exercise, question)
                items = [item for item in worth if item in request.get("items", [])]
                total = min(question.points, sum(worth[item].value for item in items))
                points = total if items else typed_points(request.get("points"))
                marks = [decider.mark(row, question, points, items) for row in _works(team)]
                decisions = [replace(each, of=str(request["of"])) for each in marks]
            case "comment":
                text = typed_comment(request["text"])
                decisions = [decider.comment(row, question, text) for row in _works(team)]
            case "item":
                points = typed_points(request["points"])
                if points is None or not 0 <= points <= question.points:
                    raise CourseError(f"An item is worth from 0 to {question.points}.")
                subject = Subject(
                    DecisionKind.ITEM, "", queue.exercise, question.id, request["item"]
                )
                decisions = [Decision(subject, points)]
            case "zero":
                blanks = [each for each in queue.teams if self._is_blank(queue, each)]
                decisions = [
                    decider.mark(row, question, 0) for team in blanks for row in _works(team)
                ]
                seen = None
                done["said"] = f"Gave 0 to {counted(len(blanks), 'blank answer')}."
            case "undo":
                subjects = decider.undo(request["wrote"], seen)
                self._reporter.report(self.book, subjects)
                return {}
            case _:
                return {}
        done["wrote"] = decider.decide(decisions, seen)
        if request["do"] == "item":
            moved = sum(map(has_moved, self.book.rows_of(queue.exercise)))
            note = f" Returned marks that have moved: {moved}. See class.html." if moved else ""
            done["said"] = f"That is for everyone who has the item.{note}"
        self._reporter.report(self.book, [decision.subject for decision in decisions])
        return done

    def _is_blank(self, queue: Queue, team: Team) -> bool:
        """Return whether nothing was added to the notebook, and nobody has given it a mark."""
        id = queue.question.id
        if team[0].answers[id] or not queue.is_waiting(team):
            return False
        marks = (
            each for row in team for each in self.book.scorer.decisions(DecisionKind.MARK, row, id)
        )
        return all(each.points is None for each in marks)

    def _state(self, queue: Queue, team: Team, hide: bool) -> Json:
        scorer = self.book.scorer
        id = queue.question.id
        row = team[0]
        teams = queue.shuffled if hide else queue.teams
        mark = scorer.decided_mark(DecisionKind.MARK, row, queue.question)
        marked = [] if mark.points is None else mark.decisions
        rivals = mark.decisions if len(mark.decisions) > 1 else []
        scores = (queue.score(each[0]) for each in teams)
        comments = Counter(score.comment for score in scores if not score.overridden)
        left = self._queues.left()

        def seen(kind: DecisionKind) -> list[str]:
            return [each.id for row in _works(team) for each in scorer.decisions(kind, row, id)]

        return {
            "unit": row.handle,
            "of": judged_hash(row, id, DecisionKind.MARK),
            "course": printable(self.book.title),
            "marker": self._by,
            "place": next((n for n, each in enumerate(teams, 1) if each is team), 0),
            "count": len(teams),
            "waiting": left[queue.name],
            "questions": [{"name": name, "waiting": count} for name, count in left.items()],
            "most": queue.question.points,
            "points": format_points(mark.points),
            "by": ", ".join(dict.fromkeys(each.by for each in marked if each.by)),
            "ticked": marked[-1].items if marked else [],
            "seenMarks": seen(DecisionKind.MARK),
            "comment": scorer.comment(row, id),
            "seenComments": seen(DecisionKind.COMMENT),
            "comments": [text for text, _ in comments.most_common(31) if text][:30],
            "items": [
                {
                    "id": item,
                    "points": "" if worth.dispute else format_points(worth.value),
                    "seen": [each.id for each in worth.decisions],
                    "tickedBy": [each.by for each in rivals if item in each.items],
                }
                for item, worth in scorer.items(queue.exercise, queue.question).items()
            ],
            "notices": [printable(text) for text in self._notices(queue, row, hide) if text],
        }

    def _notices(self, queue: Queue, row: Row, hide: bool) -> list[str]:
        mark = self.book.scorer.decided_mark(DecisionKind.MARK, row, queue.question)
        items = self.book.scorer.items(queue.exercise, queue.question).values()
        score = queue.score(row)
        moves = [p for p in row.problems if p.kind in (ProblemKind.MOVED, ProblemKind.FALL)]
        return [
            str(mark.problem or ""),
            "This answer has changed since it was marked." if mark.stale else "",
            f"An override counts instead of this mark: {score.comment}" if score.overridden else "",
            *(
                f"People differ on the points of item {number}: {item.dispute}. Type them again."
                for number, item in enumerate(items, 1)
                if item.dispute
            ),
            # The reasons may name the student's file.
            *("The returned mark has moved." if hide else problem.text for problem in moves),
            *self._reporter.warnings,
        ]


def _works(team: Team) -> list[Row]:
    """Return a row for each key. Members who each handed in the same file have a key each."""
    return list({row.owner.key: row for row in team}.values())


def _moved(queue: Queue, teams: list[Team], team: Team | None, move: object) -> Team:
    """Return the answer to go to. `move` is a number of steps, or "unmarked"."""
    at = next((n for n, each in enumerate(teams) if each is team), -1)
    if isinstance(move, int) and at >= 0:
        return teams[(at + move) % len(teams)]
    onwards = (teams[(at + step) % len(teams)] for step in range(1, len(teams) + 1))
    return next(filter(queue.is_waiting, onwards), teams[max(at, 0)])


def typed_comment(text: object) -> str:
    if len(str(text)) > _LONGEST_COMMENT:
        raise CourseError(f"A comment may have {_LONGEST_COMMENT:,} characters.")
    return printable(str(text))


def typed_points(text: object) -> float | None:
    """Return the number in a box, or None if it is empty."""
    if text is None or not str(text).strip():
        return None
    try:
        if isfinite(points := float(str(text).replace(",", "."))):
            return points
    except ValueError:
        pass
    raise CourseError(f"{str(text)[:20]} is not a number of points, such as 2 or 1.5.")
