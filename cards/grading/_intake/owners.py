"""Works out whose each file is, from its path. In doubt, two files are from two students."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from .handin import Owner, Reading, Upload

_ENDING = r"_(?:(?P<file>(?P<attempt>[1-9]\d{0,17})_.+)|(?:text|link)\.html)"
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_CANVAS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^_]+))" + _ENDING),
    re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)" + _ENDING),
]
COPY = re.compile(r"(?: ?\(|-Copy|-fresh)(\d{1,4})\)?(?=(\.\w+)?$)")
# Words that name a piece of work, or a place to keep it, but never a person.
_WORD = (
    r"(?:hw|homework|assignment|lab|project|exercise|notebook|primer|submission|untitled|week|late"
    r"|old|new|final|copy|draft|mended|fixed|data|download|work|cards|course|section(?: [a-z]\b)?"
    r"|solution|answer|note|version|v(?=\d))s?"
)
_NOBODY = re.compile(rf"(?!.*\d{{5}})(?:{_WORD}[\W_\d]*+)+", re.IGNORECASE)
_TRIMMINGS = re.compile(rf"^{_WORD}\d*[ _-]+|[ _-]+{_WORD}\d*$", re.IGNORECASE)
_DATED = re.compile(r".*_(19|20)\d\d_\d\d?_\d\d?(?!\d)")
_FIRST_LESSON = ("notebooks", "00_start_here.ipynb")  # the sign of a whole copy of the course


@dataclass(frozen=True)
class Placed:
    """`above` is the path that the arguments share, and `parts` is the rest."""

    upload: Upload
    reading: Reading
    above: tuple[str, ...]
    parts: tuple[str, ...]


_Owned = Iterator[tuple[Placed, Owner]]


def owners_of(files: list[Placed], exercises: Collection[str]) -> dict[Placed, Owner]:
    owners = dict(_by_platform(files, exercises))
    rest = [each for each in files if each not in owners]
    courses = {each.parts[:-2] for each in rest if each.parts[-2:] == _FIRST_LESSON}
    named, nameless = [], []
    for each in rest:
        course = next((c for c in courses if each.parts[: len(c)] == c), None)
        if course == () and each.reading.exercise and each.parts[0] != "exercises":
            course = None  # the instructor's own folder, with students' work in it
        if names := _names(each.parts if course is None else course, exercises, course is None):
            named.append((each, names))
        else:
            nameless.append(each)
    owners.update(_by_folder(named, ()))
    # "hw.ipynb" belongs to the folder above it, but beside "hw (1).ipynb" it could be anyone's.
    copies = Counter(each.reading.exercise for each in nameless if not each.reading.untouched)
    for each in nameless:
        (name,) = _names(each.above, exercises, not each.parts)[-1:] or each.above[-1:]
        if each.reading.exercise and copies[each.reading.exercise] > 1 and () not in courses:
            name = "/".join(each.parts).removesuffix(".ipynb")
        owners[each] = Owner.called(name)
    return owners


def _names(parts: Sequence[str], exercises: Collection[str], is_file: bool) -> tuple[str, ...]:
    """The parts of a path that could be somebody's name."""
    names = [re.sub(r"\.zip$", "", part, flags=re.IGNORECASE) for part in parts]
    if is_file and names:
        names[-1] = re.sub(r"\.ipynb\b.*|\.[A-Za-z]{1,4}$", "", parts[-1])
    spelt = (rf"(?:{name[:2]}.)?{name[3:].replace('_', '.?')}" for name in exercises)
    titles = re.compile("|".join(spelt) or "$^", re.IGNORECASE)
    names = [titles.sub("", COPY.sub("", name[:300])).strip(" _-./\\") for name in names]
    names = [_TRIMMINGS.sub("", name) for name in names if not _NOBODY.fullmatch(name)]
    return tuple(dict.fromkeys(name for name in names if name))


def _by_folder(files: list[tuple[Placed, tuple[str, ...]]], path: tuple[str, ...]) -> _Owned:
    """A folder is one student, unless it holds one exercise under several names."""
    depth = len(path)
    children, holders = defaultdict(list), defaultdict(set)
    for each, names in files:
        children[names[depth : depth + 1]].append((each, names))
        if each.reading.exercise and names[depth:]:
            holders[each.reading.exercise].add(names[depth])
    is_group = not path or any(len(names) > 1 for names in holders.values())
    for child, theirs in children.items():
        if is_group and child:
            yield from _by_folder(theirs, (*path, *child))
        else:
            yield from ((each, Owner.called("/".join(path))) for each, _ in theirs)


def _lookalike(match: re.Match[str], exercises: Collection[str]) -> bool:
    """Whether the numbers that seem to be Canvas's are a date's, or an exercise's."""
    numbered = (match["file"] or "").startswith(tuple(exercises))
    dated = _DATED.match(match.string) and re.fullmatch(r"(19|20)\d\d", match["id"])
    return bool(numbered or dated or _NOBODY.fullmatch(match["name"]))


def _by_platform(files: list[Placed], exercises: Collection[str]) -> _Owned:
    """The outermost name counts, so nobody can hand in as somebody else."""

    def first(parts: Sequence[str], patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
        matches = (pattern.fullmatch(part[:400]) for part in parts for pattern in patterns)
        real = (m for m in matches if m and (m.re is _MOODLE or not _lookalike(m, exercises)))
        return next(real, None)

    matches = [first(each.parts, [_MOODLE, *_CANVAS]) for each in files]
    if not any(matches):  # the argument may itself be one student's file or folder
        matches = [
            first(each.above[-2:], [_MOODLE])
            or first([name for name in each.above[-1:] if re.search(r"\.\w+$", name)], _CANVAS)
            for each in files
        ]
    # Canvas gives no number to two students or to two files, so such names only look like its.
    uses = defaultdict(set)
    for match in matches:
        if match and match.re is not _MOODLE and match["file"]:
            uses[match["id"]].add(match["name"])
            uses[match["id"], match["attempt"]].add(COPY.sub("", match["file"]))
    for each, match in zip(files, matches, strict=True):
        fields = match.groupdict() if match else {}
        claims = uses[fields.get("id")], uses[fields.get("id"), fields.get("attempt")]
        if match and (match.re is _MOODLE or max(map(len, claims)) <= 1):
            platform, id = "moodle" if match.re is _MOODLE else "canvas", fields["id"] or ""
            student, late = fields["name"] or id, bool(fields.get("late"))
            attempt = int(fields.get("attempt") or 0)
            yield each, Owner(f"{platform}:{id or student}", student, platform, id, late, attempt)
