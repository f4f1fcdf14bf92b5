"""`cards site`, used in a browser from a sub-path of a plain static host."""

import csv
import gzip
import json
import re
from pathlib import Path

import pytest
from helpers import DATA, NAMES, ROOT, Work, copy_course, in_process, model, run_cards
from lite import CELL, text_of
from own_course import TITLE, own_course
from playwright.sync_api import expect

from cards.deck import shuffled
from course_engine.support.practice_record import read_record

pytestmark = [pytest.mark.slow, pytest.mark.full]
LISTS = "01_linked_lists"
EXERCISE = f"exercises/{LISTS}.ipynb"
MINE = "def length(head):\n    return 0 if head is None else 1 + length(head.next)  # ♠ naïve"
CLOSE_OTHERS = """async () => {
    const { shell } = jupyterapp;
    [...shell.widgets("main")].forEach(each => each === shell.currentWidget || each.dispose());
}"""


def everything_in(site):
    """All of the course's own text, with Python's memory, and the names of the library's files."""
    paths = [*(site / "files").rglob("*.*"), *(site / "python/files").iterdir()]
    image = gzip.decompress((site / "python/image").read_bytes())
    names = [file["path"] for file in json.loads(image.rpartition(b"\n")[2])["files"]]
    return [image, *(path.read_bytes() for path in paths)], names


def test_a_site_holds_no_answer_or_rubric(www):
    texts, names = everything_in(www / "cs 101/cards")
    notebooks = b"\n".join(text for text in texts if text.startswith(b'{\n "cells"')).decode()
    assert not re.search("SOLUTION|Model answer|Rubric:", notebooks)
    everything = b"".join(texts)
    assert everything.count(b'"id": "setup"') == 2 * len(NAMES)
    for private in model(LISTS, "length").strip(), str(ROOT), str(Path.home() / ".cache"):
        assert private.encode() not in everything and json.dumps(private).encode() not in everything
    assert not [name for name in names if "solutions" in name]


def test_a_folder_that_is_not_a_site_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = run_cards("site", "--out", tmp_path)
    assert result.returncode == 2 and "something other than a site" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("browser", ["Chromium", "Firefox"], indirect=True)
def test_a_student_plays_fails_loops_succeeds_reloads_downloads_and_is_graded(computer, tmp_path):
    page = computer.page
    computer.visit("cs 101/cards/")
    computer.download(tmp_path)
    assert "which is a lesson" in computer.news()
    expect(page.locator(".jp-Cell").first).to_contain_text("Your work is kept in this browser")
    expect(page.locator(".jp-RenderedSVG img").first).to_be_visible()  # before anything has run
    computer.run("c130eeb7")
    board, chosen = page.locator(".cards-board").first, shuffled(1)[4]
    for number in 1, 2, 3:
        expect(board).to_contain_text(f"Round {number} of 3", timeout=60_000)
        expect(board).to_have_attribute("aria-busy", "false", timeout=60_000)
        board.get_by_role("button", name=chosen.name).click()
    expect(board).to_contain_text(f"Your card is the {chosen.name}.", timeout=60_000)

    computer.open(f"notebooks/{LISTS}.ipynb")  # which has the exercise's name, but not its kernel
    computer.open(EXERCISE)
    assert "`check` comes from this notebook's first cell" in computer.run("check-length")
    computer.command("notebook:run-all-cells")  # which goes on past the blank answers
    assert "0 of 19 automatic points" in text_of(computer.notebook()["cells"][-1])
    computer.run("answer-length", "\n" + MINE.replace("return 0", "return 1"))
    assert "→  3      return 1 if" in computer.run("check-length")
    assert "Write `or`" in computer.run("answer-length", "def length(head):\n    return 1 || 2")
    assert "Your last edit did not run" in computer.run("check-length")
    computer.run("answer-length", "def length(head):\n    while True: pass")
    assert "did not finish, so it was stopped" in computer.run("check-length")

    computer.type("9efe6eb0", "while True: print(1)")  # a loop that no check is watching
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    # The kernel is also busy for each widget's message, so only the output shows how far it is.
    shows = f"words => JSON.stringify(({CELL})('9efe6eb0').model.toJSON()).includes(words)"
    page.wait_for_function(shows, arg="No more of this cell", polling=200)
    computer.command("notebook:interrupt-kernel")
    page.wait_for_function(shows, arg="Interrupt", polling=200)
    computer.wait()
    assert re.search("(?s)No more of this cell's printing.*Interrupt", computer.shown("9efe6eb0"))

    computer.run("answer-length", MINE)
    computer.type("9efe6eb0", "")
    assert "length: 1 of 1 point" in computer.run("check-length")
    computer.saved()
    page.evaluate(CLOSE_OTHERS)
    page.reload()
    computer.wait()
    handed_in = computer.download(tmp_path / "class/browser")
    Work(LISTS, "exercises").set("answer-length", MINE).save(tmp_path / "class/local/a.ipynb")
    assert handed_in.name == f"{LISTS}.ipynb"
    in_process("grade", tmp_path / "class", "--out", tmp_path / "out")
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        there, here = ({**row, "student": 0, "file": 0} for row in csv.DictReader(file))
    assert there == here and there["auto_score"] == "1"


def test_work_is_loaded_on_another_computer_and_checked_as_the_grader_will(computer, tmp_path):
    page = computer.page
    computer.browse("cs 101/cards")
    computer.store(EXERCISE, Work(LISTS, "exercises").set("answer-push", "# begun here").json)
    work = Work(LISTS, "exercises").set("answer-length", MINE.replace("return 0", "return zero"))
    (tmp_path / "notes.ipynb").write_text("%PDF")
    said = computer.load(work.save(tmp_path / f"{LISTS} (1).ipynb"), tmp_path / "notes.ipynb")
    assert f"is now {EXERCISE}" in said and "notes.ipynb: this is a PDF export" in said
    assert "# begun here" in json.dumps(computer.stored(f"exercises/kept/{LISTS}-1.ipynb"))

    computer.wait()
    computer.run("setup", f"{work['setup']['source']}\nzero = 0")
    computer.type("setup", work["setup"]["source"])  # so the answer relies on a line that has gone
    computer.run("answer-length")
    assert "1 of 19 automatic points" in computer.run(len(computer.notebook()["cells"]) - 1)
    page.get_by_role("button", name="Save, and check the file").click()
    report = page.locator(".cards-feedback").get_by_text("(seed ")
    expect(report).to_contain_text("0 of 19 automatic points", timeout=120_000)
    expect(report).to_contain_text("NameError")


def test_practice_goes_with_download_and_load_and_reaches_the_review(computer, tmp_path):
    page = computer.page
    computer.visit(f"cs 101/cards/lab/index.html?path={EXERCISE}")
    computer.run("setup")
    computer.run("answer-length", MINE)
    computer.run("check-length")
    page.get_by_role("button", name="Question me on my code").click()
    expect(page.get_by_text("Your length: question 1").first).to_be_visible(timeout=60_000)
    computer.run("9efe6eb0", "from cards.practice import practice\npractice('top_to_bottom')")
    page.get_by_role("button", name="node = deck.head").click()
    expect(page.get_by_text("Line 2 is sound").first).to_be_visible(timeout=60_000)
    computer.wait()
    computer.saved()

    assert "is added to your practice" in computer.load(DATA / "practice_format_1.json")
    with page.expect_download(lambda each: each.suggested_filename == "practice.json") as download:
        page.locator("#cards-bar").get_by_role("button", name="Download").click()
    tasks = read_record(download.value.path()).tasks
    assert (tasks["top_to_bottom"].work, tasks["last_node"].work) == (["2"], ["node.next"])

    computer.open("notebooks/review.ipynb")
    computer.command("notebook:run-all-cells")
    shown = " ".join(" ".join(map(text_of, computer.notebook()["cells"])).split())
    assert "from lesson 01" in shown
    assert "01 Linked lists 1 of 6 0 of 6 1 of 19" in shown


def test_a_file_that_is_written_twice_is_read_as_it_now_is(computer):
    computer.visit(f"cs 101/cards/lab/index.html?path={EXERCISE}")
    files = (
        "from cards import members\nmembers.save(members.Dictionary(members.sample(3)), 'a.csv')\n"
        "members.save(members.Dictionary(members.sample(5)), 'a.csv')\nlen(members.load('a.csv'))"
    )
    assert computer.run("answer-length", files) == "5"


def test_a_new_week_reaches_stored_copies_and_no_other_course(computer, www, tmp_path):
    course = copy_course(tmp_path / "course")
    site = ["site", "--course", course, "--out", www / "cs 101/other"]
    in_process(*site, "--through", "01")
    texts, names = everything_in(www / "cs 101/other")
    assert not [
        name for name in names if "card_trick" in name
    ] and b"02_card_trick.ipynb" not in b"".join(texts)
    computer.browse("cs 101/other")
    copy = computer.stored(EXERCISE)
    next(cell for cell in copy["cells"] if cell["id"] == "answer-length")["source"] = MINE
    computer.store(EXERCISE, copy)
    computer.browse("cs 101/cards")
    assert "naïve" not in str(computer.stored(EXERCISE))

    Work(is_authors=True).add("A correction.", before="answer-length", kind="markdown").save(
        course / "solutions" / f"{LISTS}.ipynb"
    )
    (www / "cs 101/other/CNAME").write_text("kept")
    in_process(*site, "--through", "02")
    computer.browse("cs 101/other")
    assert "In “Exercises 1: Linked lists”: 1 cell was added." in computer.news()
    sources = ["".join(cell["source"]) for cell in computer.stored(EXERCISE)["cells"]]
    assert sources[sources.index("A correction.") + 1] == MINE
    assert "A correction." not in str(computer.stored(f"exercises/kept/{LISTS}-1.ipynb"))
    assert computer.stored("notebooks/02_card_trick.ipynb")["cells"]
    assert (www / "cs 101/other/CNAME").read_text() == "kept"


def test_a_site_has_its_courses_title_pictures_and_data(computer, www, tmp_path):
    page = computer.page
    said = in_process("site", "--course", own_course(tmp_path), "--out", www / "own")
    assert "notebooks/img/stack.png" in said.partition("Left out")[0]
    computer.visit("own/")
    expect(page.locator("#cards-bar strong")).to_have_text(TITLE)
    widths = "[...document.querySelectorAll('.jp-MarkdownOutput img')].map(i => i.naturalWidth > 0)"
    page.wait_for_function(f"String({widths}) == 'true,true'")
    computer.open(EXERCISE)
    computer.run("setup")
    reading = "\nif open('../data/hand.txt').read() != 'AS KD': length = 0"
    computer.run("answer-length", MINE + reading)
    assert "1 of 19 automatic points" in computer.run(len(computer.notebook()["cells"]) - 1)
    page.get_by_role("button", name="Save, and check the file").click()
    report = page.locator(".cards-feedback").get_by_text("(seed ")
    expect(report).to_contain_text("1 of 19 automatic points", timeout=120_000)
