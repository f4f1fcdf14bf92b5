import sys
import time
from contextlib import suppress

import psutil
import pytest
from helpers import NAMES, Work, in_process, run_cards

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", NAMES)
def test_cards_check_gives_a_solution_everything_and_a_blank_nothing(name):
    solved, blank = (run_cards("check", f"{f}/{name}.ipynb") for f in ("solutions", "exercises"))
    assert (solved.returncode, blank.returncode) == (0, 1), solved.stdout + solved.stderr
    assert "not attempted" not in solved.stdout and "Notes" not in solved.stdout + blank.stdout
    assert f"{name}: 0 of " in blank.stdout and "passed" not in blank.stdout


def is_sleep(process):
    with suppress(psutil.Error):
        return process.name() == "sleep"


@pytest.mark.skipif(sys.platform == "win32", reason="runs the sleep command")
def test_killing_the_command_leaves_no_kernel(tmp_path):
    busy = "import subprocess\nsubprocess.Popen(['sleep', '99'])\nsum(range(10**12))"
    work = Work().add(busy, before="answer-length")
    command = [sys.executable, "-m", "cards", "check", work.save(tmp_path / "hw.ipynb")]
    with psutil.Popen(command) as grader:
        while not any(map(is_sleep, grader.children(recursive=True))):
            assert grader.poll() is None
            time.sleep(0.05)
        family = grader.children(recursive=True)
        grader.kill()
    _, alive = psutil.wait_procs(family, timeout=60)
    assert len(family) >= 2
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_feedback_prints_on_a_console_without_suits(tmp_path):
    path = (
        Work().set("answer-push", "def push(h, c): return h").save(tmp_path / "exercises/é.ipynb")
    )
    (tmp_path / "notebooks").mkdir()
    result = run_cards(
        "check", path.relative_to(tmp_path), cwd=tmp_path / "notebooks", PYTHONIOENCODING="cp1252"
    )
    assert "2H [head] -> None" in result.stdout and "18 of 19" in result.stdout


def test_bad_input_to_the_command_gets_one_line_and_status_2(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(10**9)
    for arguments, cause in [
        (["check", "huge.ipynb"], "huge.ipynb: larger than the limit of 100 MB"),
        (["check", "none.ipynb"], "none.ipynb: no such file"),
        (["check", "."], "a folder"),
        (["check"], "Missing argument"),
        (["build", "--course", "."], "not a course"),
    ]:
        result = run_cards(*arguments, cwd=tmp_path)
        assert result.returncode == 2 and result.stderr.count("\n") == 1 and cause in result.stderr


@pytest.mark.parametrize("file", ["cards.py", "cards/__init__.py"])
def test_a_start_says_when_a_students_own_file_hides_the_package(tmp_path, monkeypatch, file):
    monkeypatch.setattr("cards.cli._lab.open_lab", lambda *_, **__: None)
    assert "hides" not in in_process("lab", tmp_path)
    (tmp_path / "exercises" / file).parent.mkdir(exist_ok=True)
    (tmp_path / "exercises" / file).write_text("")
    assert f"{tmp_path / 'exercises' / file.split('/')[0]} hides" in in_process("lab", tmp_path)
