"""One line of the journal: who decided what, when, and which earlier decisions it replaces."""

import hashlib
import json
import secrets
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from enum import StrEnum
from math import isfinite
from typing import Any, NamedTuple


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


class Subject(NamedTuple):
    """What a decision is about. `part` tells apart a question's items, or its old maximums."""

    kind: str
    student: str = ""
    exercise: str = ""
    question: str = ""
    part: str = ""


@dataclass(frozen=True)
class Decision:
    subject: Subject
    points: float | None = None
    comment: str = ""
    of: str = ""  # a hash of what was judged
    out_of: float | None = None
    items: list[str] = field(default_factory=list)  # of the rubric, if the points are their sum
    people: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # what only its own kind needs
    by: str = ""
    at: str = ""
    replaces: list[str] = field(default_factory=list)
    salt: str = ""  # so that two people who decide alike, in one second, stay two
    id: str = ""  # a hash of the rest, which also shows any damage

    def signed(self, by: str) -> "Decision":
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return replace(self, by=by, at=now, salt=secrets.token_hex(4)).sealed()

    def sealed(self) -> "Decision":
        return replace(self, id=_hash(self._stored()))

    @property
    def line(self) -> str:
        return json.dumps({**self._stored(), "id": self.id}) + "\n"

    def _stored(self) -> dict[str, Any]:
        values = {**self.subject._asdict(), **vars(self), "subject": None, "id": None}
        return {name: value for name, value in values.items() if value not in (None, "", [], {})}


def _hash(stored: dict[str, Any]) -> str:
    if "by" not in stored:  # a line of format 1 is the same line, whatever came before it
        stored = {**stored, "replaces": None}
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()[:16]


_NAMES = {each.name for each in fields(Decision)} - {"subject"}


def decisions_in(line: str) -> list[Decision]:
    """Raises ValueError if it is damaged. A line of format 1 has no id, and may hold two."""
    try:
        data = json.loads(line)
        subject = Subject(
            DecisionKind(data["kind"]), *(data.get(n) or "" for n in Subject._fields[1:])
        )
        decision = Decision(subject, **{name: data[name] for name in _NAMES & data.keys()})
        if data.keys() & {"id", "salt"}:
            if decision.sealed().id != decision.id:
                raise ValueError("its hash is wrong")
            return [decision]
        texts = [*subject, decision.comment, decision.of, decision.at]
        has_student = bool(subject.student) == (subject.kind != DecisionKind.WEIGHT)
        is_whole = has_student and subject.exercise and subject.question
        if not (is_whole and all(isinstance(text, str) for text in texts)):
            raise ValueError("a field is missing")
        if data["points"] is not None and not (isfinite(data["points"]) and data["points"] >= 0):
            raise ValueError("its points are impossible")
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(error) from None
    if subject.kind != DecisionKind.MARK:
        return [decision]
    about = subject._replace(kind=DecisionKind.COMMENT)
    return [
        replace(decision, comment=""),
        Decision(about, comment=decision.comment, of=decision.of, at=decision.at),
    ]
