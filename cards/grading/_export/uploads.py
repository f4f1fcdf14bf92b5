"""Writes the sheet to upload. It holds one column of marks, and only the students who have one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from cards._support import write_sheet
from cards.grading._book import Gradebook, Row, figure, standing_key, typed
from cards.grading._platforms import (
    NUMBER,
    Doubt,
    Match,
    Person,
    Platform,
    Roster,
    Standing,
    Upload,
)


def write_upload(
    book: Gradebook, upload: Upload, work: list[Row], automatic: bool, out: Path
) -> list[str]:
    """Returns a line for whatever a person should know."""
    work, roster = [row for row in work if not row.is_missing], Roster(upload.sheet.people)
    by_path = roster.match([row.owner for row in work], strict=True)
    said, claims, lines = [], defaultdict[Person, list[Row]](list), [upload.header]
    for row in work:
        match = _match(row, by_path[row.owner], roster)
        for person in match.people:
            claims[person].append(row)
        if not match.people:
            why = row.unsettled or (match.doubt or Doubt.NOT_LISTED).words
            said.append(f"Unmatched: {row.student} ({row.handin.upload.file}). {why}")
    namesakes = Counter(person.name for person in upload.sheet.people)
    for person, cells in upload.sheet.people.items():
        name = typed(person) if namesakes[person.name] > 1 else person.name
        old, standing = cells[upload.column].strip(), upload.sheet.standings.get(person, Standing())
        if why := _why_not(claims[person], old, standing, automatic):
            said.append(f"Left as it was: {name} ({why}).")
            continue
        (row,) = claims[person]
        mark, remarks = _mark(upload, row, automatic)
        if _is_mark(old) and _number(old) != float(mark):
            said.append(f"Replaced: {name} had {old}, and now has {mark}.")
        lines.append(upload.line(cells, mark.replace(".", ",") if "," in upload.out_of else mark))
        recorded = Standing(**book.record.standings.get(standing_key(row), {}))
        remarks += _about(standing, is_known=recorded.seconds_late == standing.seconds_late)
        remarks += [words for words in row.concerns if words != row.unsettled]
        if remarks:
            said.append(f"Filled in, but worth a look: {name}. {' '.join(dict.fromkeys(remarks))}")
    write_sheet(out, lines, numbers=True)
    scale = f", out of {top:g}" if (top := _number(upload.out_of)) else ", not scaled"
    return [
        *said,
        f"Wrote {out}, with {len(lines) - 1} of {len(upload.sheet.people)} marks{scale}.",
    ]


def _match(row: Row, by_path: Match, roster: Roster) -> Match:
    """The sheet may show which of two ids is real. It settles no other doubt."""
    if row.doubt:
        return by_path if row.doubt == Doubt.TWO_READINGS else Match(doubt=row.doubt)
    if row.person.key == row.owner.key and not row.is_shared:
        return by_path
    is_own = row.owner.platform == roster.platform and not (row.is_shared or row.is_given)
    if is_own and len(by_path.people) == 1:
        return by_path
    if is_own and by_path.doubt == Doubt.NOT_LISTED and roster.platform != Platform.BRIGHTSPACE:
        return by_path  # its id is not in the sheet, so a namesake there is somebody else
    found = roster.find(row.person)
    return Match(tuple(found)) if len(found) < 2 else Match(doubt=Doubt.NAMESAKES)


def _why_not(rows: list[Row], old: str, standing: Standing, automatic: bool) -> str:
    if len(rows) != 1:
        return "has several submissions" if rows else "handed in nothing"
    if holds := [words for words in rows[0].held_by(automatic) if words != rows[0].unsettled]:
        return " ".join(holds).rstrip(".")
    if rows[0].total(automatic) is None:
        return "to mark" if rows[0].result else rows[0].status
    if standing.is_locked:
        return "the grade is locked in Moodle"
    is_waiting = old.startswith(("Needs Grading", "In Progress"))  # as Blackboard puts it
    return "" if not old or _is_mark(old) or is_waiting else f"the sheet says {old[:20]}"


def _mark(upload: Upload, row: Row, automatic: bool) -> tuple[str, list[str]]:
    points, top = row.total(automatic) or 0, _number(upload.out_of)
    points = points * top / (row.maximum(automatic) or 1) if top else points
    if upload.is_capped and points > top:
        return figure(top), [f"Moodle takes no more than the maximum, so {figure(points)} was cut."]
    return figure(points), []


def _about(standing: Standing, is_known: bool) -> Iterator[str]:
    if standing.is_draft:
        yield "Moodle holds this as a draft."
    if standing.seconds_late:
        advice = "" if is_known else " For a penalty, give this worksheet with --roster."
        yield f"It was {timedelta(seconds=standing.seconds_late)} late.{advice}"
    if standing.unusual:
        yield f"Moodle says: {standing.unusual}."


def _is_mark(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def _number(cell: str) -> float:
    return float(cell.replace(",", ".") or 0)
