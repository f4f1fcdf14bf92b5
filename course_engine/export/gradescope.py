"""Writes Gradescope's results.json."""

import json
from pathlib import Path

from course_engine.course import CourseError
from course_engine.export.selection import Export
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row, RowStatus
from course_engine.notebook.reading import Json
from course_engine.reports.explanations import notes_on, said_about
from course_engine.reports.write_reports import file_name
from course_engine.support.files import write_whole


def write_gradescope(book: Gradebook, work: list[Row], automatic: bool, out: Path) -> Export:
    """Write one submission's results.json, or for a class a folder with one for each student."""
    single = out.suffix == ".json"
    work = [row for row in work if not row.is_missing or row.has_mark(automatic)]
    if single and len({row.handin for row in work}) > 1:
        raise CourseError(f"{out}: results.json is for one student; for a class, give a folder")
    lines = []
    sent = []
    is_written = False
    for row in work[:1] if single else work:
        holds = row.held_by(automatic)
        path = out if single else out / file_name(row) / "results.json"
        # An autograder must give a score, so only a mark that was returned before can stop it.
        if row.has(ProblemKind.FALL) or (holds and not single):
            lines.append(f"Left out: {row.student}. {' '.join(map(str, holds))}")
            continue
        doubts = [problem.text for problem in holds if problem.kind == ProblemKind.CODE]
        results = _held(doubts) if doubts else _results(book, row, automatic)
        write_whole(path, json.dumps(results, indent=1))
        is_written = True
        if doubts:
            lines.append(
                f"{row.student} gets 0, since the code is held. {' '.join(map(str, holds))}"
            )
            continue
        sent.append(row)
        if row.status != RowStatus.OK:
            lines.append(f"{row.student}: {row.status}.")
    return Export([*lines, f"Wrote {out}." if is_written else "Nothing was written."], sent)


def _held(doubts: list[str]) -> Json:
    """Return a result of 0 that asks the student to change the code. Nobody is there to read it."""
    advice = "Take that out, or write it in another way, and submit again."
    words = ["This scores 0, because the grader cannot vouch for its code.", *doubts, advice]
    return {"score": 0, "output": "\n\n".join(words), "output_format": "text", "tests": []}


def _results(book: Gradebook, row: Row, automatic: bool) -> Json:
    result = book.record.graded(row.handin) if row.result else None
    tests = [
        {
            "name": score.question,
            "score": score.points,
            "max_score": 0 if score.extra else score.out_of,
            "status": "passed" if score.points >= score.out_of else "failed",
            "output": said_about(book, row, score, result),
            "output_format": "text",
            "visibility": "visible",
        }
        for score in row.scores
        if score.out_of and score.points is not None and not (automatic and score.written)
    ]
    data: Json = {"output": notes_on(row, automatic), "output_format": "text", "tests": tests}
    if row.given_total:
        data["score"] = row.total_so_far(automatic)
    elif (adjustments := row.adjustments(automatic)) or not tests:  # else Gradescope adds them up
        core = [s for s in row.scores if not s.extra and not (automatic and s.written)]
        points = [*(score.points for score in core), *(line.points for line in adjustments)]
        data["score"] = max(0, round(sum(each or 0 for each in points), 6))
    return data
