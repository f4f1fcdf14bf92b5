"""A fast search for Black Hole. Each improvement is sound, and each can be switched off.

Suits never affect the play, so a stack here is a byte string of ranks from 0, bottom first.
"""

import random
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, pairwise

from cards.blackhole._both_ends import BothEnds, OutOfStates
from cards.blackhole.circle import Edges, crossed, crossings, in_one_piece, one_way_streets
from cards.blackhole.game import Position
from cards.card import Card

__all__ = ["STEPS", "Result", "solve"]

# "walk" is the rule that sees a win as a route around the circle of ranks.
STEPS = ("remember", "canonical", "dominance", "connected", "walk", "one way", "restarts")
_BOTH_ENDS_NEEDS = set(STEPS) - {"canonical", "connected"}  # those two would gain it nothing
_SMALL_BUDGET = 2000  # up to this, the plain search settles more deals than the tuned one
Stacks = tuple[bytes, ...]
Routes = dict[int, Edges]  # for each rank that the game could still end on


@dataclass(frozen=True)
class Result:
    """`status` is "solved", "unsolvable" or "unknown". `states` counts the positions expanded."""

    status: str
    moves: list[Card]
    states: int


def solve(
    position: Position,
    budget: int = 2_000_000,
    steps: Collection[str] = STEPS,
    *,
    both_ends: bool = True,
) -> Result:
    """Search at most `budget` states, using the improvements named in `steps`.

    With `both_ends`, the steps that it needs and over 2,000 states, a tuned search does the work.
    """
    if strangers := set(steps) - set(STEPS):
        raise ValueError(f"the steps are {', '.join(STEPS)}, and not {min(strangers)!r}")
    if position.is_won():
        return Result("solved", [], 0)
    tuned = both_ends and position.ranks % 2 and set(steps) >= _BOTH_ENDS_NEEDS
    search = BothEnds(position) if tuned and budget > _SMALL_BUDGET else _Search(position, steps)
    try:
        moves = search.run(budget)
    except OutOfStates:
        return Result("unknown", [], search.states)
    return Result("solved" if moves else "unsolvable", moves or [], search.states)


class _Search:
    def __init__(self, position: Position, steps: Collection[str]) -> None:
        self.states = 0
        self._start = position
        self._size = position.ranks
        self._steps = set(steps) - ({"walk"} if self._size % 2 == 0 else set())
        self._dead: set[tuple[int, bytes]] = set()  # searched to the end, so kept by a restart

    def run(self, budget: int) -> list[Card] | None:
        """Search, with restarts in other orders as a bad first move can cost a lot."""
        for attempt in count():
            limit = self.states + int(70 * 1.12**attempt)
            if limit >= budget or "restarts" not in self._steps:
                break
            with suppress(OutOfStates):
                return self._attempt(limit, seed=attempt)
        return self._attempt(budget, seed=attempt)

    def _attempt(self, limit: int, seed: int) -> list[Card] | None:
        self._limit = limit
        self._random = random.Random(seed)
        self._noise = 2 if seed else 0
        position = self._start
        hole = self._start.hole.rank - 1
        stacks = tuple(bytes(card.rank - 1 for card in stack) for stack in position.stacks)
        path = self._visit(hole, stacks, self._routes(hole, stacks))
        if path is None:
            return None
        cards = []
        for index in path:
            position = position.after(index)
            cards.append(position.hole)
        return cards

    def _visit(self, hole: int, stacks: Stacks, routes: Routes) -> list[int] | None:
        """The indexes of the stacks to play from, in order to win."""
        if not any(stacks):
            return []
        key = hole, b"\xff".join(sorted(stacks) if "canonical" in self._steps else stacks)
        if key in self._dead:
            return None
        routes = self._still_possible(routes, hole, stacks)
        if self._hopeless(hole, stacks, routes):
            return None
        if self.states >= self._limit:
            raise OutOfStates
        self.states += 1
        for _, n, left in sorted(self._moves(hole, stacks, routes), reverse=True):
            path = self._visit(stacks[n][-1], _without_top(stacks, n), left)
            if path is not None:
                return [n, *path]
        if "remember" in self._steps:
            self._dead.add(key)
        return None

    def _moves(
        self, hole: int, stacks: Stacks, routes: Routes
    ) -> Iterator[tuple[float, int, Routes]]:
        """Each stack worth playing from, with its promise and the routes that it leaves open."""
        below = (hole - 1) % self._size
        for rank, edge in ((hole + 1) % self._size, hole), (below, below):
            options = [n for n, stack in enumerate(stacks) if stack and stack[-1] == rank]
            if not options:
                continue
            if "dominance" in self._steps:  # a lone card can always wait for its twin
                options = [n for n in options if len(stacks[n]) > 1] or options[:1]
            left = {last: rest for last, e in routes.items() if (rest := crossed(e, edge, rank))}
            room = sum(edges[edge] for edges in routes.values()) / (len(routes) or 1)
            for n in options:
                promise = room + len(stacks[n]) + self._noise * self._random.random()
                yield promise, n, left

    def _still_possible(self, routes: Routes, hole: int, stacks: Stacks) -> Routes:
        """Keep the routes that end on a stack's bottom card, and meet no jam."""
        if not routes:
            return routes
        bottoms = {stack[0] for stack in stacks if stack}
        one_way = "one way" in self._steps
        return {
            last: edges
            for last, edges in routes.items()
            if last in bottoms and not (one_way and _jammed(edges, hole, stacks))
        }

    def _hopeless(self, hole: int, stacks: Stacks, routes: Routes) -> bool:
        """Whether a rule shows that this position is lost."""
        if "walk" in self._steps:
            return not routes  # a route is in one piece, so this covers the next rule too
        if "connected" in self._steps:
            table = b"".join(stacks)
            present = [rank in table or rank == hole for rank in range(self._size)]
            return not in_one_piece(present, hole)
        return False

    def _routes(self, hole: int, stacks: Stacks) -> Routes:
        counts = [b"".join(stacks).count(rank) for rank in range(self._size)]
        endings = range(self._size) if "walk" in self._steps else ()
        return {last: edges for last in endings if (edges := crossings(counts, hole, last))}


def _without_top(stacks: Stacks, n: int) -> Stacks:
    return (*stacks[:n], stacks[n][:-1], *stacks[n + 1 :])


def _jammed(edges: Edges, hole: int, stacks: Stacks) -> bool:
    """Whether a card from beyond a point of no return covers one from before it."""
    zones = one_way_streets(edges, hole)
    if 1 not in zones:
        return False
    return any(low < high for stack in stacks for low, high in pairwise(stack.translate(zones)))
