"""Notices a student's call of a library function that does a question's own work.

Each such function has its code swapped for a detour, so every other call runs at full speed,
and the function is caught under whatever name it is held.
"""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import FrameType, FunctionType
from typing import Any

from course_engine.checking.value_rules import load_rules
from course_engine.course import LIBRARY, OUR_MODULES
from course_engine.support.failures import in_library
from course_engine.support.tracing import diverted

Report = Callable[[str], None]  # is given the name of what was called

_RULES = load_rules()
_TRUSTED_CALLERS = (*_RULES.trusted_callers, "course_engine.widgets")
# These call whatever the student has given as an answer, or as part of one.
_CALLING_THE_ANSWER = (
    "course_engine.checking",
    "course_engine.guard",
    "course_engine.worker",
    f"{LIBRARY}.plugin.values",
)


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
        for function in functions_of(definition):
            reasons[function][name_of(definition)] = getattr(definition, "flag", "")
    with ExitStack() as detours:
        for function, flags in reasons.items():
            detours.enter_context(diverted(function, _watched_version(function, flags, report)))
        yield


def functions_of(definition: Any) -> list[FunctionType]:
    """Return the functions that one item of a question's `forbid` stands for."""
    if isinstance(definition, CalledWith):
        return functions_of(definition.function)
    members = [definition]
    if inspect.isclass(definition):
        bases = [each for each in definition.__mro__[1:] if each.__module__.startswith(OUR_MODULES)]
        members = [member for kind in [definition, *bases] for member in vars(kind).values()]
    functions = (each.fget if isinstance(each, property) else each for each in members)
    return [each for each in functions if isinstance(each, FunctionType)]


def _watched_version(
    function: FunctionType, flags: dict[str, str], report: Report
) -> Callable[..., Any]:
    """Return a copy of the function that reports the student's calls.

    `flags` has each name under which the function is forbidden, and its flag if it has one.
    """
    code = function.__code__
    defaults = function.__defaults__
    real = FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    real.__kwdefaults__ = function.__kwdefaults__
    names = [*function.__qualname__.split("."), *flags]

    def watched(*arguments: object, **named: object) -> Any:
        if _is_students_call(sys._getframe(2), names):
            for name, flag in flags.items():
                if not flag or _may_be_set(real, flag, arguments, named):
                    report(name)
        return real(*arguments, **named)

    return watched


def _may_be_set(
    real: Any, flag: str, arguments: tuple[object, ...], named: dict[str, object]
) -> bool:
    """Whether the flag may be true. It is not asked, since it could answer in two ways."""
    given = inspect.signature(real).bind(*arguments, **named).arguments.get(flag)
    return not (given is None or (type(given) in (bool, int) and not given))


def _is_students_call(caller: FrameType | None, names: Collection[str]) -> bool:
    """Whether the student is behind a call of the function that has these `names`.

    The library may use its own functions, but only where its code has one of their names.
    Anywhere else, it is calling something that the student has handed to it.
    """
    if caller and str(caller.f_globals.get("__name__")).startswith(_TRUSTED_CALLERS):
        return False
    while caller and in_library(caller):
        module = caller.f_globals["__name__"]
        if module.startswith(_CALLING_THE_ANSWER) and module != __name__:
            break
        if module in _RULES.drivers:
            names = [*names, _RULES.drivers[module]]
        elif not set(names).isdisjoint(caller.f_code.co_names):
            return False
        caller = caller.f_back
    return True
