"""Steers the expert's search towards plans in which every move is needed.

A move is *old* if it could have been made one move earlier. The move in between did nothing for
it, and could as well come after it. So an old move that turns up a card is left out: it is better
to see the card first. Other old moves are tried late. That leaves chains, in which each move
makes the next one possible, and those can be followed a long way.
"""

from cards.yukon._fast.rules import DOWN, HOME, UP, Packed, PackedMove, after, is_safe, worth_trying

# A set of moves is an integer. A card has a bit for going home, and one for each of its parents.
_HOME_BIT = [1 << 3 * (code % UP) for code in range(DOWN)]
_HEARTS = bytes([UP + 32])  # of two parents, just one is a heart or a spade, and so above this


class Chains:
    """The successors and the priority for one search."""

    def __init__(self, start: Packed) -> None:
        self._old = {start: 0}
        self._breaks = {start: 0}
        self.breaks = self._breaks.__getitem__  # how many old moves led to a position

    def successors(self, position: Packed) -> list[tuple[PackedMove, Packed]]:
        if UP in (table := b"\0".join(position)):  # a card has turned up
            return []
        steps = worth_trying(position)
        olds = self._old
        found = []
        bits = [
            _HOME_BIT[card] << (to != HOME and 1 + (position[to][-1:] >= _HEARTS))
            for card, to in steps
        ]
        old = olds[position]
        breaks = self._breaks[position]
        offered = old if len(steps) == 1 and is_safe(position, steps[0]) else sum(bits)
        for step, bit in zip(steps, bits, strict=True):
            if bit & old and table[table.index(step[0]) - 1] == DOWN:
                continue
            known = olds.get(following := after(position, step))
            if known is None:
                olds[following] = offered
                self._breaks[following] = breaks + (bit & old != 0)
                found.append((step, following))
            else:
                olds[following] = known | offered
        return found
