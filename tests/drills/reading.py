"""Reads a problem as a student would: from its printed code, case and options."""

from functools import cache

from course_engine.practice.drills import course_drills
from course_engine.practice.run_code import outcome

_DRILLS = {drill.name: drill for drill in course_drills()}


def variants(name, count=100):
    """A drill's first variants. Each is made once, for all the tests."""
    return [_variant(name, seed) for seed in range(count)]


@cache
def _variant(name, seed):
    return _DRILLS[name].variant(seed)


def right_options(problem, is_right):
    return [n for n, option in enumerate(problem.options) if is_right(option.text)]


def case_in(problem):
    return problem.given[0].text.partition("\n\nIt should give")[0]


def mended_code(problem):
    lines = list(problem.lines)
    lines[problem.line - 1] = problem.mended
    return "\n".join(lines)


def assert_mending_meets(problem, names, models):
    """The key's line mends the code, so that it does what a separate model of it does."""
    case = case_in(problem)
    wanted = outcome(names | models, case)
    assert not wanted.error
    assert outcome(names, mended_code(problem), case) == wanted
    assert outcome(names, "\n".join(problem.lines), case) != wanted


def assert_every_bug_comes_up(name, samples):
    planted = {(problem.why, problem.mended) for problem in variants(name, 300)}
    assert len(planted) == sum(len(sample.bugs) for sample in samples)


def assert_only_the_key_is_given(problem, names):
    """Running the printed code gives the key's option, and no other."""
    got = outcome(names, problem.given[0].text).text
    assert right_options(problem, got.__eq__) == [problem.answer]
