"""What grading one piece of work gave, as record/results keeps it."""

from dataclasses import dataclass, field
from typing import Any

from course_engine.checking.feedback import FailureReason
from course_engine.notebook.written import Place

Retry = list[str] | bool  # the questions that ran out of time, or False after the second try


@dataclass
class CheckResult:
    """What one question's check said. `checking.feedback.part_from` reads each of the `parts`."""

    question: str
    points: int
    possible: int
    status: str  # a value of Status
    headline: str
    parts: list[Any]
    snag: str = FailureReason.NONE  # the feedback's `reason`, under its stored name
    cause: str = ""  # the label of a confirmed mistake
    doubt: str = ""  # why a person should look at the mark


@dataclass(kw_only=True)
class GradingResult:
    """The result of work that could be graded. The first three fields are by question."""

    feedback: dict[str, CheckResult]
    written: dict[str, str]  # the written answers
    places: dict[str, list[tuple[int, Place]]]  # the cells in which those were found
    spare: str = ""  # text that the student added, but beside no written question
    unseen: dict[str, bool] = field(default_factory=dict)  # not in this copy; True if that is sure
    partners: str = ""
    notes: list[str] = field(default_factory=list)  # for the student
    doubts: list[str] = field(default_factory=list)  # about the code; each holds the row
    worries: list[str] = field(default_factory=list)  # each asks for a look
    retry: Retry = False
    unconfined: str = ""  # why the code ran outside the sandbox, if it did
    checks: str = ""  # the version of the checks that ran
    seed: int = 0
    version: str = ""  # of the exercise's outline at the time
    pictures: dict[str, str] = field(default_factory=dict)  # stored apart, in record/pictures


@dataclass(kw_only=True)
class GradingFailure:
    """Says why the grader failed on some work. The other fields are as in Result."""

    failure: str
    retry: bool = True
    checks: str = ""
    seed: int = 0
    version: str = ""
