"""Brightspace: "ID-NUMBER - NAME - TIME" for each attempt, as a folder or before a file's name."""

import re
from datetime import datetime

from course_engine.platforms.class_sheet import Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Owner, Platform
from course_engine.platforms.reader import (
    LONGEST_NAME,
    Attribution,
    Folder,
    PlatformReader,
    SheetFormat,
)

_ID_HEADINGS = ["orgdefinedid", "username"]
_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>\w{3,9}\.? \d\d?, \d{4}|\d\d? \w{3,9},? \d{4}) "
    r"(?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?: - .+)?"
)
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(?: *<.*?(?:Max ?Points:(?P<most>[\d.,]+).*)?>)?", re.IGNORECASE
)


def _find_owners(folder: Folder) -> dict[str, Attribution]:
    found = {}
    for entry in folder.entries:
        if match := _ENTRY.fullmatch(entry.name[:LONGEST_NAME]):
            time = _time_in(match)
            owner = Owner(
                key=f"brightspace:{match['id']}",
                student=match["name"],
                platform=Platform.BRIGHTSPACE,
                id=match["id"],
                attempt=int(f"{time:%Y%m%d%H%M%S}") if time else 0,
                at=time.isoformat() if time else "",
            )
            found[entry.name] = Attribution(owner)
    if found:
        found["index.html"] = Attribution(owner=None)
    return found


def _time_in(match: re.Match[str]) -> datetime | None:
    """Return when the work was handed in, or None if the month is in another language."""
    from dateutil.parser import parse

    try:
        return parse(f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}")
    except ValueError:
        return None


def _recognises(sheet: ClassSheet) -> bool:
    return sheet.has(*_ID_HEADINGS) and sheet.has("orgdefinedid", "endoflineindicator")


def _plan_upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    """Send back the ids, one column of points, and the mark that ends each line."""
    matches = sheet.headings_matching(_COLUMN)
    column = sheet.column({n: match["title"] for n, match in matches.items()}, wanted)
    kept = sheet.columns_headed(*_ID_HEADINGS)

    def line(cells: Cells, mark: str) -> list[str]:
        return [*(cells[n].strip() for n in kept), mark, "#"]

    return UploadSheet(
        sheet=sheet,
        column=column,
        out_of=matches[column]["most"] or "",
        header=[*(sheet.header[n] for n in kept), sheet.header[column], "End-of-Line Indicator"],
        line=line,
    )


READER = PlatformReader(
    name=Platform.BRIGHTSPACE,
    find_owners=_find_owners,
    gives_times=True,
    sheet_has_download_ids=False,
    sheet=SheetFormat(
        description="Brightspace's export of grades.",
        recognises=_recognises,
        plan_upload=_plan_upload,
        id_headings=_ID_HEADINGS,
        required_columns="an OrgDefinedId or a Username column",
    ),
)
