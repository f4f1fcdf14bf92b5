"""Reads dates and amounts, and settles how a column writes them.

3/4/1996 and 1,250 each have two meanings, and nothing here guesses which is meant.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from babel import Locale
from babel.numbers import parse_decimal
from dateutil import parser

from cards.members.record import folded

MARKS = {".": "with a decimal point", ",": "with a decimal comma"}
_LOCALES = {".": Locale("en"), ",": Locale("de")}
_PLAIN = re.compile(r"[0-9]{1,15}[.,][0-9]{2}")
_CURRENCY = re.compile(r"(CA?D?|CAN)? ?\$ ?(CAD?|CAN)?|CAD|[€£]", re.IGNORECASE)
ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_NEVER = {"", "never", "none", "na", "null", "nan", "nat", "jamais"}
_MONTHS = [
    "january janvier", "february fevrier", "march mars", "april avril", "may mai", "june juin",
    "july juillet", "august aout", "september septembre", "october octobre", "november novembre",
    "december decembre",
]  # fmt: skip
_TIME = re.compile(r"[T ,]+\d\d?:\d\d.*", re.IGNORECASE)
_FILLERS = re.compile(r"le|er|[a-z]+di|dimanche|(tue|wed|thu)[a-z]*", re.IGNORECASE)


class ColumnStyle:
    """Reads a column's cells in the styles that all of them allow.

    `names` are the ways to write `noun`, and `read(text, style)` raises if one does not fit.
    `option` is the argument of `load` that states the style.
    """

    def __init__(
        self, noun: str, names: Mapping[str, str], read: Callable[[str, str], Any], option: str
    ) -> None:
        self._noun = noun
        self._names = names
        self._read = cache(read)
        self._option = option
        self.allowed = list(names)
        self._stated = False

    def settle(self, texts: Collection[str], chosen: str | None) -> None:
        """Keep just the style that was `chosen`, or else those that every cell allows."""

        def allows(style: str) -> bool:
            return all(self.meanings(t, [style]) or not self.meanings(t) for t in texts)

        self._stated = chosen is not None
        self.allowed = [chosen] if chosen else list(filter(allows, self._names))

    def meanings(self, text: str, styles: Iterable[str] = ()) -> dict[str, Any]:
        """What `text` means in each of these styles, or in all, where it means anything."""
        found = {}
        for style in styles or self._names:
            with suppress(ValueError, ArithmeticError):
                found[style] = self._read(text, style)
        return found

    def value(self, text: str) -> Any:
        """Return the one meaning of `text`. Raise ValueError if it has none, or several."""
        options = self.meanings(text, self.allowed)
        if not options and self._stated and self.meanings(text):
            (style,) = self.allowed
            words = self._names[style]
            raise ValueError(f"is not written {words}, as {self._option}={style!r} says")
        if not options:
            raise ValueError(f"is not {self._noun}")
        if len(set(options.values())) == 1:
            return options.popitem()[1]
        either = " or ".join(f"{value} ({self._names[style]})" for style, value in options.items())
        why = "mixes the styles; write it all in one"
        if self.allowed:
            why = f"does not settle it; to choose, pass {self._option}="
            why += " or ".join(map(repr, options))
        raise ValueError(f"could be {either}, and the rest of the column {why}")


def plain_amounts(texts: Iterable[str]) -> set[str]:
    """Return the texts like 12.50 or 12,50, which have one meaning and need no library."""
    return set(filter(_PLAIN.fullmatch, texts))


def amount_in(text: str, mark: str) -> Decimal:
    """Read whole cents, written with this decimal mark, or raise ValueError."""
    bare = re.sub(r"[\s'’]", "", _CURRENCY.sub("", text, count=1)).removeprefix("+")
    if bare in ("", "-", "–"):  # how an accountant writes zero
        return Decimal(0)
    if re.search(rf"^[+-]|_|[{mark}].*[{mark}]", bare):  # which Babel would let through
        raise ValueError(text)
    amount = parse_decimal(bare.removesuffix(mark), _LOCALES[mark], strict=True)
    if abs(amount - round(amount, 2)) >= Decimal("1e-6"):  # but allow a float's 19.989999999998
        raise ValueError(text)
    return round(amount, 2)


def sign_aware(texts: Iterable[str]) -> Callable[[str, str], Decimal]:
    """Return an `amount_in` that takes a leading $ as a sign of a decimal point.

    In French the sign comes last, so $1,250 is over a thousand. $2.000 may yield to a $2,50.
    """
    signed = [text for text in texts if text.startswith("$")]
    english = {}
    for text in signed:
        with suppress(ValueError, ArithmeticError):
            english[text] = amount_in(text, ".")
    if len(english) < len(signed):
        english = {text: amount for text, amount in english.items() if "," in text}

    def read(text: str, mark: str) -> Decimal:
        amount = amount_in(text, mark)
        if amount != english.get(text, amount):
            raise ValueError(text)
        return amount

    return read


class _DateWords(parser.parserinfo):
    """Teaches dateutil French, any abbreviation of a month, and a fixed century."""

    def month(self, name: str) -> int | None:
        start = f" {folded(name)}"
        found = [number for number, names in enumerate(_MONTHS, 1) if start in f" {names}"]
        return found[0] if len(found) == 1 else None

    def jump(self, name: str) -> bool:
        return super().jump(name) or bool(_FILLERS.fullmatch(name))

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year > 99 else 1969 + (year - 69) % 100


_WORDS = _DateWords()


def date_in(text: str, order: str) -> date | None:
    """Read a date in this order, or in one that `text` makes plain, or raise ValueError."""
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
    """Read a date whose numbers are in `order`. Dateutil alone would try others, or fill gaps."""
    spaced = re.sub(r"\W+", " ", text)
    numbers = re.findall(r"\d+", text)
    day = parser.parse(spaced, _WORDS, dayfirst=order[0] == "d", yearfirst=order[0] == "y")
    written = dict(zip(order, numbers, strict=True))
    found = {"d": day.day, "m": day.month, "y": day.year % 100}
    if len(written["y"]) not in (2, 4) or any(int(n) % 100 != found[f] for f, n in written.items()):
        raise ValueError(text)
    return day.date().replace(year=int(written["y"]) if len(written["y"]) == 4 else day.year)
