"""The lines of grades.csv."""

from collections.abc import Iterator

from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.returned import has_moved
from course_engine.gradebook.rows import Row, format_points

_COLUMNS = [
    "student", "notebook", "auto_score", "auto_max", "written_score", "written_max", "total",
    "max", "status", "late", "partners", "platform_id", "file", "seed", "notes",
]  # fmt: skip
_OPTIONAL = ["checkoff_by", "held", "returned", "unconfined"]


def grades_sheet(book: Gradebook) -> Iterator[list[str]]:
    """Yield the header, and then each row. An adjustment has a column only if somebody has it."""
    adjusted = {row: _adjustments(row) for row in book.rows}
    marked = {row: _marks(row) for row in book.rows}
    by_exercise = sorted(book.rows, key=lambda row: row.exercise)
    more = list({name: 0 for part in (adjusted, marked) for r in by_exercise for name in part[r]})
    yield [*_COLUMNS, *more]
    for row in book.rows:
        cells = adjusted[row] | marked[row]
        yield [
            row.student,
            row.exercise,
            *map(format_points, _sums(row)),
            row.status,
            "late" if row.policy.is_late else "",
            row.result.partners if row.result else "",
            row.id,
            row.handin.upload.file,
            str(row.result.seed if row.result else book.record.seed_for(row.exercise)),
            " ".join(_notes(row)),
            *(cells.get(name, "") for name in more),
        ]


def _sums(row: Row) -> list[float | None]:
    if not row.has_mark():
        return [None] * 6
    if not (row.work or row.is_overridden):  # its only mark is from a sheet
        return [None, None, None, None, row.total(), row.maximum()]
    parts = [
        each for written in (False, True) for each in (row.points(written), row.out_of(written))
    ]
    return [*parts, row.total(), row.maximum()]


def _adjustments(row: Row) -> dict[str, str]:
    cells = {}
    for line in row.adjustments():
        is_taken = line.column in _COLUMNS or line.column in _OPTIONAL
        cells[f"{line.column} (sheet)" if is_taken else line.column] = line.cell
    if row.checkoff.is_given:
        cells["checkoff_by"] = row.checkoff.by
    if holds := row.held_by():
        cells["held"] = ", ".join(dict.fromkeys(problem.kind for problem in holds))
    if row.returned and has_moved(row):
        cells["returned"] = format_points(row.returned.total)
    if row.result and row.result.unconfined:
        cells["unconfined"] = row.result.unconfined
    return cells


def _marks(row: Row) -> dict[str, str]:
    return {f"{row.exercise}.{s.question}": format_points(s.points) for s in row.scores if s.out_of}


def _notes(row: Row) -> list[str]:
    notes = [str(problem) for problem in row.concerns]
    notes += [f"{s.question} was overridden: {s.comment}" for s in row.scores if s.overridden]
    if row.given_total:
        notes.append(f"The total was overridden: {row.given_total.reason}")
    notes += [str(problem) for problem in row.problems if not problem.needs_review]
    return list(dict.fromkeys([*notes, *(row.result.notes if row.result else [])]))
