"""Serves one notebook: requests come in as lines of JSON, and messages go out as such."""

import json
import os
import sys
from collections.abc import Callable

from course_engine.worker.protocol import Message, Send
from course_engine.worker.stand_ins import StandIn

_FOR_A_SCREEN = [
    "anywidget", "ipywidgets", "traitlets",
    "IPython", "IPython.core", "IPython.core.getipython", "IPython.display",
]  # fmt: skip


def do_without_a_screen() -> None:
    """Replace the widget libraries by stand-ins.

    Nothing is shown in a kernel, so the library's widgets need not be installed or loaded.
    """
    sys.modules.update({name: StandIn(name) for name in _FOR_A_SCREEN})  # type: ignore[misc]


def start_kernel(send: Send) -> Callable[[Message], None]:
    """Start a kernel in this process, and return the function that takes its requests."""
    from course_engine.worker.kernel import Kernel

    return Kernel(send).handle


def serve(read_line: Callable[[], str], write_line: Callable[[str], None]) -> None:
    """Answer requests until a blank line comes, or nothing more."""
    handle = start_kernel(lambda message: write_line(json.dumps(message)))
    while line := read_line().strip():
        handle(json.loads(line))


def private_pipes() -> tuple[int, int]:
    """Return standard input and output under new numbers, so that nothing else writes there."""
    pipes = os.dup(0), os.dup(1)
    for stream in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    return pipes


def serve_pipes(pipes: tuple[int, int]) -> None:
    with os.fdopen(pipes[0], encoding="ascii") as requests, os.fdopen(pipes[1], "w") as messages:
        serve(requests.readline, lambda line: print(line, file=messages, flush=True))
