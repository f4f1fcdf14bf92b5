import pytest

from cards.blackhole import make_position
from cards.blackhole.model import Model
from cards.checks._black_hole_constraints.writing import as_python

import cpmpy as cp


@pytest.mark.parametrize(
    "typed",
    [
        "step_of[1] == step_of[3] + 1",
        "(step_of[1] - step_of[2] == 1) | (step_of[2] < 3)",
        "abs((card_at[1] % 4) - (card_at[0] % 4)) == 1",
        "~(step_of[3] < step_of[1])",
        "((step_of[1] < step_of[2]) & (card_at[0] != 2)).implies(step_of[1] > 0)",
        "step_of[card_at[2]] == 2",
        "(card_at[1] == 2) == (step_of[2] == 1)",
        "cp.Table([card_at[0], card_at[1]], [[0, 1], [1, 0]])",
        "cp.AllDifferent(step_of[1], step_of[2])",
    ],
)
def test_a_constraint_is_shown_as_it_is_typed(typed):
    model = Model(make_position("3S 2S | 4S", ranks=4))
    assert as_python(eval(typed, {"cp": cp, **vars(model)})) == typed
