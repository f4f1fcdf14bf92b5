"""A class with every trouble that students bring, from the release zip to the platform's sheet."""

import json
import re
import zipfile

import pytest
from classes import read_csv, written, zipped
from helpers import Work, model, run_cards

pytestmark = pytest.mark.slow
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
        "other": (f"{LISTS}.ipynb", Work("03_trick_proof", "exercises"), "it is 03_trick_proof"),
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
            status = "wrong exercise" if student == "other" else "unreadable"
            assert (row["status"], row["auto_score"]) == (status, ""), student
            assert deserved in row["notes"] and deserved in said
        else:
            assert row["auto_score"] == str(deserved), row
    assert {s for s, row in rows.items() if row["status"] == "review"} == {
        "deleted",
        "dies",
        "blank",
    }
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
    overview = (out / "class.html").read_text("utf-8")
    assert re.search(r"<b>3 ×</b>.*returns the old head.*\n.*(skips|conftest)", overview)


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
    marked = {
        s: n for s, n in expected.items() if isinstance(n, int) and s not in ("colab", "dies")
    }
    assert {id: row["Lists (2)"] for id, row in filled.items()} == {
        ids[student]: str(2 * points) for student, points in marked.items()
    }
    assert list(filled[ids["right"]]) == ["Student", "ID", "Section", "Lists (2)"]


def test_pages_point_at_the_line_and_the_class_is_grouped_by_cause(tmp_path):
    slip = Work().set(
        "answer-reverse", "\n" + model(LISTS, "reverse", "return turned", "return head")
    )
    rarer = Work().set("answer-reverse", "def reverse(head):\n    print(head)")
    blank = Work().set("answer-reverse", Work(folder="exercises")["answer-reverse"]["source"])
    works = {"ann": rarer, "bob": slip, "cat": slip, "dan": blank, "eve": blank, "fay": blank}
    written(tmp_path, {f"class/{student}/a.ipynb": work for student, work in works.items()})
    assert run_cards("grade", "class", "--out", "out", cwd=tmp_path).returncode == 0
    line = slip["answer-reverse"]["source"].split("\n").index("    return head") + 1
    assert f"Look at line {line}:" in page(tmp_path / "out", "bob")
    overview = (tmp_path / "out/class.html").read_text("utf-8")
    row = overview.partition("<td>reverse</td>")[2].partition("</tr>")[0]
    assert re.findall(r"<b>(\d) ×</b>", row) == ["2", "1"] and "Not attempted: 3" in row
    assert "has a slip in an expression" in row and "return head" in row
