"""Proves positions lost, by failing to win an easier game. Every card must be known.

A card is *awkward* if it lies on anything but a face-up parent, or, for a king, the table. A win
must move every awkward card. The easier game asks for no more than that, and in it no move does
any harm: an awkward card that moves just vanishes, and a card that goes home may still be built
on. So whatever can be done in the real game can be done here, where there is nothing to choose.

A card that is on a parent already does keep a parent busy, until it goes home. But it can change
from one to the other, so all that matters is how many of the two have been uncovered.

A set of cards is an integer with a bit for each. Twins, which have the same rank and color, are
32 bits apart. A set of pairs of twins uses the low half, and a pair's parents are 2 bits above it.
"""

from collections.abc import Iterator
from functools import lru_cache

from cards.yukon._fast.rules import DOWN, EMPTY, HOME, KNOWN, PARENTS, RANK, SUIT, UP, Packed

_PAIRS = (1 << 32) - 1
_BOTH = 1 | 1 << 32  # a set of pairs times _BOTH is the set of their cards
_BIT = [0] * 256
for _card in KNOWN:
    _pair = 2 * RANK[_card] + (RANK[_card] + (SUIT[_card] in (1, 2))) % 2
    _BIT[_card] = _BIT[_card + DOWN - UP] = 1 << _pair + 32 * (SUIT[_card] >= 2)
_NEXT = {_BIT[card]: _BIT[card + 1] for card in KNOWN}
_KINGS = sum(_BIT[card] for card in KNOWN if RANK[card] == 13)


class EasierGame:
    """The easier game, for any position that can be reached from `start`."""

    def __init__(self, start: Packed) -> None:
        # No move makes a card awkward, so each of them still lies where it did at the start.
        self._under = {bit: below for stack in start[1:] for bit, below in _awkward(stack)}
        self._efforts: dict[tuple[int, bytes], int | None] = {}

    def judge(self, position: Packed) -> tuple[int, int | None]:
        """The number of awkward cards, and the effort of moving them, or None if that fails."""
        cards = awkward = covered = down = floors = 0
        for its_cards, its_awkward, its_covered, its_down, floor in map(_summary, position[1:]):
            cards |= its_cards
            awkward |= its_awkward
            floors += floor
            covered |= its_covered
            down |= its_down
        if (key := (awkward, position[HOME])) not in self._efforts:
            wanted = sum(_BIT[UP + 16 * suit + n + 1] for suit, n in enumerate(position[HOME]))
            opened = cards & ~covered & ~down
            built = cards & ~awkward
            self._efforts[key] = self._effort(awkward, built, opened, down, wanted, floors)
        return awkward.bit_count(), self._efforts[key]

    def _effort(
        self, awkward: int, built: int, opened: int, down: int, wanted: int, floors: int
    ) -> int | None:
        """Makes every possible move, in rounds. Each card counts once for each round that it waits.

        No awkward card covers an `opened` one. The `wanted` cards are the next to go home, and
        `floors` counts the stacks in which a king could lie.
        """
        effort = 0
        under = self._under
        while awkward:
            effort += awkward.bit_count()
            one = opened | opened >> 32
            two = opened & opened >> 32
            if going := wanted & opened:
                busy = ((built | built >> 32) << 2 & ~two | (built & built >> 32) << 2) & _PAIRS
                going &= ~(busy * _BOTH)
                built &= ~going
            room = ((two >> 2 | one >> 2 & ~(built | built >> 32)) & _PAIRS) * _BOTH & ~_KINGS
            if floors > (built & _KINGS).bit_count():
                room |= _KINGS
            moving = awkward & (going | room & (opened | ~down))
            if not (moving or going):
                return None
            awkward ^= moving
            while going:
                going ^= (bit := going & -going)
                wanted ^= bit | _NEXT[bit]
            while moving:
                moving ^= (bit := moving & -moving)
                opened |= under[bit]
                floors += not under[bit]
        return effort


def _awkward(stack: bytes) -> Iterator[tuple[int, int]]:
    """Each awkward card, with the card that it lies on, or 0."""
    for below, card in zip([EMPTY, *stack], stack, strict=False):
        if below not in PARENTS[card % UP + UP]:  # a king on the table may stay, even face down
            yield _BIT[card], _BIT[below]


@lru_cache(2**14)
def _summary(stack: bytes) -> tuple[int, int, int, int, bool]:
    under = dict(_awkward(stack))
    cards = sum({_BIT[card] for card in stack})
    down = sum({_BIT[card] for card in stack if card >= DOWN})
    return (
        cards,
        sum(under),
        sum(set(under.values())),
        down,
        not stack or _BIT[stack[0]] not in under,
    )
