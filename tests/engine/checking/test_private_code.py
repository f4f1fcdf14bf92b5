"""An answer earns nothing through the code that checks it, in whichever package that is."""

import pytest
from helpers import run_cell

from cards.checks import Exercise
from cards.linked import cards_in


def mark(source, stops_watching=False):
    exercise = Exercise("99_example")

    @exercise.question("one", 1, forbid=[cards_in])
    def _(attempt):
        if stops_watching:
            attempt.stop_watching()
        if attempt.call(attempt.function("one")) != 1:
            attempt.fail("No.")

    return exercise.questions["one"].mark(run_cell(source, {}))


@pytest.mark.parametrize(
    ("above", "inside", "name"),
    [
        ("", "from course_engine import checking; checking.exact_types._plain", "_plain"),
        ("", "import course_engine.checking.exact_types as m; m._plain", "_plain"),
        ("import course_engine as e", "e.tutor.search._edited", "_edited"),
        ("from course_engine.checking.exact_types import plain", "plain", "plain"),
        ("", "from cards import plugin; plugin.values._plain_node", "_plain_node"),
        ("from cards.plugin.values import _plain_node", "_plain_node", "_plain_node"),
    ],
)
def test_an_answer_that_reaches_into_the_checking_is_refused(above, inside, name):
    feedback = mark(f"{above}\ndef one():\n    {inside}\n    return 1")
    assert feedback.points == 0 and f"`{name}` from the checks" in feedback.headline


def test_a_students_own_names_may_happen_to_be_the_engines():
    source = "tutor = 1\ndef _plain(n): return n\ndef one(): return _plain(tutor)"
    assert mark(source).points == 1


def test_a_check_may_stop_watching_for_forbidden_calls():
    source = "from cards.linked import cards_in\ndef one(): return 1 + len(cards_in(None))"
    assert mark(source).points == 0
    assert mark(source, stops_watching=True).points == 1
