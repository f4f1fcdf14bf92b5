"""One line of the journal: who decided what, when, and which earlier decisions it replaces."""

import hashlib
import json
import secrets
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from course_engine.notebook.reading import Json
from course_engine.platforms.identity import Person
from course_engine.record.stored import Misshapen, from_stored


class DecisionKind(StrEnum):
    MARK = "mark"
    COMMENT = "comment"
    OVERRIDE = "override"
    WEIGHT = "weight"
    ITEM = "item"  # what one item of a rubric is worth
    RESCALE = "rescale"  # what to do with marks that were given out of another maximum
    OWNER = "owner"
    TOTAL = "total"  # an override of a whole exercise
    FILE = "file"  # which file counts: one of several, or late work from another download
    ACCEPT = "accept"  # that a problem need not hold its row
    RETURNED = "returned"  # what an export sent
    CHECKOFF = "checkoff"  # about one student's checkoff; its `part` is a CheckoffPart


class CheckoffPart(StrEnum):
    MARK = "mark"
    COMMENT = "comment"
    QUESTIONS = "questions"  # that others were asked for


class Subject(NamedTuple):
    """What a decision is about. `part` tells apart a question's items, or its old maximums."""

    kind: str
    student: str = ""
    exercise: str = ""
    question: str = ""
    part: str = ""


@dataclass(frozen=True)
class Decision:
    """`people` and `details` stay exactly as they were stored, because `id` is a hash of them."""

    subject: Subject
    points: float | None = None
    comment: str = ""
    of: str = ""  # a hash of what was judged
    out_of: float | None = None
    items: list[str] = field(default_factory=list)  # of the rubric, if the points are their sum
    people: list[Json] = field(default_factory=list)
    details: Json = field(default_factory=dict)  # what only its own kind needs
    by: str = ""
    at: str = ""
    replaces: list[str] = field(default_factory=list)
    salt: str = ""  # so that two people who decide alike, in one second, stay two
    id: str = ""  # a hash of the rest, which also shows any damage

    def signed(self, by: str) -> "Decision":
        """Return a copy that says who made it and when, and has its id."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return replace(self, by=by, at=now, salt=secrets.token_hex(4)).with_id()

    def with_id(self) -> "Decision":
        return replace(self, id=_hash(self.as_stored()))

    def persons(self) -> list[Person]:
        """Return the students whom it names: the owners of some work, or one who has no row."""
        return [from_stored(each, Person) for each in self.people]

    @property
    def line(self) -> str:
        return json.dumps({**self.as_stored(), "id": self.id}) + "\n"

    def as_stored(self) -> Json:
        """Return the fields that are not empty, apart from the id."""
        values = {**self.subject._asdict(), **vars(self), "subject": None, "id": None}
        return {name: value for name, value in values.items() if value not in (None, "", [], {})}


_FIELDS = {each.name for each in fields(Decision)} - {"subject"}


def decision_from(stored: Json) -> Decision:
    """Return the decision on a line of the journal. Raise Misshapen if its id does not fit."""
    subject = Subject(*(stored.get(name) or "" for name in Subject._fields))
    decision = Decision(subject, **{name: stored[name] for name in _FIELDS & stored.keys()})
    if _hash(decision.as_stored()) != decision.id:
        raise Misshapen("its hash is wrong")
    return decision


def _hash(stored: Json) -> str:
    if "by" not in stored:  # an unsigned decision is the same one, whatever came before it
        stored = {**stored, "replaces": None}
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()[:16]
