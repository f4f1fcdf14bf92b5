"""The options that several commands share."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from cards._support import PACKAGE
from cards.course import Course, find_course

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _remember_course(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder is None:
        return
    course = context.meta["course"] = find_course(folder)
    assert course.root
    theirs = course.root / "cards"
    if (theirs / "__main__.py").is_file() and not theirs.samefile(PACKAGE):
        # An instructor's copy has its own checks, so its library must do the work. Copies of
        # every release have this file, whatever else has moved.
        environment = {**os.environ, "PYTHONPATH": str(course.root)}
        command = [sys.executable, "-P", "-m", "cards", *sys.argv[1:]]
        context.exit(subprocess.call(command, env=environment))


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


def server_options(command: _Command) -> _Command:
    port = click.option("--port", type=click.IntRange(1, 65535), help="Serve on this port.")
    quiet = click.option("--no-browser", is_flag=True, help="Print the address and open nothing.")
    return port(quiet(command))


def work_options(command: _Command) -> _Command:
    jobs = click.option("--jobs", type=click.IntRange(1, 256), help="Cores to use. All by default.")
    cluster = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
    return jobs(cluster(command))
