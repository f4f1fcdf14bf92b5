"""Reads what was handed in, and adds it to what earlier runs have recorded."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from cards.course import Course, CourseError
from cards.grading._archives import Found, files_in
from cards.grading._notebook import parse_notebook
from cards.grading._owners import Placed, name_owners
from cards.grading._plan import identify
from cards.grading._record import Handin, Record
from cards.grading._student_copy import fingerprint
from cards.views._picture import printable

_WORK = re.compile(r"\.ipynb|\.(pdf|docx?|odt|py|html|7z|rar|tar|gz)$", re.IGNORECASE)
_OURS = re.compile(r"/cards/.*\.(py|html)$|(start|yukon|conftest)\.py$")


def gather(
    paths: Sequence[Path], record: Record, course: Course, student: str | None = None
) -> None:
    """Earlier work is kept, even if its file is replaced. `student` says whose the files are."""
    files = list(_files(paths, record, course))
    if not files:
        raise CourseError(f"{paths[0]}: holds no files")
    if len(files) == 1 and not files[0].parts and "zip" in files[0].handin.problem:
        raise CourseError(f"{paths[0]}: {files[0].handin.problem}")
    name_owners(files, [path.stem for path in course.exercises.glob("[0-9]*.ipynb")])
    fresh = [each.handin for each in files]
    if student is None:
        _recognise(fresh, record.handins)
    else:
        _assign(fresh, record.handins, student)

    arrival = 1 + max((handin.arrival for handin in record.handins), default=0)
    seen = {(h.key, h.content): h.arrival for h in record.handins if student is None}
    latest = {handin.source: handin.content for handin in record.handins}
    for handin in fresh:
        changed = latest.get(handin.source, handin.content) != handin.content
        handin.arrival = arrival if changed else seen.get((handin.key, handin.content), arrival)
    again = {(handin.source, handin.content) for handin in fresh}
    # What could not be read is gone if its path now holds something else, as a mended zip does.
    places = {str(place) for h in fresh for place in [h.source, *PurePath(h.source).parents]}
    record.handins = [
        handin
        for handin in record.handins
        if (handin.source, handin.content) not in again
        and not (handin.problem and handin.source in places)
    ] + fresh


def _take_identity(handin: Handin, other: Handin) -> None:
    for field in "key", "student", "platform", "id", "late", "attempt", "assigned":
        setattr(handin, field, getattr(other, field))


def _recognise(fresh: list[Handin], known: list[Handin]) -> None:
    """A file keeps its student, and so its marks, even if new files suggest another name."""
    before = {handin.source: handin for handin in known}
    groups = defaultdict(list)
    for handin in fresh:
        old = before.get(handin.source)
        if old and old.assigned and old.content == handin.content:
            _take_identity(handin, old)
        elif old and not old.assigned:
            groups[old.key].append((handin, old))
    taken = {handin.key for handin in known}
    renamed: dict[str, Handin] = {}
    for pairs in groups.values():
        keys = {handin.key for handin, _ in pairs if handin.exercise}
        if len(keys) <= 1:  # else they have turned out to be several students
            renamed |= {handin.key: old for handin, old in pairs if handin.key not in taken}
    for handin in fresh:
        if old := renamed.get(handin.key):
            fuller = handin.student.startswith(f"{old.student}/")
            handin.key, handin.student = old.key, handin.student if fuller else old.student


def _assign(fresh: list[Handin], known: list[Handin], student: str) -> None:
    name = _tidy(student).strip()
    if not any(handin.exercise for handin in fresh):
        raise CourseError(f"{fresh[0].file}: {fresh[0].problem}")
    theirs = [
        handin
        for handin in known
        if name.casefold()
        in (handin.student.casefold(), handin.id, f"{handin.student} ({handin.id})".casefold())
    ]
    if not name or len({handin.key for handin in theirs}) > 1:
        raise CourseError(f"--student {name}: not one student; write it as grades.csv does")
    new = Handin("", "", f"name:{name.casefold()}", name)
    for handin in fresh:
        replaced = [other for other in theirs if other.exercise in ("", handin.exercise)]
        _take_identity(handin, max(replaced or theirs, key=lambda h: h.attempt, default=new))
        handin.attempt, handin.late = (handin.attempt, handin.late) if replaced else (0, False)
        handin.assigned = True


def _files(paths: Sequence[Path], record: Record, course: Course) -> Iterator[Placed]:
    for path in paths:
        if not path.exists():
            raise CourseError(f"{path}: no such file or folder")
    places = list(dict.fromkeys(path.resolve() for path in paths))
    places = [place for place in places if not set(place.parents) & set(places)]
    try:
        common = Path(os.path.commonpath(places))
    except ValueError:  # they are on different drives
        common = None
    for place in places:
        home = common or Path(place.anchor)
        for found in files_in(place, record.folder.resolve()):
            parts = tuple(map(_tidy, (*place.relative_to(home).parts, *found.parts)))
            label = "/".join([_tidy(place.name) if len(places) == 1 else "", *parts]).strip("/")
            handin = Handin(str(home.joinpath(*parts)), label, modified=found.modified)
            _read(handin, found, record, course)
            yield Placed(handin, tuple(map(_tidy, home.parts)), parts)


def _tidy(name: str) -> str:
    """Under an ASCII locale, a file name's accents arrive as undecoded bytes."""
    name = name.encode(errors="surrogateescape").decode(errors="replace")
    return printable(unicodedata.normalize("NFC", name))


def _read(handin: Handin, found: Found, record: Record, course: Course) -> None:
    name = handin.file.rpartition("/")[2]
    handin.content = hashlib.sha256(found.data or b"").hexdigest()[:20]
    if found.data is None:
        handin.problem = found.problem
        return
    try:
        notebook = parse_notebook(name, found.data)
        handin.matters = "lesson" not in notebook.stamp
        handin.exercise = identify(notebook, course).name
    except CourseError as error:
        handin.problem = printable(str(error).removeprefix(name).lstrip(":, "))
        begins_like_one = re.match(rb'\W*\{\s*"(cells|nbformat|metadata)"', found.data[:100])
        named_like_work = _WORK.search(name) and not _OURS.search(handin.file)
        handin.matters &= bool(begins_like_one or named_like_work)
        return
    handin.work = record.keep_work(handin.exercise, notebook)
    typed = fingerprint(cell.source for cell in notebook.cells)
    handin.untouched = typed == notebook.stamp.get("fingerprint")
