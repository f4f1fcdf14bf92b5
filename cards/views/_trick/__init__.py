"""The card trick and its proof."""

from .positions import draw_round, draw_step, in_words
from .proof import Candidates, Gergonne, draw_candidates, draw_plan, follow
from .table import TrickTable
