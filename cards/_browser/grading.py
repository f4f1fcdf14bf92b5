"""`cards check` with no process to start: the same plan and the same checks, in this Python."""

import secrets
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cards.course import find_course
from cards.grading._notebook import identify, master_of, parse_work, setup_of
from cards.grading._worker import is_worth_repeating
from cards.guard import Guard, TooLong

if TYPE_CHECKING:
    from cards.grading._run import Job, Marks, Run


def check(name: str, data: bytes) -> "Marks":
    InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    sys.modules["psutil"] = ModuleType("psutil")  # it watches processes, and there are none
    from cards.grading._run import Confinement, mark_notebook

    course, work = find_course(), parse_work(name, data)
    exercise, seed = identify(work, course), 1 + secrets.randbelow(999_999)
    setup, master = setup_of(exercise, course), master_of(exercise, course).cells
    return mark_notebook(work, exercise, setup, seed, Confinement(), master=master, run=_run)


def _run(jobs: "Sequence[Job]", *_: object) -> "Run":
    from cards.grading._run import Breach, Loss, Raised, Run

    shell: Any = InteractiveShell.instance()
    shell.reset()
    shown: list[Any] = []
    shell.display_pub.publish = lambda data, *_, **__: shown.append(data)
    run, worth_repeating = Run({}, {}, None), set()
    for index, job in enumerate(jobs):
        if job.again is not None and job.again not in worth_repeating:
            continue
        shown.clear()
        try:
            with Guard(job.seconds) as guard:
                result = guard.run(shell.run_cell, job.source, True)
            error = result.error_before_exec or result.error_in_exec
        except TooLong as late:
            error = late
        if isinstance(error, TooLong):
            return Run(run.errors, run.data, Loss(index, Breach.TIME, job.seconds))
        run.data[index], kind = shown[-1:], type(error).__name__ if error else ""
        if error:
            run.errors[index] = Raised(kind, str(error)[:200])
        if is_worth_repeating(job.is_check, run.data[index], kind):
            worth_repeating.add(index)
    return run
