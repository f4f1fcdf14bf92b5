"""The solver's tuned path. It takes one ending at a time, and searches from both ends of the game.

A game played backwards is a game too: the stacks are upside down, and the route runs from its
last rank to the hole's. A deal whose trouble lies in its last moves shows it at once that way.

The cards are numbered stack by stack, and a set of them is an integer with a bit for each.
"""

import random
from collections.abc import Callable, Iterator
from itertools import count

from cards.blackhole.circle import Edges, crossings
from cards.blackhole.game import Position
from cards.card import Card


class OutOfStates(Exception):
    pass


class BothEnds:
    """Searches each ending in turn, from each end, until one is won or all are ruled out."""

    def __init__(self, position: Position) -> None:
        self.states = 0
        hole = position.hole.rank - 1
        forwards = _BitStacks(position, 1)
        backwards = _BitStacks(position, -1)
        counts = [cards.bit_count() for cards in forwards.of_rank]
        self._endings = [
            (_Walk(forwards, edges, hole, last), _Walk(backwards, edges, last, hole))
            for last, cards in enumerate(forwards.of_rank)
            if cards & forwards.bottoms and (edges := crossings(counts, hole, last))
        ]

    def run(self, budget: int) -> list[Card] | None:
        """The cards to play in order to win, if there are any. May raise OutOfStates."""
        noise = random.Random(0).random
        for allowance in (int(80 * 1.1**attempt) for attempt in count()):
            for ending in list(self._endings):
                for route in ending:
                    try:
                        moves = route.search(min(allowance, budget - self.states), noise)
                    except OutOfStates:
                        if self.states + route.states >= budget:
                            raise
                        continue
                    finally:
                        self.states += route.states
                    if moves:
                        return moves
                    self._endings.remove(ending)
                    break
            if not self._endings:
                break
        return None


class _BitStacks:
    """The stacks, the right way up or upside down. The card under bit b is bit b >> 1."""

    def __init__(self, position: Position, direction: int) -> None:
        self.direction = direction
        self.of_rank = [0] * position.ranks
        self.card = dict[int, Card]()
        self.height = dict[int, int]()
        self.bottoms = self.tops = 0
        bit = 1
        for stack in filter(None, position.stacks):
            self.bottoms |= bit
            for height, card in enumerate(stack[::direction]):
                self.of_rank[card.rank - 1] |= bit
                self.card[bit] = card
                self.height[bit] = height
                bit <<= 1
            self.tops |= bit >> 1
        self.all = bit - 1
        self.covering = (bit - 1) & ~self.bottoms


class _Walk:
    """The search for a route from rank `first` to rank `last`, which crosses just these edges."""

    def __init__(self, table: _BitStacks, edges: Edges, first: int, last: int) -> None:
        self._table = table
        self._edges = edges
        self._first = first
        self._last = last
        self._dead: set[int] = set()  # searched to the end, so kept by a restart
        self.states = 0

    def search(self, limit: int, noise: Callable[[], float]) -> list[Card] | None:
        table = self._table
        dead = self._dead
        edges = list(self._edges)
        played = []
        of_rank = table.of_rank
        height = table.height
        covering = table.covering
        size = len(edges)
        # Backwards, the route ends on the hole's own card, which is in no stack.
        finishers = of_rank[self._last] & table.bottoms if table.direction > 0 else table.all
        self.states = 0

        def wins(hole: int, tops: int, left: int, cut: bool) -> bool:
            if not left:
                return True
            if self.states >= limit:
                raise OutOfStates
            self.states += 1
            moves = []
            below = (hole - 1) % size
            for rank, edge, behind in ((hole + 1) % size, hole, below), (below, below, hole):
                options = tops & of_rank[rank]
                room = edges[edge]
                if options and room and (room > 1 or not cut or not edges[behind]):
                    options = options & covering or options & -options  # a lone card can wait
                    while options:
                        bit = options & -options
                        options ^= bit
                        moves.append((room + height[bit] + noise(), bit, rank, edge))
            moves.sort(reverse=True)
            for _, bit, rank, edge in moves:
                rest = left ^ bit
                if (key := rest << 4 | rank) in dead or (rest and not rest & finishers):
                    continue
                room = edges[edge] = edges[edge] - 1
                # A new point of no return needs an edge's last crossing but one, or the first cut.
                jammed = room == cut and _jammed(table, edges, rank, rest)
                if not jammed and wins(
                    rank, tops ^ bit | (bit & covering) >> 1, rest, cut or not room
                ):
                    played.append(table.card[bit])
                    return True
                edges[edge] = room + 1
                dead.add(key)
            return False

        cut = 0 in edges
        for bit in self._openings():
            tops = table.tops ^ bit | (bit & covering) >> 1
            left = table.all ^ bit
            jammed = cut and _jammed(table, edges, self._first, left)
            if not jammed and wins(self._first, tops, left, cut):
                return [*played, table.card[bit]] if bit else played[::-1]
        return None

    def _openings(self) -> Iterator[int]:
        """Backwards, the route begins on a card of the table. Forwards it takes none."""
        if self._table.direction > 0:
            return iter([0])
        starters = self._table.tops & self._table.of_rank[self._first]
        return (bit for bit in self._table.card if bit & starters)


def _jammed(table: _BitStacks, edges: list[int], hole: int, left: int) -> bool:
    """Whether a card from beyond a point of no return covers one from before it."""
    size = len(edges)
    for way in 1, -1:
        rank = hole
        beyond = []
        far = 0
        while room := edges[(rank - (way < 0)) % size]:
            rank = (rank + way) % size
            beyond.append((room, rank))
        for room, rank in reversed(beyond):
            far |= table.of_rank[rank]
            if room == 1 and left & table.covering & far & ~(far << 1):
                return True
    return False
