"""Small calls of the answers in 02_card_trick."""

from collections.abc import Sequence
from random import Random

from cards.card import RANKS, SUITS, Card, card, hand
from cards.checks.card_trick import Player
from cards.linked import LinkedList, Node, chain
from cards.practice.calls import Calls
from cards.trick import Trick


def pile(text: str) -> tuple[Node | None, Node | None]:
    """Return the ends of a new chain, as the exercise's own `pile` does."""
    cards = LinkedList(text)
    return cards.head, cards.tail


calls = Calls(Player, Trick, card, chain, hand, pile)


def _cards(rng: Random, count: int) -> list[str]:
    return [Card(rank, rng.choice(SUITS)).code for rank in rng.sample(RANKS, count)]


def _typed(codes: Sequence[str]) -> str:
    return f'"{" ".join(codes)}"'


@calls("link")
def _link(rng: Random) -> str:
    return f"link(hand({_typed(_cards(rng, rng.choice([0, 1, 2, 3, 4, 4, 5])))}))"


@calls("deal_across")
def _deal_across(rng: Random) -> str:
    width, rows = rng.choice([(2, 2), (2, 2), (2, 2), (3, 2), (2, 3), (1, 3), (2, 1), (3, 1)])
    return f"deal_across(chain({_typed(_cards(rng, width * rows))}), {width})"


@calls("pickup_order")
def _pickup_order(rng: Random) -> str:
    width = rng.randint(3, 5)
    return f"pickup_order({width}, {rng.randrange(width)}, {rng.randrange(width)})"


@calls("join")
def _join(rng: Random) -> str:
    cards = iter(_cards(rng, 8))
    sizes = rng.choice([[2], [2, 1], [1, 2, 2], [2, 2, 1], [2, 1, 2], [1, 2, 1, 2], [2, 1, 1, 1]])
    piles = (f"pile({_typed([next(cards) for _ in range(size)])})" for size in sizes)
    return f"join([{', '.join(piles)}])"


@calls("MyTrick")
def _my_trick(rng: Random) -> str:
    """With two columns, every right `pickup_order` gives the same order."""
    start = f"trick = MyTrick(hand({_typed(_cards(rng, rng.choice([4, 4, 6])))}), 2)"
    gather = f"trick.gather({rng.randrange(2)}, {rng.randrange(2)})"
    rest = rng.choice([[gather, "trick.deck()"]] * 3 + [["trick.columns()"]])
    return "\n".join([start, "trick.deal()", *rest])


def _trick_and_player(rng: Random) -> tuple[str, str, int]:
    width, rows = rng.choice([(2, 2), (2, 3), (2, 3), (3, 2)])
    cards = _cards(rng, width * rows)
    return f"trick = Trick({_typed(cards)}, {width})", f'Player(card("{rng.choice(cards)}"))', width


@calls("perform")
def _perform(rng: Random) -> str:
    trick, player, width = _trick_and_player(rng)
    numbers = rng.choice([1, 2, 2]), rng.randrange(width), rng.randrange(4)
    return f"{trick}\nperform(trick, {player}, {', '.join(map(str, numbers))})"


@calls("read_mind")
def _read_mind(rng: Random) -> str:
    trick, player, _ = _trick_and_player(rng)
    return f"{trick}\nread_mind(trick, {player})"
