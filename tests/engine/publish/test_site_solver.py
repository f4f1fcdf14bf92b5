"""Lesson and exercise 9 on the site, where the solver is Z3."""

import pytest
from helpers import model
from lite import text_of

pytestmark = [pytest.mark.slow, pytest.mark.full]
NAME = "09_black_hole_constraints"
QUESTIONS = "played_last", "back_to_back", "in_stack_order", "no_wrapping", "channel", "twin_rule"
OWN_MODEL = """import cpmpy as cp
x = cp.intvar(1, 3, shape=3)
print(cp.Model(cp.AllDifferent(x)).solveAll(), cp.Model(x[0] > 2).solve(), x[0].value())"""
HOPELESS = """from itertools import combinations
pigeons = cp.Model([a != b for a, b in combinations(cp.intvar(1, 29, shape=30), 2)])
print(pigeons.solve(time_limit=2), pigeons.status().exitstatus.name)"""


def test_the_lesson_runs_with_its_full_deal_and_can_be_changed(computer):
    computer.visit(f"cs 101/cards/lab/index.html?path=notebooks/{NAME}.ipynb")
    assert computer.run("8d14992a", OWN_MODEL) == "6 True 3\n"  # before any import of ours
    assert computer.run("8d14992a", HOPELESS) == "False UNKNOWN\n"
    computer.type("8d14992a", "model = Model(game)\ncard_at, steps = model.card_at, range(10)")
    computer.command("notebook:run-all-cells")
    outputs = [each for cell in computer.notebook()["cells"] for each in cell.get("outputs", [])]
    assert not [each for each in outputs if "traceback" in each or each.get("name") == "stderr"]
    assert computer.shown("68603cdb").split() == ["A♠"] * 10
    assert computer.shown("2c4b0b34").split()[::3] == ["search", "model"]
    assert computer.shown("d7022abc").startswith("15 wins without the cases, and 12 with them.")
    edited = "len(model.solutions([*complete, card_at[1] == two]))"
    assert computer.run("c96110d3", edited) == "4"


def test_the_exercise_is_checked_in_full_but_not_before_the_solver_has_come(computer, monkeypatch):
    monkeypatch.setattr(computer.host, "drops", lambda path: path.endswith("/z3.zip"))
    computer.visit(f"cs 101/cards/lab/index.html?path=exercises/{NAME}.ipynb")
    for question in QUESTIONS:
        computer.type(f"answer-{question}", model(NAME, question))
    computer.run("setup")
    computer.run("answer-played_last")
    refusal = computer.run("check-played_last")
    assert refusal.startswith("The solver could not be loaded") and "point" not in refusal

    monkeypatch.undo()
    computer.command("notebook:run-all-cells")
    assert computer.shown("d77fe6e7").count("4♠]") == 4
    assert "14 of 14 automatic points" in text_of(computer.notebook()["cells"][-1])
    computer.run("answer-channel", model(NAME, "channel", "range(model.size)", "range(1, 3)"))
    assert "too loose: they allow this" in computer.run("check-channel")
