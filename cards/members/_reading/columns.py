"""A spreadsheet of members, turned from text into values a column at a time."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from typing import Any

from cards._support import BY_A_NEWER_RELEASE, from_text, read_sheet
from cards.course import CourseError
from cards.members.record import MOST_DIGITS, Member
from .amounts import MARKS, amount_in, sign_aware
from .dates import ORDERS, date_in
from .headings import FIELDS, field_for
from .styles import Styles

_LARGEST = 200 * 10**6
_MONEY = ["total_donations", "last_donation"]


def read_members(path: Path, newest: int, dates: str | None, decimal: str | None) -> list[Member]:
    """`newest` is the latest format of backup that this release knows."""
    if dates not in (None, *ORDERS) or decimal not in (None, *MARKS):
        raise ValueError('dates is "dmy", "mdy" or "ymd", and decimal is "." or ","')
    sheet = _Columns(path)
    _convert(sheet, newest, dates, decimal)
    return sheet.members()


def _convert(sheet: "_Columns", newest: int, dates: str | None, decimal: str | None) -> None:
    days = Styles("a date", ORDERS, date_in, "dates")
    days.settle(sheet.texts(["last_fee"]), dates)
    read = amount_in if decimal else sign_aware(sheet.texts(_MONEY))
    money = Styles("an amount", MARKS, read, "decimal")
    money.settle(sheet.texts(_MONEY), decimal)

    def version(text: str) -> None:
        if _whole(money, text) > newest:
            raise ValueError(f"was written {BY_A_NEWER_RELEASE}")

    def amount(text: str) -> Decimal:
        if (value := money.value(text)) >= 10**MOST_DIGITS:
            raise ValueError(f"is too large: an amount has at most {MOST_DIGITS} digits of dollars")
        return Decimal(value)

    sheet.convert(["backup_format"], version)
    sheet.convert(["number"], partial(_whole, money))
    sheet.convert(["last_fee"], days.value)
    sheet.convert(_MONEY, amount)


def _whole(money: Styles, text: str) -> int:
    """2,000 is two thousand. 2.000 is two or two thousand, as the money is written."""
    if (text := text.lstrip("#")).isdecimal():
        return int(text)
    whole = {mark: int(n) for mark, n in money.meanings(text).items() if n == int(n)}
    likely = {whole[mark] for mark in money.allowed if mark in whole and "," not in text}
    if not whole:
        raise ValueError("is not a whole number")
    if len(likely) > 1:
        raise ValueError(f"could be {min(likely)} or {max(likely)}; pass decimal='.' or ','")
    return max(likely or whole.values())


class _Columns:
    """The cells of a file by column, each turned from text into its value."""

    def __init__(self, path: Path) -> None:
        self._path = path
        rows = read_sheet(path, _LARGEST, lambda cells: len(set(map(field_for, cells)) - {None}))
        first, header = next(rows)
        places = self._places(first, header)
        self._headings = {field: header[place] for field, place in places.items()}
        self._columns: dict[str, list[Any]] = {field: [] for field in places}
        self._rows: list[int] = []
        needed = 1 + max(place for field, place in places.items() if field != "backup_format")
        for number, cells in rows:
            if cells == header or (cells[0].startswith("#") and not any(cells[1:])):
                continue
            if len(cells) < needed or any(cells[len(header) :]):
                cause = "cut short" if len(cells) < needed else "is a separator not in quotes"
                found = f"{len(cells)} cells under {len(header)} headings"
                raise CourseError(f"{path}, row {number}: {found} ({cause}?)")
            self._rows.append(number)
            for field, place in places.items():
                self._columns[field].append(from_text(cells[place]) if place < len(cells) else "")

    def _places(self, row: int, header: list[str]) -> dict[str, int]:
        places: dict[str, int] = {}
        for place, heading in enumerate(header):
            if (field := field_for(heading)) and places.setdefault(field, place) != place:
                both = f"{header[places[field]]!r} and {heading!r}"
                raise CourseError(f"{self._path}, row {row}: {both} are both the {field}")
        if missing := [field for field in FIELDS[1:] if field not in places]:
            raise CourseError(f"{self._path}, row {row}: no column for {', '.join(missing)}")
        if others := [
            repr(heading[:40]) for heading in header if heading and not field_for(heading)
        ]:
            warnings.warn(f"{self._path}: left out {', '.join(others[:9])}", stacklevel=5)
        return places

    def _error(self, index: int, field: str, cause: str) -> CourseError:
        place = f"{self._path}, row {self._rows[index]}, column {self._headings[field]!r}"
        return CourseError(f"{place}: {self._columns[field][index]!r:.40} {cause}")

    def texts(self, fields: list[str]) -> set[str]:
        return {text for field in fields for text in self._columns[field]}

    def convert(self, fields: list[str], read: Callable[[str], object]) -> None:
        read = cache(read)
        for field in fields:
            for index, text in enumerate(self._columns.get(field, [])):
                try:
                    self._columns[field][index] = read(text)
                except ValueError as error:
                    raise self._error(index, field, str(error)) from None

    def members(self) -> list[Member]:
        fields = [field for field in FIELDS if field in self._columns]
        members, first_use = [], dict[int, int]()
        for index, row in enumerate(self._rows):
            values = {field: self._columns[field][index] for field in fields}
            try:
                members.append(Member(**values))
            except ValueError:
                self._blame(index, values)
                raise
            number = members[-1].number
            if number and first_use.setdefault(number, row) != row:
                raise self._error(index, "number", f"is also on row {first_use[number]}")
        return members

    def _blame(self, index: int, values: dict[str, Any]) -> None:
        """Finds the cell that a Member refuses, by trying each in an otherwise sound record."""
        for field, value in values.items():
            try:
                replace(Member("Anyone", ""), **{field: value})
            except ValueError as error:
                raise self._error(index, field, f"will not do: {error}") from None
