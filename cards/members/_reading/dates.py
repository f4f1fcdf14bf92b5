"""Reads a date. It never guesses which number is the day."""

import re
from datetime import date, timedelta
from functools import lru_cache

from dateutil import parser

from cards.members.record import folded

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_NEVER = {"", "never", "none", "na", "null", "nan", "nat", "jamais"}
_MONTHS = [
    "january janvier", "february fevrier", "march mars", "april avril", "may mai", "june juin",
    "july juillet", "august aout", "september septembre", "october octobre", "november novembre",
    "december decembre",
]  # fmt: skip
_TIME = re.compile(r"[T ,]+\d\d?:\d\d.*", re.IGNORECASE)
_FILLERS = re.compile(r"le|er|[a-z]+di|dimanche|(tue|wed|thu)[a-z]*", re.IGNORECASE)


class _Words(parser.parserinfo):
    """Teaches dateutil French, any abbreviation of a month, and a fixed century."""

    def month(self, name: str) -> int | None:
        start = f" {folded(name)}"
        found = [number for number, names in enumerate(_MONTHS, 1) if start in f" {names}"]
        return found[0] if len(found) == 1 else None

    def jump(self, name: str) -> bool:
        return super().jump(name) or bool(_FILLERS.fullmatch(name))

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year > 99 else 1969 + (year - 69) % 100


_WORDS = _Words()


def date_in(text: str, order: str) -> date | None:
    """Raises ValueError unless `text` is a date in this order, or in one that it makes plain."""
    if folded(text) in _NEVER and "#" not in text:  # Excel shows ### for a date that does not fit
        return None
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", _TIME.sub("", text[:100]))
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):  # a spreadsheet's count of days
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    named = any(map(_WORDS.month, re.findall(r"[^\W\d]+", text)))
    if re.match(r"\D*\d{4}", text):
        return _parsed(text, "yd" if named else "ymd")
    if not named and order == "ymd" and "-" not in text:  # 96-07-01 is written, but not 96/07/01
        raise ValueError(text)
    return _parsed(text, "dy" if named else order)


@lru_cache(2**16)
def _parsed(text: str, order: str) -> date:
    """`order` is that of the numbers. Dateutil would try others, or fill in what is missing."""
    spaced = re.sub(r"\W+", " ", text)
    numbers = re.findall(r"\d+", text)
    day = parser.parse(spaced, _WORDS, dayfirst=order[0] == "d", yearfirst=order[0] == "y")
    written = dict(zip(order, numbers, strict=True))
    found = {"d": day.day, "m": day.month, "y": day.year % 100}
    if len(written["y"]) not in (2, 4) or any(int(n) % 100 != found[f] for f, n in written.items()):
        raise ValueError(text)
    return day.date().replace(year=int(written["y"]) if len(written["y"]) == 4 else day.year)
