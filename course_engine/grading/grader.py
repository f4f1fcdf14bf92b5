"""Runs the work that needs it, and keeps each result as it comes."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from course_engine.course import Course
from course_engine.grading.grade_work import GradingTask, better_of, grade_work
from course_engine.grading.handouts import Handouts
from course_engine.record.record import Record
from course_engine.record.results import GradingFailure, GradingResult
from course_engine.sandbox.bubblewrap import how_to_get_bubblewrap
from course_engine.sandbox.confinement import Confinement
from course_engine.sandbox.process import Sandbox
from course_engine.submissions.handin import Handin, Upload
from course_engine.support.files import library_hash
from course_engine.support.parallel import WorkerPool

_TUTORS_STEPS = 30_000  # for each wrong answer: enough for simple slips, at a class's pace
_UNCONFINED = "Students' code runs unconfined, with your files and network: you asked for that."
tqdm.monitor_interval = 0  # or the bar would start a thread, and the workers could not be forked

Printer = Callable[[str], None]


@dataclass(frozen=True)
class GradeOptions:
    """What `cards grade` was asked to do. `chose_course` is whether it was given --course."""

    paths: Sequence[Path]
    out: Path
    course: Course
    chose_course: bool = False
    jobs: int = 1
    unconfined: bool = False
    seed: int | None = None
    scheduler: str | None = None
    student: str | None = None
    roster: Path | None = None
    policy: Path | None = None
    notebook: Sequence[str] = ()

    @property
    def confinement(self) -> Confinement:
        solutions = [self.course.root / "solutions"] if self.course.root else []
        hidden = tuple(str(path.resolve()) for path in [*self.paths, self.out, *solutions])
        return Confinement(Sandbox.NONE if self.unconfined else None, hidden)

    def prepare_sandbox(self, warn: Printer) -> None:
        """Fetch the sandbox if need be, or stop before anything is changed."""
        if self.unconfined:
            warn(_UNCONFINED)
            return
        is_slower = not self.scheduler and self.confinement.prepare() == Sandbox.WEBASSEMBLY
        if is_slower and (advice := how_to_get_bubblewrap()):
            warn(f"Students' code runs in WebAssembly. Bubblewrap is faster. {advice}")


class Grader:
    """Runs work through the checks. An earlier result stays until a new one has come."""

    def __init__(
        self, options: GradeOptions, record: Record, handouts: Handouts, warn: Printer
    ) -> None:
        self._options = options
        self._record = record
        self._handouts = handouts
        self._warn = warn
        self._confinement = options.confinement
        self._to_retry: list[Handin] = []
        self.ran: set[str] = set()

    def grade(
        self, handins: list[Handin], exercises: Collection[str], given: Collection[Upload]
    ) -> None:
        """Bring the results of `exercises` up to date, and run any `given` file that needs it."""
        wanted = (h for h in handins if h.reading.exercise in exercises or h.upload in given)
        stale = []
        for handin in {handin.reading.work: handin for handin in wanted}.values():
            result = self._record.result(handin)
            exercise = handin.reading.exercise
            if not isinstance(result, GradingResult) or not self._record.is_current(
                exercise, result
            ):
                stale.append(handin)
            elif exercise not in exercises:
                continue
            elif not self._is_current(handin, result):
                stale.append(handin)
            elif result.retry:
                self._to_retry.append(handin)
        with WorkerPool(min(self._options.jobs, len(stale)) or 1, self._options.scheduler) as pool:
            self._run(pool, stale, alone=False)
            self._run(pool, self._to_retry, alone=True)

    def _is_current(self, handin: Handin, result: GradingResult) -> bool:
        exercise = handin.reading.exercise
        is_latest = self._record.is_current(exercise, result)
        return is_latest and result.checks == self._handouts[exercise].version

    def _run(self, pool: WorkerPool, handins: list[Handin], alone: bool) -> None:
        tasks = (self._task(handin, alone) for handin in handins)
        results = pool.in_order(grade_work, tasks, 0 if alone else 8)
        title = "Trying again, alone" if alone else "Grading"
        bar = tqdm(results, title, len(handins), leave=False, disable=None)
        for result, handin in zip(bar, handins, strict=True):
            self.ran.add(handin.reading.work)
            self._keep(handin, result, alone)
            if result.retry and not alone:
                self._to_retry.append(handin)

    def _task(self, handin: Handin, alone: bool) -> GradingTask:
        exercise = handin.reading.exercise
        handout = self._handouts[exercise]
        questions = self._record.exercises[exercise].questions
        is_explained = alone and self._first_try(handin) is not None
        return GradingTask(
            notebook=self._record.work(handin),
            exercise=exercise,
            setup=handout.setup,
            master=handout.master.cells,
            files=handout.files,
            added=[question.id for question in questions if question.added],
            seed=self._record.seed_for(exercise),
            library=library_hash(),
            confinement=self._confinement,
            steps=0 if is_explained else _TUTORS_STEPS,
        )

    def _first_try(self, handin: Handin) -> GradingResult | None:
        result = self._record.graded(handin)
        return result if result and self._is_current(handin, result) else None

    def _keep(self, handin: Handin, result: GradingResult | GradingFailure, alone: bool) -> None:
        if alone:
            result = better_of(self._first_try(handin), result)
        if isinstance(result, GradingResult) or self._record.graded(handin) is None:
            version = self._handouts[handin.reading.exercise].version
            self._record.keep_result(handin, replace(result, checks=version))
        elif alone:
            self._warn(f"{handin.upload.file}: {result.failure}. Its earlier result is kept.")
