"""What a student is told about a mark: a written answer's rubric, and feedback as plain text."""

import re
from dataclasses import dataclass

from course_engine.checking.feedback import Panel, part_from
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row, RubricLine, Score, format_points
from course_engine.record.results import GradingResult

_WHY_UNGRADED = (ProblemKind.UNREADABLE, ProblemKind.WRONG_EXERCISE, ProblemKind.RESULT)
_VERDICTS = {True: "Earned", False: "Missed", None: "Looked for"}


@dataclass(frozen=True)
class MarkedItem:
    verdict: str
    worth: str
    text: str


@dataclass(frozen=True)
class Explanation:
    """A written question and its rubric's items, in Markdown. It never has the model answer."""

    asked: str
    items: list[MarkedItem]


def explanation_of(book: Gradebook, row: Row, score: Score) -> Explanation:
    question = next(each for each in book.questions(row.exercise) if each.id == score.question)
    show_text = book.policy.rules(row.exercise).show_rubric
    lines = [line for line in score.rubric if show_text or line.earned is not None]
    items = [_item(line, show_text) for line in lines if score.out_of]
    asked = question.guide.asked if question.guide else ""
    # Its heading would outrank the one above it, which has the mark.
    return Explanation(re.sub(r"\A#+ +(.*)", r"**\1**", asked), items)


def _item(line: RubricLine, show_text: bool) -> MarkedItem:
    worth = f"{format_points(line.points)} point{'' if line.points == 1 else 's'}"
    text = " ".join(line.text.split()) if show_text else f"Item {line.number}"
    return MarkedItem(_VERDICTS[line.earned], worth, text)


def notes_on(row: Row, automatic: bool = False) -> str:
    """Return what the student is told about the work as a whole."""
    if not row.result and (row.work or not row.has_mark(automatic)):
        return "\n".join(problem.text for problem in row.problems if problem.kind in _WHY_UNGRADED)
    lines = [f"The file that was graded: {row.handin.upload.file}"] if row.work else []
    for line in row.adjustments(automatic):
        points = "not yet" if line.points is None else format_points(line.points)
        lines.append(f"{line.words} ({points})." if line.points != 0 else f"{line.words}.")
    if row.checkoff.line and row.checkoff.comment and not automatic:
        lines.append(f"From your checkoff: {row.checkoff.comment}")
    if row.given_total:
        total = format_points(row.total_so_far(automatic))
        lines.append(f"Your instructor set the total to {total}: {row.given_total.reason}")
    if waiting := [score.question for score in row.scores if score.out_of and score.points is None]:
        lines.append(f"Not marked yet, and not in this score: {', '.join(waiting)}.")
    return "\n".join([*lines, *row.notes])


def said_about(book: Gradebook, row: Row, score: Score, result: GradingResult | None) -> str:
    """Return what the check said, or the question and its rubric, and then a person's comment."""
    if not score.is_asked:
        return ""
    check = result.feedback.get(score.question) if result else None
    panel = Panel(check.headline, tuple(map(part_from, check.parts))) if check else Panel("")
    explanation = explanation_of(book, row, score)
    items = [f"{item.verdict} ({item.worth}): {item.text}" for item in explanation.items]
    parts = [repr(panel).strip(), explanation.asked, "\n".join(items), score.comment]
    return "\n\n".join(filter(None, parts))
