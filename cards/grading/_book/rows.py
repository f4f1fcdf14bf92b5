"""Chooses which of each student's files count, and gives each of those a row."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cards.grading._intake import COPY, Handin, Owner
from cards.grading._notebook import Json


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


@dataclass
class Row:
    """A student's latest attempt at an exercise, or a file of theirs that could not be read."""

    handin: Handin
    student: str
    remarks: list[str] = field(default_factory=list)  # about the choice of file
    worries: list[str] = field(default_factory=list)  # what a person should look at
    scores: list[Score] = field(default_factory=list)
    result: Json = field(default_factory=dict)  # without the pictures

    @property
    def exercise(self) -> str:
        return self.handin.reading.exercise

    @property
    def owner(self) -> Owner:
        return self.handin.owner

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *self.result.get("notes", [])]

    def points(self, written: bool | None = None) -> float | None:
        """The sum, or None if any part of it is unknown."""
        points = [s.points for s in self.scores if s.out_of and written in (None, s.written)]
        known = [each for each in points if each is not None]
        return round(sum(known), 6) if self.scores and len(known) == len(points) else None

    def out_of(self, written: bool | None = None) -> float:
        return sum(score.out_of for score in self.scores if written in (None, score.written))

    @property
    def concerns(self) -> list[str]:
        stale = [score.question for score in self.scores if score.stale and score.out_of]
        return [*self.worries, *(f"{id} has changed since it was marked." for id in stale)]

    @property
    def status(self) -> str:
        if not self.exercise:
            return "unreadable"
        if not self.result:
            return "not graded"
        return "review" if self.concerns else "to mark" if self.points() is None else "ok"


def chosen_rows(handins: list[Handin]) -> list[Row]:
    """Every student has at least one."""
    students: dict[str, list[Handin]] = defaultdict(list)
    for handin in handins:
        students[handin.owner.key].append(handin)
    namesakes = Counter(files[-1].owner.student for files in students.values())
    rows = []
    for files in students.values():
        name, id = files[-1].owner.student, files[-1].owner.id
        rows += _rows_of(files, f"{name} ({id})" if namesakes[name] > 1 and id else name)
    return sorted(rows, key=lambda row: (row.student.casefold(), row.exercise))


def _rows_of(files: list[Handin], name: str) -> list[Row]:
    good = [handin for handin in files if handin.reading.exercise]
    # The untouched exercises in a copy of the whole course were not handed in.
    worked = {handin.batch for handin in good if not handin.reading.untouched}
    good = [h for h in good if not h.reading.untouched or h.batch not in worked]
    bad = [h for h in files if h.reading.problem and (h.reading.matters or h.batch not in worked)]
    rows = [
        _latest([handin for handin in good if handin.reading.exercise == exercise], name)
        for exercise in sorted({handin.reading.exercise for handin in good})
    ]
    if not rows:
        bad = [handin for handin in bad if handin.reading.matters] or bad
        rows = [Row(bad[-1], name)]
    for row in rows:
        if row.handin.reading.untouched:
            row.worries.append("Nothing has been typed into this notebook.")
        if len(names := {handin.owner.student.casefold() for handin in files}) > 1:
            row.worries.append(f"These were taken for one student: {', '.join(sorted(names))}.")
        distinct = {h.upload.content: h for h in bad if not _is_settled(h, row.handin)}.values()
        row.worries += [f"{h.upload.file}: {h.reading.problem}." for h in distinct][-5:]
    return rows


def _is_settled(other: Handin, graded: Handin) -> bool:
    """Whether an instructor has replaced `other`, or it is a PDF that came with the notebook."""
    if graded.owner.assigned and other.arrival < graded.arrival:
        return True
    stems = {re.sub(r".*(/|_\d+_\d+_)|\.\w+$", "", each.upload.file) for each in (other, graded)}
    together = (other.arrival, other.owner.late) == (graded.arrival, graded.owner.late)
    is_pdf = other.upload.file.lower().endswith(".pdf")
    return is_pdf and bool(graded.reading.exercise) and together and len(stems) == 1


def _latest(attempts: list[Handin], name: str) -> Row:
    def order(handin: Handin) -> tuple[float, ...]:
        copy = COPY.search(handin.upload.file)
        return *handin.batch, int(copy[1]) if copy else 0, handin.upload.modified

    last = max(attempts, key=order)
    others = {h.reading.work: h for h in attempts if h.reading.work != last.reading.work}.values()
    words = f"Of {len(others) + 1} attempts, the latest was graded: {last.upload.file}."
    certain = last.owner.assigned or all(
        other.owner.attempt < last.owner.attempt or other.upload.source == last.upload.source
        for other in others
    )
    if certain:
        return Row(last, name, remarks=[words] if others else [])
    names = ", ".join([other.upload.file for other in others][:4])
    return Row(last, name, worries=[f"{words} That is a guess; the others are {names}."])
