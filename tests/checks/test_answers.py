import base64
import importlib
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from helpers import NAMES, mark, model, namespace_of, run_cell, words
from IPython.utils.capture import capture_output

from cards.checks import Code, Exercise
from cards.checks._kit.exercise import NotYet, exercise_called

ANSWERS = {name: importlib.import_module(f"answers.{name[3:]}") for name in NAMES}
CHECKED = [
    (name, question.id)
    for name in NAMES
    for question in exercise_called(name).questions.values()
    if question.check
]
LISTS = "01_linked_lists"


def cases(kind):
    return [
        pytest.param(name, *case, id=f"{name[:2]}-{case[0]}-{number}")
        for name, module in ANSWERS.items()
        for number, case in enumerate(getattr(module, kind))
    ]


@pytest.mark.parametrize(("name", "question"), CHECKED)
def test_the_model_answer_passes_and_a_blank_is_not_attempted(name, question):
    feedback = mark(name, question, folder="solutions", seed=1)
    assert feedback.points == feedback.possible, words(feedback)
    blank = mark(name, question)
    assert (blank.points, blank.headline) == (0, "Not attempted yet.")


@pytest.mark.parametrize(("name", "question"), CHECKED)
def test_each_check_has_hints_three_wrong_answers_and_another_right_one(name, question):
    assert len(exercise_called(name).questions[question].hints) >= 2
    assert Counter(case[0] for case in ANSWERS[name].WRONG)[question] >= 3
    assert question in {case[0] for case in ANSWERS[name].RIGHT}


@pytest.mark.parametrize(("name", "question", "code"), cases("RIGHT"))
def test_a_right_answer_passes_with_the_earlier_ones_left_blank(name, question, code):
    feedback = mark(name, question, code)
    assert feedback.status == "right", words(feedback)


@pytest.mark.parametrize(("name", "question", "code", "points", "message"), cases("WRONG"))
def test_a_wrong_answer_is_told_why(name, question, code, points, message):
    feedback = mark(name, question, code)
    assert message in words(feedback)
    assert feedback.points == points
    for data in re.findall(r"base64,([^\"]+)", feedback.panel._repr_html_()):
        assert ElementTree.fromstring(base64.b64decode(data)).tag.endswith("svg")
    if feedback.status != "stopped" and question != "choice_from":  # marks must not hang on luck
        assert mark(name, question, code, seed=99).points == points
    if "Try it in a new cell:" in feedback.parts:  # that line may use only what the notebook has
        line = feedback.parts[-1].text
        used = set(compile(line, "retry", "exec").co_names) - {"ValueError", "str"}
        local = sum(re.findall(r"(\w+) = |\.(\w+)", line), ())
        assert used <= {*namespace_of(name, "exercises"), *local}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", "did not finish"),
        ("while True:\n  try: print('x' * 999)\n  except Exception: pass", "did not finish"),
        ("input()", "nobody is there to type"),
        ("raise SystemExit", "SystemExit"),
        ("return type('Odd', (), {'__ne__': lambda *_: 1 / 0})()", "could not make sense"),
    ],
)
def test_a_check_always_comes_back(body, message):
    assert message in words(mark(LISTS, "length", f"def length(head):\n {body}"))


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
