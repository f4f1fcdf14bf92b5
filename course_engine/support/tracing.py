"""Watches a function's calls and lines, or sends its calls elsewhere."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any

Tracer = Callable[[FrameType, str, Any], Any]


def traced(
    tracer: Tracer, function: Callable[..., Any], *arguments: object, profiler: Tracer | None = None
) -> Any:
    """Call `function` under `sys.settrace(tracer)`. Only a `profiler` hears of built-in calls."""
    trace = sys.gettrace()
    profile = sys.getprofile()
    try:
        sys.setprofile(profiler or profile)
        sys.settrace(tracer)
        return function(*arguments)
    finally:
        sys.settrace(trace)
        sys.setprofile(profile)


@contextmanager
def diverted(function: FunctionType, target: Callable[..., Any]) -> Iterator[None]:
    """Within the block, a call of `function` is a call of `target`, whoever holds it.

    Its code is swapped for a detour, which finds `target` as the default of a keyword.
    """
    code = function.__code__
    defaults = function.__kwdefaults__
    detour = _yielding_detour if inspect.isgeneratorfunction(function) else _detour
    function.__code__ = detour.__code__.replace(co_freevars=code.co_freevars)
    function.__kwdefaults__ = {"_target": target}
    try:
        yield
    finally:
        function.__code__ = code
        function.__kwdefaults__ = defaults


def _detour(*arguments: object, _target: Any, **named: object) -> Any:
    return _target(*arguments, **named)


def _yielding_detour(*arguments: object, _target: Any, **named: object) -> Iterator[Any]:
    yield from _target(*arguments, **named)
