"""One thing that the tutor can tell a student about a line."""

from dataclasses import dataclass
from enum import StrEnum

from course_engine.checking.feedback import Part
from course_engine.tutor.answer import Line


class Claim(StrEnum):
    """The grounds for marking a line. `benchmarks/feedback.py` measures each."""

    DID_NOT_RUN = "the cell did not run"
    MISCONCEPTION = "a misconception"
    CONFIRMED = "where a confirmed mistake is made"
    CRASH = "a crash"
    REPAIR = "a repair"
    ADDITION = "a repair that adds a step or a case"
    PROGRESS = "a change that gets much further"
    OBSERVED = "a step that was seen"


@dataclass(frozen=True)
class Clue:
    """`words` follow "Look at line N:", and `parts` follow the listing. With no `line`, they stand
    alone.

    `cause` is a few words that every answer with the same sort of fault shares.
    """

    claim: Claim
    line: Line | None
    words: str
    cause: str = ""
    parts: tuple[Part, ...] = ()
