"""The command that writes quiz papers."""

import math
import secrets
from pathlib import Path

import click

from course_engine.cli.options import chosen_course, course_option
from course_engine.course import CourseError
from course_engine.support.text import counted

_MOST_COPIES = 1000


@click.command()
@click.option(
    "--out",
    metavar="DIR",
    type=Path,
    default="quiz",
    show_default=True,
    help="The folder to write.",
)
@click.option("--through", metavar="NN", help="Only the lessons up to this one, such as 06.")
@click.option(
    "--unit",
    "units",
    metavar="NAME",
    multiple=True,
    help="Only this unit of course.toml. May be repeated.",
)
@click.option("--roster", metavar="FILE", type=Path, help="A class list: a named paper for each.")
@click.option(
    "--copies",
    metavar="N",
    type=click.IntRange(1, _MOST_COPIES),
    help="How many papers. By default, one for each student on the roster, or else 30.",
)
@click.option(
    "--questions", metavar="N", type=click.IntRange(1), help="On each paper. By default, up to 8."
)
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(0),
    help="The same seed gives the same papers, to anyone. By default, one is drawn and printed.",
)
@course_option
def quiz(
    out: Path,
    through: str | None,
    units: tuple[str, ...],
    roster: Path | None,
    copies: int | None,
    questions: int | None,
    seed: int | None,
) -> None:
    """Write quiz papers that all differ, with their key and a sheet for the marks."""
    from course_engine.platforms.read_class_list import read_class
    from course_engine.quiz.write_quiz import drills_for, make_quiz, write_quiz

    course = chosen_course()
    people = list(read_class(roster).people) if roster else []
    if len(people) > (copies or _MOST_COPIES):
        advice = "ask for more copies" if copies else "make a quiz for each part of the class"
        raise CourseError(
            f"{roster}: lists {len(people):,} students, but there can be only "
            f"{counted(copies or _MOST_COPIES, 'paper')}; {advice}"
        )
    seed = secrets.randbelow(10**12) if seed is None else seed
    drills = drills_for(course, units, through)
    made = make_quiz(drills, people, copies or len(people) or 30, questions, seed)
    write_quiz(made, course.title, out)
    points = len(made.papers[0])
    click.echo(
        f"Wrote {counted(len(made.papers), 'paper')} of {counted(points, 'question')}, "
        f"for {math.ceil(made.minutes)} minutes (seed {seed}).\n"
        f"Print {out / 'papers.html'} from a browser. The answers are in {out / 'key.html'}.\n"
        f'Type the marks into {out / "marks.csv"}: a policy reads its column "Quiz", '
        f"out of {points}."
    )


COMMANDS = [quiz]
