"""The keys of lesson 00's drills, each reached by another route."""

import re

import pytest
from drills.reading import (
    assert_every_bug_comes_up,
    assert_mending_meets,
    assert_only_the_key_is_given,
    variants,
)

from cards.card import card, hand
from cards.practice.drills._start_here.conditions import CONDITIONS
from cards.practice.drills._start_here.lists import LISTS
from cards.practice.drills._start_here.results import RESULTS
from course_engine.practice.drills import drills_of
from course_engine.tutor.misconceptions.catalogue import RULES

NAMES = {"card": card, "hand": hand}


def cards_shown(problem):
    return hand(re.sub(r"\d: ", "", problem.steps[0].draw().text))


def test_the_cards_that_pass_are_those_that_the_printed_code_prints():
    for problem in variants("which_cards_pass"):
        printed = []
        exec(problem.given[0].text, {"cards": cards_shown(problem), "print": printed.append})
        assert hand(problem.written) == printed


def test_the_cards_of_the_turns_are_those_that_the_printed_loop_takes():
    for problem in variants("turn_by_turn"):
        taken = []
        code = problem.given[0].text.replace("\n", "\n    taken.append(one)\n", 1)
        exec(code, {"cards": cards_shown(problem), "taken": taken})
        assert problem.written == "; ".join([*map(repr, taken), "the loop ends"])


@pytest.mark.parametrize("name", ["what_is_the_total", "inside_or_outside", "one_list_or_two"])
def test_a_prediction_is_what_the_printed_code_gives_and_its_slides_end_there(name):
    for problem in variants(name):
        assert_only_the_key_is_given(problem, NAMES)
        last_value = problem.played[-1][1].text.rpartition(": ")[2]
        assert problem.options[problem.answer].text.removesuffix(")").endswith(last_value)
        assert 2 <= len(problem.played) <= 8


def ranks_of(cards):
    return [one.rank for one in cards]


def drop_low(cards, limit):
    cards[:] = [one for one in cards if one.rank >= limit]


def aces_high(ranks):
    ranks[:] = [{1: 14}.get(rank, rank) for rank in ranks]


MODELS = {
    "score": lambda cards: sum(5 if c.code[0] in "AK" else 2 * (c.suit == "H") for c in cards),
    "every_other": lambda cards: cards[::2],
    "plain_blacks": lambda cards: [c for c in cards if c.suit in "CS" and 1 < c.rank < 13],
    "card_before": lambda cards, target: [target, *cards][cards.index(target)],
    "sum_of_squares": lambda cards: sum(rank * rank for rank in ranks_of(cards)),
    "average_rank": lambda cards: int(sum(ranks_of(cards)) / len(cards)),
    "rank_gap": lambda cards: max(ranks_of(cards)) - min(ranks_of(cards)),
    "full_rows": lambda count, width: count // width,
    "ranks_in_order": lambda cards: sorted(ranks_of(cards)),
    "reds_first": lambda cards: sorted(cards, key=lambda one: one.color == "black"),
    "top_to_bottom": lambda cards: cards[1:] + cards[:1],
    "drop_low": drop_low,
    "aces_high": aces_high,
}


@pytest.mark.parametrize(
    ("name", "samples"),
    [("broken_condition", CONDITIONS), ("lost_result", RESULTS), ("wrong_list", LISTS)],
)
def test_the_key_mends_each_bug(name, samples):
    for problem in variants(name):
        assert_mending_meets(problem, NAMES, MODELS)
    assert_every_bug_comes_up(name, samples)


def test_the_first_three_lessons_have_a_drill_for_each_misconception_that_they_can_teach():
    lessons = "00_start_here", "01_linked_lists", "02_card_trick"
    drilled = {label for each in lessons for drill in drills_of(each) for label in drill.mistakes}
    assert set(RULES.values()) - drilled == {
        "builds a pair that is no list",
        "compares a list of pairs with another sort",
        "does not return a recursive result",
        "has a test that cannot fail",
        "keeps a loop's variable in a function",
        "never fills its memo",
        "starts a new memo in each call",
    }
