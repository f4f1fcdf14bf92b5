"""The keys of lesson 02's drills, each reached by another route."""

import re
from itertools import cycle, pairwise

import pytest
from drills.reading import (
    assert_every_bug_comes_up,
    assert_mending_meets,
    assert_only_the_key_is_given,
    variants,
)

from cards.card import card, hand
from cards.linked import LinkedList, nodes_in
from cards.practice.drills._card_trick.dealings import DEALINGS
from cards.practice.drills._card_trick.objects import CLASSES
from cards.practice.drills._card_trick.phases import MODULES
from cards.practice.drills.card_trick import _NAMES as NAMES


def above_in(ask):
    return next(
        n for n, words in enumerate(["on top", "one", "two", "three"]) if f"{words} of the" in ask
    )


def test_the_card_after_a_round_is_found_by_counting_down_its_column():
    for problem in variants("after_a_round"):
        deck = hand(problem.given[0].text.split("\n")[-1])
        pattern = r"into (\d) columns.*column (\d).*place (\d+)\?"
        width, number, place = map(int, re.search(pattern, problem.ask).groups())
        column = deck[number - 1 :: width]
        row = place - above_in(problem.ask) * len(column)
        assert 0 <= row < len(column)  # so the order of the other columns does not matter
        fits = [card(option.text) == column[row] for option in problem.options]
        assert fits == [n == problem.answer for n in range(4)]


def test_gathering_by_hand_needs_only_the_first_picture_and_the_question():
    for problem in variants("gather_by_hand"):
        rows = [hand(line) for line in problem.steps[0].draw().text.split("\n")[2:]]
        columns = dict(enumerate(zip(*rows, strict=True), 1))
        secret = card(re.search(r"thinking of the (\S+)\.", problem.ask)[1])
        order = [number for number in columns if secret not in columns[number]]
        order.insert(above_in(problem.ask), *set(columns) - set(order))
        deck = [one for number in order for one in columns[number]]
        new = deck[deck.index(secret) % len(columns) :: len(columns)]
        assert problem.written == "; ".join([*map(str, order), ", ".join(map(repr, new))])


def test_the_refused_calls_are_those_that_the_lessons_table_of_phases_leaves_out():
    table = {
        "hand": {"deck": "hand", "deal": "table"},
        "table": {"columns": "table", "gather": "hand"},
    }
    for problem in variants("refused_calls"):
        phase, refused = "hand", []
        for number, name in re.findall(r"(\d)  trick\.(\w+)", problem.steps[0].draw().text):
            refused += [] if name in table[phase] else [number]
            phase = table[phase].get(name, phase)
        assert problem.written == ", ".join(refused)


def test_every_method_that_the_question_explains_is_called_and_few_come_twice_running():
    for problem in variants("refused_calls"):
        names = re.findall(r"trick\.(\w+)", problem.steps[0].draw().text)
        assert set(names) == {"deal", "gather", "deck", "columns"}
        assert sum(a == b for a, b in pairwise(names)) <= 1


def test_push_is_explained_and_is_not_always_the_bug():
    pushing = [p for p in variants("broken_dealing") if ".push" in "".join(p.lines)]
    assert all("`push` adds" in problem.ask for problem in pushing)
    assert {".push" in problem.lines[problem.line - 1] for problem in pushing} == {True, False}


def test_the_fields_are_what_the_printed_code_gives():
    for problem in variants("one_object_or_two"):
        assert_only_the_key_is_given(problem, {"card": card})


def cut_row(top, width):
    last, rest = list(nodes_in(top))[width - 1 : width + 1]
    last.next = None
    return last, rest


def put_under(upper, lower):
    whole = LinkedList()
    for node in [*nodes_in(upper[0]), *nodes_in(lower[0])]:
        whole.append(node)
    return whole.head, whole.tail


def taking_turns(**methods):
    """A module whose methods must be called in turn. Each is given the cards."""

    class Module:
        def __init__(self, cards):
            self.held, self.turns = cards, cycle(methods)
            self.due = next(self.turns)

        def __getattr__(self, name):
            if name != self.due:
                raise ValueError
            self.due = next(self.turns)
            return lambda: methods[name](self.held)

    return Module


class Pile:
    def __init__(self, cards):
        self.held = tuple(cards)

    def add(self, one):
        self.held += (one,)

    def cards(self):
        return list(self.held)


class Tally(Pile):
    def __init__(self, limit):
        self.held, self.limit = (), limit

    def points(self):
        return sum(one.rank for one in self.held)

    def is_over(self):
        return self.points() > self.limit


MODELS = {
    "deal_hands": lambda cards, players: [cards[n::players] for n in range(players)],
    "one_column": lambda cards, width, number: cards[number::width],
    "one_pile": lambda cards, players, number: cards[number::players][::-1],
    "undeal": lambda columns: [one for row in zip(*columns, strict=True) for one in row],
    "cut_row": cut_row,
    "put_under": put_under,
    "Dealer": taking_turns(discard=lambda cards: cards.remove(cards[0]), draw=lambda c: c.pop(0)),
    "Box": taking_turns(open=lambda cards: cards[0], shut=lambda cards: None),
    "where_is": lambda trick, target: trick.deck().index(target) % 2,
    "Pile": Pile,
    "Tally": Tally,
}


@pytest.mark.parametrize(
    ("name", "samples"),
    [("broken_dealing", DEALINGS), ("broken_phases", MODULES), ("broken_class", CLASSES)],
)
def test_the_key_mends_each_bug(name, samples):
    for problem in variants(name):
        assert_mending_meets(problem, NAMES, MODELS)
    assert_every_bug_comes_up(name, samples)
