"""Small calls of the answers in 01_linked_lists."""

from random import Random

from cards.card import RANKS, SUITS, Card, card
from cards.linked import LinkedList, chain
from cards.practice.calls import Calls

calls = Calls(LinkedList, card, chain)


def _cards(rng: Random, *sizes: int) -> list[str]:
    """Return the codes of cards with different ranks, as many as one of the `sizes`."""
    return [Card(rank, rng.choice(SUITS)).code for rank in rng.sample(RANKS, rng.choice(sizes))]


def _chain(codes: list[str]) -> str:
    return f'chain("{" ".join(codes)}")' if codes else "None"


@calls("length")
def _length(rng: Random) -> str:
    return f"length({_chain(_cards(rng, 0, 1, 2, 3, 4, 4, 5, 5))})"


@calls("push")
def _push(rng: Random) -> str:
    new, *rest = _cards(rng, 1, 3, 3, 4, 4)
    return f'push({_chain(rest)}, card("{new}"))'


@calls("card_at")
def _card_at(rng: Random) -> str:
    cards = _cards(rng, 2, 3, 4, 5, 5)
    return f"card_at({_chain(cards)}, {rng.randrange(len(cards) + 2)})"


@calls("splice_after")
def _splice_after(rng: Random) -> str:
    cards = _cards(rng, 6)
    packet = cards[2:][: rng.choice([0, 1, 1, 2, 3, 3, 4])]
    return f"splice_after({_chain(cards[: rng.randint(1, 2)])}, {_chain(packet)})"


@calls("deal_two")
def _deal_two(rng: Random) -> str:
    return f"deal_two({_chain(_cards(rng, 0, 1, 2, 3, 4, 4, 5, 5))})"


@calls("reverse")
def _reverse(rng: Random) -> str:
    return f"reverse({_chain(_cards(rng, 0, 1, 2, 3, 4, 4, 4, 5))})"


@calls("remove")
def _remove(rng: Random) -> str:
    absent, *cards = _cards(rng, 2, 4, 5, 5, 6)
    return f'remove(LinkedList("{" ".join(cards)}"), card("{rng.choice([absent, *cards])}"))'


@calls("sort_by_rank")
def _sort_by_rank(rng: Random) -> str:
    return f"sort_by_rank({_chain(_cards(rng, 1, 2, 2, 3, 3, 3, 4))})"
