"""The commands that this course adds to `cards`: they play and solve deals."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from course_engine.cli.options import work_options
from course_engine.cli.students import as_meant
from course_engine.course import CourseError


def _batch_options(command: Callable[..., int]) -> Callable[..., int]:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each."),
        work_options,
        click.option("--deals", metavar="A-B", help="Numbered deals, as in PySolFC."),
        click.argument("files", metavar="[FILE]...", type=Path, nargs=-1),
    ):
        command = option(command)
    return command


@click.command()
@_batch_options
@click.option(
    "--player",
    type=click.Choice(["expert", "planner", "greedy", "random"], case_sensitive=False),
    default="expert",
    show_default=True,
)
def autoplay(files: list[Path], deals: str | None, player: str, **how: Any) -> int:
    """Play Yukon, on board files or numbered deals."""
    from cards.plugin.batch import play_yukon, run_batch, sources

    return run_batch(partial(play_yukon, player), sources(files, deals), "won", **how)


@click.command()
@_batch_options
@click.option("--engine", type=click.Choice(["search", "cp"]), default="search", show_default=True)
@click.option("--budget", type=click.IntRange(1), help="States for search, or seconds for cp.")
@click.option(
    "--write",
    type=click.Choice(["text", "param", "dzn"]),
    help="Print one deal in this format, instead of solving it.",
)
def solve(
    files: list[Path], deals: str | None, engine: str, budget: int | None, write: str, **how: Any
) -> int:
    """Solve Black Hole, from files or numbered deals."""
    from cards.plugin.batch import run_batch, solve_black_hole, sources, write_black_hole

    items = sources(files, deals)
    if write:
        click.echo(write_black_hole(write, items), nl=False)
        return 0
    return run_batch(partial(solve_black_hole, engine, budget), items, "solved", **how)


@click.command()
@click.argument("program", type=Path)
@click.argument("deal", type=click.IntRange(1, 10**20), default=1)
def run(program: Path, deal: int) -> None:
    """Play a numbered deal of Yukon with your own program, such as yukon.py."""
    from cards.project import load_project
    from cards.yukon import opening_board, play
    from course_engine.notebook.programs import failure_in
    from course_engine.support.failures import FAILURES

    names = load_project(program := as_meant(program))
    start = opening_board(deal)
    try:
        game = play(start, names["possible_moves"], names["choice_from"], names["updated"])
    except FAILURES as error:
        raise CourseError(failure_in(program, error)) from None
    click.echo("\n\n".join(map(str, [start, " ".join(map(repr, game.moves)), game.board, game])))


COMMANDS = [run, autoplay, solve]
