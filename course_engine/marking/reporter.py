"""Keeps the reports up to date while people mark, without making them wait.

A large class's are written by another process. In a thread, they would hold up every save.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from course_engine.course import ENGINE, CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.record.decisions import Subject
from course_engine.reports.write_reports import write_reports

_SMALL = 60  # rows, whose reports are written before the marker could notice
_PAUSE = 1.5  # seconds, in which the marks of a larger class gather
_ADVICE = "Run `cards report` once that is put right."
_WRITER = "from course_engine.marking.reporter import write_on_request as w; w()"


class Reporter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._waiting: set[Subject] = set()
        self._thread: threading.Thread | None = None
        self._hurry = threading.Event()
        self._faults: list[str] = []

    @property
    def warnings(self) -> list[str]:
        return [f"The marks are saved, but not every report: {each}" for each in self._faults]

    def report(self, book: Gradebook, subjects: Collection[Subject]) -> None:
        if len(book.rows) <= _SMALL:
            self._faults = _written(lambda: book, subjects)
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
        """The writer lasts while marks keep coming. In a session of its own, it hears no Ctrl-C."""
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _WRITER, self._folder],
            env=os.environ | {"PYTHONPATH": str(ENGINE.parent)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        ) as writer:
            assert writer.stdin and writer.stdout
            while subjects := self._gathered():
                try:
                    writer.stdin.write(json.dumps(subjects).encode() + b"\n")
                    self._faults = json.loads(writer.stdout.readline())
                except (OSError, ValueError):
                    self._faults = [f"their writer has stopped. {_ADVICE}"]

    def _gathered(self) -> list[Subject]:
        self._hurry.wait(_PAUSE)
        with self._lock:
            subjects = list(self._waiting)
            self._waiting = set()
            self._thread = self._thread if subjects else None
        return subjects


def write_on_request() -> None:
    """In the other process. Each line of input has some subjects, and is answered with faults."""
    book: Gradebook | None = None

    def current() -> Gradebook:
        nonlocal book
        return (book := book.current() if book else Gradebook.open(Path(sys.argv[1])))

    with suppress(BrokenPipeError):  # the server was killed
        for line in sys.stdin:
            faults = _written(current, [Subject(*each) for each in json.loads(line)])
            os.write(sys.stdout.fileno(), json.dumps(faults).encode() + b"\n")


def _written(current: Callable[[], Gradebook], subjects: Collection[Subject]) -> list[str]:
    try:
        book = current()
        return write_reports(book, book.touched_by(subjects))
    except (CourseError, OSError) as error:
        return [f"{error}. {_ADVICE}"]
