"""Reads a class list: a platform's export, or a plain sheet with names or ids."""

import re
from collections.abc import Iterator
from pathlib import Path

from course_engine.course import CourseError
from course_engine.platforms.class_sheet import NUMBER, Cells, ClassSheet, StudentRow, UploadSheet
from course_engine.platforms.identity import Person, Platform, team_name
from course_engine.platforms.table import PLATFORMS, reader_of
from course_engine.support.sheets import CERTAIN_HEADER, from_text, read_sheet
from course_engine.support.text import folded

_LARGEST = 50 * 10**6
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
    form = reader_of(sheet.platform).sheet
    if form and form.read_standings:
        sheet.standings = form.read_standings(sheet)
    return sheet


def read_people(path: Path, platform: str | None = None) -> ClassSheet:
    """Read a sheet whose rows are students. With no `platform`, the headings say which made it."""
    (_, header), *rest = read_sheet(path, _LARGEST, _header_score, exact=True)
    header = [heading.strip() for heading in header]
    rows = [(n, cells + [""] * (len(header) - len(cells))) for n, cells in rest if cells != header]
    sheet = ClassSheet(path, header, rows)
    sheet.platform = platform or _platform_of(sheet)
    form = reader_of(sheet.platform).sheet
    read_students = form.read_students if form and form.read_students else _students_by_headings
    sheet.entries = list(read_students(sheet))
    if not sheet.entries:
        raise CourseError(f"{path}: lists nobody; it needs a column headed Name, ID or Email")
    for row in sheet.entries:
        sheet.people.setdefault(row.person, row.cells)
    return sheet


def read_upload(path: Path, platform: str, column: str | None) -> UploadSheet:
    """Read a platform's gradebook, and return how marks go back into its `column`."""
    form = reader_of(platform).sheet
    if form is None:
        raise ValueError(f"{platform} takes no sheet of marks")
    return form.plan_upload(read_class(path, platform), column)


def _platform_of(sheet: ClassSheet) -> str:
    for reader in PLATFORMS.values():
        if reader.sheet and reader.sheet.recognises(sheet):
            return reader.name
    return Platform.NONE


def _header_score(cells: Cells) -> int:
    """Score a row as the header. Moodle translates its headings, so any words count a little."""
    known = len(_KNOWN & set(map(folded, cells)))
    words = sum(bool(cell.strip()) and not NUMBER.search(cell) for cell in cells)
    return CERTAIN_HEADER * known + min(5, words)


def _platform_id_column(sheet: ClassSheet) -> list[int]:
    """Return the column of the platform's own ids, or none for a plain sheet."""
    reader = reader_of(sheet.platform)
    if reader.sheet is None or not reader.sheet.id_headings:
        return []
    columns = sheet.columns_headed(*reader.sheet.id_headings)
    if not columns:
        needed = reader.sheet.required_columns
        raise CourseError(f"{sheet.path}: not a {reader.title} gradebook, which has {needed}")
    return columns[:1]


def _students_by_headings(sheet: ClassSheet) -> Iterator[StudentRow]:
    first = sheet.columns_headed(*_FIRST)[:1]
    last = sheet.columns_headed(*_LAST)[:1]
    names = first + last if first and last else sheet.columns_headed(*_WHOLE)[:1] + last
    ids = sheet.columns_headed(*_IDS)
    groups = sheet.columns_headed(*_GROUPS)[:1]
    own = _platform_id_column(sheet)
    for number, cells in sheet.rows:
        name = " ".join(" ".join(from_text(cells[n]) for n in names).split())
        also = [id for n in [*own, *ids] if (id := _id(cells[n]))]
        is_somebody = any(map(str.isalnum, "".join([name, *also])))  # and not a rule of dashes
        if folded(name) in _NOT_A_STUDENT or not is_somebody or (own and not also):
            continue
        id = also[0] if also else ""
        group = team_name("".join(cells[n].strip() for n in groups))
        key = f"roster:{(id or name).casefold()}"
        person = Person(
            key=key, name=name or id, platform=sheet.platform, id=id, also=tuple(also), group=group
        )
        yield StudentRow(number, cells, person)


def _id(cell: str) -> str:
    """Return an id without Brightspace's #, and without what a spreadsheet adds to a number."""
    text = cell.strip().lstrip("#'")
    if re.fullmatch(r"\d{1,3}([,. \xa0\u202f']\d{3})+", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
