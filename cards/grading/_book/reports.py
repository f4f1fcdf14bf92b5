"""Writes grades.csv, a page of feedback for each student, and a page about the class."""

import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import jinja2

from cards._support import printable, write_sheet, write_whole
from cards.checks._kit import Listing, Status, as_html, part_from
from cards.grading._notebook import Json
from .gradebook import Gradebook
from .record import digest
from .rows import Row

_COLUMNS = [
    "student", "notebook", "auto_score", "auto_max", "written_score", "written_max", "total",
    "max", "status", "late", "partners", "platform_id", "file", "seed", "notes",
]  # fmt: skip


def figure(points: float | None) -> str:
    """Nothing for a mark that is not known, so that it cannot pass for a zero."""
    return "" if points is None else f"{round(points, 2):g}"


def page_of(row: Row) -> str:
    """A file name that is safe anywhere, and stays the same from run to run."""
    plain = unicodedata.normalize("NFKD", row.owner.student).encode("ascii", "ignore").decode()
    name = re.sub(r"[\W_]+", "-", plain).strip("-")[:40] or "student"
    return f"feedback/{name}-{digest(row.owner.key)[:8]}.html"


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters |= {"figure": figure, "page": page_of, "part": lambda p: as_html(part_from(p))}


def write_reports(book: Gradebook, only: Iterable[Row] | None = None) -> None:
    """`only` limits the pages of feedback to those rows' students."""
    students: dict[str, list[Row]] = defaultdict(list)
    for row in book.rows:
        students[row.owner.key].append(row)
    for key in students if only is None else {row.owner.key for row in only}:
        rows = students[key]
        results = [book.record.result(row.handin) if row.result else None for row in rows]
        works = list(zip(rows, results, strict=True))
        _write_page(book, page_of(rows[0]), "feedback.html", works=works)
    sections = [_overview(book, name) for name in book.exercises]
    _write_page(book, "class.html", "class.html", book=book, sections=sections, students=students)
    _write_grades(book)


def _write_page(book: Gradebook, name: str, template: str, /, **values: object) -> None:
    path = book.record.folder / name
    text = printable(TEMPLATES.get_template(template).render(values))
    with suppress(OSError):
        if path.read_bytes() == text.encode():
            return
    write_whole(path, text)


def _write_grades(book: Gradebook) -> None:
    def columns(row: Row) -> dict[str, str]:
        return {f"{row.exercise}.{s.question}": figure(s.points) for s in row.scores if s.out_of}

    by_exercise = sorted(book.rows, key=lambda row: row.exercise)
    questions = list(dict.fromkeys(name for row in by_exercise for name in columns(row)))
    lines = [[*_COLUMNS, *questions]]
    for row in book.rows:
        sums = [f for kind in (False, True, None) for f in (row.points(kind), row.out_of(kind))]
        points, late = columns(row), "late" if row.owner.late else ""
        overrides = [
            f"{s.question} was overridden: {s.comment}" for s in row.scores if s.overridden
        ]
        line = [row.student, row.exercise, *map(figure, sums if row.scores else [None] * 6)]
        line += [row.status, late, row.result.get("partners", ""), row.owner.id]
        notes = " ".join(row.concerns + overrides + row.notes)
        line += [row.handin.upload.file, str(book.record.seed), notes]
        lines.append([*map(printable, line), *(points.get(name, "") for name in questions)])
    accents = not all(cell.isascii() for line in lines for cell in line)
    write_sheet(book.record.folder / "grades.csv", lines, bom=accents)


def _overview(book: Gradebook, exercise: str) -> Json:
    rows = [row for row in book.rows if row.exercise == exercise and row.result]
    complete = all(row.points() is not None for row in rows)
    kind = None if complete else False
    totals, most = [row.points(kind) or 0 for row in rows], rows[0].out_of(kind) if rows else 0
    step = max(1, -(-int(most) // 24))
    bars = Counter(int(total // step) for total in totals)
    return {
        "name": exercise,
        "count": len(rows),
        "what": "points" if complete else "automatic points",
        "most": most,
        "median": statistics.median(totals or [0]),
        "bars": [(n * step, bars[n]) for n in range(int(most // step) + 1)],
        "tallest": max(bars.values(), default=1),
        "questions": [_question(rows, n) for n in range(len(rows[0].scores) if rows else 0)],
    }


def _question(rows: list[Row], index: int) -> Json:
    """The answers that lost points, grouped by their confirmed cause, the commonest first."""
    score = rows[0].scores[index]
    marked = [points for row in rows if (points := row.scores[index].points) is not None]
    causes: dict[str, list[Json]] = defaultdict(list)
    states: Counter[str] = Counter()
    for row in rows:
        if feedback := row.result["feedback"].get(score.question):
            states[feedback["status"]] += 1
            if feedback["status"] in (Status.WRONG, Status.STOPPED):
                causes[feedback.get("cause", "")].append(_example(row, feedback))
    ordered = sorted(causes, key=lambda cause: (not cause, -len(causes[cause]), cause))
    return {
        "score": score,
        "mean": statistics.fmean(marked) if marked else None,
        "waiting": len(rows) - len(marked),
        "causes": [
            (cause, len(causes[cause]), max(causes[cause], key=lambda each: bool(each["code"])))
            for cause in ordered
        ],
        "untouched": states[Status.UNTOUCHED],
        "missing": states[Status.MISSING],
    }


def _example(row: Row, feedback: Json) -> Json:
    code = [part for part in feedback["parts"] if isinstance(part_from(part), Listing)]
    return {"row": row, "headline": feedback["headline"], "code": code[:1]}
