"""Backups and mailing lists, as CSV."""

from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from cards.members.interface import numbered
from cards.members.record import Member
from course_engine.course import CourseError
from course_engine.support.sheets import write_sheet

__all__ = ["export_mailing_list", "load", "save"]

_FORMAT = 1
_FIELDS = ["number", *(each.name for each in fields(Member) if each.name != "number")]
_ADDRESS = ["given_names", "surname", "street", "city", "province", "postal_code"]


def save(members: Iterable[Member], path: str | Path) -> None:
    """Back the members up. If that fails, an earlier backup is left as it was."""
    values = ([getattr(member, field) for field in _FIELDS] for member in numbered(members))
    rows = ([*("" if value is None else value for value in row), _FORMAT] for row in values)
    write_sheet(Path(path), [[*_FIELDS, "backup_format"], *rows])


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
    A cell that is written in another way than the one stated is then an error.
    """
    from cards.members._reading.columns import read_members  # its libraries are slow to import

    return numbered(read_members(Path(path), _FORMAT, dates, decimal))
