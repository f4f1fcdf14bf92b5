"""Reads a find-the-bug problem as a student would: from its printed code and its printed case."""

from course_engine.practice.drills import find_drill
from course_engine.practice.run_code import outcome


def problems_of(name, count=100):
    return [find_drill(name).variant(seed) for seed in range(count)]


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


def assert_every_slip_comes_up(name, samples):
    planted = {(problem.why, problem.mended) for problem in problems_of(name, 300)}
    assert len(planted) == sum(len(sample.slips) for sample in samples)


def assert_only_the_key_is_given(problem, names):
    """Running the printed code gives the key's option, and no other."""
    got = outcome(names, problem.given[0].text).text
    assert [n for n, option in enumerate(problem.options) if option.text == got] == [problem.answer]
