"""The command that makes an autograder for Gradescope."""

from pathlib import Path

import click

from cards.cli._options import chosen_course, course_option


@click.command()
@click.option("--out", metavar="FILE", type=Path, required=True, help="The zip to write.")
@click.option("--notebook", metavar="NAME", help="Which exercise. By default, the one handed in.")
@click.option("--policy", metavar="FILE", type=Path, help="Due dates, penalties and extra credit.")
@click.option(
    "--minutes",
    type=click.IntRange(2, 40),
    default=10,
    help="The timeout that you set on Gradescope, if it is not 10.",
)
@course_option
def autograder(out: Path, notebook: str | None, policy: Path | None, minutes: int) -> None:
    """Write an autograder zip for Gradescope.

    It holds no solution or rubric. Every submission gets the same random cases.
    """
    from cards.grading._autograder import make_autograder

    exercise, seed = make_autograder(chosen_course(), out, notebook, policy, minutes)
    click.echo(f"Wrote {out}, which grades {exercise or 'any one exercise'} (seed {seed}).")


COMMANDS = [autograder]
