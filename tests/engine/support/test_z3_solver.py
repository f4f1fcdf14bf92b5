"""Z3 behind CPMpy, on a machine with no OR-Tools."""

import operator
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from solvers import on_z3  # noqa: F401

from course_engine.guard import Guard, TooLong
from course_engine.support.modelling import Solvers, cp

pytestmark = pytest.mark.usefixtures("on_z3")
VARIABLES = [
    cp.intvar(*ends, name=n) for n, ends in [("a", (0, 2)), ("b|", (-1, 2)), ("c", (0, 2))]
]
COMPARISONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge


def applied(functions, *arguments):
    return st.builds(lambda f, *rest: f(*rest), st.sampled_from(functions), *arguments)


variables, numbers = st.sampled_from(VARIABLES), st.integers(-2, 4)
several = st.builds(
    lambda x, rest: [x, *rest], variables, st.lists(variables | numbers, max_size=3)
)
sums = applied([operator.add, operator.sub], variables, variables)
atoms = st.one_of(
    applied(COMPARISONS, variables, variables | numbers),
    applied(COMPARISONS, sums, numbers),
    applied([cp.AllDifferent, cp.IncreasingStrict], several),
    st.builds(
        cp.Table,
        st.tuples(variables, variables | numbers).map(list),
        st.lists(st.tuples(numbers, numbers), min_size=1, max_size=12),
    ),
)
JOINS = operator.and_, operator.or_, operator.eq, operator.ne, lambda a, b: a.implies(b)
constraints = st.recursive(
    atoms, lambda each: each.map(operator.invert) | applied(JOINS, each, each), max_leaves=4
)


def values():
    return tuple(each.value() for each in VARIABLES)


@pytest.mark.slow
@settings(max_examples=150)
@given(constraints)
def test_the_solutions_are_just_the_values_that_keep_the_constraint(constraint):
    expected = set()
    for each in product(*(range(v.lb, v.ub + 1) for v in VARIABLES)):
        for variable, value in zip(VARIABLES, each, strict=True):
            variable._value = value
        expected |= {each} if constraint.value() else set()
    found = []
    model = cp.Model(constraint, [v >= v.lb for v in VARIABLES])
    model.solveAll(display=lambda: found.append(values()))
    assert sorted(found) == sorted(expected)


def test_a_students_own_model_is_solved_and_optimized():
    x = cp.intvar(0, 10**6, shape=2)
    model = cp.Model(x[0] + 2 * x[1] == 1001, x[0] > 4, maximize=x[1])
    assert model.solve() and model.status().solver_name == "z3"
    assert (model.objective_value(), model.status().exitstatus.name) == (498, "OPTIMAL")


def test_assumptions_that_conflict_are_named():
    x = cp.intvar(0, 5)
    low, high, free = cp.boolvar(shape=3)
    solver = Solvers.get(model=cp.Model(low.implies(x < 2), high.implies(x > 3), free | (x > 0)))
    assert not solver.solve(assumptions=[free, low, high])
    assert {each.name for each in solver.get_core()} == {low.name, high.name}


def test_a_model_has_the_same_answer_whatever_was_solved_before():
    x = cp.intvar(0, 7, shape=8)
    steps = [(a, b) for a in range(8) for b in range(8) if abs(a - b) > 2]
    model = cp.Model(cp.AllDifferent(x), [cp.Table([x[n], x[n + 1]], steps) for n in range(7)])
    assert len({model.solve() and tuple(x.value()) for _ in range(8)}) == 1


def pigeons():
    """Thirty do not fit in 29 holes, and no search of this kind will ever show it."""
    return cp.Model([a != b for a, b in combinations(cp.intvar(1, 29, shape=30), 2)])


def test_a_hopeless_search_ends_at_its_time_limit():
    solver = Solvers.get(model=pigeons())
    assert not solver.solve(time_limit=0.2)
    assert solver.status().exitstatus.name == "UNKNOWN" and solver.branches


def test_a_hopeless_search_can_be_stopped():
    with Guard(0.5) as guard, pytest.raises(TooLong):
        guard.run(Solvers.get(model=pigeons()).solve)
