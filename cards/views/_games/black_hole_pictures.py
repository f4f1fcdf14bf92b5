"""Pictures of Black Hole: a position, and its circle of ranks."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil, cos, sin, tau

from cards.blackhole import Position
from cards.blackhole.circle import crossings
from cards.card import Card, hand
from cards.views._faces import HEIGHT, WIDTH
from cards.views._games.piles import TableStyle, least_room, lone_card, pile, place
from course_engine.widgets.picture import Picture, caption, stacked
from course_engine.widgets.shapes import (
    ALARM,
    BACKGROUND,
    DIM,
    GOLD,
    INK,
    PALE,
    PAPER,
    SKY,
    label,
    tag,
)

HOLE = "hole"
_PITCH = 80
_ACROSS = 9
_CIRCLE_MIDDLE = 170
_RADIUS = 122


def draw_position(position: Position, lit: str | Iterable[Card] = ()) -> Picture:
    """A position, with the `lit` cards in gold."""
    if not isinstance(position, Position):
        raise TypeError(f"expected a Position, not {position!r:.40}")
    return draw_stacks(position, TableStyle(hand(lit) if isinstance(lit, str) else list(lit)))


def draw_stacks(position: Position, style: TableStyle, height: int = 0) -> Picture:
    """The hole on the left, and up to nine stacks to a row, with room for `height` cards each."""
    tall = style.strip * (max(height, 1, *map(len, position.stacks)) - 1) + HEIGHT + 18
    rows = max(1, ceil(len(position.stacks) / _ACROSS))
    y = max(26, 18 + (tall * rows - 18 - HEIGHT) / 2)
    mats = tag("circle", cx=75, cy=y + 49, r=66, fill="#04150e", stroke=GOLD, stroke_opacity=0.4)
    mats += place(style, HOLE, f"The hole: {position.hole.name}", 40, y)
    cards = ""
    fanned = replace(style, tops_only=True)
    for n, stack in enumerate(position.stacks):
        x = 156 + _PITCH * (n % _ACROSS)
        top = 18 + tall * (n // _ACROSS)
        mats += place(TableStyle(), n + 1, "", x, top)
        cards += pile(fanned, n + 1, x, top, [], stack, least_room(style, 0, len(stack)))[0]
    cards += lone_card(style, position.hole, 40, y)
    if position.ranks != 13:
        mats += label(f"{position.ranks} ranks", 75, y + HEIGHT + 34, 13, DIM)
    width = 156 + _PITCH * (min(_ACROSS, len(position.stacks)) - 1) + WIDTH + 18
    return Picture(mats + cards, width, max(18 + tall * rows, y + HEIGHT + 44), repr(position))


def draw_circle(position: Position, ending: int | None = None) -> Picture:
    """The circle of ranks. The hole's is gold, and each card left is a dot beside its rank.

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
    text = "cards left: " + ", ".join(f"{_rank_name(r)}: {n}" for r, n in enumerate(counts))
    for rank in range(size):
        body += _edge(
            rank, size, edges[rank] if edges else None, alive[rank] & alive[rank + 1 - size]
        )
    for rank, count in enumerate(counts):
        fill = GOLD if rank == here else PAPER if count else BACKGROUND
        body += _rank_disc(rank, size, count, fill, is_ending=rank + 1 == ending)
    if edges:
        text += "\ncrossings: " + ", ".join(
            f"{_rank_name(rank)}–{_rank_name((rank + 1) % size)}: {n}"
            for rank, n in enumerate(edges)
        )
    title = "The ranks" if ending is None else f"To end on {_rank_name(ending - 1)}"
    title += ": impossible" if ending and not edges else ""
    return stacked(caption(title), Picture(body, 2 * _CIRCLE_MIDDLE, 2 * _CIRCLE_MIDDLE, text))


def _rank_name(rank: int) -> str:
    return repr(Card(rank + 1, "S"))[:-1]


def _point(turn: float, radius: float) -> tuple[float, float]:
    """Return the point that is `turn` of the way round, clockwise from the top."""
    return _CIRCLE_MIDDLE + radius * sin(tau * turn), _CIRCLE_MIDDLE - radius * cos(tau * turn)


def _edge(rank: int, size: int, count: int | None, is_usable: bool) -> str:
    (x, y), (to_x, to_y) = (_point(end / size, _RADIUS) for end in (rank, rank + 1))
    is_cut = count == 0 or not is_usable
    color = DIM if is_cut else ALARM if count == 1 else PALE
    arc = f"M{x:.1f} {y:.1f}A{_RADIUS} {_RADIUS} 0 0 1 {to_x:.1f} {to_y:.1f}"
    style = {"stroke_width": 1 if is_cut else 4, "stroke_dasharray": "2 5" if is_cut else None}
    drawn = tag("path", d=arc, fill="none", stroke=color, **style)
    x, y = _point((rank + 0.5) / size, _RADIUS - 24)
    return drawn + ("" if count is None else label(count, x, y + 6, 17, color, font_weight=700))


def _rank_disc(rank: int, size: int, count: int, fill: str, is_ending: bool) -> str:
    x, y = _point(rank / size, _RADIUS)
    ring = {"stroke": SKY, "stroke_width": 5} if is_ending else {"stroke": DIM}
    drawn = tag("circle", cx=x, cy=y, r=17, fill=fill, **ring)
    drawn += label(
        _rank_name(rank), x, y + 5.5, 16, DIM if fill == BACKGROUND else INK, font_weight=700
    )
    for dot in range(count):
        x, y = _point(rank / size + (dot - (count - 1) / 2) / 90, _RADIUS + 30)
        drawn += tag("circle", cx=x, cy=y, r=4, fill=PALE)
    return drawn
