"""Makes JupyterLite's kernel do what the course expects of Jupyter's."""

import importlib
import random
import re
import sys
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from course_engine.checking.in_kernel import watch_cells
from course_engine.guard import tick, ticking
from course_engine.wasm.libraries import GROUPS, UnpackOnImport

_POLL_SECONDS = 0.7  # between looks for an interrupt, each of which is a request to the page
_NAP_SECONDS = 0.1
_MOST_WRITES = 3000
_CUT_OFF = "\n[No more of this cell's printing is shown. If it never ends, press the ■ button.]\n"


def adapt() -> None:
    """Give the kernel lazy libraries, explained errors, interrupts, and a limit on printing."""
    shell: Any = get_ipython()
    kernel = shell.kernel
    run = shell.kernel.run
    sys.meta_path.append(UnpackOnImport(GROUPS, _download))
    time.sleep = _in_naps(time.sleep)
    shell.Completer.use_jedi = False  # which is most of IPython's size, and is left out
    type(shell).parent_header = property(lambda _: kernel.get_parent())
    watch_cells()

    printing = _Printing()

    async def run_cell(code: str) -> dict[str, Any]:
        printing.begin()
        if re.search(r"(?m)^\s*[%!]pip\b", code):
            words = "Nothing can be installed on this site. It has all that the course needs."
            return {"status": "error", "ename": "pip", "evalue": words, "traceback": [words]}
        try:
            with ticking(_Interrupts(kernel.get_parent()["header"]["session"]).poll):
                reply: dict[str, Any] = await run(code)
        except KeyboardInterrupt:  # just outside the cell's own code; the page still needs a reply
            return {"status": "error", "ename": "KeyboardInterrupt", "evalue": "", "traceback": []}
        if reply["status"] == "ok" or not shell.last_execution_result.success:
            return reply
        # An error that has been excused is shown, but does not stop Run All.
        kinds = "application/vnd.jupyter.stderr", "text/plain"
        display(dict.fromkeys(kinds, "\n".join(reply["traceback"])), raw=True)
        return {"status": "ok", "payload": reply["payload"]}

    kernel.run = run_cell


def resume() -> None:
    """Finish starting a kernel that has been restored from the image."""
    random.seed()  # or every student would get the same shuffles
    sys.path[:] = [*filter(None, sys.path), ""]  # the student's folder is slow to search, so last


def _in_naps(sleep: Callable[[float], None]) -> Callable[[Any], None]:
    """Return a `sleep` that can be stopped. Pyodide delivers no signal during its own."""

    @wraps(sleep)
    def stoppable(seconds: float, /) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            sleep(min(left, _NAP_SECONDS))
            tick()

    return stoppable


def _download(name: str) -> bytes:
    js = importlib.import_module("js")
    pyodide = importlib.import_module("pyodide_js")
    request = js.XMLHttpRequest.new()
    request.open("GET", pyodide.lockfileBaseUrl + name, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except importlib.import_module("pyodide.ffi").JsException:
        raise ImportError(f"{name} could not be fetched. Check your network.") from None
    if request.status != 200:
        raise ImportError(f"{name} is not on the course's site now. Reload the page.")
    return bytes(request.response.to_bytes())


class _Printing:
    """Limits a cell's printing. The page draws each write, so an endless loop would freeze it."""

    def __init__(self) -> None:
        self._writes = 0
        kind: Any = importlib.import_module("pyodide_kernel.display").LiteStream
        write = kind.write

        def limited(stream: object, text: str) -> None:
            self._writes += 1
            if self._writes <= _MOST_WRITES:
                write(stream, text if self._writes < _MOST_WRITES else _CUT_OFF)

        kind.write = limited

    def begin(self) -> None:
        self._writes = 0


class _Interrupts:
    """Polls for the file that publish/site/page/plugin.js makes when the ■ button is pressed."""

    def __init__(self, session: str) -> None:
        self._file = Path(f"/drive/.interrupt-{session}")
        self._polled = time.monotonic()

    def poll(self) -> None:
        if time.monotonic() - self._polled > _POLL_SECONDS:
            self._polled = time.monotonic()
            if self._file in self._file.parent.glob(".interrupt-*"):  # a listing is never cached
                self._polled += 2  # time to report it
                raise KeyboardInterrupt
