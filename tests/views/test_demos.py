"""The pages for the projector: on a clicker's two keys, and as Voilà serves them."""

import json
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from lab import free_port, private_environment, running, served, watched_page
from playwright.sync_api import expect
from presenting import press, where

from cards.plugin.demos import DEMOS
from course_engine.demos.projector import Projector

expect.set_options(timeout=90_000)
EXAMPLES = [
    (name, index) for name, demo in DEMOS.items() for index in range(len(demo.load_examples()))
]
IDEAS = {
    "trick": ["Your card is", "place 10", "Your card is"],
    "proof": ["ends at place 10", "11 or 12 for ever", "the card is at 19"],
    "pointers": ["no more steps", "Two cards are lost", "no walk", "Only arrows moved"],
    "yukon": ["Lost after", "Lost after", "The computer won"],
    "black-hole": ["Won", "met before", "The computer won"],
    "members": ["unsorted array takes 1 step", "threaded list takes", "threaded list takes"],
}
DRAWN = """svg => {
    const board = document.querySelector(".cards-board");
    if (board?.ariaBusy === "true") board.click();  // which skips to the last frame
    const wanted = Object.assign(document.createElement("div"), {innerHTML: svg});
    return board?.ariaBusy === "false" && board.textContent === wanted.textContent;
}"""
# What sticks out of the window, the caption's lines, the board's share of the width or the
# height, and the median height of its letters.
MEASURE = """async () => {
    await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const boxes = all => [...document.querySelectorAll(all)].map(e => e.getBoundingClientRect());
    const outside = boxes(".cards-demo :is(button, input, text, .cards-caption)").filter(box =>
        box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight);
    const letters = [...document.querySelectorAll(".cards-board text")]
        .map(text => text.getAttribute("font-size") * text.getScreenCTM().a).sort((a, b) => a - b);
    const [caption, felt] = boxes(".cards-caption, .cards-board svg > rect");
    return {
        outside: outside.length + (document.scrollingElement.scrollHeight > innerHeight),
        lines: Math.round(caption.height / innerHeight / 0.072),
        share: Math.max(felt.width / innerWidth, felt.height / innerHeight),
        letters: letters[letters.length >> 1] / innerHeight,
    };
}"""


@pytest.mark.parametrize("name", DEMOS)
def test_forward_reaches_every_idea_soon_and_back_retraces_it(name):
    projector, seen = Projector(name), []
    while where(projector)[0]:
        seen.append((where(projector)[1], *press(projector)))
        press(projector, "forward")
    for index, idea in enumerate(IDEAS[name]):
        captions = [caption for example, caption, _ in seen if example == index]
        assert len(captions) <= 16 and any(idea in caption for caption in captions)
        assert all(0 < len(caption) <= 62 and "You won" not in caption for caption in captions)
        assert all(map(str.__ne__, captions, captions[1:]))

    assert press(projector, "back", "forward")[0] == seen[0][1]  # so two presses start it again
    press(projector, *["forward"] * (len(seen) - 1))
    for _, caption, _ in reversed(seen):
        assert press(projector)[0] == caption
        press(projector, "back")
    assert where(projector) == ("", list(DEMOS).index(name))


def test_a_held_key_skips_one_example_or_starts_one_again():
    projector = Projector("proof")
    start = press(projector)
    assert press(projector, "forward", "forward", "back", "reset") == start
    press(projector, "forward", "skip")
    assert where(projector) == ("proof", 1)
    press(projector, *["forward"] * 5, "skip")
    assert where(projector) == ("proof", 2)


@pytest.mark.parametrize("name", DEMOS)
def test_a_new_page_takes_up_the_place_of_the_old(name):
    old, new = Projector(name), Projector()
    for _ in range(3):
        press(old, "forward", "forward")
        new.clicker._handle_custom_msg({"resume": json.loads(json.dumps(old.clicker.bookmark))}, [])
        assert press(new)[0] == press(old)[0] and new.clicker.bookmark == old.clicker.bookmark
        press(old, "skip")


def test_the_overwritten_pointer_loses_two_nodes_and_the_right_order_loses_none():
    show = DEMOS["pointers"].load_examples()["Lost cards"]()
    seen = [repr(show)]
    while show.forward():
        seen.append(repr(show))
    assert ["lost: 3♣ → 4♦" in each for each in seen] == [False, True, True, False, False, False]
    assert "back to 2♥" in seen[2] and re.search("A♠.* → 2♥.* → 3♣ → 4♦", seen[-1])


def test_the_demos_keep_their_numbers_in_the_menu():
    names = ["trick", "proof", "pointers", "yukon", "black-hole", "members", "questions"]
    for number, name in enumerate(names, 1):
        projector = Projector()
        projector._on_message(projector._screen.scene["shortcuts"][str(number)])
        assert where(projector) == (name, 0)


@pytest.mark.parametrize("place", [["mistakes", 0, 0, 1], ["proof", 9, 0, 1], ["99", 0, 0, 1], [1]])
def test_a_place_that_is_no_longer_there_opens_the_start(place):
    projector = Projector("pointers")
    start = press(projector)
    projector.clicker._handle_custom_msg({"resume": place}, [])
    assert press(projector) == start


def hold(page, key):
    for _ in range(5):  # all but the first are repeats
        page.keyboard.down(key)
    page.keyboard.up(key)


def kernels():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [process.pid] if "ipykernel_launcher" in process.cmdline() else []
    return found


def test_the_clicker_shows_every_demo_large_and_a_reload_keeps_the_place(browser, tmp_path):
    others = kernels()
    with served(tmp_path, "demo") as address:
        page, faults = watched_page(browser, address)
        caption, twin, measured = page.locator(".cards-caption"), Projector(), set()
        expect(caption).to_have_text(press(twin)[0])
        page.locator(".cards-board svg").wait_for()
        page.emulate_media(reduced_motion="reduce")
        while len(measured) < len(EXAMPLES) or where(twin)[0]:
            page.keyboard.press("PageDown")
            expect(caption).to_have_text(press(twin, "forward")[0])
            page.wait_for_function(DRAWN, arg=press(twin)[1])
            for width, height in [(1920, 1080)] * (where(twin) not in measured) + [(1280, 720)]:
                page.set_viewport_size({"width": width, "height": height})
                size = page.evaluate(MEASURE)
                assert (size["outside"], size["lines"]) == (0, 1), (repr(twin), size)
                assert size["share"] > 0.65 and size["letters"] > 1 / 33, (repr(twin), size)
            measured |= {where(twin)} & {*EXAMPLES}

        page.get_by_role("button", name="The card trick").click()
        page.get_by_role("button", name="52 cards").click()
        page.get_by_role("button", name="Column 4").click()
        expect(caption).to_contain_text("Column 4.")
        page.reload()
        expect(caption).to_contain_text("Column 4.")
        page.keyboard.press("PageUp")
        expect(caption).to_contain_text("Think of a card")

        page.keyboard.press("m")
        page.get_by_role("button", name=DEMOS["proof"].title).click()
        twin = Projector("proof")
        expect(caption).to_have_text(press(twin)[0])
        hold(page, "PageDown")
        expect(caption).to_have_text(press(twin, "forward", "skip")[0])
        for _ in range(3):
            page.keyboard.press("PageDown")
        expect(caption).to_have_text(press(twin, *["forward"] * 3)[0])
        hold(page, "PageUp")
        expect(caption).to_have_text(press(twin, "reset")[0])
        assert faults == [] and "import" not in page.inner_text("body")

        assert set(kernels()) - set(others)
        page.close()
        deadline = time.monotonic() + 45  # which is less than the time for culling an idle one
        while set(kernels()) - set(others) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert set(kernels()) <= set(others)


@contextmanager
def stoppable(home, port, *arguments):
    """Like `served`, but gives the process too, and has a token of its own each time."""
    environment = private_environment(home)
    del environment["JUPYTER_TOKEN"]
    command = [sys.executable, "-m", "cards", "demo", *arguments, "--no-browser", f"--port={port}"]
    with running(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        yield server, server.stdout.readline().removeprefix("Serving at ").strip()


def test_a_stopped_demo_says_so_and_the_next_goes_on_with_the_same_question(browser, tmp_path):
    port = free_port()
    window = browser.new_context(viewport={"width": 1024, "height": 768})
    page = window.new_page()
    caption, notice = page.locator(".cards-caption"), page.locator(".cards-stopped")
    with stoppable(tmp_path, port, "01") as (server, address):
        page.goto(address)
        page.locator(".cards-board svg").wait_for(timeout=90_000)
        page.keyboard.press("PageDown")
        expect(caption).to_contain_text("Hands up")
        assert page.evaluate(MEASURE)["outside"] == 0
        question = page.locator(".cards-spoken").text_content()
        page.reload()
        expect(caption).to_contain_text("Hands up")
        expect(page.locator(".cards-spoken")).to_have_text(question)
        expect(notice).to_be_hidden()

        server.send_signal(signal.SIGTERM)
        expect(notice).to_contain_text("The demo has stopped.")
        server.wait()
        with page.expect_event("requestfailed", lambda asked: "api/kernels" in asked.url):
            page.keyboard.press("PageDown")
        expect(notice).to_contain_text("Run the same command again")

    with stoppable(tmp_path, port, "01") as (_, address):
        again = window.new_page()
        again.goto(address)
        expect(again.locator(".cards-spoken")).to_have_text(question)
        expect(notice).to_be_visible()  # so the old page was never reloaded into an error
    window.close()
