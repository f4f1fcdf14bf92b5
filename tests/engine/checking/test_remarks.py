"""The one remark that a right answer may get."""

import contextlib
import io

import pytest
from helpers import NAMES, namespace_of, run_cell

from course_engine.checking import remarks
from course_engine.checking.exercise import Exercise, exercise_called
from course_engine.checking.feedback import Status
from course_engine.checking.remarks import remark_on

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")
exercise = Exercise("99_remarks")


@exercise.question("double", 1)
def _double(attempt):
    if attempt.call(attempt.function("double"), 2) != 4:
        attempt.fail("Not four.")


@exercise.question("greet", 1)
def _greet(attempt):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        attempt.get("greet")("Jo")
    if "Jo" not in printed.getvalue():
        attempt.fail("Nothing was said.")


def said(*cells, name="double"):
    namespace = {}
    for cell in cells:
        run_cell(cell, namespace)
    question = exercise.questions[name]
    before = question.mark(namespace)
    remark = remark_on(question, namespace)
    assert before.status == Status.RIGHT and question.mark(namespace) == before
    return " ".join(repr(remark).split()) if remark else ""


def double(*lines):
    return "\n ".join(["def double(n):", *lines])


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["print(n)", "print(n)", "return 2 * n"], "Line 2 prints"),
        (["if n:", " print(n)", "return 2 * n"], "Line 3 prints"),
        (["try: return 2 * n", "except: return 0"], "Line 3 catches every"),
        (["try: return 2 * n", "except (KeyError, Exception) as e: pass"], "Line 3 catches every"),
        (["return 2 * n", "raise NotImplementedError"], "Line 3 only marked the place"),
        (["return 2 * n", "print(n)"], "Line 3 can never run, because it comes straight after a"),
        (["if n: return 4", "else: return 0", "n = 1"], "Line 4 can never run, because no branch"),
        (["for _ in 'a':", " break", " n = 0", "return 4"], "after a `break`"),
        (["assert (n < 0, 'oops')", "return 4"], "Line 2 can never fail"),
        (["n == 3", "return 4"], "Line 2 compares two things"),
        (["print(n)", "try: return 2 * n", "except: return 0"], "Line 4 catches every"),
    ],
)
def test_one_remark_names_its_line_and_costs_nothing(lines, words):
    text = said(double(*lines))
    assert words in text and "costs no points" in text and text.count("Line ") == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["try: return 2 * n", "except TypeError: print('not a number')"],
        ["try: return 2 * n", "except Exception: raise ValueError(n)"],
        ["try: return 2 * n", "except Exception as error: print(error)"],
        ["import traceback", "try: return 2 * n", "except: traceback.print_exc()"],
        ["try: n == 3", "except TypeError: return 0", "return 4"],
        ["if n: return 4", "return 0"],
        ["if n: return 4", "elif n < 0: return 0", "return 1"],
        ["return 4", "'''an old version'''"],
        ["def nothing():", " return", " yield", "return 4"],
        ["assert (n > 0), 'oops'", "return 4"],
        ["if DEBUG: print(n)", "return 4\nDEBUG = False"],
        ["return 4\nprint(double(3))"],
        ["show(n)", "return 4\ndef show(n): print(n)"],
        ["print(n)", "return 4\ndef print(n): pass"],
    ],
)
def test_nothing_is_said_of_code_that_may_be_meant(lines):
    assert said(double(*lines)) == ""


def test_a_print_is_left_alone_where_it_is_the_job():
    assert said("def greet(name):\n print('Hi', name)\n return name", name="greet") == ""


def test_a_helper_in_another_cell_is_named():
    text = said("def twice(n):\n print(n)\n return n + n", double("return twice(n)"))
    assert "Line 2 of the cell that defines `twice` prints" in text


def test_a_failure_of_ours_cannot_spoil_a_pass(monkeypatch):
    monkeypatch.setattr(remarks, "_dead_code", lambda tree: 1 / 0)
    assert said(double("print(n)", "return 4")) == ""


@pytest.mark.parametrize("name", NAMES)
def test_no_model_answer_gets_a_remark(name):
    namespace = namespace_of(name)
    questions = [each for each in exercise_called(name).questions.values() if each.check]
    assert [each.id for each in questions if remark_on(each, namespace)] == []
