"""Fetches Deno, Pyodide and wheels, each checked against its hash, into a folder that is kept."""

import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from course_engine.course import CourseError
from course_engine.support.pip import run_pip

# Its makers publish it as a wheel for each system.
DENO = """deno==2.9.9
    --hash=sha256:11b9e12f11afccf78349357ac350db09f48e0c2573a81cc917e8557b513a3c71
    --hash=sha256:587a79f0ea985e6515b4955c6cb03afd634ee7c4e4ac9eca068dc5b37bd0e69b
    --hash=sha256:f693a51b9181a30ec4d5c93dbe56783663a0557ba2c7cba45115cbf35d1d48bc
    --hash=sha256:f7ecb463b29d75a766566ef8cb70b1c0ca22985c99e6039fcf1155157eaf3cd1
    --hash=sha256:76e2b0446b16010c93a6e21c7f690d6111056e9f072bcb2dc21731fe1654d22b"""
PYODIDE = "pyodide@314.0.8"  # the one that jupyterlite-pyodide-kernel was built for
_PYODIDE_FILES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
_FOR_PYODIDE = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
_PROGRAM = "deno.exe" if os.name == "nt" else "deno"


def kept(kind: str, recipe: object, make: Callable[[Path, Path], None]) -> Path:
    """Return the folder for this recipe. The first time, `make(folder, scratch)` fills it."""
    folder = _folder_for(kind, recipe)
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        FileLock(folder.with_suffix(".lock")),
        tempfile.TemporaryDirectory(dir=folder.parent) as work,
    ):
        if not folder.is_dir():  # or another process has just made it
            (done := Path(work, "done")).mkdir()
            make(done, Path(work))
            done.rename(folder)
    return folder


def is_kept(kind: str, recipe: object) -> bool:
    return _folder_for(kind, recipe).is_dir()


def _folder_for(kind: str, recipe: object) -> Path:
    cache = os.environ.get("CARDS_CACHE") or user_cache_path("cards-course")
    return Path(cache, f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}").resolve()


def deno() -> Path:
    """Return the path of the Deno program."""

    def fetch(done: Path, work: Path) -> None:
        emulated = ["--platform", "win_amd64"] if sysconfig.get_platform() == "win-arm64" else []
        with zipfile.ZipFile(_download([DENO], emulated, work)[0]) as wheel:
            name = next(name for name in wheel.namelist() if name.endswith(f"scripts/{_PROGRAM}"))
            (done / _PROGRAM).write_bytes(wheel.read(name))
        (done / _PROGRAM).chmod(0o755)

    return kept("deno", DENO, fetch) / _PROGRAM


def run_script(doing: str, script: Path, arguments: Sequence[str | Path], work: Path) -> None:
    """Run one of our own scripts, which may read and write files."""
    options = ["--no-config", "--no-lock", "--no-prompt", "--allow-read", "--allow-write"]
    _run_deno(doing, ["run", *options, script, *arguments], work)


def _run_deno(doing: str, arguments: Sequence[str | Path], work: Path) -> None:
    """Run Deno, which keeps nothing outside `work`."""
    settings = {"DENO_DIR": str(work / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    environment = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, **settings}
    run = subprocess.run([deno(), *arguments], cwd=work, env=environment, capture_output=True)
    if run.returncode:
        said = re.sub(
            r"(?m)^    at .*", "", run.stderr.decode(errors="replace")
        )  # no JavaScript stack
        raise CourseError(f"{doing} failed ({_ending(said)})")


def fetch_pyodide(done: Path, work: Path) -> None:
    options = ["--no-config", "--no-lock", "--node-modules-dir=none", "--entrypoint"]
    _run_deno("fetching Pyodide", ["install", *options, f"npm:{PYODIDE}"], work)
    (package,) = (work / "deno/npm").rglob(PYODIDE.replace("@", "/"))  # under the registry's name
    for name, digest in _PYODIDE_FILES.items():
        content = (package / name).read_bytes()
        if hashlib.sha256(content).hexdigest() != digest:
            raise CourseError(f"what came as {PYODIDE} is not what was published")
        (done / name).write_bytes(content)


def fetch_wheels(requirements: Sequence[str], work: Path) -> list[Path]:
    """Return the wheels for Pyodide. Pip checks any hash that a requirement gives."""
    return _download(requirements, _FOR_PYODIDE, work)


def _download(requirements: Sequence[str], options: list[str], work: Path) -> list[Path]:
    folder = Path(tempfile.mkdtemp(dir=work))
    lines = [" ".join(each.split()) for each in requirements]
    (listing := folder / "wanted.txt").write_text("\n".join(lines), encoding="utf-8")
    what = lines[0].partition("=")[0] + (" and others" if lines[1:] else "")
    arguments = ["download", *options, "--dest", str(folder), "-r", str(listing)]
    if fault := run_pip(*arguments, words=f"Fetching {what}, once"):
        raise CourseError(f"fetching {what} failed ({_ending(fault)})")
    return sorted(folder.glob("*.whl"))


def _ending(said: str) -> str:
    return " ".join(said.split())[-300:]
