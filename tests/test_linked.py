import csv
from collections import deque

import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st
from pysol_cards.cards import createCards
from pysol_cards.random import shuffle
from pysol_cards.random_base import RandomBase

from cards.card import Card, card, hand
from cards.counting import pointer_steps
from cards.deck import full_deck, shuffled
from cards.layout import Layout
from cards.linked import LinkedList, Node, cards_in, chain, nodes_in
from cards.trick import Trick

with (DATA / "trick_intervals.csv").open() as file:
    INTERVALS = list(csv.DictReader(file))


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


@pytest.mark.parametrize("number", [1, 2, 617, 31_999, 32_001, 10**6, 10**20 - 1])
def test_shuffles_match_pysol_cards(number):
    theirs = shuffle(createCards(1), number, RandomBase.DEALS_PYSOLFC)[::-1]
    assert shuffled(number) == [Card(c.rank, "CSHD"[c.suit]) for c in theirs]


@pytest.mark.parametrize("number", [0, -1, 10**20 + 1, 1.5, "3"])
def test_a_bad_deal_number_is_refused(number):
    with pytest.raises(ValueError, match="deal number"):
        shuffled(number)


@given(st.lists(st.tuples(st.sampled_from(["push", "append", "pop", "splice"]), st.integers(0, 3))))
def test_a_linked_list_behaves_like_a_deque_and_keeps_its_ends(operations):
    pile, plain = LinkedList(), deque()
    for name, number in operations:
        cards = full_deck()[number : 2 * number]
        if name == "splice":
            other = LinkedList(cards)
            pile.splice(other)
            plain.extend(cards)
            assert (other.head, other.tail) == (None, None)
        elif name == "pop" and plain:
            assert pile.pop().card == plain.popleft()
        elif name != "pop":
            getattr(pile, name)(Node(full_deck()[number]))
            (plain.appendleft if name == "push" else plain.append)(full_deck()[number])
        assert list(pile) == list(plain)
        assert pile.tail is [None, *nodes_in(pile.head)][-1]


def test_push_append_and_splice_cost_the_same_at_any_size():
    def cost(size):
        pile, other = LinkedList(full_deck()[:size]), LinkedList(full_deck()[:size])
        with pointer_steps() as steps:
            pile.push(pile.pop())
            pile.append(pile.pop())
            pile.splice(other)
        return steps.count

    assert cost(3) == cost(52) > 0


def test_misuse_of_a_list_is_an_error_and_never_a_hang():
    head, pile = chain("AS 2H"), LinkedList("AS")
    head.next.next = head
    with pytest.raises(ValueError, match="never ends"):
        cards_in(head)
    with pytest.raises(ValueError, match="itself"):
        pile.splice(pile)
    with pytest.raises(IndexError, match="empty"):
        LinkedList().pop()


def test_layouts_agree_with_every_known_interval():
    assert len(INTERVALS) == 264
    for row in INTERVALS:
        layout = Layout(int(row["columns"]), int(row["rows"]), int(row["columns_above"]))
        found = layout.rounds, layout.ending[0] + 1, layout.ending[-1] + 1, layout.works
        assert found == (
            *map(int, map(row.get, ["rounds", "first", "last"])),
            row["works"] == "true",
        )


def test_real_cards_end_in_every_known_interval():
    for row in INTERVALS:
        width, above = int(row["columns"]), int(row["columns_above"])
        size, ends = width * int(row["rows"]), set()
        for chosen in range(size):
            trick = Trick(range(size), width)  # numbers, since some layouts need over 52 cards
            for _ in range(int(row["rounds"])):
                trick.deal()
                trick.gather([chosen in column for column in trick.columns()].index(True), above)
            ends.add(trick.deck().index(chosen) + 1)
        assert ends == set(range(int(row["first"]), int(row["last"]) + 1)), row


@pytest.mark.parametrize("rows", [1, 4, 13])
def test_the_trick_copies_no_node_and_gathers_with_one_step_for_each_seam(rows):
    trick = Trick(full_deck()[: 4 * rows], 4)
    nodes = set(nodes_in(trick._deck.head))
    trick.deal()
    with pointer_steps() as steps:
        trick.gather(3, 2)
    assert steps.count == 3
    assert set(nodes_in(trick._deck.head)) == nodes


def test_a_refused_operation_loses_no_card():
    trick = Trick("AS 2S 3S 4S", 2)
    for wrong in trick.columns, lambda: trick.gather(0):
        with pytest.raises(ValueError, match="in the hand"):
            wrong()
    trick.deal()
    for wrong in trick.deal, trick.deck, lambda: trick.gather(2), lambda: trick.gather(0, -1):
        with pytest.raises(ValueError, match=r"on the table|must be from 0 to 1"):
            wrong()
    assert trick.columns() == [hand("AS 3S"), hand("2S 4S")]
    with pytest.raises(ValueError, match="5 cards do not make 3 equal columns"):
        Trick(full_deck()[:5], 3)
