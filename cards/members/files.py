"""Backups and mailing lists, as CSV."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from cards._support import from_text, read_sheet, write_sheet
from cards.course import CourseError
from cards.members._reading import amounts as _amounts
from cards.members._reading import dates as _dates
from cards.members.interface import numbered
from cards.members.record import Member, folded

__all__ = ["export_mailing_list", "load", "save"]

_FORMAT, _LARGEST = 1, 200 * 10**6
_HEADINGS = {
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
_FIELD_OF = {folded(h): field for field, more in _HEADINGS.items() for h in [field, *more.split()]}
_FIELDS = list(_HEADINGS)[:-1]
_ADDRESS = ["given_names", "surname", "street", "city", "province", "postal_code"]


def save(members: Iterable[Member], path: str | Path) -> None:
    """Back the members up. If that fails, an earlier backup is left as it was."""
    values = ([getattr(member, field) for field in _FIELDS] for member in numbered(members))
    rows = ([*("" if value is None else value for value in row), _FORMAT] for row in values)
    write_sheet(Path(path), [list(_HEADINGS), *rows])


def export_mailing_list(members: Iterable[Member], path: str | Path) -> None:
    """Write names and addresses for a spreadsheet. It will not replace a backup."""
    path = Path(path)
    if path.is_file():
        with path.open("rb") as file:
            if b"backup_format" in file.readline(1000):
                raise CourseError(f"{path}: this is a backup, so it was left alone")
    write_sheet(path, [_ADDRESS, *([getattr(m, field) for field in _ADDRESS] for m in members)])


def load(path: str | Path, *, dates: str | None = None, decimal: str | None = None) -> list[Member]:
    """The members in a backup, or in a spreadsheet with the same columns.

    Where the file leaves it open, say `dates="dmy"`, "mdy" or "ymd", and `decimal="."` or ",".
    """
    if dates not in (None, *_dates.ORDERS) or decimal not in (None, *_amounts.MARKS):
        raise ValueError('dates is "dmy", "mdy" or "ymd", and decimal is "." or ","')
    sheet = _Sheet(Path(path))
    sheet.convert(["backup_format"], _version)
    sheet.convert(["number"], _number)
    sheet.settle(["last_fee"], _dates.readings, _dates.ORDERS, "dates", dates)
    money = ["total_donations", "last_donation"]
    sheet.settle(money, _amounts.readings, _amounts.MARKS, "decimal", decimal)
    return numbered(sheet.members())


def _version(text: str) -> None:
    if _number(text) > _FORMAT:
        raise ValueError("was written by a newer release of the course; upgrade this one")


def _number(text: str) -> int:
    amounts = [n for n in _amounts.readings(text.lstrip("#")).values() if n == int(n)]
    if not amounts:
        raise ValueError("is not a whole number")
    return int(amounts[0])


def _field(heading: str) -> str | None:
    return _FIELD_OF.get(folded(heading.partition("(")[0]).removesuffix("cad"))


class _Sheet:
    """The cells of a file by column, each turned from text into its value."""

    def __init__(self, path: Path) -> None:
        self._path = path
        rows = read_sheet(path, _LARGEST, lambda cells: len(set(map(_field, cells)) - {None}))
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
            if (field := _field(heading)) and places.setdefault(field, place) != place:
                both = f"{header[places[field]]!r} and {heading!r}"
                raise CourseError(f"{self._path}, row {row}: {both} are both the {field}")
        if missing := [field for field in _FIELDS[1:] if field not in places]:
            raise CourseError(f"{self._path}, row {row}: no column for {', '.join(missing)}")
        if others := [repr(heading[:40]) for heading in header if heading and not _field(heading)]:
            warnings.warn(f"{self._path}: left out {', '.join(others[:9])}", stacklevel=4)
        return places

    def _error(self, index: int, field: str, cause: str) -> CourseError:
        place = f"{self._path}, row {self._rows[index]}, column {self._headings[field]!r}"
        return CourseError(f"{place}: {self._columns[field][index]!r:.40} {cause}")

    def convert(self, fields: list[str], read: Callable[[str], object]) -> None:
        for field in fields:
            for index, text in enumerate(self._columns.get(field, [])):
                try:
                    self._columns[field][index] = read(text)
                except ValueError as error:
                    raise self._error(index, field, str(error)) from None

    def settle(
        self,
        fields: list[str],
        readings: Callable[[str], Mapping[str, object]],
        styles: Mapping[str, str],
        option: str,
        chosen: str | None,
    ) -> None:
        """A cell with two meanings is read in the style that all of the others allow."""
        readings = cache(readings)
        texts = (text for field in fields for text in self._columns[field])
        allowed = set(styles).intersection(*filter(None, map(readings, texts)))

        def read(text: str) -> object:
            options = readings(text)
            if not options:
                raise ValueError(f"is not {'a date' if option == 'dates' else 'an amount'}")
            likely = [s for s in options if (s == chosen if chosen else s in allowed)] or [*options]
            if len({options[style] for style in likely}) > 1:
                either = " or ".join(f"{options[style]} ({styles[style]})" for style in likely)
                why = "does not settle it" if allowed else "mixes the styles"
                fix = f"to choose, pass {option}={likely[0]!r} or {likely[1]!r}"
                raise ValueError(f"could be {either}, and the rest of the column {why}; {fix}")
            return options[likely[0]]

        self.convert(fields, cache(read))

    def members(self) -> list[Member]:
        fields = [field for field in _FIELDS if field in self._columns]
        members, first_use = [], dict[int, int]()
        for index, row in enumerate(self._rows):
            try:
                members.append(Member(**{field: self._columns[field][index] for field in fields}))
            except ValueError as error:
                field = next((field for field in fields if field in str(error)), "surname")
                raise self._error(index, field, f"will not do: {error}") from None
            number = members[-1].number
            if number and first_use.setdefault(number, row) != row:
                raise self._error(index, "number", f"is also on row {first_use[number]}")
        return members
