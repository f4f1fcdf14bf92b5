"""What sets the failing input apart from every one that passed before it."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from course_engine.tutor.values import LISTS, SUBJECT, is_empty


def traits_of(function: Callable[..., object], arguments: Sequence[object]) -> list[str]:
    """Each completes the words "the first in which"."""
    code = getattr(function, "__code__", None)
    names = code.co_varnames[inspect.ismethod(function) : code.co_argcount] if code else ()
    given = dict(zip(names, arguments, strict=False))
    found = [f"`{name}` {trait}" for name, value in given.items() for trait in _traits(value)]
    numbers = [(name, value) for name, value in given.items() if type(value) is int]
    found += [f"`{a}` equals `{b}`" for (a, x), (b, y) in combinations(numbers, 2) if x == y]
    return found


def _traits(value: object) -> Iterator[str]:
    if value is None:
        yield "is None"
    elif type(value) is int and value <= 0:
        yield "is negative" if value else "is 0"
    elif is_empty(value):
        yield "is empty"
    elif _is_lone_node(value):
        yield "has just one node"
    elif type(value) in (list, tuple, LISTS.pair):
        items = list(value)[:60]  # type: ignore[call-overload]
        if len(items) == 1:
            yield "has just one item"
        if len(set(map(repr, items))) < len(items):
            yield "has the same item twice"


def _is_lone_node(value: object) -> bool:
    for node in SUBJECT.nodes:
        if node.link and isinstance(value, node.kind):
            following = getattr(value, node.link, None)
            return following is value or not isinstance(following, node.kind)
    return False
