"""Each check passes right answers within a student's limits, and tells wrong ones why."""

import base64
import importlib
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from helpers import NAMES, Endless, mark, namespace_of, words

from course_engine.checking.exercise import exercise_called

ANSWERS = {name: importlib.import_module("answers." + name.partition("_")[2]) for name in NAMES}


def pace(question):
    """Return the marks for a question's tests: two of them play whole games, and are slow."""
    return [pytest.mark.slow] if question in ("choice_from", "test_winning_game") else []


CHECKED = [
    pytest.param(name, question.id, marks=pace(question.id))
    for name in NAMES
    for question in exercise_called(name).questions.values()
    if question.check
]


def cases(kind):
    return [
        pytest.param(name, *case, id=f"{name[:2]}-{case[0]}-{number}", marks=pace(case[0]))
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
    patient = not isinstance(code, Endless)
    feedback = mark(name, question, code, patient=patient)
    assert message in words(feedback)
    assert feedback.points == points
    for data in re.findall(r"base64,([^\"]+)", feedback.panel._repr_html_()):
        assert ElementTree.fromstring(base64.b64decode(data)).tag.endswith("svg")
    if feedback.status != "stopped" and question != "choice_from":  # marks must not hang on luck
        assert mark(name, question, code, seed=99, patient=patient).points == points
    if "Try it in a new cell:" in feedback.parts:  # that line may use only what the notebook has
        line = feedback.parts[-1].text
        used = set(compile(line, "retry", "exec").co_names) - {"ValueError", "str"}
        local = sum(re.findall(r"(\w+) = |\.(\w+)", line), ())
        assert used <= {*namespace_of(name, "exercises"), *local}
