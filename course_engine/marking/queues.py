"""Which answers are one marker's to mark, in what order, and how many are left."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row, Score
from course_engine.record.outlines import QuestionOutline

Team = list[Row]  # the members of a team, whose one answer is marked once


@dataclass(frozen=True)
class Share:
    """The `number`th of `of` equal parts of the class, and some `questions` or else all."""

    number: int = 1
    of: int = 1
    questions: Sequence[str] = ()


@dataclass
class Queue:
    """One written question, and the answers to it that are in this marker's share."""

    exercise: str
    question: QuestionOutline
    teams: list[Team]

    @property
    def name(self) -> str:
        return f"{self.exercise}.{self.question.id}"

    @cached_property
    def shuffled(self) -> list[Team]:
        return sorted(self.teams, key=lambda team: team[0].handle)

    def score(self, row: Row) -> Score:
        return next(score for score in row.scores if score.question == self.question.id)

    def is_waiting(self, team: Team) -> bool:
        scores = (score for score in map(self.score, team) if score.out_of)
        return any(s.points is None or (s.stale and not s.overridden) for s in scores)


class Queues:
    """A marker's queues. Shares go by order of arrival, so late work moves nobody between them."""

    def __init__(self, book: Gradebook, share: Share) -> None:
        self.rows = book.rows
        self._journal = book.journal
        self._changes = len(book.journal.changes)
        self._left: dict[str, int] = {}
        self.by_handle: dict[str, Team] = {}
        self.by_name: dict[str, Queue] = {}
        arrived: dict[tuple[str, str], int] = {}
        for handin in sorted(book.handins, key=lambda each: (each.is_stray, each.arrival)):
            arrived.setdefault((handin.owner.key, handin.reading.exercise), handin.arrival)
        for exercise in book.exercises:
            teams = _teams(book.rows_of(exercise))
            self.by_handle |= {row.handle: team for team in teams for row in team}
            turns = {
                team[0]: min((arrived[r.owner.key, exercise], r.owner.key) for r in team)
                for team in teams
            }
            mine = set(sorted(turns, key=turns.__getitem__)[share.number - 1 :: share.of])
            for question in (each for each in book.questions(exercise) if each.written):
                queue = Queue(exercise, question, [])
                queue.teams = [
                    team for team in teams if team[0] in mine and _was_asked(queue, team[0])
                ]
                if queue.teams:
                    self.by_name[queue.name] = queue
        if share.questions:
            self.by_name = {queue.name: queue for queue in self._named(share.questions)}

    def _named(self, wanted: Sequence[str]) -> list[Queue]:
        names = {n: {n, q.exercise, q.question.id} for n, q in self.by_name.items()}
        for text in wanted:
            if not any(text in each for each in names.values()):
                raise CourseError(f"--question {text}: choose from {', '.join(names) or 'none'}")
        return [queue for name, queue in self.by_name.items() if names[name] & set(wanted)]

    def left(self) -> dict[str, int]:
        """Return how many answers to each question still wait. Only what has changed is counted."""
        changed = {subject.exercise for subject in self._journal.changes[self._changes :]}
        self._changes = len(self._journal.changes)
        for name, queue in self.by_name.items():
            if name not in self._left or queue.exercise in changed:
                self._left[name] = sum(map(queue.is_waiting, queue.teams))
        return self._left

    def next_waiting(self, after: Queue | None) -> Queue | None:
        """Return the first question from `after` on, going round, that has an answer waiting."""
        names = list(self.by_name)
        start = names.index(after.name) if after else 0
        left = self.left()
        return next((self.by_name[n] for n in names[start:] + names[:start] if left[n]), None)


def _teams(rows: list[Row]) -> list[Team]:
    teams = defaultdict(list)
    for row in (row for row in rows if row.result):
        teams[row.team, row.work].append(row)
    return list(teams.values())


def _was_asked(queue: Queue, row: Row) -> bool:
    return queue.question.id in row.answers and queue.score(row).is_asked
