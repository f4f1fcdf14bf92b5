"""Puts the values in a running answer into words, the same in every process."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from course_engine.practice.own_code.subject import Value, subject
from course_engine.tutor.values import LISTS, SUBJECT, fields_of, without_addresses

NUMBER = "number"
TRUTH = "truth"
TEXT = "text"
TUPLE = "tuple"
NONE = Value("None", "none")
LONGEST = 72  # characters in a value that anyone would write down
_LARGEST = 10_000  # a larger number may be an address or a hash
_MOST_ITEMS = 9

Describe = Callable[[object], Value | None]


def describe(value: object, whole: bool = False, depth: int = 3) -> Value | None:
    """Return the value in words, or None if it has no short, plain form.

    If `whole`, a node stands for all that it leads to.
    """
    found = _simple(value) or (subject().contents(value) if whole else None)
    found = found or subject().describe(value)
    if not found and depth:
        found = _container(value, partial(describe, whole=whole, depth=depth - 1))
    return found if found and len(found.text) <= LONGEST else None


def _simple(value: Any) -> Value | None:
    if value is None:
        return NONE
    if type(value) is bool:
        return Value(str(value), TRUTH, near=lambda: filter(None, [_simple(not value)]))
    if type(value) is int:
        return number(value) if abs(value) <= _LARGEST else None
    if type(value) is float:
        return _fraction(value) if abs(value) <= _LARGEST and round(value, 3) == value else None
    if type(value) is str and value.isprintable() and not set(value) & set('`"«»'):
        return Value(f'"{value}"', TEXT)
    return _atom(value) if isinstance(value, SUBJECT.atoms) else None


@lru_cache(256, typed=True)
def _atom(value: Hashable) -> Value:
    return Value(repr(value), type(value).__name__)


@lru_cache(256)
def number(value: int) -> Value:
    """Return a whole number. A slip does not make it negative."""
    others = [value + by for by in (1, -1, 2, -2, 3, -3) if value + by >= 0 or value < 0]
    return Value(str(value), NUMBER, near=lambda: map(number, others), size=value)


def _fraction(value: float) -> Value:
    others = [round(value * by, 3) for by in (2, 0.5, 10, 0.1, 4, 0.25)]
    return Value(str(value), NUMBER, near=lambda: map(_fraction, others), size=value)


def _container(value: Any, each: Describe) -> Value | None:
    kind = type(value)
    if kind is LISTS.pair or value is LISTS.empty:
        try:
            return _of_items(list(value), each, "(", " ", ")")
        except TypeError:  # a pair that is no list
            return None
    if kind in (list, deque):
        return _of_items(value, each, "[", ", ", "]")
    if kind is tuple:
        return _of_items(value, each, "(", ", ", ")", TUPLE)
    if isinstance(value, set | frozenset) and len(value) <= _MOST_ITEMS:
        found = _of_items(sorted(unordered(value), key=fingerprint), each, "{", ", ", "}")
        return found and _set(found.items)
    return None


def _of_items(items: Sequence[object], each: Describe, *marks: str) -> Value | None:
    if len(items) > _MOST_ITEMS:
        return None
    found = list(filter(None, map(each, items)))
    return sequence(found, *marks) if len(found) == len(items) else None


def sequence(
    items: Sequence[Value], start: str, gap: str, end: str, family: str = "", word: str = "item"
) -> Value:
    """Return items in order, between `start` and `end`."""
    rebuilt = partial(sequence, start=start, gap=gap, end=end, family=family, word=word)

    def near() -> Iterator[Value]:
        same = [*items]
        others = [same[::-1]]
        if family != TUPLE or len(same) > 2:  # nobody takes two results for one
            others += [same[:-1], same[1:]]
            others += [same + same[-1:]] if len(set(same)) < len(same) else []
        for n, item in enumerate(same):
            others += [[*same[:n], slip, *same[n + 1 :]] for slip in islice(item.near(), 2)]
        others += [[*same[:n], same[n + 1], same[n], *same[n + 2 :]] for n in range(len(same) - 1)]
        return (rebuilt(each) for each in others if each != same and (each or start))

    comma = "," if family == TUPLE and len(items) == 1 else ""
    text = start + gap.join(item.text for item in items) + comma + end
    return Value(text, family or start + end, items, near=near, rebuilt=rebuilt, item_word=word)


def _set(items: Sequence[Value]) -> Value:
    """Return a set. Its items in another order would be no mistake."""
    fewer = [[*items[:n], *items[n + 1 :]] for n in range(len(items))] if items[1:] else []
    text = "{" + ", ".join(item.text for item in items) + "}" if items else "set()"
    return Value(text, "set", inside=lambda: items, near=lambda: map(_set, fewer))


def within(value: Value) -> Iterator[Value]:
    """Yield a value, and all that it holds."""
    yield value
    for inner in [*value.items, *value.inside()]:
        yield from within(inner)


def unordered(items: set[Any] | frozenset[Any]) -> Iterable[Any]:
    """Return a set's items, without asking a subclass for them."""
    return set.__iter__(items) if isinstance(items, set) else frozenset.__iter__(items)


def fingerprint(value: object) -> str:
    """Return text that two values share only if they hold the same, linked in the same way."""
    seen: dict[int, int] = {}

    def visit(each: Any) -> object:
        if each is None or isinstance(each, (int, float, str, *SUBJECT.atoms)):
            return each
        for abstract in SUBJECT.abstract_types:
            if isinstance(each, abstract.kind):
                return abstract.text(each)
        if isinstance(each, tuple):
            return tuple(map(visit, each))
        if isinstance(each, set | frozenset):
            return "set", sorted(map(fingerprint, unordered(each)))
        if type(each) is LISTS.pair or _is_frozen(each):
            return type(each).__name__, [visit(getattr(each, n)) for n in each.__dataclass_fields__]
        if id(each) in seen:
            return "again", seen[id(each)]
        seen[id(each)] = len(seen)
        if isinstance(each, list | deque):
            return list(map(visit, each))
        fields = each if isinstance(each, dict) else fields_of(each)
        if fields:
            return {repr(visit(name)): visit(held) for name, held in fields.items()}
        return without_addresses(repr(each))

    return repr(visit(value))


def _is_frozen(value: Any) -> bool:
    return is_dataclass(type(value)) and bool(value.__dataclass_params__.frozen)
