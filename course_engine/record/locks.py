"""Keeps two programs from changing the same part of a results folder at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from course_engine.support.files import errors_with_path


@contextmanager
def locked(folder: Path, part: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Calls `waiting` if it has to wait. The system frees the lock of a program that dies."""
    path = folder / "record" / f".{part}.lock"
    lock = FileLock(path)
    with errors_with_path(path):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            waiting()
            lock.acquire(poll_interval=0.005)
    try:
        yield
    finally:
        lock.release()
