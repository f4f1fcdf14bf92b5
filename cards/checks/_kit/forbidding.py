"""Notices a student's call of a library function that does a question's own work.

Each such function has its code swapped for a detour, so every other call runs at full speed,
and the function is caught under whatever name it is held.
"""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import FrameType, FunctionType
from typing import Any

from cards._support import in_library
from cards.guard import Guard

Report = Callable[[str], None]  # is given the name of what was called

# These call only what their caller gives them.
_ON_BEHALF = ("cards.pairs", "cards.yukon.game", "cards.checks._kit", "cards._support")


class Borrowed(BaseException):
    """The answer called the library's own version. Its argument is that version's name."""


@dataclass(frozen=True)
class CalledWith:
    """For `forbid`: a function that is forbidden only when its parameter `flag` is true."""

    function: Callable[..., object]
    flag: str


def name_of(definition: object) -> str:
    """Return what feedback calls one item of a question's `forbid`."""
    if isinstance(definition, CalledWith):
        return f"{definition.function.__name__}({definition.flag}=True)"
    return getattr(definition, "__name__", "?")


@contextmanager
def intercepting(definitions: Iterable[object], report: Report) -> Iterator[None]:
    """Within the block, report each call that a student's code makes to one of `definitions`.

    A class stands for all of its methods and properties.
    """
    reasons: dict[FunctionType, dict[str, str]] = defaultdict(dict)
    for definition in definitions:
        for function in _functions_of(definition):
            reasons[function][name_of(definition)] = getattr(definition, "flag", "")
    with ExitStack() as detours:
        for function, flags in reasons.items():
            detours.enter_context(_detoured(function, flags, report))
        yield


def _functions_of(definition: Any) -> list[FunctionType]:
    if isinstance(definition, CalledWith):
        return _functions_of(definition.function)
    members = vars(definition).values() if inspect.isclass(definition) else [definition]
    functions = (each.fget if isinstance(each, property) else each for each in members)
    return [each for each in functions if isinstance(each, FunctionType)]


@contextmanager
def _detoured(function: FunctionType, flags: dict[str, str], report: Report) -> Iterator[None]:
    """`flags` has each name under which the function is forbidden, and its flag if it has one."""
    code, defaults = function.__code__, function.__kwdefaults__
    real = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    real.__kwdefaults__ = defaults

    def gate(arguments: tuple[object, ...], named: dict[str, object]) -> Any:
        if _is_students_call(sys._getframe(2)):
            for name, flag in flags.items():
                if not flag or _has(real, flag, arguments, named):
                    report(name)
        return real(*arguments, **named)

    detour = _yielding_detour if inspect.isgeneratorfunction(function) else _detour
    function.__code__ = detour.__code__.replace(co_freevars=code.co_freevars)
    function.__kwdefaults__ = {"_gate": gate}
    try:
        yield
    finally:
        function.__code__, function.__kwdefaults__ = code, defaults


def _detour(*arguments: object, _gate: Any, **named: object) -> Any:
    return _gate(arguments, named)


def _yielding_detour(*arguments: object, _gate: Any, **named: object) -> Iterator[Any]:
    yield from _gate(arguments, named)


def _has(real: Any, flag: str, arguments: tuple[object, ...], named: dict[str, object]) -> bool:
    """Whether the flag may be true. It is not asked, since it could answer in two ways."""
    given = inspect.signature(real).bind(*arguments, **named).arguments.get(flag)
    return not (given is None or (type(given) in (bool, int) and not given))


def _is_students_call(caller: FrameType | None) -> bool:
    """The library may use its own functions: only a direct call is borrowing."""
    while caller and str(caller.f_globals.get("__name__")).startswith(_ON_BEHALF):
        caller = caller.f_back
    return caller is None or caller.f_code is Guard.run.__code__ or not in_library(caller)
