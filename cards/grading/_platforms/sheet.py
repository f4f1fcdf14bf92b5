"""A sheet with a row for each student, and the part of it that goes back to a platform."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cards.course import CourseError
from cards.members import folded
from .identity import Person

NUMBER = re.compile(r"-?\d+([.,]\d+)?(E[+-]\d\d)?")
Cells = list[str]


@dataclass(frozen=True)
class Standing:
    """What Moodle says of a student's work."""

    is_draft: bool = False
    is_locked: bool = False
    seconds_late: int = 0
    unusual: str = ""  # a status in another language, which few others have


@dataclass
class ClassSheet:
    """`rows` keep their text exactly. `people` are those of them that stand for students."""

    path: Path
    header: Cells
    rows: list[tuple[int, Cells]]  # each with its number
    platform: str = ""
    people: dict[Person, Cells] = field(default_factory=dict)
    standings: dict[Person, Standing] = field(default_factory=dict)

    @cached_property
    def headings(self) -> list[str]:
        return [folded(heading) for heading in self.header]

    def places(self, headings: Iterable[str]) -> list[int]:
        return [self.headings.index(each) for each in headings if each in self.headings]

    def column(self, titles: dict[int, str], wanted: str | None) -> int:
        """Of the columns that could take marks, with their short titles, the one that is meant."""
        found = list(titles)
        if wanted:
            found = [n for n in found if folded(wanted) in (folded(titles[n]), self.headings[n])]
        if len(found) != 1:
            names = "; ".join(self.header[n] for n in list(titles)[:30]) or "(there is none)"
            message = f"{self.path}: say with --column which of these takes the marks: {names}"
            raise CourseError(message)
        return found[0]


@dataclass(frozen=True)
class Upload:
    """Marks go in `column`, scaled to `out_of` if that is known. `line` makes a row to upload."""

    sheet: ClassSheet
    column: int
    out_of: str
    header: Sequence[str]
    line: Callable[[Cells, str], Sequence[str]]  # from the sheet's row, and the mark
    is_capped: bool = False  # the platform skips a mark above the maximum
