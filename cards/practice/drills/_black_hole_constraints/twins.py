"""Rules that choose between two twins, judged by trying every order of their two stacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random
from typing import NamedTuple

from cards.card import RANKS, SUITS, Card
from cards.practice.drills._black_hole import in_order
from cards.practice.drills._black_hole_constraints.evaluating import holds, values
from cards.practice.drills._black_hole_constraints.plays import draw_row, played_while_covered
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from course_engine.widgets.picture import Picture, annotated, side_by_side, stacked
from course_engine.widgets.shapes import DIM, GOLD, MONO, PALE, box, label, moved

Order = tuple[Card, ...]
_NAMES = "pqruvw"
_PLACES = ("top", "middle", "bottom")
_ROW = SMALL_HEIGHT + 10


class Rule(NamedTuple):
    """A constraint that would have `first` played before `second`, and its flaw if it has one."""

    code: str
    first: Card
    second: Card
    slip: str


@dataclass(frozen=True)
class TwoStacks:
    """Two stacks of three, each top card first, with one of the `twins` in each."""

    left: Order
    right: Order
    twins: tuple[Card, Card]

    def name(self, card: Card) -> str:
        return _NAMES[(self.left + self.right).index(card)]

    def near(self, card: Card, offset: int) -> Card | None:
        """Return the card's cover if `offset` is -1, or the card under it if 1."""
        stack = self.left if card in self.left else self.right
        return dict(enumerate(stack)).get(stack.index(card) + offset)

    @cached_property
    def orders(self) -> list[Order]:
        """Every order in which the stacks allow their six cards to be played."""
        found = []
        for turns in combinations(range(6), 3):
            left = iter(self.left)
            right = iter(self.right)
            found.append(tuple(next(left if step in turns else right) for step in range(6)))
        return found

    def forbidden_by(self, rule: Rule) -> list[Order]:
        cards = self.left + self.right
        names: dict[str, object] = {name: index for index, name in enumerate(_NAMES)}
        return [
            order
            for order in self.orders
            if not holds(rule.code, names | {"y": values([*map(order.index, cards)])})
        ]

    def exchanged(self, order: Order) -> Order:
        one, other = self.twins
        return tuple({one: other, other: one}.get(card, card) for card in order)

    def stranded_by(self, rule: Rule) -> Order | None:
        """Return an order that the rule forbids, though the twins in it cannot be exchanged."""
        lost = (each for each in self.forbidden_by(rule) if self.exchanged(each) not in self.orders)
        return next(lost, None)


def two_stacks(rng: Random) -> TwoStacks:
    """Return stacks from a full deal, whose only twins are not both in the middle."""
    rank, *others = rng.sample(RANKS[1:], 5)
    one, other = (Card(rank, suit) for suit in rng.sample(SUITS, 2))
    cards = [Card(each, rng.choice(SUITS)) for each in others]
    left = cards[:2]
    right = cards[2:]
    depths = rng.choice([(i, j) for i in range(3) for j in range(3) if (i, j) != (1, 1)])
    left.insert(depths[0], one)
    right.insert(depths[1], other)
    return TwoStacks(tuple(left), tuple(right), (one, other))


def rules_for(stacks: TwoStacks) -> list[Rule]:
    """Return the rules with at most one condition that someone might write, right or wrong."""
    one, other = stacks.twins
    return [*_rules(stacks, one, other), *_rules(stacks, other, one)]


def _rules(stacks: TwoStacks, first: Card, second: Card) -> Iterator[Rule]:
    def before(earlier: Card, later: Card) -> str:
        return f"y[{stacks.name(earlier)}] < y[{stacks.name(later)}]"

    demand = before(first, second)
    yield Rule(demand, first, second, "It allows no exception.")
    cover = stacks.near(first, -1)
    under = stacks.near(second, 1)
    half = "It minds only one of the two cards that matter."
    always = "Its condition holds in every play, so it allows no exception."
    backwards = "Its condition is the wrong way round."
    wrong_card = "It minds a card that the exchange cannot trouble."
    for earlier, later, slip in [
        (cover, second, half),
        (first, under, half),
        (cover, first, always),
        (second, under, always),
        (second, cover, backwards),
        (under, first, backwards),
        (stacks.near(second, -1), first, wrong_card),
        (second, stacks.near(first, 1), wrong_card),
    ]:
        if earlier and later:
            yield Rule(f"({before(earlier, later)}).implies({demand})", first, second, slip)


def why_unsafe(stacks: TwoStacks, rule: Rule, order: Order) -> str:
    return (
        f"{rule.slip} It forbids playing these six cards in the order {in_order(order)}. With the "
        f"twins exchanged, {clash(stacks, order)}."
    )


def clash(stacks: TwoStacks, order: Order) -> str:
    """Say what goes wrong when the twins in `order` are exchanged."""
    early = played_while_covered([stacks.left[::-1], stacks.right[::-1]], stacks.exchanged(order))
    assert early  # or the order would not have been stranded
    return "the {!r} is played while the {!r} covers it".format(*early)


def why_safe(stacks: TwoStacks, rule: Rule) -> str:
    cover = stacks.near(rule.first, -1)
    under = stacks.near(rule.second, 1)
    above = f"the condition says that its cover, the {cover!r}, has gone by then"
    below = f"the condition says that the {under!r}, under it, comes later still"
    return (
        f"It forbids only plays that have the {rule.second!r} before the {rule.first!r}. An "
        f"exchange moves the {rule.first!r} earlier, and "
        f"{above if cover else 'nothing covers it'}. "
        f"It moves the {rule.second!r} later, and {below if under else 'nothing is under it'}."
    )


def draw_two_stacks(stacks: TwoStacks) -> Picture:
    """Draw the stacks with a name beside each card. As on the table, the top is lowest."""
    body = ""
    frame = box(-3, -3, SMALL_WIDTH + 6, SMALL_HEIGHT + 6, "none", stroke=GOLD, stroke_width=3)
    for depth, place in enumerate(_PLACES):
        y = 14 + _ROW * (2 - depth)
        body += label(place, 68, y + 32, 14, DIM, text_anchor="end")
        for card, x in (stacks.left[depth], 80), (stacks.right[depth], 170):
            body += moved(small_face(card) + (frame if card in stacks.twins else ""), x, y)
            body += label(stacks.name(card), x + 56, y + 33, 19, PALE, font_family=MONO)
    text = "\n".join(
        "From the top: " + ", ".join(f"{card!r} ({stacks.name(card)})" for card in stack)
        for stack in (stacks.left, stacks.right)
    )
    return Picture(body, 250, 3 * _ROW + 20, text)


def draw_exchange(stacks: TwoStacks, order: Order) -> Picture:
    """Draw the stacks, an order that a rule forbids, and that order with the twins exchanged."""
    lit = [*map(order.index, stacks.twins)]
    rows: Sequence[Picture] = [
        annotated(draw_row(order, lit), "It forbids"),
        annotated(draw_row(stacks.exchanged(order), lit), "With the twins exchanged"),
    ]
    return side_by_side(draw_two_stacks(stacks), stacked(*rows))
