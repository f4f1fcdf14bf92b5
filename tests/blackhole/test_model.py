from itertools import combinations

import pytest
from helpers import DATA, rows
from verifier import expect_verdict

from cards.blackhole import deal, make_position, small_deal
from cards.blackhole.model import CASES, RULES, Model, solve_by_constraints
from cards.checks._cases.black_hole_search import lines

pytestmark = pytest.mark.slow


def test_the_model_agrees_with_the_search_on_real_deals():
    for row in rows(DATA / "black_hole_deals.jsonl")[:3]:
        position = deal(row["deal"])
        expect_verdict(position, row, solve_by_constraints(position, seconds=600))
    assert solve_by_constraints(deal(2), seconds=1e-6).status == "unknown"


@pytest.mark.parametrize("ranks", [5, pytest.param(8, marks=pytest.mark.full)])
def test_the_model_has_just_the_wins_and_the_cases_never_lose_the_last(ranks):
    removing = set()
    for position in [small_deal(n, ranks, 2) for n in range(90)]:
        model = Model(position)
        if (count := lines(position)[1]) > 300:
            continue
        rules = model.constraints()
        assert len(model.solutions(rules)) == count
        assert bool(model.solutions(rules + model.constraints(CASES))) == bool(count)
        for letter in set(CASES) - removing:
            if len(model.solutions(rules + model.constraints([letter]))) < count:
                removing.add(letter)
    assert removing == set(CASES)


@pytest.mark.parametrize(("number", "ranks"), [(130, 5), (184, 5), (23, 8), (36, 8)])
def test_deals_that_a_presolved_inverse_constraint_loses_are_won(number, ranks):
    model = Model(small_deal(number, ranks, 2))
    assert model._solver(model.constraints()).solve(cp_model_presolve=True)


def test_all_different_is_redundant_and_channelling_is_not():
    model = Model(make_position("2S 4S | 3S", ranks=4))
    extra = {
        (set(RULES) - set(parts)).pop()
        for parts in combinations(RULES, 4)
        if model.solutions(model.constraints(parts)) != model.solutions(model.constraints())
    }
    assert "all_different" not in extra and "channelling" in extra
