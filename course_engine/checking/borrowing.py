"""Finds what an answer uses, and whether that includes the checks' own working versions."""

import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import CodeType
from typing import Any

from course_engine.course import LIBRARY
from course_engine.tutor.answer import globals_in

_CHECKS = f"{LIBRARY}.checks"
# The packages that an answer has no business in.
_CHECKING = (_CHECKS, f"{LIBRARY}.plugin", "course_engine.checking", "course_engine.tutor")


@dataclass
class Reach:
    """What an answer can get at: the `words` in its code, and `others`, which it did not define."""

    words: set[str] = field(default_factory=set)
    others: list[object] = field(default_factory=list)


def reach_of(
    namespace: Mapping[str, Any], names: Iterable[str], lent: Mapping[str, object]
) -> Reach:
    """Follow the answer called `names` through all of the student's own functions and classes."""
    waiting = [namespace[name] for name in names if name in namespace]
    seen = {id(each) for each in lent.values()}
    reach = Reach()
    for value in waiting:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if inspect.isfunction(value) and value.__globals__ is namespace:
            reach.words |= set(_words_in(value.__code__))
            waiting += [namespace[name] for name in globals_in(value.__code__) if name in namespace]
            waiting += _held_by(value)
        elif isinstance(value, partial):
            waiting += [value.func, *value.args]
        elif isinstance(value, property | staticmethod | classmethod):
            waiting.append(value.fget if isinstance(value, property) else value.__func__)
        elif _home_of(value) == "__main__" and callable(value):
            waiting += getattr(value, "__dict__", {}).values()
        else:
            reach.others.append(value)
    return reach


def taken_from_checks(
    namespace: Mapping[str, Any], names: Iterable[str], lent: Mapping[str, object]
) -> str:
    """Return the name of something private to the checks that the answer uses, if there is one."""
    reach = reach_of(namespace, names, lent)
    for value in reach.others:
        home = _home_of(value)
        name = getattr(value, "__name__", "")
        is_function = callable(value) and not inspect.ismethod(value)
        if home.startswith(_CHECKING) and is_function and name and name not in _offered_by(home):
            return str(name)
    modules = {_home_of(value) for value in reach.others if inspect.ismodule(value)}
    if _names_checking_package(reach.words, modules):
        return min(reach.words & {*_private_names(), "supplies"}, default="")
    return ""


def _names_checking_package(words: set[str], modules: set[str]) -> bool:
    """Whether code with these `words`, which uses these `modules`, can get into the checking."""
    names = words | modules
    if "checks" in words or any(name.startswith(_CHECKING) for name in names):
        return True
    packages = (package.partition(".") for package in _CHECKING)  # as in `from outer import inner`
    return any(outer in names and inner in words for outer, _, inner in packages)


def _private_names() -> set[str]:
    """Return the names with one leading underscore in all the modules that do the checking."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(_CHECKING)]
    names = {name for module in modules for name in vars(module)}
    return {name for name in names if name.startswith("_") and not name.startswith("__")}


def _home_of(value: object) -> str:
    """Return the name of a module, or of the module that defines a value."""
    return str(getattr(value, "__name__" if inspect.ismodule(value) else "__module__", ""))


def _offered_by(module: str) -> list[str]:
    """Return the names that a module of the checks, or their package, makes public."""
    homes = sys.modules.get(module), sys.modules.get(_CHECKS)
    return [name for home in homes for name in getattr(home, "__all__", ())]


def _held_by(function: Any) -> list[object]:
    """Return a function's defaults, and the values in its closure."""
    return [*(function.__defaults__ or ()), *inspect.getclosurevars(function).nonlocals.values()]


def _words_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _words_in(inner)
