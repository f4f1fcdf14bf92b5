"""Whether the twins in a win can be exchanged, and the buttons that ask."""

from collections.abc import Sequence

from cards.blackhole import Position
from cards.card import Card
from cards.practice.drills._black_hole import rank_name
from cards.practice.drills._black_hole_constraints.plays import Play, played_while_covered
from cards.views._faces import SMALL_HEIGHT, small_face
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, box, button, label, moved

_TILE = 128


def twins_of(rank: int) -> tuple[Card, Card]:
    return Card(rank, "S"), Card(rank, "H")


def plural(rank: int) -> str:
    return f"{rank_name(Card(rank, 'S'))}s"


def obstacle(deal: Position, win: Play, rank: int) -> tuple[Card, Card] | None:
    """Return a card that would be covered at its turn if the twins changed places, and a cover."""
    return played_while_covered(deal.stacks, win.exchanged(*twins_of(rank)).cards)


def account_of(deal: Position, win: Play, rank: int) -> str:
    """Say why the twins of a rank can be exchanged, or cannot."""
    earlier, later = sorted(twins_of(rank), key=win.cards.index)
    start = (
        f"Exchange the {plural(rank)}, and the {later!r} moves earlier and the {earlier!r} later."
    )
    found = obstacle(deal, win, rank)
    if not found:
        return (
            f"{start} No card is covered at its turn, so {win.exchanged(earlier, later)} wins too."
        )
    card, cover = found
    if card == later:
        return f"{start} But the {cover!r} still covers the {later!r} then."
    return f"{start} But the {card!r} is under the {earlier!r}, and would be played before it."


def draw_twins(ranks: Sequence[int], found: Sequence[str], held: str = "") -> Picture:
    """Draw a button for the twins of each rank. Those that have been `found` are ticked."""
    body = ""
    words = []
    for index, rank in enumerate(ranks):
        is_found = str(rank) in found
        edge = {"stroke": GOLD, "stroke_width": 3} if is_found else {"stroke": DIM}
        words.append(plural(rank) + (" ✓" if is_found else ""))
        tile = "".join(moved(small_face(c), 17 + 44 * n, 8) for n, c in enumerate(twins_of(rank)))
        tile += label(words[-1], (_TILE - 10) / 2, SMALL_HEIGHT + 27, 14)
        frame = box(0, 0, _TILE - 10, SMALL_HEIGHT + 36, "transparent", data_glow="", **edge)
        tile += button(frame, str(rank), words[-1], data_id=rank)
        body += moved(tile, 18 + _TILE * index, 6)
    return Picture(body, 26 + _TILE * len(ranks), SMALL_HEIGHT + 52, ", ".join(words))
