from xml.etree import ElementTree

import pytest

from cards.card import card, hand
from cards.deck import full_deck
from cards.layout import Layout
from cards.linked import Node, chain
from cards.trick import Trick
from cards.views import TrickTable, draw_cards, draw_nodes, draw_round, step_through


def test_pictures_are_well_formed_whatever_the_nodes_hold():
    odd = Node("<script>", Node(card("AS"), "</svg>"))
    pictures = [draw_cards(full_deck()), draw_cards([]), draw_nodes(None), draw_round(Layout(), 3)]
    for picture in [*pictures, draw_nodes(**{"<a>": odd}), draw_nodes(chain(full_deck() * 50))]:
        tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(picture.svg).iter()}
        assert tags <= {"svg", "defs", "g", "rect", "path", "text", "use", "circle"}
    assert len(hand(pictures[0].text)) == 52


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TrickTable(columns=5, rows=11), "rows must be from 1 to 10"),
        (lambda: TrickTable(Trick("AS 2S 3S")), "no brackets"),
        (lambda: step_through(3), "function and its arguments apart"),
        (lambda: draw_nodes(3), "no nodes to draw"),
        (lambda: draw_cards([1]), "not int"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
