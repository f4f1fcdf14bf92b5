"""Lesson and exercise 9 with Z3 in the place of OR-Tools, and with no solver yet."""

import json
import subprocess
import sys

import pytest
from answers.black_hole_constraints import RIGHT, WRONG
from helpers import ROOT, Work, mark, model, run_cell, words
from solvers import on_z3, pip  # noqa: F401

from course_engine.course import CourseError, find_course
from course_engine.notebook.identify import read_work
from course_engine.runner.marks import check_work
from course_engine.sandbox.confinement import Confinement
from course_engine.support.solver import NoSolver

# ruff: noqa: F811

NAME = "09_black_hole_constraints"
pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("question", "code"), [*RIGHT, *((q, model(NAME, q)) for q, _ in RIGHT)])
def test_a_right_answer_passes_on_z3(on_z3, question, code):
    assert mark(NAME, question, code).status == "right"


@pytest.mark.parametrize(("question", "code", "points", "said"), WRONG)
def test_a_wrong_answer_gets_the_same_points_and_words_on_z3(on_z3, question, code, points, said):
    feedback = mark(NAME, question, code)
    assert (feedback.status, feedback.points) == ("wrong", points) and said in words(feedback)


@pytest.mark.parametrize("solver", ["ortools", "z3"])
@pytest.mark.parametrize(
    ("constraint", "headline"),
    [
        ("x == cp.max(m.step_of)", "Right."),
        ("(x == last) % 2 == 1", "Right."),
        ("x == last, bool(m.solve(m.start()).moves)", "Right."),
        ("x > last - 0.5", "which the solver cannot use."),
        ("x == last, x < 10**30", "The solver cannot use one of your constraints."),
        ("x * 10**18 == last * 10**18", "The solver cannot use one of your constraints."),
        ("~(x < [])", "One of your constraints holds a Python list."),
    ],
)
def test_an_unusual_answer_is_judged_alike(request, solver, constraint, headline):
    request.getfixturevalue("on_z3") if solver == "z3" else pytest.importorskip("ortools")
    code = "def played_last(m, c):\n x, last = m.step_of[m.number(c)], m.size - 1\n return [{}]"
    assert mark(NAME, "played_last", code.format(constraint)).headline.endswith(headline)


def test_what_the_lesson_says_of_the_solvers_answers_is_true_on_z3(on_z3, capsys):
    cells = json.loads((ROOT / f"notebooks/{NAME}.ipynb").read_bytes())["cells"]
    lesson = {}
    for cell in (each for each in cells if each["cell_type"] == "code"):
        source = "".join(cell["source"])
        if "practice(" not in source and "drill(" not in source:
            run_cell(source, lesson)
            stored = "".join("".join(each.get("text", "")) for each in cell["outputs"])
            assert capsys.readouterr().out == stored or "NBVAL_IGNORE_OUTPUT" in source

    def answer(constraints):
        return lesson["model"].solve(eval(constraints, lesson)).moves

    assert answer("start") == [lesson["game"].hole] * 9
    assert answer("start + once_each + next_in_rank") not in lesson["wins"]
    assert answer("so_far") not in lesson["wins"]
    assert answer("complete") in lesson["wins"]


def test_offline_there_is_an_error_and_no_mark(pip, tmp_path):
    pip.builds.clear()
    calls_it = "def played_last(m, c): m.solve(m.start()); return [m.card_at[-1] == m.number(c)]"
    for code in model(NAME, "played_last"), calls_it:
        with pytest.raises(NoSolver, match="Go online"):
            mark(NAME, "played_last", code)
    work = read_work(Work(NAME).save(tmp_path / "a.ipynb"))
    with pytest.raises(CourseError, match="Go online"):
        check_work(work, find_course(), 0, Confinement())


def without(modules, code, *arguments):
    """Runs `code` in a Python that lacks the modules, and cannot fetch them."""
    lacking = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))"
    no_pip = "from course_engine.support import solver; solver.never_fetch_solver()"
    command = [sys.executable, "-c", f"{lacking}\n{no_pip}\n{code}", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_kernel_that_has_no_solver_gives_no_marks(tmp_path):
    as_the_site_does = (
        "from course_engine.browser.page_requests import check\n"
        "check('a.ipynb', open(sys.argv[1], 'rb').read())"
    )
    run = without(["ortools", "z3"], as_the_site_does, Work(NAME).save(tmp_path / "a.ipynb"))
    assert "CourseError: The solver needs" in run.stderr


def test_with_no_cpmpy_only_exercise_9_suffers(tmp_path):
    def check(name):
        work = Work(name)
        work.json["metadata"] = {}  # so that every exercise is considered
        cards = "from course_engine.cli.main import main; main()"
        return without(["cpmpy"], cards, "check", work.save(tmp_path / "a.ipynb"))

    assert check("01_linked_lists").returncode == 0
    refused = check(NAME)
    assert refused.returncode == 2 and refused.stderr.startswith('The solver needs "cpmpy')
