"""Steps through a real recursive search, with its tree beside the position."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

from cards._support import traced
from cards.blackhole import Position
from cards.guard import Guard
from cards.views._cards import Look, ink
from cards.views._colors import ALARM, DIM, GOLD, PAPER
from cards.views._kit import Picture, beside_or_above, box, caption, label, stacked, tag
from cards.views._widgets import Stepped
from .black_hole_scenes import draw_stacks

_MOST_CALLS = 80


@dataclass
class _Call:
    position: Position
    parent: "_Call | None"
    depth: int
    lane: int
    won: bool = False


def search_tree(search: Callable[..., object], position: Position, *more: object) -> object:
    """Run `search(position, *more)`, and replay its calls to itself. At most 80 of them."""
    code, stack = inspect.unwrap(search).__code__, list[_Call]()
    events: list[tuple[_Call, bool]] = []  # each call, as it starts and as it returns

    def record(frame: FrameType, event: str, result: Any) -> Any:
        if frame.f_code is not code:
            return None
        if event == "call":
            if len(events) + len(stack) >= 2 * _MOST_CALLS:
                raise ValueError(f"this search makes over {_MOST_CALLS} calls: try a smaller game")
            lanes = max((call.lane for call, _ in events), default=0)
            lane = lanes + bool(events and events[-1][1])  # a call after a return starts a branch
            given = frame.f_locals[code.co_varnames[0]]
            stack.append(_Call(given, stack[-1] if stack else None, len(stack), lane))
            events.append((stack[-1], False))
        elif event == "return":
            stack[-1].won = result is not None and result is not False
            events.append((stack.pop(), True))
        return record

    with Guard() as guard:
        guard.run(traced, record, search, position, *more)
    return _Tree(events)


class _Tree(Stepped):
    def __init__(self, events: list[tuple[_Call, bool]]) -> None:
        # The last returns only pass a win back up, which is nothing to watch.
        self._events = [(call, ended) for call, ended in events if not (ended and call.won)]
        super().__init__("The search tree. The arrow keys step.", len(self._events))

    def _still(self) -> Picture:
        return self._picture_at(len(self._events) - 1)

    def _picture_at(self, index: int) -> Picture:
        call, ended = self._events[index]
        so_far = self._events[: index + 1]
        states = sum(not over for _, over in so_far)
        says = f"Play {call.position.hole!r}." if call.parent else "Start."
        says = "Won." if call.position.is_won() else says
        says = f"No way on from {call.position.hole!r}, so back up." if ended else says
        lit = [call.position.stacks[n][-1] for n in call.position.playable()]
        height = max(map(len, self._events[0][0].position.stacks))
        table = draw_stacks(call.position, Look(lit), height)
        heading = caption(f"{says} States so far: {states}.".ljust(52), ALARM if ended else GOLD)
        return stacked(heading, beside_or_above(table, self._tree(so_far, call), 1000))

    def _tree(self, events: list[tuple[_Call, bool]], current: _Call) -> Picture:
        lines = nodes = ""
        dead = {id(call) for call, ended in events if ended}
        for call in (call for call, ended in events if not ended):
            x, y = 16 + 46 * call.depth, 14 + 32 * call.lane
            if call.parent:
                path = f"M{x - 28} {14 + 32 * call.parent.lane + 12}V{y + 12}H{x}"
                lines += tag("path", d=path, fill="none", stroke=DIM, stroke_width=1.5)
            edge = {"stroke": GOLD, "stroke_width": 4} if call is current else {}
            nodes += box(x, y, 36, 24, "#9db3a8" if id(call) in dead else PAPER, **edge)
            card = call.position.hole
            nodes += label(repr(card), x + 18, y + 17, 13, ink(card), font_weight=600)
        calls = [call for call, _ in self._events]
        width, height = 68 + 46 * max(c.depth for c in calls), 54 + 32 * max(c.lane for c in calls)
        return Picture(lines + nodes, width, height, "")
