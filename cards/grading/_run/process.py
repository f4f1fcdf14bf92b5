"""Starts the process that runs notebooks, talks to it, measures it and ends it."""

import json
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import psutil

from .sandbox import environment, sandbox, why_unconfined

FORKS = sys.platform == "linux"


@dataclass(frozen=True)
class Confinement:
    """Whether to use the sandbox where there is one, and paths that must not show in it."""

    wanted: bool = True
    hidden: tuple[str, ...] = ()

    @property
    def in_force(self) -> bool:
        return self.wanted and FORKS and not why_unconfined()


class Worker:
    """Our end of a `_worker` process, which is ended when this is dropped."""

    def __init__(self, confinement: Confinement) -> None:
        self._kind, confined = (confinement, FORKS), confinement.in_force
        scratch = None if confined else tempfile.mkdtemp(prefix="cards-")
        command = [
            sys.executable,
            "-P",
            "-m",
            "cards.grading._worker",
            "fork" if FORKS else "once",
        ]
        self._process = subprocess.Popen(
            [*sandbox(confinement.hidden), *command] if confined else command,
            cwd=scratch,
            env=environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the supervisor
        )
        self._top, self._own = psutil.Process(self._process.pid), 2 if confined else 1
        self._family: dict[psutil.Process, None] = {}
        self._events: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._said: list[bytes] = []
        self._ready = False
        readers = (
            (_read_events, self._process.stdout, self._events),
            (_read_last, self._process.stderr, self._said),
        )
        for read, *arguments in readers:
            threading.Thread(target=read, args=arguments, daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self._family, scratch)

    def suits(self, confinement: Confinement) -> bool:
        return self._kind == (confinement, FORKS) and self._process.poll() is None

    def send(self, *messages: object) -> None:
        assert self._process.stdin
        self._ready = False
        with suppress(OSError):  # it has died, which the watcher will hear
            self._process.stdin.write("".join(f"{json.dumps(m)}\n" for m in messages).encode())
            self._process.stdin.flush()

    def event(self, seconds: float) -> dict[str, Any]:
        try:
            event = self._events.get(timeout=seconds)
        except queue.Empty:
            return {}
        self._ready = self._ready or "ready" in event
        return event

    def said(self) -> str:
        return b"".join(self._said).decode(errors="replace").strip()

    def usage(self) -> tuple[float, int, int]:
        """The processor time, the memory and the number of the notebook's processes."""
        seconds, sizes, shared = 0.0, [], self._survey()
        for process in list(self._family):
            try:
                seconds += sum(process.cpu_times()[:4])
                sizes.append(max(0, process.memory_info().rss - shared))
            except psutil.Error:
                del self._family[process]
        return seconds, sum(sizes), len(sizes)

    def is_over(self, memory: int, most: int) -> bool:
        """Whether a kernel of that size has more than `most` of its own."""
        return memory > most and memory - self._survey() > most

    def _survey(self) -> int:
        """Notes the notebook's processes, and returns the memory that each shares as a fork."""
        with suppress(psutil.Error):
            own = [self._top, *self._top.children(recursive=True)]
            self._family.update(dict.fromkeys(own[self._own :]))
            return own[: self._own][-1].memory_info().rss if FORKS else 0
        return 0

    def sweep(self) -> bool:
        """End the notebook's processes. Returns whether the worker is fit for another."""
        self.usage()
        _kill(self._family)
        while FORKS and not self._ready and (event := self.event(10)) and "ended" not in event:
            pass
        if not self._ready:
            self.close()
        return self._ready


def _read_events(stream: IO[bytes], events: queue.SimpleQueue[dict[str, Any]]) -> None:
    with stream:
        for line in stream:
            # A process that is killed while it writes leaves half a line before the next.
            is_ready = line.endswith(b'{"ready": true}\n')
            with suppress(ValueError):
                events.put({"ready": 1} if is_ready else json.loads(line))
    events.put({"ended": True})


def _read_last(stream: IO[bytes], last: list[bytes]) -> None:
    with stream:
        while line := stream.readline(500):
            last[:] = [line]


def _kill(family: dict[psutil.Process, None]) -> None:
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    family.clear()


def _end(
    worker: subprocess.Popen[bytes], family: dict[psutil.Process, None], scratch: str | None
) -> None:
    if worker.poll() is None:
        with suppress(psutil.Error):
            family.update(dict.fromkeys(psutil.Process(worker.pid).children(recursive=True)))
    _kill(family)
    worker.kill()
    worker.wait()
    with suppress(OSError):
        assert worker.stdin
        worker.stdin.close()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
