"""A sheet with a row for each student, and the part of it that goes back to a platform."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from course_engine.course import CourseError
from course_engine.platforms.identity import Person
from course_engine.support.text import folded

NUMBER = re.compile(r"-?\d+([.,]\d+)?(E[+-]\d\d)?")
Cells = list[str]


@dataclass(frozen=True)
class Standing:
    """The status of a student's submission, as Moodle's worksheet gives it."""

    is_draft: bool = False
    is_locked: bool = False
    seconds_late: int = 0
    unusual: str = ""  # a status in another language, which few others have
    is_rounded: bool = False  # from a day on, Moodle drops the minutes of `seconds_late`
    says_late: bool = False
    is_translated: bool = False  # so `seconds_late` could not be read
    submitted: str = ""  # in ISO 8601, if it could be read
    has_extension: bool = False
    deadline: str = ""  # the student's own, from which Moodle counts
    is_absent: bool = False  # nothing had been handed in
    run: int = 0  # the last run that had brought work by this student, when this was recorded


class StudentRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: Cells
    person: Person


@dataclass
class ClassSheet:
    """A class list or a gradebook. `rows` keep their exact text, and `people` are its students."""

    path: Path
    header: Cells
    rows: list[tuple[int, Cells]]  # each with its number
    platform: str = ""
    people: dict[Person, Cells] = field(default_factory=dict)
    entries: list[StudentRow] = field(default_factory=list)  # `people`, with any repeats
    standings: dict[Person, Standing] = field(default_factory=dict)

    @cached_property
    def headings(self) -> list[str]:
        """The header in small letters, with no spaces or punctuation: "lastname"."""
        return [folded(heading) for heading in self.header]

    def columns_headed(self, *headings: str) -> list[int]:
        """Return the column of each of these `headings` that the sheet has, in the order given."""
        return [self.headings.index(each) for each in headings if each in self.headings]

    def has(self, *headings: str) -> bool:
        """Whether the sheet has any of these `headings`."""
        return bool(self.columns_headed(*headings))

    def headings_matching(self, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
        """Return the match for each column whose whole heading, as written, fits `pattern`."""
        matches = enumerate(map(pattern.fullmatch, self.header))
        return {column: match for column, match in matches if match}

    def column(self, titles: dict[int, str], wanted: str | None, setting: str = "--column") -> int:
        """Return which of the columns in `titles` is `wanted`. An error names the `setting`."""
        found = list(titles)
        if wanted:
            found = [n for n in found if folded(wanted) in (folded(titles[n]), self.headings[n])]
        if len(found) != 1:
            names = "; ".join(self.header[n] for n in list(titles)[:30]) or "(there is none)"
            message = f"{self.path}: say with {setting} which of these is for the marks: {names}"
            raise CourseError(message)
        return found[0]


@dataclass(frozen=True)
class UploadSheet:
    """How to write the sheet that takes marks back to a platform."""

    sheet: ClassSheet
    column: int  # of `sheet`, which the marks are for
    out_of: str  # the maximum to scale them to, or '' if the sheet gives none
    header: Sequence[str]
    line: Callable[[Cells, str], Sequence[str]]  # makes a row from the sheet's, and the mark
    is_capped: bool = False  # the platform skips a mark above the maximum
    no_mark: tuple[str, ...] = ()  # how a cell that still waits for its mark may begin
