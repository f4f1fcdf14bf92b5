"""Black Hole's circle of ranks, with the cards left at each rank and the crossings of each edge."""

from math import cos, sin, tau

from cards.blackhole import Position
from cards.blackhole.circle import crossings
from cards.card import Card
from course_engine.widgets.colors import ALARM, BACKGROUND, DIM, GOLD, INK, PALE, PAPER, SKY
from course_engine.widgets.picture import Picture, caption, stacked
from course_engine.widgets.shapes import label, tag

_MIDDLE = 170
_RADIUS = 122


def draw_circle(position: Position, ending: int | None = None) -> Picture:
    """The hole's rank is gold, and each card still to play is a dot beside its rank.

    With an `ending`, the rank of the last card, each edge shows how often a win must cross it.
    """
    if not isinstance(position, Position):
        raise TypeError(f"expected a Position, not {position!r:.40}")
    size = position.ranks
    here = position.hole.rank - 1
    if ending is not None and ending not in range(1, size + 1):
        raise ValueError(f"an ending is a rank from 1 to {size}, not {ending!r:.40}")
    ranks = [card.rank - 1 for stack in position.stacks for card in stack]
    counts = [ranks.count(rank) for rank in range(size)]
    edges = None if ending is None else crossings(counts, here, ending - 1)
    alive = [bool(count) or rank == here for rank, count in enumerate(counts)]

    body = ""
    text = "cards left: " + ", ".join(f"{_name(r)}: {n}" for r, n in enumerate(counts))
    for rank in range(size):
        body += _edge(
            rank, size, edges[rank] if edges else None, alive[rank] & alive[rank + 1 - size]
        )
    for rank, count in enumerate(counts):
        fill = GOLD if rank == here else PAPER if count else BACKGROUND
        body += _rank(rank, size, count, fill, is_ending=rank + 1 == ending)
    if edges:
        text += "\ncrossings: " + ", ".join(
            f"{_name(rank)}–{_name((rank + 1) % size)}: {n}" for rank, n in enumerate(edges)
        )
    title = "The ranks" if ending is None else f"To end on {_name(ending - 1)}"
    title += ": impossible" if ending and not edges else ""
    return stacked(caption(title), Picture(body, 2 * _MIDDLE, 2 * _MIDDLE, text))


def _name(rank: int) -> str:
    return repr(Card(rank + 1, "S"))[:-1]


def _point(turn: float, radius: float) -> tuple[float, float]:
    """Clockwise from the top."""
    return _MIDDLE + radius * sin(tau * turn), _MIDDLE - radius * cos(tau * turn)


def _edge(rank: int, size: int, count: int | None, is_usable: bool) -> str:
    (x, y), (to_x, to_y) = (_point(end / size, _RADIUS) for end in (rank, rank + 1))
    is_cut = count == 0 or not is_usable
    color = DIM if is_cut else ALARM if count == 1 else PALE
    arc = f"M{x:.1f} {y:.1f}A{_RADIUS} {_RADIUS} 0 0 1 {to_x:.1f} {to_y:.1f}"
    look = {"stroke_width": 1 if is_cut else 4, "stroke_dasharray": "2 5" if is_cut else None}
    drawn = tag("path", d=arc, fill="none", stroke=color, **look)
    x, y = _point((rank + 0.5) / size, _RADIUS - 24)
    return drawn + ("" if count is None else label(count, x, y + 6, 17, color, font_weight=700))


def _rank(rank: int, size: int, count: int, fill: str, is_ending: bool) -> str:
    x, y = _point(rank / size, _RADIUS)
    ring = {"stroke": SKY, "stroke_width": 5} if is_ending else {"stroke": DIM}
    drawn = tag("circle", cx=x, cy=y, r=17, fill=fill, **ring)
    drawn += label(_name(rank), x, y + 5.5, 16, DIM if fill == BACKGROUND else INK, font_weight=700)
    for dot in range(count):
        x, y = _point(rank / size + (dot - (count - 1) / 2) / 90, _RADIUS + 30)
        drawn += tag("circle", cx=x, cy=y, r=4, fill=PALE)
    return drawn
