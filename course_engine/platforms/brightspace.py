"""Brightspace: "ID-NUMBER - NAME - TIME" for each attempt, as a folder or before a file's name."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dateutil.parser import parse

from course_engine.platforms.class_sheet import Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Claim, FolderEntry, Owner, Platform

IDS = ["orgdefinedid", "username"]
NEEDS = "which has an OrgDefinedId or a Username column"
_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>\w{3,9}\.? \d\d?, \d{4}|\d\d? \w{3,9},? \d{4}) "
    r"(?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?: - .+)?"
)
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(?: *<.*?(?:Max ?Points:(?P<most>[\d.,]+).*)?>)?", re.IGNORECASE
)
_END = "End-of-Line Indicator"


def claims(entries: Sequence[FolderEntry]) -> dict[str, Claim]:
    found = {}
    for match in filter(None, (_ENTRY.fullmatch(entry.name[:400]) for entry in entries)):
        attempt = 0
        at = ""
        with suppress(ValueError):  # a month in another language leaves the order unknown
            time = parse(f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}")
            attempt = int(f"{time:%Y%m%d%H%M%S}")
            at = time.isoformat()
        who = f"brightspace:{match['id']}", match["name"], Platform.BRIGHTSPACE, match["id"]
        found[match.string] = Claim(Owner(*who, attempt=attempt, at=at))
    return found | {"index.html": Claim(None)} if found else {}


def recognises_sheet(sheet: ClassSheet) -> bool:
    return bool(sheet.places(IDS) and sheet.places(["orgdefinedid", "endoflineindicator"]))


def upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    matches = {n: m for n, text in enumerate(sheet.header) if (m := _COLUMN.fullmatch(text))}
    column = sheet.column({n: match["title"] for n, match in matches.items()}, wanted)
    kept = sheet.places(IDS)

    def line(cells: Cells, mark: str) -> list[str]:
        return [*(cells[n].strip() for n in kept), mark, "#"]

    header = [*(sheet.header[n] for n in kept), sheet.header[column], _END]
    return UploadSheet(sheet, column, matches[column]["most"] or "", header, line)
