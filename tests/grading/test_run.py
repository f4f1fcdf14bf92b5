"""Marks through real nbval. One notebook holds several troubles, since kernels are slow."""

import re
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from helpers import NAMES, ROOT, Work, model, run_cards

from cards.course import CourseError, find_course
from cards.grading._notebook.contents import identify, setup_of, written_answer
from cards.grading._notebook.reading import parse_notebook, read_notebook
from cards.grading._run import runner
from cards.grading._run.marks import mark_notebook
from cards.grading._run.process import Confinement

LISTS = "01_linked_lists"


def grade(work, confined=True):
    notebook = parse_notebook("hw (1).ipynb", work.text().encode())
    exercise = identify(notebook, find_course())
    setup = setup_of(exercise, find_course())
    return mark_notebook(notebook, exercise, setup, 7, Confinement(confined))


def lost(marks):
    return {id for id, each in marks.feedback.items() if each.points < each.possible}


@pytest.fixture
def tight_limits(monkeypatch):
    monkeypatch.setattr("cards.grading._run.marks.CELL_SECONDS", 1)
    monkeypatch.setattr(runner, "MOST_MEMORY", 100 * 10**6)


@pytest.mark.parametrize("name", NAMES)
def test_cards_check_gives_a_solution_everything_and_a_blank_nothing(name):
    solved, blank = (run_cards("check", f"{f}/{name}.ipynb") for f in ("solutions", "exercises"))
    assert (solved.returncode, blank.returncode) == (0, 1), solved.stdout + solved.stderr
    assert "not attempted" not in solved.stdout and "Notes" not in solved.stdout + blank.stdout
    assert f"{name}: 0 of " in blank.stdout and "passed" not in blank.stdout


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


def test_a_cell_that_loses_the_kernel_costs_nothing_else(tight_limits):
    work = Work().add("sum(range(10**12))", before="answer-length")
    work.set("answer-push", model(LISTS, "push") + "\nimport os\nos._exit(1)")
    work.add("import itertools\nlist(itertools.count())", before="answer-reverse")
    marks = grade(work)
    assert lost(marks) == set()
    causes = "ran for more", "ended the kernel", "memory"
    assert all(cause in marks.report() for cause in causes), marks.report()


def test_an_answer_that_loses_the_kernel_costs_only_itself(tight_limits):
    work = Work().set("answer-length", "def length(h):\n while True: pass")
    work.set("answer-push", "def push(h, c): return sum(range(10**12))")
    work.set("answer-deal_two", "import os\ndef deal_two(h): os._exit(0)")
    marks = grade(work)
    assert lost(marks) == {"length", "push", "deal_two"}
    assert "ended the kernel" in marks.feedback["deal_two"].headline


def is_sleep(process):
    with suppress(psutil.Error):
        return process.name() == "sleep"


@pytest.mark.skipif(sys.platform == "win32", reason="runs the sleep command")
def test_killing_the_command_leaves_no_kernel(tmp_path):
    busy = "import subprocess\nsubprocess.Popen(['sleep', '99'])\nsum(range(10**12))"
    work = Work().add(busy, before="answer-length")
    command = [sys.executable, "-m", "cards", "check", work.save(tmp_path / "hw.ipynb")]
    with psutil.Popen(command) as grader:
        while not any(map(is_sleep, grader.children(recursive=True))):
            assert grader.poll() is None
            time.sleep(0.05)
        family = grader.children(recursive=True)
        grader.kill()
    _, alive = psutil.wait_procs(family, timeout=5)
    assert len(family) >= 2
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_feedback_prints_on_a_console_without_suits(tmp_path):
    path = (
        Work().set("answer-push", "def push(h, c): return h").save(tmp_path / "exercises/é.ipynb")
    )
    (tmp_path / "notebooks").mkdir()
    result = run_cards(
        "check", path.relative_to(tmp_path), cwd=tmp_path / "notebooks", PYTHONIOENCODING="cp1252"
    )
    assert "2H [head] -> None" in result.stdout and "18 of 19" in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_notebook_reads_the_same_in_any_encoding(encoding):
    text = Work(folder="exercises").add("é = 1").text().replace("\n", "\r\n")
    text = text.encode("cp1252", "ignore").decode("cp1252")
    assert parse_notebook("n", text.encode(encoding)) == parse_notebook("n", text.encode())


@pytest.mark.parametrize("ids", ["in the metadata", "gone"])
def test_work_is_recognised_when_an_editor_has_dropped_our_metadata(ids):
    work = Work("02_card_trick", "exercises").set("answer-design", "**Your answer: design**\nMine")
    work.add(
        "and more",
        before=work.cells[work.cells.index(work["answer-design"]) + 1]["id"],
        kind="markdown",
    )
    work.json["metadata"] = {}
    for cell in work.cells:
        id = cell.pop("id")
        cell["metadata"] = {} if ids == "gone" else {"id": id}
    notebook = parse_notebook("01_linked_lists.ipynb", work.text().encode())
    assert identify(notebook, find_course()).name == "02_card_trick"
    assert written_answer(notebook, "design").split() == ["Mine", "and", "more"]
    assert written_answer(notebook, "costs") == ""


UNREADABLE = {
    "is empty": b"  \n",
    "cut short": Work().text().encode()[:5000],
    "PDF export": b"%PDF-1.7",
    "HTML export": b"<!DOCTYPE html>",
    "plain text": b"def length(head): pass",
    "line 2: a merge conflict": b'{"cells": [\n<<<<<<< HEAD\n',
    "no list of cells": b"[1]",
    "cell 1: the cell is damaged": b'{"cells": [3]}',
    "limit of 1,000 cells": b'{"cells": [' + b"{}," * 1000 + b"{}]}",
    "cell 1: the cell's type": b'{"cells": [{"cell_type": "Code", "source": "x = 1"}]}',
    "line 1: the notebook is damaged": b'{"cells": [],}',
    "newer release": b'{"cells": [], "metadata": {"cards": {"format": 2}}}',
    "not one of this course's exercises": b'{"cells": []}',
    "this is the lesson": (ROOT / "notebooks/01_linked_lists.ipynb").read_bytes(),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_cannot_be_graded_is_refused_with_its_cause(cause):
    with pytest.raises(CourseError, match=rf"^hw\.ipynb.*{cause}"):
        identify(parse_notebook("hw.ipynb", UNREADABLE[cause]), find_course())


def test_bad_input_to_the_command_gets_one_line_and_status_2(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(10**9)
    for arguments, cause in [
        (["check", "huge.ipynb"], "huge.ipynb: larger than the limit of 100 MB"),
        (["check", "none.ipynb"], "none.ipynb: no such file"),
        (["check", "."], "a folder"),
        (["check"], "Missing argument"),
        (["build", "--course", "."], "not a course"),
    ]:
        result = run_cards(*arguments, cwd=tmp_path)
        assert result.returncode == 2 and result.stderr.count("\n") == 1 and cause in result.stderr
