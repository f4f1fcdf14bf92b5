"""Grading a class: against nbgrader, as it grows, without the tutor, and the steps that follow.

Run from the top folder:  python benchmarks/grading.py [peer] [scale] [tutor] [after]
The first of those needs nbgrader.
"""

import compileall
import importlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import first_release
import large_class
import psutil

from course_engine.checking.exercise import exercise_called
from course_engine.notebook.code import only_shows
from course_engine.support.parallel import cores

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
classes, helpers = map(importlib.import_module, ["classes", "helpers"])
NAME = "01_linked_lists"
EXERCISE = exercise_called(NAME)
assert EXERCISE
POINTS = {id: question.points for id, question in EXERCISE.questions.items() if question.check}
Students = Sequence[tuple[Any, dict[str, int]]]


def timed(command: Sequence[str], *folders: Path) -> tuple[float, float]:
    """Runs the command in each folder at once. Returns the seconds, and the peak of memory."""
    start = time.perf_counter()
    peak = 0
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    runs = [subprocess.Popen([sys.executable, "-m", *command], cwd=f, **quiet) for f in folders]
    for run in runs:
        while run.poll() is None:
            with suppress(psutil.Error):  # PSS counts a page that is shared only once
                family = psutil.Process().children(recursive=True)
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            with suppress(subprocess.TimeoutExpired):
                run.wait(1)
        assert run.returncode == 0, command
    return time.perf_counter() - start, peak / 10**6


def for_nbgrader(work: Any) -> Any:
    """Labelled as nbgrader needs, and without the cells that only draw, which we would skip."""
    for cell in list(work.cells):
        kind, _, id = cell["id"].partition("-")
        if kind in ("answer", "check") and id in POINTS:
            test = kind == "check"
            label = {"grade": test, "locked": test, "solution": not test, "grade_id": cell["id"]}
            label |= {"schema_version": 3, "task": False} | ({"points": POINTS[id]} if test else {})
            cell["metadata"]["nbgrader"] = label
        elif cell["cell_type"] == "code" and only_shows(cell["source"]):
            work.cells.remove(cell)
    return work


def confirm(total: float, deserved: int, students: int, old_checks: bool) -> None:
    """The first release's checks accept some of the wrong answers."""
    if old_checks:
        assert deserved <= total < students * sum(POINTS.values())
    else:
        assert total == deserved


def ours(folder: Path, students: Students, old_checks: bool = False) -> tuple[float, float]:
    files = {f"s{n:03}_{n}_{n}_a.ipynb": work for n, (work, _) in enumerate(students, 1)}
    classes.written(folder, {"class.zip": classes.zipped(files)})
    measured = timed(["cards", "grade", "class.zip", "--out", "out"], folder)
    got = [int(row["auto_score"]) for row in classes.read_csv(folder / "out/grades.csv")]
    deserved = [sum((POINTS | scores).values()) for _, scores in students]
    assert old_checks or got == deserved
    confirm(sum(got), sum(deserved), len(students), old_checks)
    return measured


def nbgrader(folder: Path, students: Students, shares: int, old_checks: bool = False) -> float:
    """It has no parallel mode, so to use more cores the class is split between several courses."""
    homes = [folder / str(share) for share in range(shares)]
    for share, home in enumerate(homes):
        theirs = list(enumerate(students))[share::shares]
        files = {f"submitted/s{n}/a/a.ipynb": work for n, (work, _) in theirs}
        files["nbgrader_config.py"] = "c.CourseDirectory.course_id = 'cards'"
        classes.written(home, {**files, "source/a/a.ipynb": for_nbgrader(helpers.Work(NAME))})
    timed(["nbgrader", "generate_assignment", "a"], *homes)
    seconds = sum(
        timed(["nbgrader", s, "a"], *homes)[0] for s in ("autograde", "generate_feedback")
    )
    total = 0
    for home in homes:
        with closing(sqlite3.connect(home / "gradebook.db")) as book:
            total += book.execute("select sum(auto_score) from grade").fetchone()[0]
    deserved = sum(n for _, lost in students for id, n in POINTS.items() if id not in lost)
    confirm(total, deserved, len(students), old_checks)
    return seconds


def peer(folder: Path) -> None:
    students = [classes.generated_work(NAME, number) for number in range(40)]
    students = [(for_nbgrader(work), scores) for work, scores in students]
    first = course_copy(folder / "before", "before")
    print(f"40 notebooks on {cores()} cores, with a copy of nbgrader on each")
    # Under nbgrader, a failed check gives the tutor a student's budget, which is the larger.
    theirs = nbgrader(folder / "theirs", students, cores())
    times = {"with the tutor": (ours(folder / "ours", students)[0], theirs)}
    with patch.dict(os.environ, PYTHONPATH=str(first)):
        theirs = nbgrader(folder / "plain", students, cores(), old_checks=True)
    times["with no tutor"] = ours(course_copy(folder / "off", "off"), students)[0], theirs
    times["the first release"] = ours(first, students, old_checks=True)[0], theirs
    for name, (seconds, other) in times.items():
        print(f"  {name}: {seconds:.1f} s; nbgrader {other:.1f} s, {other / seconds:.1f} times")


def scale(folder: Path) -> None:
    for size in 30, 100, 300:
        students = [classes.generated_work(NAME, number) for number in range(size)]
        seconds, memory = ours(folder / str(size), students)
        results = (folder / str(size)).glob("out/record/results/*.json")
        again = sum(
            "again alone" in str(json.loads(path.read_bytes())["notes"]) for path in results
        )
        line = f"{size} students: {seconds:.0f} s, {seconds / size:.2f} s each, {memory:.0f} MB"
        print(f"{line} at the peak; {again} were tried again alone")


def course_copy(folder: Path, version: str) -> Path:
    """`python -m cards` finds this copy first, if it is run in the copy's folder."""
    if version == "before":
        return first_release.unpacked(folder)  # which had no tutor
    home: Path = helpers.copy_course(folder, "cards", "notebooks", "exercises")
    module = home / "cards/checks/linked_lists.py"
    made = f'Exercise("{NAME}"'
    source = module.read_text(encoding="utf-8").replace(made, f"{made}, pointing={version == 'on'}")
    module.write_text(source, encoding="utf-8")
    compileall.compile_dir(home, quiet=1)
    return home


def tutor(folder: Path) -> None:
    """Each version runs twice, in mirrored order, so that a drift in speed cancels out."""
    students = [classes.generated_work(NAME, number) for number in range(60)]
    seconds = {"before": 0.0, "off": 0.0, "on": 0.0}
    for turn, version in enumerate([*seconds, *reversed(seconds)]):
        home = course_copy(folder / str(turn), version)
        seconds[version] += ours(home, students, old_checks=version == "before")[0] / 2
        pages = [page.read_text(encoding="utf-8") for page in home.glob("out/feedback/*")]
        pointers = sum(page.count("Look at line") for page in pages)
        wrong = sum(page.count("Try it in a new cell") for page in pages)
        assert bool(pointers) == (version == "on")
        print(f"{version}: {pointers} lines named, for {wrong} cases shown")
    print(f"60 students, with the tutor on: {seconds['on']:.1f} s")
    for version in "before", "off":
        longer = seconds["on"] / seconds[version] - 1
        print(f"  {version}: {seconds[version]:.1f} s, so the tutor's run is {longer:+.0%}")


def after(folder: Path) -> None:
    columns = {}
    for size in 300, 3000:
        parts = "cards", "notebooks", "exercises", "solutions"
        ours = helpers.copy_course(folder / f"ours{size}", *parts)
        compileall.compile_dir(ours, quiet=1)
        last = first_release.unpacked(folder / f"last{size}", first_release.LAST_RELEASE)
        for heading, home in (f"{size}", ours), (f"{size}, last", last):
            columns[heading] = dict(large_class.one_week(home, size))
            columns[heading] |= large_class.later_weeks(home)
    print(f"Seconds, beside the last release; inf is over {large_class.PATIENCE}")
    print(" " * 40, *(f"{heading:>12}" for heading in columns))
    for step in columns["300"]:
        cells = (f"{each[step]:12.3f}" if step in each else " " * 12 for each in columns.values())
        print(f"{step:40}", *cells)


if __name__ == "__main__":
    for part in peer, scale, tutor, after:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
