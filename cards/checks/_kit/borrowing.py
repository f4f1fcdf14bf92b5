"""Notices an answer that reaches into the checks, which hold working versions of many answers."""

import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from types import CodeType
from typing import Any

from cards.checks._tutor import globals_in

_CHECKS = "cards.checks"


def taken_from_checks(
    namespace: Mapping[str, Any], names: Iterable[str], lent: Mapping[str, object]
) -> str:
    """The name of something private to the checks that the answer uses, if there is one."""
    waiting = [namespace[name] for name in names if name in namespace]
    seen = {id(each) for each in lent.values()}
    words, modules = set[str](), set[str]()
    for value in waiting:
        if id(value) in seen:
            continue
        seen.add(id(value))
        home = str(getattr(value, "__name__" if inspect.ismodule(value) else "__module__", ""))
        if inspect.isfunction(value) and value.__globals__ is namespace:
            words |= set(_words_in(value.__code__))
            waiting += [namespace[name] for name in globals_in(value.__code__) if name in namespace]
            waiting += _held_by(value)
        elif inspect.ismodule(value):
            modules.add(home)
        elif home.startswith(_CHECKS) and callable(value):
            name = getattr(value, "__name__", "")
            if name and not inspect.ismethod(value) and name not in _offered_by(home):
                return str(name)
        elif isinstance(value, partial):
            waiting += [value.func, *value.args]
        elif home == "__main__" and callable(value):
            waiting += vars(value).values()
    if any(name.startswith(_CHECKS) for name in {*modules, *words}) or "checks" in words:
        inside = (vars(module) for name, module in list(sys.modules.items()) if _CHECKS in name)
        private = {name for each in inside for name in each if name[0] == "_" and name[1:2] != "_"}
        return min(words & {*private, "supplies"}, default="")
    return ""


def _offered_by(module: str) -> list[str]:
    return [*getattr(sys.modules[module], "__all__", ()), *sys.modules[_CHECKS].__all__]


def _held_by(function: Any) -> list[object]:
    return [*(function.__defaults__ or ()), *inspect.getclosurevars(function).nonlocals.values()]


def _words_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _words_in(inner) if isinstance(inner, CodeType) else ()
