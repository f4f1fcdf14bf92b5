"""Works out one question's score, from the check's result and from what people decided."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from cards.grading._notebook import Json, rubric_items
from cards.grading._record import Decision, Journal, Kind, Record, Subject, digest
from .people import command
from .rows import Row, Score, figure


@dataclass(frozen=True)
class Verdict:
    """Out of what the notebook says. `points` is None if nobody has decided, or people differ."""

    decisions: Sequence[Decision] = ()
    points: float | None = None
    stale: bool = False
    hold: str = ""


def judged(row: Row, question: str, kind: Kind) -> str:
    """A hash of what a decision is about, by which a later change is noticed."""
    if kind == Kind.OVERRIDE:
        return row.handin.reading.work.partition("-")[0]
    return digest(row.result.get("written", {}).get(question))


def own_key(row: Row) -> str:
    """For an override that is not for the rest of the team."""
    return f"person:{row.person.key}"


def differences(decisions: Sequence[Decision], value: Callable[[Decision], str]) -> str:
    """Who said what, if they do not all say the same."""
    if len({value(each) for each in decisions}) < 2:
        return ""
    return ", ".join(f"{each.by or 'an unnamed marker'} says {value(each)}" for each in decisions)


class Scorer:
    def __init__(self, record: Record, journal: Journal) -> None:
        self._record, self._journal = record, journal

    def score(self, row: Row, question: Json, extra: bool) -> Score:
        id, most = question["id"], question["points"]
        weight, disputed = self._agreed(Subject(Kind.WEIGHT, "", row.exercise, id), most)
        verdict = self.verdict(Kind.OVERRIDE, row, question)
        if overridden := any(each.points is not None for each in verdict.decisions):
            comment = _joined(verdict.decisions)
        elif question["written"]:
            verdict, comment = self.verdict(Kind.MARK, row, question), self.comment(row, id)
        else:
            earned = row.result.get("feedback", {}).get(id, {}).get("points")
            verdict, comment = Verdict(points=earned), ""
        points = None if verdict.points is None else min(1, verdict.points / most) * weight
        hold = f"The weight of {id} is disputed: {disputed}." if disputed else verdict.hold
        flags = overridden, verdict.stale, extra
        return Score(id, question["written"], points, weight, comment, *flags, hold)

    def decisions(self, kind: Kind, row: Row, id: str) -> list[Decision]:
        """One that was made under another key counts only if it judged this very answer."""

        def under(key: str) -> list[Decision]:
            return self._journal.standing(Subject(kind, key, row.exercise, id))

        if kind == Kind.OVERRIDE and any(d.points is not None for d in under(own_key(row))):
            return under(own_key(row))
        if (own := under(row.owner.key)) or not row.other_keys:
            return own
        now = judged(row, id, kind)
        return [each for key in row.other_keys for each in under(key) if each.of == now]

    def comment(self, row: Row, id: str) -> str:
        return _joined(self.decisions(Kind.COMMENT, row, id))

    def verdict(self, kind: Kind, row: Row, question: Json) -> Verdict:
        id = question["id"]
        if not (decisions := self.decisions(kind, row, id)):
            return Verdict()
        worth = {each.id: self.worth(each, question) for each in decisions}
        if said := differences(decisions, lambda each: figure(worth[each.id][0]) or "no mark"):
            return Verdict(decisions, hold=f"Markers disagree on {id}: {said}. Mark it again.")
        points, hold = max(worth.values(), key=lambda each: each[1])
        now = judged(row, id, kind)
        stale = bool(row.result) and points is not None and all(d.of != now for d in decisions)
        return Verdict(decisions, points, stale, hold)

    def worth(self, decision: Decision, question: Json) -> tuple[float | None, str]:
        """Its points today, and why they cannot be trusted, if they cannot."""
        points, id, most = decision.points, question["id"], question["points"]
        if points is None:
            return None, ""
        exercise, hold = decision.subject.exercise, ""
        if (was := decision.out_of or question.get("first", most)) != most:
            subject = Subject(Kind.RESCALE, "", exercise, id, f"{was:g} to {most}")
            factor, disputed = self._agreed(subject, 0)
            if not factor or disputed:
                rescale = command(self._record, "rescale", f"{exercise}.{id}")
                words = f"{id} was marked out of {was:g}, and is now out of {most}."
                return points, f"{words} Rescale its marks with `{rescale}`."
            points *= factor
        elif (
            decision.items
            and set(decision.items) <= (items := self.items(exercise, question)).keys()
        ):
            points = sum(items[item][0] for item in decision.items)
            disputed = "; ".join(filter(None, (items[item][1] for item in decision.items)))
            hold = f"An item of the rubric of {id} is disputed: {disputed}." if disputed else ""
        return min(points, most), hold

    def items(self, exercise: str, question: Json) -> dict[str, tuple[float, str]]:
        """What each item of the rubric is worth, and any disagreement about that."""
        return {
            id: self._agreed(Subject(Kind.ITEM, "", exercise, question["id"], id), points)
            for id, points in _items(question.get("guide", {}).get("rubric", ""))
        }

    def _agreed(self, subject: Subject, default: float) -> tuple[float, str]:
        decisions = self._journal.standing(subject)
        disputed = differences(decisions, lambda each: figure(each.points))
        points = decisions[0].points if decisions and not disputed else None
        return default if points is None else points, disputed


@cache
def _items(rubric: str) -> list[tuple[str, float]]:
    return [(item.id, item.points) for item in rubric_items(rubric)]


def _joined(decisions: Sequence[Decision]) -> str:
    """Comments that were written at the same time are all kept."""
    return "\n\n".join(dict.fromkeys(each.comment for each in decisions if each.comment))
