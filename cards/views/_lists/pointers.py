"""Box-and-arrow pictures of real nodes."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count, pairwise

from cards.card import Card
from cards.linked import Node
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from cards.views._lists.heap import Snapshot, named_pointers, snapshot
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import (
    ALARM,
    DIM,
    GOLD,
    INK,
    MONO,
    PALE,
    SHADE,
    box,
    button,
    label,
    moved,
    tag,
)

_Point = tuple[float, float]
_CELL = 22  # the width of a node's pointer
_TAG = 22  # the height of a name
_LANE = 9  # between parallel arrows
_LETTER = 7.3
_DOT = SMALL_WIDTH + _CELL / 2


def draw_nodes(value: object = ..., /, **variables: object) -> Picture:
    """Boxes and arrows for a node, a LinkedList, or anything that holds them.

    Name several things to see them together: `draw_nodes(head=head, second=head.next)`.
    """
    if value is not ...:
        variables = {"head" if value is None or isinstance(value, Node) else "": value, **variables}
    for name, item in variables.items():
        if not named_pointers({name: item}):
            raise TypeError(f"there are no nodes to draw in this {type(item).__name__}")
    return draw_snapshot(snapshot(variables))


def draw_snapshot(state: Snapshot) -> Picture:
    """One instant, with each chain on its own line."""
    return Diagram([state]).draw(state)


class Diagram:
    """Gives each node one place for a whole run of snapshots, so that only arrows move."""

    def __init__(self, states: Sequence[Snapshot]) -> None:
        longest = max((len(name) for state in states for name in state.names), default=0)
        self._pitch = max(94, longest * _LETTER + 22)
        self._left = max(30, longest * _LETTER / 2 + 2)
        first = states[0]
        born = [
            n for n in dict.fromkeys(n for s in states for n in s.links) if n not in first.links
        ]
        per_row = max(2, int(860 // self._pitch))
        rows = [
            run[start : start + per_row]
            for run in [*first.chains(), born]
            for start in range(0, len(run), per_row)
        ]
        self._slots = {node: (r, c) for r, row in enumerate(rows) for c, node in enumerate(row)}

        y = 12.0
        self._tops = []
        piles = [Counter(state.names.values()) for state in states]
        lanes = [self._lanes(state) for state in states]
        for row in rows:
            tags = max(pile[node] for pile in piles for node in row)
            self._tops.append(y + (tags * _TAG + 12 if tags else 4))
            deepest = max(used.get(node, -1) for used in lanes for node in row)
            y = self._tops[-1] + SMALL_HEIGHT + 14 + _LANE * (deepest + 1)

        across = self._left + self._pitch * (max(map(len, rows), default=1) - 1)
        empties = [[name for name, node in s.names.items() if node is None] for s in states]
        empty_width = max(sum(_tag_width(f"{n}: None") + 8 for n in names) for names in empties)
        self._bottom = y
        self._width = max(across + max(86, self._left + 40), empty_width + 28)
        self._height = y + (_TAG + 10 if any(empties) else 0)

    def draw(
        self, state: Snapshot, changed: Collection[object] = (), clickable: bool = False
    ) -> Picture:
        """Draw one snapshot. Names in `changed`, and arrows out of nodes in it, are gold.

        If `clickable`, the action of a name is itself, and that of a node is its [card].
        """
        lanes = self._lanes(state)
        boxes = [self._node(state, node, node in changed) for node in state.links]
        arrows = [
            arrow(
                self._route(node, target, lanes.get(node)),
                GOLD if node in changed else DIM if node in state.lost else PALE,
            )
            for node, target in sorted(state.links.items(), key=lambda link: link[0] in changed)
            if isinstance(target, Node) and target in self._slots
        ]
        body = "".join([*boxes, *arrows, self._names(state, changed, clickable)])
        body += "".join(self._target(state, node) for node in state.links if clickable)
        return Picture(body, self._width, self._height, _as_text(state))

    def _target(self, state: Snapshot, node: Node) -> str:
        """Draw the invisible button over a node."""
        size = SMALL_WIDTH + _CELL, SMALL_HEIGHT
        cover = box(*self._corner(node), *size, "transparent", data_glow="")
        return button(cover, f"[{state.name_of(node)}]", f"the node of {state.name_of(node)}")

    def _corner(self, node: Node) -> _Point:
        row, column = self._slots[node]
        return self._left + column * self._pitch, self._tops[row]

    def _lanes(self, state: Snapshot) -> dict[Node, int]:
        """For each arrow that cannot go straight, a level under its row that no other is using."""
        spans = []
        for node, target in state.links.items():
            if isinstance(target, Node) and target in self._slots:
                row, column = self._slots[node]
                to_row, to_column = self._slots[target]
                if (to_row, to_column) != (row, column + 1):
                    ends = sorted([column + 0.5, to_column + (0.2 if to_row == row else -0.2)])
                    spans.append((row, ends[0], ends[1], node))
        lanes: dict[Node, int] = {}
        for row, low, high, node in sorted(spans, key=lambda span: span[2] - span[1]):
            taken = {
                lanes.get(n) for r, lo, hi, n in spans if r == row and lo <= high and low <= hi
            }
            lanes[node] = next(lane for lane in count() if lane not in taken)
        return lanes

    def _route(self, node: Node, target: Node, lane: int | None) -> list[_Point]:
        """Return the corners of the arrow from `node` to `target`."""
        x, y = self._corner(node)
        to_x, to_y = self._corner(target)
        start = (x + _DOT, y + SMALL_HEIGHT / 2)
        if lane is None:
            return [start, (to_x - 1, start[1])]
        level = y + SMALL_HEIGHT + 16 + _LANE * lane
        down = [start, (start[0], level)]
        if to_y == y:
            return [*down, (to_x + 20, level), (to_x + 20, y + SMALL_HEIGHT + 1)]
        side = to_y + (11 if to_y > y else SMALL_HEIGHT - 11)
        return [*down, (to_x - 19, level), (to_x - 19, side), (to_x - 1, side)]

    def _node(self, state: Snapshot, node: Node, changed: bool) -> str:
        card = state.cards[node]
        target = state.links[node]
        color = GOLD if changed else PALE
        body = box(0, 0, SMALL_WIDTH + _CELL, SMALL_HEIGHT, SHADE, stroke=color, stroke_width=1.2)
        if isinstance(card, Card):
            body += small_face(card)
        else:
            body += (
                label("dummy", 21, 31, 10.5, DIM) if card is None else label("?", 20, 35, 22, ALARM)
            )
        if target is None:
            slash = f"M{SMALL_WIDTH + 4} {SMALL_HEIGHT - 6}L{SMALL_WIDTH + _CELL - 4} 6"
            body += tag("path", d=slash, stroke=color, stroke_width=3 if changed else 2)
        elif not isinstance(target, Node):
            body += label("?", _DOT, 34, 20, ALARM)
        elif target not in self._slots:
            body += label("…", _DOT, 31, 18)
        return moved(body, *self._corner(node), opacity=0.4 if node in state.lost else None)

    def _names(self, state: Snapshot, changed: Collection[object], clickable: bool) -> str:
        body = ""
        empty_x = 18.0
        levels: Counter[Node] = Counter()
        for name, node in state.names.items():
            color = GOLD if name in changed else DIM
            drawn = ""
            if node is None:
                width = _tag_width(f"{name}: None")
                drawn = _name_tag(f"{name}: None", empty_x + width / 2, self._bottom, color)
                empty_x += width + 8
            elif node in self._slots:
                x, y = self._corner(node)
                levels[node] += 1
                if levels[node] == 1:
                    body += tag("path", d=f"M{x + 13:g} {y - 12:g}h14l-7 11z", fill=color)
                drawn = _name_tag(name, x + 20, y - 9 - _TAG * levels[node], color)
            body += button(drawn, name, name) if clickable else drawn
        return body


def _tag_width(text: str) -> float:
    return len(text) * _LETTER + 14


def _name_tag(text: str, middle: float, y: float, color: str) -> str:
    width = _tag_width(text)
    paper = box(middle - width / 2, y, width, _TAG - 2, color)
    return paper + label(text, middle, y + 14, 12, INK, font_family=MONO)


def arrow(points: list[_Point], color: str) -> str:
    """A line from a dot to an arrowhead, along level and upright legs with rounded corners."""

    def toward(start: _Point, end: _Point, distance: float = 6) -> str:
        share = distance / max(abs(end[0] - start[0]), abs(end[1] - start[1]), distance)
        return " ".join(f"{a + (b - a) * share:.1f}" for a, b in zip(start, end, strict=True))

    path = f"M{points[0][0]:g} {points[0][1]:g}"
    for (before, corner), (_, after) in pairwise(pairwise(points)):
        path += f"L{toward(corner, before)}Q{corner[0]:g} {corner[1]:g} {toward(corner, after)}"
    (from_x, from_y), (x, y) = points[-2:]
    path += f"L{toward((x, y), (from_x, from_y))}"
    head = "l-10-5v10z" if from_y == y else "l-5 10h10z" if from_y > y else "l-5-10h10z"
    return (
        tag("path", d=path, fill="none", stroke=color, stroke_width=3 if color == GOLD else 2)
        + tag("circle", cx=points[0][0], cy=points[0][1], r=4, fill=color)
        + tag("path", d=f"M{x:g} {y:g}{head}", fill=color)
    )


def _as_text(state: Snapshot) -> str:
    """A line for each chain, with the names that point at a node in brackets after it."""
    lines = []
    for run in state.chains():
        words = []
        for node in run:
            names = [name for name, target in state.names.items() if target is node]
            words.append(state.name_of(node) + (f" [{', '.join(names)}]" if names else ""))
        end = state.links[run[-1]]
        if isinstance(end, Node):
            way = "back to" if end in run else "on to"
            words.append(f"{way} {state.name_of(end)}" if end in state.links else "...")
        else:
            words.append(state.name_of(end))
        lines.append(("lost: " if run[0] in state.lost else "") + " → ".join(words))
    lines += [f"{name}: None" for name, node in state.names.items() if node is None]
    return "\n".join(lines)
