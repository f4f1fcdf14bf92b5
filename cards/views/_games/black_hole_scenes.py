"""Pictures of Black Hole positions."""

from collections.abc import Iterable

from cards.blackhole import Position
from cards.card import Card, hand
from cards.views._cards.faces import HEIGHT, STRIP, WIDTH
from cards.views._cards.piles import Look, lone_card, pile, place
from course_engine.widgets.colors import DIM, GOLD
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import label, tag

HOLE = "hole"
_PITCH = 80
_ACROSS = 9


def draw_position(position: Position, lit: str | Iterable[Card] = ()) -> Picture:
    """A position, with the `lit` cards in gold."""
    if not isinstance(position, Position):
        raise TypeError(f"expected a Position, not {position!r:.40}")
    return draw_stacks(position, Look(hand(lit) if isinstance(lit, str) else list(lit)))


def draw_stacks(position: Position, look: Look, height: int = 0) -> Picture:
    """The hole on the left, and up to nine stacks to a row, with room for `height` cards each."""
    tall = STRIP * (max(height, 1, *map(len, position.stacks)) - 1) + HEIGHT + 18
    rows = max(1, -(-len(position.stacks) // _ACROSS))
    y = max(26, 18 + (tall * rows - 18 - HEIGHT) / 2)
    mats = tag("circle", cx=75, cy=y + 49, r=66, fill="#04150e", stroke=GOLD, stroke_opacity=0.4)
    mats += place(look, HOLE, f"The hole: {position.hole.name}", 40, y)
    cards = ""
    for n, stack in enumerate(position.stacks):
        x = 156 + _PITCH * (n % _ACROSS)
        top = 18 + tall * (n // _ACROSS)
        mats += place(Look(), n + 1, "", x, top)
        cards += pile(look, n + 1, x, top, [], stack)[0]
    cards += lone_card(look, position.hole, 40, y)
    if position.ranks != 13:
        mats += label(f"{position.ranks} ranks", 75, y + HEIGHT + 34, 13, DIM)
    width = 156 + _PITCH * (min(_ACROSS, len(position.stacks)) - 1) + WIDTH + 18
    return Picture(mats + cards, width, max(18 + tall * rows, y + HEIGHT + 44), repr(position))
