"""The `cards` command. Each command imports what it needs, so that all of them start quickly."""

import codecs
import io
import secrets
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from cards._class_commands import COMMANDS
from cards._options import chosen_course, course_option, server_options, work_options
from cards.course import CourseError

__all__ = ["main"]

_PLAIN = dict(zip("♣♦♥♠→×−…", [*"CDHS", "->", "x", "-", "..."], strict=True))


@click.group(commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cards-course")
@course_option
def _cards() -> None:
    """A course that teaches data structures and proof with a deck of cards."""


@_cards.command("lab")
@click.argument("folder", metavar="[DIR]", type=Path, required=False)
@server_options
@course_option
def _lab(folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Open JupyterLab at the first lesson.

    With DIR, first copy the lessons and exercises there, overwriting nothing.
    """
    from cards._lab import open_lab

    course = chosen_course()
    folder = (folder or course.root or Path("cards-course")).resolve()
    if copied := course.copy_to(folder):
        click.echo(f"Copied {len(copied)} notebooks to {folder}")
    open_lab(course, folder, port, browser=not no_browser)


@_cards.command("fresh")
@click.argument("notebook", type=Path)
@course_option
def _fresh(notebook: Path) -> None:
    """Put a clean copy of a notebook beside yours, which is left as it is."""
    from cards._fresh import fresh_copy

    click.echo(f"Wrote {fresh_copy(chosen_course(), _as_meant(notebook))}")


def _as_meant(notebook: Path) -> Path:
    """JupyterLab opens a terminal in notebooks/ or exercises/, one level below the course."""
    below = Path.cwd().name in ("notebooks", "exercises")
    return (
        ".." / notebook
        if below and notebook.parts[:1] in [("notebooks",), ("exercises",)]
        else notebook
    )


@_cards.command("demo")
@click.argument(
    "name",
    required=False,
    type=click.Choice(
        ["trick", "proof", "pointers", "yukon", "black-hole", "members"], case_sensitive=False
    ),
)
@server_options
def _demo(name: str | None, port: int | None, no_browser: bool) -> None:
    """Show the projector pages: the menu, or one demo."""
    from cards._voila import serve

    code = f"from cards.views._demos import Projector\nProjector({name or ''!r}).page"
    serve("cards", code, port, not no_browser)


@_cards.command("book")
@click.option("--out", metavar="DIR", type=Path, default="book", show_default=True)
@course_option
def _book(out: Path) -> int:
    """Build the lessons and the manual into a site that can be read offline."""
    from cards._book import build_book

    status = build_book(chosen_course(), out)
    click.echo("The book was not built." if status else f"Open {out / 'index.html'}")
    return status


@_cards.command("check")
@click.argument("notebook", type=Path)
@click.option("--seed", type=int, help="Repeat the random cases of an earlier run.")
@course_option
def _check(notebook: Path, seed: int | None) -> int:
    """Grade one notebook as the instructor will.

    The exit status is 0 for full automatic marks, and 1 for fewer.
    """
    from cards.grading._marks import mark_notebook
    from cards.grading._notebook import read_notebook
    from cards.grading._plan import identify, setup_of
    from cards.grading._runner import Confinement

    seed = 1 + secrets.randbelow(999_999) if seed is None else seed
    work = read_notebook(_as_meant(notebook))
    exercise = identify(work, chosen_course())
    marks = mark_notebook(work, exercise, setup_of(exercise, chosen_course()), seed, Confinement())
    click.echo(marks.report())
    return 0 if marks.score == marks.maximum else 1


@_cards.command("build")
@click.option("--check", is_flag=True, help="Change nothing, and fail if exercises/ is stale.")
@click.option("--only", metavar="TEXT", default="", help="Run just the lessons named like TEXT.")
@course_option
def _build(check: bool, only: str) -> int:
    """Regenerate exercises/ and the lessons' stored outputs."""
    from tqdm import tqdm

    from cards.grading._build import build_exercises, lessons_of, run_lesson, stale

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


def _batch_options(command: Callable[..., int]) -> Callable[..., int]:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each."),
        work_options,
        click.option("--deals", metavar="A-B", help="Numbered deals, as in PySolFC."),
        click.argument("files", metavar="[FILE]...", type=Path, nargs=-1),
    ):
        command = option(command)
    return command


@_cards.command("autoplay")
@_batch_options
@click.option(
    "--player",
    type=click.Choice(["planner", "greedy", "random"], case_sensitive=False),
    default="planner",
    show_default=True,
)
def _autoplay(
    files: list[Path],
    deals: str | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    player: str,
) -> int:
    """Play Yukon, on board files or numbered deals."""
    from cards._batch import play_yukon, run_batch, sources

    return run_batch(
        partial(play_yukon, player), sources(files, deals), jobs, scheduler, as_json, "won"
    )


@_cards.command("solve")
@_batch_options
@click.option("--engine", type=click.Choice(["search", "cp"]), default="search", show_default=True)
@click.option("--budget", type=click.IntRange(1), help="States for search, or seconds for cp.")
@click.option(
    "--write",
    type=click.Choice(["text", "param", "dzn"]),
    help="Print one deal in this format, instead of solving it.",
)
def _solve(
    files: list[Path],
    deals: str | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    engine: str,
    budget: int | None,
    write: str | None,
) -> int:
    """Solve Black Hole, from files or numbered deals."""
    from cards._batch import run_batch, solve_black_hole, sources, write_black_hole

    items = sources(files, deals)
    if write:
        click.echo(write_black_hole(write, items), nl=False)
        return 0
    return run_batch(
        partial(solve_black_hole, engine, budget), items, jobs, scheduler, as_json, "solved"
    )


def _in_plain_letters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(c, "?") for c in error.object[error.start : error.end]), error.end


def main() -> None:
    """Run the command in `sys.argv`. Bad input gets one line, and exit status 2."""
    codecs.register_error("cards", _in_plain_letters)  # for a console that has no suits
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cards")
    try:
        sys.exit(_cards.main(prog_name="cards", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        message = f"cards: {error.format_message()} See cards --help."
    except CourseError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'cards'}: {(error.strerror or str(error)).lower()}"
    click.echo(" ".join(message.splitlines()), err=True)
    sys.exit(2)
