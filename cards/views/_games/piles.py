"""Draws a solitaire table and its piles of cards, for stills and for play."""

import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cards.card import RANKS, Card
from cards.views._faces import BACK_STRIP, HEIGHT, LARGE_STRIP, STRIP, WIDTH, back, face
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, SHADE, box, label, moved, tag

_THINNEST_BACK = 4
_FINGER_STRIP = (
    36  # how far a pile in play spreads if it has room, so that a finger can pick a card
)


@dataclass(frozen=True)
class TableStyle:
    """How to draw a table. `targets` are the names of places to outline."""

    lit: Collection[Card] = ()
    targets: Collection[object] = ()
    live: bool = False
    four_colors: bool = False
    x_ray: bool = False  # pencil each face-down card's name on its back
    large: bool = False
    tops_only: bool = False  # a covered card cannot be dragged, so a swipe on it scrolls the page

    @property
    def strip(self) -> int:
        """How much of a covered card must show."""
        return LARGE_STRIP if self.large else STRIP


def least_room(style: TableStyle, down: int, up: int) -> float:
    """The least height of a pile with so many cards face down and face up."""
    return HEIGHT + _THINNEST_BACK * down + style.strip * max(0, up - 1)


def place(
    style: TableStyle, name: object, spoken: str, x: float, y: float, depth: float = HEIGHT
) -> str:
    """Draw the mat under a pile. Cards can be dropped on it, to a `depth` below its top."""
    outline = {"stroke": GOLD, "stroke_width": 3} if name in style.targets else {}
    mat = box(x - 3, y - 3, WIDTH + 6, HEIGHT + 6, SHADE, rx=8, data_glow="", **outline)
    if not style.live:
        return mat
    area = box(x - 9, y - 6, WIDTH + 18, depth + 12, "transparent", data_drop=name)
    return tag(
        "g", mat + area, data_action=f"to:{name}", role="button", tabindex=0, aria_label=spoken
    )


def pile(
    style: TableStyle,
    name: object,
    x: float,
    y: float,
    down: Sequence[Card],
    up: Sequence[Card],
    room: float = 10_000,
) -> tuple[str, float]:
    """Draw a fanned pile in `room`, and return the SVG and its height.

    Only the face-down cards are ever squeezed, since the others have to be read.
    """
    spare = room - least_room(style, len(down), len(up))
    usual = STRIP if style.x_ray else BACK_STRIP
    back_strip = min(usual, _THINNEST_BACK + spare / max(1, len(down)))
    spare -= (back_strip - _THINNEST_BACK) * len(down)
    widest = _FINGER_STRIP if style.live and not style.large else style.strip
    strip = min(widest, style.strip + spare / max(1, len(up) - 1))
    drops = [back_strip] * len(down) + [strip] * len(up)
    body = ""
    top = y
    for index, card in enumerate([*down, *up]):
        top = y + sum(drops[:index])
        if index < len(down):
            drawn = back(repr(card) if style.x_ray and card.rank in RANKS else "")
            body += tag("g", drawn, transform=f"translate({x:g} {top:.1f})", pointer_events="none")
        else:
            last = index == len(drops) - 1
            aimed_at = last and name in style.targets
            body += lone_card(style, card, x, top, f"stack {name}", not last, aimed_at)
    return tag("g", body), top - y + HEIGHT


def lone_card(
    style: TableStyle,
    card: Card,
    x: float,
    y: float,
    where: str = "",
    covered: bool = False,
    target: bool = False,
) -> str:
    """A face-up card. With `where`, which is for screen readers, it can be picked up."""
    drawn = face(card, card in style.lit, covered, style.four_colors, style.large)
    outline = {"stroke": GOLD, "stroke_width": 4} if target else {}
    if target or (style.live and where):
        drawn += box(0, 0, WIDTH, HEIGHT, "none", rx=6, data_glow="", **outline)
    if not style.live:
        return tag("g", drawn, transform=f"translate({x:g} {y:.1f})")
    handle = {
        "data_action": f"pick:{card.code}",
        "data_drag": None if covered and style.tops_only else f"drop:{card.code}",
        "data_double": f"double:{card.code}",
        "role": "button",
        "tabindex": -1 if covered else 0,
        "aria_label": f"{card.name}, {where}",
        "aria_pressed": str(card in style.lit).lower(),
    }
    extra = handle if where else {"pointer_events": "none"}
    css = f"transform:translate({x:g}px,{y:.1f}px)"
    return tag("g", drawn, data_id=card.code, style=css, **extra)


def framed(table: Picture, says: str, color: str, move: int, keys: str) -> Picture:
    """A table under a message and the count of moves, and above a line about the `keys`."""
    width = max(table.width, 760)
    room = width - 110
    style = {"text_anchor": "start", "font_weight": 600}
    if len(says) * 9 <= room:
        body = label(says, 20, 27, 16, color, **style)
    else:
        lines = textwrap.wrap(says, int(room / 8.1), max_lines=2, placeholder="…")
        top = 19 if lines[1:] else 27
        body = "".join(
            label(f"{line} ", 20, top + 17 * n, 14, color, **style) for n, line in enumerate(lines)
        )
    body += label(f"move {move}", width - 20, 27, 13, DIM, text_anchor="end")
    body += moved(table.body, 0, 34)
    if keys:
        for state, words in ("on", keys), ("off", "Click the table to use its keys."):
            line = label(words, 20, table.height + 40, 12, DIM, text_anchor="start")
            body += tag("g", line, data_keys=state)
    return Picture(body, width, table.height + (52 if keys else 34), table.text)
