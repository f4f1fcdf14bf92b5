"""Keeps the reports up to date while people mark."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.record.decisions import Subject
from course_engine.reports.write_reports import write_feedback, write_reports

_SMALL = 60  # rows, whose reports are written before the marker could notice
_PAUSE = 1.5  # seconds after a mark, by when the marker is reading the next answer
_BATCH = 10  # pages of feedback, between which the page's requests are answered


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
        if len(book.rows) <= _SMALL:
            self.finish()
        else:
            self._continue_after(_PAUSE)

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

    def _continue_after(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        with suppress(RuntimeError):  # with no event loop, the reports wait for `finish`
            self._timer = asyncio.get_running_loop().call_later(seconds, self._write_some)

    def _write_some(self) -> None:
        """Write a few students' pages, so that a request waits only for those. Then finish."""
        if len(self._changed) > _BATCH:
            batch = set(islice(self._changed, _BATCH))
            with suppress(CourseError, OSError):  # which `finish` meets again, and reports
                write_feedback(self._book, self._book.touched_by(batch))
                self._changed -= batch
                self._continue_after(0.001)
                return
        self.finish()
