import csv

import pytest
from helpers import DATA

from cards.card import hand
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import nodes_in
from cards.trick import Trick

with (DATA / "trick_intervals.csv").open() as file:
    INTERVALS = list(csv.DictReader(file))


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
