"""Whether OR-Tools is here. A light start leaves it out, to be fetched when it is first needed."""

import importlib
import importlib.util
import platform
import re
import subprocess
import sys
import sysconfig
import threading
from functools import cache
from pathlib import Path

from cards._ticks import IN_BROWSER
from cards.course import CourseError

_WAITING = Path(sys.prefix, "cards-solver.txt")  # what start.py has left out, OR-Tools last
_fetching = threading.Lock()
_may_fetch = True


class NoSolver(CourseError, ImportError):
    """Its message names the cause, and is all that a notebook shows."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def need_solver() -> None:
    """Fetches the solver if that is still to do. Raises NoSolver if it cannot be had."""
    with _fetching:
        if _may_fetch and _WAITING.exists():
            _fetch(_WAITING.read_text(encoding="utf-8").splitlines())
            _WAITING.unlink(missing_ok=True)
            importlib.invalidate_caches()
    if not importlib.util.find_spec("ortools"):
        raise NoSolver(why_no_solver())


def lack_of_solver() -> str:
    """Why there is no solver, or nothing if there is one. It tries the network only once."""
    return "" if importlib.util.find_spec("ortools") and not _WAITING.exists() else _first_try()


@cache
def _first_try() -> str:
    try:
        need_solver()
    except NoSolver as error:
        return str(error)
    return ""


def never_fetch_solver() -> None:
    """For the grader's kernel, whose time is limited."""
    global _may_fetch
    _may_fetch = False


def why_no_solver() -> str:
    if IN_BROWSER:
        return (
            "The solver, OR-Tools, does not run in a browser. To run it, download this notebook, "
            "and open it in Google Colab or in the course installed on a computer."
        )
    if sys.version_info >= (3, 15):
        return _no_build("Install Python 3.14, delete `.venv`, and start with that.")
    if sysconfig.get_platform() == "win-arm64":
        return _no_build("Install Python for x64, delete `.venv`, and start with that.")
    if _WAITING.exists():
        return "The solver, OR-Tools, is not installed yet. Run `cards install-solver`, online."
    return "The solver, OR-Tools, is not installed. Run `pip install cpmpy ortools`."


def _no_build(advice: str) -> str:
    machine = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    return f"The solver, OR-Tools, has no build for {machine}. Only lesson 9 needs it. {advice}"


def _fetch(pins: list[str]) -> None:
    """The first pin is plain Python, which every machine can run. So it tests the network."""
    if not _pip(pins[0], "--force-reinstall", "--no-cache-dir"):
        raise NoSolver(
            "The solver, OR-Tools, could not be fetched, because pip cannot reach its packages. "
            "Go online, and run this again. It is a download of about 40 MB, once."
        )
    for pin in reversed(pins[1:]):
        if _pip(pin):
            continue
        if not _pip(pins[0], "--force-reinstall", "--no-cache-dir"):
            raise NoSolver("The network failed while OR-Tools was being fetched. Run this again.")
        advice = f"If the disk is not full, use another Python, or Google Colab. ({pin})"
        raise NoSolver(_no_build(advice))


def _pip(pin: str, *options: str) -> bool:
    """Installs one package, with a bar that follows its download."""
    from tqdm import tqdm

    command = [sys.executable, "-m", "pip", "install", "--no-deps", "--only-binary=:all:", pin]
    command += ["--progress-bar=raw", "--retries=1", "--no-input", "--no-compile", *options]
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # a notebook shows that in red
    words = f"Fetching the solver, once: {pin.partition('=')[0]}"
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as pip,
        tqdm(desc=words, unit="B", unit_scale=True, file=file, ncols=90, delay=0.01) as bar,
    ):
        for line in pip.stdout or []:
            if progress := re.match(rb"Progress (\d+) of (\d+)", line):
                bar.total = int(progress[2])
                bar.update(int(progress[1]) - bar.n)
    return pip.returncode == 0
