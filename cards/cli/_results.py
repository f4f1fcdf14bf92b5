"""What the commands that work on a results folder share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cards._support import printable

if TYPE_CHECKING:
    from cards.grading._book import Gradebook

_Command = TypeVar("_Command", bound=Callable[..., Any])
folder_argument = click.argument("folder", metavar="DIR", type=Path)


def class_options(command: _Command) -> _Command:
    roster = "The class list: a platform's export or a plain sheet. DIR remembers it."
    policy = "Due dates, the late penalty, extra credit and sheets of marks. DIR remembers it."
    for name, words in ("--policy", policy), ("--roster", roster):
        command = click.option(name, metavar="FILE", type=Path, help=words)(command)
    return command


def say(*warnings: str) -> None:
    for words in warnings:
        click.echo(printable(words), err=True)


def opened(folder: Path) -> "Gradebook":
    from cards.grading._book import Gradebook

    book = Gradebook.open(folder)
    say(*book.problems())
    return book


def tell(book: "Gradebook") -> None:
    """Whatever a person should look at."""
    lines = [(row, " ".join([*row.concerns, *row.remarks])) for row in book.rows]
    several = len(book.exercises) > 1
    for row, words in lines:
        if words:
            which = f", {row.meant}" if several and row.meant else ""
            click.echo(printable(f"{row.student}{which}: {words}"))
    for words in book.problems():
        click.echo(printable(words))
