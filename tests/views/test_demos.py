"""The pages that Voilà serves, and the book, in real Chromium."""

import re

import pytest
from helpers import ROOT, run_cards
from lab import served, watched_page
from playwright.sync_api import expect

from cards.views._demos.examples import DEMOS, _ClickerTrick

expect.set_options(timeout=90_000)
# Whatever sticks out of the window, and the median height of the board's letters.
MEASURE = """() => {
    const boxes = all => [...document.querySelectorAll(all)].map(e => e.getBoundingClientRect());
    const outside = boxes(".cards-demo :is(button, input, select, svg)").filter(box =>
        box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight);
    const letters = [...document.querySelectorAll(".cards-board text")]
        .map(text => text.getAttribute("font-size") * text.getScreenCTM().a).sort((a, b) => a - b);
    const page = document.scrollingElement;
    return [outside.length + (page.scrollHeight > innerHeight), letters[letters.length >> 1]];
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with served(tmp_path_factory.mktemp("demo"), "demo") as url:
        yield url


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_each_demo_fits_follows_the_clicker_and_resets(browser, address, width, height):
    page, faults = watched_page(browser, address, width, height)
    board = page.locator(".cards-board")
    for demo in DEMOS.values():
        board.get_by_role("button", name=demo.title, exact=True).click()
        expect(page.locator(".cards-title")).to_have_text(demo.title)
        for index, example in enumerate(demo.examples):
            if index:
                board.evaluate("board => board.dataset.old = 1")
                page.get_by_role("button", name=example, exact=True).click()
                expect(page.locator("[data-old]")).to_have_count(0)
            board.locator("svg").wait_for()
            start = board.text_content()
            outside, letters = page.evaluate(MEASURE)
            assert outside == 0 and letters >= height / 48, (example, letters)
            page.keyboard.press("PageDown")
            expect(board).not_to_have_text(start)
            expect(board).to_have_attribute("aria-busy", "false")
            stepped = board.text_content()
            page.keyboard.press("ArrowLeft")
            expect(board).not_to_have_text(stepped)
            board.evaluate("board => board.dataset.old = 1")
            page.get_by_role("button", name="Reset").click()
            expect(page.locator("[data-old]")).to_have_count(0)
            expect(board).to_have_text(start)
        assert "import" not in page.inner_text("body")
        page.get_by_role("button", name="Menu").click()
    assert faults == []
    page.close()


@pytest.mark.parametrize(
    ("mode", "end"), [("play", "Your card is"), ("method", "Your card is"), ("magician", "Yes!")]
)
def test_the_clicker_alone_performs_the_trick_and_takes_it_back(mode, end):
    table = _ClickerTrick(mode=mode)
    seen = [repr(table)]
    while end not in seen[-1] and len(seen) < 9:
        table._act(f"{table._turn}:on")
        seen.append(repr(table))
    assert end in seen.pop()
    while seen:
        table._act(f"{table._turn}:back")
        assert repr(table) == seen.pop()


def test_the_book_builds_without_a_warning_and_reads_offline(browser, tmp_path):
    pytest.importorskip("sphinx_book_theme")
    result = run_cards("book", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    for path in [*tmp_path.glob("notebooks/*.html"), *tmp_path.glob("exercises/*.html")]:
        text = path.read_text(encoding="utf-8")
        assert not re.search('SOLUTION|Model answer|Rubric:|<(script|link)[^>]*="http', text)
        stored = (ROOT / path.relative_to(tmp_path)).with_suffix(".ipynb").read_text("utf-8")
        assert text.count("../_images/") >= len(re.findall(r'"image/\S+": ["\[]', stored))
    page, faults = watched_page(browser, (tmp_path / "notebooks/03_trick_proof.html").as_uri())
    expect(page.locator("math").first).to_be_visible()
    page.goto((tmp_path / "search.html").as_uri() + "?q=Gergonne")
    expect(page.locator("#search-results")).to_contain_text("trick works")
    assert faults == []
