"""A row of grades.csv: one student's work on one exercise, and how it adds up."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from course_engine.gradebook.problems import Problem, ProblemKind, code_of, command
from course_engine.platforms.identity import Doubt, Owner, Person
from course_engine.record.decisions import Decision
from course_engine.record.record import Record, digest
from course_engine.record.results import GradingResult
from course_engine.submissions.handin import Handin, Reading, Upload


def format_points(points: float | None) -> str:
    """Format points to two decimals. None becomes '', so that it cannot pass for a zero."""
    return "" if points is None else f"{round(points, 2) + 0.0:g}"


class RowStatus(StrEnum):
    OK = "ok"
    TO_MARK = "to mark"
    REVIEW = "review"
    UNREADABLE = "unreadable"
    WRONG_EXERCISE = "wrong exercise"
    NOT_GRADED = "not graded"
    MISSING = "missing"


@dataclass(frozen=True)
class RubricLine:
    """One item of a rubric. `earned` is None if nothing was ticked, or if markers differ on it."""

    number: int
    text: str
    points: float
    earned: bool | None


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
    is_asked: bool = True  # false if the student's copy of the exercise did not have it
    rubric: tuple[RubricLine, ...] = ()
    decisions: tuple[Decision, ...] = ()  # on which the points rest, the weight among them


@dataclass(frozen=True)
class Adjustment:
    """A line of feedback, and a `cell` in a `column` of grades.csv. None is not known yet."""

    column: str
    cell: str
    words: str
    points: float | None = 0
    out_of: float = 0
    is_on_sheet: bool = False  # a sheet has a mark, so this is not the one for having none


@dataclass(frozen=True)
class CheckoffMark:
    """What staff gave at a checkoff. `line` takes the place of the policy's, if that has one."""

    points: float | None = None
    comment: str = ""
    dispute: str = ""  # who said what, if markers differ
    decisions: tuple[Decision, ...] = ()  # on which the points rest
    line: Adjustment | None = None

    @property
    def is_given(self) -> bool:
        return any(each.points is not None for each in self.decisions)

    @property
    def by(self) -> str:
        return ", ".join(dict.fromkeys(each.by for each in self.decisions if self.is_given))


@dataclass(frozen=True)
class RowPolicy:
    """What the course's policy says of one row. late_penalty.py works out its lateness."""

    is_late: bool = False
    penalty: float = 0  # for being late, as a share of the notebook's maximum
    lateness: str = ""  # the penalty, in words for the student
    extension: str = ""
    deadline: datetime | None = None
    handed_in: str = ""  # as the policy gives it
    sheets: tuple[Adjustment, ...] = ()
    has_sheet_mark: bool = False  # above 0, and not just the mark for being absent


@dataclass(frozen=True)
class GivenTotal:
    """A total that a person has set, as a share of the maximum."""

    share: float
    reason: str
    automatic: bool = False  # it stands only for the automatic questions


@dataclass(eq=False)
class Row:
    """A student's latest attempt at an exercise, or a file that is not one, or nothing."""

    handin: Handin
    person: Person
    exercise: str  # '' only if nothing in the folder could be read
    student: str = ""
    other_keys: tuple[str, ...] = ()  # under which this student's answers may have been marked
    same_keys: tuple[str, ...] = ()  # those of them that are the same group, by another member
    doubt: Doubt = Doubt.NONE
    is_given: bool = False  # an instructor has said whose the work is
    team: str = ""  # the same for those who are marked together
    partners: str = ""  # as the notebook names them
    is_shared: bool = False
    is_borrowed: bool = False  # from a partner, so the platform knows nothing of it
    problems: list[Problem] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    result: GradingResult | None = None  # without the pictures
    policy: RowPolicy = field(default_factory=RowPolicy)
    checkoff: CheckoffMark = CheckoffMark()
    given_total: GivenTotal | None = None
    returned: "ReturnedMark | None" = None
    _totals: dict[bool, float | None] = field(default_factory=dict, init=False)

    @classmethod
    def missing(cls, person: Person, exercise: str) -> "Row":
        nothing = Handin(Upload("", ""), Reading(), Owner(person.key, person.name))
        remark = Problem(ProblemKind.REMARK, "Nothing was handed in.")
        return cls(nothing, person, exercise, problems=[remark])

    @property
    def work(self) -> str:
        """The hash of the work on this exercise, or '' if there is none."""
        return self.handin.reading.work if self.handin.reading.exercise == self.exercise else ""

    @property
    def answers(self) -> dict[str, str]:
        """The written answers, by question."""
        return self.result.written if self.result else {}

    @property
    def unseen(self) -> dict[str, bool]:
        """The questions that the student's copy lacked, each with whether that is sure."""
        return self.result.unseen if self.result else {}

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
    def own_key(self) -> str:
        """The key of decisions that are for this student, and not for the rest of a team."""
        return f"person:{self.person.key}"

    @property
    def handle(self) -> str:
        """What `cards assign` calls this work. It needs no quoting in any shell."""
        return digest([self.owner.key, self.exercise])[:8]

    def flag(self, kind: ProblemKind, text: str, remedy: str = "") -> None:
        self.problems.append(Problem(kind, text, remedy))

    def hold(
        self, record: Record, kind: ProblemKind, text: str, advice: str, facts: object
    ) -> None:
        """Keep the row out of uploads, with a problem that a person can accept.

        `advice` leads up to the command. The acceptance lapses if the `facts` change.
        """
        code = code_of(kind, self.person.key, self.exercise, facts)
        remedy = f"{advice}: `{command(record, 'accept', code)}`."
        self.problems.append(Problem(kind, text, remedy, code))

    def has(self, kind: ProblemKind) -> bool:
        return any(problem.kind == kind for problem in self.problems)

    @property
    def notes(self) -> list[str]:
        """What the student is told, besides the marks."""
        remarks = [problem.text for problem in self.problems if problem.is_for_student]
        return [*remarks, *(self.result.notes if self.result else [])]

    @property
    def concerns(self) -> list[Problem]:
        """What a person should look at, with whatever holds the row first."""
        concerns = (problem for problem in self.problems if problem.needs_review)
        return sorted(concerns, key=lambda problem: not problem.holds)

    def held_by(self, automatic: bool = False) -> list[Problem]:
        return [p for p in self.problems if p.holds and not (automatic and p.by_hand)]

    @property
    def is_overridden(self) -> bool:
        return bool(self.given_total) or any(score.overridden for score in self.scores)

    @property
    def sheets(self) -> list[Adjustment]:
        """The marks that staff give outside the notebook: on sheets, and at the checkoff."""
        own = self.checkoff.line
        return [own if own and own.column == each.column else each for each in self.policy.sheets]

    def has_mark(self, automatic: bool = False) -> bool:
        """Return whether there is anything to add up. People can give marks without any work."""
        if self.work or self.is_overridden:
            return True
        has_checkoff = self.checkoff.line and any(each.points for each in self.checkoff.decisions)
        return bool(self.policy.has_sheet_mark or has_checkoff) and not automatic

    def points(self, written: bool | None = None, extra: bool = False) -> float | None:
        """Return the sum of some questions, or None if any part of it is unknown."""
        counted = [s for s in self.scores if s.out_of and s.extra == extra]
        points = [score.points for score in counted if written in (None, score.written)]
        return _sum(points) if self.has_mark() else None

    def out_of(self, written: bool | None = None) -> float:
        return sum(s.out_of for s in self.scores if written in (None, s.written) and not s.extra)

    def adjustments(self, automatic: bool = False) -> list[Adjustment]:
        """Return what the policy adds or takes. `automatic` leaves out whatever people mark."""
        written = False if automatic else None
        lines = []
        if any(score.extra and score.out_of for score in self.scores):
            extra = self.points(written, extra=True)
            words = "Extra credit for stretch questions"
            lines.append(Adjustment("extra_credit", format_points(extra), words, extra))
        if self.policy.extension:
            words = f"Extension to {self.policy.extension}"
            lines.append(Adjustment("extension", self.policy.extension, words))
        if self.policy.lateness:
            earned = _sum([self.points(written), *(line.points for line in lines)])
            lost = self.policy.penalty * self.out_of(written)
            if earned is not None:  # a late penalty never takes a notebook below 0
                lost = min(lost, earned)
            lines.append(
                Adjustment("late_penalty", format_points(lost), self.policy.lateness, -lost)
            )
        return [*lines, *(() if automatic else self.sheets)]

    def added_up(self, automatic: bool = False) -> float | None:
        """Return the total that the questions and the policy give."""
        if not self.has_mark(automatic):
            return None
        own = self.points(False if automatic else None)
        return _sum([own, *(line.points for line in self.adjustments(automatic))])

    def set_scores(self, scores: list[Score], given_total: GivenTotal | None) -> None:
        self.scores = scores
        self.given_total = given_total
        self._totals.clear()

    def total(self, automatic: bool = False) -> float | None:
        """Return the mark, or None if there is none yet. It is worked out once for these scores."""
        if automatic not in self._totals:
            self._totals[automatic] = self._total(automatic)
        return self._totals[automatic]

    def total_so_far(self, automatic: bool = False) -> float | None:
        """Return the mark, or the automatic mark while people still have some of it to give."""
        total = self.total(automatic)
        return self.total(automatic=True) if total is None else total

    def _total(self, automatic: bool) -> float | None:
        given = self.given_total
        if given is None:
            return self.added_up(automatic)
        if given.automatic and not automatic:
            if not self.work:
                return None
            change = given.share * self.maximum(True) - (self.added_up(True) or 0)
            return _sum([self.added_up(), change])
        return _sum([given.share * self.maximum(automatic)])

    def maximum(self, automatic: bool = False) -> float:
        sheets = 0 if automatic else sum(sheet.out_of for sheet in self.policy.sheets)
        return self.out_of(False if automatic else None) + sheets

    @property
    def status(self) -> RowStatus:
        if self.is_missing and not self.has_mark():
            return RowStatus.MISSING
        if not self.has_mark():
            return RowStatus.WRONG_EXERCISE if self.handin.is_stray else RowStatus.UNREADABLE
        if self.work and not self.result:
            return RowStatus.NOT_GRADED
        if self.concerns:
            return RowStatus.REVIEW
        return RowStatus.TO_MARK if self.total() is None else RowStatus.OK


@dataclass(frozen=True)
class ReturnedMark:
    """A mark as an export sent it, with enough of its makings to say later why it has moved."""

    total: float
    maximum: float
    automatic: bool  # the export left out whatever people mark
    student: str
    owner: str  # the key of whoever handed the work in
    work: str
    checks: str  # their version, and the seed
    penalty: float
    handed_in: str
    added_up: float | None
    parts: dict[str, list[float]]  # the points and the maximum of each question and sheet
    seen: list[str]  # the ids of the decisions that it rested on


def _sum(points: list[float | None]) -> float | None:
    known = [each for each in points if each is not None]
    return round(sum(known), 6) if len(known) == len(points) else None
