import pytest
from pysol_cards.cards import createCards
from pysol_cards.random import shuffle
from pysol_cards.random_base import RandomBase

from cards.card import Card
from cards.deck import shuffled


@pytest.mark.parametrize("number", [1, 2, 617, 31_999, 32_001, 10**6, 10**20 - 1])
def test_shuffles_match_pysol_cards(number):
    theirs = shuffle(createCards(1), number, RandomBase.DEALS_PYSOLFC)[::-1]
    assert shuffled(number) == [Card(c.rank, "CSHD"[c.suit]) for c in theirs]


@pytest.mark.parametrize("number", [0, -1, 10**20 + 1, 1.5, "3"])
def test_a_bad_deal_number_is_refused(number):
    with pytest.raises(ValueError, match="deal number"):
        shuffled(number)
