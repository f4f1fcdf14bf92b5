"""The tables for Yukon and Black Hole."""

from .black_hole_scenes import draw_case, draw_position
from .black_hole_table import BlackHoleTable
from .tree import search_tree
from .yukon_scenes import draw_board, draw_tableau
from .yukon_table import YukonTable
