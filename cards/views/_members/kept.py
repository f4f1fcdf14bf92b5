"""The file in which a student's predictions outlive the kernel."""

import json
from collections.abc import Mapping
from pathlib import Path

from cards.members.costs import RATES
from course_engine.course import CourseError
from course_engine.support.files import read_bytes, write_whole
from course_engine.support.text import BY_A_NEWER_RELEASE
from course_engine.widgets.saved_file import notebook_path
from course_engine.widgets.view import ShownError

Guesses = Mapping[tuple[str, str], str | None]  # by structure and operation
_FORMAT = 1


def kept_file() -> Path:
    notebook = notebook_path()
    return (notebook.parent if notebook else Path.cwd()) / "predictions.json"


def kept(path: Path) -> Guesses:
    """Raises Problem for a file that it cannot use, so that `keep` leaves that file alone."""
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_bytes(path, 100_000))
        if stored["format"] > _FORMAT:
            raise ShownError(
                f"Your predictions are not kept: {path} was saved {BY_A_NEWER_RELEASE}."
            )
        if stored["format"] != _FORMAT:
            raise ValueError("no release wrote this format")
        return {(s, operation): rate for s, operation, rate in stored["rates"] if rate in RATES}
    except (CourseError, ValueError, KeyError, TypeError, RecursionError):
        raise ShownError(f"Your predictions are not kept: {path} is damaged. Delete it.") from None


def keep(path: Path, guesses: Guesses) -> None:
    """Adds to what is there, which another grid may have written."""
    rates = [[*cell, rate] for cell, rate in {**kept(path), **guesses}.items()]
    try:
        write_whole(path, json.dumps({"format": _FORMAT, "rates": rates}) + "\n")
    except OSError as error:
        raise ShownError(f"Your predictions are not kept: {path}: {error.strerror}.") from None
