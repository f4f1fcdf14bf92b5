"""How long the site takes to start, in Chromium, beside the last release's.

Run from the top folder:  python benchmarks/site_start.py [ROUNDS]
"""

import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from first_release import LAST_RELEASE, unpacked
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
lab, lite = map(importlib.import_module, ["lab", "lite"])

NETWORKS = {"the same machine": None, "20 Mbit/s": 20e6}
LISTS = "01_linked_lists.ipynb"
WRONG = "def length(head):\n    return 1"
# Playwright's own waits look less and less often, which would add up to half a second to each.
PLACE_OF = """selector => {
    const element = document.querySelector(selector);
    element?.scrollIntoView({ block: "nearest" });
    const { x, y, width } = element?.getBoundingClientRect() ?? {};
    const place = width && [x + width / 2, y + 8];
    return place && document.elementFromPoint(...place)?.closest(selector) && place;
}"""
IN_A_CODE_CELL = "Boolean(document.activeElement.closest('.jp-CodeCell'))"


def play(computer: Any, site: str) -> float:
    """Return the time from opening the link until the trick's table has answered a click."""
    page = computer.page
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(f"{computer.host.url}/{site}/", wait_until="commit")

    def click(selector: str) -> None:
        page.mouse.click(*page.wait_for_function(PLACE_OF, arg=selector).json_value())

    click(".jp-CodeCell .jp-InputPrompt")
    computer.wait()
    while not page.evaluate(IN_A_CODE_CELL):  # the page moved under the click
        click(".jp-CodeCell .jp-InputPrompt")
    page.keyboard.press("Shift+Enter")
    click(".cards-board [data-action]")
    page.wait_for_function("document.querySelector('.cards-board[aria-busy=true]')")
    return time.perf_counter() - began


def first_check(computer: Any) -> float:
    """Return the time from a lesson to its exercise's feedback on a wrong answer."""
    computer.open(f"notebooks/{LISTS}")
    time.sleep(10)  # of reading
    began = time.perf_counter()
    computer.open(f"exercises/{LISTS}")
    computer.run("setup")
    computer.run("answer-length", WRONG)
    assert "0 of 1 point" in computer.run("check-length")
    return time.perf_counter() - began


def student(computer: Any, site: str) -> Iterator[tuple[str, float]]:
    host = computer.host
    host.sent = []
    yield "first visit, s", play(computer, site)
    yield "first visit, MB", sum(size for _, size in host.sent) / 1e6
    host.bits_a_second, network = None, host.bits_a_second
    time.sleep(10)  # of reading, in which the site may fetch what it likes
    host.bits_a_second = network
    yield "second visit, s", play(computer, site)
    yield "lesson to first check, s", first_check(computer)


class Profile:
    """Stands for a browser. A profile on disk has the caches that a private window lacks."""

    def __init__(self, playwright: Any, folder: str) -> None:
        self._chromium = playwright.chromium
        self._folder = folder

    def new_context(self, **options: Any) -> Any:
        return self._chromium.launch_persistent_context(
            self._folder,
            executable_path=lab.CHROMIUM,
            args=["--disable-background-networking"],
            **options,
        )


def measure(www: Path, rounds: int) -> None:
    figures: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with lite.static_host(www) as host, sync_playwright() as playwright:
        for network in [*NETWORKS] * rounds:
            for site in LAST_RELEASE, "now":
                with tempfile.TemporaryDirectory() as folder:
                    computer = lite.Computer(Profile(playwright, folder), host, 1366, 768)
                    host.bits_a_second = NETWORKS[network]
                    for what, figure in student(computer, site):
                        figures[network, what][site].append(figure)
                    computer.context.close()
    for (network, what), sites in figures.items():
        before, now = map(statistics.median, sites.values())
        spread = ", ".join(f"{min(each):.1f} to {max(each):.1f}" for each in sites.values())
        print(f"{network:<18}{what:<26}{before:6.1f}{now:6.1f}{now / before:6.0%}   ({spread})")


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        www = Path(scratch, "www")
        homes = {LAST_RELEASE: unpacked(Path(scratch, "release"), LAST_RELEASE), "now": ROOT}
        for site, home in homes.items():
            command = [sys.executable, "-m", "cards", "site", "--out", str(www / site)]
            subprocess.run(command, cwd=home, check=True, stdout=subprocess.DEVNULL)
        print(f"{'':<42}{LAST_RELEASE:>8}{'now':>6}")
        measure(www, rounds)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
