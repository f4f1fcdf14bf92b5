"""The commands that this course adds to `cards`: they play and solve deals."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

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
    help="Who plays. The default is the strongest, so name one if a script must always get the "
    "same games.",
)
def autoplay(
    files: list[Path],
    deals: str | None,
    player: str,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> int:
    """Play Yukon, on board files or numbered deals."""
    from cards.plugin._batch import play_yukon, run_batch, sources_from

    work = partial(play_yukon, player)
    sources = sources_from(files, deals)
    return run_batch(work, sources, success="won", jobs=jobs, scheduler=scheduler, as_json=as_json)


@click.command()
@_batch_options
@click.option(
    "--engine",
    type=click.Choice(["search", "cp"]),
    default="search",
    show_default=True,
    help="The search, or the constraint model.",
)
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help="States for search (2,000,000 by default), or seconds for cp (60).",
)
@click.option(
    "--write",
    type=click.Choice(["text", "param", "dzn"]),
    help="Print one deal in this format, instead of solving it.",
)
def solve(
    files: list[Path],
    deals: str | None,
    engine: str,
    budget: int | None,
    write: str | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> int:
    """Solve Black Hole, from files or numbered deals."""
    from cards.plugin._batch import run_batch, solve_black_hole, sources_from, write_black_hole
    from course_engine.support.solver import need_cpmpy, need_solver

    sources = sources_from(files, deals)
    if write:
        click.echo(write_black_hole(write, sources), nl=False)
        return 0
    if engine == "cp" and not scheduler:  # so that it is fetched once, and not for each deal
        need_cpmpy()
        need_solver()
    work = partial(solve_black_hole, engine, budget)
    return run_batch(
        work, sources, success="solved", jobs=jobs, scheduler=scheduler, as_json=as_json
    )


@click.command()
@click.argument("program", type=Path)
@click.argument("deal", type=click.IntRange(1, 10**20), default=1)
def run(program: Path, deal: int) -> None:
    """Play a numbered deal of Yukon with your own program, such as yukon.py.

    DEAL is 1 by default. The file runs unconfined, like any Python program.
    """
    from cards.project import load_project
    from cards.yukon import opening_board, play
    from course_engine.notebook.programs import failure_in
    from course_engine.support.failures import FAILURES

    program = as_meant(program)
    names = load_project(program)
    start = opening_board(deal)
    try:
        game = play(start, names["possible_moves"], names["choice_from"], names["updated"])
    except FAILURES as error:
        raise CourseError(failure_in(program, error)) from None
    click.echo("\n\n".join(map(str, [start, " ".join(map(repr, game.moves)), game.board, game])))


COMMANDS = [run, autoplay, solve]
