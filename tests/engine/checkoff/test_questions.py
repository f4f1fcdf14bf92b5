"""A student's page: their code, and the questions that the sandbox makes from it."""

import html
import json
import re
import shutil
from urllib.request import ProxyHandler, build_opener

import pytest
from checkoffs import Desk
from classes import graded_quickly, read_csv, scoring, written
from helpers import DATA, ROOT, Work, copy_course, in_process, run_cards, unmarked
from lab import served, watched_page
from playwright.sync_api import expect

from course_engine.checkoff.tracing import trace
from course_engine.course import find_course
from course_engine.grading.handouts import Handouts
from course_engine.notebook.reading import parse_notebook
from course_engine.runner.jobs import Breach, JobResult, KernelLoss
from course_engine.sandbox.confinement import Confinement

MOVES = "05_yukon_moves"
LISTS = "01_linked_lists"
LENGTH = """def length(head):
    walrus = 0  # <script>alert(1)</script>
    while head is not None:
        walrus += 1
        head = head.next
    return walrus"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Al and Bo are a pair, Cy's notebook is untouched, and Di handed in nothing."""
    home = tmp_path_factory.mktemp("class")
    files = {
        "in/al.ipynb": Work(MOVES).add("def spare():\n    return '</code><b>mine'"),
        "in/cy.ipynb": Work(MOVES, "exercises").add("x = 1"),
        "roster.csv": "Name,ID,Group\nal,1,Kites\nbo,2,Kites\ncy,3,\ndi,4,\n",
        "policy.toml": "[05.checkoff]\npoints = 5\nmissing = 0",
    }
    written(home, files)
    settings = "--roster", home / "roster.csv", "--policy", home / "policy.toml"
    in_process("grade", home / "in", "--out", home / "out", "--jobs", 1, *settings)
    return home


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded / "out", tmp_path / "out")


def traced(work, passed, runner, name=LISTS):
    notebook = parse_notebook("work.ipynb", work.text().encode())
    return trace(notebook, Handouts(find_course())[name], passed, 1, "seed", runner)


@pytest.mark.slow
def test_each_partner_has_three_questions_that_stay_until_others_are_asked_for(out, tmp_path):
    laptop = shutil.copytree(out, tmp_path / "laptop")
    desk = Desk(out, notebook="05")
    first = desk.questions("al")
    assert first.count('<details class="answer">') == 3
    assert "<img" in first and desk.questions("bo") != first
    assert Desk(laptop, "Ben", "05").questions("al") == first

    others = desk.questions("al", do="others")
    assert others != first and others.count("<article") == 3
    assert Desk(out, notebook="05").questions("al") == others
    assert "0 of 4 done" in desk.list()


@pytest.mark.slow
def test_the_questions_depend_on_a_secret_that_no_report_holds(out):
    first = Desk(out, notebook="05").questions("al")
    secret = json.loads((out / "record/class.json").read_text())["secret"]
    reports = [*out.glob("*.*"), *out.glob("feedback/*")]
    assert reports and not any(secret in path.read_text("utf-8") for path in reports)
    for path in out.glob("record/**/class.json"):
        path.write_text(path.read_text().replace(secret, "another"))
    assert Desk(out, notebook="05").questions("al") != first


@pytest.mark.slow
def test_a_page_has_the_code_and_the_fixed_questions_even_without_the_solutions(out, monkeypatch):
    monkeypatch.setattr("course_engine.checkoff.session.fixed_questions_of", lambda *_: None)
    desk = Desk(out, notebook="05")
    page = desk.show("bo")["html"]
    assert re.search(r"<i>1</i><code.{0,30}>def spare", page) and "<b>mine" not in page
    assert 'id="code-possible_moves"' in page and "import check" not in page
    assert page.count("What a good answer contains") == 3
    assert re.search(r'class="partner"[^>]*>al<', page)
    assert "None of this student's code passed" in desk.questions("cy")
    assert "handed in nothing" in desk.questions("di")


@pytest.mark.slow
def test_the_questions_are_about_the_students_own_lines_in_either_sandbox(sandbox):
    work = Work(LISTS, "exercises").set("answer-length", LENGTH)
    found = traced(work, ["length"], Confinement(sandbox))
    assert len(found.questions) == 3 and not found.fault
    assert all("walrus += 1" in each.given[0].text for each in found.questions)


@pytest.mark.slow
def test_a_cell_that_ends_the_kernel_is_passed_over_and_a_spoilt_answer_is_not_asked_about():
    work = Work(LISTS).add("import os\nos._exit(1)", before="answer-length")
    work.add(LENGTH.replace("+= 1", "+= 2"))
    found = traced(work, ["length", "reverse"], Confinement())
    assert {each.question for each in found.questions} == {"reverse"}


@pytest.mark.slow
@pytest.mark.full
def test_a_program_is_numbered_as_its_file_is_and_has_its_notebooks_questions(tmp_path):
    text = unmarked((ROOT / "solutions/yukon.py").read_text(encoding="utf-8"))
    written(tmp_path, {"in/al/yukon.py": text})
    in_process("grade", tmp_path / "in", "--out", tmp_path / "out", "--notebook", "07c")
    desk = Desk(tmp_path / "out", notebook="07c")
    page = desk.show("al")["html"]
    lines = text.split("\n")
    shown = re.findall(r"<i>(\d+)</i><code.*?>(.*?)</code>", page)
    assert len(shown) > 100 and all(html.unescape(code) == lines[int(n) - 1] for n, code in shown)
    assert "What a good answer contains" in page
    assert desk.questions("al").count("<article") == 3


@pytest.mark.slow
def test_another_course_is_served_by_its_own_code_and_has_no_fixed_questions(tmp_path):
    home = copy_course(shutil.copytree(DATA / "clocks_course", tmp_path / "own"), "course_engine")
    assert run_cards("build", "--only", "hours", "--course", home).returncode == 0
    work = Work("01_hours", home / "exercises")
    work.set("answer-later", "def later(hour, wait):\n    sum = hour + wait\n    return sum % 12")
    written(tmp_path, {"in/al.ipynb": work})
    assert run_cards("grade", "in", "--out", "out", "--course", home, cwd=tmp_path).returncode == 0

    with served(tmp_path, "checkoff", "out") as address:

        def ask(**request):
            with build_opener(ProxyHandler({})).open(
                address, json.dumps(request).encode()
            ) as reply:
                return json.load(reply)["html"]

        student = re.search(r'href="#(\w+)"', ask(do="list"))[1]
        assert "No fixed questions" in ask(do="show", student=student)
        assert "sum = hour + wait" in ask(do="questions", student=student)


PICTURE = {"_body": "<script>alert(1)</script>", "width": 9, "height": 9, "text": '"><b>'}
ASKED = {
    "question": "length",
    "ask": "<script>alert(1)</script>",
    "given": [["<i>code</i>"], PICTURE],
    "options": ["<u>1</u>", "2"],
    "is_open": True,
    "answer": 1,
    "explanation": ["So."],
}


def sending(*messages, is_lost=False):
    """A sandbox whose last job says this."""

    def runner(jobs, modules, is_newer):
        loss = KernelLoss(len(jobs) - 1, Breach.TIME, 30) if is_lost else None
        return JobResult([*([] for _ in jobs[1:]), list(messages)], loss)

    return runner


def test_what_the_sandbox_sends_stays_text(tmp_path):
    graded_quickly(tmp_path, {"al.ipynb": scoring(10)})
    desk = Desk(tmp_path / "out", runner=sending(*[{"asked": ASKED}] * 50))
    page = desk.questions("al")
    assert page.count("<article") == 3 and not re.search('<(script|i|u)>|"><b>[^AB]', page)


@pytest.mark.parametrize(
    "change",
    [
        {"question": "reverse"}, {"question": []}, {"answer": 2}, {"answer": -1}, {"answer": None},
        {"answer": float("inf")}, {"options": "ab"}, {"options": ["x"] * 7}, {"given": [[]]},
        {"given": ["x"] * 99}, {"ask": "x" * 50_000}, {"given": [{}]},
        {"given": [PICTURE | {"height": 1e9}]}, {"given": [PICTURE | {"width": float("nan")}]},
        {"explanation": [PICTURE | {"_body": "x" * 1_500_000}]},
    ],
)  # fmt: skip
def test_a_misshapen_question_is_dropped(change):
    runner = sending({"asked": ASKED | change}, {"asked": ASKED}, {"asked": None})
    found = traced(Work(), ["length"], runner)
    assert len(found.questions) == 1 and "not a question" in found.fault


def test_a_stopped_trace_says_so():
    assert "more than 30 seconds" in traced(Work(), ["length"], sending(is_lost=True)).fault


def test_a_checkoff_is_done_from_the_keyboard(browser, out):
    with served(out.parent, "checkoff", "out", "--as", "Ann") as address:
        page, faults = watched_page(browser, address)
        keys = page.keyboard
        assert page.request.post(address.partition("?")[0], data={"do": "list"}).status == 403
        expect(page.locator("#search")).to_be_focused(timeout=60_000)
        keys.type("BO\n")
        expect(page.locator("#questions article")).to_have_count(3, timeout=120_000)
        expect(page.locator("details[open]")).to_have_count(0)
        keys.press("ArrowRight")
        keys.press("Enter")
        expect(page.locator(".answer[open] .right")).to_be_visible()

        keys.type("6\n")
        expect(page.locator("#error")).to_contain_text("from 0 to 5", timeout=60_000)
        keys.type("4 Knew it; joked too.\n")
        expect(page.locator("#saved")).to_contain_text("Saved: 4, by Ann", timeout=60_000)
        keys.press("Control+p")
        expect(page.locator("h1")).to_have_text("al", timeout=60_000)
        expect(page.locator("#points")).to_have_value("")
        keys.type("3")
        keys.press("Escape")
        expect(page.locator("#drafts")).to_have_text("Typed, but not saved: al", timeout=60_000)
        expect(page.locator("h1")).to_have_text("1 of 4 done")
        page.locator("#drafts a").click()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#saved")).to_contain_text("Saved: 3", timeout=60_000)
        assert not faults
    marks = {row["student"]: row["checkoff"] for row in read_csv(out / "grades.csv")}
    assert marks == {"al": "3", "bo": "4", "cy": "0", "di": "0"}
    assert "Knew it; joked too." in next(out.glob("feedback/bo-*")).read_text("utf-8")

    page.get_by_role("button", name="Withdraw the mark").click()
    expect(page.locator("#stopped")).to_be_visible()
    page.close()
