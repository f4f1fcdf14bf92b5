"""Words and pictures that the drills of both lessons on Black Hole use."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from cards.blackhole import Position
from cards.card import Card
from cards.views._games.black_hole_pictures import draw_stacks
from cards.views._games.piles import TableStyle
from course_engine.widgets.picture import Picture

TOP_CARD = "A stack's top card is the one in full view."


def in_order(cards: Iterable[Card]) -> str:
    return " ".join(map(repr, cards))


def rank_name(card: Card) -> str:
    return card.name.split()[0]


def draw_game(position: Position, lit: Collection[Card] = (), height: int = 0) -> Picture:
    """Draw a position in large print, with room for `height` cards in a stack."""
    picture = draw_stacks(position, TableStyle(lit, large=True), height)
    ranks = "" if position.ranks == 13 else f"; {position.ranks} ranks"
    return replace(picture, text=f"{picture.text} (bottom cards first{ranks})")
