"""What every check shares."""

from contextlib import suppress

import pytest
from helpers import mark, model, namespace_of, run_cell, words
from IPython.utils.capture import capture_output

from cards.checks import Code, Exercise
from course_engine.checking.attempt import CheckStopped
from course_engine.checking.exercise import NotYet, exercise_called
from course_engine.checking.feedback import FailureReason, Status

LISTS = "01_linked_lists"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", "did not finish"),
        ("while True:\n  try: print('x' * 999)\n  except Exception: pass", "did not finish"),
        ("input()", "nobody is there to type"),
        ("raise SystemExit", "SystemExit"),
        ("return type('Odd', (), {'__ne__': lambda *_: 1 / 0})()", "but you returned"),
    ],
)
def test_a_check_always_comes_back(body, message):
    feedback = mark(LISTS, "length", f"def length(head):\n {body}")
    assert message in words(feedback)
    assert (feedback.reason == FailureReason.OUT_OF_TIME) == body.startswith("while")


def test_feedback_quotes_the_students_line_and_none_of_ours():
    text = words(mark(LISTS, "length", "def length(head):\n    return head.next.next.card"))
    assert "in length, line 2: return head.next.next.card" in text
    assert ".py" not in text


def test_a_memorised_table_fails_on_another_seed():
    namespace, exercise = namespace_of("03_trick_proof"), exercise_called("03_trick_proof")
    run_cell("real, seen = widest, {}\nwidest = lambda *a: seen.setdefault(a, real(*a))", namespace)
    assert exercise.questions["widest"].mark(namespace).status == "right"
    run_cell("widest = lambda *a: seen.get(a)", namespace)
    assert exercise.questions["widest"].mark(namespace).status == "right"
    assert exercise.questions["widest"].mark(namespace, seed=5).points == 0


def test_a_supplied_helper_is_only_lent_and_the_students_own_may_differ():
    namespace = namespace_of(LISTS)
    extended = model(LISTS, "deal_two", "(head)", "(head, extra)")
    run_cell(extended + "\n" + model(LISTS, "sort_by_rank", "two(head)", "two(head, 1)"), namespace)
    own = namespace["deal_two"]
    assert exercise_called(LISTS).questions["sort_by_rank"].mark(namespace).status == "right"
    assert namespace["deal_two"] is own


def test_a_pass_that_needed_a_lent_helper_says_so():
    assert "lent you" in words(mark(LISTS, "sort_by_rank", model(LISTS, "sort_by_rank")))
    assert "lent you" not in words(mark(LISTS, "sort_by_rank", folder="solutions"))


def test_a_students_text_stays_text():
    feedback = mark(LISTS, "length", "def length(h): print('<img src=x>\\x1b[2J'); return '<b>'")
    html = feedback.panel._repr_html_()
    assert "&lt;img src=x&gt;" in html and "&lt;b&gt;" in html
    assert "\x1b" not in repr(feedback.panel)


def shown(source, namespace):
    with capture_output() as captured:
        run_cell(source, namespace)
    return captured.stdout + "".join(output.data["text/plain"] for output in captured.outputs)


def test_check_hint_and_progress_as_a_student_calls_them():
    exercise = Exercise("99_example")
    exercise.written("why", 2)

    @exercise.question("two", 3, hints=["Even.", "Small."])
    def _(attempt):
        if attempt.get("two") != 2:
            attempt.fail("Not two.", Code("2"))

    namespace = {"exercise": exercise}
    with pytest.raises(NotYet, match="`two` is not defined"):
        shown("exercise.check('two')", namespace)
    with pytest.raises(ValueError, match="no question 'too' here: try two"):
        shown("exercise.check('too')", namespace)
    assert "3 of 3 points" in shown("two = 2; exercise.check('two')", namespace)
    assert "3 of 3 automatic points" in shown("exercise.progress()", namespace)
    hints = [shown("exercise.hint('two')", namespace) for _ in range(3)]
    assert ["Small." in text for text in hints] == [False, True, True]
    with pytest.raises(ValueError, match="already has"):
        exercise.written("two", 1)


def test_a_hint_that_is_not_in_a_list_is_refused():
    with pytest.raises(ValueError, match="why: hints is a list of strings"):
        Exercise("99_example").written("why", 2, hints="Think of the tail.")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return later(head)", FailureReason.UNDEFINED_NAME),
        ("return 'did not finish'", FailureReason.NONE),
        ("return 'NameError'", FailureReason.NONE),
    ],
)
def test_a_reason_comes_from_what_happened_and_not_from_the_words(body, reason):
    assert mark(LISTS, "length", f"def length(head):\n {body}").reason == reason


def test_running_out_of_time_is_a_reason_even_if_the_check_goes_on():
    exercise = Exercise("99_example")

    @exercise.question("spin", 2, seconds=0.1)
    def _(attempt):
        with suppress(CheckStopped):
            attempt.call(attempt.function("spin"))
        attempt.fail("Too few.")

    feedback = exercise.questions["spin"].mark(run_cell("def spin():\n while True: pass", {}))
    assert (feedback.status, feedback.reason) == (Status.WRONG, FailureReason.OUT_OF_TIME)


@pytest.mark.parametrize("name", ["objection_to", "faults_in"])
def test_the_referees_records_cannot_be_borrowed_either(name):
    source = (
        f"from cards.yukon.referee import {name}\ndef is_won(b): return list({name}(b, (1, 2)))"
    )
    assert "earns nothing" in words(mark("04_yukon_boards", "is_won", source))
