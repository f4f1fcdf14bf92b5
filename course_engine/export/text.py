"""Feedback as plain text."""

from course_engine.checking.feedback import Panel, part_from
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row, Score, format_points
from course_engine.record.results import Result
from course_engine.reports.rubrics import explanation_of

_WHY_UNGRADED = (ProblemKind.UNREADABLE, ProblemKind.WRONG_EXERCISE, ProblemKind.RESULT)


def notes_on(row: Row, automatic: bool = False) -> str:
    """Return what the student is told about the work as a whole."""
    if not row.result and (row.work or not row.has_mark(automatic)):
        return "\n".join(problem.text for problem in row.problems if problem.kind in _WHY_UNGRADED)
    lines = [f"The file that was graded: {row.handin.upload.file}"] if row.work else []
    for line in row.adjustments(automatic):
        points = "not yet" if line.points is None else format_points(line.points)
        lines.append(f"{line.words} ({points})." if line.points != 0 else f"{line.words}.")
    if row.given_total:
        total = format_points(row.total_so_far(automatic))
        lines.append(f"Your instructor set the total to {total}: {row.given_total.reason}")
    if waiting := [score.question for score in row.scores if score.out_of and score.points is None]:
        lines.append(f"Not marked yet, and not in this score: {', '.join(waiting)}.")
    return "\n".join([*lines, *row.notes])


def said_about(book: Gradebook, row: Row, score: Score, result: Result | None) -> str:
    """Return what the check said, or the question and its rubric, and then a person's comment."""
    if not score.is_asked:
        return ""
    check = result.feedback.get(score.question) if result else None
    panel = Panel(check.headline, tuple(map(part_from, check.parts))) if check else Panel("")
    explanation = explanation_of(book, row, score)
    items = [f"{item.verdict} ({item.worth}): {item.text}" for item in explanation.items]
    parts = [repr(panel).strip(), explanation.asked, "\n".join(items), score.comment]
    return "\n\n".join(filter(None, parts))
