import pytest

from cards.card import Card, card, hand
from cards.deck import full_deck


@pytest.mark.parametrize("text", ["TH", "th", "10H", "10♥", " 10 h ", "T♡", "10♥\ufe0f"])
def test_a_card_is_read_however_it_is_typed(text):
    assert card(text) == Card(10, "H")


@pytest.mark.parametrize("text", ["", "H", "1H", "11H", "TX", "THH", "HT"])
def test_what_is_not_a_card_is_named(text):
    with pytest.raises(ValueError, match=f"{text!r} is not a card"):
        card(text)


def test_every_card_reads_back_from_its_printed_forms():
    deck = full_deck()
    assert len(set(deck)) == 52
    assert hand(repr(deck)) == hand(" ".join(each.code for each in deck)) == deck
