"""Runs cells through nbval in a folder and kernel of their own, and stops one that overreaches."""

import json
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

import psutil

from cards.course import CourseError
from cards.grading._sandbox import environment, sandbox, why_unconfined

MOST_MEMORY = 1500 * 10**6
MOST_PROCESSES = 20
FORKS = sys.platform == "linux"
TOO_SLOW = "ran for more than"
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


@dataclass(frozen=True)
class Confinement:
    """Whether to use the sandbox where there is one, and paths that must not show in it."""

    wanted: bool = True
    hidden: tuple[str, ...] = ()

    @property
    def in_force(self) -> bool:
        return self.wanted and FORKS and not why_unconfined()


@dataclass
class Run:
    """What the cells did, by index. `lost` is the cell that lost the kernel, if one did."""

    errors: dict[int, str] = field(default_factory=dict)
    data: dict[int, list[Any]] = field(default_factory=dict)
    lost: int | None = None
    why: str = ""


def run_cells(jobs: Sequence[Job], modules: Sequence[str], confinement: Confinement) -> Run:
    """`modules` are worth loading before the kernel starts. Each thread keeps a server warm."""
    server: _Server | None = getattr(_thread, "server", None)
    _thread.server = None  # until it is known to have come through
    if server is None or server.kind != (confinement, FORKS) or server.process.poll() is not None:
        server = _Server(confinement)
    try:
        server.send(modules, _notebook(jobs))
        run = _Watcher(jobs, server).watch()
        if run.lost is not None and not run.data:
            raise CourseError(f"the grader's kernel did not start: {server.said() or run.why}")
    except BaseException:
        server.close()
        raise
    if server.sweep():
        _thread.server = server
    return run


def _notebook(jobs: Sequence[Job]) -> dict[str, Any]:
    blank: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        {**blank, "metadata": {"again": job.again, "check": job.is_check}, "source": job.source}
        for job in jobs
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


class _Server:
    """Our end of a `_server` process, which is ended when this is dropped."""

    def __init__(self, confinement: Confinement) -> None:
        self.kind, confined = (confinement, FORKS), confinement.in_force
        scratch = None if confined else tempfile.mkdtemp(prefix="cards-")
        command = [sys.executable, "-P", "-m", "cards.grading._server", "fork" if FORKS else "once"]
        self.process = subprocess.Popen(
            [*sandbox(confinement.hidden), *command] if confined else command,
            cwd=scratch,
            env=environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the supervisor
        )
        self._top, self._own = psutil.Process(self.process.pid), 2 if confined else 1
        self._family: dict[psutil.Process, None] = {}
        self._events: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._said: list[bytes] = []
        self._ready = False
        readers = (
            (_read_events, self.process.stdout, self._events),
            (_read_last, self.process.stderr, self._said),
        )
        for read, *arguments in readers:
            threading.Thread(target=read, args=arguments, daemon=True).start()
        self.close = weakref.finalize(self, _end, self.process, self._family, scratch)

    def send(self, *messages: object) -> None:
        assert self.process.stdin
        self._ready = False
        with suppress(OSError):  # it has died, which the watcher will hear
            self.process.stdin.write("".join(f"{json.dumps(m)}\n" for m in messages).encode())
            self.process.stdin.flush()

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
        seconds, sizes, shared = 0.0, [], 0
        with suppress(psutil.Error):
            own = [self._top, *self._top.children(recursive=True)]
            self._family.update(dict.fromkeys(own[self._own :]))
            shared = own[: self._own][-1].memory_info().rss if FORKS else 0  # forks share this
        for process in list(self._family):
            try:
                seconds += sum(process.cpu_times()[:4])
                sizes.append(max(0, process.memory_info().rss - shared))
            except psutil.Error:
                del self._family[process]
        return seconds, sum(sizes), len(sizes)

    def sweep(self) -> bool:
        """End the notebook's processes. Returns whether the server is fit for another."""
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
            with suppress(ValueError):
                events.put(
                    {"ready": 1} if line.endswith(b'{"ready": true}\n') else json.loads(line)
                )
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
    server: subprocess.Popen[bytes], family: dict[psutil.Process, None], scratch: str | None
) -> None:
    if server.poll() is None:
        with suppress(psutil.Error):
            family.update(dict.fromkeys(psutil.Process(server.pid).children(recursive=True)))
    _kill(family)
    server.kill()
    server.wait()
    with suppress(OSError):
        assert server.stdin
        server.stdin.close()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)


class _Watcher:
    """Follows the events of one notebook, and looks at its processes when a cell takes 50 ms."""

    def __init__(self, jobs: Sequence[Job], server: _Server) -> None:
        self._jobs, self._server, self._run = jobs, server, Run()
        self._current: int | None = None
        self._since = time.monotonic()
        self._used: float | None = None  # before this cell, as far as was seen

    def watch(self) -> Run:
        while len(self._jobs) - 1 not in self._run.data:
            event = self._server.event(0.05)
            if "started" in event:
                self._current, self._since, self._used = event["started"], time.monotonic(), None
            elif "finished" in event:
                self._run.data[event["finished"]] = event["data"]
                if event["error"]:
                    self._run.errors[event["finished"]] = event["error"]
            elif why := ("ended the kernel" if event else self._trouble()):
                self._run.lost, self._run.why = self._current or 0, why
                break
        return self._run

    def _trouble(self) -> str:
        waited = time.monotonic() - self._since
        if self._current is None:
            return "it took too long" if waited > _STARTUP_SECONDS else ""
        (seconds, memory, count), limit = self._server.usage(), self._jobs[self._current].seconds
        self._used = seconds if self._used is None else self._used
        if count > MOST_PROCESSES:
            return f"started more than {MOST_PROCESSES} processes"
        if memory > MOST_MEMORY:
            return f"used more than {MOST_MEMORY // 10**6:,} MB of memory"
        if seconds - self._used > limit or waited > _PATIENCE * limit:
            return f"{TOO_SLOW} {limit:g} seconds"
        return ""
