"""Reads a column of dates, however they are written. It never guesses which number is the day."""

import re
from contextlib import suppress
from datetime import date, timedelta

from cards.members.record import folded

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MONTHS = [
    "january janvier", "february fevrier", "march mars", "april avril", "may mai", "june juin",
    "july juillet", "august aout", "september septembre", "october octobre", "november novembre",
    "december decembre",
]  # fmt: skip
_TIME = re.compile(r"[T ,]+\d\d?:\d\d(:\d\d(\.\d+)?)? ?([AP]\.?M\.?|Z|UTC|[+-]\d\d:?\d\d)?$", re.I)
_WEEKDAY = re.compile(r"^((mon|tue|wed|thu|fri|sat|sun)[a-z]*|[a-z]+di|dimanche)\b", re.I)
_NONE = {"", "never", "none", "na", "null", "nan", "nat", "jamais"}


def readings(text: str) -> dict[str, date | None]:
    """The date that `text` means, under each order in which it means one."""
    if folded(text) in _NONE and "#" not in text:  # Excel shows ### for a date that does not fit
        return dict.fromkeys(ORDERS)
    text = _WEEKDAY.sub("", _TIME.sub("", text))
    text = re.sub(r"(?<=\d)(st|nd|rd|th|er)\b|\b(of|le)\b", "", text, flags=re.I)
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):  # a spreadsheet's count of days
        return dict.fromkeys(ORDERS, date(1899, 12, 30) + timedelta(int(text[:5])))
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    if len(parts) != 3:
        return {}
    if len(parts[0]) == 4 and parts[0].isdecimal():
        certain = "ymd"
    else:
        certain = "mdy" if parts[0].isalpha() else "dmy" if parts[1].isalpha() else ""
    found: dict[str, date | None] = {}
    for order in ORDERS:
        if certain or order != "ymd" or "-" in text:  # 96-07-01 is written, but not 96/07/01
            with suppress(ValueError):
                found[order] = _date(**dict(zip(certain or order, parts, strict=True)))
    return found


def _date(d: str, m: str, y: str) -> date:
    if m.isalpha():
        word = folded(m)
        (month,) = (n for n, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}")
    else:
        month = int(m[:3])
    if len(y) not in (2, 4) or len(d) > 2:
        raise ValueError
    century = 0 if len(y) == 4 else 1900 if int(y) >= 69 else 2000
    return date(century + int(y), month, int(d))
