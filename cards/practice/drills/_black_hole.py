"""Words and pictures that the drills of both lessons on Black Hole use."""

from collections.abc import Collection, Iterable

from cards.blackhole import Position
from cards.card import Card
from cards.views._faces import HEIGHT, WIDTH
from cards.views._games.piles import TableStyle, lone_card, place
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, label, tag

TOP_CARD = "A stack's top card is the one in full view."
_STRIP = 31  # of a covered card. With less, the tails of a Q and a J are hidden


def in_order(cards: Iterable[Card]) -> str:
    return " ".join(map(repr, cards))


def rank_name(card: Card) -> str:
    return card.name.split()[0]


def corner_of(stack: int, depth: int) -> tuple[int, int]:
    """Return where `draw_game` puts a card, given its stack's index and its own."""
    return 156 + 80 * stack, 18 + _STRIP * depth


def draw_game(position: Position, lit: Collection[Card] = (), height: int = 0) -> Picture:
    """Draw a small position in large print, with room for `height` cards in a stack."""
    style = TableStyle(lit, large=True)
    x, y = corner_of(len(position.stacks) - 1, max(height, 1, *map(len, position.stacks)) - 1)
    top = max(26, (18 + y) // 2)  # of the card in the hole
    body = tag("circle", cx=75, cy=top + 49, r=66, fill="#04150e", stroke=GOLD, stroke_opacity=0.4)
    body += lone_card(style, position.hole, 40, top)
    for index, stack in enumerate(position.stacks):
        body += place(style, index + 1, "", *corner_of(index, 0))
        for depth, one in enumerate(stack):
            body += lone_card(style, one, *corner_of(index, depth), covered=one != stack[-1])
    if position.ranks != 13:
        body += label(f"{position.ranks} ranks", 75, top + HEIGHT + 34, 13, DIM)
    ranks = "" if position.ranks == 13 else f"; {position.ranks} ranks"
    text = f"{position!r} (bottom cards first{ranks})"
    return Picture(body, x + WIDTH + 18, HEIGHT + max(y + 14, top + 42), text)
