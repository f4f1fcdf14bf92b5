"""The command by which staff ask students about their own code."""

from pathlib import Path

import click

from course_engine.cli.options import course_of_results, course_option, server_options
from course_engine.cli.results_folder import as_option, echo, folder_argument, warn
from course_engine.course import CourseError


@click.command()
@folder_argument
@click.option("--notebook", metavar="NAME", help="Which exercise, if DIR holds several.")
@as_option
@click.option("--unconfined", is_flag=True, help="Do without the sandbox.")
@server_options
@course_option
def checkoff(
    folder: Path,
    notebook: str | None,
    by: str | None,
    unconfined: bool,
    port: int | None,
    no_browser: bool,
) -> None:
    """Ask each student about their own code and give a mark, in your browser."""
    from course_engine.checkoff.pages import whole_page
    from course_engine.checkoff.session import CheckoffSession
    from course_engine.grading.grader import GradeOptions
    from course_engine.grading.maintenance import ensure_secret, refresh_guides
    from course_engine.marking.server import serve_page
    from course_engine.reports.notices import announce

    course, chosen = course_of_results(folder, insist=True)
    refresh_guides(folder, course, chosen)
    ensure_secret(folder)
    options = GradeOptions([], folder, course, unconfined=unconfined)
    session = CheckoffSession(folder, notebook, course, options.confinement, by)
    book = session.book
    exercise = session.exercise
    is_counted = book.policy.rules(exercise).checkoff
    advice = [] if is_counted else [book.checkoffs.how_to_count(exercise)]
    warn(*dict.fromkeys([*announce(book), *advice]))
    try:
        options.prepare_sandbox(warn)
        session.warm_up()
    except CourseError as error:  # the fixed questions and the marks need no sandbox
        warn(str(error))
    serve_page("checkoff", whole_page(book, exercise), session.ask, port, not no_browser)
    session.close()
    echo(*announce(session.book.current(), exercises=[exercise]))


COMMANDS = [checkoff]
