"""The file in which a student's practice is kept. It is never a mark, and is never handed in."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from course_engine.course import CourseError
from course_engine.support.files import decode, read_bytes, write_whole
from course_engine.support.text import BY_A_NEWER_RELEASE

RECORD_NAME = "practice.json"
LARGEST = 1_000_000
_FORMAT = 1


@dataclass(frozen=True)
class Entry:
    """The latest try at one task or drill."""

    at: str  # in UTC, so that the text sorts as the time does
    version: str  # of the question. `work` means nothing to another version
    work: list[str]  # what was typed or clicked
    right: bool | None
    missed: bool  # whether a wrong answer came first
    seed: int = 0  # of a drill's variant


@dataclass
class PracticeRecord:
    """Tasks and drills by name, and how many hints are open, by "EXERCISE/QUESTION"."""

    tasks: dict[str, Entry] = field(default_factory=dict)
    drills: dict[str, Entry] = field(default_factory=dict)
    hints: dict[str, int] = field(default_factory=dict)

    def as_json(self) -> str:
        return json.dumps({"format": _FORMAT, **asdict(self)}, sort_keys=True) + "\n"


def now() -> str:
    return _in_utc(datetime.now(UTC))


def _in_utc(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds")


def student_folder() -> Path:
    """Return the folder that holds the student's notebooks/, or else the current one."""
    here = Path.cwd()
    nearby = [here, *here.parents][:3]  # a primer is two folders down
    return next((folder for folder in nearby if (folder / "notebooks").is_dir()), here)


def record_path() -> Path:
    return student_folder() / RECORD_NAME


def read_record(path: Path) -> PracticeRecord:
    """Return the record at `path`, which is empty if there is no file yet."""
    return parse_record(str(path), read_bytes(path, LARGEST)) if path.exists() else PracticeRecord()


def update_record(path: Path, change: Callable[[PracticeRecord], None]) -> None:
    """Read, change and write the record. It is read afresh, since each notebook has a kernel.

    A file that cannot be read raises CourseError, and so is left as it is.
    """
    record = read_record(path)
    change(record)
    try:
        write_whole(path, record.as_json())
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}") from None


def parse_record(name: str, data: bytes) -> PracticeRecord:
    """Return the record in a file's content."""
    try:
        stored = json.loads(decode(data))
        if stored["format"] > _FORMAT:
            raise CourseError(f"{name}: saved {BY_A_NEWER_RELEASE}")
        _expect(stored["format"] == _FORMAT)
        _expect(all(type(count) is int and count >= 0 for count in stored["hints"].values()))
        return PracticeRecord(
            tasks={key: _entry(each) for key, each in stored["tasks"].items()},
            drills={key: _entry(each) for key, each in stored["drills"].items()},
            hints=stored["hints"],
        )
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise CourseError(
            f"{name}: damaged, or not a record of practice; rename it to start a new one"
        ) from None


def _entry(stored: dict[str, Any]) -> Entry:
    entry = Entry(**stored)
    at = datetime.fromisoformat(entry.at)
    _expect(at.tzinfo is not None)
    _expect(type(entry.work) is list and all(type(each) is str for each in entry.work))
    _expect(type(entry.seed) is int and entry.right in (True, False, None))
    return replace(entry, at=_in_utc(at))


def _expect(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError
