"""The sandboxes, tried only on files and a loopback server that each test sets up."""

import socket
import sys

import pytest
from classes import read_csv, written
from grading_runs import needs_bubblewrap, needs_webassembly
from helpers import ROOT, Work, run_cards

from course_engine.course import CourseError
from course_engine.gradebook.decide import Decider
from course_engine.gradebook.gradebook import Gradebook
from course_engine.runner.jobs import Breach, Job, KernelLoss
from course_engine.sandbox import bubblewrap, process, webassembly
from course_engine.sandbox import watcher as watching
from course_engine.sandbox.confinement import Confinement
from course_engine.sandbox.process import Sandbox
from course_engine.wasm import downloads as fetching

pytestmark = pytest.mark.slow
# Code that is not plain is still run, so these go straight past the guards.
JS = "js = eval('__import__', {})('pyodide.code').code.run_js\n"


def run(sandbox, *cells, hidden=()):
    begin = {"do": "begin", "exercise": "01_linked_lists", "seed": 1, "setup": ""}
    requests = [{"do": "cell", "number": n, "source": cell} for n, cell in enumerate(cells, 1)]
    return Confinement(sandbox, hidden)([Job(each, 30) for each in [begin, *requests]], [], False)


def errors(outcome):
    found = {n: outcome.found(n, "raised") for n in range(len(outcome.messages))}
    return {number: " ".join(each[0]) for number, each in found.items() if each}


def test_what_unconfined_code_can_reach_confined_code_cannot(tmp_path, sandbox):
    written(tmp_path, {"other.ipynb": "theirs"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        cells = [
            f"open({str(tmp_path / 'other.ipynb')!r}).read()",
            f"open({str(ROOT / 'solutions/01_linked_lists.ipynb')!r}).read()",
            f"open({str(tmp_path / 'grades.csv')!r}, 'w')",
        ]
        connect = f"import socket; socket.create_connection({server.getsockname()!r}, 2)"
        assert {1, 2, 3} <= set(errors(run(sandbox, *cells, connect)))
        assert not (tmp_path / "grades.csv").exists()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        assert errors(run(Sandbox.NONE, *cells, connect)) == {}
        server.accept()[0].close()


@needs_webassembly
def test_deno_allows_nothing_to_code_that_gets_out_of_python(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_PASSWORD", "secret")
    theirs = written(tmp_path, {"other.ipynb": "theirs"}) / "other.ipynb"
    image = webassembly.prepare_webassembly()[2]
    with socket.create_server(("127.0.0.1", 0)) as server:
        scripts = [
            f"Deno.readTextFileSync({str(theirs)!r})",
            f"Deno.readFileSync({str(image)!r})",
            f"Deno.removeSync({str(theirs)!r})",
            f"process.getBuiltinModule('node:fs').writeFileSync({str(theirs)!r}, '')",
            "Deno.env.get('GRADEBOOK_PASSWORD')",
            f"new Deno.Command({sys.executable!r}, {{args: ['-V']}}).outputSync()",
            "Deno.listen({hostname: '127.0.0.1', port: 0})",
            "localStorage.setItem('for', 'the next student')",
        ]
        connect = f"void Deno.connect({{hostname: '127.0.0.1', port: {server.getsockname()[1]}}})"
        cells = [f"js({each!r})" for each in [*scripts, f"{connect}.catch(() => 0)"]]
        found = errors(run(Sandbox.WEBASSEMBLY, JS + "assert js('1 + 1') == 2", *cells))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert set(found) == set(range(2, len(scripts) + 2)), found
    assert all("NotCapable" in found[number] for number in range(2, len(scripts) + 1)), found
    assert theirs.read_text() == "theirs"


@needs_bubblewrap
def test_submissions_kept_among_pythons_own_files_are_hidden_too(tmp_path, monkeypatch):
    written(tmp_path, {"class/a.ipynb": "theirs", "b.zip": "theirs"})
    monkeypatch.setattr(bubblewrap, "_SYSTEM", [*bubblewrap._SYSTEM, str(tmp_path)])
    cells = [f"assert open({str(tmp_path / name)!r}).read()" for name in ("class/a.ipynb", "b.zip")]
    hidden = str(tmp_path / "class"), str(tmp_path / "b.zip")
    assert set(errors(run(Sandbox.BUBBLEWRAP, *cells, hidden=hidden))) == {1, 2}
    assert errors(run(Sandbox.BUBBLEWRAP, *cells, hidden=("/nothing",))) == {}


def test_one_student_leaves_no_file_or_change_for_the_next(sandbox):
    leaves = (
        "import sys\nopen('/scratch/note', 'w'); open('mine', 'w'); sys.setrecursionlimit(5000)"
    )
    finds = "import os, sys\nassert not os.path.exists('/scratch/note')\n"
    finds += "assert not os.path.exists('mine') and sys.getrecursionlimit() < 5000"
    assert errors(run(sandbox, leaves)) == errors(run(sandbox, finds)) == {}


@needs_bubblewrap
def test_one_student_leaves_no_process_for_the_next():
    sleeper = "import subprocess; subprocess.Popen(['sleep', '99'], start_new_session=True)"
    names = "{open(f'/proc/{n}/comm').read() for n in os.listdir('/proc') if n.isdigit()}"
    look = f"import os\nassert 'sleep\\n' not in {names}"
    assert set(errors(run(Sandbox.BUBBLEWRAP, sleeper, look))) == {2}
    assert errors(run(Sandbox.BUBBLEWRAP, look)) == {}


@needs_bubblewrap
def test_a_kernel_cannot_stay_on_by_saying_that_it_has_ended():
    begin = {"do": "begin", "exercise": "01_linked_lists", "seed": 1, "setup": ""}
    stays = (
        'import os\nos.write(4, b\'{"done": 1}\\n{"ready": ""}\\n\')\nos.read(3, 9), os.read(3, 9)'
    )
    for source, is_fit in ("pass", True), (stays, False):
        worker = process.Worker(Sandbox.BUBBLEWRAP, ())
        worker.start_kernel([])
        watcher = watching.Watcher(worker)
        for index, request in enumerate([begin, {"do": "cell", "number": 1, "source": source}]):
            assert not [m for m in watcher.messages(index, Job(request, 30)) if "raised" in m]
        assert worker.end_kernel() == is_fit
        worker.close()


def test_printing_is_free_but_a_flood_of_messages_loses_the_kernel(sandbox):
    printing = "for _ in range(20_000): print('x' * 2500)"
    flood = "import os\nwhile True:\n for pipe in range(3, 9):\n"
    flood += "  try: os.write(pipe, b'x' * 60_000)\n  except OSError: pass"
    if sandbox == Sandbox.WEBASSEMBLY:
        flood = JS + "js('for (;;) Deno.stdout.writeSync(new Uint8Array(60000))')"
    assert run(sandbox, printing, flood).loss == KernelLoss(2, Breach.OUTPUT, 20)


@pytest.mark.parametrize("forks", [True, False] if sys.platform == "linux" else [False])
def test_limits_and_a_clean_environment_with_and_without_fork(monkeypatch, forks):
    monkeypatch.setenv("GRADEBOOK_PASSWORD", "secret")
    monkeypatch.setattr(process, "FORKS", forks)
    monkeypatch.setattr(watching, "MOST_PROCESSES", 6)
    sleep = [sys.executable, "-c", "import time; time.sleep(99)"]
    outcome = run(
        Sandbox.NONE,
        "import os; assert 'GRADEBOOK_PASSWORD' not in os.environ; os.write(1, b'x' * 10**8)",
        f"import subprocess; [p.wait() for p in [subprocess.Popen({sleep}) for _ in range(7)]]",
        hidden=("/fresh",),
    )
    assert (errors(outcome), outcome.loss) == ({}, KernelLoss(2, Breach.PROCESSES, 6))


@needs_webassembly
def test_a_download_that_is_not_what_was_published_is_refused(tmp_path, monkeypatch):
    with pytest.raises(CourseError, match="fetching packaging failed"):
        fetching.fetch_wheels([f"packaging==26.4 --hash=sha256:{'0' * 64}"], tmp_path)
    assert fetching.fetch_wheels(webassembly.RUNTIME.groups["cpmpy"][1:], tmp_path)
    monkeypatch.setitem(fetching._PYODIDE_FILES, "pyodide.mjs", "0" * 64)
    with pytest.raises(CourseError, match="not what was published"):
        fetching.fetch_pyodide(tmp_path, tmp_path)
    assert not (tmp_path / "pyodide.mjs").exists()


def test_both_sandboxes_have_the_same_cpmpy():
    pin = webassembly.RUNTIME.groups["cpmpy"][0].split()[0]
    assert f"\n{pin} " in (ROOT / "requirements.txt").read_text(encoding="utf-8")


def test_a_mark_survives_a_changed_answer(tmp_path):
    def grade(answer):
        written(tmp_path, {"in/jo.ipynb": Work("02_card_trick").set("answer-design", answer)})
        return run_cards("grade", "in", "--out", "out", "--unconfined", cwd=tmp_path)

    grade("One list.")
    book = Gradebook.open(tmp_path / "out")
    decider, questions = Decider(book), book.questions(book.exercises[0])
    decider.decide(decider.mark(book.rows[0], q, 1) for q in questions if q.written)
    assert "design has changed since it was marked" in grade("Two lists.").stdout
    (row,) = read_csv(tmp_path / "out/grades.csv")
    assert (row["total"], row["status"], row["seed"]) == ("23", "review", str(book.record.seed))
    assert "costs has changed" not in row["notes"]
