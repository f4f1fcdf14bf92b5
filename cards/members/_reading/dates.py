"""Reads a date. It never guesses which number is the day."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from cards.members.record import folded

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_NEVER = {"", "never", "none", "na", "null", "nan", "nat", "jamais"}
_MONTHS = [
    "january janvier", "february fevrier", "march mars", "april avril", "may mai", "june juin",
    "july juillet", "august aout", "september septembre", "october octobre", "november novembre",
    "december decembre",
]  # fmt: skip
_FILLERS = re.compile(r"\W|le|er|[a-z]+di|dimanche|tues|weds|thurs?", re.IGNORECASE)


class _Words(parser.parserinfo):
    """Teaches dateutil French, and has it refuse a date with a part missing."""

    def month(self, name: str) -> int | None:
        start = f" {folded(name)}"
        found = [number for number, names in enumerate(_MONTHS, 1) if start in f" {names}"]
        return found[0] if len(found) == 1 and len(start) > 3 else None

    def jump(self, name: str) -> bool:
        return super().jump(name) or bool(_FILLERS.fullmatch(name))

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified or year > 99 else 1969 + (year - 69) % 100

    def validate(self, res: Any) -> bool:
        return None not in (res.year, res.month, res.day) and super().validate(res)


_WORDS = _Words()


def date_in(text: str, order: str) -> date | None:
    """Raises ValueError unless `text` is a date in this order, or in one that it makes plain."""
    if folded(text) in _NEVER and "#" not in text:  # Excel shows ### for a date that does not fit
        return None
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):  # a spreadsheet's count of days
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    numbers = re.findall(r"\d+", text[:100])
    year_first = numbers and len(numbers[0]) in (4, 8)
    if year_first or any(map(_WORDS.month, re.findall(r"[^\W\d]+", text[:100]))):
        return _parsed(text, "mdy")
    day = _parsed(text, order)
    fields = {"d": day.day, "m": day.month, "y": day.year % 100}
    # Where the order does not fit, dateutil tries another.
    as_asked = [fields[letter] for letter in order] == [int(n) % 100 for n in numbers[:3]]
    if not as_asked or (order == "ymd" and not re.search(r"-\s*\d+\s*-", text)):  # never 96/07/01
        raise ValueError(text)
    return day


@lru_cache(2**16)
def _parsed(text: str, order: str) -> date:
    day, year = order == "dmy", order == "ymd"
    spaced = re.sub(r",|(?<!:\d\d)\.", " ", text[:100])  # or 18,1996 would be one number
    return parser.parse(spaced, _WORDS, ignoretz=True, dayfirst=day, yearfirst=year).date()
