"""Small masked boards that offer a choice of moves, and facts about a move."""

from random import Random

from cards.card import SUITS, Card
from cards.pairs import length
from cards.practice.drills import Unsuitable
from cards.practice.drills._yukon_table import showing
from cards.yukon import FOUNDATION, Move, face_down, face_up, make_board, stack_numbers
from cards.yukon.boards import Board
from cards.yukon.referee import legal_moves

_STACKS = 5
_RANKS = 4  # so few that many cards fit on each other


def some_board(rng: Random, least: int, most: int) -> Board:
    """Return a masked board with from `least` to `most` moves, no king and no empty stack."""
    home = rng.randint(1, 12 - _RANKS)
    cards = [Card(home + 1 + n, suit).code for n in range(_RANKS) for suit in SUITS]
    rng.shuffle(cards)
    stacks = [
        ["<??>"] * rng.randrange(4) + [cards.pop() for _ in range(rng.choice([1, 2, 2, 3]))]
        for _ in range(_STACKS)
    ]
    tops = " ".join(Card(home, suit).code for suit in SUITS)
    board = make_board(" | ".join(map(" ".join, stacks)), home=tops)
    if not least <= length(legal_moves(board)) <= most:
        raise Unsuitable
    return board


def hidden(board: Board, move: Move) -> int:
    """Return the number of face-down cards in the stack that a move leaves."""
    return length(face_down(board, showing(board)[move.card]))


def carried(board: Board, move: Move) -> int:
    """Return the number of cards that lie on the moving card."""
    return list(face_up(board, showing(board)[move.card])).index(move.card)


def face_down_counts(board: Board) -> str:
    """Say how many cards are face down in each stack, since their edges are hard to count."""
    *others, last = (str(length(face_down(board, number))) for number in stack_numbers(board))
    return f"The stacks have {', '.join(others)} and {last} face-down cards."


def written(move: Move) -> str:
    return f"{move.card!r} home" if move.to == FOUNDATION else f"{move.card!r} to {move.to}"
