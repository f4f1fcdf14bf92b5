"""Gathers the notebooks and files that students get, for a release, a site, a book or a grader."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from course_engine.course import Course, CourseError
from course_engine.notebook.data_files import DataFiles, choose_files, unused_files
from course_engine.notebook.leaks import refuse_worked_exercise
from course_engine.notebook.reading import LARGEST, parse_notebook, read_notebook
from course_engine.notebook.references import without_links_to
from course_engine.notebook.student_copy import stamp_as_untouched
from course_engine.publish.build import (
    checked_lesson,
    lessons_of,
    solution_and_exercise,
    solutions_of,
)
from course_engine.publish.master import Files, dump, load, source_of
from course_engine.publish.selection import notebooks_left_out
from course_engine.support.files import read_bytes

_SOLUTION_TEXT = re.compile(
    rb"BEGIN SOLUTION|# SOLUTION|(?:\*\*|<strong>)(?:Model answer: |Rubric: |Checkoff answers)"
)


@dataclass(frozen=True)
class Materials:
    """Everything is keyed by its path in a student's folder."""

    notebooks: Files
    data: Files  # pictures, and other files that the notebooks use
    used_by: dict[str, set[str]]  # each notebook's data
    left_out: dict[str, str]  # with the reason
    sources: dict[str, str]  # where the instructor has each of those that is in solutions/

    @property
    def withheld(self) -> list[str]:
        """The stems of the notebooks that are left out."""
        return [PurePosixPath(name).stem for name in self.left_out if name.endswith(".ipynb")]

    @property
    def exercise_data(self) -> Files:
        """The part of `data` that grading needs."""
        used = [files for name, files in self.used_by.items() if name.startswith("exercises/")]
        return {name: self.data[name] for files in used for name in sorted(files)}


def student_materials(
    course: Course, units: Collection[str] = (), through: int | str | None = None
) -> Materials:
    """Return what students get. The exercises come fresh from solutions/, never from exercises/."""
    home = course.notebooks.parent
    lessons = {path.relative_to(home).as_posix(): path for path in lessons_of(course)}
    solutions = {f"exercises/{path.name}": path for path in solutions_of(course)}
    left_out = notebooks_left_out([*lessons, *solutions], course.settings, units, through)
    notebooks = {}
    private = {name: read_notebook(path).cells for name, path in solutions.items()}
    for name, path in lessons.items():
        lesson = checked_lesson(path)  # even if it is left out, since a later week would hold it
        if name in left_out:
            private[name] = lesson.cells
        else:
            refuse_worked_exercise(lesson)
            notebooks[name] = read_bytes(path, LARGEST).replace(b"\r\n", b"\n")
    for name, path in solutions.items():
        if name not in left_out:
            notebooks[name] = solution_and_exercise(path)[1].encode()
    released = {name: parse_notebook(name, content).cells for name, content in notebooks.items()}
    chosen = choose_files(released, private, course)
    if chosen.faults:
        raise CourseError(chosen.faults[0])
    left_out |= chosen.left_out
    left_out |= dict.fromkeys(unused_files(chosen, course), "no released notebook refers to it")
    for path in sorted(course.exercises.glob("*.ipynb")):
        if f"exercises/{path.name}" not in solutions:
            left_out[f"exercises/{path.name}"] = "it has no solution"
    beside = {name: re.sub("^exercises/", "solutions/", name) for name in left_out}
    return Materials(
        notebooks={name: _as_released(name, notebooks, left_out) for name in notebooks},
        data=_read_data(chosen),
        used_by=chosen.used_by,
        left_out=left_out,
        sources={name: path for name, path in beside.items() if (home / path).exists()},
    )


def _read_data(chosen: DataFiles) -> Files:
    data = {name: read_bytes(path, LARGEST) for name, path in sorted(chosen.sources.items())}
    for name, content in data.items():
        refuse_solution_text(chosen.sources[name], content)
    return data


def refuse_solution_text(path: Path, content: bytes) -> None:
    """Raise CourseError if a file that is about to be released has a solution's marker."""
    if marker := _SOLUTION_TEXT.search(content):
        raise CourseError(
            f"{path}: this file would be released, but it holds "
            f"{marker[0].decode().strip()!r}, as a copy of a solution would; move it away"
        )


def _as_released(name: str, notebooks: Files, left_out: Collection[str]) -> bytes:
    """Return the notebook with plain words for each link to what students will not have."""

    def is_dead(path: str) -> bool:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        return target in left_out or (target.endswith(".ipynb") and target not in notebooks)

    notebook = load(name, notebooks[name])
    stamp = notebook["metadata"]["cards"]
    stem = PurePosixPath(name).stem
    is_changed = stamp.get("lesson", stem) != stem  # as in a lesson that began as a copy of another
    if is_changed:
        stamp["lesson"] = stem
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            text = without_links_to(source_of(cell), is_dead)
            if text != source_of(cell):
                cell["source"] = text.splitlines(keepends=True)
                is_changed = True
    if is_changed and "exercise" in stamp:
        stamp_as_untouched(notebook)
    return dump(notebook) if is_changed else notebooks[name]
