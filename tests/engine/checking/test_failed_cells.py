"""A check never marks an old version of an answer, or of a helper that the answer uses."""

import re
import subprocess
import sys

import nbformat
import pytest
from grading_runs import grade, lost
from helpers import Work, model, namespace_of, words
from lite import CELL, text_of
from nbclient import NotebookClient
from playwright.sync_api import expect

from cards.checks.linked_lists import exercise
from course_engine.checking.cell_history import CellHistory
from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import Status
from course_engine.checking.verdict import Verdict
from course_engine.checking.without_kernel import check_source, run_cell
from course_engine.support.running_cell import TypedCell

LISTS = "01_linked_lists"
RIGHT = "def length(head):\n    return 0 if head is None else 1 + length(head.next)"
BROKEN = "def length(head):\n    n = 0\n    while head && n < 9:\n        n += 1"
USES_HELPER = "def length(head):\n    return outer(head)\ndef outer(head):\n    return count(head)"
HELPER = RIGHT.replace("length", "count")


def after(*cells, question="length"):
    """The verdict after some runs, each of which is a cell's id and its text."""
    history = CellHistory(namespace_of(LISTS, "exercises"))
    for id, source in cells:
        run_cell(TypedCell(id, source), history)
    return Verdict(exercise.questions[question], history)


@pytest.mark.parametrize("id", ["answer-length", "pasted", ""])
@pytest.mark.parametrize(
    ("edit", "line", "said"),
    [
        (BROKEN, 3, "Write `and`"),
        (f"\n\n{BROKEN}", 5, "Write `and`"),
        ("def length(head)\n    return 0", 1, "colon"),
        ("length(head):\n    return 0", 1, "lacks the `def`"),
        ("public int length(Node head) {\n    return 0;\n}", 1, "no `public`"),
        ("def length(head):\n    n = 0\nreturn n", 3, "outside any function"),
        (f"x = 1\n1 / 0\n{RIGHT}", 2, ""),
        ("def length(head=nothing):\n    return 0", 1, "`nothing`"),
    ],
)
def test_an_edit_that_did_not_run_fails_at_its_line_until_it_is_mended(id, edit, line, said):
    verdict = after((id, RIGHT), (id, edit))
    assert verdict.feedback.points == 0 and "Your last edit did not run" in words(verdict.feedback)
    assert verdict.finding.lines == (line,) and said in verdict.finding.words
    assert f"→{line:>3}  {edit.splitlines()[line - 1]}" in verdict.finding.parts[0].text
    assert after((id, RIGHT), (id, edit), (id, RIGHT)).feedback.status == Status.RIGHT


def test_a_first_attempt_that_does_not_run_is_not_called_unattempted():
    for namespace in namespace_of(LISTS, "exercises"), {}:
        verdict = check_source(exercise.questions["length"], "deff lenght(:", namespace)
        assert "did not run" in verdict.feedback.headline and verdict.finding.lines == (1,)


def test_a_value_that_did_not_run_is_not_marked():
    cells = ("a", model(LISTS, "find_bug")), ("a", 'bug_deck = "AS 2H"\nbug_card = 2H')
    assert after(cells[0], question="find_bug").feedback.status == Status.RIGHT
    assert after(*cells, question="find_bug").finding.lines == (2,)


@pytest.mark.parametrize("earlier", [[("h", HELPER)], []])
def test_a_helper_that_did_not_run_is_named(earlier):
    verdict = after(*earlier, ("h", BROKEN.replace("length", "count")), ("a", USES_HELPER))
    assert verdict.feedback.points == 0 and "uses `count`" in verdict.feedback.headline
    assert verdict.finding.where == "line 3 of the cell that defines `count`"


def test_an_earlier_answer_that_did_not_run_is_lent_and_costs_a_later_one_nothing():
    name = "04_yukon_boards"
    history = CellHistory(namespace_of(name, "exercises"))
    run_cell(TypedCell("a", model(name, "is_won")), history)
    run_cell(TypedCell("b", "def true_for_all(test, items)\n    pass"), history)
    feedback = Verdict(exercise_called(name).questions["is_won"], history).feedback
    assert feedback.status == Status.RIGHT and len(feedback.parts) == 1
    assert "Your latest `true_for_all` has not run" in feedback.parts[0]


def test_a_definition_that_has_left_its_cell_is_not_marked():
    renamed = after(("a", RIGHT), ("a", HELPER))
    assert "no longer in the cell" in renamed.feedback.headline and renamed.finding is None
    assert after(("a", RIGHT), ("b", RIGHT), ("a", "")).feedback.status == Status.RIGHT


@pytest.mark.parametrize(
    "scratch",
    [
        "length(chain('AS')):",
        "print(length(None)",
        "length(3)",
        "length = = 3",
        "fro head in range(n):\n    length(head)",
        "if length(head) {\n    pass\n}",
        "def other(head)\n    return length(head)",
        "public class Deck {\n    def length(self):\n        pass",
    ],
)
def test_a_failure_in_another_cell_leaves_a_right_answer_right(scratch):
    answer = "def length(head):\n    return len(range(1 + length(head.next))) if head else 0"
    assert after(("a", answer), ("b", scratch)).feedback.status == Status.RIGHT


def test_an_error_after_the_definition_or_in_an_idle_helper_costs_nothing():
    assert after(("a", f"{RIGHT}\nlength(3)")).feedback.status == Status.RIGHT
    idle = RIGHT.replace(":\n", ":\n    if head == 5: trace(head)\n")
    assert after(("h", "def trace(x) pass"), ("a", idle)).feedback.status == Status.RIGHT


@pytest.mark.slow
def test_in_a_kernel_check_and_progress_refuse_the_old_version_and_a_pass_gets_its_remark():
    setup = "from cards.checks.linked_lists import check, progress"
    noisy = RIGHT.replace(":\n", ":\n    print(head)\n")
    checking = "check('length')"
    sources = [setup, RIGHT, checking, f"\n{BROKEN}", checking, "progress()", noisy, checking]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute()
    _, _, passed, _, refused, progress, _, remarked = (cell.outputs for cell in notebook.cells)
    assert len(passed) == 1 and "1 of 1 point" in passed[0].data["text/plain"]
    assert "did not run" in refused[0].data["text/plain"] and refused[-1].output_type == "error"
    assert "→  4      while head &&" in refused[1].data["text/plain"]
    table = " ".join(progress[0].data["text/plain"].split())
    assert "0 of 19" in table and "Look at line 4: Python has no `&&`" in table
    mark, remark = (each.data["text/plain"] for each in remarked)
    assert mark == passed[0].data["text/plain"] and "Line 2 prints" in remark


@pytest.mark.slow
def test_the_grader_refuses_an_old_version_and_its_report_names_the_question_and_the_line(sandbox):
    work = Work().add(RIGHT, before="answer-length").set("answer-length", BROKEN)
    work.add("def make(c, h): return Node(c, h)", before="answer-push")
    work.add("def make(c, h):\n    return new Node(c, h)", before="answer-push")
    work.set("answer-push", "def push(head, card):\n    return make(card, head)")
    work.add("x = 1\nx = x / 0", before="check-card_at")
    work.add("def reverse(head) return", before="answer-remove")  # after its check
    work.set("answer-find_bug", "bug_deck = never").add(model(LISTS, "find_bug"))
    marks = grade(work, sandbox, steps=0)
    assert lost(marks) == {"length", "push"} and not marks.doubts
    assert "Look at line 3: Python has no `&&`" in words(marks.feedback["length"])
    assert "line 2 of the cell that defines `make`" in words(marks.feedback["push"])
    notes = " ".join(marks.notes)
    assert "the answer to `length`, raised SyntaxError" in notes
    assert "Line 3 is `while head && n < 9:`. Python has no `&&`." in notes
    assert "below the answer to `card_at`, raised ZeroDivisionError" in notes
    assert "Line 2 is `x = x / 0`" in notes and "<cell" not in marks.report()


@pytest.mark.slow
def test_nbval_fails_the_check_after_a_failed_edit_but_not_one_with_a_remark(tmp_path):
    noisy = RIGHT.replace(":\n", ":\n    print(head)\n")
    checking = "from cards.checks.linked_lists import check\ncheck('length')"
    cells = list(map(nbformat.v4.new_code_cell, [noisy, checking, BROKEN, checking]))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "hw.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "hw.ipynb"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert re.findall(r"FAILED hw.ipynb::Cell (\d)", report) == ["2", "3"]
    assert "Look at line 3: Python has no `&&`" in report


def test_in_jupyterlab_an_early_cell_a_deleted_cell_and_the_last_step_are_all_handled(lab):
    page = lab.open(f"exercises/{LISTS}.ipynb")

    def run(id, source=None):
        cell = page.evaluate_handle(CELL, id)
        if source:
            cell.evaluate("(cell, source) => cell.model.sharedModel.setSource(source)", source)
        lab.command("notebook:run-cell")
        return " ".join(text_of(cell.evaluate("cell => cell.model.toJSON()")).split())

    assert "`check` comes from this notebook's first cell" in run("check-length")
    run("setup")
    run("answer-length", RIGHT)
    assert "1 of 1 point" in run("check-length")
    assert "Python has no `&&`" in run("answer-length", BROKEN.replace("length", "lenght"))
    assert "Look at line 3: Python has no `&&`" in run("check-length")
    run("answer-length", RIGHT)
    lab.command("notebook:delete-cell")
    assert "no longer in the cell" in run("check-length")

    said = [run("check-push", "hint('push')") for _ in range(3)]
    assert "one more step, a problem like yours" in said[-1]
    for line in "beneath = head.next", "new_card, beneath", "head.next = fresh", "return head":
        expect(lab.board()).to_have_attribute("aria-busy", "false")
        lab.board().get_by_role("button", name=line).click()
    expect(lab.board()).to_contain_text("Right.")
