"""The keys of lesson 01's drills, each reached by another route."""

import re
import sys
from itertools import pairwise, takewhile

import pytest
from drills.reading import (
    assert_every_bug_comes_up,
    assert_mending_meets,
    assert_only_the_key_is_given,
    variants,
)
from practising import click, said

from cards.card import card
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import LinkedList, Node, cards_in, chain, nodes_in
from cards.practice.drills._linked_lists.relinkings import RELINKINGS
from cards.practice.drills._linked_lists.walks import WALKS
from cards.views import draw_nodes
from course_engine.practice.kinds import problem_view

NAMES = {each.__name__: each for each in (LinkedList, Node, card, cards_in, chain, draw_nodes)}
NODE = re.compile(r"(\w+[♣♦♥♠])(?: \[(.*?)\])?")


def rebuilt(text):
    """The labels and the nodes of a picture of one chain, from its text."""
    found = NODE.findall(text.removeprefix("Before\n").split("\n")[0])
    nodes = list(nodes_in(chain(" ".join(name for name, _ in found))))
    labels = dict.fromkeys(re.findall(r"(\w+): None", text))
    for node, (_, names) in zip(nodes, found, strict=True):
        labels |= dict.fromkeys(filter(None, names.split(", ")), node)
    return labels, nodes


def name_of(node):
    return repr(node.card) if node else "None"


def pointers(labels, nodes):
    arrows = {name_of(node): name_of(node.next) for node in nodes}
    return arrows | {name: name_of(node) for name, node in labels.items()}


def pointers_in(text):
    """Where each label and each arrow of a picture leads."""
    found = dict.fromkeys(re.findall(r"(\w+): None", text), "None")
    for line in text.split("\n"):
        for here, there in pairwise(line.split(" → ")):
            name, labels = NODE.search(here).groups("")
            found[name] = NODE.search(there)[1] if there != "None" else there
            found |= dict.fromkeys(filter(None, labels.split(", ")), name)
    return found


def test_only_the_right_picture_shows_what_the_printed_lines_do():
    for problem in variants("slide_and_swing"):
        before, code = problem.given
        labels, nodes = rebuilt(before.text)
        exec(code.text, {}, labels)
        fits = [pointers_in(each.text) == pointers(labels, nodes) for each in problem.options]
        assert fits == [n == problem.answer for n in range(4)]
        assert pointers_in(problem.played[-1][1].text) == pointers(labels, nodes)


def changes_made_by(code, labels, nodes):
    """Each pointer that moves, as Python itself runs the code."""
    seen = [pointers(labels, nodes)]

    def look(frame, event, argument):
        if frame.f_code.co_filename == "<drill>":
            seen.append(pointers(labels, nodes))
            return look

    program, tracer = compile(code, "<drill>", "exec"), sys.gettrace()
    sys.settrace(look)
    try:
        exec(program, {}, labels)
    finally:
        sys.settrace(tracer)
    return [f"{k} → {new[k]}" for old, new in pairwise(seen) for k in new if old[k] != new[k]]


def test_the_key_by_hand_lists_each_pointer_that_python_moves():
    for problem in variants("pointers_by_hand"):
        labels, nodes = rebuilt(problem.steps[0].draw().text)
        assert problem.written == "; ".join(changes_made_by(problem.given[0].text, labels, nodes))


def test_a_target_may_be_given_by_its_label_and_an_arrow_for_a_label_is_explained():
    (problem,) = variants("pointers_by_hand", 1)
    view = problem_view("pointers_by_hand", problem)
    box = next(iter(problem.steps[0].right)).split(":")[1]
    assert click(view, box, "None") is False
    assert "no arrow changes" in said(view)
    click(view, "previous", "node")
    assert view.bookmark() == ["previous:node"]
    assert "2 of" in repr(view)


def card_above(head, target):
    return {under: above for above, under in pairwise(cards_in(head))}.get(target)


def cut_under(deck, node):
    while deck.tail is not node:
        deck.append(deck.pop())


MODELS = {
    "highest": lambda head: max(cards_in(head), key=lambda one: one.rank),
    "card_above": card_above,
    "is_rising": lambda head: all(a.rank < b.rank for a, b in pairwise(cards_in(head))),
    "all_but_top": lambda head, count: cards_in(head)[count:],
    "reds_on_top": lambda head: list(takewhile(lambda one: one.color == "red", cards_in(head))),
    "bottom_to_top": lambda deck: cut_under(deck, list(nodes_in(deck.head))[-2]),
    "cut_under": cut_under,
    "pass_top": lambda deck, pile: pile.append(deck.pop()),
    "only": lambda head, color: chain(one for one in cards_in(head) if one.color == color),
    "copied": lambda head: chain(cards_in(head)),
}


@pytest.mark.parametrize(
    ("name", "samples"), [("broken_walk", WALKS), ("broken_relinking", RELINKINGS)]
)
def test_the_key_mends_each_bug(name, samples):
    for problem in variants(name):
        assert_mending_meets(problem, NAMES, MODELS)
    assert_every_bug_comes_up(name, samples)


def steps_of(code, size):
    lists = {"deck": LinkedList(full_deck()[:size]), "other": LinkedList(full_deck()[-5:])}
    with pointer_steps() as steps:
        exec(code, NAMES | lists)
    return steps.count


def test_only_the_key_has_the_cost_that_is_asked_for():
    for problem in variants("constant_or_linear"):
        small, large = map(int, re.search(r"from (\d+) cards to (\d+)", problem.ask).groups())
        grows = [
            steps_of(each.text, large) > steps_of(each.text, small) for each in problem.options
        ]
        asked = "takes more" in problem.ask
        assert [n for n, each in enumerate(grows) if each == asked] == [problem.answer]


def test_having_a_loop_does_not_single_out_the_key_to_a_cost():
    for problem in variants("constant_or_linear"):
        loops = [bool(re.search(r"\b(for|while) ", each.text)) for each in problem.options]
        right = loops.pop(problem.answer)
        assert right in loops
        assert any(loops)


def test_the_cards_after_work_at_both_ends_are_what_the_printed_code_gives():
    for problem in variants("both_ends"):
        assert_only_the_key_is_given(problem, NAMES)
