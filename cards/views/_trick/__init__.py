"""The card trick and its proof."""

from cards.views._trick.positions import draw_round, draw_step, in_words
from cards.views._trick.proof import Candidates, Gergonne, draw_candidates, draw_plan, follow
from cards.views._trick.table import TrickTable
