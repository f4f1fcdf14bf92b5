"""The course as a site, in a browser, beside the course as it is installed.

Run from the top folder:  python benchmarks/browser.py [notebooks] [answers] [firefox]
"""

import importlib
import inspect
import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from course_engine.notebook.code import definitions_in
from course_engine.notebook.reading import read_notebook

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
helpers, lab, lite = map(importlib.import_module, ["helpers", "lab", "lite"])


def notebooks(browser: Any, host: Any) -> None:
    """Run All, in every lesson and every solution."""
    computer = lite.Computer(browser, host)
    computer.context.set_default_timeout(600_000)
    computer.visit("course/")
    for path in sorted([*ROOT.glob("notebooks/**/[!.]*.ipynb"), *ROOT.glob("solutions/*.ipynb")]):
        name = path.relative_to(ROOT).as_posix().replace("solutions", "exercises")
        computer.close_all()
        if path.parent.name == "solutions":
            computer.store(name, json.loads(path.read_bytes()))
        computer.open(name)
        began = time.perf_counter()
        computer.command("notebook:run-all-cells")
        cells = [cell for cell in computer.notebook()["cells"] if cell["cell_type"] == "code"]
        errors = sum(each["output_type"] == "error" for cell in cells for each in cell["outputs"])
        errors += sum(cell["execution_count"] is None for cell in cells)
        points = lite.text_of(cells[-1]).partition("\n")[0] * (path.parent.name == "solutions")
        print(f"{name:<48}{time.perf_counter() - began:6.1f} s  {errors} errors  {points}")


def judged(name: str, question: str, cells: list[str]) -> str:
    """Runs here, and from its source in the browser's kernel."""
    import json
    import linecache
    import time

    from course_engine.checking.exercise import exercise_called
    from course_engine.checking.findings import finding_for

    namespace = {"__name__": "__main__"}
    began = time.perf_counter()
    for source in cells:
        file = f"<cell {hash(source)}>"
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)
        exec(compile(source, file, "exec"), namespace)
    exercise = exercise_called(name)
    assert exercise
    feedback = exercise.questions[question].mark(namespace)
    finding = finding_for(exercise.questions[question], feedback)
    where = finding.where if finding else ""
    return json.dumps([feedback.status, feedback.points, where, time.perf_counter() - began])


def answers(browser: Any, host: Any) -> None:
    """Whether each answer in tests/answers gets the same points, and the same line, in both."""
    computer = lite.Computer(browser, host)
    counts = Counter[str]()
    times: list[list[float]] = []
    computer.visit("course/")
    computer.run(2, inspect.getsource(judged))
    for name in helpers.NAMES:
        module = importlib.import_module(f"answers.{name.partition('_')[2]}")
        blank = [c for c in read_notebook(ROOT / "exercises" / f"{name}.ipynb").cells if c.is_code]
        given = [c.source if "answer-" in c.id else definitions_in(c.source) for c in blank]
        for question, code, *_ in [*module.RIGHT, *module.WRONG]:
            case = name, question, [*given, str(code)]
            here = json.loads(judged(*case))
            there = json.loads(computer.run(2, f"print(judged{case!r})"))
            kind = "the same" if here[:3] == there[:3] else "another line"
            kind = kind if here[:2] == there[:2] else "OTHER POINTS"
            counts[kind] += 1
            times.append([here[3], there[3]])
            if kind != "the same":
                print(f"  {kind}: {name} {question}: {here[:3]} here, {there[:3]} there")
    print(f"{counts.total()} answers:", ", ".join(f"{n} {kind}" for kind, n in counts.items()))
    for place, each in zip(["here", "there"], zip(*times, strict=True), strict=True):
        print(f"{place}: median {statistics.median(each):.2f} s, slowest {max(each):.0f} s")


def main(chosen: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(helpers.in_process("site", "--out", Path(folder, "course")), end="")
        launch = lab.firefox if "firefox" in chosen else lab.chromium
        parts = [part for part in (notebooks, answers) if part.__name__ in chosen]
        with lite.static_host(folder) as host, launch() as browser:
            for part in parts or (notebooks, answers):
                part(browser, host)


if __name__ == "__main__":
    main(sys.argv[1:])
