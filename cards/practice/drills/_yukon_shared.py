"""What the drills of all three Yukon lessons use."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

from cards import pairs, yukon
from cards.card import SUITS, Card, card, hand
from cards.practice.drills import Bug, Case
from cards.practice.drills._some_cards import codes, listed, quoted
from cards.views import Picture, draw_board
from cards.yukon.boards import Board, homes_of, stacks_of
from course_engine.practice.run_code import run


def _append_all(lists: pairs.List) -> pairs.List:
    """Join a list of lists, as lesson 5 does in a cell."""
    joined: pairs.List = pairs.NIL
    for each in lists:
        joined = pairs.append(joined, each)
    return joined


# What a drill's code can use, as if it were in a lesson.
NAMES: dict[str, Any] = {
    "card": card,
    "hand": hand,
    "append_all": _append_all,
    **{name: getattr(module, name) for module in (pairs, yukon) for name in module.__all__},
}
TOP_IS_LOWEST = "The top card of a stack is drawn lowest."
X_RAY = "The shaded cards are face down, with their names on their backs."
NO_RANK = "A foundation that shows no rank is empty."
NOTATION = "`make_board` reads stacks from the bottom up, between bars. A dash is an empty one."


def on_board(code: str, board: Board, ask: str) -> Case:
    """Return a case whose `code` can use `board`, which is pictured."""
    return Case(code, {"board": board}, [pictured(board, x_ray=True)], ask)


def in_quotes(parameter: str) -> Bug:
    """Return the bug of comparing with a parameter's name, in place of its value."""
    why = "In quotes it is just a word, and not the parameter."
    return Bug(f"== {parameter}", f'== "{parameter}"', why, ["puts a constant in quotes"])


def pictured(board: Board, lit: Iterable[Card] = (), x_ray: bool = False) -> Picture:
    """Draw a board, with a text form that can be followed when it is read aloud."""
    lines = []
    for number, (down, up) in enumerate(stacks_of(board), 1):
        hidden = [f"{one if x_ray else 'a card'} face down" for one in down]
        from_bottom = ", ".join(reversed([*map(repr, up), *hidden]))
        lines.append(f"Stack {number}, from the bottom up: {from_bottom or 'empty'}.")
    if tops := [pairs.car(pile) for pile in homes_of(board).values() if pile]:
        lines.append(f"On top of the foundations: {listed(tops)}. Any others are empty.")
    return replace(draw_board(board, lit, x_ray), text="\n".join(lines))


def value_of(source: str, **names: object) -> Any:
    """Run `source`, which can use `names` as well, and return the value of its last line."""
    return run(source, NAMES | names)


def cards_of_rank(rng: Random, rank: int) -> tuple[Card, Card, Card, Card]:
    """Return the four cards of a rank: two of one color, and then two of the other."""
    four = [Card(rank, suit) for suit in rng.sample(SUITS, 4)]
    color = four[0].color
    first, second, third, fourth = sorted(four, key=lambda one: one.color != color)
    return first, second, third, fourth


def dealt(cards: Iterable[Card], shape: Iterable[tuple[int, int]], home: str = "") -> Board:
    """Return a board whose stacks have the numbers of face-down and face-up cards in `shape`."""
    deck = iter(cards)
    stacks = [f"<{codes(islice(deck, down))}> {codes(islice(deck, up))}" for down, up in shape]
    return yukon.make_board("|".join(stacks), home)


def list_code(cards: Iterable[Card]) -> str:
    """Return the expression that makes a list of these cards."""
    return f"list_from(hand({quoted(cards)}))"
