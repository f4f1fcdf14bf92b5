"""Chooses the constraint solver, and fetches it when it is first needed.

It is OR-Tools where that can be had, and Z3 anywhere else. A first install has neither.
"""

import importlib
import importlib.util
import os
import platform
import sys
import sysconfig
import tempfile
from contextlib import nullcontext, suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from course_engine.course import CourseError
from course_engine.guard import IN_BROWSER
from course_engine.support.pip import run_pip

CPMPY = "cpmpy==1.1.1"
Z3 = "z3-solver>=4.15.4,<=5.3.3"  # the newest has no wheel for an older Linux on ARM
_PINS = Path(sys.prefix, "cards-solver.txt")  # OR-Tools' packages, as start.py lists them
_may_fetch = True


class NoSolver(CourseError, ImportError):
    """The solver cannot be had. The message names the cause, and is all that a notebook shows."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _NoBuild(NoSolver):
    """The network works, but the package has no wheel for this machine."""


@cache
def need_solver() -> str:
    """Load the solver, after fetching it if need be, and return CPMpy's name for it.

    Raises NoSolver if it cannot be had, and tries again when it is next called.
    """
    if not (IN_BROWSER or _has_or_tools() or importlib.util.find_spec("z3")):
        fetch_solver()
    if not _has_or_tools():
        _load("z3", Z3)
        return "z3"
    adapter = sys.modules.get("cpmpy.solvers.ortools")
    if adapter and not hasattr(adapter, "ort"):  # CPMpy looks for OR-Tools only as it loads
        importlib.reload(adapter)
    return "ortools"


def need_cpmpy() -> None:
    """Load CPMpy. Pip leaves it out where OR-Tools, which it requires, has no build."""
    _load("cpmpy", CPMPY)


def fetch_solver() -> str:
    """Fetch OR-Tools, or Z3 if this install cannot have that. Return the name of the one."""
    with suppress(_NoBuild):
        for pin in _missing():
            _fetch(pin)
    if _has_or_tools():
        return "OR-Tools"
    _load("z3", Z3)
    return "Z3"


def never_fetch_solver() -> None:
    """Stop this process from running pip. The grader's kernel has limited time."""
    global _may_fetch
    _may_fetch = False


def _has_or_tools() -> bool:
    return not _missing() and importlib.util.find_spec("ortools") is not None


def _missing() -> list[str]:
    """Return the pins that are not installed. OR-Tools comes first, as it may have no build."""
    pins = _PINS.read_text(encoding="utf-8").split() if _PINS.exists() else []
    missing = [pin for pin in pins if not any(distributions(name=pin.partition("=")[0]))]
    return sorted(missing, key=lambda pin: not pin.startswith("ortools"))


def _load(module: str, requirement: str) -> None:
    """Import the module. In a browser that fetches it, and elsewhere pip does."""
    if not IN_BROWSER and not importlib.util.find_spec(module):
        _fetch(requirement)
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise NoSolver(f"The solver could not be loaded, so this has not run. {error}") from None


def _fetch(requirement: str) -> None:
    """Install one package with pip, or raise NoSolver with the reason why not."""
    from filelock import FileLock

    if not _may_fetch or not importlib.util.find_spec("pip"):
        raise NoSolver(f'The solver needs "{requirement}". Install that, with --no-deps.')
    words = f"Fetching the solver, once: {requirement}"
    lock = FileLock(_PINS.with_suffix(".lock"))  # a grader's processes may all get here at once
    with lock if os.access(_PINS.parent, os.W_OK) else nullcontext():
        fault = run_pip("install", "--no-compile", requirement, words=words)
    importlib.invalidate_caches()
    if not fault:
        return
    with tempfile.TemporaryDirectory() as folder:  # every machine can have this tiny package
        if run_pip("download", "--no-cache-dir", "--dest", folder, "six"):
            raise NoSolver(
                "The solver has not been fetched yet, and pip cannot reach its packages. "
                "Go online, and run this again. It is a download of about 40 MB, once."
            )
        if run_pip("download", "--dest", folder, requirement):
            machine = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
            raise _NoBuild(
                f"The solver has no build for {machine}. "
                "Do this notebook on the course's site, or on another computer."
            )
    raise NoSolver(f"The solver could not be installed in {sys.prefix}. {' '.join(fault.split())}")
