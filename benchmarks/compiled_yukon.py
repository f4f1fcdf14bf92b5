"""A compiled twin of the expert's search, for train_yukon.py. Python would need days.

A position is 64 bytes: four foundation heights, then each stack with a 0 after it.
"""

import heapq
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from cards.yukon._fast import rules
from cards.yukon._fast.rules import DOWN, EMPTY, UP

Array = Any
F = TypeVar("F", bound=Callable[..., Any])
PARENTS = np.array([parents or [1, 1] for parents in rules.PARENTS])
CHILDREN = np.array([[*children, 1, 1, 1, 1][:4] for children in rules.CHILDREN])  # 1 is no card
GONE = 1  # what a card lies on once it has gone home
HASHES = np.random.default_rng(2).integers(-(2**63), 2**63 - 1, (DOWN, DOWN + 1))
KEY, ORIGIN = 3, 4  # a position's notes: three sets of old moves, its hash, and how to make it


def compiled(function: F) -> F:
    # Counting references to arrays is slow, so only the functions that must do it.
    allocates = function.__name__ in ("ways", "play", "promise", "learn")
    options: dict[str, Any] = {"error_model": "numpy", "fastmath": True, "_nrt": allocates}
    return cast(F, numba.njit(function, **options))


@compiled
def index(p: Array, at: Array, stack: Array, ends: Array) -> None:
    """Each card's offset and stack (0 if it is not on view), and where each stack ends."""
    at[:] = 0
    stack[:] = 0
    ends[0] = 3
    number = 1
    i = 4
    while number <= 7:
        if p[i] == 0:
            ends[number] = i
            number += 1
        elif p[i] < DOWN:
            at[p[i]] = i
            stack[p[i]] = number
        i += 1


@compiled
def useful(p: Array, at: Array, stack: Array, ends: Array, found: Array) -> int:
    """Fills `found`, and returns how many moves it holds, or -1 for one that is forced."""
    count = 0
    empty = False
    for number in range(1, 8):
        top = p[ends[number] - 1] if ends[number] - 1 > ends[number - 1] else EMPTY
        if top == EMPTY and empty:
            continue
        empty = empty or top == EMPTY
        suit = top // 16 % 4
        if top % 16 == p[suit] + 1:
            if (min(p[0], p[3]) if suit in (1, 2) else min(p[1], p[2])) >= p[suit]:
                found[0, 0] = top
                found[0, 1] = 0
                return -1
            found[count, 0] = top
            found[count, 1] = 0
            count += 1
        for n in range(4):
            child = CHILDREN[top, n]
            at_bottom = top == EMPTY and (at[child] == 4 or p[at[child] - 1] == 0)
            if at[child] and stack[child] != number and not at_bottom:
                found[count, 0] = child
                found[count, 1] = number
                count += 1
    return count


@compiled
def after(p: Array, q: Array, first: Any, end: Any, to: int) -> None:
    """Moves p[first:end] to offset `to`, or home if that is 0."""
    for i in range(64):
        q[i] = p[i]
    turned = p[first - 1] == DOWN
    size = end - first
    if to == 0:
        q[p[first] // 16 % 4] += 1
        for i in range(first, 63):
            q[i] = p[i + 1]
    elif to > first:
        for i in range(to - first):
            q[first + i] = p[end + i] if i < to - end else p[first + i - (to - end)]
    else:
        for i in range(end - to):
            q[to + i] = p[first + i] if i < size else p[to + i - size]
    if turned:
        q[first - 1 + (size if 0 < to <= first else 0)] = UP


@compiled
def disorder(p: Array, lowest: Array) -> int:
    total = 0
    below = EMPTY
    for i in range(4, 64):
        card = int(p[i])
        if below == EMPTY:
            lowest[:4] = 14
        if card:
            total += 1 + 2 * (below not in (PARENTS[card, 0], PARENTS[card, 1]))
            total += 4 * (card % 16 > lowest[card // 16 % 4])
            lowest[card // 16 % 4] = min(lowest[card // 16 % 4], card % 16)
        below = card
    return total


@compiled
def kind_of(card: int, target: int) -> int:
    """A card has three moves at most: home, and onto either parent."""
    return 0 if target == GONE else 1 if target & 32 else 2


@compiled
def ways(store: Array, notes: Array, seen: Array, stamp: int, limits: Array, out: Array) -> int:
    """Fills `out` with the rows of `store` that turn up a card from row 0, and returns how many.

    With no card left to turn up, it returns 0 if the game is proved lost, and otherwise 1.
    """
    mine = np.zeros((4, DOWN), np.int8)
    found = np.zeros((32, 3), np.int64)
    at = mine[0]
    stack = mine[1]
    ends = mine[2]
    queue = [0]
    size = 1
    count = 0
    done = 0
    open_hand = store[0].max() < DOWN
    notes[0] = 0
    offered = np.zeros(3, np.int64)
    notes[0, KEY] = key = stamp * -7046029254386353131
    seen[key >> 40 & len(seen) - 1, 0] = key
    seen[key >> 40 & len(seen) - 1, 1] = 0
    while queue and size < limits[2] and count < limits[0] and (count == 0 or done < limits[1]):
        cost, row = divmod(heapq.heappop(queue), 2**20)
        p = store[row]
        origin = notes[row, ORIGIN]
        done = done + 1
        if row and not open_hand:
            after(store[origin >> 24], p, origin >> 16 & 255, origin >> 8 & 255, origin & 255)
        index(p, at, stack, ends)
        moves = useful(p, at, stack, ends, found)
        for kind in range(3):
            offered[kind] = notes[row, kind] if moves < 0 else 0
        for n in range(abs(moves)):
            card = found[n, 0]
            to = found[n, 1]
            found[n, 2] = GONE if to == 0 else EMPTY if card % 16 == 13 else p[ends[to] - 1]
            offered[kind_of(card, found[n, 2])] |= (moves > 0) << card - UP
        for n in range(abs(moves)):
            card = found[n, 0]
            to = found[n, 1]
            target = found[n, 2]
            old = notes[row, kind_of(card, target)] >> card - UP & 1
            below = p[at[card] - 1] if at[card] > 4 else EMPTY
            if old and below == DOWN:
                continue
            key = notes[row, KEY] ^ HASHES[card, below] ^ HASHES[card, target]
            slot = key >> 40 & len(seen) - 1
            if seen[slot, 0] == key:
                for kind in range(3):
                    notes[seen[slot, 1], kind] |= offered[kind]
                continue
            first = np.int64(at[card])
            end = np.int64(ends[stack[card]])
            place = ends[to] * (to > 0)
            for kind in range(3):
                notes[size, kind] = offered[kind]
            notes[size, KEY] = key
            notes[size, ORIGIN] = row << 24 | first << 16 | end << 8 | place
            seen[slot, 0] = key
            seen[slot, 1] = size
            if below == DOWN or open_hand:
                after(p, store[size], first, end, place)
            if below == DOWN:
                out[count] = size
                count = count + 1
            else:
                work = disorder(store[size], mine[3]) if open_hand else cost + old
                if open_hand and work == 0:
                    return 1
                heapq.heappush(queue, work << 20 | size)
            size += 1
    return min(len(queue), 1) if open_hand else count
