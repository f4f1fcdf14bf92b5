"""The keys of lesson 03's drills, confirmed by dealing real cards, with no formula."""

import re
from functools import cache
from itertools import chain

import pytest
from drills.reading import right_options, variants

from cards.deck import full_deck
from cards.layout import Layout
from cards.practice.drills._trick_proof.layouts import LAYOUTS, MEDIUM, is_at_an_end
from cards.trick import Trick
from cards.views._trick.positions import draw_open_round
from course_engine.practice.drills import find_drill


def numbers(text):
    return [*map(int, re.findall(r"\d+", text))]


def shape_in(text):
    return tuple(map(int, re.search(r"c = (\d+), r = (\d+), k = (\d+)", text).groups()))


@cache
def dealt(p, c, r, k):
    columns = [list(range(first, c * r, c)) for first in range(c)]
    chosen = columns.pop(p % c)
    return [*chain(*columns[:k], chosen, *columns[k:])].index(p)


def after(rounds, shape, start=None):
    places = set(start or range(shape[0] * shape[1]))
    for _ in range(rounds):
        places = {dealt(p, *shape) for p in places}
    return sorted(places)


def works(shape):
    return len(after(12, shape)) == 1


def test_the_card_goes_where_a_real_trick_takes_it():
    for problem in variants("place_after_a_round"):
        size, c, _, k, p = numbers(problem.ask)
        cards = list(full_deck())[:size]
        trick = Trick(cards, c)
        trick.deal()
        trick.gather(p % c, k)
        place = f"Place {trick.deck().index(cards[p])}"
        assert right_options(problem, place.__eq__) == [problem.answer]


def test_the_ends_are_those_of_every_candidate():
    for problem in variants("follow_the_ends"):
        low, high = numbers(problem.ask)[-2:]
        for rounds, step in enumerate(problem.steps, 1):
            places = after(rounds, shape_in(problem.ask), range(low, high + 1))
            assert set(step.right) == {str(places[0]), str(places[-1])}


def test_a_round_that_is_being_worked_out_shows_only_what_has_been_found():
    layout = Layout(3, 7, 1)
    move = {p: layout.next_position(p) for p in range(4, 16)}
    assert draw_open_round(layout, move, []).text == "Before: 4 to 15\nAfter: ?"
    assert "After: 12, ?" in draw_open_round(layout, move, [15]).text


def test_just_one_layout_is_the_odd_one_out():
    for problem in variants("odd_layout_out"):
        wanted = problem.ask.endswith("works. Which?")
        found = right_options(problem, lambda text, wanted=wanted: works(shape_in(text)) == wanted)
        assert found == [problem.answer]
    count = sum(not is_at_an_end(layout) for layout in MEDIUM)
    assert f"only {count} variants" in find_drill("odd_layout_out").generate.__doc__


def test_the_fixed_points_are_where_real_cards_end():
    for problem in variants("fixed_points"):
        assert numbers(problem.written) == after(12, shape_in(problem.ask))


def test_no_drill_uses_the_layout_of_the_first_exercise():
    assert Layout(5, 11, 3) not in LAYOUTS


def meets(condition, c, r, k):
    """Read a claim's condition as Python."""
    for words, code in [
        (r"k and r are both even", "k % 2 == r % 2 == 0"),
        (r"(.+) does not divide (.+)", r"(\2) % (\1) != 0"),
        (r"(.+) divides (.+)", r"(\2) % (\1) == 0"),
        (r"is 0 or (.+)", r"in (0, \1)"),
        ("is odd", "% 2 == 1"),
        ("is even", "% 2 == 0"),
        ("is at most", "<="),
        ("is at least", ">="),
        ("is less than", "<"),
        (" is ", " == "),
        ("−", "-"),
    ]:
        condition = re.sub(words, code, condition)
    return eval(condition, {"c": c, "r": r, "k": k, "kr": k * r})


def test_just_one_layout_refutes_the_claim():
    outcomes = {
        "the layout works": works,
        "the layout fails": lambda shape: not works(shape),
        "two rounds leave just one place": lambda shape: len(after(2, shape)) == 1,
    }
    for problem in variants("counterexample"):
        condition, outcome = re.search(r"“If (.*), then (.*)\.”", problem.ask).groups()
        shapes = [shape_in(option.text) for option in problem.options]
        refuting = [s for s in shapes if meets(condition, *s) and not outcomes[outcome](s)]
        assert refuting == [shapes[problem.answer]]


def truth_of(line, shape):
    """Whether a step of a proof is true of real cards."""
    c, r, k = shape
    line = re.sub(r"(\d+)r\b", lambda m: str(int(m[1]) * r), line)
    line = re.sub(r"\br\b", str(r), line)
    line = re.sub(r"(\d+) ([−+]) 1\b", lambda m: str(int(m[1]) + (1 if m[2] == "+" else -1)), line)
    said = numbers(line)

    def ends(rounds):
        return [after(rounds, shape)[0], after(rounds, shape)[-1]]

    rows = len({p // c for p in after(2, shape)})
    readings = {
        "candidates start as": lambda: said == [c * r, *ends(0)],
        "A round takes": lambda: all(
            said[0] + p // said[1] == dealt(p, *shape) for p in range(c * r)
        ),
        "after one round": lambda: said == ends(1),
        "After two rounds": lambda: said == ends(2),
        "lie in": lambda: said == [len(after(2, shape))] and rows == 1 + ("two rows" in line),
        "layout fails": lambda: not works(shape),
        "that sum": lambda: k * r + said[0] // c == said[1],
        "both places": lambda: max(said[1:]) < c * r == said[0],
        "At the two ends": lambda: said == [c, 0, (c * r - 1) // c],
        "number of candidates": lambda: said == [len(after(1, shape))],
    }
    (reading,) = (test for words, test in readings.items() if words in line)
    return reading()


@pytest.mark.parametrize("seed", [0, 1])
def test_a_proof_is_true_until_its_slip(seed):
    for problem in map(find_drill("first_false_step").variant, range(100 * seed, 100 * seed + 100)):
        if general := re.search(r"c = (\d+) and k = (\d+)", problem.ask):
            shape = int(general[1]), 7 + seed, int(general[2])
        else:
            shape = shape_in(problem.ask)
        truths = [truth_of(line, shape) for line in problem.lines[: problem.line]]
        assert truths == [True] * (problem.line - 1) + [False]
