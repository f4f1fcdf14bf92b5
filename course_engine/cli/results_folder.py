"""What the commands that work on a results folder share."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from course_engine.support.text import counted, printable

if TYPE_CHECKING:
    from course_engine.gradebook.gradebook import Gradebook
    from course_engine.gradebook.rows import Row

_Command = TypeVar("_Command", bound=Callable[..., Any])
folder_argument = click.argument("folder", metavar="DIR", type=Path)
as_option = click.option(
    "--as", "by", metavar="NAME", help="Who is deciding. By default, your login."
)


def class_options(command: _Command) -> _Command:
    roster = "The class list: a platform's export or a plain sheet. DIR remembers it."
    policy = "Due dates, the late penalty, extra credit and sheets of marks. DIR remembers it."
    for name, words in ("--policy", policy), ("--roster", roster):
        command = click.option(name, metavar="FILE", type=Path, help=words)(command)
    return command


def warn(*warnings: str) -> None:
    """Print each line to standard error."""
    for words in warnings:
        click.echo(printable(words), err=True)


def echo(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def open_gradebook(folder: Path) -> "Gradebook":
    from course_engine.gradebook.gradebook import Gradebook

    return Gradebook.open(folder)


def report_changes(book: "Gradebook", only: "list[Row] | None" = None) -> None:
    """Print what is news, and write the reports. `only` is as for `write_reports`."""
    from course_engine.gradebook.returned import has_moved
    from course_engine.reports.notices import announce
    from course_engine.reports.write_reports import write_reports

    echo(*announce(book))
    moved = [row for row in book.rows if has_moved(row)]  # perhaps by an edit to the policy
    warn(*write_reports(book, None if only is None else [*only, *moved]))


def echo_held(book: "Gradebook", rows: Collection["Row"]) -> None:
    """Say how many of these rows stay out of uploads, and how to accept many at once."""
    from course_engine.gradebook.problems import ProblemKind, command

    held = [row for row in rows if row.exercise and row.held_by()]
    fallen = [row for row in held if row.has(ProblemKind.FALL)]
    if held:
        echo(f"Held out of uploads: {counted(len(held), 'row')}.")
    if len(fallen) > 1:
        only = ["--notebook", fallen[0].exercise] if len({r.exercise for r in fallen}) == 1 else []
        accept = command(book.record, "accept", "--all", *only)
        echo(f"To accept the {len(fallen)} returned marks that have fallen: `{accept}`.")
