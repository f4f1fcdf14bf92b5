"""Runs a student's code so that it always comes back, on any operating system."""

import ctypes
import importlib
import io
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from typing import Any, NoReturn, Self, TypeVar
from unittest.mock import patch

IN_BROWSER = sys.platform == "emscripten"

# As code runs, Pyodide keeps reading item 0 of its "interrupt buffer", and takes what it finds as
# a signal. This one answers SIGALRM ten times a second. Hearing of every jump and call through
# sys.monitoring works too, but makes a loop five times slower.
_BUFFER = """(signal) => {
  let reads = 0, last = 0;
  const due = () => ++reads % 8 === 0 && Date.now() - last >= 100 && (last = Date.now());
  return { get 0() { return due() ? signal : 0 }, set 0(_) {} };
}"""
_listeners: list[Callable[[], None]] = []

_T = TypeVar("_T")
SLOWER_IN_WEBASSEMBLY = 3  # how many times longer the same code may take
_SLOWER = SLOWER_IN_WEBASSEMBLY if IN_BROWSER else 1
_TICK = 0.1  # seconds


@contextmanager
def ticking(listener: Callable[[], None]) -> Iterator[None]:
    """Within the block, `listener` is called ten times a second. It may raise an exception."""
    _start_ticking()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def tick(*_: object) -> None:
    """Call each listener now."""
    for listener in _listeners:
        listener()


@cache
def _start_ticking() -> None:
    signal.signal(signal.SIGALRM, tick)
    buffer = importlib.import_module("pyodide.code").run_js(_BUFFER)(int(signal.SIGALRM))
    importlib.import_module("pyodide_js").setInterruptBuffer(buffer)


class TooLong(BaseException):
    """The code used up its time. Not an Exception, so `except Exception` cannot swallow it."""


class Guard:
    """Gives all the calls made through `run` one shared allowance of processor time.

    Processor time, because a busy machine is not the student's fault. What they print
    is kept in `printed`, up to a limit, and `input()` is refused. `per_call` also limits each.

    >>> with Guard() as guard:
    ...     guard.run(max, 3, 4)
    4
    """

    def __init__(self, seconds: float = 1.5, *, per_call: float | None = None) -> None:
        self._seconds_left = _SLOWER * seconds
        self._per_call = _SLOWER * (per_call or seconds)
        self._longest_wait = 4 * self._per_call  # for a call that sleeps and never works
        self._started: float | None = None
        self._waited = 0.0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._output = _Excerpt()
        self._patches = ExitStack()

    @property
    def printed(self) -> str:
        """The start of what the latest call printed."""
        return self._output.getvalue()

    def __enter__(self) -> Self:
        self._patches.enter_context(patch("builtins.input", _refuse_input))
        if IN_BROWSER:
            self._patches.enter_context(ticking(self._raise_if_overdue))
        else:
            threading.Thread(target=self._watch, args=[threading.get_ident()], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._patches.close()

    def run(self, function: Callable[..., _T], *arguments: Any) -> _T:
        """Call `function`, and raise TooLong inside it if the allowance runs out."""
        self._output = _Excerpt()
        start = time.process_time()
        with redirect_stdout(self._output), redirect_stderr(self._output):
            try:
                self._started = start
                self._waited = 0
                return function(*arguments)
            finally:
                with self._lock:
                    self._started = None
                self._seconds_left -= time.process_time() - start

    def _watch(self, thread: int) -> None:
        # Windows has neither fork nor SIGALRM, and a trace function never hears from
        # `while True: pass`. An exception sent from another thread works everywhere.
        while not self._closed.wait(_TICK):
            with self._lock:
                if self._is_overdue():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(TooLong)
                    )

    def _raise_if_overdue(self) -> None:
        """In a browser, this is called from within the running code."""
        if self._is_overdue():
            raise TooLong

    def _is_overdue(self) -> bool:
        """Count a tick, and return whether time is up. A busy machine slows the ticks too."""
        if self._started is None:
            return False
        worked = time.process_time() - self._started
        self._waited += _TICK
        is_stalled = self._waited > self._longest_wait and is_asleep(worked, self._waited)
        return worked > min(self._seconds_left, self._per_call) or is_stalled


def is_asleep(worked: float, waited: float) -> bool:
    """Whether so little processor time, in so long, means sleep and not just a busy machine."""
    return worked < waited / 100


class _Excerpt(io.StringIO):
    """Keeps the first few hundred characters, so a `print` in an endless loop does no harm."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 400 - self.tell())])
        return len(text)


def _refuse_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() cannot be used here, because nobody is there to type")
