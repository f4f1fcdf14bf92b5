"""The commands that make and show the course."""

from pathlib import Path

import click

from cards.cli._options import chosen_course, course_option, server_options
from cards.course import CourseError

_DEMOS = ["trick", "proof", "pointers", "yukon", "black-hole", "members"]
_UNITS = ["lists", "trick", "yukon", "black-hole", "tradeoffs"]
_unit_option = click.option(
    "--unit",
    "units",
    multiple=True,
    type=click.Choice(_UNITS, case_sensitive=False),
    help="Only this unit, with lessons 00 and 01. May be repeated.",
)


@click.command()
@click.argument("name", required=False, type=click.Choice(_DEMOS, case_sensitive=False))
@server_options
def demo(name: str | None, port: int | None, no_browser: bool) -> None:
    """Show the projector pages: the menu, or one demo."""
    from cards.cli._voila import serve

    code = f"from cards.views._demos import Projector\nProjector({name or ''!r}).page"
    serve("cards", code, port, not no_browser)


@click.command()
@click.option("--out", metavar="DIR", type=Path, default="book", show_default=True)
@course_option
def book(out: Path) -> int:
    """Build the lessons and the manual into a site that can be read offline."""
    from cards.grading._author import build_book

    status = build_book(chosen_course(), out)
    click.echo("The book was not built." if status else f"Open {out / 'index.html'}")
    return status


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if exercises/ is stale.")
@click.option("--only", metavar="TEXT", default="", help="Run just the lessons named like TEXT.")
@course_option
def build(check: bool, only: str) -> int:
    """Regenerate exercises/ and the lessons' stored outputs."""
    from tqdm import tqdm

    from cards.grading._author import build_exercises, lessons_of, run_lesson, stale

    course = chosen_course()
    if check:
        problems = list(stale(course))
        click.echo("\n".join([*problems, "Run: cards build"] if problems else ["Up to date."]))
        return 1 if problems else 0
    lessons = [path for path in lessons_of(course) if only in path.stem]
    if only and not lessons:
        raise CourseError(f"{course.notebooks}: no lesson has {only!r} in its name")
    for line in build_exercises(course):
        click.echo(line)
    for path in tqdm(lessons, "Running lessons", leave=False, disable=None):
        if run_lesson(path):
            tqdm.write(f"wrote {path}")
    return 0


@click.command()
@click.option("--out", metavar="FILE.zip", type=Path, required=True)
@_unit_option
@click.option(
    "--through",
    metavar="NN",
    type=int,
    help="Only the lessons up to this one, as masters that can be unzipped over last week's.",
)
@click.option(
    "--colab",
    metavar="ADDRESS",
    help="Add copies for Google Colab, which install this zip from where you will publish it.",
)
@course_option
def release(out: Path, units: tuple[str, ...], through: int | None, colab: str | None) -> None:
    """Make the students' copy, which holds no solution."""
    from cards.grading._author import make_release

    exercises = make_release(chosen_course(), out, units, through, colab)
    click.echo(f"Wrote {out}. Exercises: {exercises}.")


@click.command()
@click.option("--out", metavar="DIR", type=Path, default="site", show_default=True)
@_unit_option
@click.option("--through", metavar="NN", type=int, help="Only the lessons up to this one.")
@course_option
def site(out: Path, units: tuple[str, ...], through: int | None) -> None:
    """Make the students' copy as a site that runs in a browser, with nothing installed."""
    from cards._site import make_site

    size = make_site(chosen_course(), out, units, through)
    click.echo(f"Wrote {out}, {size / 10**6:.0f} MB. Put it on any static host, over HTTPS.")


COMMANDS = [demo, book, build, release, site]
