"""Works out each question's score, from the check's result and from what people decided."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

from course_engine.gradebook.problems import Problem, ProblemKind, command
from course_engine.gradebook.rows import GivenTotal, Row, RubricLine, Score, format_points
from course_engine.notebook.rubric import rubric_items
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.journal import Journal
from course_engine.record.outlines import QuestionOutline
from course_engine.record.record import Record, digest


@dataclass(frozen=True)
class DecidedMark:
    """A mark before weighting. `points` is None if nobody has decided, or people differ."""

    decisions: Sequence[Decision] = ()
    points: float | None = None
    stale: bool = False
    problem: Problem | None = None
    rests_on: Sequence[Decision] = ()  # decisions about its items' points, or about rescaling it


@dataclass(frozen=True)
class ClassSetting:
    """A number that holds for the whole class: a weight, an item's points or a rescaling."""

    value: float
    dispute: str = ""
    decisions: Sequence[Decision] = ()


def judged_hash(row: Row, question: str, kind: DecisionKind) -> str:
    """Return a hash of what a decision is about, by which a later change is noticed."""
    if kind in (DecisionKind.OVERRIDE, DecisionKind.TOTAL):
        return row.work.partition("-")[0]
    return digest(row.answers.get(question))


def differences(
    decisions: Sequence[Decision],
    value: Callable[[Decision], str],
    detail: Callable[[Decision], str] = lambda _: "",
) -> str:
    """Return who said what, or '' if they all say the same."""
    if len(decisions) < 2 or len({value(each) for each in decisions}) < 2:
        return ""
    return ", ".join(
        f"{each.by or 'an unnamed marker'} says {value(each)}{detail(each)}" for each in decisions
    )


class Scorer:
    """Scores rows. A score is an override, or else a marker's mark or the check's points."""

    def __init__(self, record: Record, journal: Journal) -> None:
        self._record = record
        self._journal = journal
        self._settings: dict[tuple[Subject, float], ClassSetting] = {}
        self._plain: dict[tuple[object, ...], Score] = {}
        self._overridden: set[tuple[str, str]] = set()  # keys, each with an exercise
        self._changes = 0  # how many of the journal's those have taken in

    def scores(
        self, row: Row, questions: Sequence[QuestionOutline], extra: Collection[str]
    ) -> list[Score]:
        """Return each question's score, and add to the row whatever is wrong with them."""
        self._catch_up()
        keys = row.own_key, row.owner.key, *row.other_keys
        is_plain = row.result and self._overridden.isdisjoint((key, row.exercise) for key in keys)
        scores = []
        for question in questions:
            id = question.id
            if not is_plain or question.written or not _was_asked(row, question):
                scores.append(self._score(row, question, id in extra))
                continue
            # Most scores are a check's points and nothing else, so a class shares a few of them.
            key = row.exercise, id, _earned(row, question), id in extra
            score = self._plain.get(key) or self._score(row, question, id in extra)
            if len(score.decisions) < 2:  # or its weight may be in dispute
                self._plain[key] = score
            scores.append(score)
        return scores

    def _catch_up(self) -> None:
        """Forget whatever new decisions may have changed."""
        for subject in self._journal.changes[self._changes :]:
            if subject.kind == DecisionKind.OVERRIDE:
                self._overridden.add((subject.student, subject.exercise))
            elif not subject.student:
                self._settings.clear()
                self._plain.clear()
        self._changes = len(self._journal.changes)

    def _score(self, row: Row, question: QuestionOutline, extra: bool) -> Score:
        id = question.id
        weight = self._setting(Subject(DecisionKind.WEIGHT, "", row.exercise, id), question.points)
        override = self.decided_mark(DecisionKind.OVERRIDE, row, question)
        overridden = any(each.points is not None for each in override.decisions)
        if overridden:
            mark = override
        elif not row.work:
            mark = DecidedMark(points=0)
        elif not _was_asked(row, question):
            return Score(id, question.written, points=None, out_of=0, is_asked=False)
        elif question.written:
            mark = self.decided_mark(DecisionKind.MARK, row, question)
        else:
            mark = DecidedMark(points=_earned(row, question))
        scale = weight.value / question.points
        decisions = [*override.decisions, *mark.decisions, *mark.rests_on, *weight.decisions]
        score = Score(
            question=id,
            written=question.written,
            points=None if mark.points is None else min(mark.points * scale, weight.value),
            out_of=weight.value,
            overridden=overridden,
            stale=mark.stale,
            extra=extra,
            decisions=tuple(decisions),
        )
        row.problems += _problems(score, mark, weight)
        if overridden:
            return replace(score, comment=joined_comments(mark.decisions))
        if question.written and row.work:
            rubric = self._rubric(row.exercise, question, mark, scale)
            return replace(score, comment=self.comment(row, id), rubric=rubric)
        return score

    def given_total(self, row: Row) -> GivenTotal | None:
        """Return the total that a person has set, and add to the row whatever is wrong with it."""
        decisions = self._journal.in_force(Subject(DecisionKind.TOTAL, row.own_key, row.exercise))
        if said := differences(decisions, lambda each: format_points(each.points) or "none"):
            row.flag(ProblemKind.DISPUTE, f"The total is disputed: {said}.", "Override it again.")
            return None
        if not decisions or (given := decisions[-1]).points is None or (given.of and not row.work):
            return None
        if given.of != judged_hash(row, "", DecisionKind.TOTAL):
            self._doubt_total(row, given)
        share = given.points / given.out_of if given.out_of else 0
        return GivenTotal(share, joined_comments(decisions), given.details.get("automatic", False))

    def _doubt_total(self, row: Row, given: Decision) -> None:
        text = f"Its total was set to {format_points(given.points)} before this work came."
        undo = command(self._record, "override", row.student, row.exercise, "none")
        advice = f"To count the work, run `{undo}`. To keep that total"
        row.hold(self._record, ProblemKind.TOTAL, text, advice, [given.id, row.work])

    def decisions(self, kind: DecisionKind, row: Row, id: str) -> list[Decision]:
        """Return the decisions in force. Another key's count only if they judged this answer."""

        def under(key: str) -> list[Decision]:
            return self._journal.in_force(Subject(kind, key, row.exercise, id))

        personal = under(row.own_key) if kind == DecisionKind.OVERRIDE else []
        if not row.work:  # what was decided about some work does not outlive it
            return [each for each in personal if not each.of]
        if any(each.points is not None for each in personal):
            return personal
        if (own := under(row.owner.key)) or not row.other_keys:
            return own or personal
        now = judged_hash(row, id, kind)
        followed = [each for key in row.other_keys for each in under(key) if each.of == now]
        return followed or next(filter(None, map(under, row.same_keys)), personal)

    def comment(self, row: Row, id: str) -> str:
        return joined_comments(self.decisions(DecisionKind.COMMENT, row, id))

    def decided_mark(self, kind: DecisionKind, row: Row, question: QuestionOutline) -> DecidedMark:
        """Return what the marks, or the overrides, of one answer come to."""
        id = question.id
        decisions = self.decisions(kind, row, id)
        if not decisions:
            return _UNDECIDED
        worth = {each.id: self.worth(each, question) for each in decisions}
        said = differences(
            decisions,
            value=lambda each: format_points(worth[each.id].points) or "no mark",
            detail=lambda each: ticks_of(each, question),
        )
        if said:
            text = f"Markers disagree on {id}: {said}."
            return DecidedMark(
                decisions, problem=Problem(ProblemKind.DISPUTE, text, "Mark it again.")
            )
        mark = max(worth.values(), key=lambda each: bool(each.problem))
        if not mark.problem and len({frozenset(d.items) for d in decisions if d.items}) > 1:
            said = ", ".join(f"{each.by}{ticks_of(each, question)}" for each in decisions)
            text = f"Markers gave {id} the same points for different items: {said}."
            mark = replace(mark, problem=Problem(ProblemKind.ITEMS, text, "Mark it again."))
        now = judged_hash(row, id, kind)
        # An override of a written answer records this too.
        answer = judged_hash(row, id, DecisionKind.MARK)
        is_same = any(d.of == now or d.details.get("answer") == answer for d in decisions)
        is_changed = bool(row.result) and not is_same
        return replace(mark, decisions=decisions, stale=is_changed and mark.points is not None)

    def worth(self, decision: Decision, question: QuestionOutline) -> DecidedMark:
        """Return what one decision's points come to today."""
        if decision.points is None:
            return _UNDECIDED
        id = question.id
        most = question.points
        exercise = decision.subject.exercise
        was = decision.out_of or question.first_points
        if was != most:
            factor = self._setting(
                Subject(DecisionKind.RESCALE, "", exercise, id, f"{was:g} to {most}"), 0
            )
            if factor.value and not factor.dispute:
                points = min(decision.points * factor.value, most)
                return DecidedMark(points=points, rests_on=factor.decisions)
            text = f"{id} was marked out of {was:g}, and is now out of {most}."
            rescale = command(self._record, "rescale", f"{exercise}.{id}")
            problem = Problem(ProblemKind.RESCALE, text, f"Rescale its marks with `{rescale}`.")
            return DecidedMark(points=decision.points, problem=problem)
        rubric = _rubric_with(decision.items, question)
        if rubric is None:
            return DecidedMark(points=min(decision.points, most))
        items = self.items(exercise, question, rubric)
        ticked = [items[item] for item in decision.items]
        dispute = "; ".join(item.dispute for item in ticked if item.dispute)
        text = f"An item of the rubric of {id} is disputed: {dispute}."
        return DecidedMark(
            points=min(sum(item.value for item in ticked), most),
            problem=Problem(ProblemKind.DISPUTE, text) if dispute else None,
            rests_on=[each for item in ticked for each in item.decisions],
        )

    def items(
        self, exercise: str, question: QuestionOutline, rubric: str | None = None
    ) -> dict[str, ClassSetting]:
        """Return what each item is worth, of today's rubric unless another is given."""
        return {
            id: self._setting(Subject(DecisionKind.ITEM, "", exercise, question.id, id), points)
            for id, (_, points) in _items(rubric or question.rubric).items()
        }

    def _rubric(
        self, exercise: str, question: QuestionOutline, mark: DecidedMark, scale: float
    ) -> tuple[RubricLine, ...]:
        """Return the rubric by which the answer was marked, with what it earned and missed."""
        if mark.points is None:
            return ()
        ticks = [each.items for each in mark.decisions if each.items]
        used = _rubric_with([id for items in ticks for id in items], question)
        rubric = used or question.rubric
        worth = self.items(exercise, question, rubric)

        def is_earned(id: str) -> bool | None:
            if used is None:  # only no points and full points say which items were earned
                return bool(mark.points) if mark.points in (0, question.points) else None
            opinions = {id in items for items in ticks}
            return opinions.pop() if len(opinions) == 1 else None

        return tuple(
            RubricLine(number, text, worth[id].value * scale, is_earned(id))
            for number, (id, (text, _)) in enumerate(_items(rubric).items(), 1)
        )

    def _setting(self, subject: Subject, default: float) -> ClassSetting:
        self._catch_up()
        if (subject, default) not in self._settings:
            self._settings[subject, default] = self._agreed(subject, default)
        return self._settings[subject, default]

    def _agreed(self, subject: Subject, default: float) -> ClassSetting:
        decisions = self._journal.in_force(subject)
        dispute = differences(decisions, lambda each: format_points(each.points))
        points = decisions[0].points if decisions and not dispute else None
        return ClassSetting(default if points is None else points, dispute, decisions)


_UNDECIDED = DecidedMark()


def ticks_of(decision: Decision, question: QuestionOutline) -> str:
    """Return such as " (items 1, 3)", or '' for a mark that was given without ticking."""
    numbers = [str(n) for n, id in enumerate(_items(question.rubric), 1) if id in decision.items]
    return f" (item{'s' * (len(numbers) > 1)} {', '.join(numbers)})" if numbers else ""


def _problems(score: Score, mark: DecidedMark, weight: ClassSetting) -> list[Problem]:
    found = []
    if weight.dispute:
        text = f"The weight of {score.question} is disputed: {weight.dispute}."
        found.append(Problem(ProblemKind.DISPUTE, text, by_hand=score.written))
    if mark.problem and score.out_of:
        found.append(replace(mark.problem, by_hand=score.written))
    if score.stale and score.out_of:
        text = f"{score.question} has changed since it was marked."
        found.append(Problem(ProblemKind.CHANGED, text))
    return found


def _was_asked(row: Row, question: QuestionOutline) -> bool:
    """Return whether the student's copy had the question, and the course did when it was graded."""
    if not row.result:
        return True
    answered = row.result.written if question.written else row.result.feedback
    return question.id in answered and question.id not in row.unseen


def _earned(row: Row, question: QuestionOutline) -> float | None:
    """Return the check's points, out of what the question is worth in the record."""
    if not row.result:
        return None
    check = row.result.feedback[question.id]
    return check.points * question.points / check.possible


def _rubric_with(items: Sequence[str], question: QuestionOutline) -> str | None:
    """Return the latest rubric that has all of these items, or None if there are none."""
    rubrics = [question.rubric, *question.old_rubrics]
    fitting = (each for each in rubrics if set(items) <= _items(each).keys())
    return next(fitting, None) if items else None


@cache
def _items(rubric: str) -> dict[str, tuple[str, float]]:
    return {item.id: (item.text, item.points) for item in rubric_items(rubric)}


def joined_comments(decisions: Sequence[Decision]) -> str:
    """Join the comments. Those that were written at the same time are all kept."""
    return "\n\n".join(dict.fromkeys(each.comment for each in decisions if each.comment))
