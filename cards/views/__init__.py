"""Pictures and widgets. Each shows itself when it is the last line of a cell."""

from cards.views._art import draw_cards
from cards.views._black_hole import BlackHoleTable, draw_case, draw_position
from cards.views._charts import plot_counts, plot_layouts, plot_rates, plot_states
from cards.views._member_race import MemberLists
from cards.views._member_scenes import draw_threads
from cards.views._pairs import draw_pairs
from cards.views._picture import Picture
from cards.views._pointers import draw_nodes
from cards.views._positions import draw_round
from cards.views._predictions import Predictions
from cards.views._proof import Candidates, Gergonne
from cards.views._search_tree import search_tree
from cards.views._source import show_source
from cards.views._stepper import step_through
from cards.views._trick_table import TrickTable
from cards.views._workload import Workload
from cards.views._yukon_scenes import draw_board
from cards.views._yukon_table import YukonTable

__all__ = [
    "BlackHoleTable",
    "Candidates",
    "Gergonne",
    "MemberLists",
    "Picture",
    "Predictions",
    "TrickTable",
    "Workload",
    "YukonTable",
    "draw_board",
    "draw_cards",
    "draw_case",
    "draw_nodes",
    "draw_pairs",
    "draw_position",
    "draw_round",
    "draw_threads",
    "plot_counts",
    "plot_layouts",
    "plot_rates",
    "plot_states",
    "search_tree",
    "show_source",
    "step_through",
]
