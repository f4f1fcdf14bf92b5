"""The figures on the page about the class: how scores are spread, and why points were lost."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import ceil

from course_engine.checking.feedback import Listing, Status, part_from
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row, Score
from course_engine.record.results import CheckResult

_MOST_BARS = 24


@dataclass(frozen=True)
class FailedCheck:
    """One student's failed check, with the listing of their code if it has one."""

    row: Row
    headline: str
    code: list[object]


@dataclass(frozen=True)
class QuestionOverview:
    score: Score  # any one student's, for the question's name and maximum
    mean: float | None
    waiting: int  # how many answers are still to be marked
    causes: list[tuple[str, int, FailedCheck]]  # each confirmed cause, with its count
    missed: list[tuple[int, str, int]]  # the number, text and count of each missed rubric item
    others: dict[str, int]


@dataclass(frozen=True)
class ExerciseOverview:
    name: str
    seed: int
    count: int  # of the rows that have been graded
    missing: list[Row]
    what: str  # which points the figures are of
    adjusted: bool  # the policy has changed some of them
    most: float
    median: float
    bars: list[tuple[int, int]]  # the lowest total and the count of each bar in the histogram
    tallest: int
    questions: list[QuestionOverview]


def overview(book: Gradebook, exercise: str) -> ExerciseOverview:
    rows = [row for row in book.rows_of(exercise) if row.result]
    complete = all(row.total() is not None for row in rows)
    totals = [row.total(automatic=not complete) or 0 for row in rows]
    most = max((row.maximum(automatic=not complete) for row in rows), default=0)
    step = max(1, ceil(int(most) / _MOST_BARS))
    bars = Counter(int(total // step) for total in totals)
    return ExerciseOverview(
        name=exercise,
        seed=book.record.seed_for(exercise),
        count=len(rows),
        missing=[row for row in book.rows_of(exercise) if row.is_missing],
        what="points" if complete else "automatic points",
        adjusted=any(line.points for row in rows for line in row.adjustments(not complete)),
        most=most,
        median=statistics.median(totals or [0]),
        bars=[(n * step, bars[n]) for n in range(int(max([most, *totals]) // step) + 1)],
        tallest=max(bars.values(), default=1),
        questions=[_question(rows, n) for n in range(len(rows[0].scores) if rows else 0)],
    )


def _question(rows: list[Row], index: int) -> QuestionOverview:
    """Count why points were lost: by confirmed cause, or by the items of a rubric that were missed.

    An answer that a person has overridden lost nothing to its check, so it is counted apart.
    """
    scores = {row: row.scores[index] for row in rows if row.scores[index].is_asked}
    score = next(iter(scores.values()), rows[0].scores[index])
    marked = [each.points for each in scores.values() if each.points is not None]
    causes: dict[str, list[FailedCheck]] = defaultdict(list)
    states: Counter[str] = Counter()
    for row in (row for row in scores if not scores[row].overridden):
        if row.result and (check := row.result.feedback.get(score.question)):
            states[check.status] += 1
            if check.status in (Status.WRONG, Status.STOPPED):
                causes[check.cause].append(_example(row, check))
    ordered = sorted(causes, key=lambda cause: (not cause, -len(causes[cause]), cause))
    lines = [line for each in scores.values() for line in each.rubric]
    missed = Counter((line.number, line.text) for line in lines if line.earned is False)
    return QuestionOverview(
        score=score,
        mean=statistics.fmean(marked) if marked else None,
        waiting=len(scores) - len(marked),
        causes=[
            (cause, len(causes[cause]), max(causes[cause], key=lambda each: bool(each.code)))
            for cause in ordered
        ],
        missed=[(*item, count) for item, count in missed.most_common()],
        others={
            "Not attempted": states[Status.UNTOUCHED],
            "No answer found": states[Status.MISSING],
            "Given points without items": sum(
                bool(each.rubric) and all(line.earned is None for line in each.rubric)
                for each in scores.values()
            ),
            "Overridden": sum(each.overridden for each in scores.values()),
            "Not in their copy": len(rows) - len(scores),
        },
    )


def _example(row: Row, check: CheckResult) -> FailedCheck:
    code = [part for part in check.parts if isinstance(part_from(part), Listing)]
    return FailedCheck(row, check.headline, code[:1])
