"""Small Yukon boards and their moves, as a student would type them."""

from random import Random

from cards.card import SUITS, Card
from cards.yukon.boards import FOUNDATION, Board, Move
from cards.yukon.notation import board_text, make_board
from cards.yukon.referee import legal_moves


def small_board(rng: Random) -> Board:
    """Return two or three stacks. Their few cards are close in rank, so some often fit."""
    lowest = rng.choice([1, 1, 2, 11, 11, rng.randint(3, 10), rng.randint(3, 10)])
    suits = [rng.choice("CS"), rng.choice("DH")] if lowest < 3 else SUITS
    deck = [Card(lowest + up, suit).code for up in range(3) for suit in suits]
    cards = rng.sample(deck, rng.randint(4, 5))
    stacks: list[list[str]] = [[] for _ in range(rng.choice([2, 3, 3]))]
    for index, code in enumerate(cards):
        (stacks[index] if index < 2 else rng.choice(stacks)).append(code)
    for stack in stacks:
        if stack[1:] and rng.random() < 0.4:
            stack[0] = f"<{stack[0]}>"
    rng.shuffle(stacks)
    home = f"A{rng.choice(suits)}" if lowest == 2 else ""
    return make_board(" | ".join(map(" ".join, stacks)), home)


def board_and_moves(rng: Random, least: int = 1) -> tuple[Board, list[Move]]:
    """Return a small board that has from `least` to three legal moves, and those moves."""
    while True:
        board = small_board(rng)
        if least <= len(moves := list(legal_moves(board))) <= 3:
            return board, moves


def typed_move(move: Move) -> str:
    return f'make_move("{move.card.code} {"F" if move.to == FOUNDATION else move.to}")'


def typed_board_and_move(rng: Random) -> str:
    """Return a board and one of its legal moves, as two arguments."""
    board, moves = board_and_moves(rng)
    return f"{board_text(board)}, {typed_move(rng.choice(moves))}"
