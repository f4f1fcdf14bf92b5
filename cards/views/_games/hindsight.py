"""Finds where a game of Yukon was lost, by searching with every card in view."""

from bisect import bisect
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cards.views._games.handling import spoken
from cards.views._games.history import Play
from cards.yukon import Move
from cards.yukon.boards import Board
from cards.yukon.referee import Verdict, open_hand

_BUDGET = 20_000
_PEEKED = "The computer looked at the hidden cards."


class Hindsight(NamedTuple):
    """How many moves to leave standing, what to say, the move to outline, and if all is proved."""

    at: int
    says: str
    better: Move | None
    certain: bool


def hindsight(boards: Sequence[Board], plays: Sequence[Play]) -> Hindsight:
    """A lost game stays lost, so each search halves the stretch in which that happened."""

    @cache
    def verdict(at: int) -> Verdict:
        return open_hand(boards[at], _BUDGET)

    now = len(plays)
    if verdict(now).status == "won":
        return Hindsight(now, f"{_PEEKED} This game can still be won.", verdict(now).moves[0], True)
    first = bisect(range(now), False, key=lambda at: verdict(at).status != "won")
    certain = verdict(first).status == "lost"
    if not first:
        never = "You did nothing wrong: this game was lost before your first move."
        doubt = "It found no win even from the start, but could not prove that there is none."
        return Hindsight(now, f"{_PEEKED} {never if certain else doubt}", None, certain)
    better = verdict(first - 1).moves[0]
    move = f"move {first}, {spoken(plays[first - 1])}"
    blame = f"You lost at {move}." if certain else f"It found no win after {move}."
    says = f"{_PEEKED} {blame} A win starts with {spoken(better)}."
    return Hindsight(first - 1, says, better, certain)
