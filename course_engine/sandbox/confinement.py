"""Chooses the sandbox that this machine can have, and runs a plan's jobs in it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from course_engine.course import CourseError
from course_engine.runner.jobs import Job, JobResult
from course_engine.sandbox.bubblewrap import how_to_get_bubblewrap, why_no_bubblewrap
from course_engine.sandbox.process import Sandbox, Worker
from course_engine.sandbox.watcher import Watcher
from course_engine.sandbox.webassembly import RUNTIME, prepare_webassembly
from course_engine.support.solver import NoSolver, need_solver

_thread = threading.local()  # each keeps a worker warm


@dataclass(frozen=True)
class Confinement:
    """A `Runner`. With no `sandbox`, it takes the best that there is. `hidden` paths never show.

    For one's own work, `is_own`, it fetches nothing, and does without a sandbox if none is here.
    """

    sandbox: Sandbox | None = None
    hidden: tuple[str, ...] = ()
    is_own: bool = False

    def prepare(self) -> Sandbox:
        """Return the sandbox that will be used, after fetching it if need be."""
        if self.sandbox not in (None, Sandbox.WEBASSEMBLY):
            return self.sandbox
        if self.sandbox is None and not why_no_bubblewrap():
            return Sandbox.BUBBLEWRAP
        if not (fault := self._why_no_webassembly()):
            return Sandbox.WEBASSEMBLY
        if self.is_own:
            return Sandbox.NONE
        advice = "Go online and run this again, or give --unconfined if you trust the code. "
        advice += how_to_get_bubblewrap()
        raise CourseError(
            f"cards: nothing was run, because there is no sandbox for students' code: "
            f"{why_no_bubblewrap() or 'bubblewrap was not wanted'}, and {fault}. {advice}".strip()
        )

    def __call__(self, jobs: Sequence[Job], modules: Sequence[str], is_newer: bool) -> JobResult:
        kind = self.prepare()
        caveat = ""
        if is_newer and not (fault := self._why_no_webassembly()):
            kind = Sandbox.WEBASSEMBLY
        elif is_newer and not self.is_own:
            caveat = f"This code may need a later Python than the grader's, and {fault}."
        if "cpmpy" in modules and kind != Sandbox.WEBASSEMBLY and (fault := _why_no_solver()):
            raise NoSolver(fault)
        run = _run_in(self._worker(kind), jobs, modules)
        run.caveat = caveat
        return run

    def _why_no_webassembly(self) -> str:
        if self.is_own and not RUNTIME.is_fetched():
            return "it has not been fetched"
        try:
            prepare_webassembly()
        except (CourseError, OSError) as error:
            return str(error)
        return ""

    def _worker(self, kind: Sandbox) -> Worker:
        warm: Worker | None = getattr(_thread, "worker", None)
        if warm and warm.suits(kind, self.hidden):
            _thread.worker = None  # until it is known to have come through
            return warm
        return Worker(kind, self.hidden)


@cache
def _why_no_solver() -> str:
    """Fetch the solver before any clock is running. A whole class waits for the network once."""
    try:
        need_solver()
    except NoSolver as error:
        return str(error)
    return ""


def _run_in(worker: Worker, jobs: Sequence[Job], modules: Sequence[str]) -> JobResult:
    try:
        worker.start_kernel(modules)
        from course_engine.sandbox.nbval_runner import run_through_nbval

        run = run_through_nbval(jobs, Watcher(worker))
        if run.loss and run.loss.index == 0 and worker.said():
            raise CourseError(f"the grader's kernel did not start: {worker.said()}")
    except BaseException:
        worker.close()
        raise
    # Code that is not plain could have changed the pipes themselves.
    if run.loss or any("doubt" in message for job in run.messages for message in job):
        worker.close()
    elif worker.end_kernel():
        _thread.worker = worker
    return run
