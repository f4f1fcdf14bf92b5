"""Writes the zip of feedback that Canvas or Moodle takes back."""

import io
import json
import textwrap
import time
from collections import defaultdict
from dataclasses import replace
from html import escape
from pathlib import Path, PurePosixPath

from course_engine.course import CourseError
from course_engine.export.selection import Export
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import CheckoffMark, Row, format_points
from course_engine.notebook.student_copy import METADATA
from course_engine.platforms.identity import Doubt, Platform
from course_engine.reports.explanations import notes_on, said_about
from course_engine.reports.write_reports import TEMPLATES, explained, feedback_page
from course_engine.support.files import write_whole, zipped
from course_engine.support.text import counted, printable

_UNWRITABLE = ".docx", ".doc", ".odt", ".7z", ".rar", ".tar", ".gz", ".png", ".jpg", ".jpeg"


def write_feedback_zip(book: Gradebook, work: list[Row], out: Path) -> Export:
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
    entries = {
        (handin.owner.key, exercise): handin.owner.entry
        for handin in book.record.handins
        for exercise in handin.assignment
        if handin.owner.entry
    }
    teams: dict[str, list[Row]] = defaultdict(list)
    for row in (row for row in work if not row.is_missing):
        teams[row.owner.key].append(row)
    lines = []
    sent = []
    files = {}
    for key, rows in teams.items():
        row = _for_all(rows)
        entry = row.owner.entry or entries.get((key, row.exercise), "")
        if why := _why_not(row, entry, rows):
            lines.append(f"Left out: {row.student}. {why}")
        elif row.owner.platform == Platform.CANVAS:
            suffix = PurePosixPath(entry).suffix.lower()
            files[_as_canvas_takes(entry)] = _opening_as(suffix, book, row)
        else:
            folder = f"{entry.partition('_assignsubmission_')[0]}_assignsubmission_file"
            files[f"{folder}/feedback.html"] = feedback_page(book, [row]).encode()
        sent += [] if why else [each for each in rows if not each.is_borrowed]
        borrowers = [each.student for each in rows if each.is_borrowed]
        lines += [f"Left out: {name}, who handed in no file. See feedback/." for name in borrowers]
    if not files:
        cause = "has no work that Canvas or Moodle can take feedback on."
        cause += f" Each student's page is in {book.record.folder / 'feedback'}."
        raise CourseError(" ".join([f"{book.record.folder}: {cause}", *lines[:1]]))
    write_whole(out, zipped(files, time.localtime()[:6]))
    if waiting := sum(row.total() is None for row in work if row.result):
        lines.append(f"There is no total yet for {counted(waiting, 'student')}. See grades.csv.")
    return Export([*lines, f"Wrote {out}, with {counted(len(files), 'file')}."], sent)


def _as_canvas_takes(entry: str) -> str:
    """Return a name for the feedback that Canvas will match to the submission.

    Canvas drops a name whose last field begins "link". It shows the original name anyway.
    """
    start, _, last = entry.rpartition("_")
    return f"{start}_feedback-{last}" if last.startswith("link") else entry


def _for_all(rows: list[Row]) -> Row:
    """Return a row for a whole team, without what is different for each member."""
    first = min(rows, key=lambda row: (row.is_borrowed, row.is_overridden))
    if len(rows) == 1:
        return first
    row = replace(first, student=" and ".join(row.student for row in rows))
    if len(set(map(_own_marks, rows))) > 1:
        row.policy = replace(row.policy, sheets=())
        row.checkoff = CheckoffMark()
        row.problems = list(row.problems)
        text = "Marks for one member alone are not here, so your total may differ."
        row.flag(ProblemKind.REMARK, text)
    return row


def _own_marks(row: Row) -> tuple[object, ...]:
    """Return what may differ between the members of a team."""
    comment = row.checkoff.comment if row.checkoff.line else ""
    return row.policy, row.total(), tuple(row.sheets), comment


def _why_not(row: Row, entry: str, members: list[Row]) -> str:
    if row.is_given:
        return "The platform has this work under another name."
    holds = [problem for each in members if not each.is_borrowed for problem in each.held_by()]
    if row.doubt in (Doubt.ANONYMOUS, Doubt.TWO_READINGS):  # the platform knows whose it is
        holds = [problem for problem in holds if problem.kind != ProblemKind.OWNER]
    if holds:
        return " ".join(dict.fromkeys(map(str, holds)))
    if row.is_overridden and len({_overrides(m) for m in members if not m.is_borrowed}) > 1:
        return "One file would show a member's own override to the whole team. See feedback/."
    if not entry or row.owner.platform not in (Platform.CANVAS, Platform.MOODLE):
        return "It did not come from this assignment on Canvas or Moodle."
    if row.owner.platform == Platform.MOODLE:
        return "" if row.owner.id else "Moodle takes no feedback for its default group."
    if not row.owner.attempt or entry.lower().endswith(_UNWRITABLE):
        return "There is no file that Canvas could show the feedback as."
    return ""


def _overrides(row: Row) -> tuple[object, ...]:
    return row.given_total, *((s.question, s.points, s.comment) for s in row.scores if s.overridden)


def _opening_as(suffix: str, book: Gradebook, row: Row) -> bytes:
    """Return the feedback as a file of this type, since Canvas names it as the work was named."""
    if suffix == ".ipynb":
        return _as_notebook(book, row)
    if suffix in (".zip", ".html", ".htm"):
        page = feedback_page(book, [row]).encode()
        return zipped({"feedback.html": page}) if suffix == ".zip" else page
    result = book.record.graded(row.handin) if row.result else None
    parts = [f"{book.title}\nFeedback for {row.student}", notes_on(row)]
    if row.total() is not None:
        parts.insert(1, f"{format_points(row.total())} of {format_points(row.maximum())} points.")
    for score in row.scores:
        if score.overridden or (result and score.is_asked):
            points = f"{format_points(score.points) or '?'} of {format_points(score.out_of)}"
            parts.append(f"{score.question}: {points}\n{said_about(book, row, score, result)}")
    text = printable("\n\n".join(parts))
    return _as_pdf(text) if suffix == ".pdf" else text.encode()


def _as_notebook(book: Gradebook, row: Row) -> bytes:
    work = explained(book, row, typeset=False)
    show = vars(TEMPLATES.get_template("work.html").module)
    heading = f"<p><b>{escape(book.title)}</b></p><h1>Feedback for {escape(row.student)}</h1>"
    blocks = [heading, show["summary"](work)]
    blocks += [show["question"](work, score) for score in work.scores]
    blocks += [show["ending"](work)] if work.result else []
    # Markdown leaves a block of HTML alone as long as it has no blank line.
    sources = [f"<div>{printable(str(block))}</div>".replace("\n", "&#10;") for block in blocks]
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{n}", "metadata": {}, "source": source}
        for n, source in enumerate(sources)
    ]
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _as_pdf(text: str) -> bytes:
    """Return one page, as long as the text needs."""
    from matplotlib.figure import Figure

    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 80) or [""]]
    page = Figure((8.5, max(11, len(lines) / 5)))
    data = io.BytesIO()
    page.text(0.08, 0.95, "\n".join(lines), va="top", parse_math=False)
    page.savefig(data, format="pdf")
    return data.getvalue()
