"""Restarts, double clicks and wrong buttons, in real JupyterLab on a small screen."""

import re
import sys

import pytest
from helpers import Work, model
from playwright.sync_api import expect

expect.set_options(timeout=90_000)
LISTS = "01_linked_lists"
GLIDED = "board => Promise.allSettled(board.getAnimations({subtree: true}).map(a => a.finished))"
TABLES = [
    "from cards.views import *\nfrom cards.blackhole import make_position\nYukonTable(2)",
    "BlackHoleTable(make_position('3H 2S | KD'))",
    "def updated(board, move):\n    while True: pass\nYukonTable(2, updated=updated)",
    "TrickTable(columns=4, rows=13)",
    "BlackHoleTable()",
]


class Table:
    def __init__(self, lab, index):
        self.page, self.board = lab.page, lab.board(index)
        self.view = lab.page.locator(".cards-view").nth(index)
        self.view.evaluate("view => view.scrollIntoView()")

    def spot(self, code):
        self.board.evaluate(GLIDED)
        box = self.board.locator(f'[data-id="{code}"]').bounding_box()
        return round(box["x"] + 30), round(box["y"] + 8)

    def home(self):
        box = self.board.locator('[data-drop="foundation"]').first.bounding_box()
        return box["x"] + 40, box["y"] + 40

    def drag(self, code, to):
        self.page.mouse.move(*self.spot(code))
        self.page.mouse.down()
        self.page.mouse.move(*to, steps=4)
        self.page.mouse.up()

    def double_click(self, code, milliseconds):
        """The second press is held, so that Python's answer to the first arrives during it."""
        self.page.mouse.click(*self.spot(code))
        self.page.wait_for_timeout(milliseconds)
        self.page.mouse.down(click_count=2)
        self.page.wait_for_timeout(80)
        self.page.mouse.up(click_count=2)

    def says(self, words):
        expect(self.board).to_contain_text(words)

    def lies_at(self, code, transform):
        expect(self.board.locator(f'[data-id="{code}"]')).to_have_attribute("style", transform)

    def place_of(self, code):
        return self.board.locator(f'[data-id="{code}"]').get_attribute("style")

    def fits(self):
        self.page.wait_for_function(
            """view => view.offsetHeight <= view.closest(".jp-WindowedPanel-outer").clientHeight""",
            arg=self.view.element_handle(),
        )
        return self.board.bounding_box()["height"] > 150


@pytest.fixture(scope="module")
def tables(lab):
    lab.open_code(*TABLES, height=720)
    return lambda index: Table(lab, index)


def test_keys_reach_the_table_after_a_button_or_a_drag_and_never_the_notebook(lab, tables):
    table, keys = tables(0), lab.page.keyboard
    table.drag("AS", table.home())
    table.says("move 1")
    keys.press("u")
    table.says("move 0")
    keys.press("r")
    for control in table.view.get_by_role("checkbox"), table.view.get_by_text("Hint", exact=True):
        table.says("move 1")
        control.click()
        for key in "bmdd1u":
            keys.press(key)
            assert lab.page.locator(".jp-CodeCell").count() == len(TABLES), key
        table.says("move 0")
        keys.press("r")
    keys.press("u")
    for key in [*"mxb", "Control+Backspace"]:  # with the focus on the board itself
        keys.press(key)
        assert lab.page.locator(".jp-CodeCell").count() == len(TABLES), key
    with lab.page.expect_request(
        lambda request: request.method == "PUT" and "ipynb" in request.url
    ):
        keys.press("Control+s")


def test_escape_hands_the_keys_back_and_the_table_says_how_to_get_them(lab, tables):
    table, keys = tables(0), lab.page.keyboard
    advice = table.board.get_by_text("Click the table to use its keys.")
    table.board.press("1")
    table.says("Holding")
    keys.press("Escape")
    expect(table.board).not_to_contain_text("Holding")
    expect(advice).to_be_hidden()
    keys.press("Escape")
    expect(advice).to_be_visible()
    keys.press("j")
    expect(lab.page.locator(".jp-Cell").nth(1)).to_be_focused()


def test_a_card_that_is_dropped_nowhere_or_refused_twice_returns(tables):
    table = tables(0)
    start, box = table.place_of("8D"), table.board.bounding_box()
    felt = box["x"] + box["width"] - 40, box["y"] + box["height"] - 60
    for place in felt, table.home(), table.home(), (5, 5):
        table.drag("8D", place)
        table.lies_at("8D", start)
    table.says("move 0")


@pytest.mark.parametrize("milliseconds", [0, 30, 80])
def test_a_double_click_sends_an_ace_home_and_does_no_more(lab, tables, milliseconds):
    table = tables(0)
    table.double_click("AS", milliseconds)
    table.says("A♠ to the foundation")
    table.says("move 1")
    lab.page.keyboard.press("u")
    table.says("move 0")


def test_a_double_click_plays_one_card_of_black_hole(lab, tables):
    table = tables(1)
    table.double_click("2S", 150)
    lab.page.keyboard.press("w")
    table.says("no way to win")
    table.says("move 1")


def test_a_loop_in_updated_is_shown_on_the_screen_and_the_card_returns(tables):
    table = tables(2)
    start = table.place_of("AS")
    table.drag("AS", table.home())
    table.says("Your updated failed. It did not finish")
    table.lies_at("AS", start)
    assert table.fits()
    expect(table.view.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_every_table_fits_the_pane(tables):
    assert all(tables(index).fits() for index in range(len(TABLES)))


def test_in_a_narrow_window_a_table_scrolls_and_does_not_shrink_to_nothing(lab, tables):
    lab.page.set_viewport_size({"width": 700, "height": 720})
    board = tables(0).board
    lab.page.wait_for_function("b => b.scrollWidth > b.clientWidth", arg=board.element_handle())
    assert board.locator("svg").evaluate("svg => svg.getScreenCTM().a") > 0.59


def test_a_table_whose_kernel_is_shut_down_says_so_and_still_holds_the_keys(lab, tables):
    table = tables(1)
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(table.view.get_by_role("status")).to_contain_text("from the first down to this one")
    lab.page.mouse.click(*table.spot("KD"))
    lab.page.keyboard.press("a")
    assert lab.page.locator(".jp-Cell").count() == len(TABLES)


def test_a_stepper_that_is_asked_for_comes_into_view_with_the_keys(lab):
    wrong = (
        "from cards.checks.linked_lists import check\ndef length(head):\n    n = 0\n    return n"
    )
    page = lab.open_code(wrong, "check('length')", height=720)
    page.get_by_role("button", name="Step through this case").click()
    expect(lab.board()).to_be_focused()
    expect(lab.board()).to_be_in_viewport(ratio=0.95)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".widget-readout")).to_have_text("1")


def test_work_outlives_the_kernel(lab):
    page = lab.open_code(TABLES[0], "Predictions(['add'])", height=720)
    table, cell = Table(lab, 0), page.locator(".jp-Cell").first
    table.board.press("s")
    expect(cell.locator(".cards-still img")).to_have_attribute("alt", re.compile("^A♠ to the"))
    expect(cell.locator(".cards-still")).to_be_hidden()
    lab.board(1).get_by_role("button", name="add, linked list: ?").dblclick()
    lab.board(1).get_by_role("button", name="add, linked list: log n").wait_for()

    lab.restart()
    expect(cell.get_by_role("status")).to_contain_text("from the first down to this one")
    expect(table.board).to_have_css("opacity", "0.4")
    lab.save_and_reload()
    expect(cell.locator(".cards-still img")).to_be_visible()
    expect(cell).to_contain_text("model not found")  # which is there, but must not show
    assert "still picture" in cell.inner_text() and "model not found" not in cell.inner_text()

    lab.run_all()
    lab.board(1).get_by_role("button", name="add, linked list: log n").wait_for()


def test_run_all_reaches_the_last_cell_which_checks_the_saved_file_as_a_terminal_does(lab):
    work = Work(folder="exercises").add('hint("lenght")', before="check-length")
    work.add('!python -c "import sys; print(sys.prefix)"', before="check-length")
    for question in "length", "card_at":
        work.set(f"answer-{question}", model(LISTS, question))
    work.set("answer-reverse", "def reverse(head) return").save(lab.folder / "exercises/mine.ipynb")
    page = lab.open("exercises/mine.ipynb", height=720)
    lab.run_all()
    expect(page.locator(".cards-feedback").last).to_contain_text("3 of 19")
    text = page.locator(".jp-Notebook").inner_text()
    assert "try length" in text and "Traceback" not in text
    assert sys.prefix in text  # so `!python yukon.py` finds the library

    page.evaluate(  # an answer that is typed, but neither run nor saved, in a renamed file
        """async source => {
            const {context} = jupyterapp.shell.currentWidget;
            context.model.sharedModel.cells.find(c => c.id === "answer-push").setSource(source);
            await context.rename("renamed.ipynb");
        }""",
        model(LISTS, "push"),
    )
    button = page.get_by_role("button", name="grader will")
    report = page.locator(".jp-CodeCell", has=button).locator(".widget-html")
    button.evaluate("button => button.scrollIntoView({block: 'end'})")
    button.click()
    page.keyboard.type("dd")
    expect(report).to_contain_text("4 of 19")
    expect(report).to_be_in_viewport(ratio=0.5)
    lab.restart()
    expect(page.locator(".cards-view").last).to_contain_text("from the first down to this one")

    lab.command("terminal:create-new")
    page.locator(".xterm-helper-textarea").focus()
    page.keyboard.type("cards check exercises/renamed.ipynb > part; mv part said\n")
    for _ in range(900):
        if said := list(lab.folder.rglob("said")):
            break
        page.wait_for_timeout(100)
    assert "4 of 19" in said[0].read_text(encoding="utf-8")
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
