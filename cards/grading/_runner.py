"""Runs cells through nbval in a folder and kernel of their own, and stops one that overreaches."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

import cards
from cards.course import CourseError

MOST_MEMORY = 1500 * 10**6
_PATIENCE = 4  # a cell may take this many times its processor time by the clock
_STARTUP_SECONDS = 120


@dataclass(frozen=True)
class Job:
    """A cell, and its limit in processor seconds. `again` is the index of its first run."""

    source: str
    seconds: float
    again: int | None = None


@dataclass
class Run:
    """What the cells did, by index. `lost` is the cell that lost the kernel, if one did."""

    errors: dict[int, str] = field(default_factory=dict)
    data: dict[int, list[Any]] = field(default_factory=dict)
    lost: int | None = None
    why: str = ""


def run_cells(jobs: Sequence[Job]) -> Run:
    with tempfile.TemporaryDirectory(prefix="cards-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        notebook, log, said = folder / "work" / "work.ipynb", folder / "log", folder / "said"
        notebook.parent.mkdir()
        notebook.write_text(json.dumps(_notebook(jobs)), encoding="ascii")
        log.touch()
        command = [sys.executable, "-P", "-m", "cards.grading._plugin", str(notebook), str(log)]
        with (
            said.open("wb") as errors,
            log.open(encoding="ascii") as events,
            subprocess.Popen(
                command,
                cwd=notebook.parent,
                env=_environment(folder),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            ) as pytest,
        ):
            watcher = _Watcher(jobs, pytest, events)
            try:
                run = watcher.watch()
            finally:
                watcher.kill_all()
        if run.lost is not None and not run.data:
            cause = said.read_text(errors="replace").strip().rpartition("\n")[2]
            raise CourseError(f"the grader's kernel did not start: {cause or run.why}")
        return run


def _notebook(jobs: Sequence[Job]) -> dict[str, Any]:
    blank: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [{**blank, "metadata": {"again": job.again}, "source": job.source} for job in jobs]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def _environment(folder: Path) -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "JUPYTER"))}
    return {
        **kept,
        "PYTHONPATH": str(Path(cards.__file__).parent.parent),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "IPYTHONDIR": str(folder / "ipython"),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(folder)),
    }


class _Watcher:
    """Nbval notices a dead or deaf kernel only after a long timeout, so this watches it."""

    def __init__(self, jobs: Sequence[Job], pytest: subprocess.Popen[bytes], log: IO[str]) -> None:
        self._jobs, self._pytest, self._log = jobs, pytest, log
        self._top = psutil.Process(pytest.pid)
        self._family: set[psutil.Process] = set()
        self._kernel: psutil.Process | None = None
        self._run, self._unread = Run(), ""
        self._current, self._since, self._used = 0, time.monotonic(), 0.0

    def watch(self) -> Run:
        while True:
            ended = self._pytest.poll() is not None
            self._read()
            if len(self._jobs) - 1 in self._run.data:
                return self._run
            if why := ("ended the kernel" if ended else self._trouble()):
                self._run.lost, self._run.why = self._current, why
                return self._run
            time.sleep(0.02)

    def kill_all(self) -> None:
        self._look()
        for process in [self._top, *self._family]:
            with suppress(psutil.Error):
                process.kill()

    def _read(self) -> None:
        *lines, self._unread = (self._unread + self._log.read()).split("\n")
        for event in map(json.loads, lines):
            if "finished" in event:
                self._run.data[event["finished"]] = event["data"]
                if event["error"]:
                    self._run.errors[event["finished"]] = event["error"]
            else:
                with suppress(psutil.Error):
                    self._kernel = self._kernel or psutil.Process(event["kernel"])
                self._current = event["started"]
                self._since, self._used = time.monotonic(), self._look()[0]

    def _alive(self) -> bool:
        with suppress(psutil.Error):
            return self._kernel is not None and self._kernel.status() != psutil.STATUS_ZOMBIE
        return False

    def _trouble(self) -> str:
        waited = time.monotonic() - self._since
        if self._kernel is None:
            return "it took too long" if waited > _STARTUP_SECONDS else ""
        (seconds, memory), limit = self._look(), self._jobs[self._current].seconds
        if not self._alive():
            return "ended the kernel"
        if memory > MOST_MEMORY:
            return f"used more than {MOST_MEMORY // 10**6:,} MB of memory"
        if seconds - self._used > limit or waited > _PATIENCE * limit:
            return f"ran for more than {limit:g} seconds"
        return ""

    def _look(self) -> tuple[float, int]:
        """The processor time and the memory of the kernel and whatever it has started."""
        with suppress(psutil.Error):
            self._family |= set(self._top.children(recursive=True))
        seconds, memory = 0.0, 0
        for process in self._family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        return seconds, memory
