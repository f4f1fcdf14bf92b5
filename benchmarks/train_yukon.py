"""Learns the planning player's weights by self-play, and writes cards/yukon/_fast/weights.npy.

Run from the top folder, after `pip install numba`:  python benchmarks/train_yukon.py [GAMES]

This is a compiled twin of the player, since Python would need days. A test holds its facts equal
to the library's. It shuffles its own decks, so it never meets a numbered deal.

A position is 64 bytes: four foundation heights, then each stack with a 0 after it.
"""

import heapq
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from tqdm import trange

from cards.yukon._fast import engine
from cards.yukon._fast.engine import DOWN, EMPTY, UP
from cards.yukon._fast.judgement import (
    BENEATH,
    BLOCKED,
    BUILDING,
    CLEARABLE,
    FREE,
    GONE,
    HEIGHTS,
    HIDDEN,
    IS_HIDDEN,
    LEAVING,
    ON_HIDDEN,
    ON_NOTHING,
    ON_OTHER,
    ON_PARENT,
    RIDING,
    ROWS,
    STACKS,
    TAKEN,
    UNSEEN,
    WEIGHTS,
)

Array = Any
F = TypeVar("F", bound=Callable[..., Any])
GAMES, BATCH, WIDTH = 300_000, 5000, 16
CHOICES, POSITIONS, LAST_RESORT = 40, 150, 3000  # smaller than the player's, for speed
TRACE = 0.25  # how much a position learns from the end of its game, rather than from the next turn
KNOWN = np.array(engine.KNOWN)
PARENTS = np.array([parents or [1, 1] for parents in engine.PARENTS])
CHILDREN = np.array([[*children, 1, 1, 1, 1][:4] for children in engine.CHILDREN])  # 1 is no card
MIX = np.random.default_rng(1).integers(1, 2**62, 8) * 2 + 1


def compiled(function: F) -> F:
    # Counting references to arrays is slow, so only the functions that make one do it.
    allocates = function.__name__ in ("plan", "play")
    options: dict[str, Any] = {"error_model": "numpy", "_nrt": allocates}
    return cast(F, numba.njit(function, **options))


@compiled
def index(p: Array, at: Array, stack: Array, ends: Array) -> None:
    """Each card's offset and stack (0 if it is not on view), and where each stack ends."""
    at[:] = 0
    stack[:] = 0
    ends[0], number, i = 3, 1, 4
    while number <= 7:
        if p[i] == 0:
            ends[number] = i
            number += 1
        elif p[i] < DOWN:
            at[p[i]], stack[p[i]] = i, number
        i += 1


@compiled
def seen_from(p: Array, at: Array, stack: Array, state: Array, card: int, other: int) -> int:
    if other == EMPTY:
        return int(state[EMPTY])
    if at[other] == 0:
        return GONE if other % 16 <= p[other // 16 % 4] else UNSEEN
    if stack[card] == stack[other]:
        return BENEATH if at[other] < at[card] else RIDING
    rider = p[at[other] + 1]
    return TAKEN if other in (PARENTS[rider, 0], PARENTS[rider, 1]) else int(state[other])


@compiled
def facts(p: Array, rows: Array, scratch: Array) -> int:
    """Fills `rows`, and returns how many there are."""
    at, stack, ends, state, movable, waiting, lowest = (
        scratch[0], scratch[1], scratch[2], scratch[3], scratch[4], scratch[5], scratch[6]
    )  # fmt: skip
    index(p, at, stack, ends)
    state[:], movable[:] = BLOCKED, 0
    done = count = 0
    for number in range(1, 8):
        top = p[ends[number] - 1] if ends[number] - 1 > ends[number - 1] else EMPTY
        if state[top] != FREE:
            state[top], waiting[count] = FREE, top
            count += 1
    while done < count:
        card = waiting[done]
        done += 1
        for n in range(5):
            child = card if n == 4 else CHILDREN[card, n]
            home = card % 16 == p[card // 16 % 4] + 1
            if home if n == 4 else (at[child] != 0 and stack[child] != stack[card]):
                movable[child] = 1
                below = p[at[child] - 1] if at[child] > 4 else EMPTY
                if below != DOWN and state[below] == BLOCKED:
                    state[below], waiting[count] = CLEARABLE, below
                    count += 1

    count = total = 0
    for card in KNOWN:
        if at[card] == 0 and card % 16 > p[card // 16 % 4]:
            a = seen_from(p, at, stack, state, card, PARENTS[card, 0])
            b = seen_from(p, at, stack, state, card, PARENTS[card, 1])
            pair = max(a, b) * (max(a, b) + 1) // 2 + min(a, b)
            rows[count] = BUILDING + ((card % 16 - 1) * 5 + IS_HIDDEN) * 72 + pair
            count += 1
    for number in range(1, 8):
        start, down = ends[number - 1] + 1, 0
        while p[start + down] == DOWN:
            down += 1
        lowest[:4], below = 14, DOWN if down else EMPTY
        for i in range(start + down, ends[number]):
            card = int(p[i])
            if card == UP:
                continue
            rank, suit = card % 16, card // 16 % 4
            lies = ON_HIDDEN if below == DOWN else ON_NOTHING if below == EMPTY else ON_OTHER
            if lies == ON_OTHER and below in (PARENTS[card, 0], PARENTS[card, 1]):
                lies = ON_PARENT
            a = seen_from(p, at, stack, state, card, PARENTS[card, 0])
            b = seen_from(p, at, stack, state, card, PARENTS[card, 1])
            pair = max(a, b) * (max(a, b) + 1) // 2 + min(a, b)
            rows[count] = (
                BUILDING + (((rank - 1) * 5 + lies) * 2 + (rank > lowest[suit])) * 36 + pair
            )
            before = seen_from(p, at, stack, state, card, card - 1) if rank > 1 else GONE
            kind = ((lies * 8 + before) * 7 + down) * 3 + state[card] - FREE
            rows[count + 1] = LEAVING + kind * 2 + movable[card]
            lowest[suit], below, count = min(lowest[suit], rank), card, count + 2
        first = p[start + down]
        kind = (down * 16 + min(ends[number] - start - down, 15)) * 2 + (first == UP)
        rows[count] = STACKS + kind * 2 + movable[first]
        count, total = count + 1, total + down
    for suit in range(4):
        rows[count + suit] = HEIGHTS + p[suit]
    rows[count + 4] = HIDDEN + total
    return count + 5


@compiled
def promise(weights: Array, rows: Array, count: int, total: Array) -> float:
    total[:] = 0
    for n in range(count):
        row = rows[n]
        for j in range(WIDTH):
            total[j] += weights[row, j]
    odds = total[0]
    for j in range(1, WIDTH):
        odds += max(total[j], 0) * weights[ROWS - 1, j]
    return float(odds)


@compiled
def useful(p: Array, at: Array, stack: Array, ends: Array, found: Array) -> int:
    count, empty = 0, False
    for number in range(1, 8):
        top = p[ends[number] - 1] if ends[number] - 1 > ends[number - 1] else EMPTY
        if top == EMPTY and empty:
            continue
        empty, suit = empty or top == EMPTY, top // 16 % 4
        if top % 16 == p[suit] + 1:
            if (min(p[0], p[3]) if suit in (1, 2) else min(p[1], p[2])) >= p[suit]:
                found[0, 0], found[0, 1] = top, 0
                return 1
            found[count, 0], found[count, 1] = top, 0
            count += 1
        for n in range(4):
            child = CHILDREN[top, n]
            at_bottom = top == EMPTY and (at[child] == 4 or p[at[child] - 1] == 0)
            if at[child] and stack[child] != number and not at_bottom:
                found[count, 0], found[count, 1] = child, number
                count += 1
    return count


@compiled
def after(p: Array, q: Array, first: int, end: int, to: int) -> bool:
    """Moves p[first:end] to offset `to`, or home if that is 0. Returns whether a card turned up."""
    for i in range(64):
        q[i] = p[i]
    turned, size = p[first - 1] == DOWN, end - first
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
    return bool(turned)


@compiled
def disorder(p: Array, lowest: Array) -> int:
    total, below = 0, EMPTY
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
def plan(
    weights: Array, store: Array, seen: Array, stamp: int, open_hand: bool, limits: Array
) -> int:
    """Searches from store[0]. Returns the index of the best turn-up, or of a win, or -1."""
    scratch, mine = np.zeros((7, UP * 2), np.int8), np.zeros((3, UP * 2), np.int8)
    found, rows, total = (
        np.zeros((32, 2), np.int64),
        np.zeros(128, np.int64),
        np.zeros(WIDTH, np.float32),
    )
    words, queue = store.view(np.int64), [(0, 0)]
    size, best, best_odds, choices = 1, -1, -1e9, 0
    while queue and size < (limits[2] if best < 0 else limits[1]) and choices < limits[0]:
        p = store[heapq.heappop(queue)[1]]
        at, stack, ends = mine[0], mine[1], mine[2]
        index(p, at, stack, ends)
        for n in range(useful(p, at, stack, ends, found)):
            card, to = found[n, 0], found[n, 1]
            turned = after(p, store[size], at[card], ends[stack[card]], ends[to] if to else 0)
            key = stamp
            for j in range(8):
                key = (key ^ key >> 29 ^ words[size, j]) * MIX[j]
            slot = key >> 40 & len(seen) - 1
            if seen[slot] == key:
                continue
            seen[slot] = key
            if turned:
                odds = promise(weights, rows, facts(store[size], rows, scratch), total)
                choices += 1
                if odds > best_odds:
                    best, best_odds = size, odds
            else:
                work = disorder(store[size], scratch[6]) if open_hand else 1
                if work == 0:
                    return size
                heapq.heappush(queue, (work, size))
            size += 1
    return best


@compiled
def play(weights: Array, first: int, games: int, rate: float, limits: Array) -> int:
    """Plays some games, learning from each. Returns the number won."""
    np.random.seed(first)
    store, seen = np.zeros((limits[2] + 40, 64), np.uint8), np.zeros(2**15, np.int64)
    rows, counts = np.zeros((22, 128), np.int64), np.zeros(22, np.int64)
    scratch, total, wins = np.zeros((7, UP * 2), np.int8), np.zeros(WIDTH, np.float32), 0
    for game in range(games):
        deck, dealt, i = np.random.permutation(KNOWN.copy()), 0, 4
        store[0] = 0
        for down in range(7):
            up = 5 if down else 1
            store[0, i : i + down] = DOWN
            store[0, i + down : i + down + up] = deck[dealt : dealt + up]
            i, dealt = i + down + up + 1, dealt + up
        turns = best = 0
        while True:
            best = plan(weights, store, seen, game * 32 + turns, turns == 21, limits)
            if best < 0 or turns == 21:
                break
            counts[turns] = facts(store[best], rows[turns], scratch)
            for i in range(64):
                store[0, i] = deck[dealt + turns] if store[best, i] == UP else store[best, i]
            turns += 1
        wins += best >= 0
        target = 1.0 if best >= 0 else 0.0
        for turn in range(turns - 1, -1, -1):
            chance = 1 / (1 + np.exp(-promise(weights, rows[turn], counts[turn], total)))
            step = rate * (target - chance)
            for j in range(WIDTH):
                if j == 0 or total[j] > 0:
                    change = step * (weights[ROWS - 1, j] if j else 0.5)
                    for n in range(counts[turn]):
                        weights[rows[turn, n], j] += change
                    weights[ROWS - 1, j] += 0.1 * step * total[j] if j else 0
            target = TRACE * target + (1 - TRACE) * chance
    return wins


def train(games: int) -> Array:
    weights = np.random.default_rng(0).normal(0, 0.02, (ROWS, WIDTH)).astype(np.float32)
    weights[:, 0], weights[-1] = 0, [0.4 * (-1) ** j for j in range(WIDTH)]
    limits = np.array([CHOICES, POSITIONS, LAST_RESORT])
    for first in (bar := trange(0, games, BATCH, unit="batch")):
        rate = 0.004 * (0.08 ** (first / games))
        bar.set_postfix(won=f"{play(weights, first, BATCH, rate, limits) / BATCH:.1%}")
    return weights.astype(np.float16)


if __name__ == "__main__":
    np.save(WEIGHTS, train(int(sys.argv[1]) if sys.argv[1:] else GAMES))
