"""Looks at the values in a running answer, without changing them or being counted."""

import inspect
import re
import reprlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations
from types import MemberDescriptorType, NoneType
from typing import Any, cast

from course_engine.course import OUR_MODULES, from_plugin
from course_engine.tutor.subject import CourseSubject

SUBJECT = from_plugin("tutor", "SUBJECT", CourseSubject())
LISTS = SUBJECT.persistent_list
_ABSTRACT = tuple(each.kind for each in SUBJECT.abstract_types)
_UNCHANGING = (int, str, *SUBJECT.atoms, NoneType)
_CONTAINERS = list, set, dict, deque
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def type_family(value: object) -> type:
    """Return a type that is the same for all values which can stand in for each other."""
    kind: type = type(value)
    return LISTS.pair if value is LISTS.empty else _type_family(kind)


@lru_cache(512)
def _type_family(kind: type) -> type:
    if kind.__module__.startswith(("numpy", "cpmpy")):
        return list if hasattr(kind, "shape") and hasattr(kind, "__len__") else int
    bases = [base for base in kind.__mro__ if base.__module__.startswith(OUR_MODULES)]
    if bases:
        return next((each for each in _ABSTRACT if each in bases), bases[-1])
    return int if kind is float else kind


def fields_of(value: object) -> dict[str, object]:
    """Return the public fields of one of the course's objects, or of the student's."""
    kind: type = type(value)
    if not _is_ours(kind) or callable(value):
        return {}
    if isinstance(value, tuple) or _is_frozen(kind):
        return {name: getattr(value, name) for name in _field_names(kind)}
    found = dict(getattr(value, "__dict__", {}))
    found |= {slot.__name__: held for slot, held in _slots_of(value)}
    is_students = kind.__module__ == "__main__"
    return {name: held for name, held in found.items() if is_students or name[0] != "_"}


def main_fields(value: object) -> list[str]:
    """Return the fields' names: of many, only the first two and those with an underscore."""
    names = list(fields_of(value))
    if len(names) <= 8:
        return names
    return [name for name in names if "_" in name or name in names[:2]]


def is_from_library(value: object) -> bool:
    return type(value).__module__.startswith(OUR_MODULES)


def is_settable(value: object) -> bool:
    """Whether it is an object of the course's or the student's, whose fields can change."""
    return _is_ours(type(value)) and not isinstance(value, tuple) and not _is_frozen(type(value))


def _is_ours(kind: type) -> bool:
    return kind.__module__ == "__main__" or kind.__module__.startswith(OUR_MODULES)


def _is_frozen(kind: Any) -> bool:
    if hasattr(kind, "__dataclass_params__"):
        return bool(kind.__dataclass_params__.frozen)
    return issubclass(kind, _ABSTRACT)


@lru_cache(512)
def _field_names(kind: Any) -> list[str]:
    names = list(getattr(kind, "_fields", getattr(kind, "__dataclass_fields__", ())))
    if kind.__module__ != "__main__":  # a student's property might do anything
        names += [name for name in dir(kind) if isinstance(getattr(kind, name), property)]
    return [name for name in names if name[0] != "_"]


def _slots_of(value: object) -> Iterator[tuple[Any, object]]:
    """Yield each slot and its value, but not a pointer that is a property while it is counted."""
    for base in type(value).__mro__[:-1]:
        for name in vars(base).get("__slots__", ()):
            slot = vars(base).get(name)
            if type(slot) is MemberDescriptorType and hasattr(value, name):
                yield slot, slot.__get__(value)


def is_empty(value: Any) -> bool:
    is_builtin = type(value) in (NoneType, int, str, tuple, *_CONTAINERS)
    return value is LISTS.empty or (is_builtin and not value)


def is_opaque(value: object) -> bool:
    """Whether its class has nothing to say about it."""
    return type(value).__repr__ is object.__repr__ and not isinstance(value, _ABSTRACT)


def brief(value: object) -> str:
    """Return a value in a few characters, the same on every run."""
    shortener = reprlib.Repr()
    shortener.maxlist = shortener.maxtuple = shortener.maxset = 8
    shortener.maxother = shortener.maxstring = 90
    if is_opaque(value):
        return f"a {type(value).__name__} object"
    if type_family(value) is list and hasattr(value, "ndim"):  # an array
        value = cast(Any, value).tolist()
    forms = (each.text for each in SUBJECT.abstract_types if isinstance(value, each.kind))
    text = next(forms, shortener.repr)(value)
    text = " ".join(without_addresses(text).replace("__main__.", "").split())
    return text if len(text) <= 70 else text[:69] + "…"


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text)


def traits_of(function: Callable[..., object], arguments: Sequence[object]) -> list[str]:
    """Return what is special about a call's arguments, in words to follow "in which"."""
    code = getattr(function, "__code__", None)
    names = code.co_varnames[: code.co_argcount] if code else ()
    if inspect.ismethod(function):
        names = names[1:]  # without `self`
    given = dict(zip(names, arguments, strict=False))
    found = [f"`{name}` {trait}" for name, value in given.items() for trait in _traits(value)]
    numbers = [(name, value) for name, value in given.items() if type(value) is int]
    found += [f"`{a}` equals `{b}`" for (a, x), (b, y) in combinations(numbers, 2) if x == y]
    return found


def _traits(value: Any) -> Iterator[str]:
    if value is None:
        yield "is None"
    elif type(value) is int and value <= 0:
        yield "is negative" if value else "is 0"
    elif is_empty(value):
        yield "is empty"
    elif _is_lone_node(value):
        yield "has just one node"
    elif type(value) in (list, tuple, LISTS.pair):
        items = list(value)[:60]
        if len(items) == 1:
            yield "has just one item"
        if len(set(map(repr, items))) < len(items):
            yield "has the same item twice"


def is_dummy_node(value: object) -> bool:
    """Whether it is a node that holds no item."""
    kinds = tuple(each.kind for each in SUBJECT.nodes if isinstance(value, each.kind))
    item, *links = fields_of(value).values() if kinds else [value]
    return bool(kinds) and item is None and all(n is None or isinstance(n, kinds) for n in links)


def _is_lone_node(value: object) -> bool:
    for node in SUBJECT.nodes:
        if node.link and isinstance(value, node.kind):
            following = getattr(value, node.link, None)
            return following is value or not isinstance(following, node.kind)
    return False


class SavedContents:
    """What some arguments hold now, to be put back after a candidate has had them.

    `size` is the number of values within them, at any depth.
    """

    def __init__(self, arguments: Iterable[object]) -> None:
        self.size = 0
        self._undo: list[Callable[[], object]] = []
        self._held: list[object] = []
        seen: set[int] = set()
        waiting = list(arguments)
        while waiting:
            value = waiting.pop()
            self.size += 1
            if type(value) not in _UNCHANGING and id(value) not in seen:
                seen.add(id(value))
                waiting += self._save(value)

    def __repr__(self) -> str:
        return repr(self._held)

    def restore(self) -> None:
        for undo in self._undo:
            undo()

    def _save(self, value: Any) -> Iterable[object]:
        """Save one value's own contents, and return the values within it."""
        if isinstance(value, tuple):
            return value
        if type(value) in _CONTAINERS:
            before = value.copy()
            self._held.append(before)
            self._undo.append(partial(_refill, value, before))
            return before.values() if isinstance(before, dict) else before
        if not is_settable(value) or callable(value):
            return ()
        slots = list(_slots_of(value))
        self._undo += [partial(slot.__set__, value, held) for slot, held in slots]
        inside = [held for _, held in slots]
        self._held.append(inside)
        return [*inside, getattr(value, "__dict__", None)]


def _refill(container: Any, before: Any) -> None:
    container.clear()
    if isinstance(container, set | dict):
        container.update(before)
    else:
        container.extend(before)
