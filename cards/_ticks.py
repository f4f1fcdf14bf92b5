"""A timer for Python in a browser, which has neither threads nor alarms."""

import importlib
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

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


@contextmanager
def ticking(listener: Callable[[], None]) -> Iterator[None]:
    """Within the block, `listener` is called ten times a second. It may raise an exception."""
    _start()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@cache
def _start() -> None:
    def tick(*_: object) -> None:
        for listener in _listeners:
            listener()

    signal.signal(signal.SIGALRM, tick)
    buffer = importlib.import_module("pyodide.code").run_js(_BUFFER)(int(signal.SIGALRM))
    importlib.import_module("pyodide_js").setInterruptBuffer(buffer)
