"""Writes the zip of feedback that Canvas or Moodle takes back."""

import io
import json
import textwrap
import zipfile
from collections import defaultdict
from dataclasses import replace
from html import escape
from pathlib import Path, PurePosixPath

from cards._support import counted, printable, write_whole
from cards.course import CourseError
from cards.grading._book import Gradebook, Row, figure
from cards.grading._notebook import METADATA
from cards.grading._platforms import Doubt, Platform
from cards.grading._reports import TEMPLATES, explained, feedback_page
from .text import notes_on, said_about

_UNWRITABLE = ".docx", ".doc", ".odt", ".7z", ".rar", ".tar", ".gz", ".png", ".jpg", ".jpeg"


def write_feedback_zip(book: Gradebook, work: list[Row], out: Path) -> list[str]:
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
    entries = {
        handin.owner.key: handin.owner.entry for handin in book.record.handins if handin.owner.entry
    }
    teams: dict[str, list[Row]] = defaultdict(list)
    for row in (row for row in work if not row.is_missing):
        teams[row.owner.key].append(row)
    said, files = [], {}
    for key, rows in teams.items():
        row = _for_all(rows)
        entry = row.owner.entry or entries.get(key, "")
        if why := _why_not(row, entry):
            said.append(f"Left out: {row.student}. {why}")
        elif row.owner.platform == Platform.CANVAS:
            files[entry] = _opening_as(PurePosixPath(entry).suffix.lower(), book, row)
        else:
            folder = f"{entry.partition('_assignsubmission_')[0]}_assignsubmission_file"
            files[f"{folder}/feedback.html"] = feedback_page(book, [row]).encode()
        borrowers = [each.student for each in rows if each.is_borrowed]
        said += [f"Left out: {name}, who handed in no file. See feedback/." for name in borrowers]
    if not files:
        raise CourseError(
            f"{book.record.folder}: has no work that Canvas or Moodle can take feedback on"
        )
    write_whole(out, _zipped(files))
    if waiting := sum(row.total() is None for row in work if row.result):
        said.append(f"There is no total yet for {counted(waiting, 'student')}. See grades.csv.")
    return [*said, f"Wrote {out}, with {counted(len(files), 'file')}."]


def _for_all(rows: list[Row]) -> Row:
    """One file reaches a whole team, so it leaves out what is different for each member."""
    first = min(rows, key=lambda row: (row.is_borrowed, any(s.overridden for s in row.scores)))
    if len(rows) == 1:
        return first
    terms, remarks = first.terms, first.remarks
    if len({row.terms for row in rows}) > 1 or len({row.total() for row in rows}) > 1:
        terms = replace(terms, sheets=())
        remarks = [*remarks, "Marks for one member alone are not here, so your total may differ."]
    student = " and ".join(row.student for row in rows)
    return replace(first, student=student, terms=terms, remarks=remarks)


def _why_not(row: Row, entry: str) -> str:
    if row.is_given:
        return "The platform has this work under another name."
    if row.doubt not in (Doubt.NONE, Doubt.ANONYMOUS, Doubt.TWO_READINGS):
        return row.unsettled
    if holds := [words for words in row.held_by() if words != row.unsettled]:
        return " ".join(holds)
    if not entry or row.owner.platform not in (Platform.CANVAS, Platform.MOODLE):
        return "It did not come from Canvas or Moodle."
    if row.owner.platform == Platform.MOODLE:
        return "" if row.owner.id else "Moodle takes no feedback for its default group."
    if not row.owner.attempt or entry.lower().endswith(_UNWRITABLE):
        return "There is no file that Canvas could show the feedback as."
    return ""


def _opening_as(suffix: str, book: Gradebook, row: Row) -> bytes:
    """Canvas shows feedback under the name of the file that was handed in."""
    if suffix == ".ipynb":
        return _as_notebook(book, row)
    if suffix in (".zip", ".html", ".htm"):
        page = feedback_page(book, [row]).encode()
        return _zipped({"feedback.html": page}) if suffix == ".zip" else page
    result, parts = book.record.result(row.handin) if row.result else None, [notes_on(row)]
    for score in row.scores if result else []:
        points = f"{figure(score.points) or '?'} of {figure(score.out_of)}"
        parts.append(f"{score.question}: {points}\n{said_about(score, result or {})}")
    text = printable("\n\n".join([f"Feedback for {row.student}", *parts]))
    return _as_pdf(text) if suffix == ".pdf" else text.encode()


def _as_notebook(book: Gradebook, row: Row) -> bytes:
    work, show = (
        explained(book, row, typeset=False),
        vars(TEMPLATES.get_template("work.html").module),
    )
    blocks = [f"<h1>Feedback for {escape(row.student)}</h1>", show["summary"](row, work["result"])]
    if result := work["result"]:
        blocks += [show["question"](score, result, work["answers"]) for score in row.scores]
        blocks.append(show["ending"](result))
    # Markdown leaves a block of HTML alone as long as it has no blank line.
    sources = [f"<div>{printable(str(block))}</div>".replace("\n", "&#10;") for block in blocks]
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{n}", "metadata": {}, "source": source}
        for n, source in enumerate(sources)
    ]
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _as_pdf(text: str) -> bytes:
    """One page, which is enough to say why a PDF cannot be graded."""
    from matplotlib.figure import Figure

    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 80) or [""]]
    page, data = Figure((8.5, max(11, len(lines) / 5))), io.BytesIO()
    page.text(0.08, 0.95, "\n".join(lines), va="top", parse_math=False)
    page.savefig(data, format="pdf")
    return data.getvalue()


def _zipped(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
