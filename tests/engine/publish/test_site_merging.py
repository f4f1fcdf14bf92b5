"""How the site's page joins two versions of a file. Its modules run here in a blank page."""

import base64
import io
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT
from lite import static_host

pytestmark = [pytest.mark.slow, pytest.mark.full]
PAGE = "/course_engine/publish/site/page"


@pytest.fixture(scope="module")
def page(browser):
    with static_host(ROOT) as host, browser.new_page() as blank:
        blank.goto(f"{host.url}{PAGE}/")
        yield blank


def call(page, function, *given):
    code = f"async given => (await import('{PAGE}/merge.js')).{function}(...given)"
    return page.evaluate(code, list(given))


def notebook(text):
    """From "a=1 b=2", which gives each cell's id and source. A cell "=3" has no id."""
    pairs = [each.replace("/", "\n").split("=") for each in text.split()]
    cells = [
        {"cell_type": "code", "source": source} | ({"id": id} if id else {}) for id, source in pairs
    ]
    return {"cells": cells, "metadata": {}}


def test_random_edits_saves_and_crashes_lose_nothing(page):
    module = Path(__file__).with_name("merging.mjs").relative_to(ROOT).as_posix()
    assert page.evaluate(f"import('/{module}').then(m => m.lostTokens('{PAGE}', 500))") == []


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("a=1 b=2", "a=x b=2", "a=1 b=y", "a=x b=y"),
        ("a=1 b=2", "a=1 c=x b=2", "d=y a=1 b=2", "d=y a=1 c=x b=2"),
        ("a=1 b=2", "b=2", "a=1 b=y", "b=y"),
        ("a=1 b=2", "b=2", "a=y b=2", "a=y b=2"),  # a change outweighs a deletion
        ("a=1 b=2 c=3", "c=3 a=1 b=2", "a=y b=2 c=3", "c=3 a=y b=2"),
        ("a=1", "a=1/", "a=y", "a=y"),  # a stray Enter does not displace an answer
        ("a=1", "a=x", "a=x/y", "a=x/y"),
        ("a=1 b=2", "a=x b=2", "=1 =2", "a=x b=2"),  # an editor has dropped the ids
        ("a=1 b=2", "a=x b=2", "c=1 b=2", "c=x b=2"),
    ],
)
def test_changes_to_a_notebook_are_joined(page, base, mine, theirs, merged):
    cells = call(page, "mergeNotebooks", *map(notebook, (base, mine, theirs)))["notebook"]["cells"]
    expected = notebook(merged)["cells"]
    assert [(c["id"], c["source"]) for c in cells] == [(c["id"], c["source"]) for c in expected]


def test_a_cell_that_both_changed_is_quoted_so_that_it_cannot_run(page):
    versions = map(notebook, ["a=1 b=2", "a=x b=2", "a=````/y b=2"])
    mine, note, _ = call(page, "mergeNotebooks", *versions)["notebook"]["cells"]
    assert (mine["source"], note["cell_type"]) == ("x", "markdown")
    assert note["source"].endswith("\n`````\n````\ny\n`````")


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [("xbc", "abyz", "xbyz"), ("abc", "ac", "ac"), ("xbc", "ayc", None), ("abcx", "abcy", None)],
)
def test_changes_to_a_text_are_joined_unless_they_touch(page, mine, theirs, merged):
    lines = "\n".join
    assert call(page, "mergeTexts", lines("abc"), lines(mine), lines(theirs)) == (
        merged and lines(merged)
    )


def test_practice_keeps_the_later_try_and_the_most_hints(page):
    def record(hints, **years):
        tasks = {name: {"at": f"{year}-01-01T00:00:00.000+00:00"} for name, year in years.items()}
        return {"format": 1, "tasks": tasks, "drills": {}, "hints": hints}

    earlier = record({"x": 3, "y": 1}, a=2002, b=2001, c=2001, wrong_clock=2999)
    later = record({"x": 1, "y": 2}, a=2001, b=2002, d=2001, wrong_clock=2001)
    both = record({"x": 3, "y": 2}, a=2002, b=2002, c=2001, d=2001, wrong_clock=2001)
    assert call(page, "mergePractice", earlier, later) == both
    assert call(page, "mergePractice", earlier | {"format": 2}, later) is None


def test_python_reads_the_pages_zip(page):
    files = {"é/♠.txt": list(range(256)) * 300, "empty": []}
    code = f"""async files => {{
        const {{ zipped }} = await import("{PAGE}/zip.js");
        const {{ asBase64 }} = await import("{PAGE}/files.js");
        const date = new Date(2030, 1, 3, 4, 5, 6);
        const member = ([path, all]) => ({{ path, bytes: Uint8Array.from(all), date }});
        const zip = zipped(files.map(member));
        return asBase64(new Uint8Array(await zip.arrayBuffer())).content;
    }}"""
    data = base64.b64decode(page.evaluate(code, [list(each) for each in files.items()]))
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert {name: list(archive.read(name)) for name in archive.namelist()} == files
    assert archive.getinfo("empty").date_time == (2030, 2, 3, 4, 5, 6)
