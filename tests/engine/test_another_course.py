"""The engine serves a course on clocks, in a Python that cannot import `cards`."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from classes import read_csv
from helpers import DATA, ROOT, copy_course

pytestmark = pytest.mark.slow
EXERCISE = "exercises/01_hours.ipynb"
RIGHT = "def later(hour, wait):\n    total = hour + wait\n    return total % 12"


def run(course, *arguments, status=0):
    """The course's folder comes first on the path, and its `cards` is a trap."""
    result = subprocess.run(
        [sys.executable, "-P", "-m", "course_engine", *map(str, arguments)],
        cwd=course,
        env={**os.environ, "PYTHONPATH": str(course), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


def set_trap(course):
    (course / "cards.py").write_text("raise SystemExit('the engine imported cards')")


def answered(blank, path, later):
    notebook = json.loads(blank.read_text(encoding="utf-8"))
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    cells["answer-later"]["source"] = later
    chimes = cells["answer-chimes"]
    chimes["source"] = "".join(chimes["source"]).replace("...", "sum(struck)")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = shutil.copytree(DATA / "clocks_course", tmp_path_factory.mktemp("clocks") / "course")
    set_trap(copy_course(home, "course_engine"))
    run(home, "build")
    return home


def test_a_student_gets_a_release_and_is_shown_the_faulty_line(course, tmp_path):
    assert '"5"' in (course / "notebooks/01_hours.ipynb").read_text(encoding="utf-8")
    run(course, "release", "--through", "01", "--out", tmp_path / "week.zip")
    with zipfile.ZipFile(tmp_path / "week.zip") as release:
        assert not any(b"(hour + wait) %" in release.read(name) for name in release.namelist())
        release.extractall(tmp_path / "student")
    (home,) = (tmp_path / "student").iterdir()
    set_trap(home)
    run(home, "update")
    assert (home / "exercises/log.txt").is_file()
    answered(home / EXERCISE, home / EXERCISE, RIGHT.replace("hour + wait", "hour - wait"))
    said = run(home, "check", EXERCISE, status=1)
    assert "You returned `1`, not 5" in said and "Look at line 2" in said
    assert "1 of 3 automatic points" in said


def test_a_class_is_graded_with_its_data_file(course, tmp_path):
    answered(course / EXERCISE, tmp_path / "work/Ann/hw.ipynb", RIGHT)
    answered(course / EXERCISE, tmp_path / "work/Ben/hw.ipynb", RIGHT.replace("% 12", "% 24"))
    run(course, "grade", tmp_path / "work", "--out", tmp_path / "out")
    rows = read_csv(tmp_path / "out/grades.csv")
    assert {row["student"]: row["auto_score"] for row in rows} == {"Ann": "3", "Ben": "1"}
    assert not any(row.get("held") for row in rows)
    assert "Clock arithmetic" in (tmp_path / "out/class.html").read_text(encoding="utf-8")

    mended = shutil.copytree(course, tmp_path / "mended")
    (mended / "solutions/log.txt").write_text("1")
    run(mended, "grade", "--notebook", "01", "--out", tmp_path / "out", "--course", mended)
    assert [row["auto_score"] for row in read_csv(tmp_path / "out/grades.csv")] == ["2", "0"]


def test_the_engine_names_no_game_and_no_module_of_the_library():
    subject = re.compile(r"(?i)yukon|black.?hole|solitaire|(?<![\w.])cards\.(?!json|ipynb|zip)\w")
    kinds = {".py", ".js", ".mjs", ".html", ".css", ".sh", ".json"}
    files = [path for path in (ROOT / "course_engine").rglob("*") if path.suffix in kinds]
    assert [path.name for path in files if subject.search(path.read_text(encoding="utf-8"))] == []
