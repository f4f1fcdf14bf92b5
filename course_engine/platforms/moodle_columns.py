"""Finds the rows and columns of Moodle's grading worksheet, in any language."""

import re
from collections import defaultdict
from dataclasses import dataclass

from course_engine.platforms.class_sheet import NUMBER, Cells, ClassSheet
from course_engine.support.text import folded

_PARTICIPANT = re.compile(r"\s*(?P<word>\D+?)\s*(?P<id>\d+)\s*")
_STATUS = "status statut estado stato estat stav tila durum статус 状态 ステータス"
_CLOCK = re.compile(r"\d{4}.*\d[:.]\d\d")


def identifier_column(sheet: ClassSheet) -> int:
    """Return the column of "Participant 123". Failing its heading, it is the first with any."""
    for column in sheet.columns_headed("identifier"):
        return column
    for column in sheet.columns_headed("id"):
        if any("/in" in cells[column] for _, cells in sheet.rows):  # German's "Teilnehmer/in"
            return column
    return next((column for column, heading in enumerate(sheet.header) if heading), 0)


def participants(sheet: ClassSheet) -> list[tuple[int, Cells, str]]:
    """Return each student's row, with its number and their id. A row of totals is not one."""
    column = identifier_column(sheet)
    rows_by_word = defaultdict(list)  # the word for "Participant" is the commonest
    for number, cells in sheet.rows:
        if match := _PARTICIPANT.fullmatch(cells[column]):
            rows_by_word[folded(match["word"])].append((number, cells, match["id"]))
    return max(rows_by_word.values(), key=len, default=[])


def maximum_column(sheet: ClassSheet) -> int | None:
    """Return the column of the maximum grade, which is one number all the way down."""
    rows = [cells for _, cells, _ in participants(sheet)]
    columns = sheet.columns_headed("maximumgrade") or range(len(sheet.header))
    values = {n: {cells[n].strip() for cells in rows} for n in columns}
    constant = [n for n, each in values.items() if len(each) == 1 and NUMBER.fullmatch(min(each))]
    return max(constant, default=None)


@dataclass(frozen=True)
class Columns:
    """Where a worksheet has each thing. A list is empty if the worksheet lacks it."""

    name: list[int]
    ids: list[int]
    status: list[int]
    group: list[int]
    lock: list[int]
    submitted: list[int]
    own_due: list[int]


def is_english(sheet: ClassSheet) -> bool:
    return sheet.has("identifier") and sheet.has("fullname", "grade")


def columns_of(sheet: ClassSheet) -> Columns:
    if not is_english(sheet):
        return _columns_by_order(sheet)
    return Columns(
        name=sheet.columns_headed("fullname"),
        ids=sheet.columns_headed("emailaddress", "idnumber", "username"),
        status=sheet.columns_headed("status"),
        group=sheet.columns_headed("group"),
        lock=sheet.columns_headed("gradecanbechanged"),
        submitted=sheet.columns_headed("lastmodifiedsubmission"),
        own_due=sheet.columns_headed("duedate"),
    )


def _columns_by_order(sheet: ClassSheet) -> Columns:
    """Find the columns of a translated worksheet, whose order is the same in any language.

    It is name, ids, status, group, grade, maximum, workflow, lock and time of submission.
    Settings decide whether there are ids, a group and a workflow.
    """
    rows = [cells for _, cells, _ in participants(sheet)]
    name = identifier_column(sheet) + 1
    maximum = maximum_column(sheet) or name

    def cells_in(column: int) -> list[str]:
        return [cells[column].strip() for cells in rows]

    def holds_words(column: int) -> bool:
        return all(" " in cell and "@" not in cell for cell in cells_in(column))

    def holds_times(column: int) -> bool:
        return all(cell == "-" or _CLOCK.search(cell) for cell in cells_in(column))

    before_grade = range(name + 1, maximum - 1)
    after_maximum = range(maximum + 1, len(sheet.header))
    status = sheet.columns_headed(*map(folded, _STATUS.split()))[:1]
    status = status or list(filter(holds_words, before_grade))[:1]
    status = status or list(before_grade[-1:])
    times = list(filter(holds_times, after_maximum))
    submitted = times[:1] if len(times) > 1 or times[:1] == [maximum + 2] else []
    return Columns(
        name=[name] if name < maximum - 1 else [],
        ids=[n for n in before_grade if "@" in rows[0][n]],
        status=status,
        group=[n for n in before_grade if [n - 1] == status and not holds_times(n)],
        lock=[n for n in after_maximum[:2] if n < len(sheet.header) - 1 or n == maximum + 1],
        submitted=submitted,
        own_due=[],
    )
