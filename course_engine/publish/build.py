"""Regenerates exercises/ from solutions/, and the outputs that are stored in the lessons."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from course_engine.checking.exercise import exercise_called
from course_engine.course import LESSON_NUMBER, LIBRARY, Course, CourseError, files_in
from course_engine.notebook.data_files import choose_files
from course_engine.notebook.leaks import refuse_leaks_in_lesson, refuse_leaks_in_solution
from course_engine.notebook.reading import (
    FORMAT,
    LARGEST,
    Json,
    Notebook,
    parse_json,
    parse_notebook,
    read_notebook,
)
from course_engine.notebook.student_copy import METADATA, student_copy, tidy
from course_engine.publish.run_cells import run_cells
from course_engine.support.files import keep_copy, read_bytes, write_whole

# The tag of a cell whose result is to be predicted. myst-nb, which builds the book, reads it too.
_HIDE_OUTPUT = "hide-output"


def checkout_of(course: Course, task: str) -> Path:
    """Return the course's folder, or raise CourseError if it lacks the solutions for `task`."""
    if course.root is None or not (course.root / "solutions").is_dir():
        raise CourseError(
            f"cards: {task} needs a checkout of the course; give one with --course DIR"
        )
    return course.root


def solutions_of(course: Course) -> list[Path]:
    found = sorted((course.root / "solutions").glob("[!.]*.ipynb")) if course.root else []
    if not found:
        where = course.root or "the installed course"
        raise CourseError(f"{where}: has no solutions; give a full checkout with --course DIR")
    return found


def lessons_of(course: Course) -> list[Path]:
    """Return the notebooks in notebooks/, and then those in its folders."""
    lessons = [path for path in files_in(course.notebooks) if path.suffix == ".ipynb"]
    return sorted(lessons, key=lambda path: path.parent != course.notebooks)


def checked_lesson(path: Path) -> Notebook:
    """Read a lesson, and refuse it if it holds any part of a solution."""
    lesson, content = _read(path)
    refuse_leaks_in_lesson(lesson, content)
    return lesson


def solution_and_exercise(path: Path) -> tuple[str, str]:
    """Return what a solution's file should hold, and what its exercise's should."""
    exercise = exercise_called(path.stem)
    if exercise is None:
        number, _, module = path.stem.partition("_")
        if not LESSON_NUMBER.fullmatch(number) or not module.isidentifier():
            need = "a solution needs a name like 03_name or 03b_name"
        else:
            need = f'needs Exercise("{path.stem}") in {LIBRARY}/checks/{module}.py'
        raise CourseError(f"{path}: {need}; if it is a spare copy, move it out of solutions/")
    notebook, content = _read(path)
    solution = tidy(str(path), content, exercise)
    refuse_leaks_in_solution(notebook, content)
    return _dumps(solution), _dumps(student_copy(str(path), solution, exercise))


@dataclass(frozen=True)
class _Build:
    """What a build should leave on disk."""

    notebooks: dict[Path, str]
    copies: dict[Path, Path]  # each data file in exercises/, with its source in solutions/
    unneeded: list[Path]  # copies that an earlier build made, of files that students no longer get


def _plan(course: Course) -> _Build:
    """Work out a build, and refuse anything that a release would. Nothing is written."""
    notebooks = {}
    released = {}
    private = {}
    for path in solutions_of(course):
        solution, exercise = solution_and_exercise(path)
        notebooks[path] = solution
        notebooks[course.exercises / path.name] = exercise
        name = f"exercises/{path.name}"
        released[name] = parse_notebook(name, exercise.encode()).cells
        private[name] = read_notebook(path).cells
    home = course.notebooks.parent
    for path in lessons_of(course):
        released[path.relative_to(home).as_posix()] = checked_lesson(path).cells
    chosen = choose_files(released, private, course)
    if chosen.faults:
        raise CourseError(chosen.faults[0])
    solutions = home / "solutions"
    copies = {}
    unneeded = []
    for source in files_in(solutions):
        copy = course.exercises / source.relative_to(solutions)
        if copy.relative_to(home).as_posix() in chosen.sources:
            copies[copy] = source
        elif source.suffix not in (".ipynb", ".py") and _is_copy(copy, source):
            unneeded.append(copy)
    return _Build(notebooks, copies, unneeded)


def stale(course: Course) -> Iterator[str]:
    """Yield a line for each file that a build would change, or that has no solution."""
    plan = _plan(course)
    changed = [path for path, text in plan.notebooks.items() if not _holds(path, text)]
    changed += [copy for copy, source in plan.copies.items() if not _is_copy(copy, source)]
    for path in changed + plan.unneeded:
        yield f"{path}: out of date"
    for path in sorted(course.exercises.glob("*.ipynb")):
        if path not in plan.notebooks:
            yield f"{path}: has no solution"


def build_exercises(course: Course) -> Iterator[str]:
    """Write what is out of date, and say so. An exercise that someone has worked on is kept."""
    plan = _plan(course)
    for path, text in plan.notebooks.items():
        if _holds(path, text):
            continue
        if path.parent == course.exercises and path.exists() and _worked_on(path):
            yield f"{path} had been edited, so it is kept as {keep(path, path.read_bytes())}"
        write_whole(path, text)
        yield f"wrote {path}"
    for copy, source in plan.copies.items():
        if _is_copy(copy, source):
            continue
        if copy.exists():
            kept = keep(course.exercises / copy.name, copy.read_bytes())
            yield f"{copy} is replaced by the one in solutions/, and kept as {kept}"
        write_whole(copy, source.read_bytes())
        yield f"wrote {copy}"
    for copy in plan.unneeded:
        copy.unlink()
        yield f"removed {copy}, which students do not need; the original stays in solutions/"


def keep(path: Path, content: bytes) -> Path:
    """Save what `path` held in `kept/` beside it, unless that is there already."""
    names = (path.parent / "kept" / f"{path.stem}-{n}{path.suffix}" for n in count(1))
    return keep_copy(names, content)


def run_lesson(path: Path) -> bool:
    """Run a lesson and store its outputs. Returns whether the file changed."""
    import nbformat

    lesson = nbformat.reads(json.dumps(_read(path)[1]), as_version=4)
    run_cells([(f"{path}, cell {n}", cell) for n, cell in enumerate(lesson.cells, 1)], path.parent)
    for cell in lesson.cells:
        if cell.cell_type == "code" and _HIDE_OUTPUT in cell.metadata.get("tags", []):
            _collapse_outputs(cell)
    lesson.metadata = {**METADATA, "cards": {"format": FORMAT, "lesson": path.stem}}
    text = _dumps(lesson)
    if changed := not _holds(path, text):
        write_whole(path, text)
    return changed


def _collapse_outputs(cell: Any) -> None:
    """Make JupyterLab hide a cell's stored outputs until it is run, or they are clicked."""
    from nbformat.v4 import new_output

    cell.metadata.update(collapsed=True, jupyter={"outputs_hidden": True})
    # Even when collapsed, JupyterLab shows the first line of the first output. So that is empty.
    cell.outputs.insert(0, new_output("display_data"))


def _read(path: Path) -> tuple[Notebook, Json]:
    data = read_bytes(path, LARGEST)
    return parse_notebook(str(path), data), parse_json(str(path), data)


def _is_copy(copy: Path, source: Path) -> bool:
    return copy.is_file() and copy.read_bytes() == source.read_bytes()


def _dumps(notebook: Json) -> str:
    from nbformat import from_dict
    from nbformat.v4 import writes

    return str(writes(from_dict(notebook))) + "\n"


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()


def _worked_on(path: Path) -> bool:
    try:
        return not read_notebook(path).untouched
    except CourseError:
        return True
