"""Runs a real recursive search, and lists the positions that it enters, leaves and skips."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count, pairwise
from types import FrameType
from typing import Any, NamedTuple

from cards.blackhole import Position
from course_engine.guard import Guard
from course_engine.support.tracing import traced

_MOST_CALLS = 80


class EventKind(Enum):
    ENTER = auto()
    LEAVE = auto()  # having lost
    SKIP = auto()  # a move that was not tried, to a position that had been lost before


@dataclass(eq=False)
class SearchCall:
    """A node of the tree. Its `twin` is an earlier one that lost from the same position."""

    position: Position
    parent: "SearchCall | None"
    depth: int
    lane: int = 0
    won: bool = False
    twin: "SearchCall | None" = None
    children: list["SearchCall"] = field(default_factory=list)


class SearchEvent(NamedTuple):
    kind: EventKind
    call: SearchCall


def search_events(
    search: Callable[..., object], position: Position, *more: object
) -> list[SearchEvent]:
    """Run a search and return its events, without the returns that only pass a win up."""
    code = inspect.unwrap(search).__code__
    calls = count(1)
    stack = [SearchCall(position, None, -1)]

    def on_trace_event(frame: FrameType, event: str, result: Any) -> Any:
        if frame.f_code is not code:
            return None
        if event == "call":
            if next(calls) > _MOST_CALLS:
                raise ValueError(f"this search makes over {_MOST_CALLS} calls: try a smaller game")
            given = frame.f_locals[code.co_varnames[0]]
            parent = stack[-1]
            stack.append(SearchCall(given, parent if stack[1:] else None, parent.depth + 1))
            parent.children.append(stack[-1])
        elif event == "return":
            stack.pop().won = result is not None and result is not False
        return on_trace_event

    with Guard() as guard:
        guard.run(traced, on_trace_event, search, position, *more)
    events = [event for root in stack[0].children for event in _walk(root, {})]
    lane = 0
    for before, (kind, call) in pairwise(events):
        if kind != EventKind.LEAVE:
            if before != (EventKind.ENTER, call.parent):  # only a first child stays in the lane
                lane += 1
            call.lane = lane
    return events


def _walk(call: SearchCall, lost: dict[Position, SearchCall]) -> Iterator[SearchEvent]:
    """Yield the events of a call and its children.

    A skipped move makes no call, so it is found by comparing the calls with the moves.
    """
    call.twin = lost.get(call.position)
    yield SearchEvent(EventKind.ENTER, call)
    moves = [call.position.after(index) for index in call.position.playable()]
    tried = {child.position for child in call.children}

    def skips(end: int) -> Iterator[SearchEvent]:
        for move in moves[:end]:
            if move in lost and move not in tried:
                tried.add(move)
                yield SearchEvent(
                    EventKind.SKIP, SearchCall(move, call, call.depth + 1, twin=lost[move])
                )

    for child in call.children:
        yield from skips(moves.index(child.position) if child.position in moves else 0)
        yield from _walk(child, lost)
    if not call.won:
        yield from skips(len(moves))
        lost.setdefault(call.position, call)
        yield SearchEvent(EventKind.LEAVE, call)
