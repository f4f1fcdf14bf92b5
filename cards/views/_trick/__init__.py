"""The card trick and its proof."""

from .performance import Performance
from .positions import draw_funnel, draw_round, draw_step, in_words
from .proof import Candidates, Gergonne, draw_candidates, draw_plan, follow, moves_in
from .scenes import Scenes
from .table import TrickTable
