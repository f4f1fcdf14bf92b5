from fractions import Fraction

import numpy
import pytest

from cards.card import card
from cards.linked import chain
from cards.pairs import NIL, cons, make_list
from cards.yukon import UNKNOWN, Move, opening_board
from course_engine.errors.sorts import sort_of

import cpmpy


class Own:
    def method(self):
        pass


class _Hidden(Own):
    pass


X = cpmpy.intvar(0, 3, shape=2)
SORTS = {
    "None": [None],
    "a number": [1, 1.5, Fraction(1, 2), numpy.int64(3)],
    "True or False": [True, numpy.bool_(False)],
    "text": [""],
    "a Python list": [[]],
    "a function": [len, card, lambda: 0],
    "a method": [Own().method],
    "a class": [Own],
    "a generator": [(n for n in ())],
    "an `Own` object": [Own(), _Hidden()],
    "a card": [card("AS"), UNKNOWN],
    "a node": [chain("AS")],
    "a list of pairs": [NIL, make_list(1)],
    "a pair": [cons(1, 2)],
    "a board": [opening_board(1)],
    "a move": [Move(card("AS"), 1)],
    "an array of the model's variables": [X],
    "a variable of the model": [X[0]],
    "a formula of the model's variables": [X[0] + 1],
    "a constraint": [X[0] < X[1]],
}


@pytest.mark.parametrize("words", SORTS)
def test_each_value_has_a_beginners_name(words):
    assert {sort_of(value) for value in SORTS[words]} == {words}
