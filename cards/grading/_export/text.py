"""Feedback as plain text."""

from cards.checks._kit import Panel, part_from
from cards.grading._book import Row, Score, figure
from cards.grading._notebook import Json


def notes_on(row: Row, automatic: bool = False) -> str:
    if not row.result:
        return "\n".join(row.worries)
    lines = [f"The file that was graded: {row.handin.upload.file}"]
    for line in row.adjustments(automatic):
        points = "not yet" if line.points is None else figure(line.points)
        lines.append(f"{line.words} ({points})." if line.points != 0 else f"{line.words}.")
    if waiting := [score.question for score in row.scores if score.out_of and score.points is None]:
        lines.append(f"Not marked yet, and not in this score: {', '.join(waiting)}.")
    return "\n".join([*lines, *row.notes])


def said_about(score: Score, result: Json) -> str:
    """What the check said, and then a person's comment, with its own line breaks."""
    feedback = result.get("feedback", {}).get(score.question, {"headline": "", "parts": []})
    panel = Panel(feedback["headline"], tuple(map(part_from, feedback["parts"])))
    return "\n\n".join(filter(None, [repr(panel).strip(), score.comment]))
