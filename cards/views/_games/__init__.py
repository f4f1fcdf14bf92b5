"""The tables for Yukon and Black Hole."""

from cards.views._games.black_hole_scenes import draw_case, draw_position
from cards.views._games.black_hole_table import BlackHoleTable
from cards.views._games.piles import Look
from cards.views._games.tree import search_tree
from cards.views._games.yukon_scenes import draw_board, draw_tableau
from cards.views._games.yukon_table import YukonTable
