"""The options that several commands share."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable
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

# The commands that run a class's code, or ship the grader.
_GRADING_COMMANDS = ("accept", "autograder", "grade")


def _on_course_option(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder is not None:
        _use_course(context, folder, sys.argv[1:])


def _use_course(context: click.Context, folder: Path, arguments: list[str]) -> None:
    """Choose the course in `folder`. If it has code of its own, run the command there, and exit.

    An instructor's copy has its own checks, so its code must do the work.
    """
    course = find_course(folder)
    context.meta["course"] = course
    assert course.root
    package = _package_to_run(folder, course.settings.package)
    if package is None:
        return
    is_grading = _command_name(context, arguments) in _GRADING_COMMANDS
    if is_grading and _grader_version(course.root) < GRADER:
        raise CourseError(
            f"{folder}: this copy of the course has an earlier release's grader, whose marks "
            "cannot be trusted. Put your edits into a copy of this release, and give that with "
            "--course. CHANGELOG.md has the steps."
        )
    environment = {**os.environ, "PYTHONPATH": str(course.root)}
    command = [sys.executable, "-P", "-m", package, *arguments]
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child, which gets it too
    context.exit(subprocess.call(command, env=environment))


def _package_to_run(folder: Path, library_name: str) -> str | None:
    """Return the package in `folder` that has its command, or None if this process will do.

    It will do for its own course, and for a folder that holds only notebooks.
    """
    library = folder / library_name
    engine = folder / ENGINE.name
    if folder.samefile(ENGINE.parent) or library.resolve() == LIBRARY_FOLDER.resolve():
        return None
    # A link to this engine would serve this course, and not the one in the folder.
    has_engine = (engine / "__main__.py").is_file() and not engine.samefile(ENGINE)
    if has_engine and (folder / "course.toml").is_file():
        return ENGINE.name
    library_main = library / "__main__.py"
    if library_main.is_file() and ENGINE.name.encode() not in library_main.read_bytes():
        return library_name  # an earlier release, which is all in one package
    if has_engine or library_main.is_file() or library_name != LIBRARY:
        missing = "course.toml" if has_engine else f"{ENGINE.name}/"
        raise CourseError(
            f"{folder}: has code of its own, but no {missing}. Copy that in from the same release."
        )
    return None


def _command_name(context: click.Context, arguments: list[str]) -> str | None:
    """Return the name of the command, even if click has not read that far."""
    if context.parent:
        return context.command.name
    for before, word in pairwise(["", *arguments]):
        # Before the command's name, --course is the only option that takes a value.
        if before != "--course" and not word.startswith("-"):
            return word
    return None


def _grader_version(root: Path) -> int:
    """Return a copy's GRADER, without running its code. A copy with no engine has version 1."""
    file = root / ENGINE.name / "course.py"
    if not file.is_file():
        return 1
    found = re.search(rb"(?m)^GRADER = (\d+)", file.read_bytes())
    return int(found[1]) if found else 1


course_option = click.option(
    "--course",
    metavar="DIR",
    type=Path,
    expose_value=False,
    callback=_on_course_option,
    help="Use an instructor's edited copy of the course.",
)


def chosen_course() -> Course:
    """Return the course that --course named, or else the one that came with this engine."""
    course: Course | None = click.get_current_context().meta.get("course")
    return course or find_course()


def course_of_results(folder: Path, insist: bool = False) -> tuple[Course, bool]:
    """Return the course that `folder` was graded with, and whether --course has ever named it.

    With `insist`, refuse to guess, and go on in that course's own code if it has any.
    """
    from course_engine.record.record import recorded_course

    context = click.get_current_context()
    if "course" in context.meta:
        return chosen_course(), True
    recorded = recorded_course(folder)
    root = Path(recorded.root or ENGINE)
    is_chosen = recorded.chosen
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
    """Add --port and --no-browser to a command that serves pages."""
    port = click.option(
        "--port", metavar="N", type=click.IntRange(1, 65535), help="Serve on this port."
    )
    no_browser = click.option(
        "--no-browser", is_flag=True, help="Print the address and open nothing."
    )
    return port(no_browser(command))


def work_options(command: _Command) -> _Command:
    """Add --jobs and --scheduler to a command that works on many items."""
    jobs = click.option(
        "--jobs", metavar="N", type=click.IntRange(1, 256), help="Cores to use. All by default."
    )
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
    return jobs(scheduler(command))
