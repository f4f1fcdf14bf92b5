"""Pictures of Black Hole positions."""

from collections.abc import Iterable
from itertools import count

from cards.blackhole import Position, small_deal, solve
from cards.card import Card, hand
from cards.views._cards import HEIGHT, STRIP, WIDTH, Look, lone_card, pile, place, small_face
from cards.views._colors import DIM, GOLD
from cards.views._kit import Picture, beside_or_above, box, label, moved, stacked, tag

HOLE = "hole"
_PITCH, _ACROSS = 80, 9


def draw_position(position: Position, lit: str | Iterable[Card] = ()) -> Picture:
    """A position, with the `lit` cards in gold."""
    if not isinstance(position, Position):
        raise TypeError(f"expected a Position, not {position!r:.40}")
    return draw_stacks(position, Look(hand(lit) if isinstance(lit, str) else list(lit)))


def draw_case(letter: str) -> Picture:
    """A small win that the model's symmetry case forbids, above the one that stands in for it."""
    from cpmpy import all as every

    from cards.blackhole.model import Model

    for position in (small_deal(number, ranks=5, suits=2) for number in count(1)):
        model = Model(position)
        if not (solve(position).moves and (case := model.case(letter))):
            continue
        line = model.solve([*model.constraints(), ~every(case)]).moves
        for other in model.solutions(model.constraints() + case) if line else []:
            twins = [a for a, b in zip(line, other, strict=True) if a != b]
            if len(twins) == 2:
                rows = stacked(_line("Forbidden", line, twins), _line("Allowed", other, twins))
                return beside_or_above(draw_position(position, twins), rows, 1000)
    raise AssertionError("the deals never run out")


def _line(name: str, cards: list[Card], lit: list[Card]) -> Picture:
    body = label(name, 12, 26, 14, DIM, text_anchor="start")
    for n, card in enumerate(cards):
        body += box(9 + 48 * n, 31, 46, 60, GOLD if card in lit else "none", rx=7)
        body += moved(small_face(card), 12 + 48 * n, 34)
    return Picture(body, 24 + 48 * len(cards), 102, f"{name}: {cards}")


def draw_stacks(position: Position, look: Look, height: int = 0) -> Picture:
    """The hole on the left, and up to nine stacks to a row, with room for `height` cards each."""
    tall = STRIP * (max(height, 1, *map(len, position.stacks)) - 1) + HEIGHT + 18
    rows = max(1, -(-len(position.stacks) // _ACROSS))
    y = max(26, 18 + (tall * rows - 18 - HEIGHT) / 2)
    mats = tag("circle", cx=75, cy=y + 49, r=66, fill="#04150e", stroke=GOLD, stroke_opacity=0.4)
    mats += place(look, HOLE, f"The hole: {position.hole.name}", 40, y)
    cards = ""
    for n, stack in enumerate(position.stacks):
        x, top = 156 + _PITCH * (n % _ACROSS), 18 + tall * (n // _ACROSS)
        mats += place(Look(), n + 1, "", x, top)
        cards += pile(look, n + 1, x, top, [], stack)[0]
    cards += lone_card(look, position.hole, 40, y)
    if position.ranks != 13:
        mats += label(f"{position.ranks} ranks", 75, y + HEIGHT + 34, 13, DIM)
    width = 156 + _PITCH * (min(_ACROSS, len(position.stacks)) - 1) + WIDTH + 18
    return Picture(mats + cards, width, max(18 + tall * rows, y + HEIGHT + 44), repr(position))
