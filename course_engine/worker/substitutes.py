"""Guarded versions of the builtins, and of everyday functions that take an attribute's name."""

import builtins
import dataclasses
import functools
import os
import sys
import unittest
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, NoReturn

from course_engine.worker.guards import Guards, is_own_object
from course_engine.worker.stand_ins import StandIn

_IDLE = [
    "breakpoint",
    "copyright",
    "credits",
    "display",
    "exit",
    "get_ipython",
    "help",
    "license",
    "quit",
]
_NOTHING = StandIn("IPython")
# A loader's other methods import and call whatever they are given the name of.
_LOADER = SimpleNamespace(loadTestsFromTestCase=unittest.TestLoader().loadTestsFromTestCase)


def guarded_builtins(guards: Guards) -> dict[str, Any]:
    """Return the builtins for a student's namespace, but for `__import__`."""

    def set_attribute(owner: object, name: str, value: object, /) -> None:
        setattr(guards.writable(owner, name := str.__str__(name)), name, value)

    def delete_attribute(owner: object, name: str, /) -> None:
        delattr(guards.writable(owner, name := str.__str__(name)), name)

    def variables(*owner: Any) -> Mapping[str, object]:
        found = vars(*owner) if owner else sys._getframe(1).f_locals
        if owner and is_own_object(owner[0]):
            return found
        return {name: guards.held(value) for name, value in _without_dunders(found).items()}

    def doubted(name: str) -> Callable[..., Any]:
        def call(*arguments: object, **named: object) -> Any:
            guards.doubt(f"calls `{name}`")
            caller = sys._getframe(1)
            if name == "globals":
                return caller.f_globals
            scope = (caller.f_globals, caller.f_locals) if len(arguments) == 1 else ()
            return getattr(builtins, name)(*arguments, *scope, **named)

        return call

    return {
        **_without_dunders(vars(builtins)),
        **dict.fromkeys(_IDLE, _NOTHING),
        **{name: doubted(name) for name in ("compile", "eval", "exec", "globals")},
        "__build_class__": builtins.__build_class__,
        "getattr": _attribute_getter(guards),
        "setattr": set_attribute,
        "delattr": delete_attribute,
        "vars": variables,
        "locals": variables,
        "input": _refuse_input,
    }


def substitutes(guards: Guards) -> dict[str, object]:
    """Return what a student imports in place of each of these names."""
    get = _attribute_getter(guards)

    def attrgetter(*paths: str) -> Callable[[object], Any]:
        def getter(owner: object) -> Any:
            values = tuple(functools.reduce(get, path.split("."), owner) for path in paths)
            return values if paths[1:] else values[0]

        return getter

    def methodcaller(name: str, /, *arguments: object, **named: object) -> Callable[[object], Any]:
        return lambda owner: get(owner, name)(*arguments, **named)

    def dataclass(kind: Any = None, /, **options: Any) -> Any:
        if kind is None:
            return functools.partial(dataclass, **options)
        guards.expect_own(kind, "dataclass")
        names = [*getattr(kind, "__annotations__", ())]
        for base in kind.__mro__:
            names += [each.name for each in getattr(base, "__dataclass_fields__", {}).values()]
        if not all(type(name) is str and name.isidentifier() for name in names):
            guards.doubt("has code in the name of a field")  # `dataclass` would run it
        return dataclasses.dataclass(kind, **options)

    def total_ordering(kind: type) -> type:
        guards.expect_own(kind, "total_ordering")
        return functools.total_ordering(kind)

    def update_wrapper(wrapper: Any, wrapped: Any) -> Any:
        guards.expect_own(wrapper, "update_wrapper")
        return functools.update_wrapper(wrapper, wrapped, updated=())

    def setrecursionlimit(limit: int) -> None:
        sys.setrecursionlimit(max(int(limit), sys.getrecursionlimit()))  # the checks need theirs

    return {
        "dataclasses.dataclass": dataclass,
        "functools.total_ordering": total_ordering,
        "functools.update_wrapper": update_wrapper,
        "functools.wraps": lambda wrapped: functools.partial(update_wrapper, wrapped=wrapped),
        "operator.attrgetter": attrgetter,
        "operator.methodcaller": methodcaller,
        "os.environ": dict(os.environ),
        "sys.modules": frozenset(sys.modules),  # a notebook asks it whether it is in Colab
        "sys.setrecursionlimit": setrecursionlimit,
        **dict.fromkeys(
            ["importlib.reload", "os.chdir", "time.sleep", "threading.stack_size"], _NOTHING
        ),
        "unittest.TestLoader": lambda: _LOADER,
        "unittest.defaultTestLoader": _LOADER,
        "unittest.main": StandIn("unittest.main"),
    }


def _attribute_getter(guards: Guards) -> Callable[..., Any]:
    def get_attribute(owner: object, name: str, /, *default: object) -> Any:
        name = str.__str__(name)
        try:
            return guards.held(getattr(guards.readable(owner, name), name))
        except AttributeError:
            if not default:
                raise
            return default[0]

    return get_attribute


def _without_dunders(variables: Mapping[str, object]) -> dict[str, Any]:
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _refuse_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() cannot be used here, because nobody is there to type")
