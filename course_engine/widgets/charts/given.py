"""Reads what a chart is given, and says which part is at fault if it cannot be drawn."""

import reprlib
from collections.abc import Iterable, Mapping
from itertools import islice
from math import inf, isfinite
from typing import Any

from course_engine.support.text import printable

MOST_ROWS = 200
_MOST_NUMBERS = 1_000_000  # so that an endless generator is refused
_LARGEST = 1e300  # which leaves a float some room for a scale around it


def one_line(name: object) -> str:
    """Return a name or a title as a line of printable text."""
    return printable(" ".join(str(name).split()))


def entries(given: object, argument: str, example: str) -> list[tuple[str, Any, str]]:
    """Return each name in a dict, its value, and how that value is written in Python."""
    if not isinstance(given, Mapping):
        raise ValueError(f"{argument} must be a dict, such as {example}, not {brief(given)}")
    if not given:
        raise ValueError(f"{argument} is empty, so there is nothing to draw")
    if len(given) > MOST_ROWS:
        raise ValueError(f"{argument} has {len(given):,} entries, and a chart holds {MOST_ROWS}")
    return [(one_line(key), value, f"{argument}[{brief(key)}]") for key, value in given.items()]


def number(given: Any, where: str) -> float:
    """Return any kind of real number as a float. `where` names it, for an error's message."""
    try:
        if isinstance(given, str | bytes | complex):
            raise TypeError
        value = float(given)
    except (TypeError, ValueError):
        advice = ". Does the function that made it return its result?" if given is None else ""
        raise ValueError(f"{where} must be a number, not {brief(given)}{advice}") from None
    except OverflowError:
        value = 2 * _LARGEST
    if _LARGEST < abs(value) < inf:
        raise ValueError(f"{where} is too large to draw: it has over 300 digits")
    return value


def numbers(given: object, where: str) -> list[float]:
    """Return the numbers in a list, a range, an array or a generator. There is at least one."""
    is_one_number = getattr(given, "ndim", None) == 0  # such an array claims to be iterable
    is_misleading = isinstance(given, str | bytes | set | frozenset | Mapping)
    if is_one_number or is_misleading or not isinstance(given, Iterable):
        raise ValueError(f"{where} must be a list of numbers, not {brief(given)}")
    items = list(islice(given, _MOST_NUMBERS + 1))
    if not items:
        raise ValueError(f"{where} is empty, so there is nothing to draw")
    if len(items) > _MOST_NUMBERS:
        raise ValueError(f"{where} has over {_MOST_NUMBERS:,} numbers, which is too many to draw")
    return [number(item, f"{where}[{index}]") for index, item in enumerate(items)]


def finite_numbers(given: object, where: str, least: float = -inf) -> list[float]:
    """Like `numbers`, but refuses nan, inf and anything less than `least`."""
    values = numbers(given, where)
    for index, value in enumerate(values):
        if not isfinite(value):
            raise ValueError(f"{where}[{index}] is {value}, which has no place on a scale")
        if value < least:
            raise ValueError(f"{where}[{index}] is {value:g}, but must be {least:g} or more")
    return values


def brief(value: object) -> str:
    """Return a value as Python writes it, but short enough for a message."""
    return printable(reprlib.repr(value))
