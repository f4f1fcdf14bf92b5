"""Moodle: NAME_NUMBER_assignsubmission_KIND, and a worksheet whose headings are translated."""

import re
from collections import Counter
from collections.abc import Iterator

from course_engine.course import CourseError
from course_engine.platforms.class_sheet import Cells, ClassSheet, Standing, StudentRow, UploadSheet
from course_engine.platforms.dates import parse_time
from course_engine.platforms.identity import Owner, Person, Platform, team_name
from course_engine.platforms.moodle_columns import (
    Columns,
    columns_of,
    identifier_column,
    is_english,
    maximum_column,
    participants,
)
from course_engine.platforms.reader import Attribution, Folder, PlatformReader, SheetFormat
from course_engine.support.sheets import Verbatim, from_text
from course_engine.support.text import folded

_ENTRY = re.compile(r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_.*)?")
_NO = "no nein non não nee nie ne nej nei ei nem nu hayir нет όχι לא 否 いいえ 아니오"
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


def _find_owners(folder: Folder) -> dict[str, Attribution]:
    """Read each name and number. Only the worksheet can say if that is a student's or a team's."""
    found = {}
    for entry in folder.entries:
        if match := _ENTRY.fullmatch(entry.name):
            name = match["name"]
            id = match["id"] or ""
            owner = Owner(key=f"moodle:{id or name}", student=name, platform=Platform.MOODLE, id=id)
            found[entry.name] = Attribution(owner, is_work=match["kind"] == "file")
    return found


def _recognises(sheet: ClassSheet) -> bool:
    """Whether rows begin "Participant 123", in any language. A plain sheet has fewer columns."""
    if not participants(sheet):
        return False
    return sheet.has("identifier") or (len(sheet.header) > 5 and maximum_column(sheet) is not None)


def _text(cells: Cells, columns: list[int]) -> str:
    return "".join(cells[n].strip() for n in columns)


def _read_students(sheet: ClassSheet) -> Iterator[StudentRow]:
    rows = participants(sheet)
    if not rows:
        message = f'{sheet.path}: not a Moodle worksheet, whose rows begin "Participant 123"'
        raise CourseError(message)
    identifier = identifier_column(sheet)
    if any(sheet.header[:identifier]) and not is_english(sheet):
        cause = "the columns of a translated worksheet must be in Moodle's own order"
        raise CourseError(f"{sheet.path}: {cause}; download it again")
    columns = columns_of(sheet)
    for number, cells, id in rows:
        name = from_text(_text(cells, columns.name)) or cells[identifier].strip()
        also = tuple(filter(None, (cells[n].strip() for n in [identifier, *columns.ids])))
        group = team_name(_text(cells, columns.group))
        key = f"roster:{id if len(also) < 2 else also[1]}"  # the number is new in each assignment
        person = Person(key, name, platform=Platform.MOODLE, id=id, also=also, group=group)
        yield StudentRow(number, cells, person)


def _read_standings(sheet: ClassSheet) -> dict[Person, Standing]:
    """Read what the worksheet says of each student's work."""
    columns = columns_of(sheet)
    is_translated = not is_english(sheet)
    states = Counter(_phrases(cells, columns)[0] for cells in sheet.people.values())
    commonest = max(states.values())
    words_for_no = set(map(folded, _NO.split()))
    found = {}
    for person, cells in sheet.people.items():
        state, *others = _phrases(cells, columns)
        # In any language, an extension has a year in it, and lateness has some other number.
        extensions = [phrase for phrase in others if re.search(r"\d{4}|^Extension", phrase)]
        spans = [
            phrase for phrase in others if phrase not in extensions and re.search(r"\d", phrase)
        ]
        late = "".join(phrase for phrase in [state, *spans] if phrase.endswith(" late"))
        found[person] = Standing(
            is_draft=state.startswith(("Draft", "Reopened")),
            is_absent=state.startswith("No submission"),
            is_locked=any(folded(cells[n]) in words_for_no for n in columns.lock),
            seconds_late=_seconds_in(late),
            is_rounded="day" in late,
            says_late=bool(spans if is_translated else late),
            is_translated=is_translated,
            submitted=parse_time(_text(cells, columns.submitted)),
            has_extension=bool(extensions),
            deadline=parse_time("".join(extensions) or _text(cells, columns.own_due)),
            unusual=state if is_translated and states[state] < commonest else "",
        )
    return found


def _phrases(cells: Cells, columns: Columns) -> list[str]:
    """Split a status, such as "Submitted for grading - 2 hours late - Graded"."""
    status = " ".join(_text(cells, columns.status).split())
    return re.split(" [-–—] ", status.strip(" -–—"))


def _seconds_in(phrase: str) -> int:
    spans = re.findall(rf"(\d{{1,4}}) ({'|'.join(_SECONDS)})", phrase)
    return sum(int(count) * _SECONDS[unit] for count, unit in spans)


def _plan_upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    """Send back whole rows. The import also reads the comment, so that goes exactly as it came."""
    if (maximum := maximum_column(sheet)) is None:
        message = f"{sheet.path}: has no maximum grade; the assignment must be marked in points"
        raise CourseError(message)
    usual = sheet.columns_headed("grade") or [maximum - 1]
    options = [n for n in range(len(sheet.header)) if n != maximum] if wanted else usual
    column = sheet.column({n: sheet.header[n] for n in options}, wanted)
    comments = sheet.columns_headed("feedbackcomments") or [len(sheet.header) - 1]

    def line(cells: Cells, mark: str) -> list[str]:
        kept = [Verbatim(c) if n in comments else from_text(c.strip()) for n, c in enumerate(cells)]
        return [*kept[:column], mark, *kept[column + 1 : len(sheet.header)]]

    out_of = next(iter(sheet.people.values()))[maximum].strip()
    return UploadSheet(
        sheet=sheet, column=column, out_of=out_of, header=sheet.header, line=line, is_capped=True
    )


READER = PlatformReader(
    name=Platform.MOODLE,
    find_owners=_find_owners,
    sheet=SheetFormat(
        description="Moodle's grading worksheet.",
        recognises=_recognises,
        plan_upload=_plan_upload,
        read_students=_read_students,
        read_standings=_read_standings,
    ),
)
