"""CSV that a spreadsheet opens safely, and that reads the same after it has been through one."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from cards._support.files import decode, read_bytes, write_whole
from cards.course import CourseError

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells


def as_text(cell: object) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else str(cell)


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_sheet(
    path: Path, rows: Iterable[Iterable[object]], bom: bool = True, numbers: bool = False
) -> None:
    """Without the byte-order mark, Excel garbles accents. `numbers` lets "-2.5" be one."""

    def safe(cell: object) -> str:
        return str(cell) if numbers and re.fullmatch(r"-[\d.,]*", str(cell)) else as_text(cell)

    text = io.StringIO()
    csv.writer(text).writerows(map(safe, row) for row in rows)
    try:
        write_whole(path, "\ufeff" * bom + text.getvalue())
    except OSError as error:
        raise CourseError(f"{path}: not saved: {(error.strerror or str(error)).lower()}") from None


def read_sheet(path: Path, limit: int, likeness: Callable[[list[str]], int]) -> Iterator[Row]:
    """The header, then each later row that is not empty.

    The header is the early row, and the separator is the one, with the most `likeness`.
    """
    data = read_bytes(path, limit)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path}: this is a workbook; save it as CSV")
    text = decode(data).rstrip("\0\x1a").replace("\ufeff", "")
    tries = [
        (likeness(cells), -number, separator)
        for separator in "|\t;,"
        for number, cells in islice(_rows(path, text[:50_000], separator, strict=False), 30)
    ]
    if not tries:
        raise CourseError(f"{path}: the file is empty")
    _, header, separator = max(tries, key=lambda each: each[:2])
    return (row for row in _rows(path, text, separator, strict=True) if row[0] >= -header)


def _rows(path: Path, text: str, separator: str, strict: bool) -> Iterator[Row]:
    lines = _Lines(text)
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for number, cells in enumerate(reader, 1):
            if strict and lines.ended:
                raise CourseError(f"{path}, row {number}: a quotation mark is never closed")
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells
    except csv.Error:
        message = "a cell is far too long; is a quotation mark not closed?"
        raise CourseError(f"{path}, row {number + 1}: {message}") from None


class _Lines:
    """`ended` before a row is complete means that the file stopped inside quotation marks."""

    def __init__(self, text: str) -> None:
        self._text, self.ended = text, False

    def __iter__(self) -> Iterator[str]:
        yield from io.StringIO(self._text, newline="")
        self.ended = True
