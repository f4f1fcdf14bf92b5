"""The marking page, in a real browser."""

import asyncio
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from classes import LISTS, PNG, TRICK, graded_quickly, grades, scoring
from helpers import DATA, in_process
from lab import served, watched_page
from playwright.sync_api import expect

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.marking.queues import Share
from course_engine.marking.session import MarkingSession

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


def ticks(*items):
    return [f"Control+{item}" for item in items]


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
    press(one, "ArrowRight", "Control+1")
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
    page.keyboard.press("Control+m")
    page.keyboard.type("2,25")
    click(page, "Next")
    click(page, "Reuse a comment")
    page.get_by_role("menuitem", name="For Bo.").click()
    page.get_by_label("Points", exact=True).fill("7")
    press(page, "Enter")
    expect(page.locator(".error")).to_contain_text("from 0 to 3")
    press(page, "Escape")
    page.keyboard.type("And Cy.")
    with page.expect_event("load"):
        page.reload()  # before the pause after which a comment is saved
    settled(page)
    said = {"al": (1.5, "Say 2 things.\n- then why"), "bo": (2.25, "For Bo.")}
    assert marks(tmp_path) == said | {"cy": (None, "For Bo. And Cy.")}
    assert "things.\n- then why</span>" in next(tmp_path.glob("out/feedback/al*")).read_text(
        "utf-8"
    )


@pytest.mark.parametrize("comment", ["1. Good", "0 marks lost", "=2 steps", "3", "2nd line"])
@pytest.mark.parametrize("how", ["keys", "clicks"])
def test_typing_a_comment_never_changes_a_mark(tabs, tmp_path, how, comment):
    page = tabs()
    if how == "keys":
        press(page, *ticks(1, 2, 3))
    for item in page.locator(".item button").all() if how == "clicks" else []:
        item.click()
    page.keyboard.type(comment)
    press(page, "Escape")
    assert marks(tmp_path) == {"al": (3, comment)}


def test_a_comment_is_safe_wherever_the_last_key_left_the_focus(tabs, tmp_path):
    page = tabs()
    press(page, "Control+m", "2", "Tab", *" ok", "Control+Enter")
    page.get_by_label("The points of item 1").fill("0.5")
    press(page, *ticks(1), "2", "Control+Enter")
    press(page, *ticks(2), "Control+m", *ticks(3), "3", "Control+Enter")
    page.get_by_label("Question", exact=True).focus()
    press(page, *"0 so", "Escape")
    expected = {"al": (2, " ok"), "bo": (0.5, "2"), "cy": (2, "3"), "di": (None, "0 so")}
    assert marks(tmp_path) == expected


def test_confirming_the_points_keeps_the_ticks_and_staying_keeps_undo(tabs, tmp_path):
    page = tabs()
    for _ in FILES:
        press(page, *ticks(1, 2), "Enter")
    click(page, "2")
    expect(page.locator('.item [aria-pressed="true"]')).to_have_count(2)
    press(page, "Control+z", "Control+z")
    assert marks(tmp_path)["di"] == (1, "")


def test_the_keys_for_marks_work_in_the_comment_too_but_altgr_is_not_one(tabs, tmp_path):
    page = tabs()
    press(page, *"So", *ticks(1, 2), "Control+Alt+3", *"on", "Control+Enter", *ticks(0))
    assert marks(tmp_path) == {"al": (2, "Soon"), "bo": (0, "")}


MOVES = {
    "button": lambda page: click(page, "Next"),
    "key": lambda page: press(page, "Control+Enter"),
    "arrow": lambda page: press(page, "Enter", "ArrowRight"),
    "hiding": lambda page: page.get_by_label("Hide names").click(),
}


@pytest.mark.parametrize("move", MOVES)
def test_the_page_stays_until_points_that_are_refused_are_mended(tabs, tmp_path, move):
    page = tabs()
    press(page, *"Fair", "Control+m", *"1 1/2")
    MOVES[move](page)
    with page.expect_response(lambda _: True):  # the page's next look changes nothing
        settled(page)
    points = page.get_by_label("Points", exact=True)
    expect(page.locator(".error")).to_contain_text("1 1/2 is not a number")
    expect(points).to_have_value("1 1/2")
    expect(points).to_be_focused()
    expect(page.locator(".who")).to_have_text("al")
    points.fill("1.5")
    click(page, "Next")
    expect(page.locator(".who")).to_have_text("bo")
    assert marks(tmp_path) == {"al": (1.5, "Fair")}


def test_an_items_refused_points_hold_the_page_too_until_escape_drops_them(tabs, tmp_path):
    page = tabs()
    page.get_by_label("The points of item 2").fill("half")
    click(page, "Next")
    expect(page.get_by_label("The points of item 2")).to_have_value("half")
    expect(page.locator(".who")).to_have_text("al")
    press(page, "Escape", "ArrowRight", *ticks(2))
    assert marks(tmp_path) == {"bo": (1, "")}


def test_typed_points_are_for_the_student_on_the_page_however_late_the_replies(tabs, tmp_path):
    page = tabs()
    press(page, "ArrowRight", "Control+m", *"1.5", "Enter", "ArrowRight", *ticks(2))
    page.evaluate("""for (const key of ["ArrowLeft", "m"]) {
        const event = new KeyboardEvent("keydown", { key, ctrlKey: key === "m", bubbles: true });
        document.activeElement.dispatchEvent(event);
    }""")
    settled(page)  # Bo's 1.5 has arrived in a box that is waiting for new points
    press(page, "3", "Enter")
    assert marks(tmp_path) == {"bo": (3, ""), "cy": (1, "")}


def test_each_question_has_its_count_and_the_last_answer_leads_to_the_next(browser, tmp_path):
    graded_quickly(tmp_path, {f"{n}.ipynb": scoring(1, n, name=TRICK) for n in ("al", "bo")})
    with served(tmp_path, "mark", "out") as address:
        page, faults = watched_page(browser, address)
        expect(page.locator(".counts button")).to_have_text(["design: 2 left", "costs: 2 left"])
        press(page, *ticks(1), "Enter", *ticks(1))
        expect(page.locator(".place")).to_contain_text("2 left in other questions")
        press(page, "Enter")
        expect(page.get_by_label("Question", exact=True)).to_have_value(f"{TRICK}.costs")
        expect(page.locator(".said")).to_contain_text("design is finished")
        press(page, *ticks(1), "Enter", *ticks(1, 2), "Enter")
        expect(page.locator(".place")).to_contain_text("All are marked")
        page.close()
    assert grades(tmp_path, "written_score") == {"al": "2", "bo": "3"} and not faults


def test_a_dispute_shows_each_markers_items_and_undo_brings_it_back(tabs, tmp_path):
    page = tabs()
    laptop = shutil.copytree(tmp_path / "out", tmp_path / "ben")
    press(page, *ticks(1, 2))
    session = MarkingSession(laptop, "Ben")
    shown = session.ask({"do": "show"})
    session.ask({**shown, "do": "mark", "items": [shown["items"][2]["id"]]})
    assert "Ben says 1 (item 3)" in in_process("merge", tmp_path / "out", laptop)
    for _ in range(2):
        expect(page.locator(".notices")).to_contain_text("Ann says 2 (items 1, 2)")
        expect(page.locator(".item b")).to_have_text(["Ann", "Ann", "Ben"])
        assert grades(tmp_path, "held")["al"] == "dispute"
        click(page, "3")
        assert marks(tmp_path) == {"al": (3, "")}
        click(page, "Undo the mark")


def test_undo_takes_back_the_last_thing_that_was_done_whatever_it_was(tabs, tmp_path):
    page = tabs()
    press(page, *ticks(1, 2))
    page.get_by_label("The points of item 1").fill("0.5")
    press(page, "Enter")
    click(page, "Give 0 to blank answers")
    assert marks(tmp_path) == {"al": (1.5, ""), "bo": (0, ""), "di": (0, "")}
    click(page, "Undo the zeros")
    click(page, "Undo the points of item 1")
    assert marks(tmp_path) == {"al": (2, "")}
    for expected in {"al": (1, "")}, {}, {}:
        press(page, "Control+z")
        assert marks(tmp_path) == expected


def test_undo_leaves_alone_what_somebody_else_has_decided_since(tabs, tmp_path):
    page = tabs()
    press(page, *ticks(1))
    session = MarkingSession(tmp_path / "out", "Ben")
    shown = session.ask({"do": "show", "question": f"{LISTS}.last_card", "move": 1})
    shown = session.ask({**shown, "do": "show", "move": -1})
    session.ask({**shown, "do": "mark", "points": 3, "seen": shown["seenMarks"]})
    click(page, "Undo the mark")
    expect(page.locator(".error")).to_contain_text("changed that since")
    assert marks(tmp_path) == {"al": (3, "")}


def test_the_menu_of_comments_works_by_keyboard(tabs, tmp_path):
    page = tabs()
    press(page, *"One", "Escape", "ArrowRight", *"Two", "Escape", "ArrowRight")
    press(page, "Control+k", "ArrowDown", "ArrowUp", "Escape")
    expect(page.locator(".cards-marking")).to_be_focused()
    press(page, "Control+k", "ArrowDown", "Enter", "ArrowRight")
    press(page, *"So:", "Tab", "Enter", "Enter")
    assert [comment for _, comment in marks(tmp_path).values()] == ["One", "Two", "Two", "So:\nTwo"]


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
    press(page, "Control+3")
    for folder, points in (shutil.copytree(tmp_path / "out", tmp_path / "ben"), 2), ("out", 0.5):
        session = MarkingSession(tmp_path / folder)
        shown = session.ask({"do": "show"})
        session.ask({**shown, "do": "item", "item": shown["items"][2]["id"], "points": points})
    assert "item 3 on" in in_process("merge", tmp_path / "out", tmp_path / "ben")
    expect(page.locator(".notices")).to_contain_text("item 3")
    page.get_by_label("The points of item 3").fill("1")
    press(page, "Enter")
    assert grades(tmp_path, "status")["al"] == "ok" and marks(tmp_path) == {"al": (1, "")}


def test_hidden_names_are_hidden_in_the_answer_too(tmp_path):
    answer = "The Jack is last. JACK ROY (Roy, Jack; 20260046; jroy@example.edu)"
    files = {"Jack Roy.ipynb": scoring(1, answer).add("me = 'jack_roy'")}
    graded_quickly(tmp_path, files, roster="Name,ID,Email\nJack Roy,20260046,jroy@example.edu")
    session = MarkingSession(tmp_path / "out")
    hidden = str(session.ask({"do": "show", "hide": True})["answer"])
    assert "The Jack is last." in hidden and not re.search("(?i)roy|2026", hidden)
    assert answer in session.ask({"do": "show"})["answer"]["html"]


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
            page.keyboard.press("Control+1")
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
    press(page, *ticks(1, 2, 3, 2), "Enter", "Enter", *ticks(1))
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
    press(page, *ticks(1, 2))
    page.keyboard.type("abd")  # each of which would edit the notebook
    press(page, "Escape")
    assert grades(tmp_path, "total") == {"Jo Roy": "25", "Team 1": ""}
    assert "abd" in next(out.glob("feedback/Jo*")).read_text("utf-8")
    expect(page.locator(".jp-Cell")).to_have_count(1)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".stopped")).to_contain_text("Not saving", timeout=20_000)


def everyone(session):
    """The handle of each answer on the session."""
    reply, seen = session.ask({"do": "show"}), {}
    while reply["unit"] not in seen:
        seen[reply["unit"]] = reply["answer"]["who"]
        reply = session.ask(
            {"do": "show", "question": reply["question"], "unit": reply["unit"], "move": 1}
        )
    return set(seen.values())


def test_shares_cover_the_class_and_late_work_moves_nobody(tmp_path):
    graded_quickly(tmp_path, FILES)
    sessions = [MarkingSession(tmp_path / "out", share=Share(number, 2)) for number in (1, 2)]
    assert [*map(everyone, sessions)] == [{"al", "cy"}, {"bo", "di"}]
    graded_quickly(tmp_path, {"aa.ipynb": scoring(1), "di.ipynb": scoring(2)}, "late.zip")
    assert [*map(everyone, sessions)] == [{"al", "cy", "aa"}, {"bo", "di"}]


def test_a_marker_can_take_one_question(tmp_path):
    graded_quickly(tmp_path, {"al.ipynb": scoring(1, name="02_card_trick")})
    session = MarkingSession(tmp_path / "out", share=Share(questions=["costs"]))
    assert session.ask({"do": "show"})["questions"] == [
        {"name": "02_card_trick.costs", "waiting": 1}
    ]
    for options, cause in (
        (["--question", "cost"], "choose from"),
        (["--share", "3/2"], "write 2/3"),
    ):
        with pytest.raises(CourseError, match=cause):
            in_process("mark", tmp_path / "out", *options)


def test_a_teams_answer_is_marked_once_and_a_mark_on_an_old_answer_is_flagged(tmp_path):
    files = {"Al.ipynb": scoring(1), "Bo.ipynb": scoring(1)}
    graded_quickly(tmp_path, files, roster="name,group\nAl,1\nBo,1\nCy,1")
    session = MarkingSession(tmp_path / "out")
    shown = session.ask({"do": "show"})
    assert (shown["count"], shown["answer"]["who"]) == (1, "Al and Bo and Cy")
    graded_quickly(tmp_path, dict.fromkeys(files, scoring(1, "Something else.")))
    reply = session.ask({**shown, "do": "mark", "points": "2"})
    assert "Something else." in reply["answer"]["html"] and "has changed" in reply["notices"][0]
    assert grades(tmp_path, f"{LISTS}.last_card") == {"Al": "2", "Bo": "2", "Cy": "2"}


def test_a_large_class_has_its_reports_written_when_the_marker_pauses(tmp_path, monkeypatch):
    monkeypatch.setattr("course_engine.marking.reporter._SMALL", 0)
    monkeypatch.setattr("course_engine.marking.reporter._PAUSE", 0.01)
    monkeypatch.setattr("course_engine.marking.reporter._BATCH", 1)
    graded_quickly(tmp_path, FILES)
    session = MarkingSession(tmp_path / "out")

    def pages():
        return {path.read_bytes() for path in tmp_path.glob("out/feedback/*")}

    before = pages()

    async def mark_and_pause():
        session.ask({**session.ask({"do": "show"}), "do": "mark", "points": "2"})
        following = session.ask({**session.ask({"do": "show"}), "do": "show", "move": "unmarked"})
        session.ask({**following, "do": "mark", "points": "1"})
        assert pages() == before and grades(tmp_path, "total")["al"] != "12"
        while grades(tmp_path, "total")["al"] != "12":
            await asyncio.sleep(0.01)

    with ThreadPoolExecutor() as pool:  # this thread may have the browser's event loop
        pool.submit(asyncio.run, asyncio.wait_for(mark_and_pause(), 30)).result()
    assert len(pages() - before) == 2


def test_a_large_class_has_its_reports_written_at_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr("course_engine.marking.reporter._SMALL", 0)
    graded_quickly(tmp_path, FILES)
    session = MarkingSession(tmp_path / "out")
    session.ask({**session.ask({"do": "show"}), "do": "mark", "points": "2"})
    session.close()
    assert grades(tmp_path, "total")["al"] == "12"
    (tmp_path / "out/class.html").unlink()
    (tmp_path / "out/class.html").mkdir()
    session.ask({**session.ask({"do": "show"}), "do": "mark", "points": "1"})
    session.close()
    assert "not every report" in session.ask({"do": "show"})["notices"][0]
