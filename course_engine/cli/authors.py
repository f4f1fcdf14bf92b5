"""The commands that build and publish the course."""

from pathlib import Path

import click

from course_engine.cli.options import chosen_course, course_option
from course_engine.course import CourseError

_unit_option = click.option(
    "--unit",
    "units",
    metavar="NAME",
    multiple=True,
    help="Only this unit of course.toml, after its introduction. May be repeated.",
)


@click.command()
@click.option("--out", metavar="FILE", type=Path, required=True, help="The zip to write.")
@click.option("--notebook", metavar="NAME", help="Which exercise. By default, the one handed in.")
@click.option("--policy", metavar="FILE", type=Path, help="Due dates, penalties and extra credit.")
@click.option(
    "--minutes",
    metavar="N",
    type=click.IntRange(2, 40),
    default=10,
    help="The timeout that you set on Gradescope, if it is not 10.",
)
@course_option
def autograder(out: Path, notebook: str | None, policy: Path | None, minutes: int) -> None:
    """Write an autograder zip for Gradescope.

    It holds no solution or rubric. Every submission gets the same random cases.
    """
    from course_engine.publish.autograder.make_zip import make_autograder

    exercise, seed = make_autograder(chosen_course(), out, notebook, policy, minutes)
    click.echo(f"Wrote {out}, which grades {exercise or 'any one exercise'} (seed {seed}).")


@click.command()
@click.option(
    "--out",
    metavar="DIR",
    type=Path,
    default="book",
    show_default=True,
    help="The folder to write.",
)
@course_option
def book(out: Path) -> int:
    """Build the lessons and the manual into a site that can be read offline."""
    from course_engine.publish.book import build_book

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

    from course_engine.publish.build import build_exercises, lessons_of, run_lesson, stale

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
@click.option("--out", metavar="FILE.zip", type=Path, required=True, help="The zip to write.")
@_unit_option
@click.option(
    "--through",
    metavar="NN",
    help="Only the lessons up to this one, such as 03 or 01b, to be unzipped over last week's.",
)
@click.option(
    "--colab",
    metavar="ADDRESS",
    help="Add copies for Google Colab, which install this zip from where you will publish it.",
)
@course_option
def release(out: Path, units: tuple[str, ...], through: str | None, colab: str | None) -> None:
    """Make the students' copy, which holds no solution, and list what was left out."""
    from course_engine.publish.release import make_release

    made = make_release(chosen_course(), out, units, through, colab)
    exercises = sum(name.startswith("exercises/") for name in made.materials.notebooks)
    click.echo(f"Wrote {out}. Exercises: {exercises}.")
    click.echo(made.listing())


@click.command()
@click.option(
    "--out",
    metavar="DIR",
    type=Path,
    default="site",
    show_default=True,
    help="The folder to write.",
)
@_unit_option
@click.option("--through", metavar="NN", help="Only the lessons up to this one, such as 03 or 01b.")
@course_option
def site(out: Path, units: tuple[str, ...], through: str | None) -> None:
    """Make the students' copy as a site that runs in a browser, with nothing installed."""
    from course_engine.publish.site.build import make_site

    made, size = make_site(chosen_course(), out, units, through)
    click.echo(f"Wrote {out}, {size / 10**6:.0f} MB. Put it on any static host, over HTTPS.")
    click.echo(made.listing())


COMMANDS = [build, release, site, autograder, book]
