"""Yukon solitaire. Start with boards.py, and then game.py."""

from cards.yukon.boards import (
    FOUNDATION,
    UNKNOWN,
    Move,
    face_down,
    face_up,
    foundation,
    opening_board,
    stack_numbers,
    suits,
    with_foundation,
    with_stack,
)
from cards.yukon.game import play
from cards.yukon.notation import board_text, make_board, make_move

__all__ = [
    "FOUNDATION", "UNKNOWN", "Move", "board_text", "face_down", "face_up", "foundation",
    "make_board", "make_move", "opening_board", "play", "stack_numbers", "suits", "with_foundation",
    "with_stack",
]  # fmt: skip
