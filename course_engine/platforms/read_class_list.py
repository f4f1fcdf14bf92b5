"""Reads a class list: a platform's export, or a plain sheet with names or ids."""

import re
from collections.abc import Iterator
from pathlib import Path

from course_engine.course import CourseError
from course_engine.platforms import blackboard, brightspace, canvas, moodle
from course_engine.platforms.class_sheet import NUMBER, Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Person, Platform
from course_engine.platforms.teams import team_name
from course_engine.support.sheets import ENOUGH, from_text, read_sheet
from course_engine.support.text import folded

_LARGEST = 50 * 10**6
_PLATFORMS = {
    Platform.CANVAS: canvas,
    Platform.BLACKBOARD: blackboard,
    Platform.BRIGHTSPACE: brightspace,
    Platform.MOODLE: moodle,
}
_WHOLE = "name fullname student studentname students names".split()  # noqa: SIM905
_FIRST = "firstname givenname givennames forename first".split()  # noqa: SIM905
_LAST = "lastname surname familyname last".split()  # noqa: SIM905
_IDS = (  # noqa: SIM905
    "id identifier canvasuserid sid studentid studentnumber studentno number idnumber orgdefinedid "
    "sisuserid userid username login loginid sisloginid netid email emailaddress mail"
).split()
_GROUPS = "group team groupname teamname pair".split()  # noqa: SIM905
_KNOWN = {*_WHOLE, *_FIRST, *_LAST, *_IDS, *_GROUPS}
_NOT_A_STUDENT = {"pointspossible", "studenttest", "teststudent", "total", "totals", "average"}


def read_class(path: Path, platform: str | None = None) -> ClassSheet:
    """Read a sheet in which no two rows can be confused. `platform` is as for `read_people`."""
    sheet = read_people(path, platform)
    seen: dict[str, tuple[int, Person]] = {}
    for number, _, person in sheet.entries:
        first, other = seen.setdefault(person.key, (number, person))
        if other != person or (first != number and not person.id):
            cause = f"{person.id or person.name} is also on row {first}"
            raise CourseError(
                f"{path}, row {number}: {cause}; give each student an id of their own"
            )
    if sheet.platform == Platform.MOODLE:
        sheet.standings = moodle.standings(sheet)
    return sheet


def read_people(path: Path, platform: str | None = None) -> ClassSheet:
    """Read a sheet whose rows are students. With no `platform`, the headings say which made it."""
    (_, header), *rest = read_sheet(path, _LARGEST, _likeness, exact=True)
    header = [heading.strip() for heading in header]
    rows = [(n, cells + [""] * (len(header) - len(cells))) for n, cells in rest if cells != header]
    sheet = ClassSheet(path, header, rows)
    fitting = (name for name, reader in _PLATFORMS.items() if reader.recognises_sheet(sheet))
    sheet.platform = platform or next(fitting, Platform.NONE)
    reader = moodle.people if sheet.platform == Platform.MOODLE else _people
    sheet.entries = list(reader(sheet))
    if not sheet.entries:
        raise CourseError(f"{path}: lists nobody; it needs a column headed Name, ID or Email")
    for _, cells, person in sheet.entries:
        sheet.people.setdefault(person, cells)
    return sheet


def read_upload(path: Path, platform: Platform, column: str | None) -> UploadSheet:
    upload: UploadSheet = _PLATFORMS[platform].upload(read_class(path, platform), column)
    return upload


def _likeness(cells: Cells) -> int:
    """Moodle translates its headings, so failing those that we know, a row of words will do."""
    known = len(_KNOWN & set(map(folded, cells)))
    words = sum(bool(cell.strip()) and not NUMBER.search(cell) for cell in cells)
    return ENOUGH * known + min(5, words)


def _people(sheet: ClassSheet) -> Iterator[tuple[int, Cells, Person]]:
    first = sheet.places(_FIRST)[:1]
    last = sheet.places(_LAST)[:1]
    names = first + last if first and last else sheet.places(_WHOLE)[:1] + last
    ids = sheet.places(_IDS)
    groups = sheet.places(_GROUPS)[:1]
    own = sheet.places(_PLATFORMS[Platform(sheet.platform)].IDS)[:1] if sheet.platform else []
    if sheet.platform and not own:
        wanted = _PLATFORMS[Platform(sheet.platform)].NEEDS
        raise CourseError(f"{sheet.path}: not a {sheet.platform.title()} gradebook, {wanted}")
    for number, cells in sheet.rows:
        name = " ".join(" ".join(from_text(cells[n]) for n in names).split())
        also = [id for n in [*own, *ids] if (id := _id(cells[n]))]
        is_somebody = any(map(str.isalnum, "".join([name, *also])))  # and not a rule of dashes
        if folded(name) in _NOT_A_STUDENT or not is_somebody or (own and not also):
            continue
        id = also[0] if also else ""
        group = team_name("".join(cells[n].strip() for n in groups))
        key = f"roster:{(id or name).casefold()}"
        yield number, cells, Person(key, name or id, sheet.platform, id, tuple(also), group)


def _id(cell: str) -> str:
    """Without Brightspace's #, and without what a spreadsheet adds to a number."""
    text = cell.strip().lstrip("#'")
    if re.fullmatch(r"\d{1,3}([,. \xa0\u202f']\d{3})+", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
