"""The rules of Yukon on packed positions, for searches that look at thousands of them.

A card is one byte: 16 × suit + rank, plus UP or DOWN. Rank 0 is a card that nobody has seen.
A position is a tuple of byte strings. Item 0 has the height of each suit's foundation, and
item n is stack n, bottom card first.
"""

from collections.abc import Iterator
from functools import lru_cache

Packed = tuple[bytes, ...]
PackedMove = tuple[int, int]  # a face-up card, and the number of a stack or HOME

HOME = 0
UP = 64
DOWN = 128
EMPTY = 0  # stands for the top card of an empty stack
KNOWN = [UP + 16 * suit + rank for suit in range(4) for rank in range(1, 14)]
_OPPOSITE = [(1, 2), (0, 3), (0, 3), (1, 2)]  # the suits are clubs, diamonds, hearts, spades

RANK = [code % 16 for code in range(256)]
SUIT = [code // 16 % 4 for code in range(256)]
# The cards that may be built on each card, and those that it may be built on.
CHILDREN: list[list[int]] = [[] for _ in range(256)]
PARENTS: list[list[int]] = [[] for _ in range(256)]
for _card in KNOWN:
    _above = [UP + 16 * suit + RANK[_card] + 1 for suit in _OPPOSITE[SUIT[_card]]]
    PARENTS[_card] = [EMPTY, EMPTY] if RANK[_card] == 13 else _above
    for _parent in set(PARENTS[_card]):
        CHILDREN[_parent].append(_card)
_MASK = bytes(min(code, DOWN) for code in range(256))


def steps(position: Packed) -> tuple[PackedMove, ...]:
    """The legal moves. A plain function, so that a check can see who calls it."""
    return _recent_steps(position)


@lru_cache(256)  # a game asks about each position several times
def _recent_steps(position: Packed) -> tuple[PackedMove, ...]:
    return tuple(_steps(position))


def _steps(position: Packed) -> list[PackedMove]:
    """Every legal move, except that of a king from the bottom of a stack, which gains nothing."""
    home = position[HOME]
    table = b"".join(position)
    found = []
    for number in range(1, len(position)):
        if stack := position[number]:
            top = stack[-1]
            if RANK[top] == home[SUIT[top]] + 1 and top < DOWN:
                found.append((top, HOME))
            for child in CHILDREN[top]:
                if child in table and child not in stack:
                    found.append((child, number))
        else:
            bottoms = bytes(stack[0] for stack in position if stack)
            found += [(k, number) for k in CHILDREN[EMPTY] if k in table and k not in bottoms]
    return found


def after(position: Packed, step: PackedMove) -> Packed:
    """The position that a legal move leads to."""
    card, to = step
    piles = list(position)
    source = 1
    while card not in piles[source]:
        source += 1
    at = piles[source].index(card)
    rest = piles[source][:at]
    if to == HOME:
        heights = bytearray(piles[HOME])
        heights[SUIT[card]] += 1
        piles[HOME] = bytes(heights)
    else:
        piles[to] += piles[source][at:]
    piles[source] = rest[:-1] + bytes([rest[-1] - UP]) if rest and rest[-1] >= DOWN else rest
    return tuple(piles)


def turns_up(position: Packed, card: int) -> bool:
    """Whether a face-up card lies directly on a face-down one."""
    table = b"\0".join(position)
    return table[table.index(card) - 1] >= DOWN


def is_safe(position: Packed, step: PackedMove) -> bool:
    """Whether a move sends home a card that nothing can ever need again."""
    card, to = step
    home = position[HOME]
    return to == HOME and all(home[suit] >= RANK[card] - 1 for suit in _OPPOSITE[SUIT[card]])


def worth_trying(position: Packed) -> list[PackedMove]:
    """A safe move, or else every move. One empty stack is as good as another."""
    found = _steps(position)
    for step in found:
        if step[1] == HOME and is_safe(position, step):
            return [step]
    if position.count(b"") < 2:
        return found
    return [step for step in found if position[step[1]] or step[1] == position.index(b"")]


def useful(position: Packed) -> Iterator[tuple[PackedMove, Packed]]:
    """The moves that a search needs to try, and where they lead."""
    return ((step, after(position, step)) for step in worth_trying(position))


def masked(position: Packed) -> Packed:
    """What a player can see."""
    return tuple([pile.translate(_MASK) for pile in position])


def hidden(position: Packed) -> int:
    """The number of face-down cards."""
    return b"".join(position).translate(_MASK).count(DOWN)


def is_won(position: Packed) -> bool:
    return not any(position[1:])


def disorder(position: Packed) -> int:
    """A rough measure of the work left, when every card is known."""
    return sum(map(_disorder, position[1:]))


@lru_cache(2**14)
def _disorder(stack: bytes) -> int:
    total = 0
    lowest = [14] * 4
    below = EMPTY
    for card in stack:
        total += 1 + 3 * (card >= DOWN) + 2 * (below not in PARENTS[card])
        if RANK[card] > lowest[SUIT[card]]:
            total += 4  # it must move before that lower card can go home
        else:
            lowest[SUIT[card]] = RANK[card]
        below = card
    return total


def has_unknown(position: Packed) -> bool:
    """Whether a move has turned up a card of a masked position."""
    return UP in b"".join(position)
