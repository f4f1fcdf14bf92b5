"""Learns the expert's weights by self-play, and writes cards/yukon/_fast/expert.npy.

Run from the top folder, after `pip install numba`:  python benchmarks/train_yukon.py

It shuffles its own decks, so it never meets a numbered deal.
"""

import inspect
from typing import Any

import numba
import numpy as np
from compiled_yukon import Array, compiled, ways
from numba.extending import register_jitable
from tqdm import trange

from cards.yukon._fast import facts, rules
from cards.yukon._fast.facts import ROWS, WEIGHTS
from cards.yukon._fast.rules import DOWN, UP

BATCH = 5000
WIDTH = 32
# Games, and the search's limits: ways to compare, positions to find them in, and its last resort.
# A quick player does most of the learning, and a stronger one finishes it.
STAGES = (700_000, (30, 60, 3000)), (100_000, (60, 300, 8000))
FIRST_RATE = 0.002
LAST_RATE = 0.00006
TRACE = 0.25  # how much a position learns from the end of its game, rather than from the next turn
NOISE = 0.1  # in the log-odds, so that second choices are tried too
SURE = 4.5  # most games are left once the log-odds pass this, either way
KNOWN = np.array(rules.KNOWN)

for _, helper in inspect.getmembers(facts, inspect.isfunction):
    register_jitable(error_model="numpy")(helper)
facts_of: Any = numba.njit(facts.facts, error_model="numpy")


@compiled
def promise(weights: Array, rows: list[int], total: Array) -> float:
    total[:] = 0
    for row in rows:
        for j in range(WIDTH):
            total[j] += weights[row, j]
    odds = total[0]
    for j in range(1, WIDTH):
        odds += max(total[j], 0) * weights[ROWS, j]
    return float(odds)


@compiled
def chance(odds: float) -> float:
    return float(1 / (1 + np.exp(-odds)))


@compiled
def learn(weights: Array, rows: list[int], target: float, rate: float, scratch: Array) -> float:
    """Moves the chance for these facts towards `target`, and returns what it was."""
    total = scratch[0]
    change = scratch[1]
    before = chance(promise(weights, rows, total))
    step = rate * (target - before)
    change[0] = 0.5 * step
    for j in range(1, WIDTH):
        change[j] = step * weights[ROWS, j] * (total[j] > 0)
        weights[ROWS, j] += 0.1 * step * max(total[j], 0)
    for row in rows:
        for j in range(WIDTH):
            weights[row, j] += change[j]
    return before


@compiled
def deal(p: Array, deck: Array) -> None:
    """The face-down cards will be the last 21 of the deck, in the order that they turn up."""
    dealt = 0
    i = 4
    p[:] = 0
    for down in range(7):
        for n in range(down + (5 if down else 1)):
            p[i] = DOWN if n < down else deck[dealt]
            i = i + 1
            dealt = dealt + (n >= down)
        i += 1


@compiled
def play(weights: Array, first: int, games: int, rate: float, limits: Array) -> float:
    """Plays some games, learning from each. Returns the share won, as far as they were played."""
    np.random.seed(first)
    store = np.zeros((limits[2] + 40, 64), np.uint8)
    notes = np.zeros((limits[2] + 40, 5), np.int64)
    seen = np.zeros((2**15, 2), np.int64)
    out = np.zeros(limits[0] + 40, np.int64)
    scratch = np.zeros((2, WIDTH), np.float32)
    wins = 0.0
    for game in range(games):
        deck = np.random.permutation(KNOWN.copy())
        turns = []
        deal(store[0], deck)
        for turn in range(22):
            count = ways(store, notes, seen, game * 32 + turn + 1, limits, out)
            target = 1.0 if count else 0.0
            if count == 0 or turn == 21:
                break
            best = -1e9
            luckiest = -1e9
            chosen = 0
            its_odds = 0.0
            its_rows = [0]
            for row in out[:count]:
                rows = facts_of(store[row, : 63 - np.int64(store[row, :4].sum())])
                odds = promise(weights, rows, scratch[0])
                best = max(best, odds)
                score = odds + NOISE * np.random.gumbel(0.0, 1.0)
                if score > luckiest:
                    luckiest = score
                    chosen = row
                    its_odds = odds
                    its_rows = rows
            target = chance(best)
            if abs(best) > SURE and game % 8:
                break
            turns.append((its_rows, target - chance(its_odds)))
            for i in range(64):
                store[0, i] = deck[31 + turn] if store[chosen, i] == UP else store[chosen, i]
        wins += target
        for rows, regret in turns[::-1]:
            before = learn(weights, rows, target, rate, scratch)
            target = min(1.0, TRACE * target + (1 - TRACE) * before + regret)
    return wins / games


def train() -> Array:
    weights = np.random.default_rng(0).normal(0, 0.02, (ROWS + 1, WIDTH)).astype(np.float32)
    weights[:, 0] = 0
    weights[-1] = [0.3 * (-1) ** j for j in range(WIDTH)]
    untouched = weights.copy()
    played = 0
    in_all = sum(games for games, _ in STAGES)
    for games, limits in STAGES:
        for first in (bar := trange(played, played + games, BATCH, unit="batch")):
            rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (first / in_all)
            bar.set_postfix(won=f"{play(weights, first, BATCH, rate, np.array(limits)):.1%}")
        played += games
    weights[(weights == untouched).all(axis=1)] = 0  # facts that never held
    return weights.astype(np.float16)


if __name__ == "__main__":
    np.save(WEIGHTS, train())
