"""CSV that a spreadsheet opens safely, and that reads the same after it has been through one."""

import csv
import inspect
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from course_engine.course import CourseError
from course_engine.support.files import decode, read_bytes, write_whole

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEPARATORS = ",;\t|"
_CELL = re.compile(f"([^{_SEPARATORS}]+)(.?)")
_QUOTED_OR_BRACKETED = re.compile(r'(?<![^,;|\s])"(?:[^"]|"")*+"|\([^()\r\n]*\)')
# What Japanese, Chinese, Korean, Greek or Cyrillic text turns into in Windows-1252.
_GARBLED = re.compile(
    r"[‚ƒ‡ˆ‰˜¦¨¬¯¸]|[^\W\d][“•™†‹][^\W\d]|[À-ÿ]{4}|[À-ÿ][±¹³¼¾¤]|[±¹³¼¾¤][À-ÿ]"  # noqa: RUF001
    r"|[\x80-\x9f][^,;\t\r\n]?[^\x00-\x7f]|[^\x00-\x7f][^,;\t\r\n]?[\x80-\x9f]"
)
CERTAIN_HEADER = 100  # a score which says that one heading is enough to make its row the header
NumberedRow = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells


def as_text(cell: object) -> str:
    """Return a cell's text, after an apostrophe if a spreadsheet would run it as a formula."""
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else str(cell)


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


class Verbatim(str):
    """A cell that goes back to the program that it came from, and so must not change."""


def write_sheet(
    path: Path, rows: Iterable[Iterable[object]], bom: bool = True, numbers: bool = False
) -> None:
    """Write a CSV file in which no cell can run as a formula.

    Without the byte-order mark, Excel garbles accents. `numbers` lets "-2.5" stay a number.
    """

    def safe(cell: object) -> str:
        is_number = numbers and re.fullmatch(r"-[\d.,]*", str(cell))
        return str(cell) if is_number or isinstance(cell, Verbatim) else as_text(cell)

    text = io.StringIO()
    csv.writer(text).writerows(map(safe, row) for row in rows)
    try:
        write_whole(path, text.getvalue().encode("utf-8-sig" if bom else "utf-8"))
    except OSError as error:
        raise CourseError(f"{path}: {str(error.strerror).lower()}") from None


def read_sheet(
    path: Path, limit: int, header_score: Callable[[list[str]], int], exact: bool = False
) -> Iterator[NumberedRow]:
    """Return the header, and then each later row that is not empty.

    Titles may come first, so the header is the early row with the best `header_score`.
    `exact` keeps the spaces around a cell's text.
    """
    data = read_bytes(path, limit)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path}: this is a workbook; save it as CSV")
    text = decode(data).rstrip("\0\x1a").replace("\ufeff", "")
    is_single_byte = len(text) == len(data.rstrip(b"\0\x1a"))
    if is_single_byte and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        cause = "its encoding is not Unicode or Western European, so the names would be garbled"
        raise CourseError(f'{path}, line {line}: {cause}; save it as "CSV UTF-8"')
    rows = _rows(path, text, _separator(path, text[:50_000], header_score), exact)
    early = list(islice(rows, 30))
    header = max(range(len(early)), key=lambda index: header_score(early[index][1]))
    return chain(early[header:], rows)


def _separator(path: Path, start: str, header_score: Callable[[list[str]], int]) -> str:
    """Return the separator between the known headings. Titles and notes would mislead a guess."""
    start = _QUOTED_OR_BRACKETED.sub(lambda part: re.sub(r"[^\w()]", " ", part[0]), start)
    lines = [_CELL.findall(line) for line in start.splitlines() if re.search(r"\w", line)]
    if not lines:
        raise CourseError(f"{path}: the file is empty")
    header = max(lines[:30], key=lambda cells: header_score([cell for cell, _ in cells]))
    if len(header) == 1 and header_score([header[0][0]]) >= CERTAIN_HEADER:
        return "\t"  # a single column, whose cells may hold commas
    sample = "".join(f"x{end}" for cell, end in header if header_score([cell]))
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_SEPARATORS, key=sample.count, reverse=True)
    try:
        return sniffer.sniff(sample, _SEPARATORS).delimiter
    except csv.Error:
        cause = "no row of known headings, with commas, semicolons, tabs or bars between them"
        raise CourseError(f"{path}: {cause}") from None


def _rows(path: Path, text: str, separator: str, exact: bool) -> Iterator[NumberedRow]:
    lines = (line for line in io.StringIO(text, newline=""))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if inspect.getgeneratorstate(lines) == inspect.GEN_CLOSED:  # in the middle of a row
                raise CourseError(f"{path}, row {number}: a quotation mark is never closed")
            if any(stripped := list(map(str.strip, cells))):
                yield number, cells if exact else stripped
    except csv.Error:
        message = "a cell is far too long; is a quotation mark not closed?"
        raise CourseError(f"{path}, row {number + 1}: {message}") from None
