"""Small calls of the answers in 05_yukon_moves."""

from random import Random

from cards.card import SUITS, Card, card
from cards.pairs import NIL, append, is_null, keep
from cards.practice.calls import Calls
from cards.practice.calls._boards import board_and_moves, small_board, typed_board_and_move
from cards.yukon import FOUNDATION, face_up, make_board, make_move, stack_numbers
from cards.yukon.notation import board_text
from cards.yukon.referee import legal_moves

calls = Calls(
    append, card, face_up, is_null, keep, legal_moves, make_board, make_move,
    FOUNDATION=FOUNDATION, NIL=NIL,
)  # fmt: skip


@calls("fits_on")
def _fits_on(rng: Random) -> str:
    rank = rng.randint(2, 11)
    one = Card(rank, rng.choice(SUITS))
    target = Card(rank + rng.choice([1, 1, 1, 2, -1]), rng.choice(SUITS))
    return f'fits_on(card("{one.code}"), card("{target.code}"))'


@calls("next_home")
def _next_home(rng: Random) -> str:
    suit, other = rng.sample(SUITS, 2)
    height = rng.randint(0, 4)
    one = Card(height + rng.choice([1, 1, 2, 3]), suit).code
    tops = [
        Card(rank, each).code for rank, each in [(height, suit), (rng.randint(1, 5), other)] if rank
    ]
    return f'next_home(card("{one}"), {board_text(make_board(one, " ".join(tops)))})'


@calls("moves_onto")
def _moves_onto(rng: Random) -> str:
    board, moves = board_and_moves(rng)
    targets = [move.to for move in moves if move.to != FOUNDATION]
    return f"moves_onto({board_text(board)}, {rng.choice([*targets * 3, *stack_numbers(board)])})"


@calls("foundation_moves")
def _foundation_moves(rng: Random) -> str:
    suit, other = rng.sample(SUITS, 2)
    cards = [f"2{suit}", f"3{suit}", f"A{other}", f"2{other}", f"{rng.randint(4, 9)}{other}"]
    rng.shuffle(cards)
    stacks = [" ".join(cards[:2]), cards[2], rng.choice([cards[3], "-"])]
    rng.shuffle(stacks)
    return f'foundation_moves(make_board("{" | ".join(stacks)}", home="A{suit}"))'


@calls("possible_moves")
def _possible_moves(rng: Random) -> str:
    board = board_and_moves(rng)[0] if rng.random() < 0.8 else small_board(rng)
    return f"possible_moves({board_text(board)})"


@calls("test_possible_moves")
def _test_possible_moves(rng: Random) -> str:
    tests = ["move.to != FOUNDATION", "move.to == FOUNDATION", "move.card.rank != 13", "False"]
    tests += [f"move.to != {number}" for number in (1, 2, 3)]
    tests += [f'move.card.color == "{color}"' for color in ("red", "black")]
    return (
        "def faulty(board):\n"
        f"    return keep(lambda move: {rng.choice(tests)}, legal_moves(board))\n"
        "test_possible_moves(faulty)"
    )


@calls("can_undo")
def _can_undo(rng: Random) -> str:
    if rng.random() < 0.6:
        return f"can_undo({typed_board_and_move(rng)})"
    rank = rng.randint(2, 11)
    one = Card(rank, rng.choice("CS")).code
    beneath, target = (Card(rank + 1, suit).code for suit in rng.sample("DH", 2))
    cover = rng.choice(["", " KC", " AD"])
    return f'can_undo(make_board("{beneath} {one}{cover} | {target}"), make_move("{one} 2"))'
