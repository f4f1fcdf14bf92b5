"""The command that settles what holds a row."""

from pathlib import Path

import click

from course_engine.cli.options import course_of_results, course_option
from course_engine.cli.results_folder import (
    as_option,
    echo,
    folder_argument,
    open_gradebook,
    report_changes,
    warn,
)
from course_engine.course import CourseError
from course_engine.support.parallel import cores


@click.command()
@folder_argument
@click.argument("names", metavar="[CODE]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every hold of one kind.")
@click.option(
    "--kind",
    type=click.Choice(
        ["fall", "code", "file", "team", "time", "question", "sheet", "total", "checkoff"]
    ),
    default="fall",
    help="The kind for --all, as the held column has it. By default, marks that have fallen.",
)
@click.option("--notebook", metavar="NAME", help="Only in this exercise.")
@click.option("--keep", is_flag=True, help="Keep the returned mark, in place of the lower one.")
@click.option("--undo", is_flag=True, help="Take back what was accepted with each CODE.")
@click.option("--unconfined", is_flag=True, help="Run late work without the sandbox.")
@as_option
@course_option
def accept(
    folder: Path,
    names: list[str],
    everything: bool,
    kind: str,
    notebook: str | None,
    keep: bool,
    undo: bool,
    unconfined: bool,
    by: str | None,
) -> None:
    """Let a held row go into uploads, choose its file, or take work as late work.

    CODE is in the row's notes. A student's name accepts their row as it stands.
    """
    from course_engine.gradebook.accept import (
        accept_problems,
        choices_named,
        choices_of_kind,
        take_back,
    )
    from course_engine.gradebook.decide import Decider
    from course_engine.gradebook.problems import ProblemKind
    from course_engine.grading.grade_class import grade_accepted, outline_for
    from course_engine.grading.grader import GradeOptions
    from course_engine.notebook.identify import exercise_named

    if everything == bool(names) or (undo and (everything or keep)):
        raise CourseError("cards: give a CODE, or else --all. --undo takes only codes")
    decider = Decider(open_gradebook(folder), by)
    if undo:
        take_back(decider, names)
        echo("Taken back.")
        report_changes(decider.book)
        return
    exercise = exercise_named(notebook, decider.book.exercises) if notebook else None
    if everything:
        choices = choices_of_kind(decider.book, ProblemKind(kind), exercise)
    else:
        choices = choices_named(decider.book, names, exercise)
    files = [choice.file for choice in choices if choice.file]
    if files:
        course, chosen = course_of_results(folder, insist=True)
        options = GradeOptions([], folder, course, chosen, cores(), unconfined)
        options.prepare_sandbox(warn)
        outline_for(options, {handin.reading.exercise for handin in files})
        decider.book = decider.book.current()
    echo(*accept_problems(decider, choices, keep) or ["There is nothing of that kind to accept."])
    if files:
        grade_accepted(options, {handin.upload for handin in files}, warn)
    report_changes(decider.book.current())


COMMANDS = [accept]
