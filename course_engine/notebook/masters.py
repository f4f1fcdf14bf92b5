"""The instructor's side of an exercise: how it is handed out, and what its markers need."""

import json
from contextlib import suppress
from dataclasses import replace

from course_engine.checking.exercise import Exercise
from course_engine.course import Course, CourseError
from course_engine.notebook.fixed_questions import FixedQuestion, fixed_questions
from course_engine.notebook.identify import copies_of
from course_engine.notebook.reading import (
    LARGEST,
    PICTURE,
    Json,
    Notebook,
    Pictures,
    parse_json,
    parse_notebook,
    read_notebook,
    without_pictures,
)
from course_engine.notebook.student_copy import student_copy, tidy
from course_engine.program_files import programs
from course_engine.support.files import read_bytes


def master_of(exercise: Exercise, course: Course) -> Notebook:
    """Return the untouched exercise.

    It has no cells if the course's only copy has been worked on.
    """
    name = f"{exercise.name}.ipynb"
    if course.root and (path := course.root / "solutions" / name).is_file():
        with suppress(CourseError):  # a solution that is half edited must not stop the grading
            solution = tidy(name, parse_json(name, read_bytes(path, LARGEST)), exercise)
            return parse_notebook(name, json.dumps(student_copy(name, solution, exercise)).encode())
    untouched = (copy for copy in copies_of(exercise.name, course) if copy.untouched)
    return next(untouched, Notebook(name, [], {}))


def fixed_questions_of(exercise: str, course: Course) -> list[FixedQuestion] | None:
    """Return a checkoff's fixed questions with their answers, or None if there is no solution.

    A program has those of the notebook that exports it.
    """
    name = programs()[exercise].notebook if exercise in programs() else exercise
    path = course.root / "solutions" / f"{name}.ipynb" if course.root else None
    if not (path and path.is_file()):
        return None
    return fixed_questions(["" if c.is_code else c.source for c in read_notebook(path).cells])


def guides_of(exercise: str, course: Course) -> dict[str, Json]:
    """For each written question: what was asked, the rubric and the model answer."""
    path = course.root / "solutions" / f"{exercise}.ipynb" if course.root else None
    pictures: Pictures = {}
    cells = read_notebook(path).cells if path and path.is_file() else []
    cells = [replace(cell, source=without_pictures(cell, pictures)) for cell in cells]
    sources = {cell.id: cell.source for cell in cells}
    guides = {}
    asked: list[str] = []
    for cell in (cell for cell in cells if not cell.is_code):
        kind, _, id = cell.id.partition("-")
        if kind == "answer":
            model = cell.source.partition("\n")[2]
            rubric = sources.get(f"rubric-{id}", "")
            guide = {"asked": "\n\n".join(asked), "rubric": rubric, "model": model.strip()}
            names = PICTURE.findall(" ".join(guide.values()))
            guides[id] = {**guide, "pictures": {name: pictures.get(name, "") for name in names}}
        elif kind not in ("rubric", "sample"):
            asked = [cell.source] if cell.source.startswith("#") else [*asked, cell.source]
    return guides
