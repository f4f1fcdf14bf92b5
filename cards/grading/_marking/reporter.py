"""Keeps the reports up to date while people mark, without making them wait."""

import threading
from collections.abc import Collection
from pathlib import Path

from cards.course import CourseError
from cards.grading._book import Gradebook
from cards.grading._record import Subject
from cards.grading._reports import write_reports

_SMALL = 60  # rows, whose reports are written before the marker could notice
_PAUSE = 1.5  # seconds, in which the marks of a larger class gather


class Reporter:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._book: Gradebook | None = None  # the other thread's own
        self._waiting: set[Subject] = set()
        self._thread: threading.Thread | None = None
        self._hurry = threading.Event()
        self.warnings: list[str] = []

    def report(self, book: Gradebook, subjects: Collection[Subject]) -> None:
        if len(book.rows) <= _SMALL:
            self._write(book, subjects)
            return
        with self._lock:
            self._waiting.update(subjects)
            if self._thread is None:
                self._thread = threading.Thread(target=self._work)
                self._thread.start()

    def finish(self) -> None:
        self._hurry.set()
        if thread := self._thread:
            thread.join()

    def _work(self) -> None:
        while True:
            self._hurry.wait(_PAUSE)
            with self._lock:
                subjects, self._waiting = self._waiting, set()
                if not subjects:
                    self._thread = None
                    return
            self._write(None, subjects)

    def _write(self, book: Gradebook | None, subjects: Collection[Subject]) -> None:
        try:
            if book is None:
                book = self._book = (
                    self._book.current() if self._book else Gradebook.open(self._folder)
                )
            warnings = write_reports(book, book.touched_by(subjects))
        except (CourseError, OSError) as error:
            warnings = [f"{error}. Run `cards report` once that is put right."]
        self.warnings = [f"The marks are saved, but not every report: {each}" for each in warnings]
