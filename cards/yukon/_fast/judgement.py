"""The planner's opinion of a position: its chance of being won.

A position is described by about a hundred small facts, such as "a nine lies on a face-down
card, and one of the tens that could take it is free". Each possible fact has a row of weights,
which was learned by self-play. The weights are fixed for good, like the rest of the planner.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cards.yukon._fast.rules import (
    CHILDREN,
    DOWN,
    EMPTY,
    HOME,
    KNOWN,
    PARENTS,
    RANK,
    SUIT,
    UP,
    Packed,
)

# Where a card is, as seen from another card that needs it.
UNSEEN, GONE, FREE, CLEARABLE, BLOCKED, BENEATH, RIDING, TAKEN = range(8)
# What a card lies on.
ON_PARENT, ON_HIDDEN, ON_NOTHING, ON_OTHER, IS_HIDDEN = range(5)
# The first row of each family of facts. The very last row holds the output weights. Within a
# family, a fact's parts are the digits of its row, each in the base of its number of values.
BUILDING = 0
LEAVING = 4680
STACKS = 6024
HEIGHTS = 6472
HIDDEN = 6486
ROWS = 6509
WEIGHTS = Path(__file__).with_name("weights.npy")
# A number from 0 to 35 for the whereabouts of a card's two parents, in either order.
_PAIR = [[max(a, b) * (max(a, b) + 1) // 2 + min(a, b) for b in range(8)] for a in range(8)]


def facts(position: Packed) -> list[int]:
    """The rows that describe a masked position."""
    locations = _CardLocations(position)
    home = position[HOME]
    stacks = position[1:]
    rows = [locations.building(card, IS_HIDDEN, False) for card in locations.unseen()]
    for stack in stacks:
        rows += locations.stack(stack)
    rows += [HEIGHTS + height for height in home]
    return [*rows, HIDDEN + min(21, sum(stack.count(DOWN) for stack in stacks))]


class _CardLocations:
    """Where each face-up card is, and how hard it would be to uncover or to move."""

    def __init__(self, position: Packed) -> None:
        self._home = position[HOME]
        self._stacks = position[1:]
        self._place = {
            card: (number, at)
            for number, stack in enumerate(self._stacks)
            for at, card in enumerate(stack)
        }
        self._access = {stack[-1] if stack else EMPTY: FREE for stack in self._stacks}
        self._movable: set[int] = set()
        self._loosen()

    def unseen(self) -> list[int]:
        home = self._home
        place = self._place
        return [card for card in KNOWN if card not in place and RANK[card] > home[SUIT[card]]]

    def building(self, card: int, lies: int, blocks: bool) -> int:
        """The fact about what `card` could be built on. It `blocks` a lower card of its suit."""
        one, other = PARENTS[card]
        parents = _PAIR[self._whereabouts(one, card)][self._whereabouts(other, card)]
        return BUILDING + (((RANK[card] - 1) * 5 + lies) * 2 + blocks) * 36 + parents

    def stack(self, stack: bytes) -> Iterator[int]:
        """Two facts for each known card, and one for the shape of the stack."""
        down = stack.count(DOWN)
        shown = stack[down:]
        depth = min(down, 6)
        below = DOWN if down else EMPTY
        lowest = [14] * 4
        for card in shown.rstrip(bytes([UP])):
            lies = _lies_on(card, below)
            blocks = RANK[card] > lowest[SUIT[card]]
            yield self.building(card, lies, blocks)
            yield self._leaving(card, lies, depth)
            if not blocks:
                lowest[SUIT[card]] = RANK[card]
            below = card
        first = shown[0] if shown else EMPTY
        shape = (depth * 16 + min(len(shown), 15)) * 2 + (first == UP)
        yield STACKS + shape * 2 + (first in self._movable)

    def _leaving(self, card: int, lies: int, depth: int) -> int:
        """The fact about how near `card` is to going home."""
        predecessor = self._whereabouts(card - 1, card) if RANK[card] > 1 else GONE
        access = self._access.get(card, BLOCKED) - FREE
        kind = ((lies * 8 + predecessor) * 7 + depth) * 3 + access
        return LEAVING + kind * 2 + (card in self._movable)

    def _whereabouts(self, needed: int, card: int) -> int:
        if needed == EMPTY:
            return self._access.get(EMPTY, BLOCKED)
        if needed not in self._place:
            return GONE if RANK[needed] <= self._home[SUIT[needed]] else UNSEEN
        number, at = self._place[needed]
        own_number, own_at = self._place.get(card, (None, 0))
        if own_number == number:
            return BENEATH if at < own_at else RIDING
        stack = self._stacks[number]
        if at + 1 < len(stack) and stack[at + 1] in CHILDREN[needed]:
            return TAKEN
        return self._access.get(needed, BLOCKED)

    def _loosen(self) -> None:
        """Finds what could be uncovered and moved, if no move ever got in another's way."""
        place = self._place
        waiting = list(self._access)
        for card in waiting:
            own = None if card == EMPTY else place[card][0]
            leaving = [c for c in CHILDREN[card] if c in place and place[c][0] != own]
            if RANK[card] == self._home[SUIT[card]] + 1:
                leaving.append(card)
            for leaver in leaving:
                self._movable.add(leaver)
                number, at = place[leaver]
                below = self._stacks[number][at - 1] if at else EMPTY
                if below != DOWN and below not in self._access:
                    self._access[below] = CLEARABLE
                    waiting.append(below)


def _lies_on(card: int, below: int) -> int:
    if below == DOWN:
        return ON_HIDDEN
    if below == EMPTY:
        return ON_NOTHING
    return ON_PARENT if below in PARENTS[card] else ON_OTHER


def promise(position: Packed) -> float:
    """The log-odds of winning from a masked position in which a card has just turned up."""
    return log_odds(WEIGHTS, facts(position))


@cache
def _loaded(file: Path) -> Any:
    import numpy

    return numpy.load(file).astype(float)


def log_odds(file: Path, rows: list[int]) -> float:
    """Turn a position's facts into its log-odds of being won, with the weights in `file`.

    Each fact has a row of weights. Their sum feeds one small layer, whose own weights are the last
    row.
    """
    weights = _loaded(file)
    total = weights[rows].sum(axis=0)  # exact, so the order of the facts cannot matter
    direct = total[0]
    layer = total[1:].clip(0)
    return round(float(direct + layer @ weights[-1, 1:]), 6)
