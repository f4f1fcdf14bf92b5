"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, with a receipt for each attempt."""

import re
from collections.abc import Sequence
from dataclasses import replace

from course_engine.platforms.class_sheet import Cells, ClassSheet, UploadSheet
from course_engine.platforms.identity import Claim, Doubt, FolderEntry, Owner, Platform

IDS = ["username"]
NEEDS = "which has a Username column"
_ENTRY = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)(?P<rest>[_.].*)"
)
_RECEIPT = re.compile(r"\W*[^:\n]{1,20}: *(?P<name>.*?) *\((?P<user>[^()\n]+)\)")
_COLUMN = re.compile(r"(?P<title>.*?) *(?:\[[^]\d]*(?P<most>\d+(?:[.,]\d+)?)[^]]*\])? *\|\d+")
_NO_MARK = ("needs grading", "needs marking", "ready to grade", "ready to mark", "in progress")


def claims(entries: Sequence[FolderEntry]) -> dict[str, Claim]:
    matches = {e: match for e in entries if (match := _ENTRY.fullmatch(e.name[:400]))}
    receipts = {
        match["head"]: receipt
        for entry, match in matches.items()
        if match["rest"] == ".txt" and (receipt := _RECEIPT.match(entry.text[:400]))
        if match["head"].endswith(f"_{receipt['user']}")
    }
    titles = {head.removesuffix(receipt["user"]) for head, receipt in receipts.items()}
    found = {}
    for entry, match in matches.items():
        user, *others = _usernames(match["head"], titles)
        receipt = receipts.get(match["head"])
        at = f"{match['day']}T{match['time']}"
        name = receipt["name"] if receipt and receipt["name"] else user
        attempt = int(re.sub(r"\D", "", at))
        at = at[:11] + at[11:].replace("-", ":")
        owner = Owner(f"blackboard:{user}", name, Platform.BLACKBOARD, user, attempt=attempt, at=at)
        if others:
            readings = tuple((each, each) for each in others)
            key = f"blackboard:{match['head']}"
            owner = replace(owner, key=key, doubt=Doubt.TWO_READINGS, readings=readings)
        found[entry.name] = Claim(owner, is_work=match["rest"] != ".txt")
    return found


def _usernames(head: str, titles: set[str]) -> list[str]:
    """A title and a username may both have underscores. A receipt shows where the title ends."""
    known = [head.removeprefix(title) for title in sorted(titles) if head.startswith(title)]
    return known[-1:] or [head[at.end() :] for at in re.finditer("_(?=.)", head)][::-1]


def recognises_sheet(sheet: ClassSheet) -> bool:
    is_its = sheet.places(["lastaccess", "availability"]) or any(map(_COLUMN.match, sheet.header))
    return bool(sheet.places(IDS) and is_its)


def upload(sheet: ClassSheet, wanted: str | None) -> UploadSheet:
    """The number that ends a heading says which column it is."""
    matches = {n: m for n, text in enumerate(sheet.header) if (m := _COLUMN.fullmatch(text))}
    titles = {n: match["title"] for n, match in matches.items()}
    marked = {n: t for n, t in titles.items() if t not in ("Total", "Weighted Total")}
    column = sheet.column(marked, wanted)
    kept = sheet.places(["lastname", "firstname", *IDS])

    def line(cells: Cells, mark: str) -> list[str]:
        return [*(cells[n].strip() for n in kept), mark]

    header = line(sheet.header, sheet.header[column])
    return UploadSheet(sheet, column, matches[column]["most"] or "", header, line, no_mark=_NO_MARK)
