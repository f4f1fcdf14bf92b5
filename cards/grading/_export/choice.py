"""Which rows an export is about."""

from cards.grading._book import Gradebook, Row, exercise_named


def work_on(book: Gradebook, notebook: str | None) -> list[Row]:
    """The rows of one exercise, and the files that came with them but could not be read."""
    if not book.exercises:
        return book.rows
    exercise = exercise_named(notebook, book.exercises)
    return [row for row in book.rows if row.meant in ("", exercise)]
