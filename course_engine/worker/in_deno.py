"""Starts the kernel in WebAssembly. image.mjs calls `load` once, and kernel.mjs calls `main`."""

import importlib
import site
import sys
import time
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from course_engine.worker.serving import do_without_a_screen, serve

# Which zip each module is in. They are large, and most exercises need none.
_ZIPS = {"numpy": "numpy", "cpmpy": "cpmpy", "packaging": "cpmpy", "z3": "z3"}


class _Unpacker:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in _ZIPS:
            return None
        with zipfile.ZipFile(Path("/zips", f"{_ZIPS[name]}.zip")) as archive:
            archive.extractall(site.getsitepackages()[0])
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def load() -> None:
    sys.path[:] = filter(None, sys.path)  # a file that a student writes is not a module
    sys.meta_path.append(_Unpacker())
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
