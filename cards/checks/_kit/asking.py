"""Puts a question to a student's function, and reads its reply."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice
from typing import Any

from cards.blackhole import Position
from cards.card import Card
from cards.pairs import NIL, List
from cards.views import draw_board, draw_position
from cards.yukon import Move, board_text
from cards.yukon.boards import Board, PairBoard
from .attempt import Attempt, show
from .feedback import Part


def ask(
    attempt: Attempt,
    name: str,
    *arguments: object,
    lit: Collection[Card] = (),
    given: Iterable[Part | Callable[[], Part]] = (),
) -> Any:
    """Call the student's function. If the case fails, feedback draws its game and shows `given`."""
    retry, pictures = f"{name}({', '.join(map(as_typed, arguments))})", []
    for each in arguments:
        if isinstance(each, Board):
            pictures.append(partial(draw_board, each, lit, True))
            retry = retry if isinstance(each, PairBoard) else ""  # a student can type no other kind
        elif isinstance(each, Position):
            pictures.append(partial(draw_position, each, lit))
    attempt.case(retry, *pictures, *given)
    return attempt.call(attempt.function(name), *arguments)


def typed(cards: Iterable[Card]) -> str:
    """The cards as a student would type them, in quotes."""
    return '"' + " ".join(card.code for card in cards) + '"'


def as_typed(value: object) -> str:
    """An argument as a student would type it."""
    if isinstance(value, int):
        return repr(value)
    if isinstance(value, Board):
        return board_text(value)
    if isinstance(value, Position):
        stacks = " | ".join(" ".join(c.code for c in stack) or "-" for stack in value.stacks)
        return f'make_position("{stacks}", hole="{value.hole.code}", ranks={value.ranks})'
    if isinstance(value, Move):
        return f'make_move("{value.card.code} {str(value.to).replace("foundation", "F")}")'
    if isinstance(value, Card):
        return "UNKNOWN" if value.rank < 0 else f'card("{value.code}")'
    if isinstance(value, List):
        if value and all(isinstance(each, Card) for each in value):
            return f"list_from(hand({typed(value)}))"
        return f"make_list({', '.join(map(as_typed, value))})" if value else "NIL"
    if isinstance(value, list) and all(isinstance(each, Card) for each in value):
        return f"hand({typed(value)})"
    if position := getattr(value, "position", None):  # a constraint model, which is slow to import
        return f"Model({as_typed(position)})"
    return repr(value)


def items_of(attempt: Attempt, got: Any, kind: type, what: str) -> list[Any]:
    """The items in any sensible container, which must all be of one kind."""
    if not isinstance(got, Iterable) or isinstance(got, Move | str):
        advice = "With nothing to list, return NIL." if got is None else ""
        attempt.fail(f"You returned {show(got)}, which is not a list of {what}.", advice)
    items: list[Any] = attempt.call(lambda: list(islice(got, 500)))
    for item in items:
        if not isinstance(item, kind):
            nested = "Join lists with `append`. `cons` and `map_list` nest one inside another."
            advice = nested if isinstance(item, List | list) else ""
            if item is NIL:
                advice += " An empty list is not a pair: `is_pair(NIL)` is False."
            attempt.fail(f"Your list should hold only {what}, but it holds {show(item)}.", advice)
    return items


def expect_truth(attempt: Attempt, got: object, wanted: bool, why: str) -> None:
    if got not in (True, False):
        attempt.fail(f"You returned {show(got)}.", "Return True or False, on every path.")
    if got != wanted:
        attempt.fail(f"You returned {got}, but the answer is {wanted}.", why)
