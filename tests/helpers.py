"""Notebooks to edit, answers to mark, and the command to run."""

import json
import linecache
import os
import random
import re
import shutil
import subprocess
import sys
from functools import cache
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from cards.yukon import opening_board
from cards.yukon.referee import after_move, legal_moves
from course_engine.checking.exercise import exercise_called
from course_engine.cli.main import group
from course_engine.guard import Guard
from course_engine.notebook.code import definitions_in
from course_engine.notebook.reading import read_notebook

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
SHARED = ROOT.parent / "shared" / "data"
NAMES = sorted(path.stem for path in (ROOT / "solutions").glob("*.ipynb"))
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is not here")
_cell_numbers = count()


def run_cards(*arguments, cwd=ROOT, **environment):
    command = [sys.executable, "-P", "-m", "cards", *map(str, arguments)]
    return subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, "PYTHONUTF8": "1", **environment},
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )


def in_process(*arguments):
    """What a command prints, without the second that a new Python takes. It must succeed."""
    result = CliRunner().invoke(group, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def if_online(result):
    """For a step that fetches packages. Away from CI, its failure only skips the test."""
    if result.returncode:
        stop = pytest.fail if os.environ.get("CARDS_REQUIRE_NETWORK") else pytest.skip
        stop(f"this needs the network: {result.stderr[-500:]}")
    return result


def copy_course(folder, *parts):
    if "cards" in parts:  # a library comes with its own engine
        parts += "course_engine", "course.toml"
    for part in parts or ("notebooks", "exercises", "solutions"):
        ignore = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        if (ROOT / part).is_dir():
            shutil.copytree(ROOT / part, folder / part, ignore=ignore)
        else:
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / part, folder)
    return folder


def run_cell(source, namespace):
    """Runs code as a kernel does: as __main__, with source that a traceback can quote."""
    name = f"<cell {next(_cell_numbers)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    namespace["__name__"] = "__main__"
    exec(compile(source, name, "exec"), namespace)
    return namespace


@cache
def _definitions(name, folder):
    cells = read_notebook(ROOT / folder / f"{name}.ipynb").cells
    code = [cell for cell in cells if cell.is_code]
    return [c.source if c.id.startswith("answer-") else definitions_in(c.source) for c in code]


def namespace_of(name, folder="solutions"):
    namespace = {}
    for source in _definitions(name, folder):
        run_cell(source, namespace)
    return namespace


class Endless(str):
    """An answer that would not finish on any machine."""


def mark(name, question, source="", folder="exercises", seed=0, patient=False):
    """Return the feedback for `source`, typed into the otherwise untouched exercise.

    It has a student's own time limits. If `patient`, it has 20 times those, so that the feedback
    for a slow wrong answer does not depend on the machine.
    """
    namespace = run_cell(source, namespace_of(name, folder))
    found = exercise_called(name).questions[question]
    if patient:
        per_call = found.seconds_per_call or found.seconds

        def guard(seconds, **_):
            return Guard(20 * seconds, per_call=20 * per_call)

        with patch("course_engine.checking.question.Guard", guard):
            return found.mark(namespace, seed)
    return found.mark(namespace, seed)


def words(feedback):
    return " ".join(repr(feedback.panel).split())


def model(name, question, *changes):
    """The model answer's code, with each old text replaced by the new one after it."""
    cells = read_notebook(ROOT / "solutions" / f"{name}.ipynb").cells
    source = next(cell.source for cell in cells if cell.id == f"answer-{question}")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, f"{old!r} is not in the model answer to {question}"
        source = source.replace(old, new)
    return source


def unmarked(text):
    """A solution's text as a student would have written it, line for line."""
    text = text.replace("**Model answer: ", "**Your answer: ")
    return re.sub(r"# (BEGIN |END )?SOLUTION", "# mine", text)


class Work:
    """A copy of a notebook, to be edited as a student might.

    From solutions/ it has the model answers but no marker or rubric, unless it `is_authors`.
    """

    def __init__(self, name="01_linked_lists", folder="solutions", is_authors=False):
        self.is_authors = is_authors
        self.json = json.loads((ROOT / folder / f"{name}.ipynb").read_text(encoding="utf-8"))
        self.cells = self.json["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        if not is_authors:
            self.cells[:] = [cell for cell in self.cells if not cell["id"].startswith("rubric-")]

    def __getitem__(self, id):
        return next(cell for cell in self.cells if cell.get("id") == id)

    def set(self, id, source):
        self[id]["source"] = source
        return self

    def add(self, source, before=None, kind="code"):
        cell = {"cell_type": kind, "id": f"new-{len(self.cells)}", "metadata": {}, "source": source}
        if kind == "code":
            cell |= {"execution_count": None, "outputs": []}
        self.cells.insert(self.cells.index(self[before]) if before else len(self.cells), cell)
        return self

    def drop(self, id):
        self.cells.remove(self[id])
        return self

    def text(self):
        text = json.dumps(self.json, indent=1, ensure_ascii=False)
        return text if self.is_authors else unmarked(text)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text(), encoding="utf-8")
        return path


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wander(deal, length=40):
    """The boards of a Yukon game that is played at random."""
    board, rng = opening_board(deal), random.Random(deal)
    for _ in range(length):
        yield board
        if not (moves := list(legal_moves(board))):
            return
        board = after_move(board, rng.choice(moves))


def act(view, *actions):
    """Sends clicks and keys as the browser does. Returns what the view then says."""
    for action in actions:
        view.widget.children[-1]._handle_custom_msg(action, [])
    return repr(view)
