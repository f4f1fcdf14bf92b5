"""The commands by which people decide marks."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from course_engine.cli.options import course_of_results, course_option, server_options
from course_engine.cli.results_folder import (
    as_option,
    echo,
    folder_argument,
    open_gradebook,
    report_changes,
    warn,
)
from course_engine.course import CourseError
from course_engine.support.text import counted

if TYPE_CHECKING:
    from course_engine.gradebook.decide import Decider
    from course_engine.gradebook.rows import Row

_NUMBERS = {"ignore_unknown_options": True}  # so that -1 is refused as a mark, not as an option


def _decider(folder: Path, by: str | None) -> "Decider":
    from course_engine.gradebook.decide import Decider

    return Decider(open_gradebook(folder), by)


def _done(decider: "Decider", words: str, only: "list[Row] | None" = None) -> None:
    echo(words)
    report_changes(decider.book, only)


def _points(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise CourseError(f"{text[:40]}: not a number of points") from None


@click.command()
@folder_argument
@as_option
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
    from course_engine.grading.maintenance import refresh_guides
    from course_engine.marking.queues import Share
    from course_engine.marking.server import serve
    from course_engine.marking.session import MarkingSession
    from course_engine.reports.notices import announce

    parts = re.fullmatch(r"(\d{1,4}) *(?:/|of) *(\d{1,4})", share.strip())
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise CourseError(f"--share {share[:20]}: write 2/3 for the second of three parts")
    refresh_guides(folder, *course_of_results(folder))
    session = MarkingSession(folder, by, Share(int(parts[1]), int(parts[2]), question))
    warn(*announce(session.book))
    serve(session, port, not no_browser)
    echo(*announce(session.book.current()))


@click.command()
@folder_argument
@click.argument("others", metavar="OTHER...", type=Path, nargs=-1, required=True)
def merge(folder: Path, others: list[Path]) -> None:
    """Add other markers' decisions, and list the disagreements.

    OTHER is a marker's copy of DIR, or just its record/marks.jsonl.
    """
    from course_engine.gradebook.gradebook import Gradebook
    from course_engine.gradebook.problems import ProblemKind
    from course_engine.gradebook.unplaced import disagreements_in
    from course_engine.grading.maintenance import merge_folders
    from course_engine.reports.notices import announce
    from course_engine.reports.write_reports import write_reports

    book = Gradebook.open(folder)
    echo(*merge_folders(book, others), *announce(book, holds=False))
    for row in book.rows:
        echo(*(f"{row.student}: {p}" for p in row.problems if p.kind == ProblemKind.ITEMS))
    differing = list(disagreements_in(book))
    advice = " Each stays out of uploads until it is decided again." if differing else ""
    echo(*differing, f"{counted(len(differing), 'disagreement')}.{advice}")
    warn(*write_reports(book))


@click.command(context_settings=_NUMBERS)
@folder_argument
@click.argument("student")
@click.argument("question")
@click.argument("points")
@click.option("--reason", default="", help="The student will see this.")
@as_option
def override(
    folder: Path, student: str, question: str, points: str, reason: str, by: str | None
) -> None:
    """Set one student's score on one question, or a team's. They need not have handed in.

    POINTS is out of what the notebook says. "none" takes the override back. To set the whole
    total, give the exercise's number as QUESTION.
    """
    from course_engine.gradebook.problems import command

    if not reason.strip() and points.lower() != "none":
        raise CourseError("cards: an override needs a --reason")
    decider = _decider(folder, by)
    score = None if points.lower() == "none" else _points(points)
    rows = decider.override(student, question, score, reason)
    names = " and ".join(row.student for row in rows)
    words = f"{names}, {question}: {'as marked' if score is None else points}."
    if not question[:1].isdecimal() or "." in question:
        for row in (row for row in rows if row.given_total and not row.given_total.automatic):
            back = command(decider.book.record, "override", row.student, row.exercise, "none")
            words += f" The total has been set by hand, and stays until you run `{back}`."
    _done(decider, words, rows)


@click.command(context_settings=_NUMBERS)
@folder_argument
@click.argument("question")
@click.argument("points")
@as_option
def weight(folder: Path, question: str, points: str, by: str | None) -> None:
    """Make a question worth POINTS for everyone. 0 drops it."""
    decider = _decider(folder, by)
    decider.reweight(question, _points(points))
    _done(decider, f"{question} is now worth {points}.")


@click.command()
@folder_argument
@click.argument("question")
@click.option("--keep", is_flag=True, help="Keep the points as they were given.")
@as_option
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
@as_option
def assign(folder: Path, work: str, students: list[str], nobody: bool, by: str | None) -> None:
    """Say whose some work is. Several students share its mark.

    WORK is the code in a row's notes, or the row's student.
    """
    from course_engine.gradebook.teams import name_with_id

    if nobody == bool(students):
        raise CourseError("cards: give a STUDENT, or else --nobody")
    decider = _decider(folder, by)
    row, people = decider.assign(work, students)
    names = " and ".join(map(name_with_id, people)) or "nobody"
    _done(decider, f"{row.handin.upload.file} now counts for {names}.")


COMMANDS = [mark, merge, override, weight, rescale, assign]
