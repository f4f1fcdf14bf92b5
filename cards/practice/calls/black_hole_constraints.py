"""Small calls of the answers in 09_black_hole_constraints."""

from random import Random

from cards.blackhole import make_position
from cards.blackhole.model import Model
from cards.card import Card, card
from cards.practice.calls import Calls

calls = Calls(Model, card, make_position)


def _stacks(rng: Random, ranks: int, suits: str) -> list[list[str]]:
    """Deal all the cards but the ace of spades into two or three stacks."""
    cards = [Card(rank + 1, suit).code for suit in suits for rank in range(ranks)][1:]
    rng.shuffle(cards)
    cuts = sorted(rng.sample(range(1, len(cards)), min(len(cards) - 1, rng.choice([1, 1, 2]))))
    return [cards[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _model(stacks: list[list[str]], ranks: int) -> str:
    return f'model = Model(make_position("{" | ".join(map(" ".join, stacks))}", ranks={ranks}))'


def _call(rng: Random, name: str, cards: int, *games: tuple[int, str]) -> str:
    """Return a call with a model of one of the `games`, and that many of its cards."""
    ranks, suits = rng.choice(games)
    stacks = _stacks(rng, ranks, suits)
    chosen = rng.sample([code for stack in stacks for code in stack], cards)
    more = "".join(f', card("{code}")' for code in chosen)
    return f"{_model(stacks, ranks)}\n{name}(model{more})"


@calls("played_last")
def _played_last(rng: Random) -> str:
    return _call(rng, "played_last", 1, (3, "SH"), (4, "SH"))


@calls("back_to_back")
def _back_to_back(rng: Random) -> str:
    return _call(rng, "back_to_back", 2, (3, "SH"), (4, "SH"))


@calls("in_stack_order")
def _in_stack_order(rng: Random) -> str:
    return _call(rng, "in_stack_order", 0, (3, "SH"), (3, "SH"), (4, "SH"), (5, "S"))


@calls("no_wrapping")
def _no_wrapping(rng: Random) -> str:
    return _call(rng, "no_wrapping", 0, (3, "S"), (4, "S"), (3, "SH"))


@calls("channel")
def _channel(rng: Random) -> str:
    return _call(rng, "channel", 0, (4, "S"), (5, "S"), (3, "SH"))


@calls("twin_rule")
def _twin_rule(rng: Random) -> str:
    while True:
        stacks = _stacks(rng, 3, "SH")
        rank = rng.choice("23")
        first, second = (rank + suit for suit in rng.sample("SH", 2))
        if not any(first in stack and second in stack for stack in stacks):
            return f'{_model(stacks, 3)}\ntwin_rule(model, card("{first}"), card("{second}"))'
