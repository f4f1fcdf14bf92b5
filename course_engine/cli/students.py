"""The commands that a student uses."""

from pathlib import Path

import click

from course_engine.cli.options import chosen_course, course_option, server_options
from course_engine.course import LIBRARY, Course, new_seed


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, required=False)
@server_options
@course_option
def lab(folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Open JupyterLab at the first lesson.

    With DIR, first copy the lessons and exercises there, overwriting nothing.
    In a weekly release, first do what `cards update` does.
    """
    from course_engine.cli.jupyterlab import open_lab
    from course_engine.publish.master import masters_home

    course = chosen_course()
    folder = (folder or course.root or Path(f"{LIBRARY}-course")).resolve()
    if masters_home(course):
        _update(course, folder)
    elif copied := course.copy_to(folder):
        click.echo(f"Copied {len(copied)} files to {folder}")
    _warn_if_hidden(folder / "notebooks", folder / "notebooks/primers", folder / "exercises")
    open_lab(course, folder, port, browser=not no_browser)


def _warn_if_hidden(*folders: Path) -> None:
    """Warn of a student's file that has the library's name.

    Python looks in a notebook's own folder first.
    """
    for folder in folders:
        for name, file in (f"{LIBRARY}.py", f"{LIBRARY}.py"), (LIBRARY, f"{LIBRARY}/__init__.py"):
            if (folder / file).is_file() and not (folder / "course.toml").is_file():
                cause = f"hides the course's own `{LIBRARY}` from the notebooks beside it"
                advice = "Their imports will fail until you rename it, and restart the kernel."
                click.echo(f"{folder / name} {cause}. {advice}", err=True)


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, required=False)
@course_option
def update(folder: Path | None) -> int:
    """Bring your notebooks up to date with a weekly release, keeping all that you typed.

    With DIR, the notebooks are the ones that `cards lab DIR` opens.
    """
    from course_engine.publish.master import masters_home

    course = chosen_course()
    if home := masters_home(course):
        return _update(course, (folder or home).resolve())
    click.echo("Nothing to update: this copy of the course has no masters folder.")
    return 0


def _update(course: Course, folder: Path) -> int:
    """Returns the exit status, which is 2 if a notebook had to be left as it was."""
    from course_engine.publish.update import update_copies

    outcomes = []
    for outcome in update_copies(course, folder):
        click.echo(outcome.message, err=outcome.failed)
        outcomes.append(outcome)
    if not outcomes:
        click.echo("Your notebooks are up to date.")
    return 2 if any(outcome.failed for outcome in outcomes) else 0


@click.command()
@click.argument("notebook", type=Path)
@course_option
def fresh(notebook: Path) -> None:
    """Put a clean copy of a notebook beside yours, which is left as it is."""
    from course_engine.publish.update import fresh_copy

    click.echo(f"Wrote {fresh_copy(chosen_course(), as_meant(notebook))}")


def as_meant(notebook: Path) -> Path:
    """Find a path that was typed as if from the top of the course.

    JupyterLab opens a terminal in the folder that it is showing, which may be below the top.
    """
    if notebook.exists() or notebook.parts[:1] not in [("notebooks",), ("exercises",)]:
        return notebook
    above = (up / notebook for up in (Path(".."), Path("../..")))
    return next((path for path in above if path.parent.is_dir()), notebook)


@click.command()
@click.argument("notebook", type=Path)
@click.option("--seed", metavar="N", type=int, help="Repeat the random cases of an earlier run.")
@course_option
def check(notebook: Path, seed: int | None) -> int:
    """Grade one notebook or program, as the instructor will.

    The exit status is 0 for full automatic marks, and 1 for fewer or for marks that would be held.
    """
    from course_engine.notebook.identify import read_work
    from course_engine.runner.marks import check_work
    from course_engine.sandbox.confinement import Confinement

    seed = new_seed() if seed is None else seed
    notebook = as_meant(notebook)
    _warn_if_hidden(notebook.parent)
    marks = check_work(read_work(notebook), chosen_course(), seed, Confinement(is_own=True))
    click.echo(marks.report())
    return marks.exit_status


@click.command("install-solver")
def install_solver() -> None:
    """Fetch the solver now, and not when a lesson first needs it."""
    from course_engine.support.solver import fetch_solver, need_cpmpy

    need_cpmpy()
    click.echo(f"The solver, {fetch_solver()}, is installed.")


COMMANDS = [lab, update, check, fresh, install_solver]
