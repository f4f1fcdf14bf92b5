"""The instructor's commands, from the platform's zip to its sheet."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cards._support import cores, printable
from cards.cli._options import chosen_course, course_option, server_options, work_options
from cards.course import CourseError

if TYPE_CHECKING:
    from cards.grading._book import Gradebook

_folder = click.argument("folder", metavar="DIR", type=Path)
_NUMBERS = {"ignore_unknown_options": True}  # so that -1 is refused as a mark, not as an option


def _book(folder: Path) -> "Gradebook":
    from cards.grading._book import Gradebook, Record

    return Gradebook(Record.open(folder))


def _points(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise CourseError(f"{text[:40]}: not a number of points") from None


@click.command()
@click.argument("paths", metavar="PATH...", type=Path, nargs=-1, required=True)
@click.option("--out", metavar="DIR", type=Path, required=True, help="The folder for results.")
@click.option("--seed", type=int, help="For the random cases. DIR remembers it.")
@click.option("--student", metavar="NAME", help="This is their work, and replaces other attempts.")
@click.option("--unconfined", is_flag=True, help="Do without the sandbox.")
@work_options
@course_option
def grade(paths: list[Path], out: Path, unconfined: bool, jobs: int | None, **how: Any) -> int:
    """Grade files, folders, or a course platform's zip.

    Run it again to go on after an interruption, or to add late work.
    """
    from cards.grading._book import grade_class

    def say(words: str) -> None:
        click.echo(printable(words), err=True)

    try:
        book = grade_class(paths, out, chosen_course(), say, jobs or cores(), not unconfined, **how)
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from here.")
        return 130
    for row in book.rows:
        if words := " ".join([*row.concerns, *row.remarks]):
            click.echo(printable(f"{row.student}: {words}"))
    for line in book.strays():
        click.echo(printable(line))
    counts = Counter(row.status for row in book.rows)
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    click.echo(f"{out / 'grades.csv'}: {summary} (seed {book.record.seed}).")
    click.echo(f"Open {out / 'class.html'} for the overview.")
    return 1 if counts["not graded"] else 0


@click.command()
@_folder
@server_options
@course_option
def mark(folder: Path, port: int | None, no_browser: bool) -> None:
    """Mark the written answers, in your browser."""
    from cards.cli._voila import serve
    from cards.grading.marking import Marking

    root = chosen_course().root
    arguments = str(folder.resolve()), root and str(root)
    Marking(*arguments)  # so that an error is a line here, and not a traceback there
    code = f"from cards.grading.marking import Marking\nMarking{arguments!r}"
    serve("Marking", code, port, not no_browser)


@click.command(context_settings=_NUMBERS)
@_folder
@click.argument("student")
@click.argument("question")
@click.argument("points")
@click.option("--reason", default="", help="The student will see this.")
def override(folder: Path, student: str, question: str, points: str, reason: str) -> None:
    """Set one student's score on one question.

    POINTS is out of what the notebook says. "none" takes the override back.
    """
    from cards.grading._book import write_reports

    if not reason.strip() and points.lower() != "none":
        raise CourseError("cards: an override needs a --reason")
    book, score = _book(folder), None if points.lower() == "none" else _points(points)
    row = book.override(student, question, score, reason)
    write_reports(book, [row])
    click.echo(f"{row.student}, {question}: {'as marked' if score is None else points}.")


@click.command(context_settings=_NUMBERS)
@_folder
@click.argument("question")
@click.argument("points")
def weight(folder: Path, question: str, points: str) -> None:
    """Make a question worth POINTS for everyone. 0 drops it."""
    from cards.grading._book import write_reports

    book = _book(folder)
    book.reweight(question, _points(points))
    write_reports(book)
    click.echo(f"{question} is now worth {points}.")


@click.command()
@_folder
@click.option("--canvas", metavar="SHEET", type=Path, help="The gradebook that Canvas exported.")
@click.option("--moodle", metavar="SHEET", type=Path, help="Moodle's grading worksheet.")
@click.option("--gradescope", is_flag=True, help="Write results.json.")
@click.option("--out", metavar="FILE", type=Path, required=True)
@click.option("--notebook", metavar="NAME", help="Which exercise, if DIR holds several.")
@click.option("--column", metavar="TITLE", help="Which column of the sheet takes the marks.")
@click.option("--automatic", is_flag=True, help="Leave the written questions out.")
def export(
    folder: Path,
    canvas: Path | None,
    moodle: Path | None,
    gradescope: bool,
    out: Path,
    notebook: str | None,
    column: str | None,
    automatic: bool,
) -> None:
    """Write the marks for a course platform, and list who is unmatched."""
    from cards.grading._book import canvas_sheet, fill, gradescope_results, moodle_sheet, work_on

    if bool(canvas) + bool(moodle) + gradescope != 1:
        raise CourseError("cards: give one of --canvas SHEET, --moodle SHEET and --gradescope")
    book = _book(folder)
    if source := canvas or moodle:
        if out.resolve() in (source.resolve(), (folder / "grades.csv").resolve()):
            raise CourseError(f"--out {out}: choose another name, so that this file is kept")
        sheet = (canvas_sheet if canvas else moodle_sheet)(source, column)
        lines = fill(sheet, work_on(book, notebook), automatic, out)
    else:
        work = book.rows if len(book.rows) == 1 else work_on(book, notebook)
        lines = gradescope_results(book, work, automatic, out)
    click.echo(printable("\n".join(lines)))


COMMANDS = [grade, mark, override, weight, export]
