"""Exercise 9 on a machine that cannot have OR-Tools."""

import subprocess
import sys

import pytest
from answers.black_hole_constraints import RIGHT, WRONG
from helpers import ROOT, Work, mark, model, words

from course_engine.checking.exercise import exercise_called
from course_engine.notebook.written import Written
from course_engine.runner.marks import Marks
from course_engine.support import solver

NAME = "09_black_hole_constraints"
CARDS = (
    "import sys; sys.modules[{!r}] = None; from course_engine.cli.main import main; main()".format
)
pytestmark = pytest.mark.slow


@pytest.fixture
def no_solver(monkeypatch, tmp_path):
    monkeypatch.setattr(solver, "_PINS", tmp_path / "nothing to fetch")
    monkeypatch.setattr(solver, "_is_installed", lambda: False)
    solver._first_try.cache_clear()
    yield
    solver._first_try.cache_clear()


@pytest.mark.parametrize(("question", "code"), [*RIGHT, *((q, model(NAME, q)) for q, _ in RIGHT)])
def test_a_right_answer_passes_unless_it_has_too_many_plays_to_try(no_solver, question, code):
    assert mark(NAME, question, code).status == ("unchecked" if question == "channel" else "right")


@pytest.mark.parametrize(("question", "code", "points", "_"), WRONG)
def test_a_wrong_answer_gets_the_points_that_the_solver_would_give(
    no_solver, question, code, points, _
):
    feedback = mark(NAME, question, code)
    assert (feedback.status, feedback.points) == ("wrong", points), words(feedback)


@pytest.mark.parametrize(
    "body",
    [
        "return [m.step_of[m.number(c)] == cp.max(m.step_of)]",
        "m.solve(m.constraints()); return [m.card_at[-1] == m.number(c)]",
    ],
)
def test_a_right_answer_that_only_the_solver_can_judge_is_not_called_wrong(no_solver, body):
    feedback = mark(NAME, "played_last", f"def played_last(m, c): {body}")
    assert feedback.status == "unchecked" and "pip install cpmpy ortools" in words(feedback)


@pytest.mark.parametrize(
    ("version", "platform", "advice"),
    [((3, 15, 0), "linux-x86_64", "Install Python 3.14,"), ((3, 13, 0), "win-arm64", "for x64")],
)
def test_the_message_names_the_machine(monkeypatch, version, platform, advice):
    monkeypatch.setattr(solver, "sys", type("sys", (), {"version_info": version}))
    monkeypatch.setattr(solver.sysconfig, "get_platform", lambda: platform)
    assert f"on {platform}. Only " in solver.why_no_solver()
    assert advice in solver.why_no_solver()


def test_with_no_cpmpy_only_exercise_9_suffers(tmp_path):
    def check(name):
        work = Work(name)
        work.json["metadata"] = {}  # so that every exercise is considered
        command = [sys.executable, "-c", CARDS("cpmpy"), "check", work.save(tmp_path / "a.ipynb")]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert check("01_linked_lists").returncode == 0
    refused = check(NAME)
    assert refused.returncode == 2 and refused.stderr.startswith("The solver, OR-Tools")


def test_the_exit_status_tells_unchecked_from_lost(no_solver):
    exercise = exercise_called(NAME)

    def status(**codes):
        feedback = {id: mark(NAME, id, code) for id, code in codes.items()}
        return Marks(exercise, 0, feedback, Written({}), [], "", [], [], [], "").exit_status

    assert status(channel=model(NAME, "channel")) == 3
    assert status(channel=model(NAME, "channel"), played_last="") == 1


def test_a_comparison_with_a_list_does_not_pass_for_every_rule(no_solver):
    source = "def twin_rule(model, a, b): return [~(model.step_of[model.number(b)] < [])]"
    feedback = mark(NAME, "twin_rule", source)
    assert (feedback.points, feedback.headline) == (
        0,
        "One of your constraints holds a Python list.",
    )
