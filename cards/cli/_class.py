"""The instructor's commands that grade a class, and send its marks back."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from cards._support import cores, printable
from cards.cli._options import course_of_results, course_option, work_options
from cards.cli._results import class_options, folder_argument, opened, say, tell
from cards.course import CourseError


@click.command()
@click.argument("paths", metavar="PATH...", type=Path, nargs=-1, required=True)
@click.option("--out", metavar="DIR", type=Path, required=True, help="The folder for results.")
@click.option("--seed", type=int, help="For the random cases. DIR remembers it.")
@click.option("--student", metavar="NAME", help="This is their work, and replaces other attempts.")
@click.option("--unconfined", is_flag=True, help="Do without the sandbox.")
@class_options
@work_options
@course_option
def grade(paths: list[Path], out: Path, jobs: int | None, **how: Any) -> int:
    """Grade files, folders, or a course platform's zip.

    Run it again to go on after an interruption, or to add late work.
    """
    from cards.grading._book import State
    from cards.grading._term import Order, grade_class

    course, chosen = course_of_results(out, insist=True)
    try:
        book = grade_class(Order(paths, out, course, chosen, jobs or cores(), **how), say)
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from here.")
        return 130
    tell(book)
    counts = Counter(row.status for row in book.rows)
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    click.echo(f"{out / 'grades.csv'}: {summary} (seed {book.record.seed}).")
    click.echo(f"Open {out / 'class.html'} for the overview.")
    return 1 if counts[State.NOT_GRADED] else 0


@click.command()
@folder_argument
@class_options
@click.option(
    "--notebook", metavar="NAME", help="Which exercise --roster is for, if not the latest."
)
def report(folder: Path, roster: Path | None, policy: Path | None, notebook: str | None) -> None:
    """Write the reports again, as after a change of policy, without running any notebook."""
    from cards.grading._book import Gradebook
    from cards.grading._reports import write_reports
    from cards.grading._term import set_up_again

    if notebook and not roster:
        raise CourseError("--notebook: says which exercise a list is for, so give --roster too")
    say(*set_up_again(folder, roster, policy, notebook))
    book = Gradebook.open(folder)
    say(*write_reports(book))
    tell(book)
    click.echo(f"Open {folder / 'class.html'} for the overview.")


@click.command()
@folder_argument
def mend(folder: Path) -> None:
    """Repair a damaged record, from its backup and from what can still be read."""
    from cards.grading import _term
    from cards.grading._book import Gradebook
    from cards.grading._reports import write_reports

    click.echo(printable("\n".join(_term.mend(folder))))
    say(*write_reports(Gradebook.open(folder)))


@click.command()
@folder_argument
@click.option("--canvas", metavar="SHEET", type=Path, help="The gradebook that Canvas exported.")
@click.option("--moodle", metavar="SHEET", type=Path, help="Moodle's grading worksheet.")
@click.option("--blackboard", metavar="SHEET", type=Path, help="Blackboard's Grade Center.")
@click.option("--brightspace", metavar="SHEET", type=Path, help="Brightspace's export of grades.")
@click.option("--gradescope", is_flag=True, help="Write results.json.")
@click.option("--feedback", is_flag=True, help="Write a zip of feedback for Canvas or Moodle.")
@click.option("--code", is_flag=True, help="Write a folder of .py files for JPlag or MOSS.")
@click.option("--out", metavar="FILE", type=Path, required=True)
@click.option("--notebook", metavar="NAME", help="Which exercise, if DIR holds several.")
@click.option("--column", metavar="TITLE", help="Which column of the sheet takes the marks.")
@click.option("--automatic", is_flag=True, help="Leave out whatever people mark.")
def export(
    folder: Path, out: Path, notebook: str | None, column: str | None, automatic: bool, **to: Any
) -> None:
    """Write the marks for a course platform, and list who is left out."""
    from cards.grading import _export
    from cards.grading._platforms import Platform, read_upload

    if len(chosen := [name for name, value in to.items() if value]) != 1:
        sheets = "--canvas, --moodle, --blackboard or --brightspace with its SHEET"
        raise CourseError(f"cards: give one of {sheets}, or --gradescope, --feedback or --code")
    book, (name,) = opened(folder), chosen
    work = _export.work_on(book, notebook)
    kept = [folder / "grades.csv", *(path for path in to.values() if isinstance(path, Path))]
    sources = {Path(handin.upload.source) for handin in book.record.handins}
    is_download = out.is_file() and any(each.is_relative_to(out.resolve()) for each in sources)
    if is_download or out.resolve() in map(Path.resolve, kept):
        raise CourseError(f"--out {out}: choose another name, so that this file is kept")
    if name == "gradescope":
        lines = _export.write_gradescope(book, work, automatic, out)
    elif name == "feedback":
        lines = _export.write_feedback_zip(book, work, out)
    elif name == "code":
        lines = _export.write_code(book, work, course_of_results(folder)[0], out)
    else:
        upload = read_upload(to[name], Platform(name), column)
        lines = _export.write_upload(book, upload, work, automatic, out)
    click.echo(printable("\n".join(lines)))


COMMANDS = [grade, report, mend, export]
