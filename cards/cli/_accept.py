"""The command that settles what holds a row."""

from pathlib import Path

import click

from cards._support import cores
from cards.cli._options import course_of_results, course_option
from cards.cli._results import as_option, folder_argument, opened, report_changes, say, tell
from cards.course import CourseError


@click.command()
@folder_argument
@click.argument("names", metavar="[CODE]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every hold of one kind.")
@click.option(
    "--kind",
    type=click.Choice(["fall", "code", "file", "team", "time", "question", "sheet", "total"]),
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
    from cards.grading import _book, _term
    from cards.grading._notebook import exercise_named

    if everything == bool(names) or (undo and (everything or keep)):
        raise CourseError("cards: give a CODE, or else --all. --undo takes only codes")
    decider = _book.Decider(opened(folder), by)
    if undo:
        _book.take_back(decider, names)
        tell("Taken back.")
        report_changes(decider.book)
        return
    exercise = exercise_named(notebook, decider.book.exercises) if notebook else None
    if everything:
        choices = _book.choices_of_kind(decider.book, _book.ProblemKind(kind), exercise)
    else:
        choices = _book.choices_named(decider.book, names, exercise)
    files = [choice.file for choice in choices if choice.file]
    if files:
        course, chosen = course_of_results(folder, insist=True)
        options = _term.GradeOptions([], folder, course, chosen, cores(), unconfined)
        options.prepare_sandbox(say)
        _term.outline_for(options, {handin.reading.exercise for handin in files})
        decider.book = decider.book.current()
    tell(*_book.accept(decider, choices, keep) or ["There is nothing of that kind to accept."])
    if files:
        _term.grade_accepted(options, {handin.upload for handin in files}, say)
    report_changes(decider.book.current())


COMMANDS = [accept]
