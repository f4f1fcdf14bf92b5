"""The planning player's opinion of a position: its chance of being won.

A position is described by about a hundred small facts, such as "a nine lies on a face-down
card, and one of the tens that could take it is free". Each possible fact has a row of weights,
learned by self-play in benchmarks/train_yukon.py. Their sum feeds one small layer of a network.
"""

from functools import cache
from pathlib import Path
from typing import Any

from cards.yukon._fast.engine import (
    CHILDREN,
    DOWN,
    EMPTY,
    HOME,
    KNOWN,
    PARENTS,
    RANK,
    SUIT,
    UP,
    Position,
)

# Where a card is, as seen from another card that needs it.
UNSEEN, GONE, FREE, CLEARABLE, BLOCKED, BENEATH, RIDING, TAKEN = range(8)
# What a card lies on.
ON_PARENT, ON_HIDDEN, ON_NOTHING, ON_OTHER, IS_HIDDEN = range(5)
# The first row of each family of facts. The very last row holds the output weights.
BUILDING, LEAVING, STACKS, HEIGHTS, HIDDEN, ROWS = 0, 4680, 6024, 6472, 6486, 6509
WEIGHTS = Path(__file__).with_name("weights.npy")


def facts(position: Position) -> list[int]:
    """The rows that describe a masked position."""
    home, stacks = position[HOME], position[1:]
    place = {card: (n, at) for n, stack in enumerate(stacks) for at, card in enumerate(stack)}
    state, movable = _loosen(position, place)

    def seen_from(card: int, other: int) -> int:
        if other == EMPTY:
            return state.get(EMPTY, BLOCKED)
        if other not in place:
            return GONE if RANK[other] <= home[SUIT[other]] else UNSEEN
        number, at = place[other]
        if card in place and place[card][0] == number:
            return BENEATH if at < place[card][1] else RIDING
        if at + 1 < len(stacks[number]) and stacks[number][at + 1] in CHILDREN[other]:
            return TAKEN
        return state.get(other, BLOCKED)

    def building(card: int, lies: int, blocks: bool) -> int:
        a, b = seen_from(card, PARENTS[card][0]), seen_from(card, PARENTS[card][1])
        pair = a * (a + 1) // 2 + b if a > b else b * (b + 1) // 2 + a
        return BUILDING + (((RANK[card] - 1) * 5 + lies) * 2 + blocks) * 36 + pair

    unseen = [card for card in KNOWN if card not in place and RANK[card] > home[SUIT[card]]]
    rows = [building(card, IS_HIDDEN, False) for card in unseen]
    for stack in stacks:
        down, lowest = stack.count(DOWN), [14] * 4
        depth, below, shown = min(down, 6), DOWN if down else EMPTY, stack[down:]
        for card in shown.rstrip(bytes([UP])):
            lies = ON_HIDDEN if below == DOWN else ON_NOTHING if below == EMPTY else ON_OTHER
            lies = ON_PARENT if lies == ON_OTHER and below in PARENTS[card] else lies
            rows.append(building(card, lies, RANK[card] > lowest[SUIT[card]]))
            before = seen_from(card, card - 1) if RANK[card] > 1 else GONE
            kind = ((lies * 8 + before) * 7 + depth) * 3 + state.get(card, BLOCKED) - FREE
            rows.append(LEAVING + kind * 2 + (card in movable))
            lowest[SUIT[card]], below = min(lowest[SUIT[card]], RANK[card]), card
        first = shown[0] if shown else EMPTY
        kind = (depth * 16 + min(len(shown), 15)) * 2 + (first == UP)
        rows.append(STACKS + kind * 2 + (first in movable))
    total = min(21, sum(stack.count(DOWN) for stack in stacks))
    return [*rows, *(HEIGHTS + height for height in home), HIDDEN + total]


def _loosen(
    position: Position, place: dict[int, tuple[int, int]]
) -> tuple[dict[int, int], set[int]]:
    """Which cards could be uncovered, and which moved, if no move ever got in another's way."""
    home, stacks = position[HOME], position[1:]
    state = {stack[-1] if stack else EMPTY: FREE for stack in stacks}
    waiting, movable = list(state), set()
    for card in waiting:
        own = -1 if card == EMPTY else place[card][0]
        leaving = [child for child in CHILDREN[card] if child in place and place[child][0] != own]
        if RANK[card] == home[SUIT[card]] + 1:
            leaving.append(card)
        movable.update(leaving)
        for number, at in map(place.__getitem__, leaving):
            below = stacks[number][at - 1] if at else EMPTY
            if below != DOWN and below not in state:
                state[below] = CLEARABLE
                waiting.append(below)
    return state, movable


@cache
def _weights() -> Any:
    import numpy

    return numpy.load(WEIGHTS).astype(float)


def promise(position: Position) -> float:
    """The log-odds of winning from a masked position in which a card has just turned up."""
    weights = _weights()
    total = weights[facts(position)].sum(axis=0)  # exact, so the order of the facts cannot matter
    return round(float(total[0] + total[1:].clip(0) @ weights[-1, 1:]), 6)
