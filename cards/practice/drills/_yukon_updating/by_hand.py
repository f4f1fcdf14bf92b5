"""One move, made by hand on the table."""

from collections.abc import Sequence
from random import Random

from cards.card import card
from cards.practice.drills import Step, Unsuitable
from cards.practice.drills._yukon_table import draw_table, place_of, showing
from cards.practice.drills._yukon_updating.moving import Stages
from cards.views import Picture
from cards.yukon import FOUNDATION, Move
from cards.yukon.boards import Board
from cards.yukon.referee import legal_moves, why_not


def only_move_of_a_card(rng: Random, board: Board) -> Move:
    """Return a legal move whose card has no other."""
    moves: list[Move] = [*legal_moves(board)]
    movers = [move.card for move in moves]
    only = [move for move in moves if movers.count(move.card) == 1]
    if not only:
        raise Unsuitable
    return rng.choice(only)


def steps_of(stages: Stages) -> list[Step]:
    """Return three steps: pick the cards up, put them down, and turn a card up."""
    board = stages.before
    one, to = stages.move

    def lifting(found: Sequence[str], held: str) -> Picture:
        return draw_table(board, cards=showing(board), lit=[*map(card, found)], x_ray=True)

    def why_lifted(answer: str) -> str:
        chosen = card(answer)
        if chosen == one:
            return f"The {one} itself moves."
        if chosen in stages.moving:
            return f"The {chosen} is one of the cards on the {one}, so it travels along."
        where = f"under the {one}" if chosen in stages.staying else "in another stack"
        return f"The {chosen} is {where}, so it stays."

    def turning(found: Sequence[str], held: str) -> Picture:
        if found and stages.turned:
            return draw_table(stages.after, places=True, lit=[stages.turned], x_ray=True)
        return draw_table(stages.landed, places=True, x_ray=True)

    def why_turned(answer: str) -> str:
        if place_of(answer) == stages.source:
            return f"The {one} has left. {stages.turning}"
        return "A card turns up only when it is uncovered, and no card has left that pile."

    return [
        Step(
            ask=f"Move the {one}: mark each card that goes.",
            picture=lifting,
            right={each.code: repr(each) for each in reversed(stages.moving)},
            explain=why_lifted,
            every=True,
        ),
        Step(
            ask=f"Where does the {one} go?",
            picture=draw_table(board, places=True, lit=stages.moving, x_ray=True),
            right={str(to): "to the foundation" if to == FOUNDATION else f"to stack {to}"},
            explain=lambda answer: why_not(board, Move(one, place_of(answer) or FOUNDATION)),
        ),
        Step(
            ask="Turn up a card, if the rules say so.",
            picture=turning,
            right={str(stages.source): f"{stages.turned} turns up"} if stages.turned else {},
            explain=why_turned,
            every=True,
        ),
    ]
