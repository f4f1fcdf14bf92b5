"""Calls a student's function on a case, and reads its result. Every exercise may use this.

It is not in _cases, whose calls are never counted as the student's: `listed` runs the student's
lazy iterators, which could call a forbidden function.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from cards.blackhole import Position
from cards.card import Card
from cards.pairs import List, Pair, list_from
from cards.views import draw_board, draw_position
from cards.yukon import Move, board_text
from cards.yukon.boards import Board, PairBoard, homes_of, new_board, stacks_of
from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exact_types import original, plain
from course_engine.checking.feedback import CHANGES_ARGUMENT, WRONG_SORT, Cause, LazyPart
from course_engine.errors.sorts import sort_of

_MOST_ITEMS = 500  # items of a result that are looked at
_NESTED = Cause(
    "nests its lists",
    "A whole list is inside your result as one item, in place of its own items. Join lists with "
    "`append(front, back)`, or `+` for Python lists. `cons` and `.append` add just one item.",
)


def ask(
    attempt: Attempt,
    name: str,
    *arguments: object,
    highlight: Collection[Card] = (),
    given: Iterable[LazyPart] = (),
) -> Any:
    """Call the student's function on copies of `arguments`, and return its result.

    If the case fails, feedback draws its game with `highlight` marked, and shows `given`.
    """
    boards = [each for each in arguments if isinstance(each, Board)]
    positions = [each for each in arguments if isinstance(each, Position)]

    def retry() -> str:
        typable = all(isinstance(each, PairBoard) for each in boards)
        return f"{name}({', '.join(map(as_typed, arguments))})" if typable else ""

    pictures = [partial(draw_board, each, highlight, True) for each in boards]
    pictures += [partial(draw_position, each, highlight) for each in positions]
    attempt.case(retry, *pictures, *given)
    copies = list(map(_fresh_copy, arguments))
    got = listed(attempt, attempt.call(attempt.function(name), *copies))
    for old, new in zip(arguments, copies, strict=True):
        if type(old) is list:
            expect_unchanged(attempt, old, new)
    return got


def _fresh_copy(value: Any) -> Any:
    """Return a value that equals this one but is not it, as in a call that a student types."""
    kind = type(value)
    if kind is Card:
        return Card(value.rank, value.suit)
    if kind is Move:
        return Move(_fresh_copy(value.card), value.to)
    if kind is list:
        return list(map(_fresh_copy, value))
    if kind is Pair:
        return list_from(map(_fresh_copy, value))
    if isinstance(value, Board):
        return new_board(stacks_of(value), homes_of(value), like=value)
    return value


def listed(attempt: Attempt, got: Any) -> Any:
    """Return an iterator's items as a list, and anything else as it is."""
    return (
        attempt.call(lambda: list(islice(got, _MOST_ITEMS))) if isinstance(got, Iterator) else got
    )


def expect_unchanged(attempt: Attempt, before: object, after: object) -> None:
    """Fail if the student's code changed the list that it was given."""
    if before is not after and before != plain(after):
        advice = Cause(
            CHANGES_ARGUMENT,
            "That list belongs to the caller. Work on a copy, from `list(...)`, or just read it: "
            "`.pop`, `.remove`, `.reverse` and `.sort` all change it.",
        )
        attempt.fail(f"The list that you were given, {show(before)}, is now {show(after)}.", advice)


def typed(cards: Iterable[Card]) -> str:
    """Return the cards as a student would type them, in quotes."""
    return '"' + " ".join(card.code for card in cards) + '"'


def as_typed(value: object) -> str:
    """Return an argument as a student would type it."""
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
    """Return the items of any sensible container. Fail unless they are all of one `kind`."""
    if not isinstance(got, Iterable) or isinstance(got, Move | str):
        advice: str = Cause(WRONG_SORT, "Return a list on every path, even of one item, or none.")
        attempt.fail(f"You returned {show(got)}, which is not a list of {what}.", advice)
    items: list[Any] = attempt.call(lambda: list(islice(got, _MOST_ITEMS)))
    for item in items:
        if not isinstance(item, kind):
            advice = f"That is {sort_of(original(item))}. Look at what you add to the list."
            advice = _NESTED if isinstance(item, List | list) else advice
            attempt.fail(f"Your list should hold only {what}, but it holds {show(item)}.", advice)
    return items


def expect_truth(attempt: Attempt, got: object, wanted: bool, *why: LazyPart) -> None:
    """Fail unless the result is True or False, as `wanted`."""
    if got not in (True, False):
        quotes = "That is a string: leave off the quotes. " if isinstance(got, str) else ""
        attempt.fail(f"You returned {show(got)}.", f"{quotes}Return True or False, on every path.")
    if got != wanted:
        attempt.fail(f"You returned {got}, but the answer is {wanted}.", *why)
