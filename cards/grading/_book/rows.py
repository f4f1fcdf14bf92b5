"""A row of grades.csv: one student's work on one exercise, and how it adds up."""

from dataclasses import dataclass, field
from enum import StrEnum

from cards.grading._intake import Handin
from cards.grading._notebook import Json
from cards.grading._platforms import Doubt, Owner, Person
from cards.grading._record import digest


def figure(points: float | None) -> str:
    """Nothing for a mark that is not known, so that it cannot pass for a zero."""
    return "" if points is None else f"{round(points, 2) + 0.0:g}"


class State(StrEnum):
    OK = "ok"
    TO_MARK = "to mark"
    REVIEW = "review"
    UNREADABLE = "unreadable"
    NOT_GRADED = "not graded"
    MISSING = "missing"


@dataclass(frozen=True)
class Score:
    """One question. `points` is None until it is marked. It and `out_of` are after weighting."""

    question: str
    written: bool
    points: float | None
    out_of: float
    comment: str = ""
    overridden: bool = False
    stale: bool = False  # the answer has changed since a person judged it
    extra: bool = False  # it adds to the total, but not to the maximum
    hold: str = ""  # what must be settled before the total is uploaded


@dataclass(frozen=True)
class Adjustment:
    """A line of feedback, and a `cell` in a `column` of grades.csv. None is not known yet."""

    column: str
    cell: str
    words: str
    points: float | None = 0
    out_of: float = 0


@dataclass(frozen=True)
class Terms:
    """What the course's policy says of one row. `penalty` is a share of the maximum."""

    is_late: bool = False
    penalty: float = 0
    lateness: str = ""
    extension: str = ""
    sheets: tuple[Adjustment, ...] = ()


@dataclass(eq=False)
class Row:
    """A student's latest attempt at an exercise, or a file that could not be read, or nothing."""

    handin: Handin
    person: Person
    meant: str  # the exercise, or for an unreadable file, that of the rest of its download
    student: str = ""
    other_keys: tuple[str, ...] = ()  # under which this student's answers may have been marked
    doubt: Doubt = Doubt.NONE
    unsettled: str = ""  # the doubt in words, with the command that settles it
    is_given: bool = False  # an instructor has said whose the work is
    team: str = ""  # the same for those who are marked together
    partners: str = ""  # as the notebook names them
    is_shared: bool = False
    is_borrowed: bool = False  # from a partner, so the platform knows nothing of it
    remarks: list[str] = field(default_factory=list)  # about the choice of file
    worries: list[str] = field(default_factory=list)  # what a person should look at
    holds: list[str] = field(default_factory=list)  # and what keeps the total out of uploads
    losses: list[tuple[str, bool]] = field(default_factory=list)  # in the journal; and if it holds
    scores: list[Score] = field(default_factory=list)
    result: Json = field(default_factory=dict)  # without the pictures
    terms: Terms = field(default_factory=Terms)

    @property
    def exercise(self) -> str:
        return self.handin.reading.exercise

    @property
    def owner(self) -> Owner:
        return self.handin.owner

    @property
    def is_missing(self) -> bool:
        return not self.handin.upload.source

    @property
    def id(self) -> str:
        is_own = (
            self.owner.id and not self.is_shared and self.owner.platform == self.person.platform
        )
        return self.owner.id if is_own else self.person.id or self.owner.id

    @property
    def handle(self) -> str:
        """What `cards assign` calls this work. It needs no quoting in any shell."""
        return digest([self.owner.key, self.meant])[:8]

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *self.result.get("notes", [])]

    def points(self, written: bool | None = None, extra: bool = False) -> float | None:
        """The sum of some questions, or None if any part of it is unknown."""
        counted = [s for s in self.scores if s.out_of and s.extra == extra]
        points = [score.points for score in counted if written in (None, score.written)]
        return _sum(points) if self.scores else None

    def out_of(self, written: bool | None = None) -> float:
        return sum(s.out_of for s in self.scores if written in (None, s.written) and not s.extra)

    def adjustments(self, automatic: bool = False) -> list[Adjustment]:
        """`automatic` leaves out whatever people mark."""
        kind, terms, lines = False if automatic else None, self.terms, []
        if any(score.extra and score.out_of for score in self.scores):
            extra = self.points(kind, extra=True)
            words = "Extra credit for stretch questions"
            lines.append(Adjustment("extra_credit", figure(extra), words, extra))
        if terms.extension:
            lines.append(
                Adjustment("extension", terms.extension, f"Extension to {terms.extension}")
            )
        if terms.lateness:
            earned = _sum([self.points(kind), *(line.points for line in lines)])
            lost = terms.penalty * self.out_of(kind)
            lost = lost if earned is None else min(lost, earned)
            lines.append(Adjustment("late_penalty", figure(lost), terms.lateness, -lost))
        return [*lines, *(() if automatic else terms.sheets)]

    def total(self, automatic: bool = False) -> float | None:
        own = self.points(False if automatic else None)
        return _sum([own, *(line.points for line in self.adjustments(automatic))])

    def maximum(self, automatic: bool = False) -> float:
        sheets = 0 if automatic else sum(sheet.out_of for sheet in self.terms.sheets)
        return self.out_of(False if automatic else None) + sheets

    def held_by(self, automatic: bool = False) -> list[str]:
        scores = [s for s in self.scores if s.out_of and not (automatic and s.written)]
        lost = [words for words, holds in self.losses if holds]
        return [
            *filter(None, [self.unsettled]),
            *self.holds,
            *lost,
            *(score.hold for score in scores if score.hold),
        ]

    @property
    def concerns(self) -> list[str]:
        stale = [score.question for score in self.scores if score.stale and score.out_of]
        lines = [*self.held_by(), *(words for words, holds in self.losses if not holds)]
        lines += [*self.worries, *(f"{id} has changed since it was marked." for id in stale)]
        if not lines and self.total() == 0 and self.maximum():
            return [f"It earned 0 of {figure(self.maximum())}."]
        return lines

    @property
    def status(self) -> State:
        if self.is_missing:
            return State.MISSING
        if not self.exercise:
            return State.UNREADABLE
        if not self.result:
            return State.NOT_GRADED
        return (
            State.REVIEW if self.concerns else State.TO_MARK if self.total() is None else State.OK
        )


def _sum(points: list[float | None]) -> float | None:
    known = [each for each in points if each is not None]
    return round(sum(known), 6) if len(known) == len(points) else None
