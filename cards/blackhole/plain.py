"""The simplest search that solves Black Hole."""

from cards.blackhole.game import Position
from cards.card import Card

__all__ = ["backtrack", "remembering"]


def backtrack(position: Position) -> list[Card] | None:
    """The cards to play in order to win, or None if there is no way."""
    if position.is_won():
        return []
    for index in position.playable():
        following = position.after(index)
        rest = backtrack(following)
        if rest is not None:
            return [following.hole, *rest]
    return None


def remembering(position: Position, dead: set[Position]) -> list[Card] | None:
    """The same search, but it adds each lost position to `dead`, and never tries one twice."""
    if position.is_won():
        return []
    for index in position.playable():
        following = position.after(index)
        rest = None if following in dead else remembering(following, dead)
        if rest is not None:
            return [following.hole, *rest]
    dead.add(position)
    return None
