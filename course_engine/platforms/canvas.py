"""Canvas: a flat zip of NAME[_LATE]_USER_ATTACHMENT_FILE, and a gradebook with an ID column."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from course_engine.course import CourseError
from course_engine.platforms.class_sheet import NUMBER, Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Claim, Doubt, FolderEntry, Owner, Platform
from course_engine.platforms.names import COPY, names_work

IDS = ["canvasuserid", "id"]
NEEDS = "which has the columns Student and ID"
_ENDING = r"(?:(?P<attempt>[1-9]\d{0,17})_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[^_]+)_{_ENDING}")
_AFTER_THE_NAME = re.compile(rf"(?P<late>_LATE)?_(?P<id>[1-9]\d{{0,17}})_{_ENDING}")
_DATE = re.compile(r"_(19|20)\d\d_\d\d?_\d\d?(?!\d)")
_ASSIGNMENT = re.compile(r"(.*?) ?\(\d+\)")


def claims(entries: Sequence[FolderEntry], exercises: Collection[str]) -> dict[str, Claim]:
    owners = {e: owner for e in entries if (owner := _owner(e.name[:400], tuple(exercises)))}
    # Canvas gives no two files the same pair of numbers, so such names only look like its.
    uses = defaultdict(set)
    for entry, owner in owners.items():
        uses[owner.id, owner.attempt].add(COPY.sub("", entry.name))
    owners = {e: o for e, o in owners.items() if not o.attempt or len(uses[o.id, o.attempt]) == 1}
    # "lab_1_2_final" among other names is a student's own, and "cs_101_2026_fall" is a class.
    is_alone = len({owner.id for owner in owners.values()}) < 2
    is_bare = all(owner.student.isalpha() for owner in owners.values())
    if 2 * len(owners) <= len(entries) or (is_alone and is_bare):
        owners = {e: owner for e, owner in owners.items() if not names_work(owner.student)}
    single = [entry for entry in owners if not entry.crowded]
    if len(single) < 2 and all(entry.is_folder for entry in single):
        return {}
    return {entry.name: Claim(owner) for entry, owner in owners.items()}


def _owner(name: str, exercises: tuple[str, ...]) -> Owner | None:
    if match := _ANONYMOUS.fullmatch(name):
        owner = _read(f"anon_{match['id']}", match)
        return replace(owner, key=f"canvas:anon_{owner.id}", doubt=Doubt.ANONYMOUS)
    found = list(_readings(name, exercises))
    found = [owner for owner in found if owner.late][:1] or found
    if len(found) < 2:
        return next(iter(found), None)
    # Group Team_3 and user 107, or group Team and user 3? Attachments outnumber users.
    best = max(found, key=lambda owner: len(owner.id) > 2 and int(owner.id) < owner.attempt)
    others = tuple((owner.student, owner.id) for owner in found if owner is not best)
    key = f"canvas:{best.student}_{best.id}"
    return replace(best, key=key, doubt=Doubt.TWO_READINGS, readings=others)


def _readings(name: str, exercises: tuple[str, ...]) -> Iterator[Owner]:
    """Canvas writes a name in small letters, and it may end in a number."""
    for start in (underscore.start() for underscore in re.finditer("_", name)):
        student = name[:start]
        match = _AFTER_THE_NAME.fullmatch(name, start)
        if not match or student != student.lower() or _DATE.match(name, start):
            continue
        if f"{match['attempt']}_{match['file']}".startswith(exercises):  # as in 10_tradeoffs
            return
        yield _read(student or match["id"], match)
        if not (match["file"] or "")[:1].isdecimal():
            return


def _read(student: str, match: re.Match[str]) -> Owner:
    id = match["id"]
    late = bool(match["late"])
    attempt = int(match["attempt"] or 0)
    return Owner(f"canvas:{id}", student, Platform.CANVAS, id, late, attempt)


def recognises_sheet(sheet: ClassSheet) -> bool:
    has_assignment = any(map(_ASSIGNMENT.fullmatch, sheet.header))
    is_gradebook = sheet.places(["id"]) and (has_assignment or sheet.places(["sisuserid"]))
    return bool(is_gradebook or sheet.places(["canvasuserid"]))


def upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    """Canvas takes every cell that differs for a change, so only these four columns go back."""
    titles = {n: m[1] for n, text in enumerate(sheet.header) if (m := _ASSIGNMENT.fullmatch(text))}
    column = sheet.column(titles, wanted)
    (id, *_) = sheet.places(IDS)
    others = [cells[column].strip() for _, cells in sheet.rows if not cells[id].strip()]
    if not (possible := next(filter(NUMBER.fullmatch, others), "")):
        message = f"{sheet.path}: Points Possible is not a number for {sheet.header[column]}"
        raise CourseError(message)
    names = sheet.places(["student"]) or sheet.places(["lastname", "firstname"])
    ids = {cells[id]: person.id for person, cells in sheet.people.items()}

    def line(cells: Cells, mark: str) -> list[str]:
        section = "".join(cells[n] for n in sheet.places(["section"]))
        return [", ".join(cells[n].strip() for n in names), ids[cells[id]], section, mark]

    return UploadSheet(
        sheet, column, possible, ["Student", "ID", "Section", sheet.header[column]], line
    )
