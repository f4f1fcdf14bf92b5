"""Writes grades.csv, a page of feedback for each student, and a page about the class."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import jinja2

from cards._support import printable, write_sheet, write_whole
from cards.checks._kit import PROGRAM, Program, as_html, exercise_called, part_from
from cards.course import CourseError
from cards.grading._book import Gradebook, Row, figure
from cards.grading._notebook import Json
from cards.grading._record import digest, locked
from .overview import overview
from .prose import as_shown

_COLUMNS = [
    "student", "notebook", "auto_score", "auto_max", "written_score", "written_max", "total",
    "max", "status", "late", "partners", "platform_id", "file", "seed", "notes",
]  # fmt: skip
_PAGE = re.compile(r".+-[0-9a-f]{8}\.html")


def file_name(row: Row) -> str:
    """For a student. It is safe anywhere, and stays the same from run to run."""
    plain = unicodedata.normalize("NFKD", row.person.name).encode("ascii", "ignore").decode()
    name = re.sub(r"[\W_]+", "-", plain).strip("-")[:40] or "student"
    return f"{name}-{digest(row.person.key)[:8]}"


def page_of(row: Row) -> str:
    return f"feedback/{file_name(row)}.html"


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters |= {"figure": figure, "page": page_of, "part": lambda p: as_html(part_from(p))}


def write_reports(book: Gradebook, only: Collection[Row] | None = None) -> list[str]:
    """`only` limits the pages of feedback to those rows' students. Returns any warnings."""
    folder = book.record.folder
    with locked(folder, "reports"):
        book = book.current()
        students: dict[str, list[Row]] = defaultdict(list)
        for row in book.rows:
            students[row.person.key].append(row)
        warnings = _write_grades(book)
        for key in students if only is None else {row.person.key for row in only} & students.keys():
            _write_page(folder / page_of(students[key][0]), feedback_page(book, students[key]))
        if only is None:  # a page must not outlive its student's claim to the work
            ours = {folder / page_of(rows[0]) for rows in students.values()}
            for path in set(folder.glob("feedback/*")) - ours:
                if _PAGE.fullmatch(path.name):
                    path.unlink()
        page = TEMPLATES.get_template("class.html").render(
            book=book,
            sections=[overview(book, name) for name in book.exercises],
            students=students,
            unconfined=Counter(filter(None, (row.result.get("unconfined") for row in book.rows))),
        )
        _write_page(folder / "class.html", page)
    return warnings


def feedback_page(book: Gradebook, rows: Sequence[Row]) -> str:
    works = [explained(book, row) for row in rows]
    return printable(TEMPLATES.get_template("feedback.html").render(works=works))


def explained(book: Gradebook, row: Row, typeset: bool = True) -> Json:
    """What the templates need to show a row to its student."""
    result = book.record.result(row.handin) if row.result else None
    answers = {
        id: as_shown(text, book.record.pictures_in(text), typeset)
        for id, text in row.result.get("written", {}).items()
    }
    exercise = exercise_called(PROGRAM) if row.exercise == PROGRAM else None
    checkoffs = exercise.checkoffs if isinstance(exercise, Program) else []
    headings = {checkoff.questions[0]: checkoff.title for checkoff in checkoffs}
    return {"row": row, "result": result, "answers": answers, "headings": headings}


def _write_page(path: Path, text: str) -> None:
    data = printable(text).encode()
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    write_whole(path, data)


def _write_grades(book: Gradebook) -> list[str]:
    """On Windows, a file that Excel has open cannot be replaced."""
    lines, path = list(_grades(book)), book.record.folder / "grades.csv"
    accents = not all(cell.isascii() for line in lines for cell in line)
    spare = path.with_name("grades-new.csv")
    try:
        write_sheet(path, lines, bom=accents)
    except CourseError as error:
        write_sheet(spare, lines, bom=accents)
        return [f"{error}. If a spreadsheet has it open, close that. The new marks are in {spare}."]
    with suppress(OSError):
        spare.unlink(missing_ok=True)
    return []


def _grades(book: Gradebook) -> Iterator[list[str]]:
    """An adjustment has a column only if somebody has it."""

    def adjusted(row: Row) -> dict[str, str]:
        cells = {line.column: line.cell for line in row.adjustments()}
        if reason := row.result.get("unconfined"):
            cells["unconfined"] = reason
        return {f"{name} (sheet)" if name in _COLUMNS else name: c for name, c in cells.items()}

    def marked(row: Row) -> dict[str, str]:
        return {f"{row.exercise}.{s.question}": figure(s.points) for s in row.scores if s.out_of}

    cells = {row: (adjusted(row), marked(row)) for row in book.rows}
    by_exercise = sorted(book.rows, key=lambda row: row.exercise)
    more = list({name: 0 for part in (0, 1) for row in by_exercise for name in cells[row][part]})
    yield [*_COLUMNS, *more]
    for row in book.rows:
        sums = [each for kind in (False, True) for each in (row.points(kind), row.out_of(kind))]
        sums = [*sums, row.total(), row.maximum()] if row.scores else [None] * 6
        overrides = [
            f"{s.question} was overridden: {s.comment}" for s in row.scores if s.overridden
        ]
        line = [row.student, row.exercise, *map(figure, sums), row.status]
        line += ["late" if row.terms.is_late else "", row.result.get("partners", ""), row.id]
        line += [row.handin.upload.file, str(book.record.seed)]
        own = cells[row][0] | cells[row][1]
        line += [" ".join(row.concerns + overrides + row.notes), *(own.get(n, "") for n in more)]
        yield [*map(printable, line)]
