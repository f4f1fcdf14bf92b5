"""The guards, tried only on files and a loopback server that each test sets up."""

import os
import shutil
import socket
import sys

import pytest
from classes import read_csv, written
from helpers import ROOT, Work, run_cards

from cards.grading._book import Decider, Gradebook
from cards.grading._run import runner, sandbox
from cards.grading._run.process import Confinement
from cards.grading._run.runner import Breach, Job, Loss, run_cells

pytestmark = pytest.mark.slow
needs_sandbox = pytest.mark.skipif(
    bool(sandbox.why_unconfined()) and not os.environ.get("CARDS_REQUIRE_SANDBOX"),
    reason=sandbox.why_unconfined(),
)


def run(*cells, confined=True, hidden=()):
    return run_cells(
        [Job(cell, 30) for cell in ("0", *cells, "0")], [], Confinement(confined, hidden)
    )


@needs_sandbox
def test_what_unconfined_code_can_reach_confined_code_cannot(tmp_path):
    written(tmp_path, {"other.ipynb": "theirs"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        cells = [
            f"open({str(tmp_path / 'other.ipynb')!r}).read()",
            f"open({str(ROOT / 'solutions/01_linked_lists.ipynb')!r}).read()",
            f"open({str(tmp_path / 'grades.csv')!r}, 'w')",
            f"import socket; socket.create_connection({server.getsockname()!r}, 2)",
        ]
        assert set(run(*cells).errors) == {1, 2, 3, 4}
        assert not (tmp_path / "grades.csv").exists()
        assert run(*cells, confined=False).errors == {}


@needs_sandbox
def test_submissions_kept_among_pythons_own_files_are_hidden_too(tmp_path, monkeypatch):
    written(tmp_path, {"class/a.ipynb": "theirs", "b.zip": "theirs"})
    monkeypatch.setattr(sandbox, "_SYSTEM", [*sandbox._SYSTEM, str(tmp_path)])
    cells = [f"assert open({str(tmp_path / name)!r}).read()" for name in ("class/a.ipynb", "b.zip")]
    assert set(run(*cells, hidden=(str(tmp_path / "class"), str(tmp_path / "b.zip"))).errors) == {
        1,
        2,
    }
    assert run(*cells, hidden=("/nothing",)).errors == {}


@needs_sandbox
def test_one_student_leaves_nothing_for_the_next():
    sleeper = "import subprocess; subprocess.Popen(['sleep', '99'], start_new_session=True)"
    assert run("open('/scratch/note', 'w'); open('mine', 'w')", sleeper).errors == {}
    assert run(sleeper).errors == {}
    after = run(
        "import os, psutil; assert not os.path.exists('/scratch/note') and not os.path.exists('mine')",
        "assert 'sleep' not in [process.name() for process in psutil.process_iter()]",
    )
    assert after.errors == {}


@pytest.mark.parametrize("forks", [True, False] if sys.platform == "linux" else [False])
def test_limits_and_a_clean_environment_with_and_without_fork(monkeypatch, forks):
    monkeypatch.setenv("GRADEBOOK_PASSWORD", "secret")
    monkeypatch.setattr("cards.grading._run.process.FORKS", forks)
    monkeypatch.setattr(runner, "MOST_PROCESSES", 6)
    sleep = [sys.executable, "-c", "import time; time.sleep(99)"]
    outcome = run(
        "import os; assert 'GRADEBOOK_PASSWORD' not in os.environ; os.write(1, b'x' * 10**7)",
        f"import subprocess; [p.wait() for p in [subprocess.Popen({sleep}) for _ in range(7)]]",
        hidden=("/fresh",),
    )
    assert (outcome.errors, outcome.loss) == ({}, Loss(2, Breach.PROCESSES, 6))


def test_without_bubblewrap_it_says_so_and_a_mark_survives_a_changed_answer(tmp_path):
    def grade(answer):
        written(tmp_path, {"in/jo.ipynb": Work("02_card_trick").set("answer-design", answer)})
        return run_cards("grade", "in", "--out", "out", cwd=tmp_path, PATH=str(tmp_path))

    assert shutil.which("bwrap", path=str(tmp_path)) is None
    assert "code runs unconfined" in grade("One list.").stderr
    book = Gradebook.open(tmp_path / "out")
    decider, questions = Decider(book), book.questions(book.exercises[0])
    decider.decide(decider.mark(book.rows[0], q, 1) for q in questions if q["written"])
    assert "design has changed since it was marked" in grade("Two lists.").stdout
    (row,) = read_csv(tmp_path / "out/grades.csv")
    assert (row["total"], row["status"], row["seed"]) == ("23", "review", str(book.record.seed))
    assert "costs has changed" not in row["notes"]
