"""The commands by which people decide marks."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cards._support import counted, printable
from cards.cli._options import course_of_results, course_option, server_options
from cards.cli._results import folder_argument, opened, say
from cards.course import CourseError

if TYPE_CHECKING:
    from cards.grading._book import Decider, Row

_NUMBERS = {"ignore_unknown_options": True}  # so that -1 is refused as a mark, not as an option
_as = click.option("--as", "by", metavar="NAME", help="Who is deciding. By default, your login.")


def _decider(folder: Path, by: str | None) -> "Decider":
    from cards.grading._book import Decider

    return Decider(opened(folder), by)


def _done(decider: "Decider", words: str, only: "list[Row] | None" = None) -> None:
    from cards.grading._reports import write_reports

    click.echo(printable(words))
    say(*write_reports(decider.book, only))


def _points(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise CourseError(f"{text[:40]}: not a number of points") from None


@click.command()
@folder_argument
@_as
@click.option("--question", metavar="ID", multiple=True, help="Only this one. May be repeated.")
@click.option("--share", metavar="K/N", default="1/1", help="Only the Kth of N parts of the class.")
@server_options
@course_option
def mark(
    folder: Path,
    by: str | None,
    question: tuple[str, ...],
    share: str,
    port: int | None,
    no_browser: bool,
) -> None:
    """Mark the written answers, in your browser."""
    from cards.grading._marking import Desk, Share, serve
    from cards.grading._term import refresh_guides

    parts = re.fullmatch(r"(\d{1,4}) *(?:/|of) *(\d{1,4})", share.strip())
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise CourseError(f"--share {share[:20]}: write 2/3 for the second of three parts")
    refresh_guides(folder, *course_of_results(folder))
    serve(Desk(folder, by, Share(int(parts[1]), int(parts[2]), question)), port, not no_browser)


@click.command()
@folder_argument
@click.argument("others", metavar="OTHER...", type=Path, nargs=-1, required=True)
def merge(folder: Path, others: list[Path]) -> None:
    """Add other markers' decisions, and list the disagreements.

    OTHER is a marker's copy of DIR, or just its record/marks.jsonl.
    """
    from cards.grading import _term
    from cards.grading._book import Gradebook
    from cards.grading._reports import write_reports

    book = Gradebook.open(folder)
    said, differing = _term.merge(book, others), list(book.disagreements())
    advice = " Each stays out of uploads until it is decided again." if differing else ""
    lines = [
        *said,
        *book.problems(),
        *differing,
        f"{counted(len(differing), 'disagreement')}.{advice}",
    ]
    click.echo(printable("\n".join(lines)))
    say(*write_reports(book))


@click.command(context_settings=_NUMBERS)
@folder_argument
@click.argument("student")
@click.argument("question")
@click.argument("points")
@click.option("--reason", default="", help="The student will see this.")
@_as
def override(
    folder: Path, student: str, question: str, points: str, reason: str, by: str | None
) -> None:
    """Set one student's score on one question, or a team's.

    POINTS is out of what the notebook says. "none" takes the override back.
    """
    if not reason.strip() and points.lower() != "none":
        raise CourseError("cards: an override needs a --reason")
    decider, score = _decider(folder, by), None if points.lower() == "none" else _points(points)
    rows = decider.override(student, question, score, reason)
    names = " and ".join(row.student for row in rows)
    _done(decider, f"{names}, {question}: {'as marked' if score is None else points}.", rows)


@click.command(context_settings=_NUMBERS)
@folder_argument
@click.argument("question")
@click.argument("points")
@_as
def weight(folder: Path, question: str, points: str, by: str | None) -> None:
    """Make a question worth POINTS for everyone. 0 drops it."""
    decider = _decider(folder, by)
    decider.reweight(question, _points(points))
    _done(decider, f"{question} is now worth {points}.")


@click.command()
@folder_argument
@click.argument("question")
@click.option("--keep", is_flag=True, help="Keep the points as they were given.")
@_as
def rescale(folder: Path, question: str, keep: bool, by: str | None) -> None:
    """Scale the marks that people gave before a question's points changed."""
    decider = _decider(folder, by)
    olds = " or ".join(f"{old:g}" for old in decider.rescale(question, keep))
    _done(decider, f"{question}: marks out of {olds} {'are kept' if keep else 'are rescaled'}.")


@click.command()
@folder_argument
@click.argument("work")
@click.argument("students", metavar="[STUDENT]...", nargs=-1)
@click.option("--nobody", is_flag=True, help="Set the work aside. It can be assigned again.")
@_as
def assign(folder: Path, work: str, students: list[str], nobody: bool, by: str | None) -> None:
    """Say whose some work is. Several students share its mark.

    WORK is the code in a row's notes, or the row's student.
    """
    from cards.grading._book import typed

    if nobody == bool(students):
        raise CourseError("cards: give a STUDENT, or else --nobody")
    decider = _decider(folder, by)
    row, people = decider.assign(work, students)
    names = " and ".join(map(typed, people)) or "nobody"
    _done(decider, f"{row.handin.upload.file} now counts for {names}.")


COMMANDS = [mark, merge, override, weight, rescale, assign]
