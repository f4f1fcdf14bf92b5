"""Reads every file that was handed in, and finds its exercise and its owner."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from course_engine.course import LIBRARY, Course, CourseError
from course_engine.notebook.identify import exercises_in, identify, parse_work
from course_engine.notebook.reading import Notebook, parse_notebook
from course_engine.platforms.table import PLATFORMS
from course_engine.program_files import programs
from course_engine.submissions.archives import FoundFile, files_in
from course_engine.submissions.handin import Handin, Reading, Upload
from course_engine.submissions.owners import UnownedFile, with_owners
from course_engine.support.files import decode
from course_engine.support.text import printable

_NAMED_LIKE_WORK = re.compile(r"\.ipynb|\.(pdf|docx?|odt|py|html|7z|rar|tar|gz)$", re.IGNORECASE)
# In a copy of the course. A folder of one of these names may still hold somebody's program.
_NOT_A_PROGRAM = "".join(
    rf"(?!.*(?<![a-z]_){re.escape(program.stem)}[\W\d]*\.py$)" for program in programs().values()
)
_COURSES_OWN = re.compile(
    rf"/({LIBRARY}|course_engine|tests|benchmarks)/{_NOT_A_PROGRAM}.*\.(py|html)$"
    r"|(start|conftest)\.py$"
)
# What an update, or the site, has replaced by a later version.
_KEPT_STEMS = "|".join([r"\d\d[a-z]?_\w+", *(re.escape(each.stem) for each in programs().values())])
_UPDATE_BACKUP = re.compile(rf"(^|/)kept/({_KEPT_STEMS})-\d+\.(ipynb|py)$")
Keep = Callable[[str, Notebook], str]  # stores a notebook of an exercise, and returns its hash


def read_submissions(
    paths: Sequence[Path], skip: Sequence[Path], course: Course, keep: Keep
) -> list[Handin]:
    """Return every file under `paths`, but not under `skip`, with the owner that its path shows."""
    files = list(_files(paths, skip, course, keep))
    if not files:
        raise CourseError(f"{paths[0]}: holds no files")
    handins = with_owners(files, exercises_in(course), course.first_lesson)
    if not handins:
        raise CourseError(f"{paths[0]}: holds nobody's work")
    return handins


def _files(
    paths: Sequence[Path], skip: Sequence[Path], course: Course, keep: Keep
) -> Iterator[UnownedFile]:
    for path in paths:
        if not path.exists():
            raise CourseError(f"{path}: no such file or folder")
    given = dict.fromkeys(map(Path.resolve, paths))
    left_out = set(map(Path.resolve, skip))
    places = [place for place in given if given.keys().isdisjoint(place.parents)]
    try:
        common = Path(os.path.commonpath(places))
    except ValueError:  # they are on different drives
        common = None
    for place in places:
        home = common or Path(place.anchor)
        for found in files_in(place, left_out):
            if _UPDATE_BACKUP.search("/".join(found.parts)):
                continue
            parts = tuple(map(tidy_name, (*place.relative_to(home).parts, *found.parts)))
            label = "/".join([tidy_name(place.name) if len(places) == 1 else "", *parts]).strip("/")
            if found.is_zip and not parts:
                raise CourseError(f"{paths[0]}: {printable(found.problem)}")
            content = hashlib.sha256(found.data or b"").hexdigest()[:20]
            upload = Upload(
                source=str(home.joinpath(*parts)),
                file=label,
                content=content,
                modified=found.modified,
            )
            reading = _read(label, found, course, keep)
            text = decode(found.data or b"") if _is_metadata(label) else ""
            above = tuple(map(tidy_name, home.parts))
            yield UnownedFile(upload, reading, above=above, parts=parts, text=text)


def _is_metadata(label: str) -> bool:
    """Whether some platform needs this file's text, to say whose the others are."""
    patterns = [reader.metadata_files for reader in PLATFORMS.values() if reader.metadata_files]
    return any(re.search(pattern, label) for pattern in patterns)


def tidy_name(name: str) -> str:
    """Return a file's name as printable text. Under an ASCII locale, accents arrive undecoded."""
    name = name.encode(errors="surrogateescape").decode(errors="replace")
    return printable(unicodedata.normalize("NFC", name))


def _read(label: str, found: FoundFile, course: Course, keep: Keep) -> Reading:
    """Find which exercise a file is, and store it. Or else say why it is none."""
    name = label.rpartition("/")[2]
    is_lesson = False
    is_courses_own = _COURSES_OWN.search(f"/{label}")
    if found.data is None:
        return Reading(problem=found.problem)
    try:
        notebook = (parse_notebook if is_courses_own else parse_work)(name, found.data)
        is_lesson = "lesson" in notebook.stamp
        exercise = identify(notebook, course).name
    except CourseError as error:
        problem = printable(str(error).removeprefix(name).lstrip(":, "))
        begins_like_one = re.match(rb'\W*\{\s*"(cells|nbformat|metadata)"', found.data[:100])
        named_like_work = _NAMED_LIKE_WORK.search(name) and not is_courses_own
        matters = bool(begins_like_one or named_like_work) and not is_lesson
        return Reading(problem=problem, matters=matters)
    return Reading(
        exercise=exercise,
        work=keep(exercise, notebook),
        untouched=notebook.untouched,
        version=notebook.version,
    )
