"""Moodle: NAME_NUMBER_assignsubmission_KIND, and a worksheet whose headings are translated."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cards._support import Verbatim, from_text
from cards.course import CourseError
from cards.members import folded
from .identity import Claim, Entry, Owner, Person, Platform
from .sheet import NUMBER, Cells, ClassSheet, Standing, Upload

_ENTRY = re.compile(r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_.*)?")
_PARTICIPANT = re.compile(r"\s*(\D+?)\s*(\d+)\s*")
_NO = {"no", "nein", "non", "nao", "nee", "nie", "ne", "nej", "nei", "ei", "нет", "否", "いいえ"}
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


def claims(entries: Sequence[Entry]) -> dict[str, Claim]:
    """The number is a participant's or a team's. Only the worksheet can say which."""
    found = {}
    for match in filter(None, (_ENTRY.fullmatch(entry.name) for entry in entries)):
        name, id = match["name"], match["id"] or ""
        owner = Owner(f"moodle:{id or name}", name, Platform.MOODLE, id)
        found[match.string] = Claim(owner, is_work=match["kind"] == "file")
    return found


def made(sheet: ClassSheet) -> bool:
    """In any language, rows begin "Participant 123". A plain sheet has fewer columns."""
    is_wide = sheet.places(["identifier"]) or (len(sheet.header) > 5 and _top(sheet) is not None)
    return bool(is_wide and _participants(sheet))


def _identifier(sheet: ClassSheet) -> int:
    filled = (n for n, heading in enumerate(sheet.header) if heading)
    return next(iter(sheet.places(["identifier"])), next(filled, 0))


def _participants(sheet: ClassSheet) -> list[tuple[int, Cells, str]]:
    """Each with its row's number and its id. A row of totals or notes is not one."""
    place = _identifier(sheet)
    rows = [(n, c, match) for n, c in sheet.rows if (match := _PARTICIPANT.fullmatch(c[place]))]
    words = Counter(folded(match[1]) for _, _, match in rows).most_common(1)
    return [(n, cells, match[2]) for n, cells, match in rows if folded(match[1]) == words[0][0]]


def _top(sheet: ClassSheet) -> int | None:
    """The column of the maximum grade, which is one number all the way down."""
    rows = [cells for _, cells, _ in _participants(sheet)]
    columns = sheet.places(["maximumgrade"]) or range(len(sheet.header))
    values = {n: {cells[n].strip() for cells in rows} for n in columns}
    constant = [n for n, each in values.items() if len(each) == 1 and NUMBER.fullmatch(min(each))]
    return max(constant, default=None)


def people(sheet: ClassSheet) -> Iterator[tuple[int, Cells, Person]]:
    rows, start = _participants(sheet), _identifier(sheet) + 1
    if not rows:
        message = f'{sheet.path}: not a Moodle worksheet, whose rows begin "Participant 123"'
        raise CourseError(message)
    if sheet.places(["identifier"]):
        names, groups = sheet.places(["fullname"]), sheet.places(["group"])
        ids = sheet.places(["emailaddress", "idnumber", "username"])
    else:  # the order is the same in any language: name, address, status, group, grade, maximum
        about = range(start, (_top(sheet) or start) - 1)
        ids = [n for n in about if "@" in rows[0][1][n]]
        names, groups = list(about[:1]), [n for n in about[2:][-1:] if n not in ids]
    for number, cells, id in rows:
        name = "".join(from_text(cells[n].strip()) for n in names) or cells[start - 1].strip()
        also = tuple(filter(None, (cells[n].strip() for n in [start - 1, *ids])))
        group = "".join(cells[n].strip() for n in groups)
        key = f"roster:{id if len(also) < 2 else also[1]}"  # the number is new in each assignment
        yield number, cells, Person(key, name, Platform.MOODLE, id, also, group)


def standings(sheet: ClassSheet) -> dict[Person, Standing]:
    top, english = _top(sheet), sheet.places(["identifier"])
    after_top = [top + 1] if top and top + 1 < len(sheet.header) else []
    locks = sheet.places(["gradecanbechanged"]) if english else after_top
    status = sheet.places(["status", "statut", "estado", "stato"])[:1]
    said = {p: "".join(cells[n] for n in status).strip(" -") for p, cells in sheet.people.items()}
    counts = Counter(said.values())
    usual = max(counts.values())
    return {
        person: Standing(
            is_draft=said[person].startswith(("Draft", "Reopened")),
            is_locked=any(folded(cells[n]) in _NO for n in locks),
            seconds_late=_lateness(said[person]),
            unusual="" if english or counts[said[person]] == usual else said[person],
        )
        for person, cells in sheet.people.items()
    }


def _lateness(status: str) -> int:
    late = "".join(part for part in status.split(" - ") if part.strip().endswith(" late"))
    spans = re.findall(rf"(\d{{1,4}}) ({'|'.join(_SECONDS)})", late)
    return sum(int(count) * _SECONDS[unit] for count, unit in spans)


def upload(sheet: ClassSheet, wanted: str | None) -> Upload:
    """The import reads the grade and the comment, so the comment goes back exactly as it came."""
    if (top := _top(sheet)) is None:
        message = f"{sheet.path}: has no maximum grade; the assignment must be marked in points"
        raise CourseError(message)
    usual = sheet.places(["grade"]) or [top - 1]
    options = [n for n in range(len(sheet.header)) if n != top] if wanted else usual
    column = sheet.column({n: sheet.header[n] for n in options}, wanted)
    comments = sheet.places(["feedbackcomments"]) or [len(sheet.header) - 1]

    def line(cells: Cells, mark: str) -> list[str]:
        kept = [Verbatim(c) if n in comments else from_text(c.strip()) for n, c in enumerate(cells)]
        return [*kept[:column], mark, *kept[column + 1 : len(sheet.header)]]

    out_of = next(iter(sheet.people.values()))[top].strip()
    return Upload(sheet, column, out_of, sheet.header, line, is_capped=True)
