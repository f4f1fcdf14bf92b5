"""Practice, drills and the review, as a student meets them on two days running."""

from helpers import model
from lite import CELL
from playwright.sync_api import expect

LESSON = "notebooks/01_linked_lists.ipynb"


def cell_with(page, source):
    return page.locator(".jp-CodeCell", has=page.get_by_text(source, exact=True))


def run(lab, id, source=None):
    lab.page.evaluate(f"id => void ({CELL})(id)", id)
    if source:
        lab.page.evaluate(f"([id, s]) => ({CELL})(id).model.sharedModel.setSource(s)", [id, source])
    lab.command("notebook:run-cell")


def test_a_task_is_as_it_was_left_both_before_and_after_its_cell_is_run_again(lab):
    page = lab.open(LESSON)
    lab.run_all()
    cell = cell_with(page, 'practice("last_node")')
    cell.get_by_role("textbox").last.fill("node is not None")
    page.keyboard.press("Enter")
    reply = cell.locator(".cards-feedback:visible", has_text="That walk falls off the end.")
    expect(reply).to_have_count(1)
    lab.command("docmanager:save")

    page = lab.open(LESSON)
    cell = cell_with(page, 'practice("last_node")')
    expect(cell.get_by_text("That walk falls off the end.")).to_be_visible()
    assert "node\u00a0is\u00a0not\u00a0None" in cell.locator("img").get_attribute("alt")
    cell.get_by_text("Show a worked answer").click()
    expect(cell.get_by_text("look one arrow ahead")).to_be_visible()

    lab.run_all()
    expect(cell.locator(".widget-text input")).to_have_value("node is not None")
    expect(cell.locator(".cards-feedback:visible", has_text="falls off the end")).to_have_count(1)
    cell.get_by_role("button", name="Another like this").click()
    another = cell.get_by_role("button", name="Another", exact=True)
    cells = page.locator(".jp-Cell").count()
    for _ in range(3):
        another.click()
        page.keyboard.type("bdd")  # with which JupyterLab adds a cell, and deletes one
    expect(cell.locator(".cards-series .cards-board")).to_be_focused()
    assert page.locator(".jp-Cell").count() == cells
    assert lab.errors == []


def test_a_failure_leads_to_a_drill_a_pass_to_questions_and_both_to_the_review(lab):
    page = lab.open("exercises/01_linked_lists.ipynb", 1366, 768)
    run(lab, "setup")
    wrong = "def splice_after(node, packet):\n    node.next = packet\n    packet.next = node.next"
    run(lab, "answer-splice_after", wrong)
    run(lab, "check-splice_after")
    page.get_by_role("button", name="Practise this").click()
    board = cell_with(page, 'check("splice_after")').locator(".cards-board")
    expect(board).to_be_focused()
    board.locator("[data-action]").first.click()
    expect(page.get_by_role("button", name="Another")).to_be_visible()

    run(lab, "answer-reverse", model("01_linked_lists", "reverse"))
    run(lab, "check-reverse")
    page.get_by_role("button", name="Question me on my code").click()
    expect(page.get_by_text("Your reverse: question 1 of 3").first).to_be_visible()
    page.keyboard.press("a")
    asked = cell_with(page, 'check("reverse")')
    expect(
        asked.locator(".widget-html b", has_text="Right.").or_(
            asked.locator(".widget-html b", has_text="Not yet.")
        )
    ).to_be_visible()
    expect(asked.locator(".cards-reply b")).to_be_in_viewport()
    lab.command("docmanager:save")

    page = lab.open("notebooks/review.ipynb")
    lab.run_all()
    expect(page.get_by_text("Next, in 01 Linked lists: mend")).to_be_visible()
    expect(page.get_by_role("link", name="3\u00a0of\u00a019")).to_be_visible()
    expect(page.get_by_text("from lesson 01").first).to_be_visible()
    page.get_by_role("button", name="Next question").click()
    expect(page.get_by_text("2 of ").first).to_be_visible()
    expect(page.locator(".cards-board")).to_be_focused()
    assert lab.errors == []
