"""Starts the kernel in WebAssembly. image.mjs calls `load` once, and kernel.mjs calls `main`."""

import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

from course_engine.wasm.libraries import SANDBOX_GROUPS, UnpackOnImport
from course_engine.worker.serving import do_without_a_screen, serve


def load() -> None:
    sys.path[:] = filter(None, sys.path)  # a file that a student writes is not a module
    sys.meta_path.append(
        UnpackOnImport(SANDBOX_GROUPS, lambda name: Path("/zips", name).read_bytes())
    )
    do_without_a_screen()
    importlib.import_module(f"{__package__}.kernel")


def main(
    read_line: Callable[[], str], write_line: Callable[[str], None], clock: Callable[[], float]
) -> None:
    """Serve one notebook.

    `clock` gives processor time. Pyodide's own would also count waiting for a busy machine.
    """
    time.process_time = clock
    serve(read_line, write_line)
