"""Says what sort of thing a value is, in a beginner's words."""

import inspect
import numbers
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from types import EllipsisType, ModuleType, NoneType
from typing import Any

from course_engine.course import from_plugin

# The words, or a function of the value. It is given None for a value that is not at hand.
Sorts = Mapping[type, str | Callable[[Any], str]]

_PYTHONS: Sorts = {
    NoneType: "None",
    EllipsisType: "the blank `...`",
    bool: "True or False",
    str: "text",
    list: "a Python list",
    tuple: "a tuple",
    dict: "a dictionary",
    set: "a set",
    frozenset: "a frozenset",
    range: "a range",
    date: "a date",
    type: "a class",
    ModuleType: "a module",
    type({}.keys()): "the keys of a dictionary",
    type({}.values()): "the values of a dictionary",
    type({}.items()): "the items of a dictionary",
}
_WANTED: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    Callable: "a function",
    Iterable: "a list",
    Sequence: "a list",
}


def sort_of(value: object) -> str:
    """Return what `value` is, with its article: "a number", "text", "a Python list".

    A course names its own types in `SORTS`, in its plugin/errors.py.
    """
    kind = type(value)
    if words := _listed(kind):
        return words if isinstance(words, str) else words(value)
    if kind.__module__.startswith("cpmpy."):
        return _sort_in_model(value)
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(kind, numpy.ndarray | numpy.bool_):
        return "an array" if issubclass(kind, numpy.ndarray) else sort_of(True)
    if issubclass(kind, numbers.Number):
        return "a number"
    if inspect.isroutine(value):
        return "a method" if inspect.ismethod(value) else "a function"
    if issubclass(kind, Iterator):
        return "a generator" if inspect.isgenerator(value) else "an iterator"
    if kind.__module__ != "__main__" and callable(value):
        return "a function"
    return _by_name(kind)


def sort_of_class(kind: type) -> str:
    """Return what a value must be to belong to `kind`, as in an annotation."""
    words = _WANTED.get(kind) or _listed(kind) or _by_name(kind)
    return words if isinstance(words, str) else words(None)


def _listed(kind: type) -> str | Callable[[Any], str]:
    sorts = {**_PYTHONS, **from_plugin("errors", "SORTS", _PYTHONS)}
    return next((sorts[base] for base in kind.__mro__ if base in sorts), "")


def _by_name(kind: type) -> str:
    public = next(base.__name__ for base in kind.__mro__ if not base.__name__.startswith("_"))
    if public == "object":
        return "an object"
    return f"{'an' if public[0] in 'AEIOUaeiou' else 'a'} `{public}` object"


def _sort_in_model(value: Any) -> str:
    names = {base.__name__ for base in type(value).__mro__}
    if "NDVarArray" in names:
        return "an array of the model's variables"
    if "_NumVarImpl" in names:
        return "a variable of the model"
    if "Expression" in names:
        return "a constraint" if value.is_bool() else "a formula of the model's variables"
    return "a model" if "Model" in names else "a part of CPMpy"
