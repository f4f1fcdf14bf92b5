"""The 52 cards, in order or shuffled."""

import random
from collections.abc import Iterator

from cards.card import RANKS, SUITS, Card

__all__ = ["full_deck", "shuffled"]

_LAST_DEAL = 10**20


def full_deck() -> list[Card]:
    """All 52 cards, a suit at a time."""
    return [Card(rank, suit) for suit in SUITS for rank in RANKS]


def shuffled(number: int) -> list[Card]:
    """The deck for deal `number`, top card first, as the solitaire program PySolFC shuffles it.

    >>> shuffled(1)[:4]
    [J♦, 2♦, 9♥, J♣]
    """
    if not isinstance(number, int) or not 1 <= number <= _LAST_DEAL:
        raise ValueError(f"a deal number is a whole number from 1 to 10**20, not {number!r}")
    if number < 32_000:
        deck = [Card(rank, suit) for rank in RANKS for suit in SUITS]
        swaps = _freecell_swaps(number)
    else:
        deck = [Card(rank, suit) for suit in "CSHD" for rank in RANKS]
        swaps = _python_swaps(number)
    for i, j in swaps:
        deck[i], deck[j] = deck[j], deck[i]
    return deck[::-1]


def _freecell_swaps(state: int) -> Iterator[tuple[int, int]]:
    """The low numbers keep the deals that Microsoft FreeCell made famous."""
    for i in range(51, 0, -1):
        state = (state * 214013 + 2531011) % 2**31
        yield i, state // 65536 % (i + 1)


def _python_swaps(number: int) -> Iterator[tuple[int, int]]:
    generator = random.Random(number)
    for i in range(51, 0, -1):
        yield i, int(generator.random() * (i + 1))
