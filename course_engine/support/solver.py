"""Finds OR-Tools, or fetches it when it is first needed, since a first install leaves it out."""

import importlib
import importlib.util
import platform
import sys
import sysconfig
import tempfile
import threading
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from course_engine.course import CourseError
from course_engine.guard import IN_BROWSER
from course_engine.support.pip import run_pip

_PINS = Path(sys.prefix, "cards-solver.txt")  # the solver's packages, as start.py lists them
_OFFLINE = (
    "The solver, OR-Tools, has not been fetched yet, and pip cannot reach its packages. "
    "Go online, and run this again. It is a download of about 40 MB, once."
)
_fetching = threading.Lock()
_may_fetch = True


class NoSolver(CourseError, ImportError):
    """The solver cannot be had. The message names the cause, and is all that a notebook shows."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def need_solver() -> None:
    """Fetch the solver if that is still to do. Raises NoSolver if it cannot be had."""
    with _fetching:
        if not _is_installed():
            _fetch(_missing() if _may_fetch else [])
            importlib.invalidate_caches()
            if not _is_installed():
                raise NoSolver(why_no_solver())
    adapter = sys.modules.get("cpmpy.solvers.ortools")
    if adapter and not hasattr(adapter, "ort"):  # CPMpy looks for OR-Tools only as it loads
        importlib.reload(adapter)


def lack_of_solver() -> str:
    """Return why there is no solver, or '' if there is one. It tries the network only once."""
    return "" if _is_installed() else _first_try()


def solver_name() -> str:
    """Return CPMpy's name for the solver. WebAssembly has no OR-Tools, but it may have Z3."""
    return "z3" if IN_BROWSER else "ortools"


def _is_installed() -> bool:
    return not _missing() and importlib.util.find_spec(solver_name()) is not None


def _missing() -> list[str]:
    """Return the pins that are not installed. OR-Tools comes first, as it may have no build."""
    pins = _PINS.read_text(encoding="utf-8").split() if _PINS.exists() else []
    missing = [pin for pin in pins if not any(distributions(name=pin.partition("=")[0]))]
    return sorted(missing, key=lambda pin: not pin.startswith("ortools"))


@cache
def _first_try() -> str:
    try:
        need_solver()
    except NoSolver as error:
        return str(error)
    return ""


def never_fetch_solver() -> None:
    """Stop this process from fetching the solver. The grader's kernel has limited time."""
    global _may_fetch
    _may_fetch = False


def why_no_solver() -> str:
    """Return what to tell somebody on this machine who has no solver."""
    if IN_BROWSER:
        return (
            "The solver, OR-Tools, does not run in a browser. To run it, download this notebook, "
            "and open it in the course installed on a computer."
        )
    if sys.version_info >= (3, 15) or sysconfig.get_platform() == "win-arm64":
        return _no_build()
    if _PINS.exists():
        return "The solver, OR-Tools, is not installed yet. Run `cards install-solver`, online."
    return "The solver, OR-Tools, is not installed. Run `pip install cpmpy ortools`."


def _no_build() -> str:
    machine = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    other = "Python 3.14 for x64" if sysconfig.get_platform() == "win-arm64" else "Python 3.14"
    advice = f"Install {other}, delete `.venv`, and start with that."
    if sys.version_info < (3, 15) and sysconfig.get_platform() != "win-arm64":
        advice = "Use another computer for those, or Google Colab."
    return (
        f"The solver, OR-Tools, has no build for {machine}. "
        f"Only the notebooks that solve constraints need it. {advice}"
    )


def _fetch(pins: list[str]) -> None:
    for pin in pins:
        if not run_pip("install", "--no-compile", pin, words=f"Fetching the solver, once: {pin}"):
            continue
        with tempfile.TemporaryDirectory() as folder:  # every machine can have this tiny package
            is_online = not run_pip("download", "--no-cache-dir", "--dest", folder, "six")
            has_build = is_online and not run_pip("download", "--dest", folder, pin)
        if has_build:
            raise NoSolver(f"The solver could not be installed in {sys.prefix}. Is the disk full?")
        raise NoSolver(_no_build() if is_online else _OFFLINE)
