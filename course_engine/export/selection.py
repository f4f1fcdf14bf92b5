"""Which rows an export is about, and which of them it sent."""

from dataclasses import dataclass, field

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row
from course_engine.notebook.identify import exercise_named


@dataclass(frozen=True)
class Export:
    """The lines to print, and the rows whose marks are now on their way to students."""

    lines: list[str]
    sent: list[Row] = field(default_factory=list)


def work_on(book: Gradebook, notebook: str | None) -> list[Row]:
    """Return the rows of one exercise, and any files that belong to none."""
    handed_in = sorted({row.exercise for row in book.rows if row.work}) or book.exercises
    if not handed_in:
        return book.rows
    if notebook is None and len(handed_in) > 1:
        raise CourseError(f"--notebook: choose one of: {', '.join(book.exercises)}")
    exercise = exercise_named(notebook, book.exercises) if notebook else handed_in[0]
    return [row for row in book.rows if row.exercise in ("", exercise)]
