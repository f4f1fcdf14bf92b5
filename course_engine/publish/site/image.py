"""Puts Python on the site: Pyodide, the libraries, and the image from which each kernel starts."""

import json
import shutil
import tempfile
from pathlib import Path

from course_engine.course import LIBRARY
from course_engine.notebook.code import imported_by
from course_engine.notebook.reading import parse_notebook
from course_engine.publish.master import Files
from course_engine.support.files import write_whole
from course_engine.wasm.downloads import run_script
from course_engine.wasm.libraries import START

_SCRIPT = Path(__file__).with_name("image.mjs")


def add_python(folder: Path, runtime: Path, library: bytes, notebooks: Files) -> None:
    """Fill `folder`. The image has the zip `library` installed, and the notebooks' imports done."""
    in_the_image = shutil.ignore_patterns("python_stdlib.zip", f"{START}.zip")
    copy = Path(shutil.copytree(runtime, folder / runtime.name, ignore=in_the_image))
    lock = json.loads((copy / "pyodide-lock.json").read_bytes())
    write_whole(copy / "pyodide-lock.json", json.dumps(lock | {"packages": {}}))  # none to fetch
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        (work / "library.zip").write_bytes(library)
        paths = runtime, work / "library.zip", folder
        arguments: list[str | Path] = [*paths, *_library_modules(notebooks)]
        run_script("cards: starting the site's Python", _SCRIPT, arguments, work)


def _library_modules(notebooks: Files) -> list[str]:
    cells = [cell for name, data in notebooks.items() for cell in parse_notebook(name, data).cells]
    imported = {name for cell in cells if cell.is_code for name in imported_by(cell.source)}
    return sorted(name for name in imported if name.partition(".")[0] == LIBRARY)
