"""Brings a task back as the student left it, and saves each thing that they do."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from course_engine.course import CourseError
from course_engine.practice.drills import Drill
from course_engine.practice.kinds import problem_view, task_view
from course_engine.practice.problems import version_of
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView
from course_engine.support.failures import FAILURES
from course_engine.support.practice_record import (
    Entry,
    PracticeRecord,
    now,
    read_record,
    record_path,
    update_record,
)
from course_engine.support.text import short_hash
from course_engine.widgets.on_page import is_attended
from course_engine.widgets.view import ShownError

Section = Callable[[PracticeRecord], dict[str, Entry]]
_NOT_KEPT = "Your practice is not being kept. {}."


class Keeper:
    """Makes views whose work is kept. For a build or a test, it reads and writes nothing.

    Make it while a cell runs: a click on a widget does not say whether a person is there.
    """

    def __init__(self) -> None:
        self._path = record_path() if is_attended() else None
        self.problem = ""  # why the record could not be read

    @property
    def is_keeping(self) -> bool:
        return self._path is not None

    def read(self) -> PracticeRecord:
        """Return the record as it is now. If it cannot be read, it is empty."""
        self.problem = ""
        try:
            return read_record(self._path) if self._path else PracticeRecord()
        except CourseError as error:
            self.problem = _NOT_KEPT.format(error)
            return PracticeRecord()

    def task(self, task: PracticeTask) -> TaskView:
        """Return the view of a task."""
        version = short_hash(task.kind, *task.lines, task.right, *task.wrong)
        return self.kept(partial(task_view, task), task.name, version)

    def drill(self, drill: Drill, seed: int, earlier: TaskView | None = None) -> TaskView:
        """Return the view of one variant of a drill."""
        problem = drill.variant(seed)
        make = partial(problem_view, drill.title, problem, earlier)
        return self.kept(make, drill.name, version_of(problem), seed, lambda record: record.drills)

    def kept(
        self,
        make: Callable[[], TaskView],
        name: str,
        version: str,
        seed: int = 0,
        section: Section = lambda record: record.tasks,
    ) -> TaskView:
        """Return what `make` does, with the work that was last done on this version."""
        view = make()
        entry = section(self.read()).get(name)
        if entry and (entry.version, entry.seed) == (version, seed):
            try:
                view.resume(entry.work)
                view.missed = entry.missed
            except FAILURES:  # the file has been edited
                view = make()
        view.warn(self.problem)

        def put(record: PracticeRecord) -> None:
            section(record)[name] = Entry(
                at=now(),
                version=version,
                work=view.bookmark(),
                right=view.right,
                missed=view.missed,
                seed=seed,
            )

        view.listeners.append(partial(self._save, put))
        return view

    def note(self, name: str, work: list[str]) -> None:
        """Keep some work that is no task's. If it cannot be kept, the next task says so."""
        entry = Entry(at=now(), version="", work=work, right=None, missed=False)
        with suppress(ShownError):
            self._save(lambda record: record.tasks.update({name: entry}))

    def _save(self, change: Callable[[PracticeRecord], None]) -> None:
        try:
            if self._path:
                update_record(self._path, change)
        except CourseError as error:
            raise ShownError(_NOT_KEPT.format(error)) from None
