"""Sees how an answer works while it runs: what it holds, and how much it does."""

import gc
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType, ModuleType
from typing import Any

from course_engine.checking.value_rules import load_rules
from course_engine.course import OUR_MODULES
from course_engine.support.tracing import traced

Observer = Callable[[FrameType, str, Any], None]
_CONTAINERS = (list, tuple, deque, set, dict)
_RULES = load_rules()
_COUNTED = (*_RULES.node_classes, *_RULES.item_classes)


def watched(observer: Observer | None, function: Callable[..., Any], *arguments: object) -> Any:
    """Call `function`. `observer` hears of each line, return and built-in call in student code."""

    def on_event(frame: FrameType, event: str, argument: Any) -> Any:
        if observer and frame.f_globals.get("__name__") == "__main__":
            observer(frame, event, argument)
        return on_event

    if not observer:
        return function(*arguments)
    return traced(lambda *_: on_event, function, *arguments, profiler=on_event)


@dataclass
class ContainerWatcher:
    """An observer that notices `size` or more things kept in one of Python's own containers.

    It counts the classes that the course's ValueRules name. `found` says where it first saw them.
    """

    size: int
    found: str = ""

    def __call__(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "c_call" and argument is sorted:
            self.found = self.found or "`sorted` makes a Python list"
        for name, value in [*frame.f_locals.items(), *_global_node_lists(frame)]:
            for each in _with_contents(value):
                if isinstance(each, _CONTAINERS) and _count_in(each) >= self.size:
                    where = f"in `{frame.f_code.co_name}`, `{name}`"
                    what = f"{'is' if each is value else 'holds'} a Python {type(each).__name__}"
                    self.found = self.found or f"{where} {what}"


def _with_contents(value: object) -> list[object]:
    """Return the value and, for a wrapper such as a class of the student's, its attributes."""
    is_ours = type(value).__module__.startswith(OUR_MODULES)
    if is_ours or callable(value) or isinstance(value, (*_CONTAINERS, ModuleType)):
        return [value]
    return [value, *gc.get_referents(value)]


def _global_node_lists(frame: FrameType) -> Iterator[tuple[str, object]]:
    """Yield the global lists of nodes that the code names. One of items may be a mere constant."""
    for name in frame.f_code.co_names:
        value: Any = frame.f_globals.get(name)
        is_filled = isinstance(value, list | deque) and len(value) > 0
        if is_filled and type(value[-1]).__name__ in _RULES.node_classes:
            yield name, value


def _count_in(value: object, depth: int = 2) -> int:
    """Count the nodes and items in a container, or in the containers that it holds."""
    if isinstance(value, dict):
        return max(_count_in(list(value), depth), _count_in(list(value.values()), depth))
    if isinstance(value, _CONTAINERS):
        return sum(_count_in(item, depth - 1) for item in list(value)[:200]) if depth else 0
    return type(value).__name__ in _COUNTED
