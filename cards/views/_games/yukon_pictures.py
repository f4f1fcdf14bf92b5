"""Pictures of Yukon boards."""

from collections.abc import Iterable
from dataclasses import replace

from cards.card import Card, hand
from cards.pairs import length
from cards.views._faces import HEIGHT, WIDTH, suit_shape
from cards.views._games.piles import TableStyle, least_room, lone_card, pile, place
from cards.yukon.boards import FOUNDATION, Board, homes_of, stacks_of
from cards.yukon.notation import board_text
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import BACKGROUND, DIM, label, tag

_PITCH = 88
_TOP = 34


def draw_board(board: Board, lit: str | Iterable[Card] = (), x_ray: bool = False) -> Picture:
    """A board, with the `lit` cards in gold. With `x_ray`, face-down cards show their names."""
    style = TableStyle(hand(lit) if isinstance(lit, str) else list(lit), x_ray=x_ray)
    picture = draw_tableau(board, style)
    if x_ray and any(down for down, _ in stacks_of(board)):
        return replace(picture, text=f"{picture.text}\nwhich is {board_text(board)}")
    return picture


def room_for(board: Board, style: TableStyle) -> float:
    """The least height in which the longest stack can still be read."""
    rooms = (least_room(style, length(down), length(up)) for down, up in stacks_of(board))
    return max(rooms, default=HEIGHT)


def draw_tableau(board: Board, style: TableStyle, room: float | None = None) -> Picture:
    """The stacks, with the foundations two by two on their right."""
    mats = ""
    cards = ""
    tallest = float(HEIGHT)
    stacks = stacks_of(board)
    for number, (down, up) in enumerate(stacks, 1):
        x = 20 + _PITCH * (number - 1)
        hidden = list(down)[::-1]
        shown = list(up)[::-1]
        drawn, height = pile(style, number, x, _TOP, hidden, shown, room or 10_000)
        spoken = f"Stack {number}: {len(hidden)} face down, {len(shown)} face up"
        mats += label(number, x + WIDTH / 2, _TOP - 11, 15, DIM, font_weight=600)
        mat = replace(style, targets=()) if shown else style
        mats += place(mat, number, spoken, x, _TOP, room or height)
        cards += drawn
        tallest = max(tallest, height)

    left = 36 + _PITCH * len(stacks)
    homes = homes_of(board)
    if not style.live and not any(homes.values()) and not style.targets:
        homes = {}  # a still picture has no need of empty foundations
    for index, (suit, home) in enumerate(homes.items()):
        x, y = left + (WIDTH + 12) * (index % 2), _TOP + (HEIGHT + 12) * (index // 2)
        recent = list(home)[:2][::-1]
        spoken = f"Foundation: {recent[-1].name if recent else 'empty'}"
        mats += place(style, FOUNDATION, spoken, x, y)
        mats += tag(
            "g", suit_shape(suit, x + 35, y + 49, 1.6), fill=BACKGROUND, pointer_events="none"
        )
        cards += "".join(lone_card(style, card, x, y) for card in recent)
        tallest = max(tallest, y - _TOP + HEIGHT)
    across = min(2, len(homes)) * (WIDTH + 12)
    if homes:
        mats += label("foundations", left + across / 2 - 6, _TOP - 11, 13, DIM)
    width = left + across + 8 if homes else left - 14
    return Picture(mats + cards, width, _TOP + (room or tallest) + 16, repr(board))
