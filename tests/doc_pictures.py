"""Retakes the screenshots in docs/. No question of the course appears in them."""

import os
import tempfile
from pathlib import Path

from authors_guide import add_notebook, add_question
from helpers import ROOT, Work, copy_course, run_cards
from lab import chromium, jupyterlab, served, watched_page

WRONG = """def bottom_card(head):
    node = head
    while node.next is not None:
        node = node.next
    return head.card"""
ANSWERS = {
    "Ada Quill": "No. Think of the deck as a *ring*, with a mark on the top card. A cut only moves "
    "the mark, so:\n\n- every card keeps both of its neighbours\n- there are just $n$ results, "
    "however often you cut",
    "Ben Ochre": "Yes, because twice as many cards move.",
    "Cy Marsh": "No: cuts of $a$ and $b$ make one cut of $a + b$.",
}


def shoot(target, name):
    getattr(target, "page", target).wait_for_timeout(2500)
    target.screenshot(path=ROOT / f"docs/{name}.png")


def notebooks(home, browser):
    with jupyterlab(home, browser) as lab:
        page = lab.open_code(
            "from cards.views import *\nTrickTable(mode='method', deal=3)",
            "YukonTable(1)",
            "BlackHoleTable(2)",
            "from cards.checks.linked_lists import check\n" + WRONG,
            WRONG,
            'check("bottom_card")',
        )
        for index, (name, keys) in enumerate(
            {"trick": "2 ", "yukon": "sssh", "black_hole": "h"}.items()
        ):
            for key in keys:
                lab.board(index).press(key)
                page.wait_for_timeout(1000)
            shoot(page.locator(".cards-view").nth(index), name)
        shoot(page.locator(".jp-CodeCell").nth(5), "feedback")


def demo(home, browser):
    with served(home, "demo", "members") as address:
        page, _ = watched_page(browser, address)
        page.locator(".cards-board svg").wait_for()
        for _ in range(4):
            page.keyboard.press("PageDown")
        shoot(page, "demo")


def marking(home, browser):
    for name, answer in ANSWERS.items():
        work = Work("11_cutting", home / "exercises")
        work.set(
            "answer-cut", "def cut(cards, depth):\n    return [*cards[depth:], *cards[:depth]]"
        )
        work.set("answer-two_cuts", f"**Your answer: two_cuts**\n\n{answer}")
        work.save(home / f"class/{name}.ipynb")
    run_cards("grade", "class", "--out", "results", cwd=home).check_returncode()
    with served(home, "mark", "results", "--as", "Ann") as address:
        page, _ = watched_page(browser, address, 1200, 560)
        page.locator(".who:not(:empty)").wait_for()
        page.keyboard.press("Control+2")
        page.wait_for_timeout(500)
        page.keyboard.type("Good. So which single cut do two of them make?")
        page.keyboard.press("Escape")
        shoot(page, "marking")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium() as launched:
        copy = copy_course(Path(scratch), "cards", "notebooks", "exercises", "solutions")
        add_question(copy)
        add_notebook(copy)
        os.environ["PYTHONPATH"] = scratch
        os.chdir(scratch)
        run_cards("build", "--only", "11", cwd=copy).check_returncode()
        for take in notebooks, demo, marking:
            take(copy, launched)
