"""Whether honest work gets its marks unheld in both sandboxes, and how long each sandbox takes.

Run from the top folder:  python benchmarks/trust.py [honest] [same] [times]
"""

import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import first_release
import grading

from cards.project import export_project
from course_engine.sandbox.process import Sandbox
from course_engine.sandbox.webassembly import prepare_webassembly
from course_engine.support.parallel import cores, in_order

classes, helpers, runs = map(importlib.import_module, ["classes", "helpers", "grading_runs"])
SEED = 7


class Answer(NamedTuple):
    exercise: str
    question: str
    source: str


def tested_answers() -> Iterator[Answer]:
    for name in helpers.NAMES:
        module = importlib.import_module(f"answers.{name.partition('_')[2]}")
        yield from (Answer(name, *case[:2]) for case in module.RIGHT + module.WRONG)


def labelled_answers() -> Iterator[Answer]:
    paths = [
        *helpers.ROOT.glob("benchmarks/answers/*.jsonl"),
        *helpers.SHARED.glob("*answers.jsonl"),
    ]
    for row in (row for path in sorted(paths) for row in helpers.rows(path)):
        if "exercise" in row:  # the rest answer questions that are not in the course
            yield Answer(row["exercise"], row["question"], row["source"])


def graded(answer: Answer, sandbox: Sandbox) -> tuple[int, list[str]]:
    """Return the points of the answer, alone in its exercise, and whatever would hold it."""
    work = helpers.Work(answer.exercise, "exercises").set(
        f"answer-{answer.question}", answer.source
    )
    marks = runs.grade(work, sandbox, SEED, steps=0)
    return marks.feedback[answer.question].points, marks.doubts


def beside_its_notebook(answer: Answer) -> tuple[int, int, list[str]]:
    try:
        usual = helpers.mark(*answer[:2], helpers.Endless(answer.source), seed=SEED).points
    except Exception:  # its cell does not run
        usual = 0
    return usual, *graded(answer, Sandbox.BUBBLEWRAP)


def honest() -> None:
    answers = list(dict.fromkeys([*tested_answers(), *labelled_answers()]))
    held = differing = 0
    for answer, found in zip(answers, in_order(beside_its_notebook, answers, cores()), strict=True):
        usual, points, doubts = found
        held += bool(doubts)
        differing += points != usual
        if doubts or points != usual:
            print(f"{answer.question}: {usual} in a notebook, {points} in grading", *doubts)
            print(answer.source, flush=True)
    print(
        f"Of {len(answers)} answers, {held} are held, and {differing} get other points in grading"
    )


def in_both(answer: Answer) -> list[tuple[int, list[str]]]:
    return [graded(answer, each) for each in (Sandbox.BUBBLEWRAP, Sandbox.WEBASSEMBLY)]


def same() -> None:
    answers = list(tested_answers())
    differing = 0
    for answer, (one, other) in zip(answers, in_order(in_both, answers, cores()), strict=True):
        if one != other:
            differing += 1
            print(f"{answer.question}: {one} in bubblewrap, {other} in WebAssembly")
            print(answer.source, flush=True)
    print(f"Of {len(answers)} answers, {differing} get other points or holds in WebAssembly")


def seconds_to_grade(home: Path, files: dict[str, Any]) -> tuple[float, list[str]]:
    """Return the time of `cards grade` with the copy of the course in `home`, and the scores."""
    with tempfile.TemporaryDirectory() as scratch:
        download = classes.written(Path(scratch), {"a.zip": classes.zipped(files)}) / "a.zip"
        seconds, _ = grading.timed(
            ["cards", "grade", str(download), "--out", f"{scratch}/out"], home
        )
        rows = classes.read_csv(Path(scratch, "out/grades.csv"))
    assert not any(row.get("unconfined") or row.get("held") for row in rows)
    return seconds, [row["auto_score"] for row in rows if row["auto_score"]]


def model_program(folder: Path) -> str:
    for name in helpers.NAMES:
        helpers.Work(name).save(folder / f"{name}.ipynb")
    with chdir(folder):
        export_project()
    return (folder / "yukon.py").read_text(encoding="utf-8")


def times() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        last = first_release.unpacked(Path(scratch, "last"), first_release.LAST_RELEASE)
        students = [classes.generated_work(grading.NAME, number)[0] for number in range(40)]
        jobs = {"40 notebooks": {f"s{n}_{n}_{n}_a.ipynb": w for n, w in enumerate(students, 1)}}
        jobs |= {name: {"s_1_1_a.ipynb": helpers.Work(name)} for name in helpers.NAMES}
        jobs["yukon.py"] = {"s_1_1_yukon.py": model_program(Path(scratch, "project"))}
        print(f"{'':28}{'last release':>14}{'bubblewrap':>14}{'WebAssembly':>14}")
        for title, files in jobs.items():
            results = [seconds_to_grade(home, files) for home in (last, helpers.ROOT)]
            with patch.dict(os.environ, PATH=""):
                results.append(seconds_to_grade(helpers.ROOT, files))
            assert results[1][1] == results[2][1], title
            print(f"{title:28}", *(f"{seconds:13.1f}" for seconds, _ in results), flush=True)


if __name__ == "__main__":
    prepare_webassembly()
    for part in honest, same, times:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
