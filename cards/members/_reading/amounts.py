"""Reads an amount of money, with a decimal point or a decimal comma."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal

from babel import Locale
from babel.numbers import parse_decimal

MARKS = {".": "with a decimal point", ",": "with a decimal comma"}
_LOCALES = {".": Locale("en"), ",": Locale("de")}
_PLAIN = re.compile(r"[0-9]{1,15}[.,][0-9]{2}")
_CURRENCY = re.compile(r"(CA?D?|CAN)? ?\$ ?(CAD?|CAN)?|CAD|[€£]", re.IGNORECASE)


def plain_amounts(texts: Iterable[str]) -> set[str]:
    """Those like 12.50 or 12,50. Most are, and each has one meaning, which needs no library."""
    return set(filter(_PLAIN.fullmatch, texts))


def amount_in(text: str, mark: str) -> Decimal:
    """Raises ValueError unless `text` is whole cents, written with this decimal mark."""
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
    """In French the sign comes last, so $1,250 has a decimal point. $2.000 may yield to a $2,50."""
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
