"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, with a receipt for each attempt."""

import re
from dataclasses import replace

from course_engine.platforms.class_sheet import Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Doubt, Owner, Platform
from course_engine.platforms.reader import (
    LONGEST_NAME,
    Attribution,
    Folder,
    PlatformReader,
    SheetFormat,
)

_ID_HEADINGS = ["username"]
# The head is the assignment's title and the username.
_ENTRY = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)(?P<rest>[_.].*)"
)
_RECEIPT = re.compile(r"\W*[^:\n]{1,20}: *(?P<name>.*?) *\((?P<user>[^()\n]+)\)")
_COLUMN = re.compile(r"(?P<title>.*?) *(?:\[[^]\d]*(?P<most>\d+(?:[.,]\d+)?)[^]]*\])? *\|\d+")
_NO_MARK = ("needs grading", "needs marking", "ready to grade", "ready to mark", "in progress")


def _find_owners(folder: Folder) -> dict[str, Attribution]:
    matches = {}
    receipts = {}
    for entry in folder.entries:
        match = _ENTRY.fullmatch(entry.name[:LONGEST_NAME])
        if not match:
            continue
        matches[entry.name] = match
        receipt = _RECEIPT.match(entry.text[:LONGEST_NAME]) if match["rest"] == ".txt" else None
        if receipt and match["head"].endswith(f"_{receipt['user']}"):
            receipts[match["head"]] = receipt
    titles = {head.removesuffix(receipt["user"]) for head, receipt in receipts.items()}
    found = {}
    for name, match in matches.items():
        receipt = receipts.get(match["head"])
        owner = _owner(match, receipt["name"] if receipt else "", titles)
        found[name] = Attribution(owner, is_work=match["rest"] != ".txt")
    return found


def _owner(match: re.Match[str], full_name: str, titles: set[str]) -> Owner:
    user, *others = _usernames(match["head"], titles)
    time = f"{match['day']}T{match['time'].replace('-', ':')}"
    owner = Owner(
        key=f"blackboard:{user}",
        student=full_name or user,
        platform=Platform.BLACKBOARD,
        id=user,
        attempt=int(re.sub(r"\D", "", time)),
        at=time,
    )
    if not others:
        return owner
    readings = tuple((each, each) for each in others)
    key = f"blackboard:{match['head']}"
    return replace(owner, key=key, doubt=Doubt.TWO_READINGS, readings=readings)


def _usernames(head: str, titles: set[str]) -> list[str]:
    """Return the usernames that `head` could end in, shortest first.

    A title and a username may both have underscores. A receipt shows where the title ends.
    """
    known = [head.removeprefix(title) for title in sorted(titles) if head.startswith(title)]
    if known:
        return [known[-1]]
    endings = [head[underscore.end() :] for underscore in re.finditer("_(?=.)", head)]
    return endings[::-1]


def _recognises(sheet: ClassSheet) -> bool:
    has_own_heading = sheet.has("lastaccess", "availability")
    has_numbered_column = any(map(_COLUMN.match, sheet.header))
    return sheet.has(*_ID_HEADINGS) and (has_own_heading or has_numbered_column)


def _plan_upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    """Send back the names and one column, whose heading ends in the number that identifies it."""
    matches = sheet.headings_matching(_COLUMN)
    titles = {n: match["title"] for n, match in matches.items()}
    assignments = {n: t for n, t in titles.items() if t not in ("Total", "Weighted Total")}
    column = sheet.column(assignments, wanted)
    kept = sheet.columns_headed("lastname", "firstname", *_ID_HEADINGS)

    def line(cells: Cells, mark: str) -> list[str]:
        return [*(cells[n].strip() for n in kept), mark]

    return UploadSheet(
        sheet=sheet,
        column=column,
        out_of=matches[column]["most"] or "",
        header=line(sheet.header, sheet.header[column]),
        line=line,
        no_mark=_NO_MARK,
    )


READER = PlatformReader(
    name=Platform.BLACKBOARD,
    find_owners=_find_owners,
    metadata_files=r"_attempt_[\d-]+\.txt$",
    gives_times=True,
    has_own_numbers=False,
    has_lasting_ids=True,
    sheet=SheetFormat(
        description="Blackboard's Grade Center.",
        recognises=_recognises,
        plan_upload=_plan_upload,
        id_headings=_ID_HEADINGS,
        required_columns="a Username column",
    ),
)
