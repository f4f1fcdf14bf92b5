"""Keeps the reports up to date while people mark."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.record.decisions import Subject
from course_engine.reports.write_reports import write_reports

_SMALL = 60  # rows, whose reports are written before the marker could notice
_PAUSE = 1.5  # seconds after a mark, by when the marker is reading the next answer


class Reporter:
    """Writes a small class's reports at once, and a large one's when the marker pauses."""

    def __init__(self, book: Gradebook) -> None:
        self.warnings: list[str] = []
        self._book = book
        self._changed: set[Subject] = set()
        self._timer: asyncio.TimerHandle | None = None

    def report(self, book: Gradebook, subjects: Collection[Subject]) -> None:
        """Have the reports show the decisions that were just made about `subjects`."""
        self._book = book
        self._changed.update(subjects)
        if self._timer:
            self._timer.cancel()
        if len(book.rows) <= _SMALL:
            self.finish()
            return
        with suppress(RuntimeError):  # with no event loop, the reports wait for `finish`
            self._timer = asyncio.get_running_loop().call_later(_PAUSE, self.finish)

    def finish(self) -> None:
        """Write whatever is waiting. After a failure, it is tried again with the next mark."""
        if not self._changed:
            return
        try:
            book = self._book.current()
            faults = write_reports(book, book.touched_by(self._changed))
            self._changed.clear()
        except (CourseError, OSError) as error:
            faults = [f"{error}. Run `cards report` once that is put right."]
        self.warnings = [f"The marks are saved, but not every report: {each}" for each in faults]
