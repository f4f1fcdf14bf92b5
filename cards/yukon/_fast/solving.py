"""Searches for a win, with every card in view."""

from heapq import heappop, heappush
from itertools import cycle

from cards.yukon._fast.deadlock import EasierGame
from cards.yukon._fast.rules import Packed, PackedMove, after, disorder, is_won, useful

Plan = list[tuple[Packed, PackedMove]]
_Way = tuple[PackedMove, "_Way"] | None  # the moves that led to a position, the last one first


def winning_plan(start: Packed, budget: int) -> tuple[str, Plan]:
    """The status, as in `open_hand`, and each position of a win with the move to make there.

    A search that always goes on from its best position can spend all its time in one hopeless
    corner. So positions queue by how many awkward cards they have. Half of the turns go to the
    queue that is nearest to a win, and the others to each queue in turn.
    """
    if is_won(start):
        return "won", []
    easier = EasierGame(start)
    seen = {_key(start)}
    awkward, effort = easier.judge(start)
    queues: list[list[tuple[int, int, Packed, _Way]]] = [[] for _ in range(awkward // 3 + 1)]
    if effort is not None:
        queues[-1].append((0, 0, start, None))
    turns = filter(None, cycle(queues[::-1]))
    for nearest_first in cycle([True, False]):
        if not any(queues):
            break
        *_, position, way = heappop(next(filter(None, queues) if nearest_first else turns))
        for step, found in useful(position):
            if (key := _key(found)) in seen:
                continue
            if len(seen) >= budget:
                return "unknown", []
            if is_won(found):
                return "won", _replayed(start, (step, way))
            seen.add(key)
            awkward, effort = easier.judge(found)
            if effort is not None:
                entry = 2 * disorder(found) + effort, -len(seen), found, (step, way)
                heappush(queues[awkward // 3], entry)
    return "lost", []


def _key(position: Packed) -> bytes:
    """Identify a position by its stacks in any order, which also tell what has gone home."""
    return b"\0".join(sorted(position[1:]))


def _replayed(position: Packed, way: _Way) -> Plan:
    steps = []
    while way:
        step, way = way
        steps.append(step)
    plan = []
    for step in reversed(steps):
        plan.append((position, step))
        position = after(position, step)
    return plan
