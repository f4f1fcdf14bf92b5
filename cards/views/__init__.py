"""Pictures and widgets. Each shows itself when it is the last line of a cell."""

from cards.views._charts import plot_counts, plot_layouts, plot_rates, plot_states
from cards.views._faces import draw_cards
from cards.views._games.black_hole_pictures import draw_circle, draw_position
from cards.views._games.black_hole_table import BlackHoleTable
from cards.views._games.search_tree import search_tree
from cards.views._games.symmetry import draw_case
from cards.views._games.yukon_pictures import draw_board
from cards.views._games.yukon_table import YukonTable
from cards.views._lists.pairs import draw_pairs
from cards.views._lists.pointers import draw_nodes
from cards.views._lists.stepper import step_through
from cards.views._members.predictions import Predictions
from cards.views._members.race import MemberLists
from cards.views._members.scenes import draw_threads
from cards.views._members.workload import Workload
from cards.views._trick.positions import draw_round
from cards.views._trick.proof import Candidates, Gergonne
from cards.views._trick.table import TrickTable
from course_engine.widgets.picture import Picture
from course_engine.widgets.source import show_source

__all__ = [
    "BlackHoleTable", "Candidates", "Gergonne", "MemberLists", "Picture", "Predictions",
    "TrickTable", "Workload", "YukonTable", "draw_board", "draw_cards", "draw_case", "draw_circle",
    "draw_nodes", "draw_pairs", "draw_position", "draw_round", "draw_threads", "plot_counts",
    "plot_layouts", "plot_rates", "plot_states", "search_tree", "show_source", "step_through",
]  # fmt: skip
