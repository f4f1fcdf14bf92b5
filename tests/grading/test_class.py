"""A class with every trouble that students bring, from the release zip to the platform's sheet."""

import json
import re
import signal
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from classes import generated_work, read_csv, written, zipped
from helpers import DATA, NAMES, ROOT, Work, model, run_cards

from cards.checks._kit.exercise import exercise_called

LISTS = "01_linked_lists"
FORMULA = "=1+1<b>x"


def troubled_class(release):
    """Each student's file name, what is in it, and the automatic score that it deserves."""
    blank = release.read(f"cards-course/exercises/{LISTS}.ipynb")

    def solved():
        work = Work(folder="exercises")
        work.json = json.loads(blank)
        work.cells = work.json["cells"]
        for cell in work.cells:
            answer = cell["id"].startswith("answer-") and cell["cell_type"] == "code"
            cell["source"] = Work()[cell["id"]]["source"] if answer else "".join(cell["source"])
        return work

    def scratch(source):
        return solved().add(source, before="answer-length")

    def edited(change):
        work = solved()
        change(work)
        return work

    def colab(work):
        for cell in work.cells:
            cell["metadata"]["id"] = cell.pop("id")
        work.json |= {"nbformat_minor": 0, "metadata": {"widgets": {}}}

    def hidden(source):
        return solved().set("answer-push", "def push(h, c): return h").set("check-push", source)

    push, text = model(LISTS, "push"), solved().text()
    own_zip = {name: release.read(name) for name in release.namelist()}
    own_zip |= {f"cards-course/exercises/{LISTS}.ipynb": text, "__MACOSX/._a.ipynb": "x"}
    own_zip |= {"cards-course/exercises/.ipynb_checkpoints/a.ipynb": blank}
    kernel = {"metadata": {"kernelspec": {"name": "conda-env-py37-py"}}}
    flood = [{"output_type": "stream", "name": "stdout", "text": "x" * 30_000_000}]
    return {
        "right": ("hw (1).ipynb", solved().add("Partners: <b>Jo</b>", kind="markdown"), 19),
        "blank": ("a.ipynb", blank, 0),
        "frozen": ("a.ipynb", scratch("sum(range(10**12))"), 19),
        "endless": ("a.ipynb", solved().set("answer-length", "def length(h):\n while True: pass"), 18),
        "hungry": ("a.ipynb", scratch("import itertools\nlist(itertools.count())"), 19),
        "asks": ("a.ipynb", scratch("input()").add("def (:").add("%pip install x").add("exit()"), 19),
        "dies": ("a.ipynb", solved().set("answer-push", "import os\ndef push(*a): os._exit(0)"), 18),
        "loud": ("a.ipynb", scratch("for _ in range(20_000): display(print('x' * 2500))"), 19),
        "copied": ("a.ipynb", scratch("check('push')").drop("check-length"), 19),
        "deleted": ("a.ipynb", solved().drop("answer-push"), 18),
        "markdown": ("a.ipynb", edited(lambda w: w["answer-push"].update(cell_type="markdown")), 19),
        "split": ("a.ipynb", solved().set("answer-push", "def push(*a): return put(*a)").add(push.replace("push", "put")), 19),
        "twice": ("a.ipynb", solved().set("answer-push", "def push(h, c): pass").add(push), 19),
        "reordered": ("a.ipynb", edited(lambda work: work.cells.reverse()), 19),
        "numpy": ("a.ipynb", solved().set("answer-length", "import numpy\ndef length(h): return numpy.int64(1) + length(h.next) if h else 0"), 19),
        "conda": ("a.txt", edited(lambda work: work.json.update(kernel)), 19),
        "colab": ("a.ipynb", edited(colab), 19),
        "zoë": ("é.ipynb", scratch("é = 'é'").text().encode("utf-8-sig"), 19),
        "heavy": ("a.ipynb", edited(lambda work: work["answer-push"].update(outputs=flood)), 19),
        "skips": ("a.ipynb", hidden("# NBVAL_SKIP\n# NBVAL_RAISES_EXCEPTION"), 18),
        "hides": ("a.ipynb", hidden("get_ipython().showtraceback = lambda *a, **k: None"), 18),
        "conftest": ("a.zip", zipped({"conftest.py": "raise SystemExit", "a.ipynb": hidden("")}), 18),
        "zipped": ("course.zip", zipped(own_zip), 19),
        FORMULA: ("a.ipynb", solved().set("answer-push", "def push(h, c): return '<script>'"), 18),
        "other": (f"{LISTS}.ipynb", Work("03_trick_proof", "exercises"), 0),
        "lesson": ("a.ipynb", release.read(f"cards-course/notebooks/{LISTS}.ipynb"), "the lesson"),
        "html": ("a.ipynb", "<!DOCTYPE html>", "HTML export"),
        "pdf": ("a.ipynb", "%PDF-1.7", "PDF export"),
        "empty": ("a.ipynb", "", "is empty"),
        "truncated": ("a.ipynb", text[:3000], "cut short"),
        "conflict": ("a.ipynb", text.replace("\n", "\n<<<<<<< HEAD\n", 1), "merge conflict"),
        "escapes": ("a.zip", zipped({"../a.ipynb": text}), "leads outside"),
    }  # fmt: skip


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    assert run_cards("release", "--out", folder / "course.zip").returncode == 0
    students = troubled_class(zipfile.ZipFile(folder / "course.zip"))
    files = {
        f"{student}_{id}_{id}00_{name}": content
        for id, (student, (name, content, _)) in enumerate(students.items(), 1)
    }
    files["again_LATE_90_1000_a-1.ipynb"], files["again_90_999_a.ipynb"] = Work(), Work(folder="exercises").add("x = 1")  # fmt: skip
    files["typed_91_text.html"] = "<p>See my email</p>"
    written(folder, {"submissions.zip": zipped(files)})
    before = (folder / "submissions.zip").read_bytes()
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0"}
    result = run_cards("grade", "submissions.zip", "--out", "out", cwd=folder, **ascii_locale)
    assert result.returncode == 0, result.stderr
    assert (folder / "submissions.zip").read_bytes() == before
    expected = {student: each[2] for student, each in students.items()}
    return folder, {**expected, "again": 19, "typed": "web page"}, result.stdout


def rows_in(folder):
    return {row["student"].lstrip("'"): row for row in read_csv(folder / "grades.csv")}


def page(folder, student):
    (path,) = (folder / "feedback").glob(f"{student}-*.html")
    return path.read_text(encoding="utf-8")


def test_everyone_gets_the_marks_that_they_deserve_or_a_reason(graded):
    folder, expected, said = graded
    rows = rows_in(folder / "out")
    assert set(rows) == set(expected)
    for student, deserved in expected.items():
        row = rows[student]
        if isinstance(deserved, str):
            assert (row["status"], row["auto_score"]) == ("unreadable", ""), student
            assert deserved in row["notes"] and deserved in said
        else:
            assert row["auto_score"] == str(deserved), row
    assert {s for s, row in rows.items() if row["status"] == "review"} == {
        "deleted",
        "hides",
        "blank",
        "other",
    }
    assert rows["other"]["notebook"] == "03_trick_proof"
    assert (rows["again"]["late"], rows["right"]["late"]) == ("late", "")
    assert "Of 2 attempts, the latest was graded" in said
    assert "run again alone" in rows["endless"]["notes"]
    assert (rows["dies"][f"{LISTS}.push"], rows["dies"][f"{LISTS}.length"]) == ("0", "1")


def test_pages_draw_the_mistake_and_keep_text_as_text(graded):
    out = graded[0] / "out"
    assert f"'{FORMULA}" in (out / "grades.csv").read_text(encoding="utf-8")
    assert rows_in(out)["right"]["partners"] == "<b>Jo</b>"
    assert "data:image/svg+xml" in page(out, "skips")
    for path in out.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"<script|<b>(x|Jo)|(src|href)=\"http|Rubric", text), path
        assert "return Node(" not in text
    assert re.search(
        r"<b>3 ×</b>.*skips|<b>3 ×</b>.*conftest", (out / "class.html").read_text("utf-8")
    )


def test_the_marks_reach_the_canvas_sheet(graded):
    folder, expected, _ = graded
    ids = {student: row["platform_id"] for student, row in rows_in(folder / "out").items()}
    lines = ["Student,ID,Section,Quiz (1),Lists (2)", "    Points Possible,,,5,38"]
    lines += [f'"{student}, A",{id},S,-1,' for student, id in ids.items() if student != "colab"]
    written(folder, {"sheet.csv": "\n".join([*lines, "Absent,777,S,3,"])})
    options = ["--canvas", "sheet.csv", "--column", "lists", "--notebook", "01", "--automatic"]
    result = run_cards("export", "out", *options, "--out", "filled.csv", cwd=folder)
    assert "Unmatched: colab" in result.stdout and "Absent (handed in nothing)" in result.stdout
    filled = {row["ID"]: row for row in read_csv(folder / "filled.csv")}
    for student, deserved in expected.items():
        if student != "colab":
            mark = "" if isinstance(deserved, str) or student == "other" else str(2 * deserved)
            assert (filled[ids[student]]["Lists (2)"], filled[ids[student]]["Quiz (1)"]) == (
                mark,
                "-1",
            )


def test_a_release_holds_its_units_and_no_answer(tmp_path):
    run_cards("release", "--unit", "tradeoffs", "--out", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path)
    course = tmp_path / "cards-course"
    assert sorted(path.stem[:2] for path in (course / "exercises").iterdir()) == ["01", "10"]
    assert (course / "start.py").read_bytes() == (ROOT / "start.py").read_bytes()
    for path in course.rglob("*.ipynb"):
        text = path.read_text(encoding="utf-8")
        assert not re.search("SOLUTION|Model answer|Rubric:", text) and json.loads(text)
        assert all(
            (path.parent / link).exists() for link in re.findall(r"\]\(([\w./]+ipynb)", text)
        )
    assert not (course / "solutions").exists() and not (course / "tests").exists()
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", tmp_path / "site", "-e", course], check=True)
    mine = Work().save(course / f"exercises/{LISTS}.ipynb")
    assert run_cards("fresh", mine, cwd=tmp_path, PYTHONPATH=str(course)).returncode == 0
    assert "NotImplementedError" in mine.with_stem(f"{LISTS}-fresh1").read_text(encoding="utf-8")
    assert run_cards("check", mine, cwd=tmp_path, PYTHONPATH=str(course)).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_leaves_no_process_and_the_next_goes_on(tmp_path, how):
    files = {f"in/{n}.ipynb": Work().add(f"import time; time.sleep({n % 2 * 4})") for n in range(3)}
    written(tmp_path, files)
    arguments = ["grade", "in", "--out", "out", "--jobs", "2"]
    with psutil.Popen([sys.executable, "-m", "cards", *arguments], cwd=tmp_path) as grader:
        while not (done := list(tmp_path.glob("out/record/results/*.json"))):
            assert grader.poll() is None
            time.sleep(0.02)
        family, when = grader.children(recursive=True), done[0].stat().st_mtime_ns
        grader.send_signal(getattr(signal, how))
    _, alive = psutil.wait_procs(family, timeout=5)
    assert len(family) > 4 and [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    assert len(list(tmp_path.glob("out/record/results/*.json"))) < 3
    assert run_cards(*arguments, cwd=tmp_path).returncode == 0
    assert [row["auto_score"] for row in rows_in(tmp_path / "out").values()] == ["19"] * 3
    assert done[0].stat().st_mtime_ns == when


def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path):
    distributed = pytest.importorskip("distributed")
    written(tmp_path, {f"in/{n}.ipynb": generated_work("10_tradeoffs", n)[0] for n in range(6)})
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


def test_work_and_question_ids_from_the_first_release_still_hold(tmp_path):
    released = json.loads((DATA / "question_ids.json").read_text())
    assert set(released) <= set(NAMES)
    assert all(set(ids) <= set(exercise_called(name).questions) for name, ids in released.items())
    assert "1 of 19 automatic" in run_cards("check", DATA / "worked_format_1.ipynb.json").stdout
