"""The practice question in lesson 00."""

from functools import partial

from cards.card import Card, hand
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import ask
from cards.deck import full_deck
from cards.views import draw_cards
from course_engine.checking.mistakes import known_mistake

__all__ = ["check", "exercise", "hint"]

exercise = Exercise("00_start_here")
check = exercise.check
hint = exercise.hint

_HEARTS_ONLY = Cause("counts only hearts", "You count only the hearts. Diamonds are red too.")


def _hearts(cards: list[Card]) -> int:
    return sum(card.suit == "H" for card in cards)


@exercise.question(
    "count_red",
    1,
    hints=["Two suits are red.", 'Every card has a `color`, which is "red" or "black".'],
)
def _count_red(attempt: Attempt) -> str:
    small = [hand(text) for text in ("", "2H", "9S", "7D 9S", "2H 7D QC")]
    for cards in [*small, *(attempt.rng.sample(full_deck(), size) for size in range(4, 13))]:
        got = ask(attempt, "count_red", list(cards), given=[partial(draw_cards, cards)])
        red = [card for card in cards if card.color == "red"]
        if got != len(red):
            hands = [(full_deck()[start::5],) for start in range(5)]
            advice = known_mistake(attempt, "count_red", hands, {_HEARTS_ONLY: _hearts})
            attempt.fail(f"For this hand you returned {show(got)}, not {len(red)}.", advice)
    return "Right. That is all there is to a check."
