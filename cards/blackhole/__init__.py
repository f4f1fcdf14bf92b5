"""Black Hole solitaire. Start with game.py, then plain.py, then solver.py."""

from cards.blackhole.game import Position, deal, make_position, small_deal
from cards.blackhole.solver import STEPS, Result, solve

__all__ = ["STEPS", "Position", "Result", "deal", "make_position", "small_deal", "solve"]
