"""Steps through a real recursive search, with its tree beside the position."""

from collections.abc import Callable

from cards.blackhole import Position
from cards.views._faces import ink
from cards.views._games.black_hole_pictures import draw_stacks
from cards.views._games.piles import TableStyle
from cards.views._games.search_trace import EventKind, SearchCall, SearchEvent, search_events
from course_engine.widgets.picture import Picture, beside_or_above, caption, stacked
from course_engine.widgets.shapes import ALARM, DIM, GOLD, PAPER, SKY, box, label, tag
from course_engine.widgets.stepped import SteppedView

_WIDE = 42
_TALL = 27
_ACROSS = 52
_DOWN = 36


def search_tree(search: Callable[..., object], position: Position, *more: object) -> object:
    """Run `search(position, *more)`, and replay its calls to itself. At most 80 of them."""
    if not callable(search) or not isinstance(position, Position):
        raise TypeError("pass the search and a position apart: search_tree(backtrack, position)")
    return _SearchTreeView(search_events(search, position, *more))


class _SearchTreeView(SteppedView):
    def __init__(self, events: list[SearchEvent]) -> None:
        self._events = events
        super().__init__("The search tree. The arrow keys step.", len(events))

    def _still(self) -> Picture:
        return self._picture_at(len(self._events) - 1)

    def _picture_at(self, index: int) -> Picture:
        kind, call = event = self._events[index]
        states = sum(each.kind == EventKind.ENTER for each in self._events[: index + 1])
        color = ALARM if kind == EventKind.LEAVE else SKY if call.twin else GOLD
        heading = caption(f"{describe_event(event)} States so far: {states}.".ljust(84), color)
        pictures = draw_table(self._events, call), draw_tree(self._events, index)
        return stacked(heading, beside_or_above(*pictures, 1000))


def describe_event(event: SearchEvent) -> str:
    """Return the caption for one event."""
    kind, call = event
    card = call.position.hole
    if kind == EventKind.SKIP:
        return f"{card!r} leads to a position met before, and lost. Skip it."
    if kind == EventKind.LEAVE:
        return f"No way on from {card!r}, so {'back up' if call.parent else 'the game is lost'}."
    if call.position.is_won():
        return f"Play {card!r}. Won."
    if call.twin:
        return f"Play {card!r}. This position was met before, but is searched again."
    return f"Play {card!r}." if call.parent else "Start."


def draw_table(events: list[SearchEvent], call: SearchCall, large: bool = False) -> Picture:
    """Draw the position of `call`, with its playable cards lit."""
    position = call.position
    lit = [position.stacks[n][-1] for n in position.playable()]
    height = max(map(len, events[0].call.position.stacks), default=0)
    return draw_stacks(position, TableStyle(lit, large=large), height)


def draw_tree(events: list[SearchEvent], index: int, lit: SearchCall | None = None) -> Picture:
    """Draw the tree up to an event. Lost positions are grey, and repeats have a blue tie."""
    so_far = events[: index + 1]
    current = lit or events[index].call
    lost = {call for kind, call in so_far if kind != EventKind.ENTER}
    skipped = {call for kind, call in so_far if kind == EventKind.SKIP}
    lines = ties = nodes = ""
    for call in (call for kind, call in so_far if kind != EventKind.LEAVE):
        x, y = _corner(call)
        if call.parent:
            from_x, from_y = _corner(call.parent)
            path = f"M{from_x + _WIDE / 2} {from_y + _TALL / 2}V{y + _TALL / 2}H{x}"
            lines += tag("path", d=path, fill="none", stroke=DIM, stroke_width=1.5)
        if call.twin and (call is current or call in skipped):
            right = x + _WIDE
            twin_y = _corner(call.twin)[1]  # a twin is at the same depth
            path = f"M{right} {y + 13}c26-13 26 {twin_y - y + 24} 0 {twin_y - y + 7}"
            ties += tag("path", d=path, fill="none", stroke=SKY, stroke_width=3)
        edge = GOLD if call is current else SKY if call is current.twin else None
        fill = SKY if call in skipped else "#9db3a8" if call in lost else PAPER
        nodes += box(x, y, _WIDE, _TALL, fill, stroke=edge, stroke_width=4)
        card = call.position.hole
        nodes += label(repr(card), x + _WIDE / 2, y + 19.5, 17, ink(card), font_weight=600)
    right, bottom = (max(sizes) for sizes in zip(*(_corner(e.call) for e in events), strict=True))
    return Picture(lines + ties + nodes, right + _WIDE + 24, bottom + _TALL + 14, "")


def _corner(call: SearchCall) -> tuple[int, int]:
    return 16 + _ACROSS * call.depth, 14 + _DOWN * call.lane
