"""Gives a student a clean copy of one notebook, beside the one that they have worked on."""

import re
from itertools import count
from pathlib import Path

from course_engine.course import Course, CourseError
from course_engine.publish.build import solution_and_exercise, solutions_of
from course_engine.publish.master import ORIGINALS, masters_home
from course_engine.support.files import write_whole


def fresh_copy(course: Course, notebook: Path) -> Path:
    """Write a clean copy, and return its path. The old file stays: JupyterLab may have it open."""
    name = re.sub(r"-(fresh|Copy)\d+$", "", notebook.stem)
    is_checkout = course.root and (course.root / "solutions").is_dir()
    if is_checkout and notebook.resolve().is_relative_to(course.notebooks):
        raise CourseError(f"{notebook}: in a checkout, the lesson's only other copy is in git")
    places = _places_for(notebook.resolve().parent)
    originals = (_original(course, place / f"{name}.ipynb") for place in places)
    original = next(filter(None, originals), None)
    if original is None:
        advice = "give the path of one in exercises/ or notebooks/"
        raise CourseError(f"{notebook}: the course has no such notebook; {advice}")
    names = (f"{name}-fresh{number}" if number else name for number in count())
    paths = (notebook.with_name(f"{each}.ipynb") for each in names)
    path = next(path for path in paths if not path.exists())
    write_whole(path, original)
    return path


def _places_for(folder: Path) -> list[Path]:
    """Return the course's folders that `folder` may be a copy of, the likeliest first."""
    if folder.name == "notebooks":
        return [Path("notebooks")]
    return [Path("notebooks", folder.name), Path("exercises")]


def _original(course: Course, name: Path) -> bytes | None:
    """Return the notebook as it was given. `name` is its path in a student's folder."""
    homes = [course.notebooks.parent]
    if course.root and not masters_home(course):
        if (course.root / ORIGINALS).is_dir():
            homes = []  # the notebooks of a plain release are the student's own
        elif name.parts[0] == "exercises":
            solutions = [path for path in solutions_of(course) if path.name == name.name]
            return solution_and_exercise(solutions[0])[1].encode() if solutions else None
    if course.root:
        homes.append(course.root / ORIGINALS)
    return next(((home / name).read_bytes() for home in homes if (home / name).is_file()), None)
