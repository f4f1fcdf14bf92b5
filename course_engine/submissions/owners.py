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

_FIRST_LESSON = ("notebooks", "00_start_here.ipynb")  # the sign of a whole copy of the course


@dataclass(frozen=True)
class Placed:
    """`above` is the path that the arguments share, and `parts` is the rest."""

    upload: Upload
    reading: Reading
    above: tuple[str, ...]
    parts: tuple[str, ...]
    text: str = ""  # of a file that may say whose the others are


_Paths = list[tuple[Placed, tuple[str, ...]]]


def handins_of(files: list[Placed], exercises: Collection[str]) -> list[Handin]:
    names = _names(files, exercises)
    attributions = dict(_by_platform([(each, each.parts) for each in files], names, exercises))
    if not attributions:  # the argument may itself be one student's file or folder
        paths = [(each, (*each.above[-2:], *each.parts)) for each in files]
        attributions = dict(_by_platform(paths, names, exercises))
    attributions.update(
        _by_name([each for each in files if each not in attributions], names, exercises)
    )
    return [
        Handin(each.upload, replace(each.reading, matters=matters), claim.owner)
        for each in files
        for claim in [attributions[each]]
        for matters in [each.reading.matters and claim.is_work]
        if claim.owner
    ]


def _names(files: list[Placed], exercises: Collection[str]) -> dict[Placed, tuple[str, ...]]:
    """The names in each path. Those inside a copy of the course are ours, and not a student's."""
    courses = {each.parts[:-2] for each in files if each.parts[-2:] == _FIRST_LESSON}
    courses |= {course[:-1] for course in courses if course[-1:] == ("masters",)}
    names = {}
    for each in files:
        starts = (each.parts[:length] for length in range(len(each.parts)))
        course = next((start for start in starts if start in courses), None)
        if course == () and each.reading.exercise and each.parts[0] not in ("exercises", "masters"):
            course = None  # the instructor's own folder, with students' work in it
        names[each] = names_in(each.parts if course is None else course, exercises, course is None)
    return names


def _inside(files: _Paths) -> dict[str, _Paths]:
    """By the first part of each path, with the rest. A path that has ended is under ""."""
    children = defaultdict(list)
    for each, path in files:
        children[path[0] if path else ""].append((each, path[1:]))
    return children


def _by_platform(
    files: _Paths, names: dict[Placed, tuple[str, ...]], exercises: Collection[str]
) -> Iterator[tuple[Placed, Attribution]]:
    """The outermost name counts, so nobody can hand in as somebody else."""
    children = _inside([(each, path) for each, path in files if path])
    entries = []
    for name, inner in children.items():
        is_file = not inner[0][1]
        holders = {
            (each.reading.exercise, names[each]) for each, _ in inner if each.reading.exercise
        }
        crowded = len(holders) > len({exercise for exercise, _ in holders})
        is_folder = not is_file and not name.lower().endswith((".zip", ".ipynb"))
        entries.append(FolderEntry(name, is_folder, crowded, inner[0][0].text if is_file else ""))
    attributions = _ask_platforms(Folder(entries, exercises)) if entries else {}
    for name, inner in children.items():
        if name in attributions:
            yield from ((each, attributions[name]) for each, _ in inner)
        else:
            yield from _by_platform(inner, names, exercises)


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
    files: list[Placed], names: dict[Placed, tuple[str, ...]], exercises: Collection[str]
) -> Iterator[tuple[Placed, Attribution]]:
    paths = _unwrapped(dict(_by_folder([(each, names[each]) for each in files if names[each]], ())))
    nameless = {each: None for each in files if not paths.get(each)}
    yield from ((each, Attribution(Owner.called("/".join(p)))) for each, p in paths.items() if p)
    # "hw.ipynb" belongs to the folder above it, but beside other people's it could be anyone's.
    copies = Counter(each.reading.exercise for each in nameless if not each.reading.untouched)
    is_alone = not any(each.reading.matters for each in names if each not in nameless)
    is_alone = is_alone and all(count == 1 for exercise, count in copies.items() if exercise)
    for each in nameless:
        if is_alone:
            (name,) = names_in(each.above, exercises, not each.parts)[-1:] or each.above[-1:]
            yield each, Attribution(Owner.called(name))
        else:
            yield each, Attribution(_unknown(each) if each.reading.matters else None)


def _unwrapped(paths: dict[Placed, tuple[str, ...]]) -> dict[Placed, tuple[str, ...]]:
    """The folder of the whole class is no part of anybody's name."""
    holders = {path for each, path in paths.items() if each.reading.exercise and path}
    if len(tops := {path[:1] for path in holders}) != 1 or tops & holders:
        return paths
    return _unwrapped({each: p[1:] if p[:1] in tops else p for each, p in paths.items()})


def _unknown(file: Placed) -> Owner:
    name = "/".join(file.parts).removesuffix(".ipynb")
    mark = hashlib.sha256(f"{name} {file.upload.content}".encode()).hexdigest()[:12]
    return Owner(f"file:{mark}", name, doubt=Doubt.NO_NAME)


def _by_folder(files: _Paths, path: tuple[str, ...]) -> Iterator[tuple[Placed, tuple[str, ...]]]:
    """A folder is one student, unless it holds several people's. In doubt, it is several."""
    children = _inside(files)
    holders = defaultdict(set)
    folders = set()
    for each, names in files:
        is_own = bool(path and names) and names[0].casefold().startswith(path[-1].casefold())
        if each.reading.exercise and names and not is_own:
            holders[each.reading.exercise].add(names[0])
            folders |= {names[0]} & set(each.parts[:-1])
    several = len(folders) > 1 or any(len(names) > 1 for names in holders.values())
    is_several = not path or several or is_section_or_term(path[-1])
    for name, theirs in children.items():
        if is_several and name:
            yield from _by_folder(theirs, (*path, name))
        else:  # what has no name of its own, among several people's, is nobody's
            yield from ((each, () if is_several else path) for each, _ in theirs)
