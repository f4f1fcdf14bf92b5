"""Reads a column of money, with a decimal point or a decimal comma."""

import re
from decimal import Decimal

MARKS = {".": "with a decimal point", ",": "with a decimal comma"}
_CURRENCY = re.compile(r"(CA?D?|CAN)? ?\$ ?(CAD?|CAN)?|CAD|[€£]", re.IGNORECASE)


def readings(text: str) -> dict[str, Decimal]:
    """The amount that `text` means, under each decimal mark with which it means one."""
    bare = re.sub(r"[\s'’]", "", _CURRENCY.sub("", text, count=1)).removeprefix("+")
    bare = bare.upper()
    if bare in ("", "-", "–"):  # how an accountant writes zero
        return dict.fromkeys(MARKS, Decimal(0))
    found = {}
    for mark, other in ".,", ",.":
        whole = rf"\d{{0,15}}|[1-9]\d{{0,2}}([{other}]\d{{3}}){{1,4}}"
        if re.fullmatch(rf"(?=.*\d)({whole})([{mark}]\d{{0,20}})?(E[+-]?0?\d)?", bare, re.ASCII):
            amount = Decimal(bare.replace(other, "").replace(mark, "."))
            if abs(amount - round(amount, 2)) < Decimal("1e-6"):  # a float's 19.989999999999998
                found[mark] = round(amount, 2)
    if len(set(found.values())) > 1 and text.startswith("$"):
        del found[","]  # in French the sign comes last
    return found
