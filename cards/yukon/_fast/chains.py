"""Steers the expert's search towards plans in which every move is needed.

A move is *old* if it could have been made one move earlier. The move in between did nothing for
it, and could as well come after it. So an old move that turns up a card is left out: it is better
to see the card first. Other old moves are tried late. That leaves chains, in which each move
makes the next one possible, and those can be followed a long way.
"""

from collections.abc import Iterator

from .engine import DOWN, Packed, PackedMove, after, has_unknown, is_safe, worth_trying

_Named = tuple[int, int | bytes]  # a move by its card and target, since the stacks' numbers change


class Chains:
    """The successors and the priority for one search."""

    def __init__(self, start: Packed) -> None:
        self._old: dict[Packed, frozenset[_Named]] = {start: frozenset()}
        self._breaks = {start: 0}

    def successors(self, position: Packed) -> Iterator[tuple[PackedMove, Packed]]:
        if has_unknown(position):
            return
        steps, old, table = worth_trying(position), self._old[position], b"\0".join(position)
        names = [(card, to and position[to][-1:]) for card, to in steps]
        forced = len(steps) == 1 and is_safe(position, steps[0])
        offered = old if forced else frozenset(names)
        for step, name in zip(steps, names, strict=True):
            if name in old and table[table.index(step[0]) - 1] == DOWN:
                continue
            found = after(position, step)
            if found in self._old:
                self._old[found] |= offered
            else:
                self._old[found] = offered
                self._breaks[found] = self._breaks[position] + (name in old)
                yield step, found

    def breaks(self, position: Packed) -> int:
        """How many old moves led to this position."""
        return self._breaks[position]
