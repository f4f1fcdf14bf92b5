"""`cards check` with no process to start: the same plan and the same kernel, in this Python."""

import secrets
from collections.abc import Sequence

from cards.course import find_course
from cards.grading._notebook import identify, master_of, parse_work, setup_of
from cards.grading._run import Breach, Job, Loss, Marks, Run, mark_notebook
from cards.grading._worker import start_kernel
from cards.guard import SLOWER_IN_WEBASSEMBLY, Guard, TooLong


def check(name: str, data: bytes) -> Marks:
    course, work = find_course(), parse_work(name, data)
    exercise, seed = identify(work, course), 1 + secrets.randbelow(999_999)
    setup, master = setup_of(exercise, course), master_of(exercise, course).cells
    return mark_notebook(work, exercise, setup, seed, _run, master=master)


def _run(jobs: Sequence[Job], *_: object) -> Run:
    run = Run()
    handle = start_kernel(lambda message: run.messages[-1].append(message))
    for index, job in enumerate(jobs):
        run.messages.append([])
        try:
            with Guard(job.seconds) as guard:
                guard.run(handle, job.request)
        except TooLong:
            run.loss = Loss(index, Breach.TIME, SLOWER_IN_WEBASSEMBLY * job.seconds)
            break
    return run
