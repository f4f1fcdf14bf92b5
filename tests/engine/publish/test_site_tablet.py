"""The site on a tablet, by a finger alone, and on a small laptop."""

import pytest
from finger import TABLET, Finger, card_at, point
from lite import Computer
from playwright.sync_api import expect

from cards.card import card

RUN = '[data-command="notebook:run-cell-and-select-next"]:visible'
SCROLLED = "jupyterapp.shell.currentWidget.content.outerNode.scrollTop"
PATIENCE = {"timeout": 60_000}


@pytest.fixture
def tablet(browser, host):
    made = Computer(browser, host, 768, 950, **TABLET)
    yield made
    made.context.close()
    assert made.faults == []


def test_the_first_table_comes_into_sight_when_it_is_run_on_a_small_laptop(computer):
    page = computer.page
    page.set_viewport_size({"width": 1366, "height": 640})
    computer.visit("cs 101/cards/")
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".cards-board svg")).to_be_in_viewport(ratio=1, **PATIENCE)
    expect(page.get_by_role("button", name="New cards")).to_be_in_viewport(ratio=0.99)


def test_a_finger_opens_a_lesson_runs_it_plays_and_scrolls_on(tablet):
    page, finger = tablet.page, Finger(tablet.page)
    tablet.browse("cs 101/cards")
    files = page.locator("#filebrowser")
    expect(files).to_be_hidden()  # which leaves the notebook the whole width
    page.locator('.jp-SideBar [data-id="filebrowser"]').tap()
    files.locator(".jp-BreadCrumbs-home").tap()
    for name in "notebooks", "04_yukon_boards":
        page.wait_for_timeout(500)  # or the two taps would be one double tap
        files.locator(".jp-DirListing-item", has_text=name).tap()
    expect(files).to_be_hidden()
    tablet.wait()
    page.locator(".jp-CodeCell .jp-InputPrompt").first.tap()
    page.locator(RUN).tap()
    board, undo = page.locator(".cards-board"), page.get_by_role("button", name="Undo")
    expect(board.locator("svg")).to_be_in_viewport(ratio=0.99, **PATIENCE)
    assert min(each.bounding_box()["height"] for each in (undo, page.locator(RUN))) >= 40
    home, start = board.locator('[data-drop="foundation"]').first, page.evaluate(SCROLLED)

    def says(words):
        expect(board).to_contain_text(words, **PATIENCE)

    finger.tap(card_at(board, card("AS")), roll=9)
    says("Holding the ace of spades")
    finger.tap(point(home))
    says("A♠ to the foundation")
    finger.drag(card_at(board, card("7S")), point(board.locator('[data-drop="1"]'), down=0.9))
    says("7♠ to stack 1")
    finger.tap(point(undo))
    says("Undone")
    assert page.evaluate(SCROLLED) == start
    assert page.evaluate("String(getSelection())") == ""
    assert not page.evaluate("document.activeElement.isContentEditable")  # which brings a keyboard

    x, y = point(board, down=0.9, across=0.1)  # where there is no card, nor a notice
    finger.drag((x, y), (x, y - 200))
    page.wait_for_function(f"{SCROLLED} > {start} + 100")
