"""Drills for 07_yukon_strategy."""

from random import Random

from cards.practice.drills import ByHand, Choice, Drills, FindBug, mistakes_in, planted_bug
from cards.practice.drills._yukon_strategy import comparing, greedy, margins, scores, strategy_bugs

drill = Drills("07_yukon_strategy")

CHOOSE = "Follow a strategy's choice of move"
MEASURE = "Claim no more than a measurement shows"


@drill("Which move scores highest?", skill=CHOOSE, minutes=2)
def move_by_score(rng: Random) -> Choice:
    """A score of two parts. The wrong moves come from a lost minus sign, or the parts' order."""
    return scores.scored_choice(rng)


@drill("Be the greedy player", skill=CHOOSE, minutes=2.5, mistakes=["scores too low"])
def play_greedily(rng: Random) -> ByHand:
    """Three moves on a masked board, judged by the library's greedy player."""
    return greedy.greedy_moves(rng)


@drill("Mend a strategy", skill=CHOOSE, minutes=2, mistakes=mistakes_in(strategy_bugs.STRATEGIES))
def strategy_bug(rng: Random) -> FindBug:
    """A strategy that looks ahead, one that filters, and one that keeps the best so far."""
    return planted_bug(rng, strategy_bugs.STRATEGIES, strategy_bugs.NAMES)


@drill("What does it show?", skill=MEASURE, minutes=1.5)
def read_the_margin(rng: Random) -> Choice:
    """The wrong statements ignore the margin or its square root, or take a floor for a ceiling."""
    return margins.supported_claim(rng)


@drill("Compare two players", skill=MEASURE, minutes=2)
def paired_comparison(rng: Random) -> ByHand:
    """Which deals count, what the lead is, and whether luck could give it."""
    return comparing.paired_by_hand(rng)


@drill("Mark a report", skill=MEASURE, minutes=2.5)
def report_slip(rng: Random) -> FindBug:
    """Overfitting, too small a margin, a claim inside it, a lucky lead, or a false ceiling."""
    return comparing.faulty_report(rng)
