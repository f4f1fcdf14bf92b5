"""Writes each student's code as a .py file, beside our starter code, for JPlag or MOSS."""

import re
import textwrap
from pathlib import Path

from course_engine.checking.exercise import Exercise, exercise_called
from course_engine.course import Course, CourseError
from course_engine.export.selection import Export
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row
from course_engine.notebook.code import only_shows
from course_engine.notebook.masters import master_of
from course_engine.notebook.reading import Notebook
from course_engine.program_files import programs
from course_engine.reports.write_reports import file_name
from course_engine.support.cell_code import as_python, statements_in
from course_engine.support.files import errors_with_path
from course_engine.support.text import counted

_OURS = re.compile(r"submissions/.+-[0-9a-f]{8}\.py|base/\d+[a-z]?_\w+\.py")


def write_code(book: Gradebook, work: list[Row], course: Course, out: Path) -> Export:
    """Write a file for each student. A team's is written once, so it is not taken for copying."""
    rows = {(row.team, row.work): row for row in work[::-1] if row.work}
    exercise = exercise_called(next(iter(rows.values())).exercise) if rows else None
    if exercise is None:
        raise CourseError(f"{book.record.folder}: holds no work on an exercise of this course")
    files = {f"submissions/{file_name(r)}.py": book.record.work(r.handin) for r in rows.values()}
    files[f"base/{exercise.name}.py"] = _starter(exercise, course)
    for name, notebook in files.items():
        with errors_with_path(out / name):  # with no wait for the disk, as it can be made again
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(_as_program(notebook).encode())
    for name in (path.relative_to(out).as_posix() for path in list(out.glob("*/*.py"))):
        if name not in files and _OURS.fullmatch(name):  # an earlier export's would match its own
            (out / name).unlink()
    files_written = counted(len(rows), "file")
    return Export([f"Wrote {files_written} in {out / 'submissions'}, and {out / 'base'}."])


def _starter(exercise: Exercise, course: Course) -> Notebook:
    """Return the code that students were given. For a program, that is in several exercises."""
    if exercise.name not in programs():
        return master_of(exercise, course)
    parts = filter(None, map(exercise_called, programs()[exercise.name].sources))
    return Notebook("", [cell for part in parts for cell in master_of(part, course).cells], {})


def _as_program(notebook: Notebook) -> str:
    sources = [c.source for c in notebook.cells if c.is_code and not only_shows(c.source)]
    return "\n\n\n".join(map(_comparable, sources)) + "\n"


def _comparable(source: str) -> str:
    """A file with one syntax error is not compared at all, so such a cell becomes a comment."""
    if statements_in(source) is None:
        return textwrap.indent(source.replace("\0", ""), "# ").rstrip()
    return as_python(source).rstrip()
