"""A win, seen as a route around the circle of ranks.

Here ranks count from 0. Edge r joins rank r to the next one up, and `Edges` says how many
times each must still be crossed.
"""

from collections.abc import Sequence
from functools import lru_cache

__all__ = ["crossings"]

Edges = tuple[int, ...]


def crossings(counts: Sequence[int], first: int, last: int) -> Edges | None:
    """The edges of a route from `first` to `last` that visits each rank r `counts[r]` more times.

    None if there is no such route. The circle must be odd, or the answer would not be unique.

    >>> crossings([0, 2, 1, 0, 0], first=0, last=1)
    (1, 2, 0, 0, 0)
    """
    size = len(counts)
    if size % 2 == 0:
        raise ValueError("the crossings are fixed only for an odd number of ranks")
    # Each visit comes in by one edge and leaves by one, apart from the route's two ends.
    touches = [2 * count + (r == first) - (r == last) for r, count in enumerate(counts)]
    # The two edges at a rank add up to its touches, so an alternating sum leaves one edge twice.
    edges = [sum(touches[r] * (-1) ** r for r in range(size)) // 2]
    for rank in range(size - 1):
        edges.append(touches[rank] - edges[-1])
    route = (*edges[1:], edges[0])
    return route if min(route) >= 0 and in_one_piece(route, first) else None


@lru_cache(2**16)
def crossed(edges: Edges, edge: int, arrival: int) -> Edges | None:
    """What is left after crossing `edge` to reach rank `arrival`, if a route can go on."""
    if not edges[edge]:
        return None
    left = (*edges[:edge], edges[edge] - 1, *edges[edge + 1 :])
    return left if left[edge] or in_one_piece(left, arrival) else None


def in_one_piece(around: Sequence[int], start: int) -> bool:
    """Whether, reading round from `start`, everything between the first and last zero is zero."""
    turned = bytes([*around[start:], *around[:start]])
    return not any(turned[turned.find(0) : turned.rfind(0)])


@lru_cache(2**16)
def one_way_streets(edges: Edges, start: int) -> bytes:
    """For each rank, how many edges lie before it that can be crossed only once.

    An edge with no crossings left cuts the circle into a line. On a line, an edge with one
    crossing left is a point of no return: everything before it must be played first.
    """
    size = len(edges)
    zones = bytearray(256)
    for way in 1, -1:
        rank = start
        zone = 0
        while 0 in edges and (count := edges[(rank - (way < 0)) % size]):
            rank = (rank + way) % size
            zone += count == 1
            zones[rank] = zone
    return bytes(zones)
