"""The keys of the drills on constraints, confirmed with the real CPMpy from what is shown."""

import re
import subprocess
import sys
from itertools import permutations
from random import Random

import pytest
from drills.reading import variants

from cards.blackhole import make_position, small_deal
from cards.blackhole.model import Model
from cards.card import card, hand
from cards.practice.drills._black_hole_constraints.demands import DEMANDS
from cards.practice.drills._black_hole_constraints.evaluating import holds, values
from cards.practice.drills._black_hole_constraints.loose_models import PARTS

import cpmpy as cp
from cpmpy.exceptions import CPMpyException

MODEL = Model(small_deal(2, ranks=5, suits=2))


def cards_in(text):
    return hand(" ".join(re.findall(r"\w+[♠♥♣♦]", text)))


def deal_in(text):
    return make_position(re.search(r"stacks (.*?) \(", text)[1], ranks=5)


def names_in(model):
    return {"cp": cp, "card": card, "model": model, "steps": range(model.size)} | {
        "card_at": model.card_at,
        "step_of": model.step_of,
        "allowed": model.neighbours(),
    }


def assign(variables, numbers):
    for variable, number in zip(variables, numbers, strict=True):
        variable._value = number  # as a solver would


def keeps(cards, constraint, model=MODEL):
    numbers = [*map(model.number, cards)]
    assign(model.card_at, numbers)
    assign(model.step_of, map(numbers.index, range(model.size)))
    return bool(constraint.value())


def test_the_drills_load_no_solver():
    code = """
import sys
from cards.practice.drills.black_hole_constraints import drill
[each.variant(0) for each in drill.all]
assert not {"cpmpy", "ortools", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_pythons_logic_is_refused_and_not_misjudged():
    with pytest.raises(TypeError, match="do not work on a constraint"):
        holds("(y[0] < y[1]) and (y[1] < y[0])", {"y": values([0, 1])})


def test_the_constraints_to_mark_are_those_that_cpmpy_finds_broken():
    for problem in variants("broken_constraints"):
        play = cards_in(problem.given[0].text)
        assert (
            f"number: {' '.join(str(MODEL.number(one)) for one in play)}" in problem.given[0].text
        )
        lines = [line.split("  ") for line in problem.steps[0].draw().text.split("\n")]
        broken = [n for n, code in lines if not keeps(play, eval(code, names_in(MODEL)))]
        assert problem.written == ", ".join(broken)


# Each demand in plain Python, in their order. `at` gives a card's step, and `on` a step's card.
MEANINGS = [
    "at(A) < at(B)",
    "at(A) == s",
    "at(A) != s",
    "at(A) < at(B) < at(C)",
    "on(s) in (A, B)",
    "max(at(A), at(B)) > at(C)",
    "abs(at(A) - at(B)) - 1 >= 2",
    "on(-2) == A",
    "at(A) != s or at(B) == t",
    "at(A) > at(B) or at(C) < at(B)",
    "[at(A) == s, at(B) == t].count(True) != 1",
    "on(s).name.startswith(R)",
    "U in on(s).name",
    "(on(s), on(t)) in [(A, B), (B, C)]",
    "abs(on(s).rank - on(t).rank) == 2",
]


@pytest.mark.parametrize(
    ("demand", "meaning"), [*zip(DEMANDS, MEANINGS, strict=True)], ids=MEANINGS
)
def test_a_demand_says_what_its_words_do_and_none_of_its_faults_does(demand, meaning):
    gaps = dict(zip("ABC", hand("2S 4H 3H"), strict=True))
    gaps |= {name.lower(): MODEL.number(one) for name, one in gaps.items()}
    gaps |= {"s": 3, "t": 5, "r": 2, "rank": 3, "R": "three", "u": 1, "U": "heart"}
    rng = Random(0)
    plays = [rng.sample([*map(MODEL.card, range(10))], 10) for _ in range(400)]
    wanted = [eval(meaning, gaps | {"at": play.index, "on": play.__getitem__}) for play in plays]

    def verdicts(code):
        constraint = eval(code.format(**gaps), names_in(MODEL))
        return [keeps(play, constraint) for play in plays]

    assert verdicts(demand.code) == wanted
    for fault in demand.faults:
        try:
            assert verdicts(fault.code) != wanted
        except (CPMpyException, ValueError, IndexError, AttributeError):
            assert not fault.is_a_constraint


def line_for(wish):
    """Read a demand's words back, and write its line."""
    for demand in DEMANDS:
        if found := re.fullmatch(re.sub(r"\{\w\}", r"(\\S+)", demand.says), wish):
            gaps = dict(zip(re.findall(r"\{(\w)\}", demand.says), found.groups(), strict=True))
            gaps |= {n.lower(): card(gaps[n]).name.split()[0] for n in "ABC" if n in gaps}
            if word := gaps.get("R"):
                ranks = ["ace", "two", "three", "four", "five"]
                if word not in ranks:
                    continue  # it is a suit
                gaps["r"] = ranks.index(word)
            return f"extra += [{demand.code.format(u=int(gaps.get('U') == 'heart'), **gaps)}]"
    raise AssertionError(f"no demand says that {wish}")


def test_the_faulty_line_alone_is_miswritten_and_its_example_shows_it():
    for problem in variants("bug_in_model"):
        wanted = [*map(line_for, re.findall(r"should say that (.*)\.", problem.ask))]
        assert [n + 1 for n in range(5) if problem.lines[n] != wanted[n]] == [problem.line]
        assert problem.mended == wanted[problem.line - 1]
        for words, picture in problem.played:
            names = names_in(MODEL)
            lines = [problem.given[0].text, problem.mended, problem.lines[problem.line - 1]]
            exec("\n".join(lines), names)
            verdicts = [keeps(cards_in(picture.text), each) for each in names["extra"]]
            assert verdicts == ["forbids" in words, "allows" in words]


def test_the_view_that_is_filled_in_satisfies_channelling():
    models = {8: Model(small_deal(1, 4, 2)), 9: Model(small_deal(1, 3, 3))}
    channelling = {size: cp.all(model.channelling()) for size, model in models.items()}
    for problem in variants("fill_other_view"):
        shown = problem.steps[0].draw().text
        if "Work out" in problem.ask:
            play = cards_in(shown)
            steps = [0, *map(int, problem.written.split("; "))]
        else:
            play = hand(f"AS {problem.written}")
            steps = [*map(int, re.search("step_of: (.*)", shown)[1].split())]
        model = models[len(play)]
        assign(model.card_at, map(model.number, play))
        assign(model.step_of, steps)
        assert channelling[len(play)].value()


@pytest.mark.slow
def test_the_solver_can_give_the_right_play_and_no_other():
    for problem in variants("let_through", 30):
        model = Model(deal_in(problem.given[0].text))
        names = names_in(model)
        exec(problem.given[1].text, names)
        constraints = [each for part in PARTS for each in names.get(part, [])]
        rows = [[*map(model.number, cards_in(option.text))] for option in problem.options]
        right = rows.pop(problem.answer)
        assert model.solve([*constraints, cp.Table(model.card_at, [right])]).status == "solved"
        assert model.solve([*constraints, cp.Table(model.card_at, rows)]).status == "unsolvable"


def is_win(position, cards):
    for one in cards:
        after = {position.after(n).hole: position.after(n) for n in position.playable()}
        if one not in after:
            return False
        position = after[one]
    return position.is_won()


def test_twins_can_be_exchanged_just_when_that_still_wins():
    for problem in variants("exchange_twins"):
        deal = deal_in(problem.given[0].text)
        win = cards_in(problem.given[1].text)[1:]
        assert is_win(deal, win)
        for rank in range(2, 6):
            twins = iter([one for one in win if one.rank == rank][::-1])
            other = [next(twins) if one.rank == rank else one for one in win]
            assert is_win(deal, other) == (str(rank) in problem.steps[0].right)


def test_only_the_safe_rule_forbids_nothing_that_an_exchange_cannot_replace():
    def in_stack_order(steps):
        return steps[0] < steps[1] < steps[2] and steps[3] < steps[4] < steps[5]

    y = cp.intvar(0, 5, shape=6)
    orders = list(filter(in_stack_order, permutations(range(6))))
    for problem in variants("safe_rule"):
        cards = cards_in(problem.given[0].text)
        names = {name: n for n, name in enumerate(re.findall(r"\((\w)\)", problem.given[0].text))}
        one, other = map(cards.index, cards_in(problem.ask))
        for index, option in enumerate(problem.options):
            rule = eval(option.text, names | {"y": y})
            forbidden = [list(steps) for steps in orders if assign(y, steps) or not rule.value()]
            for steps in forbidden:
                steps[one], steps[other] = steps[other], steps[one]
            assert forbidden
            assert all(map(in_stack_order, forbidden)) == (index == problem.answer)


def test_a_slide_has_a_short_caption():
    for name in "let_through", "safe_rule":
        for problem in variants(name, 40):
            assert len(problem.played) == 4
            assert max(len(words) for words, _ in problem.played) < 80
