"""Writes Gradescope's results.json."""

import json
from pathlib import Path

from cards._support import write_whole
from cards.course import CourseError
from cards.grading._book import Gradebook, Row, State
from cards.grading._notebook import Json
from cards.grading._reports import file_name
from .text import notes_on, said_about


def write_gradescope(book: Gradebook, work: list[Row], automatic: bool, out: Path) -> list[str]:
    """One submission's results.json, or for a class a folder with one for each student."""
    single, said = out.suffix == ".json", []
    work = [row for row in work if not row.is_missing]
    if single and len({row.handin for row in work}) > 1:
        raise CourseError(f"{out}: results.json is for one student; for a class, give a folder")
    for row in work[:1] if single else work:
        if not single and (holds := row.held_by(automatic)):
            said.append(f"Left out: {row.student}. {' '.join(holds)}")
            continue
        path = out if single else out / file_name(row) / "results.json"
        write_whole(path, json.dumps(_results(book, row, automatic), indent=1))
        said += [f"{row.student}: {row.status}."] if row.status != State.OK else []
    return [*said, f"Wrote {out}."]


def _results(book: Gradebook, row: Row, automatic: bool) -> Json:
    result = (book.record.result(row.handin) if row.result else None) or {}
    tests = [
        {
            "name": score.question,
            "score": score.points,
            "max_score": 0 if score.extra else score.out_of,
            "status": "passed" if score.points >= score.out_of else "failed",
            "output": said_about(score, result),
            "output_format": "text",
            "visibility": "visible",
        }
        for score in row.scores
        if score.out_of and score.points is not None and not (automatic and score.written)
    ]
    data: Json = {"output": notes_on(row, automatic), "output_format": "text", "tests": tests}
    if (adjustments := row.adjustments(automatic)) or not tests:  # else Gradescope adds them up
        core = [s for s in row.scores if not s.extra and not (automatic and s.written)]
        points = [*(score.points for score in core), *(line.points for line in adjustments)]
        data["score"] = max(0, round(sum(each or 0 for each in points), 6))
    return data
