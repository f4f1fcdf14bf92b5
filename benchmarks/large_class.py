"""What follows the running of the notebooks, for a class of any size. See grading.py."""

import importlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
classes, lab = map(importlib.import_module, ["classes", "lab"])
NAME = "01_linked_lists"
QUESTION = "last_card"
LATER = ["02_card_trick", "03_trick_proof"]
PATIENCE = 300  # seconds, after which a step is stopped
Figures = Iterator[tuple[str, float]]


def write_class(folder: Path, size: int) -> None:
    """Ten notebooks are shared out, so few need running. Half have no written answer."""
    works = [classes.generated_work(NAME, number)[0] for number in range(10)]
    for work in works[::2]:
        work.set(f"answer-{QUESTION}", "")
    texts = [work.text() for work in works]
    words = ["".join(letters) for letters in product("bdfklmnprs", "aeiou", "lmnrst")]
    people = [(n, words[n % 60], words[60 + n // 60], texts[n % 10]) for n in range(size)]
    downloads = {
        "Canvas": "{last}{first}_{id}_9{id}_a.ipynb",
        "Moodle": "{first} {last}_{id}_assignsubmission_file/a.ipynb",
    }
    for platform, form in downloads.items():
        files = {form.format(id=1000 + n, first=a, last=b): text for n, a, b, text in people}
        classes.written(folder, {f"{platform}.zip": classes.zipped(files)})
    sheets = {
        "Canvas": (
            "Student,ID,SIS Login ID,Section,Lists (1)\n    Points Possible,,,,100",
            '"{last}, {first}",{id},u{id},A,',
        ),
        "Moodle": (
            "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments",
            "Participant {id},{first} {last},Submitted for grading,,100.00,",
        ),
        "Blackboard": (
            "Last Name,First Name,Username,Lists [Total Pts: 100 Score] |7",
            "{last},{first},u{id},",
        ),
        "Brightspace": (
            "Username,Last Name,First Name,Lists Points Grade <Numeric MaxPoints:100>",
            "#u{id},{last},{first},",
        ),
    }
    for platform, (head, form) in sheets.items():
        rows = [form.format(id=1000 + n, first=a, last=b) for n, a, b, _ in people]
        classes.written(folder, {f"{platform}.csv": "\n".join([head, *rows])})


def python(folder: Path, *arguments: str) -> tuple[float, str]:
    """The seconds, which are infinite if it had to be stopped, and what it printed."""
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    try:
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return float("inf"), "inf"
    assert run.returncode == 0, run.stderr
    return time.perf_counter() - start, run.stdout


def cards(folder: Path, command: str) -> float:
    return python(folder, "-m", "cards", *command.split())[0]


def uploaded(folder: Path, size: int, results: str, platform: str) -> tuple[str, float]:
    out = folder / f"{platform}-upload.csv"
    sheet = f"--{platform.lower()} {platform}.csv"
    seconds = cards(folder, f"export {results} {sheet} --automatic --out {out.name}")
    if seconds < PATIENCE:
        rows = classes.read_csv(out)
        marks = [row[h] for row in rows for h in row if h.startswith(("Lists", "Grade"))]
        assert sum(mark[:1].isdigit() for mark in marks) >= size
    return f"{platform} upload", seconds


def one_week(folder: Path, size: int) -> Figures:
    """Time each step. If `folder` holds a release, Python finds that one first."""
    write_class(folder, size)
    for platform in "Canvas", "Moodle":
        cards(folder, f"grade {platform}.zip --out {platform} --roster {platform}.csv")
        yield uploaded(folder, size, platform, platform)
    yield "Grade again, with nothing to run", cards(folder, "grade Canvas.zip --out Canvas")
    for platform in "Blackboard", "Brightspace":
        yield uploaded(folder, size, "Canvas", platform)
    shutil.copytree(folder / "Canvas/record", folder / "other/record")
    yield from marking(folder, size)
    yield "Merge a journal", cards(folder, "merge other Canvas")
    yield "Write every report", cards(folder, "report Canvas")
    yield "Feedback zip", cards(folder, "export Canvas --feedback --out feedback.zip")
    yield "Code for JPlag", cards(folder, "export Canvas --code --out code")


def later_weeks(folder: Path) -> Figures:
    """Time the steps of a term's third week, in the folder that `one_week` has left."""
    with zipfile.ZipFile(folder / "Canvas.zip") as archive:
        owners = [name.removesuffix("_a.ipynb") for name in archive.namelist()]
    for week, name in enumerate(LATER, 2):
        texts = [classes.generated_work(name, number)[0].text() for number in range(10)]
        files = {f"{owner}{week}_a.ipynb": texts[n % 10] for n, owner in enumerate(owners)}
        classes.written(folder, {f"week{week}.zip": classes.zipped(files)})
    cards(folder, "grade week2.zip --out Canvas")
    export = "export Canvas --canvas Canvas.csv --automatic --out upload.csv --notebook"
    cards(folder, f"{export} 02")
    path = folder / "cards/linked.py"
    path.write_bytes(path.read_bytes().replace(b'"""', b'""" ', 1))
    yield "Week 3: grade, after a docstring edit", cards(folder, "grade week3.zip --out Canvas")
    yield "Week 3: upload", cards(folder, f"{export} 03")
    yield "Week 3: override", cards(folder, "override Canvas 1000 reverse 0 --reason So")


def marking(folder: Path, size: int) -> Figures:
    """Time 100 marks in quick succession, and then requests while their reports are written."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with lab.served(
        folder, "mark", "Canvas", "--question", QUESTION, PYTHONPATH=str(folder)
    ) as address:

        def ask(request: dict[str, Any]) -> tuple[float, dict[str, Any]]:
            start = time.perf_counter()
            with direct.open(address, json.dumps(request).encode()) as response:
                return time.perf_counter() - start, json.load(response)

        _, shown = ask({"do": "show"})
        seconds, shown = ask({**shown, "do": "zero"})
        assert shown["waiting"] == size // 2
        yield "Give 0 to blank", seconds
        saves = []
        for _ in range(100):
            _, shown = ask({**shown, "do": "show", "move": "unmarked"})
            seconds, shown = ask({**shown, "do": "mark", "points": 1.5})
            saves.append(seconds)
            time.sleep(0.2)
        assert shown["waiting"] == size // 2 - 100
        waits = []
        for _ in range(200):  # the reports are written in this pause between marks
            waits.append(ask({**shown, "do": "show"})[0])
            time.sleep(0.05)
        yield "Longest wait while reports are written", max(waits)
    yield "Save a mark, median", statistics.median(saves)
    yield "Save a mark, worst of 100", max(saves)
    yield "Append a line and sync it, median", statistics.median(_synced(folder) for _ in saves)


def _synced(folder: Path) -> float:
    start = time.perf_counter()
    with (folder / "baseline.txt").open("ab") as file:
        file.write(b"x" * 300)
        file.flush()
        os.fsync(file.fileno())
    return time.perf_counter() - start
