"""The site loses nothing: not to a second tab, a reload, a new week or a full store."""

import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from helpers import Work, copy_course, in_process
from lite import FILES, Computer
from playwright.sync_api import expect
from tabs import EXERCISE, FILL_STORAGE, Tab

pytestmark = [pytest.mark.slow, pytest.mark.full]
SITE = "cs 101/cards"
NOTES = "notes.txt"
ADD_CELL = """([index, id]) => void jupyterapp.shell.currentWidget.model.sharedModel.insertCell(
    index, { id, cell_type: "code", source: "" }
)"""
STOP_AUTOSAVE = """() => {
    const { context } = jupyterapp.shell.currentWidget;
    Object.defineProperty(context, "canSave", { value: false });
}"""
PRACTICE = '{"format": 1, "tasks": {}, "drills": {}, "hints": {"a": 2}}'
SEEDS = range(int(os.environ.get("CARDS_STORAGE_SEEDS", "1")))


class Term:
    """A site at week 1, with a cell that will be corrected and one that will be removed."""

    def __init__(self, www, week_1, name):
        self.site, self._folder, self._later = name, www / name, www / SITE
        self.has_news = False
        shutil.copytree(week_1, self._folder)

    def publish_the_rest(self):
        self.has_news = True
        shutil.rmtree(self._folder)
        shutil.copytree(self._later, self._folder, copy_function=shutil.copy)  # with today's date


@pytest.fixture(scope="module")
def week_1(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week_1")
    course = copy_course(folder / "course")
    solution = Work(is_authors=True).add("A slip.", before="answer-length", kind="markdown")
    next(each for each in solution.json["cells"] if each["source"] == "A slip.")["id"] = "slip"
    solution.set("setup", "".join(solution["setup"]["source"]) + "\nimport math")
    solution.save(course / "solutions" / Path(EXERCISE).name)
    in_process("site", "--course", course, "--out", folder / "site", "--through", "01")
    return folder / "site"


@pytest.fixture
def term(www, week_1, tmp_path):
    yield Term(www, week_1, tmp_path.name)
    shutil.rmtree(www / tmp_path.name)


@pytest.mark.parametrize("seed", SEEDS)
def test_all_that_is_typed_outlasts_reloads_closings_and_a_new_week(computer, term, seed):
    chance = random.Random(seed)
    steps = ["cell"] * 14 + ["new cell", "text", "save", "pause"] * 3 + ["reload", "close"] * 2
    chance.shuffle(steps)
    steps.insert(chance.randrange(len(steps) // 2), "new week")
    tabs = [Tab(computer, term.site), Tab(computer, term.site)]
    tabs[0].write(NOTES, "Notes")
    in_cells, in_text = [], []
    for number, step in enumerate(steps):
        which = chance.randrange(2)
        tab, token = tabs[which], f"token{number:02}"
        if step in ("cell", "new cell", "reload", "close"):
            tab.open(EXERCISE)
            ids = [id for id in tab.sources() if id in ("answer-length", "setup", "slip")]
            cell = chance.choice(ids)
            if step == "new cell":
                cell = f"cell-{number}"
                tab.page.evaluate(ADD_CELL, [chance.randrange(12), cell])
            tab.type(f" # {token}", cell)
            in_cells.append(token)
        if step == "text":
            tab.type(f" {token}", path=NOTES)
            in_text.append(token)
        elif step == "save":
            tab.page.keyboard.press("Control+s")
        elif step == "pause":
            tab.page.wait_for_timeout(chance.randrange(1200))
        elif step == "new week":
            term.publish_the_rest()
        elif step in ("reload", "close"):
            tabs[which] = restarted(computer, term, tab, step)
    for tab in tabs:
        tab.close()
    last = Tab(computer, term.site)
    files = last.everything()
    assert [token for token in in_cells if token not in files[EXERCISE]] == []
    texts = "".join(text for path, text in files.items() if "notes" in path)
    assert [token for token in in_text if token not in texts] == []
    stamp = json.loads(files[EXERCISE])["metadata"]["cards"]
    assert stamp["fingerprint"] == Work(folder="exercises").json["metadata"]["cards"]["fingerprint"]
    assert len([path for path in files if path.startswith("exercises/kept/")]) <= 2
    assert [tab.prompts for tab in tabs] == [0, 0]


def restarted(computer, term, tab, how):
    if how == "reload":
        tab.visit()
    else:
        tab.close()
        tab = Tab(computer, term.site)
    if term.has_news:
        news = tab.page.locator(".cards-news")
        expect(news).to_contain_text("New lesson: 2. The card trick", timeout=60_000)
        assert not re.search("[0-9a-f]{8}", news.inner_text())
        news.get_by_role("link", name="Exercises 2: The card trick").click()
        tab.shows("# Exercises 2")
        term.has_news = False
    return tab


def test_two_tabs_share_one_notebook_and_no_write_destroys_work(computer):
    first, second = Tab(computer, SITE), Tab(computer, SITE)
    second.type(" # seen", "setup")
    first.shows("# seen")  # while it is idle
    for tab in first, second:
        tab.page.evaluate(STOP_AUTOSAVE)
    first.type(" # one way", "answer-reverse")
    second.type(" # another", "answer-reverse")
    first.save()
    second.shows("# one way")
    second.save()
    second.type(" # answered", "answer-length")
    second.close()
    first.type(" # typed", "answer-push")
    first.shows("# answered")
    first.page.keyboard.type(" on and on")
    first.write(NOTES, "one\r\n")
    first.type("two", path=NOTES)
    first.visit()
    sources = first.sources()
    assert sources["answer-length"].endswith("# answered")
    assert sources["answer-push"].endswith("# typed on and on")
    assert sources["answer-reverse"].endswith("# another")
    assert ["# one way" in each for each in sources.values() if "Two versions" in each] == [True]
    assert first.everything()[NOTES] == "one\r\ntwo"
    assert (first.kept(), first.prompts, second.prompts) == ({}, 0, 0)

    first.write("other.txt", "renamed")
    first.files("rename", "other.txt", NOTES)
    checkpoint = first.files("createCheckpoint", NOTES)
    first.open(NOTES)
    first.shows("renamed")
    first.type(" and typed", path=NOTES)
    first.save()
    first.files("restoreCheckpoint", NOTES, checkpoint["id"])
    for chunk in 1, 2, -1:  # as Upload sends a large file
        first.files("save", NOTES, {"format": "base64", "content": "dXAg", "chunk": chunk})
    first.shows("up up up")
    first.open(EXERCISE)
    first.page.evaluate("void jupyterapp.commands.execute('docmanager:save-as')")
    first.page.locator(".jp-Dialog input").fill(NOTES)
    first.page.keyboard.press("Enter")
    expect(first.page.get_by_text("is now kept/notes-4.txt")).to_be_visible()
    earlier = ["one\r\ntwo", "renamed and typed", "renamed", "up up up "]
    assert list(first.kept().values()) == earlier


def test_a_full_store_is_reported_and_a_backup_joins_the_work_of_two_computers(computer, tmp_path):
    tab = Tab(computer, SITE)
    tab.write(NOTES, "from home")
    tab.page.evaluate("Promise.all(['cards old', 'other'].map(name => caches.open(name)))")
    tab.page.evaluate(FILL_STORAGE)
    tab.page.add_init_script(FILL_STORAGE)
    tab.type(" # at home", "answer-length")
    expect(tab.page.get_by_text("storage is full")).to_be_visible()
    tab.visit()
    tab.shows("# at home")
    assert tab.prompts == 1
    tab.type(" # at home", "answer-reverse")
    expect(tab.page.locator("#cards-bar")).to_contain_text("Not saved")
    assert {"cards old", "other"} & set(tab.page.evaluate("caches.keys()")) == {"other"}
    tab.open("exercises/02_card_trick.ipynb")
    backup = tab.press_for_file("Back up", tmp_path)
    tab.page.evaluate("void (isFull = () => false)")
    expect(tab.page.locator("#cards-bar")).not_to_contain_text("Not saved")

    school = Computer(computer.browser, computer.host)
    tab.close()
    tab = Tab(school, SITE)
    tab.write(NOTES, "from school")
    tab.type(" # at school", "answer-push")
    tab.type(" # at school", "answer-reverse")
    said = tab.load(backup)
    assert "That copy is now exercises/kept/01_linked_lists-1.ipynb" in said
    endings = [tab.sources()[f"answer-{id}"].split()[-1] for id in ("length", "push", "reverse")]
    assert endings == ["home", "school", "home"]
    kept = tab.kept()
    assert kept["exercises/kept/01_linked_lists-1.ipynb"].count("# at school") == 2
    assert (tab.everything()[NOTES], kept["kept/notes-1.txt"]) == ("from home", "from school")
    assert len(kept) == 2 and school.faults == []
    school.context.close()


def test_what_a_kernel_writes_is_guarded_and_a_stale_program_is_not_handed_in(computer, tmp_path):
    page, boards = computer.page, "exercises/04_yukon_boards.ipynb"
    computer.visit(f"{SITE}/lab/index.html?path=exercises/07b_yukon_project.ipynb")
    answers = json.loads(Work("04_yukon_boards").text())["cells"]
    computer.store(boards, computer.stored(boards) | {"cells": answers})
    for name, content in ("game.txt", "from another tab"), ("../practice.json", PRACTICE):
        file = {"type": "file", "format": "text", "content": content}
        page.evaluate(f"file => {FILES}.save({FILES}.normalize('exercises/{name}'), file)", file)
    writes = """from cards.project import export_project
from course_engine.support.practice_record import PracticeRecord, write_whole, record_path
for number in 1, 2, 3:
    with open("game.txt", "w") as file: file.write(str(number))
write_whole(record_path(), PracticeRecord(hints={"b": 1}).as_json())
export_project("yukon.py")"""
    assert "Wrote yukon.py" in computer.run("setup", writes)
    assert json.loads(computer.stored("practice.json"))["hints"] == {"a": 2, "b": 1}

    other = Tab(computer, SITE, boards)
    first = next(id for id in other.sources() if id.startswith("answer-"))
    other.type(" + 0", first, path=boards)
    page.bring_to_front()
    computer.download(tmp_path)
    assert "yukon.py is not current" in computer.news()
    other.save()
    computer.run("setup", "export_project('yukon.py')")
    with page.expect_download(lambda each: each.suggested_filename == "yukon.py") as download:
        page.locator("#cards-bar").get_by_role("button", name="Download").click()
    assert " + 0" in download.value.path().read_text(encoding="utf-8")
    expect(page.get_by_text("Hand in both")).to_be_visible()
    assert [each["name"] for each in computer.stored("exercises/kept")] == ["game-1.txt"]
