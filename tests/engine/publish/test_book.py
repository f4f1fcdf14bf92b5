"""The book that `cards book` builds."""

import ast
import base64
import json
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from helpers import NAMES, ROOT, run_cards
from lab import watched_page
from own_course import TITLE, own_course
from playwright.sync_api import expect

from cards import views
from course_engine.checking.exercise import exercise_called

pytestmark = [pytest.mark.slow, pytest.mark.full]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    pytest.importorskip("sphinx_book_theme")
    folder = tmp_path_factory.mktemp("book")
    result = run_cards("book", "--out", folder)
    assert result.returncode == 0, result.stderr
    return folder


def cells_of(book, path):
    """Each code cell of a notebook, with the same cell on its page."""
    page = book / path.relative_to(ROOT).with_suffix(".html")
    shown = BeautifulSoup(page.read_text("utf-8"), "html.parser").select("div.cell")
    stored = [c for c in json.loads(path.read_text("utf-8"))["cells"] if c["cell_type"] == "code"]
    return page, list(zip(stored, shown, strict=True))


def test_every_figure_of_a_lesson_is_in_its_page(book):
    figures = 0
    for path in ROOT.glob("notebooks/**/[!.]*.ipynb"):
        if ".ipynb_checkpoints" in path.parts:
            continue
        page, cells = cells_of(book, path)
        for stored, shown in cells:
            files = [(page.parent / img["src"]) for img in shown.select('img[src*="_images"]')]
            bundles = [output.get("data", {}) for output in stored["outputs"]]
            pictures = [
                "".join(b["image/svg+xml"]).encode() for b in bundles if "image/svg+xml" in b
            ]
            pictures += [base64.b64decode(b["image/png"]) for b in bundles if "image/png" in b]
            assert sorted(file.read_bytes() for file in files) == sorted(pictures), path
            figures += len(pictures)
    assert figures > 50


def test_every_figure_of_an_exercise_that_needs_no_answer_is_in_its_page(book):
    figures = []
    for name in NAMES:
        answers = {each for q in exercise_called(name).questions.values() for each in q.names}
        for stored, shown in cells_of(book, ROOT / f"exercises/{name}.ipynb")[1]:
            last = ast.parse("".join(stored["source"])).body[-1]
            used = {node.id for node in ast.walk(last) if isinstance(node, ast.Name)}
            is_figure = (
                isinstance(last, ast.Expr)
                and used & {*views.__all__, "practice"}
                and not used & answers
            )
            assert bool(shown.select(".cell_output :is(img, pre)")) == bool(is_figure), name
            figures += [shown.get_text()] if is_figure else []
    assert len(figures) >= 6 and any("def faulty_remove(deck" in text for text in figures)


def test_the_predictions_come_with_a_plot(book):
    page, cells = cells_of(book, ROOT / "notebooks/10_tradeoffs.ipynb")
    (shown,) = [shown for stored, shown in cells if stored["source"][0].startswith("Predictions")]
    assert "<polyline" in (page.parent / shown.img["src"]).read_text("utf-8")


def test_the_book_gives_nothing_away_and_reads_offline(browser, book):
    for path in [*book.glob("notebooks/*.html"), *book.glob("exercises/*.html")]:
        text = path.read_text(encoding="utf-8")
        assert not re.search('SOLUTION|Model answer|Rubric:|<(script|link)[^>]*="http', text)
    page, faults = watched_page(browser, (book / "notebooks/03_trick_proof.html").as_uri())
    expect(page.locator("math").first).to_be_visible(timeout=90_000)
    page.goto((book / "search.html").as_uri() + "?q=Gergonne")
    expect(page.locator("#search-results")).to_contain_text("trick works", timeout=90_000)
    assert faults == []


def test_a_book_has_its_courses_title_as_text_and_its_pictures(tmp_path):
    pytest.importorskip("sphinx_book_theme")
    course = own_course(tmp_path / "mine")
    shutil.copytree(ROOT / "docs/_static", course / "docs/_static")
    shutil.copy(ROOT / "docs/conf.py", course / "docs")
    result = run_cards("book", "--course", course, "--out", tmp_path / "book")
    assert result.returncode == 0, result.stderr
    page = tmp_path / "book/notebooks/01_linked_lists.html"
    soup = BeautifulSoup(page.read_text("utf-8"), "html.parser")
    assert soup.select_one(".logo__title").text == TITLE and soup.title.text.endswith(TITLE)
    assert [(page.parent / img["src"]).is_file() for img in soup.select("article img")] == [
        True
    ] * 2
    front = BeautifulSoup((tmp_path / "book/index.html").read_text("utf-8"), "html.parser")
    assert "<b>Decks</b> &" in front.select_one("article h1").text and not front.select("b")
