"""The constraint model's six cases of symmetry."""

from itertools import count

from cards.blackhole import Position, small_deal, solve
from cards.card import Card
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from course_engine.widgets.picture import Picture, side_by_side, stacked
from course_engine.widgets.shapes import DIM, GOLD, PALE, SKY, box, label, moved

_PLACES = ("top", "middle", "bottom")
_FIRST_DEALS = {"A": 33, "B": 13, "C": 4, "D": 37, "E": 38, "F": 2}  # no earlier one has an example
_ROW = SMALL_HEIGHT + 12
_STEP = 48


def draw_case(letter: str) -> Picture:
    """Where one case's twins lie, a small win that it forbids, and the win that replaces it."""
    position, forbidden, allowed = _example(letter)
    second, first = (a for a, b in zip(forbidden, allowed, strict=True) if a != b)
    stacks = [next(s[::-1] for s in position.stacks if twin in s) for twin in (first, second)]
    above = stacks[0].index(first)
    below = stacks[1].index(second)
    roles = {first: "first", second: "second"}
    roles |= {stacks[0][above - 1]: "cover"} if above else {}
    roles |= {stacks[1][below + 1]: "under"} if stacks[1][below + 1 :] else {}
    lines = stacked(_line("Forbidden", forbidden, roles), _line("Allowed", allowed, roles))
    return side_by_side(_stacks(letter, stacks, roles), lines)


def _example(letter: str) -> tuple[Position, list[Card], list[Card]]:
    """Find a small deal, a win that the case forbids, and one like it that it allows."""
    from cards.blackhole.model import Model

    from cpmpy import all as every

    for number in count(_FIRST_DEALS.get(letter, 1)):
        position = small_deal(number, ranks=5, suits=2)
        model = Model(position)
        if not (solve(position).moves and (case := model.case(letter))):
            continue
        line = model.solve([*model.constraints(), ~every(case)]).moves
        for other in model.solutions(model.constraints() + case) if line else []:
            if sum(a != b for a, b in zip(line, other, strict=True)) == 2:
                return position, line, other
    raise AssertionError("the deals never run out")


def _card(card: Card, role: str, x: float, y: float) -> str:
    """Draw a small card, which is faded if it has no part in the exchange."""
    edge = box(-3, -3, SMALL_WIDTH + 6, SMALL_HEIGHT + 6, _color(role), rx=7) if role else ""
    return moved(edge + small_face(card), x, y, opacity=None if role else 0.45)


def _color(role: str) -> str:
    return GOLD if role in ("first", "second") else SKY


def _stacks(letter: str, stacks: list[tuple[Card, ...]], roles: dict[Card, str]) -> Picture:
    """Draw the two stacks. As on the table, the top of a stack is lowest."""
    body = label(letter, 30, 44, 32, GOLD, font_weight=700)
    words = []
    for depth, place in enumerate(_PLACES):
        y = 22 + _ROW * (2 - depth)
        body += label(place, 112, y + 32, 13, DIM, text_anchor="end")
        for stack, x in zip(stacks, (124, 234), strict=True):
            role = roles.get(stack[depth], "")
            body += _card(stack[depth], role, x, y)
            if role:
                body += label(role, x + 47, y + 32, 14, _color(role), text_anchor="start")
                words.append(f"{role}: {stack[depth]!r} ({place})")
    return Picture(body, 350, 3 * _ROW + 32, f"Case {letter}. {', '.join(words)}")


def _line(name: str, cards: list[Card], roles: dict[Card, str]) -> Picture:
    body = label(name, 12, 28, 14, PALE, text_anchor="start", font_weight=600)
    for n, card in enumerate(cards):
        role = roles.get(card, "")
        x = 14 + _STEP * n
        body += _card(card, role, x, 38)
        body += label(role, x + 20, 110, 12, _color(role)) if role else ""
    return Picture(body, 24 + _STEP * len(cards), 114, f"{name}: {cards}")
