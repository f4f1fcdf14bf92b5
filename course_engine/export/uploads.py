"""Writes the sheet to upload. It holds one column of marks, and only the students who have one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from course_engine.export.selection import Export
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.late_penalty import standing_of
from course_engine.gradebook.problems import ProblemKind
from course_engine.gradebook.rows import Row, format_points
from course_engine.gradebook.teams import name_with_id
from course_engine.platforms.class_sheet import NUMBER, Standing, UploadSheet
from course_engine.platforms.identity import Doubt, Person, Platform
from course_engine.platforms.roster import Match, Roster
from course_engine.platforms.table import reader_of
from course_engine.support.sheets import write_sheet

_ONE_MARK_FOR_ALL = (
    "the members of this group do not all have the same mark, and Canvas would give them all one; "
    'tick "Assign Grades to Each Student Individually" in the assignment, then add --individually'
)
_LATE_POLICY = (
    'These marks already have the late penalty, so "Automatically apply deduction to late '
    "submissions\" must be off in Canvas's own late policy, or it will deduct again."
)


@dataclass
class _Cell:
    """One student's place in the sheet: the row and mark that go there, or why none does."""

    rows: list[Row] = field(default_factory=list)
    mark: str = ""
    why_not: str = ""
    remarks: list[str] = field(default_factory=list)


def write_upload(
    book: Gradebook,
    upload: UploadSheet,
    work: list[Row],
    automatic: bool,
    individually: bool,
    out: Path,
) -> Export:
    """Write the sheet. `individually` says that Canvas marks a group's members one by one."""
    work = [row for row in work if not row.is_missing or row.has_mark(automatic)]
    cells, notices = _match_rows(work, Roster(upload.sheet.people))
    for person, cell in cells.items():
        _fill(book, upload, person, cell, automatic)
    if upload.sheet.platform == Platform.CANVAS and not individually:
        _leave_out_uneven_groups(list(cells.values()))
    namesakes = Counter(person.name for person in upload.sheet.people)
    lines = [upload.header]
    sent = []
    for person, cell in cells.items():
        name = name_with_id(person) if namesakes[person.name] > 1 else person.name
        if cell.why_not:
            notices.append(f"Left as it was: {name} ({cell.why_not}).")
            continue
        old = _old_mark(upload, person)
        if NUMBER.fullmatch(old) and _number(old) != float(cell.mark):
            notices.append(f"Replaced: {name} had {old}, and now has {cell.mark}.")
        if cell.remarks:
            notices.append(
                f"Filled in, but worth a look: {name}. {' '.join(dict.fromkeys(cell.remarks))}"
            )
        mark = cell.mark.replace(".", ",") if "," in upload.out_of else cell.mark
        lines.append(upload.line(upload.sheet.people[person], mark))
        sent += cell.rows
    write_sheet(out, lines, numbers=True)
    if upload.sheet.platform == Platform.CANVAS and any(row.policy.penalty for row in sent):
        notices.append(_LATE_POLICY)
    is_strange = any(row.work for row in work) and not any(c.rows for c in cells.values())
    if is_strange and upload.sheet.platform == Platform.MOODLE:
        notices.append(
            "Moodle's numbers are new in each assignment. Is this another one's worksheet?"
        )
    if not sent and any(row.result and row.total(automatic) is None for row in work):
        notices.append("Mark the written answers with `cards mark`, or give --automatic.")
    scale = f", out of {top:g}" if (top := _number(upload.out_of)) else ", not scaled"
    notices.append(f"Wrote {out}, with {len(sent)} of {len(cells)} marks{scale}.")
    return Export(notices, sent)


def _match_rows(work: list[Row], roster: Roster) -> tuple[dict[Person, _Cell], list[str]]:
    """Return each person of the sheet with their rows, and a line for each row that has nobody."""
    by_path = roster.match([row.owner for row in work if not row.is_missing], strict=True)
    cells = {person: _Cell() for person in roster.people}
    notices = []
    for row in work:
        match = _match(row, by_path.get(row.owner), roster)
        for person in (person for person in match.people if person in cells):
            cells[person].rows.append(row)
        if not match.people:
            doubts = [str(problem) for problem in row.problems if problem.kind == ProblemKind.OWNER]
            why = " ".join(doubts) or (match.doubt or Doubt.NOT_LISTED).words
            notices.append(
                f"Unmatched: {row.student} ({row.handin.upload.file or 'no file'}). {why}"
            )
    return cells, notices


def _match(row: Row, by_path: Match | None, roster: Roster) -> Match:
    """Return the row's person in the sheet. That settles no doubt, except which id is real."""
    if by_path and row.doubt:
        return by_path if row.doubt == Doubt.TWO_READINGS else Match(doubt=row.doubt)
    if by_path and row.person.key == row.owner.key and not row.is_shared:
        return by_path
    if by_path and row.owner.platform == roster.platform and not (row.is_shared or row.is_given):
        # If its id is not in the sheet, a namesake there is somebody else.
        has_same_ids = reader_of(roster.platform).sheet_has_download_ids
        is_absent = by_path.doubt == Doubt.NOT_LISTED and has_same_ids
        if len(by_path.people) == 1 or is_absent:
            return by_path
    found = roster.find(row.person)
    return Match(tuple(found)) if len(found) < 2 else Match(doubt=Doubt.NAMESAKES)


def _fill(
    book: Gradebook, upload: UploadSheet, person: Person, cell: _Cell, automatic: bool
) -> None:
    if len(cell.rows) != 1:
        cell.why_not = "has several submissions" if cell.rows else "handed in nothing"
        return
    (row,) = cell.rows
    standing = upload.sheet.standings.get(person, Standing())
    old = _old_mark(upload, person)
    holds = [str(each) for each in row.held_by(automatic) if each.kind != ProblemKind.OWNER]
    total = row.total(automatic)
    if holds:
        cell.why_not = " ".join(holds).rstrip(".")
    elif total is None:
        cell.why_not = "to mark" if row.result else row.status
    elif standing.is_locked:
        cell.why_not = "the grade is locked in Moodle"
    elif _has_another_time(book, row, standing):
        cell.why_not = (
            "the worksheet's lateness is not what was recorded; grade any new work, "
            "and give this worksheet with --roster"
        )
    elif old and not NUMBER.fullmatch(old) and not old.casefold().startswith(upload.no_mark):
        cell.why_not = f"the sheet says {old[:20]}"
    else:
        top = _number(upload.out_of)
        points = total * top / (row.maximum(automatic) or 1) if top else total
        cell.mark = format_points(min(points, top) if upload.is_capped else points)
        cell.remarks = list(_remarks(row, standing, is_scaled=bool(top)))
        if upload.is_capped and points > top:
            cut = f"Moodle takes no more than the maximum, so {format_points(points)} was cut."
            cell.remarks.insert(0, cut)


def _has_another_time(book: Gradebook, row: Row, standing: Standing) -> bool:
    """Return whether the penalty rests on an older worksheet than this one."""
    recorded = standing_of(book.record, row)
    if not (recorded and row.policy.deadline and book.policy.percent_a_day) or row.is_shared:
        return False
    if standing.is_translated:
        return bool(recorded.submitted) and recorded.submitted != standing.submitted
    return recorded.seconds_late != standing.seconds_late


def _remarks(row: Row, standing: Standing, is_scaled: bool) -> Iterator[str]:
    if standing.is_draft:
        yield "Moodle holds this as a draft."
    if standing.seconds_late:
        yield f"It was {timedelta(seconds=standing.seconds_late)} late."
    if standing.unusual:
        yield f"Moodle says: {standing.unusual}."
    if row.has(ProblemKind.NOT_ASKED) and not is_scaled:
        yield f"It is out of {format_points(row.maximum())}, since a question was not in this copy."
    yield from (str(each) for each in row.concerns if each.kind != ProblemKind.OWNER)


def _leave_out_uneven_groups(cells: list[_Cell]) -> None:
    """Leave out each group whose members' marks differ, if Canvas would give them all one.

    Canvas names a download for a group only if it is set to do that.
    """
    placed = [(cell, row) for cell in cells for row in cell.rows]
    as_one = {
        _group(row)
        for _, row in placed
        if row.owner.platform == Platform.CANVAS and row.is_shared and row.team == row.owner.key
    }
    groups = defaultdict(list)
    for cell, row in placed:
        if _group(row) in as_one:
            groups[_group(row)].append(cell)
    for members in groups.values():
        if len({cell.mark for cell in members}) > 1:
            for cell in members:
                cell.why_not = cell.why_not or _ONE_MARK_FOR_ALL


def _group(row: Row) -> str:
    return row.person.group.casefold() or row.person.key


def _old_mark(upload: UploadSheet, person: Person) -> str:
    """Return what the sheet has for this student. Moodle's gradebook writes a dash for nothing."""
    text = upload.sheet.people[person][upload.column].strip()
    return "" if text == "-" else text


def _number(cell: str) -> float:
    return float(cell.replace(",", ".") or 0)
