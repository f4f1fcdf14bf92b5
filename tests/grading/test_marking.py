"""The marking page, in a real browser."""

import re
import shutil
from contextlib import ExitStack

import pytest
from classes import LISTS, PNG, graded_quickly, grades, scoring
from helpers import DATA, in_process
from lab import served, watched_page
from playwright.sync_api import expect

from cards.course import CourseError
from cards.grading._book import Gradebook
from cards.grading._marking import Desk, Share

FILES = {
    "al.ipynb": scoring(10, f"It is $O(n^2)$,\nor <b>so</b>. ![a](data:image/png;base64,{PNG})"),
    "bo.ipynb": scoring(10, ""),
    "cy.ipynb": scoring(11, "").add("# A walk from the head.", before="0d6a9194"),
    "di.ipynb": scoring(11, ""),
}


@pytest.fixture
def tabs(browser, tmp_path):
    """Gives a function that opens a tab, on a server of the marker's own."""
    graded_quickly(tmp_path, FILES)
    with ExitStack() as stack:
        addresses, faults = {}, []

        def open_tab(marker="Ann"):
            if marker not in addresses:
                server = served(tmp_path, "mark", "out", "--as", marker)
                addresses[marker] = stack.enter_context(server)
            page, its_faults = watched_page(browser, addresses[marker])
            faults.append(its_faults)
            page.locator(".who:not(:empty)").wait_for()
            return page

        yield open_tab
        assert not any(faults)
        for context in browser.contexts:
            context.close()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settled(page)


def settled(page):
    expect(page.locator(".cards-marking")).to_have_attribute("aria-busy", "false", timeout=60_000)


def freeze(page):
    """The tab no longer hears of other tabs' work, as when a browser has put it to sleep."""
    page.evaluate("for (let timer = 0; timer < 9999; timer++) clearInterval(timer)")
    settled(page)


def marks(folder):
    scores = {row.student: row.scores[-2] for row in Gradebook.open(folder / "out").rows}
    return {
        name: (s.points, s.comment)
        for name, s in scores.items()
        if s.points is not None or s.comment
    }


@pytest.mark.parametrize("second", ["Ann", "Ben"])
def test_two_tabs_keep_each_others_marks_even_when_one_is_stale(tabs, tmp_path, second):
    one, two = tabs(), tabs(second)
    freeze(two)
    click(one, "2")
    press(one, "ArrowRight", "1")
    two.get_by_placeholder("A comment").fill("Only a note.")
    click(two, "Give 0 to blank answers")
    expect(two.locator(".said")).to_have_text("Gave 0 to 1 blank answer.")
    assert marks(tmp_path) == {"al": (2, "Only a note."), "bo": (1, ""), "di": (0, "")}
    assert grades(tmp_path, "total") == {"al": "12", "bo": "11", "cy": "", "di": "11"}

    press(one, "ArrowLeft")
    click(one, "3")
    click(two, "1")
    expect(one.locator(".notices")).to_contain_text(f"{second} says 1")
    assert marks(tmp_path)["al"][0] is None
    click(one, "3")
    assert marks(tmp_path)["al"][0] == 3


def test_a_comment_after_a_mark_is_for_that_student_and_a_half_is_kept(tabs, tmp_path):
    page = tabs()
    page.get_by_label("Points", exact=True).fill("1.5")
    press(page, "Enter")
    page.keyboard.type("Say 2 things.")
    page.keyboard.press("Enter")
    page.keyboard.type("- then why")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("For Bo.")  # without waiting for the page to move on
    page.keyboard.press("Escape")
    page.keyboard.type("=2,25")
    click(page, "Next")
    page.get_by_label("Reuse a comment").select_option("For Bo.")
    page.get_by_label("Points", exact=True).fill("7")
    press(page, "Enter")
    expect(page.locator(".error")).to_contain_text("from 0 to 3")
    page.keyboard.type("And Cy.")
    with page.expect_event("load"):
        page.reload()  # before the pause after which a comment is saved
    settled(page)
    said = {"al": (1.5, "Say 2 things.\n- then why"), "bo": (2.25, "For Bo.")}
    assert marks(tmp_path) == said | {"cy": (None, "For Bo. And Cy.")}
    assert "things.\n- then why</span>" in next(tmp_path.glob("out/feedback/al*")).read_text(
        "utf-8"
    )


def test_a_digit_that_was_meant_for_the_comment_is_pointed_out_and_can_be_undone(tabs, tmp_path):
    page = tabs()
    press(page, *"=2.5", "Enter", *"2nd", "Escape")
    expect(page.locator(".replaced")).to_contain_text("replaced a mark of 2.5")
    click(page, "Undo")
    press(page, "ArrowRight", "1", "2")
    expect(page.locator(".replaced")).to_be_hidden()
    press(page, "0")
    expect(page.locator(".replaced")).to_contain_text("replaced a mark of 2")
    press(page, "Control+z", "3", "ArrowRight", "Control+z", "1", "1")
    assert marks(tmp_path) == {"al": (2.5, "nd"), "bo": (3, "")}


def test_typed_points_end_at_a_letter_or_an_arrow_however_late_the_replies(tabs, tmp_path):
    page = tabs()
    press(page, *"=2 good", "Escape", "ArrowRight", *"=1.5", "ArrowRight", "2")
    page.evaluate("for (const key of ['ArrowLeft', '=']) document.activeElement.dispatchEvent("
                  "new KeyboardEvent('keydown', {key, bubbles: true}))")  # fmt: skip
    settled(page)  # Bo's 1.5 has arrived in a box that is waiting for new points
    press(page, "3", "Enter")
    assert marks(tmp_path) == {"al": (2, "good"), "bo": (3, ""), "cy": (1, "")}


def test_a_reload_keeps_the_place_and_the_names_hidden_and_keys_scroll(tabs, tmp_path):
    page = tabs()
    graded_quickly(tmp_path, {"di.ipynb": scoring(11, "A line.\n" * 200)})
    press(page, "ArrowLeft")
    press(page, "PageDown")
    assert page.locator(".cards-answer").evaluate("part => part.scrollTop") > 100
    page.get_by_label("Hide names").check()
    settled(page)
    page.reload()
    expect(page.locator(".words")).to_contain_text("A line.")
    expect(page.locator(".who")).to_contain_text("Answer")


def test_a_disputed_item_is_named_and_can_be_settled_at_the_rubrics_own_points(tabs, tmp_path):
    page = tabs()
    press(page, "3")
    for folder, points in (shutil.copytree(tmp_path / "out", tmp_path / "ben"), 2), ("out", 0.5):
        desk = Desk(tmp_path / folder)
        shown = desk.ask({"do": "show"})
        desk.ask({**shown, "do": "item", "item": shown["items"][2]["id"], "points": points})
    assert "item 3 on" in in_process("merge", tmp_path / "out", tmp_path / "ben")
    expect(page.locator(".notices")).to_contain_text("item 3")
    page.get_by_label("The points of item 3").fill("1")
    press(page, "Enter")
    assert grades(tmp_path, "status")["al"] == "ok" and marks(tmp_path) == {"al": (1, "")}


def test_hidden_names_are_hidden_in_the_answer_too(tmp_path):
    answer = "The Jack is last. JACK ROY (Roy, Jack; 20260046; jroy@example.edu)"
    files = {"Jack Roy.ipynb": scoring(1, answer).add("me = 'jack_roy'")}
    graded_quickly(tmp_path, files, roster="Name,ID,Email\nJack Roy,20260046,jroy@example.edu")
    desk = Desk(tmp_path / "out")
    hidden = str(desk.ask({"do": "show", "hide": True})["answer"])
    assert "The Jack is last." in hidden and not re.search("(?i)roy|2026", hidden)
    assert answer in desk.ask({"do": "show"})["answer"]["html"]


def test_the_page_says_at_once_that_it_is_not_saving(browser, tmp_path):
    graded_quickly(tmp_path, FILES)
    with served(tmp_path, "mark", "out") as address:
        stranger = browser.new_page()
        assert stranger.goto(address.partition("?")[0]).status == 403
        page, _ = watched_page(browser, address)
        click(page, "2")
        writer, _ = watched_page(browser, address)
        writer.locator(".who:not(:empty)").wait_for()
        freeze(writer)
    expect(page.locator(".stopped")).to_contain_text("Not saving", timeout=10_000)
    writer.keyboard.type("Too late.")
    expect(writer.locator(".stopped")).to_contain_text("comment is not saved whole")
    writer.close()
    port = address.partition("/?")[0].rpartition(":")[2]
    with served(tmp_path, "mark", "out", port=port):
        with page.expect_response(lambda response: response.status == 403):
            page.keyboard.press("1")
        expect(page.locator(".stopped")).to_be_visible()
        expect(page.get_by_role("button", name="3", exact=True)).to_be_disabled()
    assert marks(tmp_path) == {"al": (2, "")}
    page.close()


def test_the_answer_is_shown_as_it_was_written_and_an_items_points_change_for_everyone(
    tabs, tmp_path
):
    page = tabs()
    expect(page.locator(".words math msup")).to_be_visible()
    expect(page.locator(".words br")).to_have_count(1)
    expect(page.locator(".words")).to_contain_text("<b>so</b>")
    assert page.locator(".words img").evaluate("image => image.naturalWidth") == 1
    expect(page.locator(".code")).to_contain_text("def remove(")
    press(page, "1", "2", "3", "2", "Enter", "Enter", "1")
    expect(page.locator(".cards-answer")).to_contain_text("A walk from the head.")
    expect(page.locator(".found")).to_contain_text("a code cell")
    assert marks(tmp_path) == {"al": (2, ""), "cy": (1, "")}
    page.get_by_label("The points of item 1").fill("0.5")
    press(page, "Enter")
    expect(page.locator(".sum")).to_contain_text("add up to 2.5")
    assert grades(tmp_path, "total") == {"al": "11.5", "bo": "", "cy": "11.5", "di": ""}
    page.get_by_label("Hide names").check()
    expect(page.locator(".who")).to_contain_text("Answer")
    assert "cy.ipynb" not in page.content()


def test_the_widget_marks_a_folder_of_the_first_release_and_notices_a_restart(lab, tmp_path):
    out = shutil.copytree(DATA / "results_format_1", tmp_path / "out")
    page = lab.open_code(f"from cards.grading.marking import Marking\nMarking({str(out)!r})")
    page.get_by_label("Question", exact=True).select_option("02_card_trick.costs")
    expect(page.locator(".words")).to_contain_text("Gathering is <b>cheap</b>.")
    page.get_by_label("Question", exact=True).select_option("02_card_trick.costs")
    press(page, "1", "2")
    page.keyboard.type("abd")  # each of which would edit the notebook
    press(page, "Escape")
    assert grades(tmp_path, "total") == {"Jo Roy": "25", "Team 1": ""}
    assert "abd" in next(out.glob("feedback/Jo*")).read_text("utf-8")
    expect(page.locator(".jp-Cell")).to_have_count(1)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".stopped")).to_contain_text("Not saving", timeout=20_000)


def everyone(desk):
    """The handle of each answer on the desk."""
    reply, seen = desk.ask({"do": "show"}), {}
    while reply["unit"] not in seen:
        seen[reply["unit"]] = reply["answer"]["who"]
        reply = desk.ask(
            {"do": "show", "question": reply["question"], "unit": reply["unit"], "move": 1}
        )
    return set(seen.values())


def test_shares_cover_the_class_and_late_work_moves_nobody(tmp_path):
    graded_quickly(tmp_path, FILES)
    desks = [Desk(tmp_path / "out", share=Share(number, 2)) for number in (1, 2)]
    assert [*map(everyone, desks)] == [{"al", "cy"}, {"bo", "di"}]
    graded_quickly(tmp_path, {"aa.ipynb": scoring(1), "di.ipynb": scoring(2)}, "late.zip")
    assert [*map(everyone, desks)] == [{"al", "cy", "aa"}, {"bo", "di"}]


def test_a_marker_can_take_one_question(tmp_path):
    graded_quickly(tmp_path, {"al.ipynb": scoring(1, name="02_card_trick")})
    desk = Desk(tmp_path / "out", share=Share(questions=["costs"]))
    assert desk.ask({"do": "show"})["questions"] == ["02_card_trick.costs"]
    for options, cause in (
        (["--question", "cost"], "choose from"),
        (["--share", "3/2"], "write 2/3"),
    ):
        with pytest.raises(CourseError, match=cause):
            in_process("mark", tmp_path / "out", *options)


def test_a_teams_answer_is_marked_once_and_a_mark_on_an_old_answer_is_flagged(tmp_path):
    files = {"Al.ipynb": scoring(1), "Bo.ipynb": scoring(1)}
    graded_quickly(tmp_path, files, roster="name,group\nAl,1\nBo,1\nCy,1")
    desk = Desk(tmp_path / "out")
    shown = desk.ask({"do": "show"})
    assert (shown["count"], shown["answer"]["who"]) == (1, "Al and Bo and Cy")
    graded_quickly(tmp_path, dict.fromkeys(files, scoring(1, "Something else.")))
    reply = desk.ask({**shown, "do": "mark", "points": "2"})
    assert "Something else." in reply["answer"]["html"] and "has changed" in reply["notices"][0]
    assert grades(tmp_path, f"{LISTS}.last_card") == {"Al": "2", "Bo": "2", "Cy": "2"}


def test_a_large_class_has_its_reports_written_behind_the_marker(tmp_path, monkeypatch):
    monkeypatch.setattr("cards.grading._marking.reporter._SMALL", 0)
    graded_quickly(tmp_path, FILES)
    desk = Desk(tmp_path / "out")
    desk.ask({**desk.ask({"do": "show"}), "do": "mark", "points": "2"})
    desk.close()
    assert grades(tmp_path, "total")["al"] == "12"
    (tmp_path / "out/class.html").unlink()
    (tmp_path / "out/class.html").mkdir()
    desk.ask({**desk.ask({"do": "show"}), "do": "mark", "points": "1"})
    desk.close()
    assert "not every report" in desk.ask({"do": "show"})["notices"][0]
