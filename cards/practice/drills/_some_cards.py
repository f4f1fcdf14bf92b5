"""Random cards, and the text that names them in code and in prose."""

from collections.abc import Iterable, Sequence
from random import Random

from cards.card import RANKS, SUITS, Card
from cards.deck import full_deck


def some_cards(rng: Random, count: int, ranks: Sequence[int] = RANKS) -> list[Card]:
    """Return `count` cards, no two of one rank."""
    return [Card(rank, rng.choice(SUITS)) for rank in rng.sample(ranks, count)]


def any_cards(rng: Random, count: int) -> list[Card]:
    """Return `count` cards from one deck."""
    return rng.sample(full_deck(), count)


def codes(cards: Iterable[Card]) -> str:
    """Return the cards as they are typed: 9C TH."""
    return " ".join(one.code for one in cards)


def quoted(cards: Iterable[Card]) -> str:
    """Return the cards as `hand` and `chain` read them, with the quotes: "AS 2H"."""
    return f'"{codes(cards)}"'


def card_call(one: Card) -> str:
    """Return the code that makes a card."""
    return f'card("{one.code}")'


def listed(items: Iterable[object]) -> str:
    """Return the items as a sentence lists them."""
    words = list(map(str, items))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
