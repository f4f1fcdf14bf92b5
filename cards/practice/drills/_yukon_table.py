"""The Yukon table's own drawing, with buttons that answer a drill.

A card's action is its code. A place's action is its stack's number, or FOUNDATION.
"""

from collections.abc import Collection
from xml.etree import ElementTree

from cards.card import Card
from cards.practice.drills._yukon_shared import pictured
from cards.views import Picture
from cards.views._games.piles import TableStyle
from cards.views._games.yukon_pictures import draw_tableau
from cards.yukon import FOUNDATION, face_up, stack_numbers
from cards.yukon.boards import Board


def draw_table(
    board: Board,
    *,
    cards: Collection[Card] = (),
    places: bool = False,
    lit: Collection[Card] = (),
    x_ray: bool = False,
) -> Picture:
    """Draw a board on which `cards` are buttons, and so are the `places` if that is true.

    With both, a card can be dragged. A click on any other card goes through to its stack.
    """
    table = draw_tableau(board, TableStyle(lit, live=True, x_ray=x_ray))
    root = ElementTree.fromstring(f"<g>{table.body}</g>")
    live = {one.code for one in cards}
    for index, element in enumerate(root.findall(".//*[@data-action]")):
        kind, _, name = element.attrib["data-action"].partition(":")
        fields = element.attrib
        for unused in "data-drag", "data-double":
            fields.pop(unused, None)
        if kind == "to" and places:
            fields |= {"data-action": name, "data-id": f"place {index}"}
        elif kind == "pick" and name in live:
            fields |= {"data-action": name, "tabindex": "0"}
            fields |= {"data-drag": name} if places else {}
        else:
            element.attrib = {"style": fields.get("style", ""), "pointer-events": "none"}
    body = ElementTree.tostring(root, encoding="unicode")
    return Picture(body, table.width, table.height, pictured(board, x_ray=x_ray).text)


def showing(board: Board) -> dict[Card, int]:
    """Return each face-up card of the tableau, with the number of its stack."""
    return {one: number for number in stack_numbers(board) for one in face_up(board, number)}


def place_of(action: str) -> int | str | None:
    """Return the destination that an action names, or None if it names a card."""
    if action == FOUNDATION:
        return FOUNDATION
    return int(action) if action.isdecimal() else None
