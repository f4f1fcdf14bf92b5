"""Starts the process that holds the kernel, talks to it, measures it and ends it."""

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
from enum import StrEnum
from pathlib import Path
from typing import IO

import psutil

from course_engine.sandbox.bubblewrap import confining_command, environment
from course_engine.sandbox.webassembly import deno_command, deno_environment
from course_engine.worker.protocol import Message

FORKS = sys.platform == "linux"
LONGEST_MESSAGE = 2 * 10**6


class Sandbox(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    WEBASSEMBLY = "WebAssembly"
    NONE = "none"


class Worker:
    """Our end of a kernel's process, which is ended when this is dropped.

    Where the process forks a kernel for each notebook, it can be used again.
    """

    def __init__(self, kind: Sandbox, hidden: Sequence[str]) -> None:
        self.kind = kind
        self._hidden = hidden
        self._forks = FORKS and kind != Sandbox.WEBASSEMBLY
        scratch = None if kind == Sandbox.BUBBLEWRAP else tempfile.mkdtemp(prefix="cards-")
        mode = "fork" if self._forks else "once"
        command = [sys.executable, "-P", "-m", "course_engine.worker", mode]
        folder = scratch and Path(scratch)
        variables = environment(scratch)
        if scratch is None:
            command = [*confining_command(hidden), *command]
        elif kind == Sandbox.WEBASSEMBLY:
            command, folder = deno_command()
            variables = deno_environment(scratch)
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the supervisor
        )
        self._top = psutil.Process(self._process.pid)
        self._servers = (kind == Sandbox.BUBBLEWRAP) + self._forks  # the processes above a kernel
        self._family: dict[psutil.Process, None] = {}
        self._messages: queue.Queue[tuple[Message, int]] = queue.Queue(100)
        self._said: list[bytes] = []
        readers = (
            (_read_messages, self._process.stdout, self._messages),
            (_read_last, self._process.stderr, self._said),
        )
        for read, *arguments in readers:
            threading.Thread(target=read, args=arguments, daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self._family, scratch)

    def suits(self, kind: Sandbox, hidden: Sequence[str]) -> bool:
        return (self.kind, self._hidden) == (kind, hidden) and self._process.poll() is None

    def start_kernel(self, modules: Sequence[str]) -> None:
        if self._forks:
            self.send(json.dumps(modules))

    def send(self, line: str) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has died, which the watcher will hear
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def receive(self, seconds: float) -> tuple[Message | None, int]:
        """Return the next message and its size, or None if there is none within `seconds`."""
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return None, 0

    def said(self) -> str:
        return b"".join(self._said).decode(errors="replace").strip()

    def find_processes(self) -> None:
        """Note the kernel's processes. This is slower than measuring those that are known."""
        with suppress(psutil.Error):
            everything = [self._top, *self._top.children(recursive=True)]
            self._family.update(dict.fromkeys(everything[self._servers :]))

    def usage(self) -> tuple[float, int, int]:
        """Return the processor time, the memory and the number of the kernel's processes."""
        seconds = 0.0
        sizes = []
        for process in list(self._family):
            try:
                seconds += sum(process.cpu_times()[:4])
                sizes.append(process.memory_info().rss)
            except psutil.Error:
                del self._family[process]
        return seconds, sum(sizes), len(sizes)

    def end_kernel(self) -> bool:
        """End the kernel, and return whether the worker is fit for another."""
        if self._forks:
            self._said.clear()
            self.send("")
            message, _ = self.receive(10)
            deadline = time.monotonic() + 1
            while message and "ready" in message and time.monotonic() < deadline:
                if self._said and self.said() == message["ready"]:
                    self._family.clear()
                    return True
                time.sleep(0.001)  # for the other pipe's reader
        self.close()
        return False


def _read_messages(stream: IO[bytes], messages: queue.Queue[tuple[Message, int]]) -> None:
    with stream, suppress(queue.Full):
        while line := stream.readline(LONGEST_MESSAGE):
            message: object = {}  # for whatever is not one, since its size still counts
            with suppress(ValueError, RecursionError):
                message = json.loads(line)
            if line.strip():
                messages.put((message if isinstance(message, dict) else {}, len(line)), timeout=600)
        messages.put(({"ended": True}, 0), timeout=600)


def _read_last(stream: IO[bytes], last: list[bytes]) -> None:
    """Keep the last line that is not indented. Python and Deno both indent their stacks."""
    with stream:
        while line := stream.readline(500):
            last[:] = [line] if line[:1].strip() else last


def _end(
    worker: subprocess.Popen[bytes], family: dict[psutil.Process, None], scratch: str | None
) -> None:
    if worker.poll() is None:
        with suppress(psutil.Error):
            family.update(dict.fromkeys(psutil.Process(worker.pid).children(recursive=True)))
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    worker.kill()
    worker.wait()
    with suppress(OSError):
        assert worker.stdin
        worker.stdin.close()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
