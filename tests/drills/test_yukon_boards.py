"""The keys of lesson 4's drills, each found another way from what the student is shown."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from drills.reading import mended_code, right_options, variants
from drills.yukon_reading import board_in, check_slides, run_shown

from cards.card import card, hand
from cards.checks.yukon_boards import other_representation
from cards.pairs import list_from
from cards.practice.drills._yukon_pairs import NumberedPairs
from cards.yukon import make_board, opening_board
from cards.yukon.boards import stacks_of

# Scheme's lists, as nested tuples.
TUPLES = {
    "NIL": (),
    "cons": lambda first, rest: (first, rest),
    "car": lambda pair: pair[0],
    "cdr": lambda pair: pair[1],
    "is_null": lambda items: items == (),
    "append": lambda a, b: (a[0], TUPLES["append"](a[1], b)) if a else b,
    "list_from": lambda items: (items[0], TUPLES["list_from"](items[1:])) if items else (),
}


def printed(thing):
    if not isinstance(thing, tuple):
        return repr(thing)
    words = []
    while isinstance(thing, tuple) and thing:
        words.append(printed(thing[0]))
        thing = thing[1]
    return f"({' '.join(words + ([] if thing == () else ['.', repr(thing)]))})"


@pytest.mark.parametrize("name", ["join_two_lists", "predict_a_recursion"])
def test_the_code_gives_the_right_option_when_pairs_are_tuples(name):
    for problem in variants(name):
        value = printed(run_shown(problem.given[0].text, **TUPLES))
        assert right_options(problem, value.__eq__) == [problem.answer]
        assert value in problem.played[-1][1].text


def test_the_calls_lead_through_the_pairs_as_the_picture_describes_them():
    for problem in variants("follow_car_and_cdr"):
        text = problem.steps[0].draw().text
        found = re.findall(r"pair (\d+): car is (?:pair |the )?(\S+), cdr is (?:pair )?(\S+)", text)
        halves = {number: {"car": first, "cdr": second} for number, first, second in found}
        route = ["1"]
        for call in reversed(re.findall(r"(c[ad]r)\(", problem.ask)):
            route.append(halves[route[-1]][call])
        assert problem.written == "; ".join(route[1:])


def test_a_pairs_button_lies_on_its_boxes():
    drawing = NumberedPairs(a=list_from(hand("AS 2S")), longer=list_from(hand("3S")))
    root = ElementTree.fromstring(drawing.draw(buttons=type(card("AS"))).svg)
    buttons = {each.get("data-action"): each[0] for each in root.iterfind(".//*[@data-action]")}
    assert [*buttons] == ["AS", "2S", "3S"]
    for code, area in buttons.items():
        corner = f"translate({float(area.get('x')):.1f} {float(area.get('y')):.1f})"
        assert "".join(root.find(f".//*[@transform='{corner}']").itertext()) == repr(card(code))


def test_the_selectors_give_the_right_option_on_the_board_that_is_drawn():
    for problem in variants("ask_the_selectors"):
        stacks = stacks_of(board_in(problem.given[0]))
        selectors = {
            name: lambda board, number, side=side: TUPLES["list_from"]([*board[number - 1][side]])
            for side, name in enumerate(["face_down", "face_up"])
        }
        expression = re.search(r"What is `(.*?)`", problem.ask)[1]
        value = printed(run_shown(expression, board=stacks, **TUPLES, **selectors))
        assert right_options(problem, value.__eq__) == [problem.answer]


JOBS = {
    "count_of": lambda color, cards: sum(one.color == color for one in cards),
    "without": lambda suit, cards: list_from(one for one in cards if one.suit != suit),
    "every_other": lambda cards: list_from([*cards][::2]),
    "highest": lambda cards: max(cards, key=lambda one: one.rank),
    "ranks_rise": lambda cards: all(a.rank < b.rank for a, b in pairwise(cards)),
}


def test_a_recursion_does_its_job_only_when_mended():
    for problem in variants("mend_a_recursion"):
        call = problem.given[0].text.split("\n")[0]
        wanted = repr(run_shown(call, **JOBS))
        assert repr(run_shown(f"{mended_code(problem)}\n{call}")) == wanted
        assert repr(run_shown("\n".join([*problem.lines, call]))) != wanted


def test_code_under_the_barrier_works_on_a_full_board_and_only_mended_code_on_any():
    full = opening_board(1)
    small = other_representation(make_board("<3S> 9S 4S | 2H 5H", home="2S AH"))
    for problem in variants("stay_above_the_barrier"):
        call = problem.given[1].text.split("\n")[0]
        faulty = "\n".join([*problem.lines, call])
        sound = f"{mended_code(problem)}\n{call}"
        assert run_shown(faulty, board=full) == run_shown(sound, board=full)
        assert isinstance(run_shown(faulty, board=small), TypeError | ValueError)
        assert not isinstance(run_shown(sound, board=small), Exception)


def test_slides_are_few_and_their_captions_short():
    check_slides("04_yukon_boards")
