"""Cards, alone and in piles."""

from .faces import (
    BACK_STRIP,
    HEIGHT,
    SMALL_HEIGHT,
    SMALL_WIDTH,
    STRIP,
    WIDTH,
    draw_cards,
    face,
    ink,
    small_face,
    suit_shape,
)
from .piles import Look, framed, lone_card, pile, place
