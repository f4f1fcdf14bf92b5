"""Gives a student a clean copy of one notebook, beside the one that they have worked on."""

import re
from itertools import count
from pathlib import Path

from course_engine.course import Course, CourseError
from course_engine.publish.build import generated
from course_engine.publish.master import ORIGINALS, masters_home
from course_engine.support.files import write_whole


def fresh_copy(course: Course, notebook: Path) -> Path:
    """The old file is not touched, because JupyterLab may have it open."""
    name = re.sub(r"-(fresh|Copy)\d+$", "", notebook.stem)
    is_checkout = course.root and (course.root / "solutions").is_dir()
    if is_checkout and notebook.resolve().is_relative_to(course.notebooks):
        raise CourseError(f"{notebook}: in a checkout, the lesson's only other copy is in git")
    kind = notebook.resolve().parent.name
    original = _original(course, kind if kind in ("notebooks", "primers") else "exercises", name)
    if original is None:
        advice = "give a path like exercises/01_linked_lists.ipynb"
        raise CourseError(f"{notebook}: the course has no such notebook; {advice}")
    names = (f"{name}-fresh{number}" if number else name for number in count())
    paths = (notebook.with_name(f"{each}.ipynb") for each in names)
    path = next(path for path in paths if not path.exists())
    write_whole(path, original)
    return path


def _original(course: Course, kind: str, name: str) -> bytes | None:
    sets = [(course.notebooks, course.exercises)]
    if course.root and not masters_home(course):
        if (course.root / ORIGINALS).is_dir():
            sets = []  # the notebooks of a plain release are the student's own
        elif kind == "exercises":
            text = generated(course).get(course.exercises / f"{name}.ipynb")
            return text.encode() if text else None
    if course.root:
        sets.append((course.root / ORIGINALS / "notebooks", course.root / ORIGINALS / "exercises"))
    for lessons, exercises in sets:
        folders = {"notebooks": lessons, "primers": lessons / "primers", "exercises": exercises}
        if (path := folders[kind] / f"{name}.ipynb").is_file():
            return path.read_bytes()
    return None
