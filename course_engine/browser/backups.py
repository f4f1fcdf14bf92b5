"""Reads the zip that the site's Back up button makes, even after it was unpacked and repacked."""

import json
import unicodedata
from pathlib import PurePosixPath

from course_engine.course import CourseError
from course_engine.publish.master import Files
from course_engine.submissions.archives import members_of
from course_engine.support.files import decode
from course_engine.support.text import BY_A_NEWER_RELEASE

MARK = "cards-backup.json"  # at the top of the student's files. See site/page/download.js
_FORMAT = 1
_MOST_FILES = 5000
_LARGEST = 100 * 10**6  # unpacked, in bytes


def files_in_backup(name: str, data: bytes) -> Files:
    """Return the student's files by their paths. One fault anywhere refuses the whole zip."""
    files = {}
    for found in members_of(data, most_files=_MOST_FILES, largest=_LARGEST):
        path = PurePosixPath(unicodedata.normalize("NFC", "/".join(found.parts)))
        where = f"{name}, {path}" if found.parts else name
        if found.data is None:
            raise CourseError(f"{where}: {found.problem}")
        if path in files:
            raise CourseError(f"{where}: the zip has two files of this name")
        files[path] = found.data
    marks = [path for path in files if path.name == MARK]
    if not marks:
        advice = "unpack it, and load the notebooks themselves"
        raise CourseError(f"{name}: not a backup, because it has no {MARK}; {advice}")
    mark = min(marks, key=lambda path: len(path.parts))
    _check_format(name, files.pop(mark))
    if outside := [path for path in files if not path.is_relative_to(mark.parent)]:
        advice = f"zip only the folder {mark.parent.name}"
        raise CourseError(f"{name}: {outside[0]} is no part of the backup; {advice}")
    return {path.relative_to(mark.parent).as_posix(): files[path] for path in files}


def _check_format(name: str, mark: bytes) -> None:
    try:
        is_newer = json.loads(decode(mark))["format"] > _FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CourseError(f"{name}: its {MARK} is damaged") from None
    if is_newer:
        raise CourseError(f"{name}: made {BY_A_NEWER_RELEASE}")
