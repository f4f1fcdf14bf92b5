"""Makes a student's working copies from the masters, updates them, and gives clean ones."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from course_engine.course import Course, CourseError
from course_engine.notebook.handout_lines import line_marks
from course_engine.notebook.reading import LARGEST, Json, fingerprint
from course_engine.publish.build import keep, solution_and_exercise, solutions_of
from course_engine.publish.master import (
    ORIGINALS,
    RECORD,
    as_master,
    dump,
    load,
    masters_home,
    recorded,
    sources_of,
    version_of,
)
from course_engine.publish.merge_cells import Merge
from course_engine.support.files import read_bytes, write_whole
from course_engine.support.text import counted, printable


@dataclass(frozen=True)
class UpdateResult:
    message: str
    failed: bool = False


def update_copies(course: Course, folder: Path) -> Iterator[UpdateResult]:
    """Yield a result for each file that was not up to date. A failure does not stop the rest."""
    masters = course.notebooks.parent
    if folder.is_relative_to(masters):
        raise CourseError(f"{folder}: the next release overwrites this folder; choose another")
    for key, path in course.student_files().items():
        name = Path(key)
        update = _update_notebook if name.suffix == ".ipynb" else _update_data_file
        try:
            if message := update(path, folder, name):
                yield UpdateResult(printable(f"{name}: {message}"))
        except CourseError as error:
            yield UpdateResult(f"{error}. So {name} was not updated.", failed=True)
        except OSError as error:
            cause = f"{error.filename or folder / name}: {(error.strerror or str(error)).lower()}"
            yield UpdateResult(f"{cause}. So {name} was not updated.", failed=True)


def updated(name: str, copy: Json, master: Json, given: list[Json]) -> tuple[Json, str]:
    """Return the copy brought up to date, and a summary. `given` are the earlier masters."""
    old = copy["metadata"]["cards"]
    new = master["metadata"]["cards"]
    if _title(old) not in (None, _title(new)):
        raise CourseError(f"{name}: this is a copy of another notebook; give it another name")
    record = recorded(name, copy)
    if record == version_of(master) and old | {"lines": ""} == new | {"lines": ""}:
        return copy, ""
    origins = _origins(copy, master, given)
    bases = [version_of(each) for each in origins] if record is None else [record]
    merge = Merge(copy, bases, master)
    if "exercise" in new:
        ours = [source for each in [*origins, master] for source in sources_of(each)]
        marks = f"{old.get('lines', '')} {new.get('lines', '')}".split()
        new = new | {"lines": " ".join(sorted({*marks, *line_marks([*ours, *merge.notes])}))}
    stamps = {"cards": new, RECORD: master["metadata"][RECORD]}
    metadata = master["metadata"] | copy["metadata"] | stamps
    return master | {"cells": merge.cells, "metadata": metadata}, _summary(old, new, merge)


def _update_data_file(source: Path, folder: Path, name: Path) -> str:
    """Copy a picture or a data file, if the instructor has changed it or the student has none."""
    content = read_bytes(source, LARGEST)
    path = folder / name
    record = folder / ORIGINALS / "versions" / f"{name}.sha256"
    original = folder / ORIGINALS / name  # from a plain release
    given = ""
    if record.is_file():
        given = record.read_text(encoding="ascii", errors="replace")
    elif original.is_file():
        given = _digest(original.read_bytes())
    message = ""
    if not path.exists():
        message = "new."
    elif given != _digest(content) and (before := read_bytes(path, LARGEST)) != content:
        message = "replaced."
        if _digest(before) != given:
            message += f" Your changed copy is kept/{keep(path, before).name}, beside it."
    if message:
        write_whole(path, content)
    if given != _digest(content):
        write_whole(record, _digest(content))
    return message


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _update_notebook(source: Path, folder: Path, name: Path) -> str:
    """Make or revise a working copy. It is safe to stop between any two writes."""
    master = as_master(load(str(source), read_bytes(source, LARGEST)))
    path = folder / name
    history = folder / ORIGINALS / "versions" / name.with_suffix("")
    content = dump(master)
    if path.exists():
        message = _revise(path, master, [folder / ORIGINALS / name, *sorted(history.glob("*"))])
    else:
        write_whole(path, content)
        message = f"new, at version {_version(master['metadata']['cards'])}."
    remembered = history / f"{_digest(content)[:12]}.ipynb"
    if not remembered.exists():  # for the day when an editor drops the copy's own record
        write_whole(remembered, content)
    return message


def _revise(path: Path, master: Json, earlier: list[Path]) -> str:
    before = read_bytes(path, LARGEST)
    given = []
    for each in earlier:
        with suppress(CourseError):
            given.append(load(str(each), read_bytes(each, LARGEST)))
    after, summary = updated(str(path), load(str(path), before), master, given)
    if not summary:
        return ""
    kept = keep(path, before)
    if read_bytes(path, LARGEST) != before:
        raise CourseError(f"{path}: it was saved during the update; run cards update again")
    write_whole(path, dump(after))
    return f"{summary} The copy as it was is kept/{kept.name}, beside it."


def _origins(copy: Json, master: Json, given: list[Json]) -> list[Json]:
    """Return the masters that the copy may have come from, going by its stamp alone."""
    stamp = copy["metadata"]["cards"]
    if not stamp:
        return given
    mark = stamp.get("fingerprint")
    same = [each for each in given if each["metadata"]["cards"].get("fingerprint") == mark]
    return same or [each for each in (master, copy) if fingerprint(sources_of(each)) == mark][:1]


def _title(stamp: Json) -> object:
    return stamp.get("exercise") or stamp.get("lesson")


def _version(stamp: Json) -> str:
    return str(stamp.get("fingerprint", "unknown"))[:8]


def _summary(old: Json, new: Json, merge: Merge) -> str:
    was = (
        f", from {_version(old)}"
        if old.get("fingerprint") not in (None, new.get("fingerprint"))
        else ""
    )
    done = [f"{counted(number, 'cell')} {verb}" for verb, number in (+merge.changes).items()]
    if merge.notes:
        done.append(f"{counted(len(merge.notes), 'note')} put under what you typed")
    return f"now at version {_version(new)}{was}: {', '.join(done) or 'no cell changed'}."


def fresh_copy(course: Course, notebook: Path) -> Path:
    """Write a clean copy, and return its path. The old file stays: JupyterLab may have it open."""
    name = re.sub(r"-(fresh|Copy)\d+$", "", notebook.stem)
    is_checkout = course.root and (course.root / "solutions").is_dir()
    if is_checkout and notebook.resolve().is_relative_to(course.notebooks):
        raise CourseError(f"{notebook}: in a checkout, the lesson's only other copy is in git")
    places = _places_for(notebook.resolve().parent)
    originals = (_original(course, place / f"{name}.ipynb") for place in places)
    original = next(filter(None, originals), None)
    if original is None:
        advice = "give the path of one in exercises/ or notebooks/"
        raise CourseError(f"{notebook}: the course has no such notebook; {advice}")
    names = (f"{name}-fresh{number}" if number else name for number in count())
    paths = (notebook.with_name(f"{each}.ipynb") for each in names)
    path = next(path for path in paths if not path.exists())
    write_whole(path, original)
    return path


def _places_for(folder: Path) -> list[Path]:
    """Return the course's folders that `folder` may be a copy of, the likeliest first."""
    if folder.name == "notebooks":
        return [Path("notebooks")]
    return [Path("notebooks", folder.name), Path("exercises")]


def _original(course: Course, name: Path) -> bytes | None:
    """Return the notebook as it was given. `name` is its path in a student's folder."""
    homes = [course.notebooks.parent]
    if course.root and not masters_home(course):
        if (course.root / ORIGINALS).is_dir():
            homes = []  # the notebooks of a plain release are the student's own
        elif name.parts[0] == "exercises":
            solutions = [path for path in solutions_of(course) if path.name == name.name]
            return solution_and_exercise(solutions[0])[1].encode() if solutions else None
    if course.root:
        homes.append(course.root / ORIGINALS)
    return next(((home / name).read_bytes() for home in homes if (home / name).is_file()), None)
