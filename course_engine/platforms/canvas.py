"""Canvas: a flat zip of NAME[_LATE]_USER_ATTACHMENT_FILE, and a gradebook with an ID column."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from course_engine.course import CourseError
from course_engine.platforms.class_sheet import NUMBER, Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Doubt, Owner, Platform
from course_engine.platforms.names import COPY_SUFFIX, is_name_of_work
from course_engine.platforms.reader import (
    LONGEST_NAME,
    Attribution,
    Folder,
    FolderEntry,
    PlatformReader,
    SheetFormat,
)

_ID_HEADINGS = ["canvasuserid", "id"]
_ENDING = r"(?:(?P<attempt>[1-9]\d{0,17})_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[^_]+)_{_ENDING}")
_AFTER_THE_NAME = re.compile(rf"(?P<late>_LATE)?_(?P<id>[1-9]\d{{0,17}})_{_ENDING}")
_DATE = re.compile(r"_(19|20)\d\d_\d\d?_\d\d?(?!\d)")
_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\(\d+\)")


def _find_owners(folder: Folder) -> dict[str, Attribution]:
    """Read the names that fit Canvas's pattern, unless they seem to fit it by chance."""
    owners = {}
    for entry in folder.entries:
        if owner := _owner(entry.name[:LONGEST_NAME], tuple(folder.exercises)):
            owners[entry] = owner
    owners = _with_unique_numbers(owners)
    # "lab_1_2_final" among other names is a student's own, and "cs_101_2026_fall" is a class.
    is_one_person = len({owner.id for owner in owners.values()}) < 2
    is_only_letters = all(owner.student.isalpha() for owner in owners.values())
    if 2 * len(owners) <= len(folder.entries) or (is_one_person and is_only_letters):
        owners = {e: owner for e, owner in owners.items() if not is_name_of_work(owner.student)}
    individual = [entry for entry in owners if not entry.holds_several_people]
    if len(individual) < 2 and all(entry.is_folder for entry in individual):
        return {}
    return {entry.name: Attribution(owner) for entry, owner in owners.items()}


def _with_unique_numbers(owners: dict[FolderEntry, Owner]) -> dict[FolderEntry, Owner]:
    """Drop the files that share both numbers with another, as no two of Canvas's do."""
    names = defaultdict(set)
    for entry, owner in owners.items():
        names[owner.id, owner.attempt].add(COPY_SUFFIX.sub("", entry.name))
    return {
        entry: owner
        for entry, owner in owners.items()
        if not owner.attempt or len(names[owner.id, owner.attempt]) == 1
    }


def _owner(name: str, exercises: tuple[str, ...]) -> Owner | None:
    if match := _ANONYMOUS.fullmatch(name):
        owner = _owner_in(match, student=f"anon_{match['id']}")
        return replace(owner, key=f"canvas:anon_{owner.id}", doubt=Doubt.ANONYMOUS)
    possible = list(_possible_owners(name, exercises))
    for owner in possible:
        if owner.late:  # "_LATE" shows where the name ends
            return owner
    if len(possible) < 2:
        return possible[0] if possible else None
    # Group Team_3 and user 107, or group Team and user 3? Attachments outnumber users.
    best = max(possible, key=lambda owner: len(owner.id) > 2 and int(owner.id) < owner.attempt)
    others = tuple((owner.student, owner.id) for owner in possible if owner is not best)
    key = f"canvas:{best.student}_{best.id}"
    return replace(best, key=key, doubt=Doubt.TWO_READINGS, readings=others)


def _possible_owners(name: str, exercises: tuple[str, ...]) -> Iterator[Owner]:
    """Yield each way to read a file's name. A student's is in small letters or digits."""
    for underscore in re.finditer("_", name):
        start = underscore.start()
        student = name[:start]
        match = _AFTER_THE_NAME.fullmatch(name, start)
        if not match or student != student.lower() or _DATE.match(name, start):
            continue
        if f"{match['attempt']}_{match['file']}".startswith(exercises):
            return  # the second number is the exercise's own
        yield _owner_in(match, student=student or match["id"])
        if not (match["file"] or "")[:1].isdecimal():
            return


def _owner_in(match: re.Match[str], student: str) -> Owner:
    return Owner(
        key=f"canvas:{match['id']}",
        student=student,
        platform=Platform.CANVAS,
        id=match["id"],
        late=bool(match["late"]),
        attempt=int(match["attempt"] or 0),
    )


def _recognises(sheet: ClassSheet) -> bool:
    has_assignment = bool(sheet.headings_matching(_ASSIGNMENT))
    is_gradebook = sheet.has("id") and (has_assignment or sheet.has("sisuserid"))
    return is_gradebook or sheet.has("canvasuserid")


def _plan_upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    """Send back only four columns, since Canvas takes every cell that differs for a change."""
    titles = {n: match["title"] for n, match in sheet.headings_matching(_ASSIGNMENT).items()}
    column = sheet.column(titles, wanted)
    id_column = sheet.columns_headed(*_ID_HEADINGS)[0]
    # "Points Possible" is one of the rows with no id.
    without_id = [cells[column].strip() for _, cells in sheet.rows if not cells[id_column].strip()]
    points_possible = next(filter(NUMBER.fullmatch, without_id), "")
    if not points_possible:
        message = f"{sheet.path}: Points Possible is not a number for {sheet.header[column]}"
        raise CourseError(message)
    names = sheet.columns_headed("student") or sheet.columns_headed("lastname", "firstname")
    ids = {cells[id_column]: person.id for person, cells in sheet.people.items()}

    def line(cells: Cells, mark: str) -> list[str]:
        name = ", ".join(cells[n].strip() for n in names)
        section = "".join(cells[n] for n in sheet.columns_headed("section"))
        return [name, ids[cells[id_column]], section, mark]

    return UploadSheet(
        sheet=sheet,
        column=column,
        out_of=points_possible,
        header=["Student", "ID", "Section", sheet.header[column]],
        line=line,
    )


READER = PlatformReader(
    name=Platform.CANVAS,
    find_owners=_find_owners,
    has_lasting_ids=True,
    sheet=SheetFormat(
        description="The gradebook that Canvas exported.",
        recognises=_recognises,
        plan_upload=_plan_upload,
        id_headings=_ID_HEADINGS,
        required_columns="the columns Student and ID",
    ),
)
