import re
import tomllib
from pathlib import Path

import pytest
from helpers import mark, model, rows, run_cell, words

from course_engine.checking.attempt import show
from course_engine.checking.exercise import Exercise
from course_engine.checking.feedback import Cause
from course_engine.errors.explain import diagnose, explain
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES, describe

HERE = Path(__file__).parent
CRASHES = tomllib.loads((HERE / "crashes.toml").read_text(encoding="utf-8"))["crashes"]
SETUP = """
import cpmpy as cp
from cards.blackhole import make_position
from cards.blackhole.model import Model
from cards.card import card, hand
from cards.linked import Node, chain
from cards.members import Member
from cards.pairs import *
from cards.trick import Trick
from cards.yukon import *
items = make_list(1, 2)
board = make_board("9C | TH")
position = make_position("3S 2S | 4S", ranks=4)
model = Model(position)
x, y = model.card_at[:2]
member = Member("Roy", "Jo")
"""
INSIDES = re.compile(
    r"0x[0-9a-f]{3}|<locals>|__main__|numpy|\bnp\.|ndarray|axis 0|CPMPy|github|"
    r"NDVarArray|Comparison|VarImpl|Operator'"
)


def insides_in(text, source):
    private = [name for name in re.findall(r"\b_[A-Za-z]\w*", text) if name not in source]
    return [*private, *(each for each in INSIDES.findall(text) if each not in source)]


def error_from(code, namespace=None):
    namespace = run_cell(SETUP, {} if namespace is None else namespace)
    with pytest.raises(FAILURES) as caught, Guard(0.05 if "while" in code else 5) as guard:
        guard.run(run_cell, code, namespace)
    return caught.value


@pytest.mark.parametrize("crash", CRASHES, ids=lambda crash: crash["says"])
def test_a_crash_is_explained_in_the_courses_words(crash):
    error = error_from(crash["code"])
    diagnose(error)  # which raises if a rule has a fault
    assert crash["says"] in explain(error)
    assert not insides_in(f"{describe(error)} {explain(error)}", crash["code"])


@pytest.mark.parametrize(
    "failure",
    [
        "noisy() + None",
        "spy.field[5]",
        "spy[0].missing",
        "[spy] + 1",
        "sorted([spy, 1])",
        "counts['new'] + list(lazy)[5]",
        "len(lazy)",
        "a, b, c = lazy",
        "waiting.pop() + None",
    ],
)
def test_explaining_runs_none_of_the_students_code_and_changes_nothing(failure):
    code = """
from collections import defaultdict
calls = []
def noisy(*_):
    calls.append(1)
    return [1]
class Spy:
    __repr__ = __getitem__ = __len__ = __iter__ = __eq__ = noisy
    field = property(noisy)
spy, counts, waiting, lazy = Spy(), defaultdict(int), [1, 2], iter(range(5))
"""
    namespace = {}
    error = error_from(code + failure, namespace)

    def state():
        lazy = namespace["lazy"].__length_hint__()
        return lazy, *(len(namespace[name]) for name in ("calls", "counts", "waiting"))

    before = state()
    diagnose(error)
    assert explain(error)
    assert state() == before


def test_a_loop_whose_test_does_change_is_not_called_stuck():
    code = "done, n = False, 0\nwhile not done:\n    n += 1\n    if n < 0:\n        done = True"
    assert diagnose(error_from(code)) == ""


def test_the_students_own_message_and_private_names_are_kept():
    error = error_from("def f():\n    raise ValueError('_top is empty')\nf()")
    assert (describe(error), explain(error)) == ("ValueError: _top is empty", "")


@pytest.mark.parametrize(
    ("body", "crash", "shown", "hidden"),
    [
        ("return null", "Guess.", ["Write `None`"], ["Guess."]),
        ("raise ValueError", "Guess.", ["Guess."], []),
        ("return null", Cause("known", "Confirmed."), ["Write `None`", "Confirmed."], []),
    ],
)
def test_a_certain_explanation_takes_the_place_of_a_checks_guess(body, crash, shown, hidden):
    exercise = Exercise("crashing")

    @exercise.question("f", 1)
    def _f(attempt):
        attempt.case("f()", crash=crash, slow="Too slow.")
        attempt.call(attempt.function("f"))

    said = words(exercise.questions["f"].mark(run_cell(f"def f():\n    {body}", {})))
    assert all(each in said for each in shown)
    assert not any(each in said for each in [*hidden, "Too slow."])


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("def push(head): pass", "calls `push` with 2 arguments, but yours takes 1"),
        ("def push(head, new_card): return push", "the function `push` itself (it was not called)"),
    ],
)
def test_a_function_that_does_not_fit_the_question_is_explained(source, says):
    assert says in words(mark("01_linked_lists", "push", source))


def test_a_method_that_was_not_called_is_shown_as_that():
    position = run_cell(SETUP, {})["position"]
    assert show(position.is_won) == "the method `is_won` itself (it was not called)"
    assert (
        show([position.is_won, len])
        == "`[<method is_won, not called>, <function len, not called>]`"
    )


@pytest.mark.parametrize("command", ["check", "hint", "progress"])
def test_a_command_without_brackets_says_how_to_run_it(command):
    assert f": {command}(" in repr(getattr(Exercise("any"), command))


@pytest.mark.parametrize("command", ["check", "hint"])
def test_an_undefined_question_is_to_be_put_in_quotes(command):
    error = error_from(f"{command}(reverse)", {command: getattr(Exercise("any"), command)})
    assert f'in quotes: `{command}("reverse")`' in explain(error)


@pytest.mark.parametrize(
    ("helper", "says"),
    [
        ("def deal_two(*_): return oops", "Your own `deal_two` raised NameError"),
        ("del deal_two", "Your own `deal_two` is not defined"),
        ("", "one of your own is unfinished"),
    ],
)
def test_a_right_answer_with_a_broken_helper_is_called_right(helper, says):
    source = f"{model('01_linked_lists', 'sort_by_rank')}\n{helper}"
    feedback = mark("01_linked_lists", "sort_by_rank", source)
    assert feedback.points == feedback.possible
    assert "This answer is right." in words(feedback)
    assert says in words(feedback)


@pytest.mark.parametrize(
    ("constraint", "says"),
    [
        ("a - b == 1 | b - a == 1", "not a valid constraint"),
        ("a + 0.5 == b", "holds `0.5`"),
        ("a % 0 == 1", "The solver cannot use one"),
        ("model.card_at[a + 100] == 1", "The solver cannot use one"),
    ],
)
def test_a_malformed_constraint_gets_no_raw_text(constraint, says):
    source = f"def no_wrapping(model):\n a, b = model.card_at[:2]\n return [{constraint}]"
    feedback = mark("09_black_hole_constraints", "no_wrapping", source)
    assert feedback.points == 0
    assert says in words(feedback)
    assert "Exception" not in words(feedback)


def _wrong_answers():
    answers = rows(HERE.parents[2] / "benchmarks/answers/beginners_tuning.jsonl")
    quick = (each for each in answers if each["question"] != "choice_from")
    return [each for each in quick if not each["right"]]


@pytest.mark.parametrize("exercise", sorted({each["exercise"] for each in _wrong_answers()}))
def test_no_feedback_on_a_beginners_answer_shows_our_insides(exercise):
    found = []
    for answer in (each for each in _wrong_answers() if each["exercise"] == exercise):
        try:
            said = words(mark(exercise, answer["question"], answer["source"], "solutions"))
        except Exception as error:  # the answer's own cell failed
            said = f"{describe(error)} {explain(error)}"
        found += [(answer["source"], each) for each in insides_in(said, answer["source"])]
    assert not found
