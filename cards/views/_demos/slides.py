"""Runs of real code as slides: pointer changes, and searches."""

from collections.abc import Callable

from cards.blackhole import Position
from cards.blackhole.plain import backtrack
from cards.views._demos.act import Slideshow, centred
from cards.views._games.search_trace import Event, EventKind, search_events
from cards.views._games.tree import draw_table, draw_tree, told
from cards.views._lists.pointers import Diagram
from cards.views._lists.trace import record
from course_engine.support.text import counted
from course_engine.widgets.colors import MONO, PALE
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.shapes import label
from course_engine.widgets.source import listing


def pointers(
    opening: str, closing: str, function: Callable[..., object], *arguments: object
) -> Slideshow:
    """A slide for each pointer change, above the line that made it."""
    steps = record(function, *arguments)
    diagram = Diagram([step.state for step in steps])
    slides = []
    for says, step in zip([opening, *(s.says for s in steps[1:-1]), closing], steps, strict=True):
        nodes = diagram.draw(step.state, step.changed)
        line = listing(step.code).get(step.line, "") if step.code and step.line else ""
        width = max(nodes.width, 520)
        code = label(line.partition("#")[0].strip(), width / 2, 20, 16, PALE, font_family=MONO)
        slides.append((says, stacked(centred(nodes, width), Picture(code, width, 30, line))))
    return Slideshow("Pointer changes", slides)


def search(
    opening: str, function: Callable[..., object], position: Position, *more: object
) -> Slideshow:
    """A slide for each move. However far the search backs up, that is one slide."""
    events = search_events(function, position, *more)
    slides = []
    dead_end = None
    for index, event in enumerate(events):
        says = told(event) if index else opening
        if event.kind == EventKind.LEAVE:
            dead_end = dead_end or event.call
            if [each.kind for each in events[index + 1 : index + 2]] == [EventKind.LEAVE]:
                continue
            moves = counted(dead_end.depth - event.call.depth + 1, "move")
            says = f"A dead end at {dead_end.position.hole!r}. Back up {moves}, and try another."
            says = says if event.call.parent else _lost(events, position)
        dead_end = None
        shown = event.call.parent if event.kind == EventKind.LEAVE else None
        table = draw_table(events, shown or event.call, large=True)
        tree = draw_tree(events, index, shown)
        width = 1.35 * max(table.width, tree.width)
        slides.append((says, stacked(centred(table, width), centred(tree, width, 1.25))))
    return Slideshow("The search tree", slides)


def _lost(events: list[Event], position: Position) -> str:
    ours, plain = (
        sum(kind == EventKind.ENTER for kind, _ in each)
        for each in (events, search_events(backtrack, position))
    )
    return f"No win, found in {ours} states. Without memory it takes {plain}."
