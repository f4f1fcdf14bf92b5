"""A sheet with a row for each student, and the part of it that goes back to a platform."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from course_engine.course import CourseError
from course_engine.platforms.identity import Person
from course_engine.support.text import folded

NUMBER = re.compile(r"-?\d+([.,]\d+)?(E[+-]\d\d)?")
Cells = list[str]


@dataclass(frozen=True)
class Standing:
    """What Moodle says of a student's work."""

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


@dataclass
class ClassSheet:
    """`rows` keep their text exactly. `people` are those of them that stand for students."""

    path: Path
    header: Cells
    rows: list[tuple[int, Cells]]  # each with its number
    platform: str = ""
    people: dict[Person, Cells] = field(default_factory=dict)
    entries: list[tuple[int, Cells, Person]] = field(default_factory=list)  # with any repeats
    standings: dict[Person, Standing] = field(default_factory=dict)

    @cached_property
    def headings(self) -> list[str]:
        return [folded(heading) for heading in self.header]

    def places(self, headings: Iterable[str]) -> list[int]:
        return [self.headings.index(each) for each in headings if each in self.headings]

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
    """Marks go in `column`, scaled to `out_of` if that is known. `line` makes a row to upload."""

    sheet: ClassSheet
    column: int
    out_of: str
    header: Sequence[str]
    line: Callable[[Cells, str], Sequence[str]]  # from the sheet's row, and the mark
    is_capped: bool = False  # the platform skips a mark above the maximum
    no_mark: tuple[str, ...] = ()  # how a cell that still waits for its mark may begin
