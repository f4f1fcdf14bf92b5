"""A row of cards that can be clicked."""

from collections.abc import Collection, Sequence

from cards.card import Card
from cards.practice.drills._some_cards import listed
from cards.views._faces import HEIGHT, WIDTH, face
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, box, button, label, moved

_PITCH = WIDTH + 8


def draw_row(
    cards: Sequence[Card], marked: Collection[Card] = (), indexed: bool = False
) -> Picture:
    """Draw the cards, whose actions are their codes. If `indexed`, each has its index under it."""
    body = ""
    for index, one in enumerate(cards):
        edge = box(0, 0, WIDTH, HEIGHT, "none", rx=6, data_glow="")
        drawn = button(face(one, one in marked) + edge, one.code, one.name, data_id=one.code)
        drawn += label(index, WIDTH / 2, HEIGHT + 20, 15, DIM) if indexed else ""
        body += moved(drawn, 18 + _PITCH * index, 8)
    text = "  ".join(f"{n}: {one}" if indexed else repr(one) for n, one in enumerate(cards))
    text += f"\nMarked: {listed(marked)}" if marked else ""
    return Picture(body, 28 + _PITCH * len(cards), HEIGHT + (38 if indexed else 20), text)
