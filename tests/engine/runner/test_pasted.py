"""Pasted library code is found, and honest work is not taken for it."""

import importlib
import inspect
import re
import textwrap

import pytest
from helpers import NAMES, ROOT, SHARED, Work, rows

from course_engine.checking.exercise import exercise_called
from course_engine.notebook.reading import Cell, parse_notebook, read_notebook
from course_engine.runner.pasted import pasted_in, solution_in
from course_engine.runner.plan import Plan, make_plan


def pasted(*sources):
    cells = [Cell(number, "", True, source) for number, source in enumerate(sources, 1)]
    return list(pasted_in(Plan(exercise_called(NAMES[0]), "", cells=cells)))


def source_of(path):
    module, _, name = path.partition(":")
    found = importlib.import_module(f"cards.{module}")
    for part in name.split("."):
        found = getattr(found, part)
    return textwrap.dedent(inspect.getsource(found))


@pytest.mark.parametrize(
    "path",
    [
        "trick:Trick",
        "linked:LinkedList",
        "yukon.players:Planner",
        "yukon.players:greedy_choice",
        "yukon.referee:objection_to",
        "blackhole.game:Position.playable",
        "checks.yukon_updating:_placed",
        "checks.trick_proof:_working_position",
        "checks._cases.black_hole_search:lines",
        "checks.black_hole_constraints:_twins",
    ],
)
def test_a_paste_is_found_under_other_names_and_without_its_comments(path):
    source = re.sub(r'(?s)""".*?"""|  # [^\n]*', "", source_of(path))
    source = re.sub(r"\b(self|board|position|move|plain|model)\b(?!=)", r"my_\1", source)
    source = re.sub(r"\.my_", ".", re.sub(r"def (?!__)", "def mine", source, count=1))
    (line,) = pasted("x = 1", source)
    assert line.startswith("Cell 2, line ") and path.partition(":")[0].replace(".", "/") in line


def test_a_few_lines_out_of_a_long_function_are_found():
    lines = source_of("checks.black_hole_constraints:_twins").split("\n")
    taken = [line for line in lines if line.startswith(("    swapped =", "    legal ="))]
    assert len(taken) == 2 and pasted("\n".join(["def twin_rule(model, a, b):", *taken]))


def test_a_table_of_constants_is_no_paste():
    names, pairs = {f"c{n}": f"card {n}" for n in range(60)}, [("a", "b")] * 60
    assert pasted(f"NAMES = {names}", f"PAIRS = {pairs}", f"CODES = {list(names)}") == []


def test_a_line_for_a_later_python_hides_no_paste():
    assert pasted(source_of("yukon.referee:objection_to") + '\ntype A[T] = f"{"a"}"')


@pytest.mark.parametrize(
    "path",
    ["checks.linked_lists:faulty_remove", "blackhole.plain:backtrack", "linked:LinkedList.splice"],
)
def test_code_that_a_notebook_prints_is_anyones(path):
    assert pasted(source_of(path)) == []


def test_no_honest_answer_and_nothing_in_the_course_looks_pasted():
    answers = [importlib.import_module(f"answers.{name.partition('_')[2]}") for name in NAMES]
    sources = [case[1] for module in answers for case in module.RIGHT + module.WRONG]
    for path in [*ROOT.glob("benchmarks/answers/*.jsonl"), *SHARED.glob("*answers.jsonl")]:
        sources += [row["source"] for row in rows(path)]
    assert len(sources) > 1000 and [source for source in sources if pasted(source)] == []
    for path in [*ROOT.glob("solutions/*.ipynb"), *ROOT.glob("notebooks/*.ipynb")]:
        assert pasted(*(cell.source for cell in read_notebook(path).cells if cell.is_code)) == []


def solution(work):
    notebook = parse_notebook("a.ipynb", work.text().encode())
    return solution_in(notebook, make_plan(notebook, exercise_called(NAMES[0]), ""))


def test_our_solution_is_known_by_any_of_its_markers():
    assert "line 2, is from the instructor's solution" in solution(Work(is_authors=True))
    work = Work(folder="exercises", is_authors=True)
    assert solution(work.add("# SOLUTION\nx = 1")) == solution(Work()) == ""
    assert "`**Rubric: last_card**`" in solution(work.add("**Rubric: last_card**", kind="markdown"))
