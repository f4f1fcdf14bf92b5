"""Reduces what a student's code returns to types that the check knows, all the way down.

After that, no `__eq__`, `__bool__` or `__len__` of the student's can decide a case.
"""

import builtins
import dataclasses
import inspect
import operator
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from types import BuiltinFunctionType, EllipsisType, FunctionType, MethodType, NoneType
from typing import Any

from course_engine.checking.value_rules import ValueType, load_rules
from course_engine.course import OUR_MODULES

_RULES = load_rules()
_is_plain = _RULES.is_plain

# Types are looked up by id, since a class can have an `__eq__` of its own too.
_ATOMS = {
    id(kind)
    for kind in (
        NoneType, EllipsisType, bool, int, float, complex, str, bytes, range, Decimal, date,
        FunctionType, BuiltinFunctionType, MethodType,
    )
}  # fmt: skip
_TO_PLAIN = {id(each.kind): each.to_plain for each in _RULES.types}
_BASE_VALUES: list[tuple[type, Callable[[Any], object]]] = [
    (int, int.__int__),
    (float, float.__float__),
    (str, str.__str__),
    (Fraction, lambda value: Fraction(plain(value.numerator), plain(value.denominator))),
]
_CONTAINERS: list[Any] = [tuple, set, frozenset, deque]


class Foreign:
    """Stands for an object of a type that the check does not know. It equals nothing of ours."""

    __slots__ = ("_original",)

    def __init__(self, original: object) -> None:
        self._original = original

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Foreign) and bool(self._original == other._original)

    def __hash__(self) -> int:
        return hash(self._original)

    def __repr__(self) -> str:
        return repr(self._original)

    def __getattr__(self, name: str) -> Any:
        return plain(getattr(self._original, name))


class _ForeignCallable(Foreign):
    def __call__(self, *arguments: object) -> Any:
        return plain(original(self)(*arguments))


class _ForeignIterable(Foreign):
    def __iter__(self) -> Iterator[Any]:
        return map(plain, original(self))


class _ForeignIterator(_ForeignIterable):
    def __next__(self) -> Any:
        return plain(next(original(self)))


def original(value: Any) -> Any:
    """Return the student's own object that `value` stands for, or else `value`."""
    return value._original if issubclass(type(value), Foreign) else value  # noqa: SLF001


def plain(value: Any) -> Any:
    """Return `value` in exact types: a subclass as its base, and anything unknown as a Foreign.

    A mutable object of the library's stays the very object that it was.
    """
    if id(type(value)) in _ATOMS:
        return value
    return _plain({}, value)


def _plain(lists: dict[int, list[Any]], value: Any) -> Any:
    """`lists` has the copies made so far, by the id of each original."""
    kind = type(value)
    if id(kind) in _ATOMS or _is_plain(value):
        return value
    if to_plain := _TO_PLAIN.get(id(kind)):  # these are too common to be looked for below
        return to_plain(value, partial(_plain, lists))
    if issubclass(kind, list):
        if id(value) not in lists:
            lists[id(value)] = []  # first, for a list that holds itself
            lists[id(value)] += [_plain(lists, each) for each in list.__iter__(value)]
        return lists[id(value)]
    if issubclass(kind, dict):
        return {_plain(lists, key): _plain(lists, each) for key, each in dict.items(value)}
    if ours := next((base for base in inspect.getmro(kind) if _is_ours(base)), None):
        return _plain_of_ours(value, ours, lists)
    for base in _CONTAINERS:
        if issubclass(kind, base):
            return base(_plain(lists, each) for each in base.__iter__(value))
    for base, convert in _BASE_VALUES:
        if issubclass(kind, base):
            return convert(value)
    return _plain_of_others(value)


def _is_ours(kind: type) -> bool:
    """Whether it is a class of the library or the engine, and does not just claim to be."""
    module = kind.__module__
    in_library = type(module) is str and module.startswith(OUR_MODULES)
    return in_library and getattr(sys.modules.get(module), kind.__name__, None) is kind


def _plain_of_ours(value: Any, kind: Any, lists: dict[int, list[Any]]) -> Any:
    """`kind` is the first of the library's classes that `value` belongs to."""
    is_exact = type(value) is kind
    if value_type := _value_type_of(kind):
        if is_exact or value_type.accepts_subclasses:
            return value_type.to_plain(value, partial(_plain, lists))
        return Foreign(value)
    if issubclass(kind, tuple):
        return tuple.__new__(kind, [_plain(lists, each) for each in tuple.__iter__(value)])
    if names := _frozen_fields(kind):
        fields = [getattr(value, name) for name in names]
        copies = [_plain(lists, each) for each in fields]
        return value if is_exact and all(map(operator.is_, fields, copies)) else kind(*copies)
    return value if is_exact else Foreign(value)


@cache
def _value_type_of(kind: Any) -> ValueType | None:
    return next((each for each in _RULES.types if issubclass(kind, each.kind)), None)


@cache
def _frozen_fields(kind: Any) -> list[str]:
    is_frozen = dataclasses.is_dataclass(kind) and vars(kind).get("__setattr__")
    return [field.name for field in dataclasses.fields(kind)] if is_frozen else []


def _plain_of_others(value: Any) -> Any:
    kind = type(value)
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(kind, numpy.generic | numpy.ndarray):
        return plain(numpy.asarray(value).tolist())
    if issubclass(kind, BaseException) and getattr(builtins, kind.__name__, None) is kind:
        return value
    if issubclass(kind, Iterable):
        return (_ForeignIterator if issubclass(kind, Iterator) else _ForeignIterable)(value)
    return (_ForeignCallable if callable(value) else Foreign)(value)
