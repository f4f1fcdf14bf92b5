"""Answers the checkoff page's requests. Students' code never runs in this process."""

from functools import partial
from pathlib import Path

from course_engine.checking.feedback import Status
from course_engine.checkoff.background import Background
from course_engine.checkoff.listings import listings_of
from course_engine.checkoff.pages import class_list, handle_of, mark_state, rendered
from course_engine.checkoff.tracing import Traced, trace
from course_engine.course import Course, CourseError
from course_engine.gradebook.decide import Decider
from course_engine.gradebook.gradebook import Gradebook, course_exercises
from course_engine.gradebook.people import by_name
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row
from course_engine.grading.handouts import Handouts
from course_engine.marking.reporter import Reporter
from course_engine.marking.session import typed_comment, typed_points
from course_engine.notebook.fixed_questions import FixedQuestion
from course_engine.notebook.identify import exercise_named
from course_engine.notebook.masters import fixed_questions_of
from course_engine.notebook.reading import Cell, Json, Notebook
from course_engine.record.decisions import CheckoffPart, DecisionKind, Subject
from course_engine.record.record import digest
from course_engine.runner.jobs import Runner
from course_engine.support.text import printable

_ROUNDS_OF_A_SEED = 3  # which never repeat a question, but each take longer than the last
_REMEMBERED = 50  # sets of questions


class CheckoffSession:
    """One marker's side of the page, for one exercise. Requests and replies are JSON."""

    def __init__(
        self, folder: Path, notebook: str | None, course: Course, runner: Runner, by: str | None
    ) -> None:
        self.book = Gradebook.open(folder)
        self.exercise = _exercise_meant(self.book, notebook)
        self._course = course
        self._handout = Handouts(course)[self.exercise]
        self._runner = runner
        self._by = Decider(self.book, by).by
        self._reporter = Reporter(self.book)
        self._background = Background()
        self._traced: dict[tuple[object, ...], Traced] = {}

    def warm_up(self) -> None:
        """Start the sandbox, so that the first student does not wait for it."""
        nothing = Notebook("", [Cell(1, "", True, "")], {})
        self._background.start(partial(trace, nothing, self._handout, [], 0, "", self._runner))

    async def ask(self, request: Json) -> Json:
        """Do what `do` names. The reply has parts of the page, or an `error`."""
        try:
            self.book = self.book.current()
            return await self._reply(request)
        except CourseError as error:
            return {"error": printable(str(error))}
        except OSError as error:
            return {"error": printable(f"{error.filename}: {error.strerror}")}

    def close(self) -> None:
        self._reporter.finish()

    async def _reply(self, request: Json) -> Json:
        if request.get("do") == "list":
            return class_list(self.book, self.exercise, self._rows(), self._by)
        row = self._row(request)
        match request.get("do"):
            case "show":
                return {"html": self._page(row), **self._state(row)}
            case "questions":
                return {"html": await self._questions(row)}
            case "others":
                Decider(self.book, self._by).checkoff(row, CheckoffPart.QUESTIONS, seen=[])
                return {"html": await self._questions(self._row(request))}
            case "save":
                self._save(request)
                return self._state(self._row(request))
        raise CourseError("The page asked for something that is not known. Reload it.")

    def _rows(self) -> list[Row]:
        """Return a row for each student, even one whom only the roster or another week knows."""
        book = self.book
        rows = book.rows_of(self.exercise)
        listed = book.record.roster_for(self.exercise)
        others = listed or [row.person for row in book.rows if not row.doubt]
        have_one = {row.person.key for row in rows}
        absent = {p.key: Row.missing(p, self.exercise) for p in others if p.key not in have_one}
        for row in by_name(list(absent.values())):
            row.checkoff = book.checkoffs.mark_of(row)
        return sorted([*rows, *absent.values()], key=lambda row: row.student.casefold())

    def _row(self, request: Json) -> Row:
        for row in self._rows():
            if handle_of(row) == request.get("student"):
                return row
        raise CourseError("That student is not on the list now. Go back to it, and choose again.")

    def _page(self, row: Row) -> str:
        notebook = self.book.record.work_if_any(row.handin) if row.work else None
        team = [r for r in self.book.rows_of(self.exercise) if row.team and r.team == row.team]
        at = team.index(row) if team else 0
        return rendered(
            "student.html",
            row=row,
            partners=[each for each in team[at + 1 :] + team[:at] if each.work == row.work],
            listings=listings_of(notebook, self._handout) if notebook else [],
            checks=row.result.feedback if row.result else {},
            fixed=self._fixed_questions(),
        )

    def _fixed_questions(self) -> list[FixedQuestion]:
        """Return them from the record, which a marker's laptop has even without the solutions."""
        outline = self.book.record.exercises.get(self.exercise)
        recorded = outline.checkoff if outline else []
        return recorded or fixed_questions_of(self.exercise, self._course) or []

    def _state(self, row: Row) -> Json:
        return mark_state(self.book, row, self._reporter.warnings)

    async def _questions(self, row: Row) -> str:
        known = self._handout.exercise.questions
        checks = row.result.feedback.values() if row.result else []
        passed = [c.question for c in checks if c.status == Status.RIGHT and c.question in known]
        traced = await self._trace(row, passed) if passed else Traced([])
        return rendered(
            "questions.html",
            row=row,
            passed=passed,
            traced=traced,
            is_doubted=row.has(ProblemKind.CODE),
        )

    async def _trace(self, row: Row, passed: list[str]) -> Traced:
        record = self.book.record
        others = [each.id for each in self.book.checkoffs.decisions(row, CheckoffPart.QUESTIONS)]
        round = len(others) % _ROUNDS_OF_A_SEED
        seed = digest([record.secret, row.own_key, row.exercise, others[: len(others) - round]])
        key = row.work, seed, round, *passed
        if key in self._traced:
            return self._traced[key]
        notebook = record.work(row.handin)
        grading_seed = record.seed_for(self.exercise)
        work = partial(
            trace, notebook, self._handout, passed, grading_seed, seed, self._runner, round
        )
        traced = await self._background.run(work)
        if not traced.fault:
            self._traced = dict([*self._traced.items(), (key, traced)][-_REMEMBERED:])
        return traced

    def _save(self, request: Json) -> None:
        """Save the mark or the comment, or both. Each replaces only what the page had seen."""
        decider = Decider(self.book, self._by)
        row = self._row(request)
        seen = request.get("seen", [])
        comment = typed_comment(request.get("comment", "")).strip()
        if "points" in request:
            decider.checkoff(row, CheckoffPart.MARK, seen, typed_points(request["points"]))
        if "comment" in request:
            decider.checkoff(row, CheckoffPart.COMMENT, seen, comment=comment)
        subject = Subject(DecisionKind.CHECKOFF, row.own_key, self.exercise)
        self._reporter.report(self.book, [subject])


def _exercise_meant(book: Gradebook, notebook: str | None) -> str:
    """Return the exercise that --notebook names. It need not have been graded yet."""
    if notebook:
        return exercise_named(notebook, course_exercises(book.record))
    if len(book.exercises) != 1:
        choices = ", ".join(book.exercises or sorted(course_exercises(book.record)))
        raise CourseError(f"cards: say with --notebook which exercise is meant: {choices}")
    return book.exercises[0]
