"""The command that shows the projector pages."""

import click

from course_engine.cli.options import chosen_course, server_options
from course_engine.course import LIBRARY_FOLDER, CourseError
from course_engine.demos.catalog import course_demos

_NAMES = list(course_demos())


@click.command()
@click.argument(
    "name", required=False, type=click.Choice(_NAMES, case_sensitive=False) if _NAMES else str
)
@server_options
def demo(name: str | None, port: int | None, no_browser: bool) -> None:
    """Show the projector pages: the menu, or one demo."""
    if not _NAMES:
        place = LIBRARY_FOLDER / "plugin/demos.py"
        raise CourseError(f"{place}: this course has no demos. To add some, list them in DEMOS.")
    from course_engine.cli.voila import serve

    title = chosen_course().title
    code = "from course_engine.demos.projector import Projector\n"
    code += f"Projector({name or ''!r}, {title!r}).page"
    serve(title, code, port, open_browser=not no_browser)


COMMANDS = [demo]
