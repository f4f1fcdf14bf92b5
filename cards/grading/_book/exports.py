"""Fills in the sheet that Canvas or Moodle exported, or writes Gradescope's results.json."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cards._support import from_text, read_sheet, write_sheet, write_whole
from cards.checks._kit import Panel, part_from
from cards.course import CourseError
from cards.members import folded
from .gradebook import Gradebook
from .reports import figure, page_of
from .rows import Row

_LARGEST = 50 * 10**6
_NUMBER = re.compile(r"-?\d+([.,]\d+)?(E[+-]\d\d)?")
_PARTICIPANT = re.compile(r"\D+?\s*(\d+)")


@dataclass
class Sheet:
    """`people` are the rows that stand for students. Marks go in `column`, scaled to `out_of`."""

    rows: list[list[str]]
    people: list[list[str]]
    column: int
    out_of: str
    matches: Callable[[Row, list[str]], bool]
    name: Callable[[list[str]], str]


def work_on(book: Gradebook, notebook: str | None) -> list[Row]:
    """The rows of one exercise, and those that could not be read."""
    names = book.exercises
    found = [name for name in names if (notebook or "").removesuffix(".ipynb") in name]
    if len(found) != 1:
        raise CourseError(f"--notebook: choose one of: {', '.join(names) or '(none was graded)'}")
    return [row for row in book.rows if row.exercise in ("", found[0])]


def _read(path: Path, likeness: Callable[[list[str]], int]) -> list[list[str]]:
    header, *rest = [[*map(from_text, cells)] for _, cells in read_sheet(path, _LARGEST, likeness)]
    return [header, *(row + [""] * (len(header) - len(row)) for row in rest if row != header)]


def _column(path: Path, header: list[str], options: list[int], wanted: str | None) -> int:
    if wanted:
        titles = {n: [header[n], re.sub(r" \(\d+\)$", "", header[n])] for n in options}
        found = [n for n in options if folded(wanted) in map(folded, titles[n])]
    else:
        found = options
    if len(found) != 1:
        names = "; ".join(header[n] for n in options[:30]) or "(there is none)"
        raise CourseError(f"{path}: say with --column which of these takes the marks: {names}")
    return found[0]


def _is_named(row: Row, cells: list[str]) -> bool:
    """For work that came by no platform: by a name either way round, a login or an address."""
    names = {
        folded(form)
        for c in cells
        for form in (c, c.partition("@")[0], "".join(c.split(",")[::-1]))
    }
    own = row.student.rpartition("/")[2]
    return bool((names - {""}) & {folded(own), *re.findall(r"\d{5,}", own)})


def canvas_sheet(path: Path, column: str | None) -> Sheet:
    rows = _read(path, lambda cells: len({"student", "id"} & set(map(folded, cells))))
    headings = [folded(heading) for heading in rows[0]]
    if not {"student", "id"} <= set(headings):
        raise CourseError(f"{path}: not a Canvas gradebook, which has the columns Student and ID")
    student, id = headings.index("student"), headings.index("id")
    assignments = [n for n, title in enumerate(rows[0]) if re.search(r"\(\d+\)$", title)]
    place = _column(path, rows[0], assignments, column)
    people = [row for row in rows[1:] if row[id]]
    possible = [row[place] for row in rows[1:] if not row[id] and _NUMBER.fullmatch(row[place])]
    if not possible:
        raise CourseError(f"{path}: Points Possible is not a number for {rows[0][place]}")
    logins = [student, *(n for n, heading in enumerate(headings) if heading.endswith("id"))]

    def matches(row: Row, cells: list[str]) -> bool:
        if row.owner.platform == "canvas":
            return row.owner.id == re.sub(r"[.,]0+$|\W", "", cells[id])
        return _is_named(row, [cells[n] for n in logins])

    return Sheet(rows, people, place, possible[0], matches, lambda cells: cells[student])


def moodle_sheet(path: Path, column: str | None) -> Sheet:
    """The headings are translated, so the columns are known by what is in them."""
    rows = _read(path, lambda cells: min(5, sum(bool(c) and not _NUMBER.search(c) for c in cells)))
    header, people = rows[0], rows[1:]

    def everywhere(pattern: re.Pattern[str]) -> list[int]:
        return [n for n in range(len(header)) if all(pattern.fullmatch(p[n]) for p in people)]

    headings = [folded(heading) for heading in header]
    ids = [
        n for n in everywhere(_PARTICIPANT) if len({re.sub(r"\d", "", p[n]) for p in people}) == 1
    ]
    if not people or not ids:
        raise CourseError(f'{path}: not a Moodle worksheet, whose rows begin "Participant 123"')
    id = headings.index("identifier") if "identifier" in headings else ids[0]
    constant = [n for n in everywhere(_NUMBER) if len({p[n] for p in people}) == 1]
    top = headings.index("maximumgrade") if "maximumgrade" in headings else max(constant, default=0)
    if top not in constant:
        raise CourseError(f"{path}: has no maximum grade; the assignment must be marked in points")
    numeric = everywhere(re.compile(f"({_NUMBER.pattern})?"))
    before_top = [n for n in numeric if n < top][-1:]
    usual = [headings.index("grade")] if "grade" in headings else before_top
    place = _column(path, header, numeric if column else usual, column)
    about = [n for n in range(len(header)) if n not in (id, place, top)]

    def matches(row: Row, cells: list[str]) -> bool:
        if row.owner.platform != "moodle":
            return _is_named(row, [cells[n] for n in about])
        # A team's folder carries the group's number, which may also be some participant's.
        called, names = folded(row.owner.student), {folded(cells[n]) for n in about} - {""}
        if folded(cells[id]) == called + row.owner.id:  # blind marking
            return True
        same_number = re.sub(r"\D", "", cells[id]) == row.owner.id
        groups = [cells[n] for n in about if n != name and cells[n]]
        in_team = any(folded(g) == called or row.owner.student.startswith(f"{g}-") for g in groups)
        return in_team or (same_number and any(called.endswith(each) for each in names))

    name = headings.index("fullname") if "fullname" in headings else about[0]
    out_of = people[0][top]
    return Sheet(rows, people, place, out_of, matches, lambda cells: cells[name] or cells[id])


def fill(sheet: Sheet, work: list[Row], automatic: bool, out: Path) -> Iterator[str]:
    """Writes the sheet, and yields a line for whatever a person should know."""
    kind, claims = False if automatic else None, defaultdict(list)
    for row in work:
        places = [n for n, cells in enumerate(sheet.people) if sheet.matches(row, cells)]
        if not places or (len(places) > 1 and row.owner.platform != "moodle"):
            why = "matches several students" if places else "is not in the sheet"
            yield f"Unmatched: {row.student} ({row.handin.upload.file}) {why}."
            continue
        for place in places:
            claims[place].append(row)
    filled, top = 0, float(sheet.out_of.replace(",", "."))
    for place, cells in enumerate(sheet.people):
        rows, name = claims[place], sheet.name(cells)
        if len(rows) != 1:
            why = "has several submissions" if rows else "handed in nothing"
            yield f"Left as it was: {name} ({why})."
            continue
        if (points := rows[0].points(kind)) is None:
            yield f"Left as it was: {name} ({rows[0].status})."
            continue
        mark = figure(points * top / (rows[0].out_of(kind) or 1) if top else points)
        if (old := cells[sheet.column]) and not _NUMBER.fullmatch(old):
            yield f"Left as it was: {name} (the sheet says {old[:20]})."
            continue
        if old and float(old.replace(",", ".")) != float(mark):
            yield f"Replaced: {name} had {old}, and now has {mark}."
        cells[sheet.column] = mark.replace(".", ",") if "," in sheet.out_of else mark
        filled += 1
        if rows[0].concerns:
            yield f"Filled in, but worth a look: {name}. {' '.join(rows[0].concerns)}"
    write_sheet(out, sheet.rows, numbers=True)
    scale = f", out of {top:g}" if top else ""
    yield f"Wrote {out}, with {filled} of {len(sheet.people)} marks{scale}."


def gradescope_results(
    book: Gradebook, work: list[Row], automatic: bool, out: Path
) -> Iterator[str]:
    """One student's results.json, or for a class a folder with one for each."""
    single = out.suffix == ".json"
    if single and len(work) > 1:
        raise CourseError(f"{out}: results.json is for one student; for a class, give a folder")
    for row in work:
        result, tests = (book.record.result(row.handin) if row.result else None) or {}, []
        for score in row.scores:
            if not score.out_of or score.points is None or (automatic and score.written):
                continue
            feedback = result.get("feedback", {}).get(score.question, {"headline": "", "parts": []})
            parts = tuple(map(part_from, [*feedback["parts"], score.comment]))
            tests.append(
                {
                    "name": score.question,
                    "score": score.points,
                    "max_score": score.out_of,
                    "status": "passed" if score.points >= score.out_of else "failed",
                    "output": repr(Panel(feedback["headline"], parts)).strip(),
                    "visibility": "visible",
                }
            )
        waiting = [s.question for s in row.scores if s.out_of and s.points is None]
        notes = [f"Not marked yet, and not in this score: {', '.join(waiting)}."] if waiting else []
        notes += row.notes if row.result else row.worries
        data = {"output": "\n".join(notes), "tests": tests} | ({} if tests else {"score": 0})
        path = out if single else out / Path(page_of(row)).stem / "results.json"
        write_whole(path, json.dumps(data, indent=1))
        if row.status != "ok":
            yield f"{row.student}: {row.status}."
    yield f"Wrote {out}."
