"""Demands about particular cards and steps, chosen so that a given play keeps or breaks them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from cards.card import Card
from cards.practice.drills import Unsuitable
from cards.practice.drills._black_hole import rank_name
from cards.practice.drills._black_hole_constraints.demands import Demand
from cards.practice.drills._black_hole_constraints.evaluating import holds
from cards.practice.drills._black_hole_constraints.plays import SUIT_NAMES, Play
from cards.practice.drills._some_cards import listed

_TRIES = 60
_ORDERS = 300


@dataclass(frozen=True)
class Instance:
    """A demand, and what fills the gaps in its texts."""

    demand: Demand
    gaps: Mapping[str, object]

    def filled(self, text: str) -> str:
        return text.format(**self.gaps)

    @property
    def says(self) -> str:
        return self.filled(self.demand.says)

    @property
    def code(self) -> str:
        return self.filled(self.demand.code)


def instance_of(
    rng: Random, demand: Demand, play: Play, is_kept: bool, named: Mapping[str, Card] | None = None
) -> Instance:
    """Return an instance that `play` keeps, or breaks. With `named`, it is about those cards."""
    numbers = {name: play.number(card) for name, card in (named or {}).items()}
    cards = {name: play.card(number) for name, number in numbers.items()}
    cards = cards or {str(play.number(card)): card for card in play.cards[1:]}
    names = play.arrays | numbers
    for _ in range(_TRIES):
        instance = Instance(demand, _gaps(rng, play, cards))
        if instance.gaps["s"] != instance.gaps["t"] and holds(instance.code, names) == is_kept:
            return instance
    raise Unsuitable


def _gaps(rng: Random, play: Play, cards: Mapping[str, Card]) -> dict[str, object]:
    a, b, c = rng.sample(list(cards), 3)
    rank = Card(rng.randint(2, play.ranks), "S")
    suit = rng.randrange(2)
    return (
        {"a": a, "b": b, "c": c, "A": cards[a], "B": cards[b], "C": cards[c]}
        | {"s": _likely_step(rng, play, cards[a]), "t": _likely_step(rng, play, cards[b])}
        | {"r": rank.rank - 1, "rank": rank.rank, "R": rank_name(rank)}
        | {"u": suit, "U": SUIT_NAMES[suit]}
    )


def _likely_step(rng: Random, play: Play, card: Card) -> int:
    """Return the card's step, or what the other array would give for it, or else any step."""
    number = play.number(card)
    true = play.step_of[number]
    return rng.choice([true, true, play.card_at[number], rng.randrange(1, len(play.cards))])


def verdict_on(instance: Instance, play: Play) -> str:
    """Say what a constraint on card numbers means, and whether the play keeps it."""
    arrays = {"card_at": play.card_at, "step_of": play.step_of}
    variables = dict.fromkeys(re.findall(r"(card_at|step_of)\[(\d+)\]", instance.code))
    facts = [f"`{name}[{index}]` is {arrays[name][int(index)]}" for name, index in variables]
    verdict = "keeps" if holds(instance.code, play.arrays) else "breaks"
    return f"says that {instance.says}. Here {listed(facts)}, so the play {verdict} it."


def disagreement(
    rng: Random, one: str, other: str, play: Play, numbers: Mapping[str, int]
) -> tuple[Play, bool]:
    """Return an order of the cards that keeps just one of two constraints, and whether `one`."""
    start, *rest = play.cards
    for _ in range(_ORDERS):
        names = play.arrays | dict(numbers)
        if (is_kept := holds(one, names)) != holds(other, names):
            return play, is_kept
        play = Play((start, *rng.sample(rest, len(rest))), play.ranks)
    raise Unsuitable
