"""Visits every state that moves can reach, without visiting any twice."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from typing import Generic, TypeVar

__all__ = ["Search"]

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")


class Search(Generic[State, Move]):
    """Yields states as it finds them: nearest first, or going on from the lowest `priority`.

    >>> search = Search(1, lambda n: [("double", 2 * n), ("add 1", n + 1)])
    >>> goal = next(n for n in search if n == 6)
    >>> [move for _, move in search.path_to(goal)]
    ['double', 'add 1', 'double']
    """

    def __init__(
        self,
        start: State,
        successors: Callable[[State], Iterable[tuple[Move, State]]],
        priority: Callable[[State], int] = lambda state: 0,
    ) -> None:
        self._start = start
        self._successors = successors
        self._priority = priority
        self._came_from: dict[State, tuple[State, Move] | None] = {}

    def __iter__(self) -> Iterator[State]:
        came_from = self._came_from = {self._start: None}
        frontier = [(0, 0, self._start)]
        yield self._start
        while frontier:
            state = heappop(frontier)[-1]
            for move, found in self._successors(state):
                if found not in came_from:
                    came_from[found] = state, move
                    yield found
                    heappush(frontier, (self._priority(found), len(came_from), found))

    def path_to(self, state: State) -> list[tuple[State, Move]]:
        """Each state on the way to one that has been found, with the move made there."""
        path = []
        while link := self._came_from[state]:
            path.append(link)
            state = link[0]
        return path[::-1]
