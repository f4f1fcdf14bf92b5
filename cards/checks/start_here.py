"""The practice question in lesson 00."""

from cards.card import hand
from cards.checks import Attempt, Exercise, show
from cards.deck import full_deck
from cards.views import draw_cards
from ._kit import ask

__all__ = ["check", "exercise", "hint"]

exercise = Exercise("00_start_here")
check, hint = exercise.check, exercise.hint


@exercise.question("count_red", 1)
def _count_red(attempt: Attempt) -> str:
    small = [hand(text) for text in ("", "2H", "9S", "7D 9S", "2H 7D QC")]
    for cards in [*small, *(attempt.rng.sample(full_deck(), size) for size in range(4, 13))]:
        got = ask(attempt, "count_red", list(cards), given=[draw_cards(cards)])
        red = [card for card in cards if card.color == "red"]
        if got != len(red):
            hearts_only = got == sum(card.suit == "H" for card in cards)
            advice = "Diamonds are red too. Do you count only the hearts?" if hearts_only else ""
            attempt.fail(f"For this hand you returned {show(got)}, not {len(red)}.", advice)
    return "Right. That is all there is to a check."
