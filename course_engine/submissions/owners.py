"""Says whose each file is: as a platform named it, or else by the first name in its path."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from course_engine.platforms.identity import Doubt, Owner
from course_engine.platforms.names import is_section_or_term, names_in
from course_engine.platforms.reader import Attribution, Folder, FolderEntry
from course_engine.platforms.table import PLATFORMS
from course_engine.submissions.handin import Handin, Reading, Upload

Parts = tuple[str, ...]  # a path, or the names that are in one


@dataclass(frozen=True)
class UnownedFile:
    """A file that has been read, and whose owner is still to be found."""

    upload: Upload
    reading: Reading
    above: Parts  # the path that all of the command's arguments share
    parts: Parts  # the rest of its path
    text: str = ""  # of a file that may say whose the others are


_Paths = dict[UnownedFile, Parts]


def with_owners(
    files: list[UnownedFile], exercises: Collection[str], first_lesson: str
) -> list[Handin]:
    """Return each file with its owner, and leave out those that are a platform's own.

    A folder that has `first_lesson` in it is taken for a whole copy of the course.
    """
    names = _names_in_paths(files, exercises, first_lesson)
    found = dict(_by_platform({file: file.parts for file in files}, names, exercises))
    if not found:  # the argument may itself be one student's file or folder
        paths = {file: (*file.above[-2:], *file.parts) for file in files}
        found = dict(_by_platform(paths, names, exercises))
    found.update(_by_name([file for file in files if file not in found], names, exercises))
    handins = []
    for file in files:
        if owner := found[file].owner:
            matters = file.reading.matters and found[file].is_work
            handins.append(Handin(file.upload, replace(file.reading, matters=matters), owner))
    return handins


def _names_in_paths(
    files: list[UnownedFile], exercises: Collection[str], first_lesson: str
) -> _Paths:
    """Return the possible names in each path. None is taken from inside a copy of the course."""
    courses = {file.parts[:-2] for file in files if "/".join(file.parts[-2:]) == first_lesson}
    courses |= {course[:-1] for course in courses if course[-1:] == ("masters",)}
    names = {}
    for file in files:
        folders = (file.parts[:length] for length in range(len(file.parts)))
        course = next((folder for folder in folders if folder in courses), None)
        if course == () and file.reading.exercise and file.parts[0] not in ("exercises", "masters"):
            course = None  # the instructor's own folder, with students' work in it
        if course is None:
            names[file] = names_in(file.parts, exercises, is_file=True)
        else:
            names[file] = names_in(course, exercises, is_file=False)
    return names


def _by_first_part(paths: _Paths) -> dict[str, _Paths]:
    """Group paths by their first part, and take that off. A path that has ended is under ''."""
    groups: dict[str, _Paths] = defaultdict(dict)
    for file, path in paths.items():
        groups[path[0] if path else ""][file] = path[1:]
    return groups


def _by_platform(
    paths: _Paths, names: _Paths, exercises: Collection[str]
) -> Iterator[tuple[UnownedFile, Attribution]]:
    """Yield the files that a platform has named.

    The outermost name counts, so nobody can hand in as somebody else.
    """
    children = _by_first_part({file: path for file, path in paths.items() if path})
    if not children:
        return
    entries = [_entry(name, inside, names) for name, inside in children.items()]
    found = _ask_platforms(Folder(entries, exercises))
    for name, inside in children.items():
        if name in found:
            yield from ((file, found[name]) for file in inside)
        else:
            yield from _by_platform(inside, names, exercises)


def _entry(name: str, inside: _Paths, names: _Paths) -> FolderEntry:
    """Describe one entry of a folder to the platforms' readers."""
    first = next(iter(inside))
    is_file = not inside[first]
    works = {(file.reading.exercise, names[file]) for file in inside if file.reading.exercise}
    return FolderEntry(
        name=name,
        is_folder=not is_file and not name.lower().endswith((".zip", ".ipynb")),
        holds_several_people=len(works) > len({exercise for exercise, _ in works}),
        text=first.text if is_file else "",
    )


def _ask_platforms(folder: Folder) -> dict[str, Attribution]:
    """Return whose each entry is, for those that some platform recognises.

    A student can give a file any name, so the platform that recognises most of the folder wins.
    """
    answers = [reader.find_owners(folder) for reader in PLATFORMS.values()]
    found = {}
    for answer in sorted(answers, key=len):
        for name, attribution in answer.items():
            owner = replace(attribution.owner, entry=name) if attribution.owner else None
            found[name] = replace(attribution, owner=owner)
    return found


def _by_name(
    files: list[UnownedFile], names: _Paths, exercises: Collection[str]
) -> Iterator[tuple[UnownedFile, Attribution]]:
    """Yield the owner of each file that no platform has named."""
    named = {file: names[file] for file in files if names[file]}
    students = _without_class_folder(dict(_by_folder(named, folder=())))
    for file, student in students.items():
        if student:
            yield file, Attribution(Owner.called("/".join(student)))

    # "hw.ipynb" belongs to the folder above it, but beside other people's it could be anyone's.
    nameless = dict.fromkeys(file for file in files if not students.get(file))
    copies = Counter(file.reading.exercise for file in nameless if not file.reading.untouched)
    has_neighbours = any(file.reading.matters for file in names if file not in nameless)
    has_rivals = any(count > 1 for exercise, count in copies.items() if exercise)
    for file in nameless:
        if has_neighbours or has_rivals:
            yield file, Attribution(_unknown_owner(file) if file.reading.matters else None)
        else:
            above = names_in(file.above, exercises, is_file=not file.parts) or file.above
            yield file, Attribution(Owner.called(above[-1]))


def _by_folder(names: _Paths, folder: Parts) -> Iterator[tuple[UnownedFile, Parts]]:
    """Yield each file's student, as a path of names. `names` are those beneath `folder`."""
    is_shared = not folder or is_section_or_term(folder[-1]) or _holds_several(names, folder[-1])
    for name, inside in _by_first_part(names).items():
        if is_shared and name:
            yield from _by_folder(inside, (*folder, name))
        else:  # what has no name of its own, among several people's, is nobody's
            yield from ((file, () if is_shared else folder) for file in inside)


def _holds_several(names: _Paths, folder_name: str) -> bool:
    """Whether a folder may hold the work of more than one person."""
    names_by_exercise = defaultdict(set)
    subfolders = set()
    for file, inner in names.items():
        if not file.reading.exercise or not inner:
            continue
        if inner[0].casefold().startswith(folder_name.casefold()):  # as in jo/jo_final.ipynb
            continue
        names_by_exercise[file.reading.exercise].add(inner[0])
        if inner[0] in file.parts[:-1]:
            subfolders.add(inner[0])
    return len(subfolders) > 1 or any(len(each) > 1 for each in names_by_exercise.values())


def _without_class_folder(students: _Paths) -> _Paths:
    """Take off any folder that holds all of the work, since it is no part of anybody's name."""
    with_work = {path for file, path in students.items() if file.reading.exercise and path}
    tops = {path[:1] for path in with_work}
    if len(tops) != 1 or tops & with_work:
        return students
    shorter = {file: path[1:] if path[:1] in tops else path for file, path in students.items()}
    return _without_class_folder(shorter)


def _unknown_owner(file: UnownedFile) -> Owner:
    name = "/".join(file.parts).removesuffix(".ipynb")
    digest = hashlib.sha256(f"{name} {file.upload.content}".encode()).hexdigest()[:12]
    return Owner(f"file:{digest}", name, doubt=Doubt.NO_NAME)
