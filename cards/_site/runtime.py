"""Python for the browser: Pyodide and the libraries, fetched once and then kept."""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from cards.course import CourseError

_PYODIDE = "pyodide@314.0.8"  # the one that jupyterlite-pyodide-kernel was built for
_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
_PARTS = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
_TARGET = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
KERNEL = Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")

# Each group is one download for the student. A kernel starts with the first, and fetches another
# when it is imported. Versions are those of requirements.txt, unless they are given here.
GROUPS = {
    "start": [
        "anywidget", "asttokens", "comm", "executing", "ipython", "ipython-pygments-lexers",
        "ipywidgets", "micropip==0.11.1", "prompt-toolkit", "psygnal", "pure-eval", "pygments",
        "stack-data", "traitlets", "typing-extensions", "wcwidth",
    ],
    "numpy": ["numpy==2.6.0"],  # the first with a wheel for the browser
    "reading": ["beautifulsoup4", "ftfy", "soupsieve"],
    "locales": ["babel", "python-dateutil", "six"],
    "cpmpy": ["cpmpy", "packaging"],
}  # fmt: skip


def runtime(requirements: str, say: Callable[[str], None]) -> Path:
    """A folder with Pyodide's files, its lock file, and a zip for each of the GROUPS."""
    pinned = re.finditer(r"(?m)^([\w-]+)==\S+", requirements)
    pins = {pin[1]: pin[0] for pin in pinned}
    groups = {group: [pins.get(name, name) for name in names] for group, names in GROUPS.items()}
    kernels = [*KERNEL.glob("static/pypi/[ip]*.whl")]  # ipykernel, piplite and pyodide_kernel
    compiler = Path(__file__).with_name("compile.mjs")
    recipe = [_PYODIDE, groups, sorted(each.name for each in kernels), compiler.read_text("utf-8")]
    kept = user_cache_path("cards-course") / hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
    if kept.is_dir():
        return kept
    say("Fetching Python for the browser. This takes a minute or two, once.")
    kept.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        work, done = Path(scratch), Path(scratch, "done")
        _fetch_pyodide(work, done)
        for group, names in groups.items():
            wheels = _fetch_wheels(names, work / f"{group}-wheels")
            for wheel in [*wheels, *(kernels if group == "start" else [])]:
                with zipfile.ZipFile(wheel) as archive:
                    archive.extractall(work / "groups" / group)
        _run("Compiling the libraries", "node", compiler, done, work / "groups")
        if not kept.is_dir():  # another build may have got there first
            done.rename(kept)
    return kept


def _fetch_pyodide(work: Path, done: Path) -> None:
    _run("Fetching Pyodide", "npm", "pack", _PYODIDE, "--fetch-retries=0", folder=work)
    (packed,) = work.glob("*.tgz")
    if base64.b64encode(hashlib.sha512(packed.read_bytes()).digest()).decode() != _SHA512:
        raise CourseError(f"cards: what npm gave as {_PYODIDE} is not what was published")
    done.mkdir()
    with tarfile.open(packed) as archive:
        for name in *_PARTS, "pyodide-lock.json":
            member = archive.extractfile(f"package/{name}")
            assert member
            (done / name).write_bytes(member.read())


def _fetch_wheels(names: list[str], folder: Path) -> list[Path]:
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    _run("Fetching the libraries", *pip, *_TARGET, "--dest", folder, *names)
    return sorted(folder.glob("*.whl"))


def _run(doing: str, program: str, *arguments: str | Path, folder: Path | None = None) -> None:
    found = shutil.which(program)
    if found is None:
        raise CourseError(f"cards: site needs Node.js 20 or later, and {program} was not found")
    run = subprocess.run([found, *arguments], cwd=folder, capture_output=True)
    if run.returncode:
        said = " ".join(run.stderr.decode(errors="replace").split())[-400:]
        raise CourseError(f"cards: {doing} failed. The first build needs the network. {said}")
