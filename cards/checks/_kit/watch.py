"""Sees how an answer works while it runs: what it calls, what it holds, how much it does."""

import inspect
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from cards._support import in_library, traced

Observer = Callable[[FrameType, str, Any], None]

_ON_BEHALF = ("cards.pairs", "cards.yukon.game")  # these call only what their caller gives them


class Borrowed(BaseException):
    """The answer called the library's own version. Its argument is that version's name."""


@dataclass(frozen=True)
class CalledWith:
    """For `forbid`: a function that is forbidden only when its parameter `flag` is true."""

    function: Callable[..., object]
    flag: str


Forbidden = dict[CodeType, tuple[str, str]]  # what to call it, and any flag


def code_of(definitions: Iterable[object]) -> Forbidden:
    """The code of each function, and of each method and property of each class."""
    found = {}
    for definition in definitions:
        if isinstance(definition, CalledWith):
            name = f"{definition.function.__name__}({definition.flag}=True)"
            found[definition.function.__code__] = name, definition.flag
        for member in vars(definition).values() if inspect.isclass(definition) else [definition]:
            function = member.fget if isinstance(member, property) else member
            if inspect.isfunction(function):
                found[function.__code__] = getattr(definition, "__name__", "?"), ""
    return found


def watched(
    forbidden: Forbidden,
    observer: Observer | None,
    function: Callable[..., Any],
    *arguments: object,
) -> Any:
    """Call `function`. `observer` hears of each line, return and built-in call in student code."""

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        # The library may use its own functions: only a direct call is borrowing.
        caller = frame.f_back if frame.f_code in forbidden else None
        while caller and caller.f_globals.get("__name__") in _ON_BEHALF:
            caller = caller.f_back
        if caller and (caller.f_code is traced.__code__ or not in_library(caller)):
            name, flag = forbidden[frame.f_code]
            if not flag or frame.f_locals[flag]:
                raise Borrowed(name)
        return on_event if observer else None

    def on_event(frame: FrameType, event: str, argument: Any) -> Any:
        if observer and frame.f_globals.get("__name__") == "__main__":
            observer(frame, event, argument)
        return on_event

    if not forbidden and not observer:
        return function(*arguments)
    return traced(on_call, function, *arguments, profiler=on_event if observer else None)


@dataclass
class Hoard:
    """An observer that notices `size` or more things kept in one of Python's own containers."""

    size: int
    found: str = ""

    def __call__(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "c_call" and argument is sorted:
            self.found = self.found or "`sorted` makes a Python list"
        for name, value in frame.f_locals.items():
            if isinstance(value, list | tuple | deque | set | dict) and _weight(value) >= self.size:
                where = f"in `{frame.f_code.co_name}`, `{name}`"
                self.found = self.found or f"{where} is a Python {type(value).__name__}"


def _weight(value: object, depth: int = 2) -> int:
    """The nodes and cards in a container, or in the containers that it holds."""
    if isinstance(value, dict):
        return max(_weight(list(value), depth), _weight(list(value.values()), depth))
    if isinstance(value, list | tuple | deque | set):
        return sum(_weight(item, depth - 1) for item in list(value)[:200]) if depth else 0
    return type(value).__name__ in ("Node", "Card")
