"""Reads a date and time that a platform has written out in its user's language."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from functools import cache

from course_engine.support.text import folded

_LANGUAGES = "de fr es it pt nl ca gl eu sv nb da fi et pl cs sk sl hr hu ro tr el ru uk he id"
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?::\d\d)?\s*(?:(?P<half>[ap])\.?\s?m\.?)?\s*(?:Uhr|h)?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/年년]\s*(\d\d?)\s*[-/月월]\s*(\d\d?)")
_UNREAD_HALVES = re.compile("午前|午後|上午|下午|오전|오후")


def parse_time(text: str) -> str:
    """Return the time in ISO 8601, or '' if there is any doubt about it.

    >>> parse_time("Freitag, 2. Oktober 2026, 09:41")
    '2026-10-02T09:41:00'
    >>> parse_time("02/10/2026 09:41")
    ''
    """
    text = text.strip()[-200:]
    clock = _CLOCK.search(text)
    if clock is None or _UNREAD_HALVES.search(text):
        return ""
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    if day := _year_month_day(text[: clock.start()]):
        with suppress(ValueError):
            return datetime(*day, hour, int(clock["minute"])).isoformat()
    return ""


def _year_month_day(text: str) -> tuple[int, int, int] | None:
    if numbers := _YEAR_FIRST.search(text):
        return int(numbers[1]), int(numbers[2]), int(numbers[3])
    years = re.findall(r"(?<!\d)\d{4}(?!\d)", text)
    days = re.findall(r"(?<!\d)\d\d?(?!\d)", text)
    words = [folded(word) for word in re.findall(r"[^\W\d]+", text)]
    months = _months_named(words, "en") or _months_named(words, _LANGUAGES)
    if len(years) == len(days) == len(months) == 1:
        return int(years[0]), months.pop(), int(days[0])
    return None


def _months_named(words: list[str], languages: str) -> set[int]:
    """Return each month that a word could name. Polish and Croatian differ on "listopada"."""
    names = _month_names(languages)
    return {month for word in words for month in names.get(word, ())}


@cache
def _month_names(languages: str) -> dict[str, set[int]]:
    from babel.dates import get_month_names

    found = defaultdict(set)
    for language in languages.split():
        forms = [get_month_names("wide", use, language) for use in ("format", "stand-alone")]
        for form in forms:
            for month, name in form.items():
                found[folded(re.split(r"[\s’']", name)[-1])].add(month)  # as in "d’octubre"
    return found
