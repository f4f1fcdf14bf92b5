"""Small calls of the answers in 07_yukon_strategy."""

from random import Random

from cards.card import Card
from cards.pairs import NIL, keep, make_list
from cards.practice.calls import Calls
from cards.practice.calls._boards import (
    board_and_moves,
    small_board,
    typed_board_and_move,
    typed_move,
)
from cards.yukon import FOUNDATION, make_board, make_move
from cards.yukon.notation import board_text
from cards.yukon.referee import after_move, legal_moves, masked

calls = Calls(
    after_move, keep, legal_moves, make_board, make_list, make_move, FOUNDATION=FOUNDATION, NIL=NIL
)


@calls("turns_up")
def _turns_up(rng: Random) -> str:
    return f"turns_up({typed_board_and_move(rng)})"


@calls("choice_from")
def _choice_from(rng: Random) -> str:
    board, moves = board_and_moves(rng, least=2)
    offered = ", ".join(map(typed_move, rng.sample(moves, len(moves))))
    return f"moves = make_list({offered})\nchoice_from(moves, {board_text(masked(board))})"


@calls("test_winning_game", is_reasoned=True)
def _test_winning_game(rng: Random) -> str:
    return rng.choice(
        [
            "test_winning_game(lambda board: NIL, after_move)",
            "def faulty(board):\n"
            "    return keep(lambda move: move.to != FOUNDATION, legal_moves(board))\n"
            "test_winning_game(faulty, after_move)",
            "test_winning_game(legal_moves, lambda board, move: board)",
        ]
    )


@calls("games_needed")
def _games_needed(rng: Random) -> str:
    """Binary fractions are exact, so working by hand gives just what Python does."""
    return f"games_needed({rng.choice([0.25, 0.5, 0.75])}, {rng.choice([0.125, 0.25, 0.5])})"


@calls("no_way_forward")
def _no_way_forward(rng: Random) -> str:
    rank = rng.randint(4, 11)
    one = Card(rank, rng.choice("CS")).code
    left, right = (Card(rank + 1, suit).code for suit in rng.sample("DH", 2))
    shuttle = f'make_board("<AS> {left} {one} | {rng.choice(["<AH> ", ""])}{right}")'
    return f"no_way_forward({rng.choice([shuttle, board_text(small_board(rng))])})"
