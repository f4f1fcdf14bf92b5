"""Regenerates exercises/ from solutions/, and the outputs that are stored in the lessons."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from course_engine.checking.exercise import exercise_called
from course_engine.course import Course, CourseError
from course_engine.notebook.reading import (
    FORMAT,
    LARGEST,
    Json,
    parse_json,
    parse_notebook,
    read_notebook,
)
from course_engine.notebook.student_copy import METADATA, student_copy, tidy
from course_engine.publish.run_cells import run_cells
from course_engine.support.files import keep_copy, read_bytes, write_whole

NEEDS_CHECKOUT = "needs a checkout of the course; give one with --course DIR"


def solutions_of(course: Course) -> list[Path]:
    found = sorted((course.root / "solutions").glob("*.ipynb")) if course.root else []
    if not found:
        where = course.root or "the installed course"
        raise CourseError(f"{where}: has no solutions; give a full checkout with --course DIR")
    return found


def lessons_of(course: Course) -> list[Path]:
    return [*sorted(course.notebooks.glob("*.ipynb")), *sorted(course.notebooks.glob("*/*.ipynb"))]


def generated(course: Course) -> dict[Path, str]:
    """What each solution and exercise file should hold. Nothing is written."""
    files = {}
    for path in solutions_of(course):
        exercise = exercise_called(path.stem)
        if exercise is None:
            module = path.stem.partition("_")[2] or "NAME"
            raise CourseError(f'{path}: needs Exercise("{path.stem}") in cards/checks/{module}.py')
        solution = tidy(str(path), _load(path), exercise)
        files[path] = _dumps(solution)
        files[course.exercises / path.name] = _dumps(student_copy(str(path), solution, exercise))
    return files


def student_notebooks(course: Course) -> dict[Path, str]:
    """The lessons, and the exercises as they come from the solutions, untouched."""
    lessons = {path: path.read_text(encoding="utf-8") for path in lessons_of(course)}
    return lessons | {p: t for p, t in generated(course).items() if p.parent == course.exercises}


def stale(course: Course) -> Iterator[str]:
    """A line for each file that a build would change, or that has no solution."""
    files = generated(course)
    yield from (f"{path}: out of date" for path, text in files.items() if not _holds(path, text))
    strays = [path for path in sorted(course.exercises.glob("*.ipynb")) if path not in files]
    yield from (f"{path}: has no solution" for path in strays)


def build_exercises(course: Course) -> Iterator[str]:
    """Write what is out of date, and say so. An exercise that someone has worked on is kept."""
    for path, text in generated(course).items():
        if _holds(path, text):
            continue
        if path.parent == course.exercises and path.exists() and _worked_on(path):
            yield f"{path} had been edited, so it is kept as {keep(path, path.read_bytes())}"
        write_whole(path, text)
        yield f"wrote {path}"


def keep(path: Path, content: bytes) -> Path:
    """Save what `path` held in `kept/` beside it, unless that is there already."""
    names = (path.parent / "kept" / f"{path.stem}-{n}.ipynb" for n in count(1))
    return keep_copy(names, content)


def run_lesson(path: Path) -> bool:
    """Run a lesson and store its outputs. Returns whether the file changed."""
    import nbformat

    lesson = nbformat.reads(json.dumps(_load(path)), as_version=4)
    run_cells([(f"{path}, cell {n}", cell) for n, cell in enumerate(lesson.cells, 1)], path.parent)
    lesson.metadata = {**METADATA, "cards": {"format": FORMAT, "lesson": path.stem}}
    text = _dumps(lesson)
    if changed := not _holds(path, text):
        write_whole(path, text)
    return changed


def _load(path: Path) -> Json:
    data = read_bytes(path, LARGEST)
    parse_notebook(str(path), data)  # for its errors
    return parse_json(str(path), data)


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
