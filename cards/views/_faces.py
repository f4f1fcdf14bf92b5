"""The faces of the cards."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

from cards.card import RANKS, Card, hand
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import GOLD, INK, PAPER, box, label, moved, tag

WIDTH = 70
HEIGHT = 98
STRIP = 22  # how much of a covered card must show
LARGE_STRIP = 25  # the same in large print. With less, a Q looks like an O, and a J like an I
BACK_STRIP = 9  # of a card that is face down
SMALL_WIDTH = 40
SMALL_HEIGHT = 54
_MOST_CARDS = 208
_RED = "#c8202f"
_EXTRA_INKS = {"D": "#c25400", "C": "#1456c4"}  # still one warm pair and one cool pair

# Pips as (x, y) in steps from the centre of the card.
_CORNERS = [(-1, -3), (1, -3), (-1, 3), (1, 3)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, (-1, -1), (1, -1), (-1, 1), (1, 1)]
_PIPS: dict[int, Iterable[tuple[float, float]]] = {
    2: [(0, -3), (0, 3)],
    3: [(0, -3), (0, 0), (0, 3)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -1.5)],
    8: [*_SIX, (0, -1.5), (0, 1.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2), (0, 2)],
}
_HEADWEAR = {
    11: "M24 46L25 41Q19 38 24 35Q35 30 46 35Q51 38 45 41L46 46ZM40 33Q42 26 49 26Q47 32 40 33Z",
    12: "M25 46L22 35Q28 41 30 38Q33 35 35 29Q37 35 40 38Q42 41 48 35L45 46Z",
    13: "M24 46L22 32L29 38L33 33V31H31V28H33V26H37V28H39V31H37V33L41 38L48 32L46 46Z",
}


def suit_shape(suit: str, x: float, y: float, scale: float) -> str:
    """Draw a suit's symbol, whose outline is in plugin/pictures.py."""
    return f'<use href="#suit-{suit}" transform="translate({x:g} {y:g})scale({scale:g})"/>'


def ink(card: Card, four_colors: bool = False) -> str:
    """Return the color of a card's print."""
    if four_colors and card.suit in _EXTRA_INKS:
        return _EXTRA_INKS[card.suit]
    return _RED if card.color == "red" else INK


def _middle(card: Card, color: str) -> str:
    if card.rank == 1:
        return suit_shape(card.suit, 35, 52, 1.7)
    if card.rank in _PIPS:
        pips = _PIPS[card.rank]
        return "".join(suit_shape(card.suit, 35 + 10.5 * x, 53 + 7.5 * y, 0.58) for x, y in pips)
    frame = box(18, 23, 34, 56, "#fbf0d2", rx=3, stroke="#d9bf77")
    crown = tag("path", d=_HEADWEAR[card.rank], fill=GOLD, stroke=color, stroke_width=1.2)
    return frame + crown + suit_shape(card.suit, 35, 62, 1.1)


@cache
def face(
    card: Card,
    lit: bool = False,
    covered: bool = False,
    four_colors: bool = False,
    large: bool = False,
) -> str:
    """A full-size card. It can be read when only its top edge or its left edge shows.

    A `covered` card has just its top edge drawn, which keeps a picture of 52 cards small.
    `large` print is for the back row of a hall.
    """
    paper = box(0, 0, WIDTH, HEIGHT, "#ffe08f" if lit else PAPER, rx=6, stroke="#7d8a83")
    if card.rank not in RANKS:
        return paper + label("?", 35, 18, 18, INK, font_weight=700)
    rank = repr(card)[:-1]
    color = ink(card, four_colors)
    if large:
        edge = label(rank, 4, 19.5, 23, color, font_weight=700, text_anchor="start")
        edge += suit_shape(card.suit, 56, 11.5, 0.9)
        rest = suit_shape(card.suit, 13, 35, 0.9) + suit_shape(card.suit, 51, 75, 1.5)
        return tag("g", paper + edge + ("" if covered else rest), fill=color)
    narrow = {"textLength": 15, "lengthAdjust": "spacingAndGlyphs"} if rank == "10" else {}
    edge = label(rank, 9.5, 17, 15, color, font_weight=700, **narrow)
    edge += suit_shape(card.suit, 59, 12, 0.7)
    rest = "" if covered else suit_shape(card.suit, 9.5, 31, 0.5) + _middle(card, color)
    return tag("g", paper + edge + rest, fill=color)


def back(name: str = "") -> str:
    """The back of a card. A `name` is pencilled on it, for a picture that has no secrets."""
    drawn = box(0, 0, WIDTH, HEIGHT, PAPER, rx=6, stroke="#7d8a83")
    drawn += box(3, 3, WIDTH - 6, HEIGHT - 6, "#33558b", rx=4)
    return drawn + (label(name, WIDTH / 2, 17, 13, "#dbe6f7") if name else "")


def small_face(card: Card) -> str:
    """Just the rank and suit, for diagrams."""
    paper = box(0, 0, SMALL_WIDTH, SMALL_HEIGHT, PAPER)
    if card.rank not in RANKS:
        return paper + label("?", 20, 35, 22, INK, font_weight=700)
    rank = label(repr(card)[:-1], 20, 23, 20, ink(card), font_weight=700)
    return tag("g", paper + rank + suit_shape(card.suit, 20, 39, 0.95), fill=ink(card))


def draw_cards(cards: str | Iterable[Card], per_row: int = 13) -> Picture:
    """The cards side by side, `per_row` to a row. At most 208."""
    shown = hand(cards) if isinstance(cards, str) else list(islice(cards, _MOST_CARDS + 1))
    if len(shown) > _MOST_CARDS:
        raise ValueError(f"draw_cards shows at most {_MOST_CARDS} cards")
    if strangers := [item for item in shown if not isinstance(item, Card)]:
        raise TypeError(f"draw_cards shows cards, not {type(strangers[0]).__name__}")
    if per_row < 1:
        raise ValueError(f"per_row must be at least 1, not {per_row}")
    rows = [shown[start : start + per_row] for start in range(0, len(shown), per_row)] or [[]]
    across = WIDTH + 6 if len(rows[0]) <= 10 else 68
    down = HEIGHT + 8
    body = "".join(
        moved(face(card), 14 + across * x, 14 + down * y)
        for y, row in enumerate(rows)
        for x, card in enumerate(row)
    )
    text = "\n".join(" ".join(f"{card!r:>3}" for card in row) for row in rows) or "(no cards)"
    width = 28 + WIDTH + across * max(0, len(rows[0]) - 1)
    return Picture(body, width, 20 + down * len(rows), text)
