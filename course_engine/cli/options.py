"""The options that several commands share."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import click

from course_engine.course import (
    ENGINE,
    GRADER,
    LIBRARY,
    LIBRARY_FOLDER,
    Course,
    CourseError,
    find_course,
)

_Command = TypeVar("_Command", bound=Callable[..., Any])
_GRADING = (
    "accept",
    "autograder",
    "grade",
)  # the commands that run a class's code, or ship the grader


def _remember_course(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder is not None:
        _use_course(context, folder, sys.argv[1:])


def _use_course(context: click.Context, folder: Path, arguments: list[str]) -> None:
    course = context.meta["course"] = find_course(folder)
    assert course.root
    theirs = course.root / LIBRARY
    if (theirs / "__main__.py").is_file() and not theirs.samefile(LIBRARY_FOLDER):
        if _command_of(context, arguments) in _GRADING and _grader_in(course.root) < GRADER:
            raise CourseError(
                f"{folder}: this copy of the course has an earlier release's grader, whose marks "
                "cannot be trusted. Put your edits into a copy of this release, and give that with "
                "--course. CHANGELOG.md has the steps."
            )
        # An instructor's copy has its own checks, so its library must do the work. Copies of
        # every release have this file, whatever else has moved.
        environment = {**os.environ, "PYTHONPATH": str(course.root)}
        command = [sys.executable, "-P", "-m", LIBRARY, *arguments]
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for that, which gets it too
        context.exit(subprocess.call(command, env=environment))


def _command_of(context: click.Context, arguments: list[str]) -> str | None:
    """Before the command's name, `--course` is the only option that takes a value."""
    if context.parent:
        return context.command.name
    words = (word for before, word in pairwise(["", *arguments]) if before != "--course")
    return next((word for word in words if not word.startswith("-")), None)


def _grader_in(root: Path) -> int:
    """Return the number of a copy's grader. A copy with no engine has the first."""
    file = root / ENGINE.name / "course.py"
    found = re.search(rb"(?m)^GRADER = (\d+)", file.read_bytes()) if file.is_file() else None
    return int(found[1]) if found else 1


course_option = click.option(
    "--course",
    metavar="DIR",
    type=Path,
    expose_value=False,
    callback=_remember_course,
    help="Use an instructor's edited copy of the course.",
)


def chosen_course() -> Course:
    course: Course | None = click.get_current_context().meta.get("course")
    return course or find_course()


def course_of_results(folder: Path, insist: bool = False) -> tuple[Course, bool]:
    """The course that the folder was graded with, and whether an instructor has named it.

    With `insist`, the command stops if it could only guess, and may go on in that course's code.
    """
    from course_engine.record.record import Record

    context = click.get_current_context()
    recorded = dict[str, Any]()
    if "course" in context.meta:
        return chosen_course(), True
    with suppress(CourseError):  # a new folder, or one whose fault will be reported
        recorded = Record.open(folder).course
    root = Path(recorded.get("root") or ENGINE)
    is_chosen = bool(recorded.get("chosen"))
    is_there = (root / "notebooks").is_dir()
    ours = find_course()
    if is_there and (is_chosen or root == ours.root):
        if insist:
            _use_course(context, root, ["--course", str(root), *sys.argv[1:]])
        return find_course(root), is_chosen
    if insist and (is_chosen or is_there):
        where = f"{root}" if is_there else f"{root}, which has gone"
        raise CourseError(
            f"{folder}: was graded with the course in {where}; say which with --course"
        )
    return ours, False


def server_options(command: _Command) -> _Command:
    port = click.option("--port", type=click.IntRange(1, 65535), help="Serve on this port.")
    quiet = click.option("--no-browser", is_flag=True, help="Print the address and open nothing.")
    return port(quiet(command))


def work_options(command: _Command) -> _Command:
    jobs = click.option("--jobs", type=click.IntRange(1, 256), help="Cores to use. All by default.")
    cluster = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
    return jobs(cluster(command))
