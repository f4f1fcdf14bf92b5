"""Small deals, orders of their cards, and the two views of such an order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from cards.blackhole import Position, small_deal
from cards.blackhole.game import SUIT_ORDER
from cards.blackhole.plain import backtrack
from cards.card import Card
from cards.practice.drills._black_hole import in_order
from cards.practice.drills._black_hole_constraints.evaluating import values
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, PALE, box, label, moved

ARRAYS = (
    "`card_at[step]` is the number of the card that is played at a step, and `step_of[n]` is the "
    "step at which card number `n` is played."
)
SUIT_NAMES = ("spade", "heart", "club")
LEFT = 96  # of the first card in a row, after the row's name
PITCH = 48


@dataclass(frozen=True)
class Play:
    """Cards in the order of their steps, in a game with this many `ranks`. It may be no win."""

    cards: tuple[Card, ...]
    ranks: int

    def number(self, card: Card) -> int:
        return SUIT_ORDER.index(card.suit) * self.ranks + card.rank - 1

    def card(self, number: int) -> Card:
        return Card(number % self.ranks + 1, SUIT_ORDER[number // self.ranks])

    @property
    def card_at(self) -> list[int]:
        return [*map(self.number, self.cards)]

    @property
    def step_of(self) -> list[int]:
        """If no card is there twice, this is the step of each card number."""
        return sorted(range(len(self.cards)), key=self.card_at.__getitem__)

    @property
    def arrays(self) -> dict[str, object]:
        return {"card_at": values(self.card_at), "step_of": values(self.step_of)}

    @property
    def numbering(self) -> str:
        """A sentence that says how the cards are numbered."""
        firsts = range(0, len(self.cards), self.ranks)
        ends = [(first, first + self.ranks - 1) for first in firsts]
        suits = [f"{self.card(a)!r} to {self.card(b)!r} are {a} to {b}" for a, b in ends]
        return f"The cards have numbers: {', '.join(suits[:-1])}, and {suits[-1]}."

    def exchanged(self, one: Card, other: Card) -> "Play":
        swap = {one: other, other: one}
        return Play(tuple(swap.get(card, card) for card in self.cards), self.ranks)

    def __str__(self) -> str:
        return in_order(self.cards)


def deal_and_win(
    rng: Random, ranks: int = 5, suits: int = 2, height: int = 3
) -> tuple[Position, Play]:
    """Return a whole small deal, and one of its wins."""
    while True:
        deal = small_deal(rng.randrange(10**9), ranks, suits, height)
        if moves := backtrack(deal):
            return deal, Play((deal.hole, *moves), ranks)


def any_win(rng: Random, ranks: int = 5, suits: int = 2) -> Play:
    """Return a win, for a question that does not show the stacks."""
    return deal_and_win(rng, ranks, suits, height=1)[1]


def played_while_covered(
    stacks: Sequence[Sequence[Card]], order: Sequence[Card]
) -> tuple[Card, Card] | None:
    """Return the first card of `order` that is still covered at its turn, and a card over it."""
    for step, card in enumerate(order):
        home = next((stack for stack in stacks if card in stack), [card])
        for cover in home[home.index(card) + 1 :]:
            if cover not in order[:step]:
                return card, cover
    return None


def draw_row(cards: Sequence[Card], lit: Collection[int] = (), pitch: float = PITCH) -> Picture:
    """Draw small cards in a row, with a frame round those whose indexes are `lit`."""
    frame = box(-3, -3, SMALL_WIDTH + 6, SMALL_HEIGHT + 6, "none", stroke=GOLD, stroke_width=3)
    body = "".join(
        moved(small_face(card) + (frame if index in lit else ""), 6 + pitch * index, 9)
        for index, card in enumerate(cards)
    )
    return Picture(body, 8 + pitch * len(cards), SMALL_HEIGHT + 18, in_order(cards))


def draw_numbers(name: str, numbers: Sequence[object], fill: str = DIM) -> Picture:
    """Draw a named row of numbers, in line with the cards of `draw_play`."""
    body = label(name, LEFT - 8, 17, 14, DIM, text_anchor="end")
    for index, number in enumerate(numbers):
        body += label(number, LEFT + PITCH * index + SMALL_WIDTH / 2, 17, 15, fill)
    text = f"{name}: {' '.join(map(str, numbers))}"
    return Picture(body, LEFT + PITCH * len(numbers) + 8, 22, text)


def draw_play(play: Play, lit: Collection[int] = ()) -> Picture:
    """Draw the cards under their steps."""
    steps = draw_numbers("step", range(len(play.cards)))
    row = draw_row(play.cards, lit)
    body = moved(steps.body, 0, 6) + moved(row.body, LEFT - 6, 22)
    return Picture(body, steps.width, 22 + row.height, f"From step 0: {play}")


def draw_numbered(play: Play) -> Picture:
    """Draw the cards between their steps and their numbers."""
    above = draw_play(play)
    numbers = draw_numbers("number", play.card_at, PALE)
    body = above.body + moved(numbers.body, 0, above.height - 6)
    return Picture(body, above.width, above.height + 26, f"{above.text}\n{numbers.text}")
