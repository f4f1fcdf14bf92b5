"""On Linux, starts pytest once, and forks a fresh copy of it and a kernel for each notebook.

Starting takes far longer than grading. The parent never reads a student's notebook, so no kernel
can inherit another's work.
"""

import ctypes
import gc
import importlib
import json
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from .plugin import RunNbval, rehearse, with_nbval
from .protocol import WRITABLE
from .server import Server

_WARM = [
    "cards.grading._worker.in_kernel", "nbval.plugin",
    "ipykernel.kernelapp", "ipykernel.ipkernel", "ipykernel.debugger", "IPython.core.magics",
    "IPython.extensions.storemagic", "jupyter_client.blocking", "jupyter_client.provisioning",
    "IPython.core.debugger", "IPython.core.oinspect", "IPython.core.completerlib",
    "IPython.core.logger", "tornado.platform.asyncio",
]  # fmt: skip
_MOST_DATA, _LARGEST_FILE, _MOST_THREADS = 4 * 10**9, 50 * 10**6, 256


class _ForkedKernel:
    """Stands in for the Popen of a kernel. It is forked before pytest has any threads."""

    stdin = stdout = stderr = None

    def __init__(self, server: Server, confined: bool) -> None:
        self._ended = False
        (waiting, self._start), (self._listening, listens) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.close(server.events)
                self._be_kernel(waiting, listens, confined)
            finally:
                os._exit(1)
        os.close(listens)

    def _be_kernel(self, waiting: int, listens: int, confined: bool) -> None:
        from ipykernel.kernelapp import IPKernelApp

        os.close(self._start)
        for stream in 0, 2:
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        _set_inspectable(True)
        limits = {resource.RLIMIT_DATA: _MOST_DATA, resource.RLIMIT_FSIZE: _LARGEST_FILE}
        limits |= {resource.RLIMIT_CORE: 0}
        # An earlier Linux would count the instructor's own processes too.
        if confined and [*map(int, re.findall(r"\d+", os.uname().release))] >= [5, 14]:
            limits[resource.RLIMIT_NPROC] = _MOST_THREADS
        for kind, most in limits.items():
            with suppress(ValueError):  # it is lower already
                resource.setrlimit(kind, (most, most))
        # The calls that led here must not leave less room for recursion than in a notebook.
        sys.setrecursionlimit(sys.getrecursionlimit() + len(list(traceback.walk_stack(None))))
        sys.argv = ["ipykernel_launcher", "-f", os.read(waiting, 4096).decode()]
        kernel: Any = IPKernelApp.instance(connection_file=sys.argv[-1], capture_fd_output=False)
        kernel.config.HistoryManager.enabled = False
        kernel.parse_command_line = lambda _: None  # which would take a sixth of the start
        kernel.initialize()
        os.close(listens)
        kernel.start()

    def begin(self, command: list[str]) -> "_ForkedKernel":
        os.write(self._start, command[command.index("-f") + 1].encode())
        os.read(self._listening, 1)  # a client that calls too early waits before it tries again
        return self

    def poll(self) -> int | None:
        try:
            self._ended = self._ended or os.waitpid(self.pid, os.WNOHANG)[0] != 0
        except ChildProcessError:
            self._ended = True
        return 1 if self._ended else None


def _set_inspectable(allowed: bool) -> None:
    """Whether another process of this user may trace this one, or open its pipes."""
    ctypes.CDLL(None).prctl(4, int(allowed), 0, 0, 0)  # PR_SET_DUMPABLE


def _fork_for_notebook(server: Server, run: RunNbval, confined: bool) -> None:
    folder = Path(tempfile.mkdtemp())
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            gc.enable()
            server.enter(folder)
            server.run_notebook(folder, run, _ForkedKernel(server, confined).begin)
        finally:
            os._exit(1)
    os.waitpid(child, 0)
    with suppress(ProcessLookupError):
        os.kill(-1 if confined else -child, signal.SIGKILL)  # -1 is all in the sandbox
    with suppress(ChildProcessError):
        while confined:
            os.wait()
    shutil.rmtree(folder, ignore_errors=True)


def _surroundings() -> object:
    """What one student's code could leave changed for the next."""
    limits = [resource.getrlimit(kind) for kind in range(16)]
    places = [(list(place.iterdir()), place.stat().st_mode) for place in map(Path, WRITABLE)]
    return limits, places, os.nice(0)


def _load(modules: list[str]) -> None:
    for name in modules:
        with suppress(Exception):  # the kernel will report it
            importlib.import_module(name)


def serve(server: Server) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _set_inspectable(False)
    gc.disable()  # this process makes little garbage, and its forks switch the collector on
    _load(_WARM)
    with_nbval(partial(_serve, server), server.tell)


def _serve(server: Server, run: RunNbval) -> None:
    # Bubblewrap makes the server process 1, which nothing inside the sandbox can kill.
    confined = os.getpid() == 1
    rehearse(run)
    while line := server.line():
        _load(json.loads(line))
        gc.freeze()
        before = confined and _surroundings()
        _fork_for_notebook(server, run, confined)
        if confined and _surroundings() != before:
            return  # the supervisor starts a new sandbox
        server.tell(ready=True)
