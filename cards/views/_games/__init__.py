"""The tables for Yukon and Black Hole."""

from .black_hole_scenes import draw_position
from .black_hole_table import BlackHoleTable
from .circle import draw_circle
from .history import State
from .search_trace import Event, Kind, search_events
from .solitaire import Solitaire
from .symmetry import draw_case
from .tree import draw_table, draw_tree, search_tree, told
from .yukon_scenes import draw_board, draw_tableau, room_for
from .yukon_table import YukonTable
