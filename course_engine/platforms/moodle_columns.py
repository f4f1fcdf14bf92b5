"""Finds the rows and columns of Moodle's grading worksheet, in any language."""

import re
from collections import Counter
from dataclasses import dataclass

from course_engine.platforms.class_sheet import NUMBER, Cells, ClassSheet
from course_engine.support.text import folded

_PARTICIPANT = re.compile(r"\s*(\D+?)\s*(\d+)\s*")
_STATUS = "status statut estado stato estat stav tila durum статус 状态 ステータス"
_CLOCK = re.compile(r"\d{4}.*\d[:.]\d\d")


def identifier_column(sheet: ClassSheet) -> int:
    filled = (n for n, heading in enumerate(sheet.header) if heading)
    german = [n for n in sheet.places(["id"]) if any("/in" in cells[n] for _, cells in sheet.rows)]
    return next(iter(sheet.places(["identifier"]) or german), next(filled, 0))


def participants(sheet: ClassSheet) -> list[tuple[int, Cells, str]]:
    """Return each student's row, with its number and their id. A row of totals is not one."""
    place = identifier_column(sheet)
    rows = [(n, c, match) for n, c in sheet.rows if (match := _PARTICIPANT.fullmatch(c[place]))]
    words = Counter(folded(match[1]) for _, _, match in rows).most_common(1)
    return [(n, cells, match[2]) for n, cells, match in rows if folded(match[1]) == words[0][0]]


def maximum_column(sheet: ClassSheet) -> int | None:
    """Return the column of the maximum grade, which is one number all the way down."""
    rows = [cells for _, cells, _ in participants(sheet)]
    columns = sheet.places(["maximumgrade"]) or range(len(sheet.header))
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
    return bool(sheet.places(["identifier"]) and sheet.places(["fullname", "grade"]))


def columns_of(sheet: ClassSheet) -> Columns:
    if not is_english(sheet):
        return _columns_by_order(sheet)
    return Columns(
        name=sheet.places(["fullname"]),
        ids=sheet.places(["emailaddress", "idnumber", "username"]),
        status=sheet.places(["status"]),
        group=sheet.places(["group"]),
        lock=sheet.places(["gradecanbechanged"]),
        submitted=sheet.places(["lastmodifiedsubmission"]),
        own_due=sheet.places(["duedate"]),
    )


def _columns_by_order(sheet: ClassSheet) -> Columns:
    """Find the columns of a translated worksheet, whose order is the same in any language.

    It is name, ids, status, group, grade, maximum, workflow, lock and time of submission.
    Settings decide whether there are ids, a group and a workflow.
    """
    rows = [cells for _, cells, _ in participants(sheet)]
    name = identifier_column(sheet) + 1
    top = maximum_column(sheet) or name

    def cells_in(column: int) -> list[str]:
        return [cells[column].strip() for cells in rows]

    def holds_words(column: int) -> bool:
        return all(" " in cell and "@" not in cell for cell in cells_in(column))

    def holds_times(column: int) -> bool:
        return all(cell == "-" or _CLOCK.search(cell) for cell in cells_in(column))

    before_grade = range(name + 1, top - 1)
    after_top = range(top + 1, len(sheet.header))
    status = (
        sheet.places(map(folded, _STATUS.split()))[:1]
        or list(filter(holds_words, before_grade))[:1]
    )
    status = status or list(before_grade[-1:])
    times = list(filter(holds_times, after_top))
    submitted = times[:1] if len(times) > 1 or times[:1] == [top + 2] else []
    return Columns(
        name=[name] if name < top - 1 else [],
        ids=[n for n in before_grade if "@" in rows[0][n]],
        status=status,
        group=[n for n in before_grade if [n - 1] == status and not holds_times(n)],
        lock=[n for n in after_top[:2] if n < len(sheet.header) - 1 or n == top + 1],
        submitted=submitted,
        own_due=[],
    )
