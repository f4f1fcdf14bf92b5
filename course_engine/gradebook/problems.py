"""What there is to say about a row. The kind of each problem decides whether it holds the row."""

import shlex
from dataclasses import dataclass
from enum import StrEnum

from course_engine.record.record import Record, digest
from course_engine.submissions.handin import Handin


class ProblemKind(StrEnum):
    """What sort of problem a row has. `cards accept --kind` takes those that can be accepted."""

    # Notes, which the student sees too.
    REMARK = "remark"
    NOT_ASKED = "not asked"
    # Notes for the staff alone.
    MOVED = "moved"  # a mark that was returned has changed
    OTHER_WORK = "other work"
    # These ask for a look, but the mark is uploaded.
    ATTEMPT = "attempt"  # there is something odd about the attempt that counts
    UNREADABLE = "unreadable"
    WRONG_EXERCISE = "wrong exercise"
    PARTNER = "partner"
    DRAFT = "draft"
    RESULT = "result"  # grading failed, or part of the work could not run
    CHANGED = "changed"  # an answer has changed since a person marked it
    ITEMS = "items"  # a mark rests on rubric items that have since changed
    ZERO = "zero"  # the total is 0
    # These hold the row, so that it stays out of uploads, until their remedy is run.
    OWNER = "owner"  # whose work it is
    POLICY = "policy"  # a name in the policy or in a sheet is ambiguous
    DISPUTE = "dispute"  # markers disagree
    RESCALE = "rescale"  # a question's points changed after it was marked
    OUTDATED = "outdated"  # a regrade has not finished
    # These hold the row until a person accepts it.
    FALL = "fall"  # a mark that was returned has fallen
    CODE = "code"  # the code could have touched the checks, or was pasted
    FILE = "file"  # one submission has two worked files
    TEAM = "team"  # the mark comes from a doubtful group
    TIME = "time"  # when it was handed in
    QUESTION = "question"  # a question is missing from the notebook
    SHEET = "sheet"  # a mark from a sheet may be this student's, or may lack its notebook
    TOTAL = "total"  # work has come since a person set the total
    CHECKOFF = "checkoff"  # its mark does not fit the policy's points, or a sheet's mark


_HOLDING = {
    ProblemKind.OWNER,
    ProblemKind.POLICY,
    ProblemKind.DISPUTE,
    ProblemKind.RESCALE,
    ProblemKind.OUTDATED,
    ProblemKind.FALL,
    ProblemKind.CODE,
    ProblemKind.FILE,
    ProblemKind.TEAM,
    ProblemKind.TIME,
    ProblemKind.QUESTION,
    ProblemKind.SHEET,
    ProblemKind.TOTAL,
    ProblemKind.CHECKOFF,
}
_FOR_THE_STUDENT = {ProblemKind.REMARK, ProblemKind.NOT_ASKED}
_NOTES = {*_FOR_THE_STUDENT, ProblemKind.MOVED, ProblemKind.OTHER_WORK}


@dataclass(frozen=True)
class Problem:
    """Something to say about a row. `remedy` tells an instructor how to settle it."""

    kind: ProblemKind
    text: str
    remedy: str = ""
    code: str = ""  # by which `cards accept` takes the row as it stands
    files: tuple[Handin, ...] = ()  # of which `cards accept` can make one count
    by_hand: bool = False  # it concerns only marks that people give

    @property
    def holds(self) -> bool:
        """Whether it keeps the row out of uploads."""
        return self.kind in _HOLDING

    @property
    def needs_review(self) -> bool:
        return self.kind not in _NOTES

    @property
    def is_for_student(self) -> bool:
        return self.kind in _FOR_THE_STUDENT

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}".strip()


def command(record: Record, name: str, *arguments: str) -> str:
    """Return a command on this results folder, quoted for a shell."""
    folder = ["--out", str(record.folder)] if name == "grade" else [str(record.folder)]
    return shlex.join(["cards", name, *folder, *arguments])


def code_of(*facts: object) -> str:
    """Return a short code, so that accepting a problem lasts only while its facts are the same."""
    return digest(facts)[:8]


def file_code(handin: Handin) -> str:
    """Return the code by which `cards accept` makes this file count."""
    return code_of(handin.owner.key, handin.assignment, handin.reading.work, handin.owner.attempt)
