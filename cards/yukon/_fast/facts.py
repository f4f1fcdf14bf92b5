"""The expert's opinion of a masked position, in which a card has just turned up.

The position is described by about 150 small facts. One is "a nine lies on a face-down card, and
three of the unseen cards would set it free". Each possible fact has a number, which is its row in
the weights that benchmarks/train_yukon.py learns.

The trainer compiles these very functions with Numba, so they keep to numbers, lists and tuples.
A card is its packed code less UP, and a set of cards is an integer with a bit for each. The table
acts as a card of rank 14, which any king may be built on. A card's twin is `card ^ 48`.
"""

from collections.abc import Sequence
from math import frexp
from pathlib import Path
from typing import NamedTuple

from cards.yukon._fast.judgement import log_odds
from cards.yukon._fast.rules import DOWN, HOME, UP, Packed

WEIGHTS = Path(__file__).with_name("expert.npy")
# Where a card is, as seen from another card that needs it.
UNSEEN, GONE, FREE, CLEARABLE, BLOCKED, TAKEN, BENEATH, RIDING = range(8)
# What a card lies on.
IS_HIDDEN, IS_HOME, ON_PARENT, ON_HIDDEN, ON_NOTHING, ON_OTHER = range(6)
# The first row of each family of facts. Within a family, a fact's parts are the digits of its
# row, each in the base of its number of values.
BUILDING = 0
LEAVING = BUILDING + 13 * 6 * 2 * 36
RIVALS = LEAVING + 4 * 8 * 4 * 3 * 2 * 4
WAITING = RIVALS + 13 * 21 * 21
TURNING = WAITING + 3 * 7 * 7 * 4 * 4
STACKS = TURNING + 8 * 3 * 3 * 3 * 5
OUTLOOK = STACKS + 7 * 8 * 8
HEIGHTS = OUTLOOK + 22 * 4 * 6
KINGS = HEIGHTS + 14
ROWS = KINGS + 4 * 5 * 5
TABLE = 14
EACH_SUIT = 1 | 1 << 16 | 1 << 32 | 1 << 48

Reach = tuple[int, int, int]  # the cards that could be uncovered, be moved, and go home


class BoardFacts(NamedTuple):
    cards: list[int]  # those on view; each of the next five lists has an item for every card
    under: list[int]  # 0 for a face-down card
    riders: list[int]
    beneath: list[int]
    lies: list[int]
    depth: list[int]  # how many cards of its stack are face down
    shown: int
    unseen: int
    gone: int
    tops: int
    awkward: int  # not on a parent
    firsts: int  # on a face-down card
    left_down: int  # how many cards lie under the one that has turned up
    empty: int  # how many stacks


def expert_promise(position: Packed) -> float:
    """The log-odds of winning."""
    return log_odds(WEIGHTS, facts(position[HOME] + b"\0".join(position[1:]) + b"\0"))


def facts(flat: Sequence[int]) -> list[int]:
    """`flat` has the heights of the four foundations, and then each stack with a 0 after it."""
    locations = _surveyed(flat)
    reach = _spread(_listed(locations.tops), locations, (locations.tops | 1, 0, locations.gone))
    where = _whereabouts(locations, reach[0])
    lies = locations.lies
    rows = [HEIGHTS + flat[suit] for suit in range(4)]
    keys = _about_unseen(locations, reach, where, rows)
    _about_shown(locations, reach, where, flat, rows)
    _about_awkward(locations, keys, rows)
    for rank in range(13):
        for card in rank + 1, rank + 17:
            if lies[card] != IS_HOME or lies[card ^ 48] != IS_HOME:
                twins = rank * 21 + _pair(lies[card], lies[card ^ 48])
                parents = _pair(where[(card ^ 16) + 1], where[(card ^ 32) + 1])
                rows.append(RIVALS + twins * 21 + parents)
    kings = EACH_SUIT << 13
    waiting = min(locations.empty, 3) * 5 + _count(kings & locations.awkward)
    rows.append(KINGS + waiting * 5 + _count(kings & locations.unseen))
    return rows


def _surveyed(flat: Sequence[int]) -> BoardFacts:
    cards = _listed(0)
    under = [0] * 64
    riders = [0] * 64
    beneath = [0] * 64
    lies = [IS_HIDDEN] * 64
    depth = [0] * 64
    start = 4
    shown = gone = tops = awkward = firsts = down = left_down = empty = 0
    for suit in range(4):
        gone |= (2 << int(flat[suit])) - 1 << 16 * suit
        for rank in range(flat[suit] + 1):
            lies[16 * suit + rank] = IS_HOME
    for end in range(4, len(flat)):
        if flat[end] == DOWN:
            down += 1
        elif flat[end] == UP:
            left_down = down
        elif flat[end] == 0:
            below = 0 if down else TABLE
            pile = 0
            first = len(cards)
            for at in range(start + down, end):
                card = int(flat[at]) - UP
                if card:
                    cards.append(card)
                    under[card] = below
                    beneath[card] = pile
                    depth[card] = min(down, 6)
                    lies[card] = _lies_on(card, below)
                    awkward |= (lies[card] != ON_PARENT) << card
                    firsts |= (below == 0) << card
                    below = card
                    pile = pile | 1 << card
            for n in range(first, len(cards)):
                riders[cards[n]] = pile & ~beneath[cards[n]]
            tops |= EACH_SUIT << TABLE if start == end else (pile != 0) << below
            shown = shown | pile
            empty = empty + (start == end)
            start = end + 1
            down = 0
    unseen = EACH_SUIT * 0x3FFE & ~shown & ~gone
    return BoardFacts(
        cards, under, riders, beneath, lies, depth,
        shown, unseen, gone, tops, awkward, firsts, left_down, empty,
    )  # fmt: skip


def _spread(waiting: list[int], locations: BoardFacts, reach: Reach) -> Reach:
    """What follows from uncovering the `waiting` cards, if no move ever got in another's way."""
    (clear, loose, gone) = reach
    under = locations.under
    riders = locations.riders
    shown = locations.shown
    while waiting:
        card = waiting.pop()
        for leaver in (card ^ 16) - 1, (card ^ 32) - 1, card:
            if leaver == card:  # can it go home?
                if gone >> card - 1 & 3 != 1 or card % 16 == TABLE:
                    continue
                gone |= 1 << card
                if clear >> card + 1 & 1:
                    waiting.append(card + 1)
            elif (
                loose >> leaver & 1
                or not shown >> leaver & 1
                or (riders[leaver] & ~loose) >> card & 1
            ):
                continue
            loose |= 1 << leaver
            if clear >> leaver & 1:  # now it can take a card that it was riding on
                waiting.append(leaver)
            below = under[leaver]
            if not clear >> below & 1:
                clear |= EACH_SUIT << TABLE if below == TABLE else 1 << below
                waiting.append(below)
                if below == TABLE:
                    waiting.append(TABLE + 16)  # for the kings of the other color
    return clear, loose, gone


def _whereabouts(locations: BoardFacts, clear: int) -> list[int]:
    tops = locations.tops
    unseen = locations.unseen
    gone = locations.gone
    where = [GONE if gone >> card & 1 else UNSEEN for card in range(64)]
    for card in range(64):
        if not (gone | unseen) >> card & 1:
            where[card] = FREE if tops >> card & 1 else CLEARABLE if clear >> card & 1 else BLOCKED
    for card in locations.cards:
        if locations.lies[card] == ON_PARENT and locations.under[card] != TABLE:
            where[locations.under[card]] = TAKEN
    return where


def _about_unseen(
    locations: BoardFacts, reach: Reach, where: list[int], rows: list[int]
) -> list[int]:
    """Adds what each unseen card would do, if it were the one that has turned up.

    Returns each card's keys: 0 if nothing frees it, 1 if only several cards together do, one more
    for each that does alone, up to 5, and 6 if it needs none.
    """
    (clear, loose, gone) = reach
    unseen = _listed(locations.unseen)
    useful = 0
    ever = _spread(unseen.copy(), locations, (clear | locations.unseen, loose, gone))[1]
    keys = [ever >> card & 1 for card in range(64)]
    hidden = min(len(unseen), 21)
    for card in unseen:
        clearer, looser, further = _spread([card], locations, (clear | 1 << card, loose, gone))
        freed = looser & ~loose & locations.shown
        one = (card ^ 16) + 1
        other = (card ^ 32) + 1
        for each in _listed(freed):
            keys[each] = min(keys[each] + 1, 5)
        leaves = 2 if further >> card & 1 else (clearer >> one | clearer >> other) & 1
        opens = min(_count(freed & locations.firsts), 2)
        useful += opens > 0 or (leaves > 0 and locations.left_down > 0)
        kind = ((hidden // 3 * 3 + leaves) * 3 + opens) * 3 + min(locations.left_down, 2)
        rows.append(TURNING + kind * 5 + min(_count(freed & locations.awkward), 4))
        rows.append(BUILDING + (card % 16 - 1) * 12 * 36 + _pair(where[one], where[other]))
    rows.append(STACKS + (min(locations.left_down, 6) * 8 + 7) * 8 + hidden // 3)
    outlook = hidden * 4 + min(_count(loose & locations.firsts), 3)
    rows.append(OUTLOOK + outlook * 6 + 5 * useful // max(len(unseen), 1))
    for card in _listed(loose):
        keys[card] = 6
    return keys


def _about_shown(
    locations: BoardFacts, reach: Reach, where: list[int], heights: Sequence[int], rows: list[int]
) -> None:
    """Adds what each card could be built on, and how near it is to going home."""
    for card in locations.cards:
        rank = card % 16 - 1
        lies = locations.lies[card]
        riders = locations.riders[card]
        beneath = locations.beneath[card]
        one = (card ^ 16) + 1
        other = (card ^ 32) + 1
        before = card - 1
        parents = _pair(
            _seen(where[one], one, riders, beneath), _seen(where[other], other, riders, beneath)
        )
        blocks = beneath >> (card & 48) & (2 << rank) - 1 != 0  # a lower card of its suit
        rows.append(BUILDING + ((rank * 6 + lies) * 2 + blocks) * 36 + parents)
        kind = (lies - ON_PARENT) * 8 + _seen(where[before], before, riders, beneath)
        access = 0 if locations.tops >> card & 1 else 1 if reach[0] >> card & 1 else 2
        kind = ((kind * 4 + (locations.depth[card] + 1) // 2) * 3 + access) * 2 + (
            reach[1] >> card & 1
        )
        rows.append(LEAVING + kind * 4 + min(max(rank - heights[card >> 4], 0), 6) // 2)


def _about_awkward(locations: BoardFacts, keys: list[int], rows: list[int]) -> None:
    """Adds how hard each awkward card is to move, and what is waiting for that."""
    stage = min(_count(locations.unseen), 21) // 3
    homeless = locations.awkward | locations.unseen
    for card in _listed(locations.awkward):
        lies = locations.lies[card]
        below = locations.under[card]
        wanted = 3
        level = (card % 16 - 1) // 2
        if lies == ON_OTHER:
            wanted = (homeless >> (below ^ 16) - 1 & 1) + (homeless >> (below ^ 32) - 1 & 1)
        elif lies == ON_HIDDEN:
            level = locations.depth[card]
            rows.append(STACKS + (level * 8 + keys[card]) * 8 + stage)
        kind = (((lies - ON_HIDDEN) * 7 + keys[card]) * 7 + level) * 4 + wanted
        rows.append(
            WAITING + kind * 4 + min(_count(locations.riders[card] & locations.awkward) // 2, 3)
        )


def _lies_on(card: int, below: int) -> int:
    if below == 0:
        return ON_HIDDEN
    if below == TABLE:
        return ON_PARENT if card % 16 == 13 else ON_NOTHING
    return ON_PARENT if (below - 1) ^ card in (16, 32) else ON_OTHER


def _seen(place: int, card: int, riders: int, beneath: int) -> int:
    return RIDING if riders >> card & 1 else BENEATH if beneath >> card & 1 else place


def _pair(a: int, b: int) -> int:
    """One number for two small ones, in either order."""
    return a * (a + 1) // 2 + b if a > b else b * (b + 1) // 2 + a


def _listed(cards: int) -> list[int]:
    found = []
    while cards:
        found.append(frexp(float(cards & -cards))[1] - 1)  # Numba has no bit_length
        cards &= cards - 1
    return found


def _count(cards: int) -> int:
    total = 0
    while cards:
        cards = cards & cards - 1
        total = total + 1
    return total
