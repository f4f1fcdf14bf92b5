"""Runs cells through nbval in a folder and kernel of their own, and stops one that overreaches."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from cards.course import CourseError
from .process import Confinement, Worker

MOST_MEMORY = 1500 * 10**6
MOST_PROCESSES = 20
_PATIENCE = 4  # a cell may take this many times its processor time by the clock
_STARTUP_SECONDS = 120
_thread = threading.local()


@dataclass(frozen=True)
class Job:
    """A cell, and its limit in processor seconds. `again` is the index of its first run."""

    source: str
    seconds: float
    again: int | None = None
    is_check: bool = False


class Raised(NamedTuple):
    """An exception in a cell."""

    name: str
    message: str

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


class Breach(Enum):
    """The ways to lose a kernel, each with its words."""

    START = "it took too long"
    DEATH = "ended the kernel"
    PROCESSES = "started more than {limit} processes"
    MEMORY = "used more than {limit:,} MB of memory"
    TIME = "ran for more than {limit:g} seconds"


@dataclass(frozen=True)
class Loss:
    """Which cell lost the kernel, and how."""

    index: int
    breach: Breach
    limit: float = 0

    def __str__(self) -> str:
        return self.breach.value.format(limit=self.limit)


@dataclass(frozen=True)
class Run:
    """What the cells did, by index."""

    errors: dict[int, Raised]
    data: dict[int, list[Any]]
    loss: Loss | None


Runner = Callable[[Sequence[Job], Sequence[str], Confinement], Run]


def run_cells(jobs: Sequence[Job], modules: Sequence[str], confinement: Confinement) -> Run:
    """`modules` are worth loading before the kernel starts. Each thread keeps a worker warm."""
    worker: Worker | None = getattr(_thread, "worker", None)
    _thread.worker = None  # until it is known to have come through
    if worker is None or not worker.suits(confinement):
        worker = Worker(confinement)
    try:
        worker.send(modules, _notebook(jobs))
        run = _watch(jobs, worker)
        if run.loss and not run.data:
            raise CourseError(f"the grader's kernel did not start: {worker.said() or run.loss}")
    except BaseException:
        worker.close()
        raise
    if worker.sweep():
        _thread.worker = worker
    return run


def _notebook(jobs: Sequence[Job]) -> dict[str, Any]:
    blank: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        {**blank, "metadata": {"again": job.again, "check": job.is_check}, "source": job.source}
        for job in jobs
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def _watch(jobs: Sequence[Job], worker: Worker) -> Run:
    """Follows the events of one notebook, and looks at its processes when a cell takes 0.2 s."""
    errors, data = dict[int, Raised](), dict[int, list[Any]]()
    current = used = loss = None  # `used` is the processor time before the current cell
    since = time.monotonic()
    while not loss and len(jobs) - 1 not in data:
        event, waited = worker.event(0.2), time.monotonic() - since
        if "started" in event:
            current, since, used = event["started"], time.monotonic(), None
        elif "finished" in event and worker.is_over(event["memory"], MOST_MEMORY):
            # Or else the next sample would blame a later cell.
            loss = Loss(event["finished"], Breach.MEMORY, MOST_MEMORY // 10**6)
        elif "finished" in event:
            data[event["finished"]] = event["data"]
            if event["error"]:
                errors[event["finished"]] = Raised(*event["error"])
        elif event:
            loss = Loss(current or 0, Breach.DEATH)
        elif current is not None:
            seconds, memory, count = worker.usage()
            used = seconds if used is None else used
            seconds = max(seconds - used, waited / _PATIENCE)
            loss = _overreach(current, jobs[current], seconds, memory, count)
        elif waited > _STARTUP_SECONDS:
            loss = Loss(0, Breach.START)
    return Run(errors, data, loss)


def _overreach(index: int, job: Job, seconds: float, memory: int, processes: int) -> Loss | None:
    if processes > MOST_PROCESSES:
        return Loss(index, Breach.PROCESSES, MOST_PROCESSES)
    if memory > MOST_MEMORY:
        return Loss(index, Breach.MEMORY, MOST_MEMORY // 10**6)
    return Loss(index, Breach.TIME, job.seconds) if seconds > job.seconds else None
