import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from classes import generated_work, read_csv, written
from grading_runs import needs_webassembly
from helpers import Work, run_cards

pytestmark = pytest.mark.slow


def rows_in(folder):
    return {row["student"].lstrip("'"): row for row in read_csv(folder / "grades.csv")}


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize(("how", "path"), [("SIGINT", None), ("SIGKILL", None), ("SIGKILL", "")])
def test_a_stopped_run_leaves_no_process_and_the_next_goes_on(tmp_path, how, path, webassembly):
    """With no `path` there is no bubblewrap."""
    files = {f"in/{n}.ipynb": Work().add(f"student = {n}") for n in range(3)}
    written(tmp_path, files | {"in/1.ipynb": Work().add("sum(range(10**15))")})
    arguments = ["grade", "in", "--out", "out", "--jobs", "2"]
    environment = os.environ | ({} if path is None else {"PATH": path})
    command = [sys.executable, "-m", "cards", *arguments]
    with psutil.Popen(command, cwd=tmp_path, env=environment) as grader:
        while not (done := list(tmp_path.glob("out/record/results/*.json"))):
            assert grader.poll() is None
            time.sleep(0.02)
        family, when = grader.children(recursive=True), done[0].stat().st_mtime_ns
        grader.send_signal(getattr(signal, how))
    _, alive = psutil.wait_procs(family, timeout=60)
    assert len(family) >= 3 and [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    assert len(list(tmp_path.glob("out/record/results/*.json"))) < 3
    written(tmp_path, files)  # the one that held the first run up no longer does
    assert run_cards(*arguments, cwd=tmp_path).returncode == 0
    assert [row["auto_score"] for row in rows_in(tmp_path / "out").values()] == ["19"] * 3
    assert done[0].stat().st_mtime_ns == when


@pytest.mark.full
def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path):
    distributed = pytest.importorskip("distributed")
    written(tmp_path, {f"in/{n}.ipynb": generated_work("04_yukon_boards", n)[0] for n in range(6)})
    grade = ["grade", "in", "--seed", "5", "--out"]
    commands = [["solve", "--deals", "1-6", "--json"], ["autoplay", "--deals", "1-3", "--json"]]
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **local) as cluster:
        remote = ["--scheduler", cluster.scheduler_address]
        with subprocess.Popen(
            [sys.executable, "-m", "cards", *grade, "far", *remote], cwd=tmp_path
        ) as run:
            while not list(tmp_path.glob("far/record/results/*.json")):
                assert run.poll() is None
                time.sleep(0.02)
            busy = max(
                cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing)
            )
            assert busy.processing
            psutil.Process(busy.pid).kill()
        far = [run_cards(*command, *remote).stdout for command in commands]
    assert far == [run_cards(*command).stdout for command in commands] and all(far)
    assert run.returncode == run_cards(*grade, "near", cwd=tmp_path).returncode == 0
    for path in [*tmp_path.glob("near/*.*"), *tmp_path.glob("near/feedback/*")]:
        assert (
            path.read_bytes()
            == (tmp_path / "far" / path.relative_to(tmp_path / "near")).read_bytes()
        )


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    "module", ["click", "course_engine.grading", "multiprocessing.spawn", "fork"]
)
def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path, module):
    """The signal comes as `module` is imported, or for the last two, in a new worker."""
    if module == "fork" and sys.platform != "linux":
        pytest.skip("workers are forked only on Linux")
    hook = f"""
import os, signal, sys, threading
if {module!r} == "fork":
    os.register_at_fork(after_in_child=lambda: os.killpg(0, signal.SIGINT))
else:  # a process with a second thread spawns its workers
    threading.Thread(target=threading.Event().wait, daemon=True).start()
def interrupt(event, arguments):
    is_turn = ({module!r} == "multiprocessing.spawn") == ("--multiprocessing-fork" in sys.argv)
    if event == "import" and arguments[0] == {module!r} and is_turn:
        os.killpg(0, signal.SIGINT)
sys.addaudithook(interrupt)
"""
    written(
        tmp_path, {"in/al.ipynb": Work(), "in/bo.ipynb": Work().add("1"), "sitecustomize.py": hook}
    )
    command = [sys.executable, "-m", "cards", "grade", "in", "--out", "out", "--jobs", "2"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    options = {"capture_output": True, "text": True, "start_new_session": True, "timeout": 300}
    result = subprocess.run(command, cwd=tmp_path, env=environment, **options)
    assert result.returncode == 130 and "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
@needs_webassembly
def test_where_bubblewrap_is_blocked_the_code_runs_in_webassembly(tmp_path):
    blocked = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
    written(tmp_path, {"bin/bwrap": blocked, "al.ipynb": Work()})
    (tmp_path / "bin/bwrap").chmod(0o755)
    result = run_cards(
        "grade", "al.ipynb", "--out", "out", cwd=tmp_path, PATH=str(tmp_path / "bin")
    )
    assert "runs in WebAssembly" in result.stderr and "userns" in result.stderr
    row = rows_in(tmp_path / "out")["al"]
    assert row["auto_score"] == "19" and "unconfined" not in row


def test_with_no_sandbox_nothing_runs_unless_that_is_asked_for(tmp_path):
    trace = tmp_path / "ran"
    written(tmp_path, {"al.ipynb": Work().add(f"open({str(trace)!r}, 'w')")})
    offline = {"PATH": "", "CARDS_CACHE": str(tmp_path / "cache"), "PIP_NO_INDEX": "1"}
    result = run_cards("grade", "al.ipynb", "--out", "out", cwd=tmp_path, **offline)
    assert result.returncode == 2 and "there is no sandbox" in result.stderr
    assert "Go online" in result.stderr and not trace.exists() and not (tmp_path / "out").exists()
    result = run_cards("grade", "al.ipynb", "--out", "out", "--unconfined", cwd=tmp_path, **offline)
    assert "runs unconfined" in result.stderr and trace.exists()
    assert rows_in(tmp_path / "out")["al"]["unconfined"]
    assert "ran unconfined" in (tmp_path / "out/class.html").read_text("utf-8")


def test_a_students_own_check_fetches_no_sandbox(tmp_path):
    cache = tmp_path / "cache"
    result = run_cards("check", Work().save(tmp_path / "a.ipynb"), PATH="", CARDS_CACHE=str(cache))
    assert result.returncode == 0 and not cache.exists()


@pytest.mark.parametrize("command", ["--course old grade", "grade --course old"])
def test_a_copy_with_an_earlier_grader_does_not_grade(tmp_path, command):
    old = {"old/notebooks/a": "", "old/cards/course.py": "", "old/cards/__init__.py": ""}
    written(tmp_path, old | {"old/cards/__main__.py": "print('old code')", "al.ipynb": Work()})
    result = run_cards(*command.split(), "al.ipynb", "--out", "out", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and "CHANGELOG.md" in result.stderr
    assert run_cards("--course", "old", "build", cwd=tmp_path).stdout == "old code\n"
