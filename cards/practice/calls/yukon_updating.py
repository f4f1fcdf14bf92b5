"""Small calls of the answers in 06_yukon_updating."""

from random import Random

from cards.card import SUITS, Card, card, hand
from cards.deck import full_deck
from cards.pairs import list_from
from cards.practice.calls import Calls
from cards.practice.calls._boards import board_and_moves, small_board, typed_board_and_move
from cards.yukon import FOUNDATION, face_up, make_board, make_move, stack_numbers
from cards.yukon.boards import Board, stacks_of
from cards.yukon.notation import board_text
from cards.yukon.referee import after_move

calls = Calls(after_move, card, hand, list_from, make_board, make_move, FOUNDATION=FOUNDATION)


def _showing(board: Board) -> list[Card]:
    return [each for number in stack_numbers(board) for each in face_up(board, number)]


def _pile(cards: list[Card]) -> str:
    return f'list_from(hand("{" ".join(each.code for each in cards)}"))'


@calls("stack_of")
def _stack_of(rng: Random) -> str:
    board = small_board(rng)
    one = rng.choice([each for stack in stacks_of(board) for pile in stack for each in pile])
    return f'stack_of({board_text(board)}, card("{one.code}"))'


@calls("split_at")
def _split_at(rng: Random) -> str:
    cards = rng.sample(full_deck(), rng.randint(3, 5))
    return f'split_at(card("{rng.choice(cards + cards[2:]).code}"), {_pile(cards)})'


@calls("turn_up")
def _turn_up(rng: Random) -> str:
    a, b, c, d = (each.code for each in rng.sample(full_deck(), 4))
    stack = rng.choice(
        [f"<{a} {b} {c}>", f"<{a} {b}>", f"<{a}>", f"<{a} {b}> {c}", f"{a} {b}", "-"]
    )
    stacks, number = rng.choice([(f"{stack} | {d}", 1), (f"{d} | {stack}", 2)])
    return f'turn_up(make_board("{stacks}"), {number})'


@calls("lift")
def _lift(rng: Random) -> str:
    board = small_board(rng)
    return f'lift({board_text(board)}, card("{rng.choice(_showing(board)).code}"))'


@calls("put")
def _put(rng: Random) -> str:
    suit, other = rng.choice("CS"), rng.choice("DH")
    rank = rng.randint(3, 8)
    hidden, spare, rider = (Card(each, rng.choice(SUITS)) for each in rng.sample(range(10, 13), 3))
    target = f"<{hidden.code}> {Card(rank + 1, other).code}"
    stack, cards, to = rng.choice(
        [
            (target, [rider, Card(rank, suit)], 2),
            (target, [Card(rank, suit)], 2),
            ("-", [rider, Card(13, suit)], 2),
            (target, [Card(2, suit)], "FOUNDATION"),
        ]
    )
    return f'put(make_board("{spare.code} | {stack}", home="A{suit}"), {_pile(cards)}, {to})'


@calls("updated")
def _updated(rng: Random) -> str:
    return f"updated({typed_board_and_move(rng)})"


@calls("test_updated")
def _test_updated(rng: Random) -> str:
    tests = ["move.to == FOUNDATION", "move.to != FOUNDATION", "move.card.rank == 13"]
    tests += ["move.card.rank < 5", "move.card.rank > 9", "move.to == 1", "move.to == 2"]
    tests += [f'move.card.color == "{color}"' for color in ("red", "black")]
    return (
        "def faulty(board, move):\n"
        f"    return board if {rng.choice(tests)} else after_move(board, move)\n"
        "test_updated(faulty)"
    )


@calls("move_between")
def _move_between(rng: Random) -> str:
    board, moves = board_and_moves(rng)
    after = after_move(board, rng.choice(moves))
    return f"before = {board_text(board)}\nafter = {board_text(after)}\nmove_between(before, after)"
