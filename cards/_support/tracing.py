"""Runs a function while watching its calls and lines."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

Tracer = Callable[[FrameType, str, Any], Any]


def traced(
    tracer: Tracer, function: Callable[..., Any], *arguments: object, profiler: Tracer | None = None
) -> Any:
    """Call `function` under `sys.settrace(tracer)`. Only a `profiler` hears of built-in calls."""
    trace, profile = sys.gettrace(), sys.getprofile()
    try:
        sys.setprofile(profiler or profile)
        sys.settrace(tracer)
        return function(*arguments)
    finally:
        sys.settrace(trace)
        sys.setprofile(profile)
