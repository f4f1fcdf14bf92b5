"""Has a kernel do one job at a time, and stops it if it overreaches."""

import json
import time
from collections.abc import Iterator

from course_engine.guard import SLOWER_IN_WEBASSEMBLY, is_asleep
from course_engine.runner.jobs import Breach, Job, KernelLoss
from course_engine.sandbox.process import Sandbox, Worker
from course_engine.worker.protocol import Message

MOST_MEMORY = 1500 * 10**6  # beyond what the kernel has once it is set up
MOST_PROCESSES = 20
MOST_OUTPUT = 20 * 10**6
PATIENCE = 20  # seconds for which a kernel may do nothing at all
_TICK = 0.2


class Watcher:
    """`loss` says how the kernel was lost, once it has been."""

    def __init__(self, worker: Worker) -> None:
        self.loss: KernelLoss | None = None
        self._worker = worker
        self._slower = SLOWER_IN_WEBASSEMBLY if worker.kind == Sandbox.WEBASSEMBLY else 1
        self._memory_at_start: int | None = None
        self._output = 0

    def messages(self, index: int, job: Job) -> Iterator[Message]:
        """Send the job, and yield what the kernel says until it is done or lost."""
        self._worker.send(json.dumps(job.request))
        start: float | None = None  # the processor time at the first sample
        recent: list[float] = []  # and at each of the latest
        next_sample = time.monotonic() + _TICK
        while not self.loss:
            message, size = self._worker.receive(max(0, next_sample - time.monotonic()))
            self._output += size
            if message and "done" in message:
                self._sample(index)  # or else the next sample would blame a later job
                return
            if message and ("ended" in message or "ready" in message):
                self.loss = KernelLoss(index, Breach.DEATH)
            elif self._output > MOST_OUTPUT:
                self.loss = KernelLoss(index, Breach.OUTPUT, MOST_OUTPUT // 10**6)
            elif message:
                yield message
            if not self.loss and time.monotonic() >= next_sample:
                next_sample = time.monotonic() + _TICK
                self._worker.find_processes()
                seconds = self._sample(index)
                start = seconds if start is None else start
                recent = [*recent[-round(PATIENCE / _TICK) :], seconds]
                self.loss = self.loss or self._timeout(index, job, seconds - start, recent)

    def _sample(self, index: int) -> float:
        """Return the kernel's processor time, and note a loss if it holds too much."""
        if index == 0:
            self._worker.find_processes()
        seconds, memory, processes = self._worker.usage()
        if index == 0 or self._memory_at_start is None:
            self._memory_at_start = memory
        elif processes > MOST_PROCESSES:
            self.loss = KernelLoss(index, Breach.PROCESSES, MOST_PROCESSES)
        elif memory - self._memory_at_start > MOST_MEMORY:
            self.loss = KernelLoss(index, Breach.MEMORY, MOST_MEMORY // 10**6)
        return seconds

    def _timeout(
        self, index: int, job: Job, worked: float, recent: list[float]
    ) -> KernelLoss | None:
        """Return the loss if the job has worked or slept for too long.

        Sleep is counted in samples, and not by the clock, so suspending the machine loses nothing.
        """
        if worked > self._slower * job.seconds:
            return KernelLoss(index, Breach.TIME, self._slower * job.seconds)
        has_waited = index > 0 and len(recent) > PATIENCE / _TICK
        is_stalled = has_waited and is_asleep(abs(recent[-1] - recent[0]), PATIENCE)
        return KernelLoss(index, Breach.SLEEP, PATIENCE) if is_stalled else None
