"""How long a new variant of a drill takes, and a quiz.

Run from the top folder:  python benchmarks/drills.py [kernel] [lab] [site] [quiz]
"""

import importlib
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from responsiveness import REDRAW, seconds

from course_engine.practice.drills import course_drills
from course_engine.practice.kinds import problem_view

helpers, lab_tools, lite = map(importlib.import_module, ["helpers", "lab", "lite"])

# The first frame after the new board has been drawn, and not only after the old one has gone.
ANOTHER = """async () => {
    const board = () => document.querySelector(".cards-board svg");
    const old = board();
    const start = performance.now();
    [...document.querySelectorAll("button")].find(each => each.textContent == "Another").click();
    while (!board() || board() === old) {
        if (performance.now() - start > 10000) return Infinity;
        await new Promise(requestAnimationFrame);
    }
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
BUTTON = "import ipywidgets as w\nb, l = w.Button(), w.Label('0')\n"
BUTTON += "b.on_click(lambda _: setattr(l, 'value', l.value + '0'))\nw.VBox([b, l])"
PRESSES = 4


def report(times: dict[str, list[float]]) -> None:
    everything = sorted(each for own in times.values() for each in own)
    slowest = max(times, key=lambda name: statistics.median(times[name]))
    print(f"  {len(times)} drills, {len(everything)} variants")
    print(f"  median {statistics.median(everything):.0f} ms, worst {everything[-1]:.0f} ms")
    print(f"  within 200 ms: {sum(each <= 200 for each in everything) / len(everything):.1%}")
    print(f"  the slowest drill: {slowest}, median {statistics.median(times[slowest]):.0f} ms")


def kernel(folder: Path) -> None:
    print("Making and drawing a variant, on seeds that no test uses")
    times: dict[str, list[float]] = {}
    for drill in course_drills():
        for seed in range(10**6, 10**6 + 100):
            start = time.perf_counter()
            problem_view(drill.name, drill.variant(seed)).close()
            times.setdefault(drill.name, []).append(1000 * (time.perf_counter() - start))
    report(times)


def press_another(page: Any) -> list[float]:
    page.locator(".cards-board svg").wait_for()
    times = []
    for _ in range(PRESSES):
        page.wait_for_timeout(150)
        times.append(page.evaluate(ANOTHER))
    return times


def run_in(page: Any, source: str) -> None:
    """Run `source` as the notebook's first cell, in place of what that showed."""
    page.evaluate(
        """async source => {
            const book = jupyterapp.shell.currentWidget.content;
            book.activeCellIndex = 0;
            book.activeCell.model.sharedModel.setSource(source);
            await jupyterapp.commands.execute("notebook:run-cell");
        }""",
        source,
    )
    page.wait_for_function(lab_tools.IDLE)


def in_page(page: Any) -> None:
    run_in(page, BUTTON)
    page.locator(".widget-button").wait_for()
    plain = [page.evaluate(REDRAW, [".widget-label", ".widget-button"]) for _ in range(PRESSES)]
    print(f"  baseline: a button that changes a label, median {statistics.median(plain):.0f} ms")
    times = {}
    for drill in course_drills():
        run_in(page, f"from cards.practice import drill\ndrill({drill.name!r})")
        times[drill.name] = press_another(page)
    report(times)


def lab(folder: Path) -> None:
    print("From pressing Another to the new variant, in JupyterLab (target: 200 ms)")
    with lab_tools.chromium() as browser, lab_tools.jupyterlab(folder, browser) as jupyter:
        in_page(jupyter.open_code("1"))


def site(folder: Path) -> None:
    print("The same, on the site")
    helpers.in_process("site", "--out", folder / "site")
    with lab_tools.chromium() as browser, lite.static_host(folder) as host:
        computer = lite.Computer(browser, host)
        computer.visit("site/lab/index.html?path=notebooks/review.ipynb")
        computer.command("notebook:insert-cell-above")
        in_page(computer.page)


def quiz(folder: Path) -> None:
    print("cards quiz, on the whole course")
    for copies in 1, 30, 300:
        out = folder / str(copies)
        taken = seconds(lambda: helpers.run_cards("quiz", "--copies", copies, "--out", out))  # noqa: B023
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
        size = (out / "papers.html").stat().st_size / 10**6
        print(
            f"  {copies:>4} papers{taken:6.1f} s{memory:6.0f} MB of memory{size:6.1f} MB to print"
        )


if __name__ == "__main__":
    for part in quiz, kernel, lab, site:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
