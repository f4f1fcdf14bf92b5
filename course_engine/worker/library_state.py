"""Remembers the library as it was loaded, so that whatever is replaced in it can be put back."""

import operator
import re
import sys
from collections.abc import Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

from course_engine.course import OUR_MODULES
from course_engine.worker.allowed import is_listed

_CACHES = {"__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__"}
_ABSENT = object()
_IMMUTABLE_TYPE = 1 << 8  # in a class's `__flags__`


class LibraryState:
    """The attributes of our modules, classes and functions, the builtins and listed modules."""

    def __init__(self) -> None:
        self._modules: set[str] = set()
        self._attributes: dict[int, tuple[Any, dict[str, object], set[str]]] = {}
        self._functions: dict[FunctionType, tuple[Any, Any, Any]] = {}

    def remember_new_modules(self) -> None:
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            if isinstance(module := sys.modules[name], ModuleType) and is_listed(name):
                self._remember(module, is_ours=name.startswith(OUR_MODULES))

    def restore(self) -> list[str]:
        """Put back whatever has been replaced, and return the names of those things."""
        changed = []
        for owner, saved, free in self._attributes.values():
            for name in list(_differences(owner, saved, free)):
                changed.append(f"{owner.__name__}.{name}")
                if name in saved:
                    setattr(owner, name, saved[name])
                else:
                    delattr(owner, name)
        for function, (code, defaults, keywords) in self._functions.items():
            is_same = function.__code__ is code and function.__defaults__ is defaults
            if not (is_same and function.__kwdefaults__ is keywords):
                changed.append(function.__qualname__)
                function.__kwdefaults__ = keywords
                function.__code__ = code
                function.__defaults__ = defaults
        return changed

    def _remember(self, owner: Any, is_ours: bool) -> None:
        """Save the attributes of a module or a class.

        Other people's code keeps counters and settings in variables, so those may change.
        """
        if id(owner) in self._attributes:
            return
        members = dict(vars(owner))
        settings = {name for name, value in members.items() if not is_ours and _is_data(value)}
        if not is_ours and isinstance(owner, ModuleType):  # `typing_extensions` patches these
            settings |= {name for name in members if re.match("_[^_]", name)}
        kept = {name: value for name, value in members.items() if name not in settings}
        self._attributes[id(owner)] = owner, kept, settings | _CACHES
        for value in members.values():
            if isinstance(value, type) and not value.__flags__ & _IMMUTABLE_TYPE:
                self._remember(value, str(value.__module__).startswith(OUR_MODULES))
            elif is_ours and isinstance(value, FunctionType):
                self._functions[value] = value.__code__, value.__defaults__, value.__kwdefaults__


def _is_data(value: object) -> bool:
    return not callable(value) and not hasattr(type(value), "__get__")


def _differences(owner: Any, saved: Mapping[str, object], free: set[str]) -> Iterator[str]:
    now = vars(owner)
    if not all(map(operator.is_, map(now.get, saved), saved.values())):
        yield from (name for name in saved if now.get(name, _ABSENT) is not saved[name])
    if isinstance(owner, type):
        yield from now.keys() - saved.keys() - free
