"""A spreadsheet of members, turned from text into values a column at a time."""

import gc
import warnings
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from cards.members._reading.values import (
    MARKS,
    ORDERS,
    ColumnStyle,
    amount_in,
    date_in,
    plain_amounts,
    sign_aware,
)
from cards.members.record import CHECKS, MOST_DIGITS, TEXT_FIELDS, Member, folded
from course_engine.course import CourseError
from course_engine.support.sheets import from_text, read_sheet
from course_engine.support.text import BY_A_NEWER_RELEASE

HEADINGS = {
    "number": "no num id member# memberno membernumber memberid membershipnumber numero",
    "surname": "lastname familyname last nom nomdefamille",
    "given_names": "givenname firstname firstnames forename forenames first given prenom prenoms",
    "street": "address streetaddress addr adresse rue",
    "city": "town cityortown citytown cityortownname ville",
    "province": "prov provinceorterritory provinceterritory",
    "postal_code": "postcode postal zip zipcode codepostal",
    "last_fee": "lastfeedate dateoflastfee feedate feepaid lastfeepaid lastpaid dernierecotisation "
    "dateoflastreceivedmembershipfee",
    "total_donations": "total donations totaldonated totaldonation totaldesdons",
    "last_donation": "amountoflastdonation lastdonationamount lastgift dernierdon",
    "backup_format": "",
}
_FIELD_OF = {folded(h): field for field, more in HEADINGS.items() for h in [field, *more.split()]}
FIELDS = list(HEADINGS)[:-1]
_LARGEST = 200 * 10**6
_MONEY = ["total_donations", "last_donation"]


def field_for(heading: str) -> str | None:
    """Return the field that a column's heading names, if any."""
    return _FIELD_OF.get(folded(heading.partition("(")[0]).removesuffix("cad"))


def read_members(path: Path, newest: int, dates: str | None, decimal: str | None) -> list[Member]:
    """Read a spreadsheet. `newest` is the latest format of backup that this release knows."""
    if dates not in (None, *ORDERS) or decimal not in (None, *MARKS):
        raise ValueError('dates is "dmy", "mdy" or "ymd", and decimal is "." or ","')
    collecting = gc.isenabled()
    gc.disable()  # nothing here is garbage, and looking for some would take a quarter of the time
    try:
        sheet = _Columns(path)
        _convert(sheet, newest, dates, decimal)
        return sheet.members()
    finally:
        if collecting:
            gc.enable()


def _convert(sheet: "_Columns", newest: int, dates: str | None, decimal: str | None) -> None:
    days = ColumnStyle("a date", ORDERS, date_in, "dates")
    days.settle(sheet.texts(["last_fee"]), dates)
    plain = plain_amounts(amounts := sheet.texts(_MONEY))
    telling = [*amounts - plain, *{text[-3]: text for text in plain}.values()]  # one for each mark
    money = ColumnStyle(
        "an amount", MARKS, amount_in if decimal else sign_aware(telling), "decimal"
    )
    money.settle(telling, decimal)

    def version(text: str) -> None:
        if _whole(money, text) > newest:
            raise ValueError(f"was written {BY_A_NEWER_RELEASE}")

    def amount(text: str) -> Decimal:
        if text in plain and text[-3] in money.allowed:
            return Decimal(text.replace(",", "."))
        if (value := money.value(text)) >= 10**MOST_DIGITS:
            raise ValueError(f"is too large: an amount has at most {MOST_DIGITS} digits of dollars")
        return Decimal(value)

    sheet.convert(["backup_format"], version)
    sheet.convert(["number"], partial(_whole, money))
    sheet.convert(["last_fee"], days.value)
    sheet.convert(_MONEY, amount)
    sheet.convert(TEXT_FIELDS)


def _whole(money: ColumnStyle, text: str) -> int:
    """Read a whole number. 2,000 is two thousand, and 2.000 follows how the money is written."""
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
        self._rows: list[int] = []
        self._values: dict[str, list[Any]] = {}
        width = 1 + max(places.values())
        table = list[str]()
        known = dict[str, str]()
        needed = 1 + max(place for field, place in places.items() if field != "backup_format")
        for number, cells in rows:
            if cells == header or (cells[0].startswith("#") and not any(cells[1:])):
                continue
            if len(cells) < needed or any(cells[len(header) :]):
                cause = "cut short" if len(cells) < needed else "is a separator not in quotes"
                found = f"{len(cells)} cells under {len(header)} headings"
                raise CourseError(f"{path}, row {number}: {found} ({cause}?)")
            self._rows.append(number)
            if len(cells) != width:
                cells = [*cells, *[""] * width][:width]
            table += map(known.setdefault, cells, cells)  # equal cells share one string
        self._texts = {field: table[place::width] for field, place in places.items()}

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
        cell = (
            self._values[field][index]
            if field in self._values
            else from_text(self._texts[field][index])
        )
        return CourseError(f"{place}: {cell!r:.40} {cause}")

    def texts(self, fields: list[str]) -> set[str]:
        return set(map(from_text, set[str]().union(*(self._texts[field] for field in fields))))

    def convert(self, fields: Iterable[str], read: Callable[[str], object] = str) -> None:
        """Reads each different text once, and checks its value as a Member would."""
        for field in filter(self._texts.__contains__, fields):
            column = self._texts[field]
            check = CHECKS.get(field, bool)
            values: dict[str, object] = dict.fromkeys(column)
            for text in values:
                lead = ""
                try:
                    value = read(from_text(text))
                    lead = "will not do: "
                    values[text] = check(value)
                except ValueError as error:
                    raise self._error(column.index(text), field, f"{lead}{error}") from None
            self._values[field] = [values[text] for text in column]

    def members(self) -> list[Member]:
        first_use = dict[int, int]()
        for index, number in enumerate(self._values.get("number", [])):
            if number and first_use.setdefault(number, index) != index:
                raise self._error(
                    index, "number", f"is also on row {self._rows[first_use[number]]}"
                )
        # Every value has been checked, so there is no need for Member to do that again.
        members = []
        for row in zip(*(self._values.get(field, repeat(0)) for field in CHECKS), strict=False):
            members.append(member := object.__new__(Member))
            vars(member).update(zip(CHECKS, row, strict=True))
        return members
