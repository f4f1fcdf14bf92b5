"""Random positions that are small enough to search by hand."""

from collections.abc import Sequence
from functools import cache
from random import Random

from cards.blackhole import Position
from cards.card import SUITS, Card
from cards.practice.drills import Unsuitable


def run_of_ranks(rng: Random, length: int) -> tuple[int, ...]:
    """Return ranks that follow one another. Often they go round from the king to the ace."""
    lowest = 13 - rng.randrange(length - 1) if rng.random() < 0.25 else rng.randint(1, 13)
    return tuple((lowest + n - 1) % 13 + 1 for n in range(length))


def scattered(rng: Random, ranks: tuple[int, ...], size: int, width: int) -> Position:
    """Return any position with `size` cards of those ranks, in `width` stacks."""
    hole, *cards = rng.sample(_deck(ranks), size + 1)
    return dealt(rng, hole, cards, width)


def winnable(rng: Random, ranks: tuple[int, ...], size: int, width: int) -> Position:
    """Return a position like those of `scattered`, but dealt so that it can be won."""
    at = rng.randrange(len(ranks))
    route = [ranks[at]]
    for _ in range(size):
        at = rng.choice([near for near in (at - 1, at + 1) if 0 <= near < len(ranks)])
        route.append(ranks[at])
    hole, *cards = with_suits(rng, route)
    return dealt(rng, hole, cards, width)


def dealt(rng: Random, hole: Card, cards: Sequence[Card], width: int) -> Position:
    """Put each card under the earlier ones of some stack. A stack gets one to three of them."""
    spare = rng.sample([*range(width)] * 2, len(cards) - width)
    homes = rng.sample([*range(width), *spare], len(cards))
    stacks: list[tuple[Card, ...]] = [()] * width
    for card, home in zip(cards, homes, strict=True):
        stacks[home] = (card, *stacks[home])
    return Position(hole, tuple(stacks))


def with_suits(rng: Random, ranks: Sequence[int]) -> list[Card]:
    """Return different cards that have those ranks."""
    if max(map(ranks.count, ranks)) > len(SUITS):
        raise Unsuitable
    suits = {rank: rng.sample(SUITS, len(SUITS)) for rank in dict.fromkeys(ranks)}
    return [Card(rank, suits[rank].pop()) for rank in ranks]


def crossing(rng: Random, width: int) -> Position:
    """Return a position in which two lines are likely to meet.

    Two cards can be played in either order, if a card of the hole's rank follows each.
    """
    low, middle, high = run_of_ranks(rng, 3)
    either = [rng.choice([low, high]) for _ in range(2)]
    others = [
        (middle + rng.choice([-2, -1, 1, 2, 3]) - 1) % 13 + 1 for _ in range(rng.randint(1, 3))
    ]
    ranks = [middle, either[0], middle, either[1], rng.choice([middle, middle, low]), *others]
    hole, *cards = with_suits(rng, ranks)
    return dealt(rng, hole, cards, width)


@cache
def _deck(ranks: tuple[int, ...]) -> list[Card]:
    return [Card(rank, suit) for rank in ranks for suit in SUITS]
