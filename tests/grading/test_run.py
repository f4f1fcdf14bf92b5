"""Marks through real nbval. One notebook holds several troubles, since kernels are slow."""

import re
import subprocess
import sys

import nbclient
import nbformat
import pytest
from helpers import NAMES, ROOT, Work, model, run_cards

from cards.checks._kit.feedback import Snag
from cards.course import find_course
from cards.grading._notebook import master_of
from cards.grading._notebook.contents import identify, setup_of
from cards.grading._notebook.reading import parse_notebook, read_notebook
from cards.grading._run import runner
from cards.grading._run.marks import mark_notebook
from cards.grading._run.process import Confinement, Worker

pytestmark = pytest.mark.slow
LISTS = "01_linked_lists"


def grade(work, confined=True, **options):
    notebook = parse_notebook("hw (1).ipynb", work.text().encode())
    exercise = identify(notebook, find_course())
    setup = setup_of(exercise, find_course())
    options["master"] = master_of(exercise, find_course()).cells
    return mark_notebook(notebook, exercise, setup, 7, Confinement(confined), **options)


def lost(marks):
    return {id for id, each in marks.feedback.items() if each.points < each.possible}


@pytest.fixture
def tight_limits(monkeypatch):
    monkeypatch.setattr("cards.grading._run.marks.CELL_SECONDS", 2)
    monkeypatch.setattr(runner, "_PATIENCE", 100)  # so that only processor time counts
    monkeypatch.setattr(runner, "MOST_MEMORY", 100 * 10**6)


def test_without_the_tutor_a_notebook_gets_the_same_marks_and_notes():
    work = Work(LISTS).set("answer-push", "def push(head, card):\n    return Node(card, None)")
    tutored, plain = grade(work), grade(work, steps=0)
    assert lost(tutored) == lost(plain) == {"push"}
    assert tutored.notes == plain.notes == []
    assert "Look at line" in tutored.report() and "Look at line" not in plain.report()


def test_plain_nbval_fails_every_check_of_a_blank_exercise():
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--tb=no", "exercises"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    report = re.sub(r" - .*", "", report)
    for name in NAMES:
        code = [c for c in read_notebook(ROOT / f"exercises/{name}.ipynb").cells if c.is_code]
        checks = [number for number, cell in enumerate(code) if cell.id.startswith("check-")]
        assert checks and all(
            f"FAILED exercises/{name}.ipynb::Cell {n}\n" in report for n in checks
        )


def test_untidy_but_right_work_gets_full_marks():
    work = Work().drop("setup").drop("check-push").add('check("reverse")', before="answer-length")
    work.add("def broken(:", before="answer-length").add("name = input()", before="answer-push")
    work.add("%pip install numpy\n!echo hello\nexit()\né = 'é'", before="answer-push")
    work.add("for _ in range(20_000): display(print('x' * 2500))", before="answer-push")
    work.set("answer-length", "def length(h): return helper(h)").add("length = 5")
    work.add("def helper(h): return 1 + helper(h.next) if h else 0", before="check-length")
    work.set("answer-push", "# NBVAL_SKIP\n" + model(LISTS, "push"))
    work["answer-push"]["metadata"]["tags"] = ["nbval-skip"]
    work["answer-card_at"]["cell_type"] = "markdown"
    work.set("answer-reverse", "def reverse(h): return h").add(model(LISTS, "reverse"))
    work.drop("answer-deal_two").add(model(LISTS, "deal_two"))
    work.set("answer-find_bug", "bug_deck = later\nbug_card = '2H'").add("later = 'AS 2H'")
    work.json["metadata"] = {"kernelspec": {"name": "conda-env-py37-py"}, "widgets": {}}
    work["answer-remove"]["outputs"] = [{"output_type": "stream", "text": "x" * 30_000_000}]
    marks = grade(work)
    assert lost(marks) == set(), marks.report()
    assert "`reverse` is defined in cells" in marks.report()
    assert "not a code cell" in marks.report() and "SyntaxError" in marks.report()


def test_hiding_a_failure_earns_nothing(tmp_path):
    work = Work(folder="exercises").drop("check-length").drop("answer-remove")
    work.set("check-push", "# NBVAL_SKIP").set("check-card_at", "print('card_at: 2 of 2 points')")
    work.add("get_ipython().showtraceback = lambda *a, **k: None", before="answer-length")
    work.add("check = lambda *a: None  # NBVAL_RAISES_EXCEPTION", before="answer-length")
    work.set("answer-reverse", "def reverse(head:")
    (tmp_path / "conftest.py").write_text("open(__file__ + '.ran', 'w')")
    result = run_cards("check", work.save(tmp_path / "hw.ipynb"), cwd=tmp_path)
    assert result.returncode == 1 and "0 of 19 automatic points" in result.stdout
    assert "No cell defines it" in result.stdout and "raised SyntaxError" in result.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["conftest.py", "hw.ipynb"]


def test_recursion_has_as_much_room_as_in_a_notebook():
    deepest = "def down(n):\n    try: return down(n + 1)\n    except RecursionError: return n\n"
    source = f"{deepest}raise ValueError(down(0))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    usual = nbclient.execute(notebook, allow_errors=True).cells[0].outputs[0].evalue
    graded = runner.run_cells([runner.Job(source, 60)], [], Confinement()).errors[0].message
    assert abs(int(graded) - int(usual)) <= 5


def test_a_cell_that_loses_the_kernel_costs_nothing_else(tight_limits):
    work = Work().add("sum(range(10**12))", before="answer-length")
    work.set("answer-push", model(LISTS, "push") + "\nimport os\nos._exit(1)")
    work.add("import time\nhoard = b'x' * 150_000_000\ntime.sleep(99)", before="answer-reverse")
    marks = grade(work)
    assert lost(marks) == set()
    causes = "ran for more", "ended the kernel", "memory"
    assert all(cause in marks.report() for cause in causes), marks.report()


def test_memory_taken_between_two_samples_is_laid_to_the_cell_that_took_it(
    tight_limits, monkeypatch
):
    sample = Worker.usage
    monkeypatch.setattr(Worker, "usage", lambda worker: (sample(worker)[0], 0, 1))
    work = Work().add("hoard = b'x' * 200_000_000", before="answer-reverse")
    number = next(n for n, cell in enumerate(work.cells, 1) if "hoard" in cell["source"])
    marks = grade(work)
    assert lost(marks) == set() and f"Cell {number} used more than 100 MB" in marks.report()


def test_an_answer_that_loses_the_kernel_costs_only_itself(tight_limits):
    work = Work().set("answer-length", "def length(h):\n while True: pass")
    work.set("answer-push", "def push(h, c): return sum(range(10**12))")
    work.set("answer-deal_two", "import os\ndef deal_two(h): os._exit(0)")
    marks = grade(work)
    assert lost(marks) == {"length", "push", "deal_two"}
    assert "ended the kernel" in marks.feedback["deal_two"].headline


@pytest.mark.parametrize(
    ("body", "timed_out"), [("while True: pass", True), ("return 'did not finish'", False)]
)
def test_only_a_time_limit_earns_a_second_try(body, timed_out):
    marks = grade(Work().set("answer-length", f"def length(head):\n {body}"))
    assert (lost(marks), marks.timed_out) == ({"length"}, timed_out)


def test_checks_beyond_the_last_kernel_are_known_not_to_have_run(monkeypatch):
    monkeypatch.setattr("cards.grading._run.marks._MOST_KERNELS", 1)
    marks = grade(Work().add("import os; os._exit(1)", before="answer-push"))
    assert [marks.feedback[id].snag for id in ("length", "push")] == [Snag.NONE, Snag.NEVER_REACHED]
