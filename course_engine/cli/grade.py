"""The instructor's commands that grade a class, and look after its results folder."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from course_engine.cli.options import course_of_results, course_option, work_options
from course_engine.cli.results_folder import (
    class_options,
    echo,
    echo_held,
    folder_argument,
    report_changes,
    warn,
)
from course_engine.course import CourseError
from course_engine.support.parallel import cores

if TYPE_CHECKING:
    from course_engine.gradebook.gradebook import Gradebook


@click.command()
@click.argument("paths", metavar="[PATH]...", type=Path, nargs=-1)
@click.option("--out", metavar="DIR", type=Path, required=True, help="The folder for results.")
@click.option(
    "--notebook",
    metavar="NAME",
    multiple=True,
    help="The exercise that the files are for. May be repeated. By default, it is inferred.",
)
@click.option("--seed", metavar="N", type=int, help="For the random cases. DIR remembers it.")
@click.option("--student", metavar="NAME", help="This is their work, and replaces other attempts.")
@click.option("--unconfined", is_flag=True, help="Do without the sandbox.")
@class_options
@work_options
@course_option
def grade(paths: list[Path], out: Path, jobs: int | None, **how: Any) -> int:
    """Grade one assignment, from files, folders, or a course platform's zip.

    Run it again to go on after an interruption, or to add late work. With --notebook and no
    PATH, it regrades the work that DIR already holds, if the checks have changed.
    """
    from course_engine.gradebook.gradebook import Gradebook
    from course_engine.gradebook.problems import ProblemKind
    from course_engine.gradebook.rows import RowStatus
    from course_engine.grading.grade_class import grade_class
    from course_engine.grading.grader import GradeOptions
    from course_engine.reports.notices import announce

    course, chosen = course_of_results(out, insist=True)
    try:
        run = grade_class(
            GradeOptions(paths, out, course, chosen, jobs or cores(), **how), warn, echo
        )
    except KeyboardInterrupt:
        with suppress(CourseError):  # there may be no folder yet
            echo(*announce(Gradebook.open(out), holds=False))
        warn("Interrupted. The same command goes on from here.")
        return 130
    book = run.book
    echo(*announce(book, run.rows, run.exercises))
    rows = {*run.rows, *(row for name in run.exercises for row in book.rows_of(name))}
    counts = Counter(row.status for row in book.rows if row in rows)
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    seeds = {book.record.seed_for(name) for name in run.exercises or [""]}
    echo(
        f"{out / 'grades.csv'}: {summary or 'no work'} (seed {', '.join(map(str, sorted(seeds)))})."
    )
    echo_held(book, rows)
    _echo_where(book)
    has_failed = counts[RowStatus.NOT_GRADED] or any(row.has(ProblemKind.OUTDATED) for row in rows)
    return 1 if has_failed else 0


def _echo_where(book: "Gradebook") -> None:
    folder = book.record.folder
    echo(f"Open {folder / 'class.html'} for the overview, and {folder / 'term.html'} for the term.")


@click.command()
@folder_argument
@class_options
@click.option(
    "--notebook",
    metavar="NAME",
    help="The exercise that --roster is for, and whose problems are listed, if not the latest.",
)
def report(folder: Path, roster: Path | None, policy: Path | None, notebook: str | None) -> None:
    """Write the reports again, as after a change of policy, without running any notebook."""
    from course_engine.grading.maintenance import update_roster_and_policy
    from course_engine.grading.update_roster import latest_exercises
    from course_engine.notebook.identify import exercise_named
    from course_engine.reports.notices import announce
    from course_engine.reports.write_reports import write_reports

    book, notices = update_roster_and_policy(folder, roster, policy, notebook)
    warn(*notices, *write_reports(book))
    listed = (
        [exercise_named(notebook, book.exercises)] if notebook else latest_exercises(book.record)
    )
    rows = [row for name in ["", *listed] for row in book.rows_of(name)]
    echo(*announce(book, rows, listed))
    echo_held(book, book.rows)
    _echo_where(book)


@click.command()
@folder_argument
@course_option
def mend(folder: Path) -> None:
    """Restore a damaged class.json or marks.jsonl from its backup, and keep the damaged file.

    Every other command stops while one of those is damaged. Anything that could not be restored
    is listed. --course matters only if class.json has no good backup, and has to be rebuilt.
    """
    from course_engine.gradebook.gradebook import Gradebook
    from course_engine.grading.mend import mend_folder

    course, chosen = course_of_results(folder)
    done = mend_folder(folder, course, chosen)
    echo(*done.lines, "Mended." if done.lines else "Nothing was damaged.")
    if not done.is_rebuilt:  # or the reports would drop the work that is still to be given again
        report_changes(Gradebook.open(folder))


@click.command("install-sandbox")
def install_sandbox() -> None:
    """Fetch the WebAssembly sandbox now, and not when grading first needs it."""
    from course_engine.sandbox.webassembly import prepare_webassembly

    try:
        prepare_webassembly()
    except CourseError as error:
        raise CourseError(f"cards: the sandbox needs the network, once, and {error}") from None
    click.echo("The sandbox is installed.")


COMMANDS = [grade, report, mend, install_sandbox]
