"""What the party knows about one member, and the two orders in which members are listed."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import Any

__all__ = ["Member", "folded"]

MOST_DIGITS = 15
_AMOUNT = re.compile(rf"[0-9]{{1,{MOST_DIGITS}}}(\.[0-9]{{0,2}}0*)?")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\ud800-\udfff]")
TEXT_FIELDS = ("surname", "given_names", "street", "city", "province", "postal_code")
_UNACCENTED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"})


class Key(tuple[str | int, ...]):
    """What members are compared by: a tuple, under a name that `counting` can watch."""

    __slots__ = ()


@lru_cache(10_000)
def folded(text: str) -> str:
    """`text` as a telephone book sees it: without accents, capitals, spaces or punctuation.

    >>> folded("Trois-Rivières") == folded("TROIS RIVIERES")
    True
    """
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_UNACCENTED)
    return "".join(letter for letter in letters if letter.isalnum())


def name_key(surname: str, given_names: str) -> Key:
    return Key((folded(surname), folded(given_names)))


def dollars(amount: Decimal | float | str) -> Decimal:
    """An exact amount of money.

    >>> dollars(0.1) + dollars("0.2")
    Decimal('0.30')
    """
    if not _AMOUNT.fullmatch(str(amount)):
        limits = f"from 0.00 up, with at most {MOST_DIGITS} digits of dollars"
        raise ValueError(f"{amount!r:.40} is not an amount in dollars and cents, {limits}")
    return Decimal(str(amount)).quantize(Decimal("0.01"))


@dataclass(frozen=True, repr=False)
class Member:
    """One member. `number` tells namesakes apart, and is 0 until a list gives one out."""

    surname: str
    given_names: str
    street: str = ""
    city: str = ""
    province: str = ""
    postal_code: str = ""
    last_fee: date | None = None
    total_donations: Decimal = Decimal(0)
    last_donation: Decimal = Decimal(0)
    number: int = 0

    def __post_init__(self) -> None:
        for field, check in CHECKS.items():
            object.__setattr__(self, field, check(getattr(self, field)))

    @cached_property
    def name(self) -> Key:
        """Equal for namesakes."""
        return name_key(self.surname, self.given_names)

    @cached_property
    def name_order(self) -> Key:
        """Sorts by surname, then given names, then number."""
        return Key((*self.name, self.number))

    @cached_property
    def city_order(self) -> Key:
        """Sorts by city, then province (there is more than one Windsor), then name."""
        return Key((folded(self.city), folded(self.province), *self.name_order))

    def __repr__(self) -> str:
        name = f"{self.given_names} {self.surname}".strip()
        return f"{name} ({self.city})" if self.city else name


def _tidy(field: str, text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{field} is text, not {text!r:.40}")
    tidy = " ".join(unicodedata.normalize("NFC", text.replace("\ufeff", "")).split())
    if len(tidy) > 500:
        raise ValueError(f"{field} is over 500 characters long")
    if not tidy.isprintable() and _CONTROL_CHARACTER.search(tidy):
        raise ValueError(f"{field} holds a control character")
    if field == "surname" and not tidy:
        raise ValueError("a member needs a surname")
    return tidy


def _day(day: object) -> date | None:
    if not isinstance(day, date | None) or isinstance(day, datetime):
        raise TypeError(f"last_fee is a date or None, not {day!r:.40}")
    return day


def _number(number: object) -> int:
    if type(number) is not int or not 0 <= number < 10**15:
        raise ValueError(f"{number!r:.40} is not a member's number")
    return number


# For each field, a function that returns the value to keep, or says why it will not do.
CHECKS: dict[str, Callable[[Any], object]] = {
    **{field: partial(_tidy, field) for field in TEXT_FIELDS},
    "last_fee": _day,
    "total_donations": dollars,
    "last_donation": dollars,
    "number": _number,
}
