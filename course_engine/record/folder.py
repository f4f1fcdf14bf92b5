"""The layout of a results folder's `record`, its locks, and the error for damage to it.

class.json       the seed, the questions, the class list, and every file that was handed in
marks.jsonl      the journal: what people decided and what exports sent, a line each
backup/          a second copy of those two, which `cards mend` restores from
work/*.json      the cells of each distinct notebook, named by their hash
results/*.json   what the checks said of it
pictures/*.json  the pictures in written answers
announced.json   which notices have been printed
"""

import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from course_engine.course import CourseError
from course_engine.support.files import decode, errors_with_path


class Damaged(CourseError):
    """class.json or the journal is damaged. Every command stops until `cards mend` has run."""


def damage_error(folder: Path, problem: str) -> Damaged:
    """Return the error to raise. `problem` names the file, and says what is wrong with it."""
    return Damaged(f"{problem}; run `{shlex.join(['cards', 'mend', str(folder)])}`")


def class_path(folder: Path) -> Path:
    return folder / "record" / "class.json"


def journal_path(folder: Path) -> Path:
    return folder / "record" / "marks.jsonl"


def backup_of(path: Path) -> Path:
    return path.parent / "backup" / path.name


def as_text(data: bytes) -> str:
    """Decode a file of the record. An editor may have saved it in another encoding than ours."""
    if json.detect_encoding(data) == "utf-8":
        with suppress(UnicodeDecodeError):
            return data.decode()
    return decode(data)


@contextmanager
def locked(folder: Path, part: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep other programs from changing one part of the folder. Call `waiting` before any wait.

    The system frees the lock of a program that dies.
    """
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
