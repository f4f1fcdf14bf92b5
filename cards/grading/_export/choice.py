"""Which rows an export is about."""

from cards.course import CourseError
from cards.grading._book import Gradebook, Row


def work_on(book: Gradebook, notebook: str | None) -> list[Row]:
    """The rows of one exercise, and the files that came with them but could not be read."""
    if not book.exercises:
        return book.rows
    found = [name for name in book.exercises if (notebook or "").removesuffix(".ipynb") in name]
    if len(found) != 1:
        graded = ", ".join(book.exercises)
        if notebook and not found:
            raise CourseError(f"--notebook {notebook}: that was not handed in, only {graded}")
        raise CourseError(f"--notebook: choose one of: {graded}")
    return [row for row in book.rows if row.meant in ("", found[0])]
