"""The autograder's own scripts, run in a folder that is laid out as Gradescope's."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import ROOT, Work, copy_course, run_cards
from own_course import own_course

from course_engine.checking.exercise import exercise_called
from course_engine.sandbox.webassembly import prepare_webassembly

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

NOTEBOOK = "01_linked_lists.ipynb"
POINTS = {q.id: q.points for q in exercise_called("01_linked_lists").questions.values() if q.check}
POLICY = '[late]\npercent_a_day = 50\n[01]\ndue = "2026-09-30 23:59"\n'
METADATA = {
    "id": 70000011,
    "created_at": "2026-09-30T06:05:07.120000-07:00",
    "assignment": {"due_date": "2026-09-30T23:59:00.000000-07:00", "late_due_date": None},
    "users": [{"id": 6001, "name": 'Zoë "Z" Quill', "email": "zquill@example.edu"}],
    "previous_submissions": [],
}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def build(folder, *options, **environment):
    """Does what Gradescope does with the zip. Only the installers are stand-ins."""
    made = run_cards("autograder", "--out", folder / "a.zip", *options, **environment)
    assert made.returncode == 0, made.stderr
    root = folder / "auto grader"
    with zipfile.ZipFile(folder / "a.zip") as archive:
        for info in archive.infolist():
            Path(archive.extract(info, root / "source")).chmod(info.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    script(folder / "bin/python3", "")
    script(root / "source/tools/bin/uv", "")
    script(root / "source/venv/bin/python", f'exec {shlex.quote(sys.executable)} "$@"')
    (root / "source/cache").symlink_to(prepare_webassembly()[1].parent)  # so nothing is fetched
    for program in "bash", "dirname", "mkdir":  # but not bubblewrap, which Gradescope cannot use
        (folder / "bin" / program).symlink_to(shutil.which(program))
    path = str(folder / "bin")
    (root / "PATH").write_text(path)
    subprocess.run([root / "source/setup.sh"], env={"PATH": path}, check=True)
    (root / "submission").mkdir()
    (root / "submission_metadata.json").write_text(json.dumps(METADATA))
    return root


@pytest.fixture(scope="module")
def built(tmp_path_factory, webassembly):
    return build(tmp_path_factory.mktemp("built"), "--notebook", "01")


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / built.name, symlinks=True)


def start(root, name="run_autograder"):
    environment = {"PATH": (root / "PATH").read_text(), "TZ": "UTC"}
    return subprocess.Popen([root / name], cwd=root.parent, env=environment)


def results(root):
    """The score, as Gradescope works it out, and the words above it."""
    data = json.loads((root / "results/results.json").read_bytes())
    assert data["output_format"] == "text"
    score = data["score"] if "score" in data else sum(test["score"] for test in data["tests"])
    return score, data["output"]


def graded(root, name="run_autograder"):
    assert start(root, name).wait(120) == 0
    return results(root)


def settings(root, **changes):
    path = root / "source/settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return json.loads(path.read_text())


def process_under(run, word):
    for _ in range(600):
        for process in psutil.Process(run.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):  # it may have ended since it was listed
                if word in process.cmdline():
                    return process
        time.sleep(0.05)
    pytest.fail(f"{word} never started")


def test_the_zip_holds_no_solution_and_installs_only_for_grading(built):
    with zipfile.ZipFile(built.parent / "a.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    notebooks = {name: data for name, data in files.items() if name.endswith(".ipynb")}
    paths = [*ROOT.glob("exercises/*.ipynb"), *ROOT.glob("notebooks/**/[!.]*.ipynb")]
    assert notebooks == {f"course/{p.relative_to(ROOT).as_posix()}": p.read_bytes() for p in paths}
    assert b"nbval" in files["requirements.txt"] and b"jupyterlab" not in files["requirements.txt"]
    assert b"nbval==" in files["constraints.txt"] and b"-e ." not in files["constraints.txt"]
    assert 0 < settings(built)["seconds"] < 600


def test_two_copies_are_one_attempt(root):
    Work(folder="exercises").save(root / "submission" / NOTEBOOK)
    Work().set("answer-push", "").save(root / "submission/01_linked_lists (1).ipynb")
    assert 0 < graded(root)[0] <= sum(POINTS.values()) - POINTS["push"]
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert {test["name"]: test["max_score"] for test in tests} == POINTS


def test_only_this_exercise_is_run_from_a_whole_course_folder(root, capfd):
    course = copy_course(root / "submission/course", "notebooks", "exercises", "start.py")
    Work().save(course / "exercises" / NOTEBOOK)
    Work("07_yukon_strategy").save(course / "exercises/07_yukon_strategy.ipynb")
    assert graded(root)[0] == sum(POINTS.values())
    assert f"grades.csv: 1 to mark (seed {settings(root)['seed']})" in capfd.readouterr().out


def test_with_a_policy_and_no_notebook_named_any_exercise_is_graded(tmp_path, webassembly):
    (policy := tmp_path / "rules.toml").write_text(POLICY)
    root = build(tmp_path, "--policy", policy, "--minutes", "20", TZ="America/Toronto")
    early = METADATA | {"created_at": "2026-09-30T17:59:00-07:00"}  # by three hours, in Toronto
    (root / "submission_metadata.json").write_text(json.dumps(early))
    assert 600 < settings(root)["seconds"] < 1200
    Work().save(root / "submission/mine.ipynb")
    assert graded(root)[0] == sum(POINTS.values())
    late = METADATA | {"created_at": "2026-09-30T21:30:00-07:00"}
    (root / "submission_metadata.json").write_text(json.dumps(late))
    assert graded(root)[0] == 0.5 * sum(POINTS.values())


def test_code_can_neither_read_the_policy_nor_write_the_results(root):
    (policy := root / "source/policy.toml").write_text('timezone = "UTC"\n' + POLICY)
    work = Work().add(f"raise ValueError(open({str(policy)!r}).read())")
    work.add(f"open({str(root / 'results/forged')!r}, 'w')").save(root / "submission" / NOTEBOOK)
    score, output = graded(root)
    assert score == 19 and output.count("FileNotFoundError") == 2 and "percent_a_day" not in output
    assert not (root / "results/forged").exists()


def test_work_that_would_be_held_scores_nothing_and_is_told_the_line(root):
    Work().add("x = eval('1')").save(root / "submission" / NOTEBOOK)
    score, output = graded(root)
    assert score == 0 and "line 1, calls `eval`: `x = eval('1')`" in output
    assert "submit again" in output and "cards accept" not in output


def test_the_wrong_exercise_scores_nothing(root):
    Work("04_yukon_boards").save(root / "submission" / NOTEBOOK)
    score, output = graded(root)
    assert score == 0 and f"This assignment takes {NOTEBOOK}" in output
    assert "unconfined" not in output


def test_a_pdf_scores_nothing(root):
    (root / "submission/01_linked_lists.pdf").write_bytes(b"%PDF-1.7\n")
    score, output = graded(root)
    assert score == 0 and "is a PDF export" in output and "autograder failed" not in output


@pytest.mark.parametrize("name", ["run_autograder", "source/run_autograder"])
def test_an_empty_submission_scores_nothing(root, name):
    score, output = graded(root, name)
    assert score == 0 and "holds no files" in output


@pytest.mark.parametrize("damaged", ["venv/bin/python", "course/course_engine/cli/__init__.py"])
def test_a_broken_install_is_not_blamed_on_the_student(root, damaged):
    Work().save(root / "submission" / NOTEBOOK)
    script(root / "source" / damaged, "exit 1")
    score, output = graded(root)
    assert score == 0 and "says nothing about your work" in output


def test_running_out_of_time_is_explained(root):
    Work().add("while True: pass").save(root / "submission" / NOTEBOOK)
    settings(root, seconds=2)
    score, output = graded(root)
    assert score == 0 and "stopped after 2 seconds" in output


def test_results_are_there_from_the_start_and_after_the_grader_is_killed(root):
    Work().add("while True: pass").save(root / "submission" / NOTEBOOK)
    run = start(root)
    grader = process_under(run, "grade")
    early = results(root)
    grader.send_signal(signal.SIGKILL)
    assert run.wait(60) == 0
    assert results(root) == early
    assert early[0] == 0 and "lack of memory" in early[1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--out", "a.tar"], "must end in .zip"),
        (["--notebook", "yukon"], "choose one of: 01_linked_lists"),
        (["--policy", "none.toml"], "none.toml: no such file"),
        (["--policy", "bad.toml"], "bad.toml: not valid TOML"),
        (["--course", "."], "needs a checkout"),
    ],
)
def test_bad_input_gets_one_line_and_no_zip(tmp_path, options, words):
    (tmp_path / "bad.toml").write_text("due = Friday\n")
    (tmp_path / "notebooks").mkdir()
    done = run_cards("autograder", "--out", "a.zip", *options, cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr and done.stderr.count("\n") == 1
    assert not list(tmp_path.glob("a.*"))


def test_the_yukon_program_is_graded_and_a_notebook_beside_it_is_not(root):
    settings(root, exercise="07c_yukon_program")
    Work().save(root / "submission" / NOTEBOOK)
    (root / "submission/yukon.py").write_text("def last(items):\n    return list(items)[-1]\n")
    assert graded(root)[0] == 1


def test_an_exercises_data_is_there_in_grading(tmp_path, webassembly):
    course = own_course(tmp_path / "mine")
    root = build(tmp_path, "--course", course, "--notebook", "01")
    work = Work()
    work["answer-length"]["source"] += "\nif open('../data/hand.txt').read() != 'AS KD': length = 0"
    work.save(root / "submission" / NOTEBOOK)
    assert graded(root)[0] == sum(POINTS.values())
