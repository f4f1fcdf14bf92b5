"""The command that shows the projector pages."""

from pathlib import Path

import click

from course_engine.cli.options import chosen_course, course_of_results, server_options
from course_engine.course import LIBRARY_FOLDER, Course, CourseError
from course_engine.demos.catalog import MENU, MISTAKES, QUESTIONS, course_demos, lessons_with_drills

_NAMES = list(course_demos())


@click.command()
@click.argument("name", required=False, metavar=f"[{'|'.join([*_NAMES, 'LESSON'])}]")
@click.option(
    "--results", metavar="DIR", type=Path, help="Show the commonest mistakes of the class in DIR."
)
@click.option("--notebook", metavar="NAME", help="Which exercise, if DIR holds several.")
@server_options
def demo(
    name: str | None, results: Path | None, notebook: str | None, port: int | None, no_browser: bool
) -> None:
    """Show the projector pages: the menu, a demo, or a lesson's questions.

    LESSON is a number, such as 05. Its questions for the room are new in each lecture. With
    --results, the class's mistakes come first, or are in the menu if you name another page.
    """
    if notebook is not None and results is None:
        raise CourseError("--notebook chooses whose mistakes to show, so it needs --results DIR")
    course = chosen_course() if results is None else course_of_results(results, insist=True)[0]
    page = MISTAKES if results and name is None else _page_called(name, course)
    mistakes = []
    if results is not None:
        from course_engine.cli.common_mistakes import common_mistakes

        mistakes = [each.as_json() for each in common_mistakes(results, notebook)]
    from course_engine.cli.voila import serve

    # The page's kernel is given all that it may show, and never the folder of results.
    arguments = page, course.title, str(course.notebooks), mistakes
    code = f"from course_engine.demos.projector import Projector\nProjector{arguments!r}.page"
    serve(course.title, code, port, open_browser=not no_browser)


def _page_called(name: str | None, course: Course) -> str:
    """Return the page that was meant. A lesson goes by its number or by its notebook's name."""
    lessons = lessons_with_drills(course.notebooks)
    if not (_NAMES or lessons):
        place = LIBRARY_FOLDER / "plugin/demos.py"
        raise CourseError(f"{place}: this course has no demos. To add some, list them in DEMOS.")
    if name is None:
        return MENU
    pages = {QUESTIONS: QUESTIONS if _NAMES else MENU} if lessons else {}
    for number, path in lessons.items():
        pages |= dict.fromkeys([number, number.removeprefix("0"), path.stem, path.name], number)
    pages |= {each: each for each in _NAMES}
    for spelling, page in pages.items():
        if spelling.lower() == name.lower():
            return page
    choices = ", ".join([*_NAMES, *lessons])
    raise CourseError(
        f"{name}: not a demo, or a lesson that has drills here; choose from {choices}"
    )


COMMANDS = [demo]
