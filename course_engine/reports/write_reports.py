"""Writes the sheets of marks, each student's page of feedback, and the pages about the class."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from course_engine.checking.feedback import as_html, part_from
from course_engine.checking.program import checkoffs_of
from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row, Score, format_points
from course_engine.gradebook.unplaced import notices_of
from course_engine.record.folder import locked
from course_engine.record.record import Record, digest
from course_engine.record.results import GradingResult
from course_engine.reports.explanations import Explanation, explanation_of
from course_engine.reports.grades import grades_sheet
from course_engine.reports.markdown import as_shown
from course_engine.reports.overview import overview
from course_engine.reports.term import TermReport
from course_engine.support.files import write_whole
from course_engine.support.sheets import write_sheet
from course_engine.support.templates import templates_beside
from course_engine.support.text import printable

_PAGE = re.compile(r".+-[0-9a-f]{8}\.html")


def file_name(row: Row) -> str:
    """Return a file name for the student, which is safe anywhere and the same in every run."""
    plain = unicodedata.normalize("NFKD", row.person.name).encode("ascii", "ignore").decode()
    name = re.sub(r"[\W_]+", "-", plain).strip("-")[:40] or "student"
    return f"{name}-{digest(row.person.key)[:8]}"


def page_of(row: Row) -> str:
    return f"feedback/{file_name(row)}.html"


TEMPLATES = templates_beside(__file__)
TEMPLATES.filters |= {
    "points": format_points,
    "page": page_of,
    "part": lambda p: as_html(part_from(p)),
}


def write_reports(book: Gradebook, only: Collection[Row] | None = None) -> list[str]:
    """Write every report, and return any warnings.

    `only` limits the pages of feedback to those rows' students.
    """
    folder = book.record.folder
    with locked(folder, "reports"):
        book = book.current()
        students = _rows_by_student(book)
        term = TermReport(book)
        warnings = _write_table(folder / "grades.csv", grades_sheet(book))
        warnings += _write_table(folder / "term.csv", term.sheet())
        _write_feedback(book, students, book.rows if only is None else only)
        if only is None:  # a page must not outlive its student's claim to the work
            ours = {folder / page_of(rows[0]) for rows in students.values()}
            for path in set(folder.glob("feedback/*")) - ours:
                if _PAGE.fullmatch(path.name):
                    path.unlink()
        page = TEMPLATES.get_template("class.html").render(
            course=book.title,
            book=book,
            sections=[overview(book, name) for name in book.exercises],
            students=students,
            warnings=[text for _, text in notices_of(book)],
            moved=[(r, p) for r in book.rows for p in r.problems if p.kind == ProblemKind.MOVED],
            unconfined=Counter(filter(None, (r.result.unconfined for r in book.rows if r.result))),
        )
        _write_page(folder / "class.html", page)
        page = TEMPLATES.get_template("term.html").render(course=book.title, term=term)
        _write_page(folder / "term.html", page)
    return warnings


def write_feedback(book: Gradebook, rows: Collection[Row]) -> None:
    """Write just the pages of feedback of these rows' students."""
    with locked(book.record.folder, "reports"):
        book = book.current()
        _write_feedback(book, _rows_by_student(book), rows)


def _rows_by_student(book: Gradebook) -> dict[str, list[Row]]:
    students = defaultdict(list)
    for row in book.rows:
        students[row.person.key].append(row)
    return students


def _write_feedback(book: Gradebook, students: dict[str, list[Row]], rows: Collection[Row]) -> None:
    for key in {row.person.key for row in rows} & students.keys():
        page = feedback_page(book, students[key])
        _write_page(book.record.folder / page_of(students[key][0]), page)


def feedback_page(book: Gradebook, rows: Sequence[Row]) -> str:
    works = [explained(book, row) for row in rows]
    return printable(TEMPLATES.get_template("feedback.html").render(course=book.title, works=works))


@dataclass(frozen=True)
class ShownWork:
    """What the templates need to show a row to its student."""

    row: Row
    result: GradingResult | None  # with its pictures, which the row's lacks
    scores: list[Score]
    answers: dict[str, str]  # as HTML, by question
    headings: dict[str, str]  # by the question that each stands above
    explanations: dict[str, Explanation]
    shown: Callable[[str], str]  # turns the course's Markdown into HTML


def explained(book: Gradebook, row: Row, typeset: bool = True) -> ShownWork:
    """Return the row as its student sees it. Without `typeset`, formulas stay as TeX."""
    result = book.record.graded(row.handin) if row.result else None
    answers = {
        id: as_shown(text, book.record.pictures_in(text), typeset)
        for id, text in row.answers.items()
    }
    checkoffs = checkoffs_of(row.exercise)
    scores = [score for score in row.scores if score.overridden or (result and score.is_asked)]
    return ShownWork(
        row=row,
        result=result,
        scores=scores,
        answers=answers,
        headings={checkoff.questions[0]: checkoff.title for checkoff in checkoffs},
        explanations={s.question: explanation_of(book, row, s) for s in scores if s.written},
        shown=partial(_course_text, book.record.folder, typeset),
    )


@lru_cache(maxsize=1000)
def _course_text(folder: Path, typeset: bool, text: str) -> str:
    """Render a question or an item of its rubric, which is the same on every student's page."""
    return as_shown(text, Record(folder, seed=0).pictures_in(text), typeset)


def _write_page(path: Path, text: str) -> None:
    data = printable(text).encode()
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    write_whole(path, data)


def _write_table(path: Path, table: Iterable[list[str]]) -> list[str]:
    """Write a sheet, and return any warning. On Windows, one that Excel has open cannot be."""
    lines = [[*map(printable, line)] for line in table]
    accents = not all(cell.isascii() for line in lines for cell in line)
    spare = path.with_stem(f"{path.stem}-new")
    try:
        write_sheet(path, lines, bom=accents)
    except CourseError as error:
        write_sheet(spare, lines, bom=accents)
        return [f"{error}. If a spreadsheet has it open, close that. The new marks are in {spare}."]
    with suppress(OSError):
        spare.unlink(missing_ok=True)
    return []
