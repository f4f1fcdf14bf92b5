"""The command that sends marks, feedback or code on."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from course_engine.cli.options import course_of_results
from course_engine.cli.results_folder import echo, folder_argument, open_gradebook, warn
from course_engine.course import CourseError

if TYPE_CHECKING:
    from course_engine.gradebook.gradebook import Gradebook


@cache
def _sheet_options() -> list[click.Option]:
    """Return an option, such as --canvas SHEET, for each platform that takes a sheet."""
    from course_engine.platforms.table import PLATFORMS

    return [
        click.Option([f"--{name}"], metavar="SHEET", type=Path, help=platform.sheet.description)
        for name, platform in PLATFORMS.items()
        if platform.sheet
    ]


class _WithSheetOptions(click.Command):
    """Adds the platforms' options on first use. Importing those would slow every command."""

    @property
    def params(self) -> list[click.Parameter]:
        if _sheet_options()[0] not in self._params:
            self._params[:0] = _sheet_options()
        return self._params  # always the same list, since click adds to it

    @params.setter
    def params(self, params: list[click.Parameter]) -> None:
        self._params = params


@click.command(cls=_WithSheetOptions)
@folder_argument
@click.option("--gradescope", is_flag=True, help="Write results.json.")
@click.option("--feedback", is_flag=True, help="Write a zip of feedback for Canvas or Moodle.")
@click.option("--code", is_flag=True, help="Write a folder of .py files for JPlag or MOSS.")
@click.option(
    "--out", metavar="FILE", type=Path, required=True, help="The file or folder to write."
)
@click.option("--notebook", metavar="NAME", help="Which exercise, if DIR holds several.")
@click.option("--column", metavar="TITLE", help="Which column of the sheet takes the marks.")
@click.option("--automatic", is_flag=True, help="Leave out whatever people mark.")
@click.option(
    "--individually",
    is_flag=True,
    help="Canvas is set to mark each member of a group, so their marks may differ.",
)
def export(
    folder: Path,
    out: Path,
    notebook: str | None,
    column: str | None,
    automatic: bool,
    individually: bool,
    **to: Any,
) -> None:
    """Write the marks for a course platform, and list who is left out.

    The marks that it writes count as returned, so that none of them moves unannounced.
    """
    from course_engine.export.code import write_code
    from course_engine.export.feedback import write_feedback_zip
    from course_engine.export.gradescope import write_gradescope
    from course_engine.export.selection import work_on
    from course_engine.export.uploads import write_upload
    from course_engine.gradebook.decide import Decider
    from course_engine.gradebook.returned import has_moved
    from course_engine.grading.maintenance import record_worksheet_times
    from course_engine.platforms.read_class_list import read_upload
    from course_engine.reports.notices import announce
    from course_engine.reports.write_reports import write_reports

    if len(chosen := [name for name, value in to.items() if value]) != 1:
        *others, last = (option.opts[0] for option in _sheet_options())
        sheets = f"{', '.join(others)} or {last} with its SHEET"
        raise CourseError(f"cards: give one of {sheets}, or --gradescope, --feedback or --code")
    (name,) = chosen
    book = first = open_gradebook(folder)
    _check_out(book, out, [path for path in to.values() if isinstance(path, Path)])
    exercises = {row.exercise for row in work_on(book, notebook)} - {""}
    upload = read_upload(to[name], name, column) if isinstance(to[name], Path) else None
    for exercise in exercises:
        book = record_worksheet_times(book, upload.sheet, exercise) if upload else book
    work = work_on(book, notebook)
    moved = [row for row in book.rows if has_moved(row)]
    news = announce(book, exercises=exercises, holds=False)
    echo(*news)
    if upload:
        done = write_upload(book, upload, work, automatic, individually, out)
    elif name == "gradescope":
        done = write_gradescope(book, work, automatic, out)
    elif name == "feedback":
        done = write_feedback_zip(book, work, out)
    else:
        done = write_code(book, work, course_of_results(folder)[0], out)
    Decider(book).record_returned(done.sent, automatic, f"{name}: {out.name}")
    echo(*done.lines)
    if book is not first or (moved and news) or not set(moved).isdisjoint(done.sent):
        warn(*write_reports(book, moved if book is first else None))


def _check_out(book: "Gradebook", out: Path, sheets: list[Path]) -> None:
    """Refuse to write over a report, a sheet that is being read, or a download."""
    kept = [book.record.folder / "grades.csv", book.record.folder / "term.csv", *sheets]
    target = out.resolve()
    sources = {handin.upload.source for handin in book.record.handins}
    is_download = out.is_file() and any(Path(each).is_relative_to(target) for each in sources)
    if is_download or target in map(Path.resolve, kept):
        raise CourseError(f"--out {out}: choose another name, so that this file is kept")


COMMANDS = [export]
