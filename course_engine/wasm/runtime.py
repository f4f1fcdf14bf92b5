"""Puts Pyodide and some libraries in a folder, with the libraries compiled to byte code."""

import shutil
import time
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from course_engine.course import code_files
from course_engine.support.files import library_hash
from course_engine.wasm.downloads import (
    DENO,
    PYODIDE,
    fetch_pyodide,
    fetch_wheels,
    is_kept,
    kept,
    run_script,
)

_COMPILER = Path(__file__).with_name("compile.mjs")
_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Runtime:
    """Each of the `groups` of requirements becomes one zip. `wheels` are more for some groups."""

    groups: Mapping[str, Sequence[str]]
    wheels: Mapping[str, Sequence[Path]] = field(default_factory=dict)

    def is_fetched(self) -> bool:
        return is_kept("deno", DENO) and is_kept("python", self._recipe())

    def folder(self) -> Path:
        """Return the folder with Pyodide's files and the zips, which is fetched if need be."""
        return kept("python", self._recipe(), self._fetch)

    def image(self, script: Path) -> Path:
        """Return the file that `script PYODIDE ZIP OUT` makes from the course's byte code."""

        def make(done: Path, work: Path) -> None:
            for name, path in code_files().items():
                (copy := work / "groups/course" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
            _compile(self.folder(), work, work)
            paths = [self.folder(), work / "course.zip", done / "image"]
            run_script("loading the library", script, paths, work)
            for old in work.parent.glob("library-*/"):  # each edit of the checks leaves one
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)

        return kept("library", [self._recipe(), library_hash()], make) / "image"

    def _recipe(self) -> object:
        names = sorted(wheel.name for wheels in self.wheels.values() for wheel in wheels)
        return PYODIDE, dict(self.groups), names, _COMPILER.read_text(encoding="utf-8")

    def _fetch(self, done: Path, work: Path) -> None:
        title = "Preparing Python for WebAssembly, once"
        with tqdm(desc=title, total=len(self.groups) + 2, leave=False, disable=None) as bar:
            fetch_pyodide(done, work)
            shutil.unpack_archive(done / "python_stdlib.zip", work / "groups/python_stdlib")
            bar.update()
            for group, requirements in self.groups.items():
                for wheel in [*fetch_wheels(requirements, work), *self.wheels.get(group, ())]:
                    with zipfile.ZipFile(wheel) as archive:
                        archive.extractall(work / "groups" / group)
                bar.update()
            _compile(done, work, done)


def _compile(pyodide: Path, work: Path, out: Path) -> None:
    """Write a zip in `out` for each folder in `work/groups`."""
    run_script("compiling the libraries", _COMPILER, [pyodide, work / "groups", out], work)
