"""Small boards that are crowded with moves, and with moves that are nearly legal."""

from collections.abc import Iterator
from random import Random

from cards.card import SUITS, Card
from cards.pairs import car
from cards.practice.drills import Unsuitable
from cards.practice.drills._yukon_shared import dealt
from cards.practice.drills._yukon_table import showing
from cards.yukon import FOUNDATION, Move, face_down, face_up, foundation, stack_numbers, suits
from cards.yukon.boards import Board
from cards.yukon.referee import Objection, objection_to


def crowded_board(rng: Random) -> Board:
    """Return four stacks whose cards are close in rank, and a foundation that has been begun.

    At most one stack is empty, and then no king is at the very bottom of a stack. So the lesson's
    two rulings about kings make no difference.
    """
    home = Card(rng.randint(1, 2), rng.choice(SUITS))
    has_gap = rng.random() < 0.35
    low = rng.randint(5, 9)
    near_home = [Card(rank, suit) for rank in range(1, 5) for suit in SUITS]
    near_home = [one for one in near_home if one.suit != home.suit or one.rank > home.rank]
    next_card = Card(home.rank + 1, home.suit)
    near_home.remove(next_card)
    cards = [next_card, rng.choice(near_home), Card(13, rng.choice(SUITS))][: 2 + has_gap]
    close = [Card(rank, suit) for rank in range(low, low + 3) for suit in SUITS]
    rng.shuffle(close)
    sizes = [3, 3, 2, 0] if has_gap else [3, 2, 2, 2]
    rng.shuffle(sizes)
    up = cards + close[: sum(sizes) - len(cards)]
    rng.shuffle(up)
    order = []
    shape = [(int(size == 2 and rng.random() < 0.5), size) for size in sizes]
    for hidden, shown in shape:
        order += [close.pop() for _ in range(hidden)] + [up.pop() for _ in range(shown)]
    board = dealt(order, shape, home.code)
    for number in stack_numbers(board):
        bottom = [*face_up(board, number), *face_down(board, number)][-1:]
        if any(one.rank == 13 for one in bottom):
            raise Unsuitable
    return board


def is_covered(board: Board, one: Card) -> bool:
    return bool(one != car(face_up(board, showing(board)[one])))


def why_legal(board: Board, move: Move) -> str:
    """Say why a legal move is legal."""
    one, to = move
    if not isinstance(to, int):
        return f"The {one} is a top card, and its foundation needs it next."
    there = face_up(board, to)
    reason = f"The {one} is a king, and stack {to} is empty."
    if there:
        reason = f"The {one} fits on the {car(there)}, the top card of stack {to}."
    along = " It is covered, so the cards on it travel along." if is_covered(board, one) else ""
    return reason + along


def near_misses(board: Board) -> dict[Objection, list[Move]]:
    """Return the moves that break just one rule, and that narrowly, under that rule."""
    found: dict[Objection, list[Move]] = {}
    for move in _tempting(board):
        if objection := objection_to(board, move):
            found.setdefault(objection, []).append(move)
    return found


def _tempting(board: Board) -> Iterator[Move]:
    heights = {suit: len([*foundation(board, suit)]) for suit in suits(board)}
    for one, own in showing(board).items():
        ahead = one.rank - heights[one.suit]
        if ahead == 1 or (ahead <= 3 and not is_covered(board, one)):
            yield Move(one, FOUNDATION)
        for number in stack_numbers(board):
            there = face_up(board, number)
            if not there or _looks_right(one, car(there), number == own):
                yield Move(one, number)


def _looks_right(one: Card, top: Card, in_one_stack: bool) -> bool:
    gaps = [1] if in_one_stack else [-1, 2]
    if one.color == top.color:
        gaps = [] if in_one_stack else [1]
    return top.rank - one.rank in gaps
