"""On Linux, loads the library once, and forks a fresh kernel for each notebook.

Loading takes longer than grading. The parent reads only the names of modules to load, and never
a student's code, so no kernel can inherit another's work.
"""

import ctypes
import gc
import importlib
import json
import os
import re
import resource
import secrets
import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from course_engine.worker.protocol import WRITABLE
from course_engine.worker.serving import serve_pipes

_MOST_DATA = 4 * 10**9
_LARGEST_FILE = 50 * 10**6
_MOST_THREADS = 256
_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4


def serve_forks(pipes: tuple[int, int]) -> None:
    """Fork a kernel for each notebook.

    A notebook begins with a line that lists its modules, and ends with the message `ready`.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _prctl(_PR_SET_DUMPABLE, 0)  # so that no kernel can trace this process
    gc.disable()  # this process makes little garbage, and its forks switch the collector on
    # Bubblewrap makes this process 1, which nothing inside the sandbox can kill.
    confined = os.getpid() == 1
    if not confined:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    while line := _read_line(pipes[0]):
        for name in ["course_engine.worker.kernel", *json.loads(line)]:
            with suppress(Exception):  # the kernel will report it
                importlib.import_module(name)
        gc.freeze()
        before = confined and _surroundings()
        _run_kernel(pipes, confined)
        if confined and _surroundings() != before:
            return  # the supervisor starts a new sandbox
        # A kernel could write that message too, but it has no standard error to match it with.
        token = secrets.token_hex(8)
        os.write(2, f"{token}\n".encode())
        os.write(pipes[1], f"\n{json.dumps({'ready': token})}\n".encode())


def _read_line(pipe: int) -> bytes:
    """Read one line. Unbuffered, because the next line is for another process."""
    line = b""
    while (byte := os.read(pipe, 1)) not in (b"\n", b""):
        line += byte
    return line


def _run_kernel(pipes: tuple[int, int], confined: bool) -> None:
    folder = tempfile.mkdtemp()
    if (child := os.fork()) == 0:
        _be_kernel(pipes, folder, confined)
    os.waitpid(child, 0)
    with suppress(ProcessLookupError):
        os.kill(-1 if confined else -child, signal.SIGKILL)  # -1 is all in the sandbox
    with suppress(ChildProcessError):
        while confined:
            os.wait()
    shutil.rmtree(folder, ignore_errors=True)


def _be_kernel(pipes: tuple[int, int], folder: str, confined: bool) -> NoReturn:
    try:
        os.setsid()
        _prctl(_PR_SET_DUMPABLE, 1)  # or it could not be measured
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        os.dup2(1, 2)
        os.chdir(folder)
        os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "TEMP", "TMP"], folder))
        tempfile.tempdir = None
        _set_limits(confined)
        gc.enable()
        serve_pipes(pipes)
    finally:
        os._exit(0)


def _set_limits(confined: bool) -> None:
    limits = {resource.RLIMIT_DATA: _MOST_DATA, resource.RLIMIT_FSIZE: _LARGEST_FILE}
    limits |= {resource.RLIMIT_CORE: 0}
    # An earlier Linux would count the instructor's own processes too.
    if confined and [*map(int, re.findall(r"\d+", os.uname().release))] >= [5, 14]:
        limits[resource.RLIMIT_NPROC] = _MOST_THREADS
    for kind, most in limits.items():
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(kind, (most, most))


def _prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, int(value), 0, 0, 0)


def _surroundings() -> object:
    """Return what one student's code could leave changed for the next."""
    limits = [resource.getrlimit(kind) for kind in range(16)]
    places = [(list(place.iterdir()), place.stat().st_mode) for place in map(Path, WRITABLE)]
    return limits, places, os.nice(0)
