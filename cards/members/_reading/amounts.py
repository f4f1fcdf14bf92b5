"""Reads an amount of money, with a decimal point or a decimal comma."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from babel import Locale
from babel.numbers import parse_decimal

MARKS = {".": "with a decimal point", ",": "with a decimal comma"}
_LOCALES = {".": Locale("en"), ",": Locale("de")}
_CURRENCY = re.compile(r"(CA?D?|CAN)? ?\$ ?(CAD?|CAN)?|CAD|[€£]", re.IGNORECASE)


def amount_in(text: str, mark: str) -> Decimal:
    """Raises ValueError unless `text` is whole cents, written with this decimal mark."""
    bare = re.sub(r"[\s'’]", "", _CURRENCY.sub("", text, count=1)).removeprefix("+")
    if bare in ("", "-", "–"):  # how an accountant writes zero
        return Decimal(0)
    amount = parse_decimal(bare.removesuffix(mark), _LOCALES[mark], strict=True)
    cents = round(amount, 2)
    if amount < 0 or abs(amount - cents) >= Decimal("1e-6"):  # but allow a float's 19.989999999998
        raise ValueError(text)
    return abs(cents)


def sign_aware(texts: Iterable[str]) -> Callable[[str, str], Decimal]:
    """In French the sign comes last. So $1,250 has a decimal point, unless some $2,50 has none."""
    try:
        english = {text: amount_in(text, ".") for text in texts if text.startswith("$")}
    except (ValueError, ArithmeticError):
        return amount_in

    def read(text: str, mark: str) -> Decimal:
        amount = amount_in(text, mark)
        if amount != english.get(text, amount):
            raise ValueError(text)
        return amount

    return read
