"""What a student is told about a written mark: the question, and the items earned and missed."""

import re
from dataclasses import dataclass

from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row, RubricLine, Score, format_points

_VERDICTS = {True: "Earned", False: "Missed", None: "Looked for"}


@dataclass(frozen=True)
class MarkedItem:
    verdict: str
    worth: str
    text: str


@dataclass(frozen=True)
class Explanation:
    """The texts are Markdown. The model answer is never among them."""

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
