"""The rules of Black Hole, for the full game and for small ones."""

import random
from typing import NamedTuple

from cards.card import Card, card, hand
from cards.deck import shuffled

__all__ = ["Position", "deal", "make_position", "small_deal"]

START = card("AS")
SUIT_ORDER = "SHCD"


class Position(NamedTuple):
    """The card on top of the hole, and the stacks, each with its bottom card first.

    The ranks run from 1 to `ranks` around a circle, so the highest is next to the ace.
    """

    hole: Card
    stacks: tuple[tuple[Card, ...], ...]
    ranks: int = 13

    def playable(self) -> list[int]:
        """The indexes of the stacks whose top card may be played."""
        wanted = self.hole.rank % self.ranks + 1, (self.hole.rank - 2) % self.ranks + 1
        return [n for n, stack in enumerate(self.stacks) if stack and stack[-1].rank in wanted]

    def after(self, index: int) -> "Position":
        """The position after the top card of one stack has gone into the hole."""
        stacks = list(self.stacks)
        played = stacks[index][-1]
        stacks[index] = stacks[index][:-1]
        return Position(played, tuple(stacks), self.ranks)

    def is_won(self) -> bool:
        return not any(self.stacks)

    def __repr__(self) -> str:
        stacks = " | ".join(" ".join(map(repr, stack)) or "-" for stack in self.stacks)
        return f"hole {self.hole!r}; stacks {stacks}"


def deal(number: int) -> Position:
    """A numbered deal, the same as in PySolFC.

    >>> deal(1).stacks[0]
    (J♦, K♠, 10♥)
    """
    cards = [each for each in shuffled(number) if each != START]
    return Position(START, tuple(tuple(cards[n::17]) for n in range(17)))


def small_deal(number: int, ranks: int = 5, suits: int = 2, height: int = 3) -> Position:
    """A deal with fewer ranks or suits, in stacks of `height`. The last may be shorter."""
    if not (3 <= ranks <= 13 and 1 <= suits <= 4 and height >= 1):
        raise ValueError("a game has 3 to 13 ranks, 1 to 4 suits, and stacks of at least 1")
    cards = [Card(rank + 1, suit) for suit in SUIT_ORDER[:suits] for rank in range(ranks)][1:]
    generator = random.Random(number)
    cards.sort(key=lambda _: generator.random())  # unlike shuffle, the same in every Python
    stacks = tuple(tuple(cards[n : n + height]) for n in range(0, len(cards), height))
    return Position(START, stacks, ranks)


def make_position(stacks: str, hole: str = "AS", ranks: int = 13) -> Position:
    """Stacks between bars, bottom card first.

    >>> make_position("3H 2S | -").playable()
    [0]
    """
    piles = tuple(tuple(hand(text.replace("-", ""))) for text in stacks.split("|"))
    cards = [card(hole), *(each for pile in piles for each in pile)]
    if not max(3, *(each.rank for each in cards)) <= ranks <= 13:
        raise ValueError(f"ranks must be from 3 to 13, and as high as every card, not {ranks}")
    if twice := [each for each in cards if cards.count(each) > 1]:
        raise ValueError(f"{twice[0]!r} is there twice")
    return Position(cards[0], piles, ranks)
