"""How long a student waits: for a lesson, for a check, and for a click.

Run from the top folder:  python benchmarks/responsiveness.py [lessons] [checks] [slowest] [clicks]
"""

import importlib
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nbformat
from first_release import called_there

from course_engine.publish.build import run_lesson

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
helpers, lab = map(importlib.import_module, ["helpers", "lab"])

# From the input event to the first frame painted after the page has changed.
REDRAW = """async ([watched, target]) => {
    const changed = new Promise(done => new MutationObserver(done)
        .observe(document.querySelector(watched), {childList: true, subtree: true}));
    const start = performance.now();
    document.querySelector(target).dispatchEvent(new MouseEvent("click", {bubbles: true}));
    await changed;
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
BOARD = ".cards-board"
ACTION = ".cards-board [data-action]"
CLICKS = {
    "baseline: a button that changes a label": (
        "import ipywidgets as w\nb, l = w.Button(), w.Label('0')\n"
        "b.on_click(lambda _: setattr(l, 'value', l.value + '0'))\nw.VBox([b, l])",
        ".widget-vbox > .widget-label",
        ".widget-button",
    ),
    "the trick, 21 cards": ("from cards.views import *\nTrickTable()", BOARD, ACTION),
    "the trick, 52 cards": (
        "from cards.views import *\nTrickTable(columns=4, rows=13)",
        BOARD,
        ACTION,
    ),
    "a card in Yukon": ("from cards.views import *\nYukonTable()", BOARD, f"{BOARD} [data-drag]"),
    "a step in Black Hole": (
        "from cards.views import *\nBlackHoleTable()",
        BOARD,
        ".widget-button:nth-child(4)",
    ),
    "the pointer stepper": (
        "from cards.views import *\nfrom cards.trick import Trick\n"
        "step_through(Trick('AS 2S 3S 4S 5S 6S 7S 8S 9S', 3).deal)",
        BOARD,
        ".widget-button + .widget-button",
    ),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def lessons(folder: Path) -> None:
    print("Lessons, from starting a kernel to the last cell (target: under 8 s)")
    empty = folder / "empty.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")]), empty)
    run_lesson(empty)  # so that our own imports are not charged to the baseline
    print(f"  {'baseline: one empty cell':<42}{seconds(partial(run_lesson, empty)):6.1f} s")
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        copy = Path(shutil.copy(path, folder))
        print(f"  {path.stem:<42}{seconds(partial(run_lesson, copy)):6.1f} s")


def checks(folder: Path) -> None:
    print("Checks, on every answer in tests/answers (target: under 3 s)")
    for name in helpers.NAMES:
        answers = importlib.import_module("answers." + name.partition("_")[2])
        for kind, cases in ("right", answers.RIGHT), ("wrong", answers.WRONG):
            times = [(seconds(partial(helpers.mark, name, *case[:2])), case[0]) for case in cases]
            median = statistics.median(t for t, _ in times)
            (worst, question) = max(times)
            label = f"{name}, {len(cases)} {kind}"
            print(f"  {label:<42}median {median:.2f} s, worst {worst:.2f} s ({question})")


def before_and_now() -> dict[str, float]:
    """Run in a release's top folder, it times that release's slowest lessons and check."""
    import sys
    import time
    from pathlib import Path

    import nbclient
    import nbformat

    sys.path.insert(0, "tests")
    mark = __import__("helpers").mark
    times = {}
    for path in [*sorted(Path("notebooks").glob("*.ipynb"))[-4:], None]:
        start = time.perf_counter()
        if path:
            nbclient.execute(nbformat.read(path, 4), cwd=".")
        else:
            assert mark("07_yukon_strategy", "choice_from", folder="solutions").points == 6
        times[path.stem if path else "the check of a strategy"] = time.perf_counter() - start
    return times


def slowest(folder: Path) -> None:
    print("The slowest waits, now and in the first release")
    now = before_and_now()
    before = called_there(before_and_now)
    for name in now:
        print(f"  {name:<42}{now[name]:6.1f} s{before[name]:6.1f} s")


def clicks(folder: Path) -> None:
    print("Clicks in JupyterLab, 30 of each (target: median under 100 ms)")
    with lab.chromium() as browser, lab.jupyterlab(folder, browser) as jupyter:
        for name, (source, watched, target) in CLICKS.items():
            page = jupyter.open_code(source)
            times = []
            page.locator(target).first.wait_for()
            for _ in range(30):
                page.locator('[aria-busy="true"]').wait_for(state="detached")
                page.wait_for_timeout(250)
                times.append(page.evaluate(REDRAW, [watched, target]))
            print(
                f"  {name:<42}median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
            )


if __name__ == "__main__":
    for part in lessons, checks, slowest, clicks:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
