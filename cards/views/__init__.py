"""Pictures and widgets. Each shows itself when it is the last line of a cell."""

from ._cards import draw_cards
from ._games import (
    BlackHoleTable,
    YukonTable,
    draw_board,
    draw_case,
    draw_circle,
    draw_position,
    search_tree,
)
from ._kit import Picture, plot_counts, plot_layouts, plot_rates, plot_states, show_source
from ._kit import stand_in_for_solver as _stand_in_for_solver
from ._lists import draw_nodes, draw_pairs, step_through
from ._members import MemberLists, Predictions, Workload, draw_threads
from ._trick import Candidates, Gergonne, TrickTable, draw_round

__all__ = [
    "BlackHoleTable", "Candidates", "Gergonne", "MemberLists", "Picture", "Predictions",
    "TrickTable", "Workload", "YukonTable", "draw_board", "draw_cards", "draw_case", "draw_circle",
    "draw_nodes", "draw_pairs", "draw_position", "draw_round", "draw_threads", "plot_counts",
    "plot_layouts", "plot_rates", "plot_states", "search_tree", "show_source", "step_through",
]  # fmt: skip

_stand_in_for_solver()
