"""Works out whose each file is, and which exercise. In doubt, two files are from two students."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePath

from cards.course import Course, CourseError
from cards.grading._archives import Found, files_in
from cards.grading._notebook import parse_notebook
from cards.grading._plan import identify
from cards.grading._record import Handin, Record
from cards.grading._student_copy import fingerprint
from cards.views._picture import printable

_ENDING = r"_(?:(?P<attempt>[1-9]\d{0,17})_.+|(?:text|link)\.html)"
_PLATFORMS = [
    ("moodle", re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")),
    ("canvas", re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^_]+))" + _ENDING)),
    ("canvas", re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)" + _ENDING)),
]
_NOBODY = {"exercises", "notebooks", "primers", "cards-course", "submissions"}
_FIRST_LESSON = ("notebooks", "00_start_here.ipynb")  # the sign of a whole copy of the course
COPY = re.compile(r"(?: ?\(|-Copy|-fresh)(\d{1,4})\)?(?=(\.\w+)?$)")


@dataclass
class _File:
    handin: Handin
    home: Path  # what the arguments have in common
    parts: tuple[str, ...]  # the rest of its path


def gather(paths: Sequence[Path], record: Record, course: Course) -> None:
    """Add what is in `paths` to the record. A file that was seen before replaces its entry."""
    files = list(_files(paths, record, course))
    if not files:
        raise CourseError(f"{paths[0]}: holds no files")
    only = files[0]
    if len(files) == 1 and not only.parts and "zip" in only.handin.problem:
        raise CourseError(f"{paths[0]}: {only.handin.problem}")
    _name_by_place(_name_by_platform(files), record.handins, course)
    fresh = {(each.handin.source, each.handin.work): each.handin for each in files}
    sources = {each.handin.source for each in files}
    # A zip that was refused last time is now known by its contents.
    sources |= {str(above) for each in files for above in PurePath(each.handin.source).parents}
    record.handins = [*(h for h in record.handins if h.source not in sources), *fresh.values()]


def _files(paths: Sequence[Path], record: Record, course: Course) -> Iterator[_File]:
    for path in paths:
        if not path.exists():
            raise CourseError(f"{path}: no such file or folder")
    places = list(dict.fromkeys(path.resolve() for path in paths))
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
            yield _File(handin, home, parts)


def _tidy(name: str) -> str:
    """Under an ASCII locale, a file name's accents arrive as undecoded bytes."""
    name = name.encode(errors="surrogateescape").decode(errors="replace")
    return printable(unicodedata.normalize("NFC", name))


def _read(handin: Handin, found: Found, record: Record, course: Course) -> None:
    name = handin.file.rpartition("/")[2]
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
        handin.matters &= ".ipynb" in name.lower() or bool(begins_like_one)
        return
    handin.work = record.keep_work(handin.exercise, notebook)
    typed = fingerprint(cell.source for cell in notebook.cells)
    handin.untouched = typed == notebook.stamp.get("fingerprint")


def _name_by_platform(files: list[_File]) -> list[_File]:
    """The outermost name counts, so nobody can hand in as somebody else. Returns the rest."""
    matches = [_platform(each.parts) for each in files]
    if not any(matches):
        matches = [_platform(each.home.parts[-2:]) for each in files]
    # Canvas never gives two files the same number, so such names only look like its own.
    names = defaultdict(set)
    for _, match in filter(None, matches):
        if attempt := match.groupdict().get("attempt"):
            names[match["name"], match["id"], attempt].add(COPY.sub("", match.string))
    rest = []
    for each, found in zip(files, matches, strict=True):
        fields = found[1].groupdict() if found else {}
        if not found or len(names[fields["name"], fields["id"], fields.get("attempt")]) > 1:
            rest.append(each)
            continue
        handin = each.handin
        handin.platform, handin.id = found[0], fields["id"] or ""
        handin.student = fields["name"] or handin.id
        handin.key = f"{handin.platform}:{handin.id}:{handin.student}"
        handin.late, handin.attempt = bool(fields.get("late")), int(fields.get("attempt") or 0)
    return rest


def _platform(parts: Sequence[str]) -> tuple[str, re.Match[str]] | None:
    tries = (
        (name, pattern.fullmatch(part[:400])) for part in parts for name, pattern in _PLATFORMS
    )
    return next(((name, match) for name, match in tries if match), None)


def _name_by_place(files: list[_File], known: list[Handin], course: Course) -> None:
    """A folder or zip is one student, unless it holds one exercise under several names."""
    exercises = {path.stem for path in course.exercises.glob("*.ipynb")}
    courses = {_folders(each) for each in files if each.parts[-2:] == _FIRST_LESSON}
    groups: dict[tuple[str, ...], list[_File]] = defaultdict(list)
    for each in files:
        folders = _folders(each)
        groups[next((c for c in courses if folders[: len(c)] == c), folders)].append(each)
    for folders, group in groups.items():
        stems = defaultdict(set)
        for each in (each for each in group if not each.handin.untouched):
            stems[each.handin.exercise].add(COPY.sub("", _stem(each)))
        crowded = any(len(names) > 1 for exercise, names in stems.items() if exercise)
        for each in group:
            together = not crowded and (folders or () in courses or _stem(each) in exercises)
            name = "/".join(folders if together else [*folders, _stem(each)])
            _claim(each, name or _owner(each), known)


def _folders(file: _File) -> tuple[str, ...]:
    """The folders and zips around a file that could be somebody's name."""
    names = [re.sub(r"\.zip$", "", part, flags=re.IGNORECASE) for part in file.parts[:-1]]
    nobody = _NOBODY | {file.home.stem.lower()}
    return tuple(dict.fromkeys(name for name in names if name.lower() not in nobody))


def _owner(file: _File) -> str:
    """When nothing beneath the argument is a name, the nearest thing above it that may be."""
    above = [file.home, *file.home.parents] if file.parts else file.home.parents
    return _tidy(next(place.stem for place in above if place.stem not in _NOBODY)) or _stem(file)


def _stem(file: _File) -> str:
    return PurePath(file.parts[-1] if file.parts else _tidy(file.home.name)).stem


def _claim(file: _File, name: str, known: list[Handin]) -> None:
    """A name from an earlier run is the same student only for the same place or the same work."""
    handin, place = file.handin, PurePath(file.handin.source).parent
    for number in count(1):
        handin.student = name if number == 1 else f"{name} #{number}"
        handin.key = f"name:{handin.student}"
        theirs = [other for other in known if other.key == handin.key]
        if not theirs or any(
            PurePath(other.source).parent == place or other.work == handin.work != ""
            for other in theirs
        ):
            return
