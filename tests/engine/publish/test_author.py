import json
import os
import re
import subprocess
import sys
import zipfile

import pytest
from authors_guide import NEW_NOTEBOOK, add_notebook, add_question
from helpers import ROOT, Work, copy_course, run_cards
from own_course import TITLE, own_course

from course_engine.course import CourseError, find_course
from course_engine.publish.build import build_exercises, run_lesson, stale

FILE = "01_linked_lists.ipynb"


@pytest.fixture
def course(tmp_path):
    return find_course(copy_course(tmp_path))


@pytest.mark.slow
def test_the_exercises_are_up_to_date():
    assert run_cards("build", "--check").returncode == 0


@pytest.mark.slow
def test_an_instructor_adds_a_question_as_the_docs_say(tmp_path):
    copy_course(tmp_path, "cards", "notebooks", "exercises", "solutions")
    add_question(tmp_path)

    assert run_cards("build", "--check", "--course", tmp_path).returncode == 1
    assert run_cards("build", "--only", "recursion", "--course", tmp_path).returncode == 0
    assert run_cards("build", "--check", "--course", tmp_path).returncode == 0
    solved = run_cards("--course", tmp_path, "check", tmp_path / "solutions" / FILE)
    blank = run_cards("check", tmp_path / "exercises" / FILE, "--course", tmp_path)
    assert "21 of 21" in solved.stdout and "0 of 21" in blank.stdout


@pytest.mark.slow
def test_an_instructor_adds_a_notebook_as_the_docs_say(tmp_path):
    top = ["start.py", "requirements.txt", "pyproject.toml", "LICENSE", "docs"]
    home = copy_course(tmp_path / "mine", "cards", "notebooks", "exercises", "solutions", *top)
    add_notebook(home)

    def cards(folder, *arguments):
        return run_cards(*arguments, cwd=folder, PYTHONPATH=str(folder))

    commands = re.findall(r"^python3 start.py (.*)", NEW_NOTEBOOK, re.MULTILINE)
    results = [cards(home, *command.split()) for command in commands]
    assert [each.returncode for each in results] == [0, 0, 0] and "2 of 2" in results[1].stdout

    with zipfile.ZipFile(home / "week11.zip") as archive:
        archive.extractall(tmp_path)
    student = tmp_path / "cards-course"
    assert "notebooks/11_cutting.ipynb: new" in cards(student, "update").stdout.replace("\\", "/")
    assert "0 of 2" in cards(student, "check", "exercises/11_cutting.ipynb").stdout
    work = Work("11_cutting", student / "exercises")
    assert "Your answer: two_cuts" in work.text() and "ring" not in work.text()
    work.set("answer-cut", "def cut(c, n): return [*c[n:], *c[:n]]").save(student / "hw.ipynb")
    assert cards(student, "check", "hw.ipynb").returncode == 0


def test_a_build_keeps_an_exercise_that_someone_has_worked_on(course):
    work = Work(folder="exercises").set("answer-length", "my work")
    work.save(course.exercises / FILE)
    assert "is kept as" in "".join(build_exercises(course))
    assert (course.exercises / "kept/01_linked_lists-1.ipynb").read_text("utf-8") == work.text()
    assert list(stale(course)) == []


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda w: w.add("# BEGIN SOLUTION\nx = 1"), "not a whole marker"),
        (lambda w: w.add("#begin solution\nx = 1\n#end solution"), "not a whole marker"),
        (lambda w: w.add("x = [  # SOLUTION\n 1]"), "not a whole marker"),
        (lambda w: w.add("return 1  # solution"), "not a whole marker"),
        (lambda w: w.add("Why?\n\n**Model answer:** so", kind="markdown"), "would reach students"),
        (lambda w: w.add('check("nothing")'), "no checked question called nothing"),
        (lambda w: w.drop("check-push"), 'begins check\\("push"\\)'),
        (lambda w: w.drop("rubric-last_card"), "Rubric: last_card"),
        (
            lambda w: w.set("rubric-last_card", "**Rubric: last_card**\n\n- 1: A\n* 1.5 points: B"),
            "last_card adds up to 2.5, but the question is worth 3",
        ),
    ],
)
def test_a_faulty_solution_is_refused_and_nothing_is_written(course, edit, cause):
    edit(Work(is_authors=True)).save(course.root / "solutions" / FILE)
    with pytest.raises(CourseError, match=cause):
        list(build_exercises(course))
    assert (course.exercises / FILE).read_bytes() == (ROOT / "exercises" / FILE).read_bytes()


@pytest.mark.slow
def test_a_lesson_that_fails_is_named_and_left_as_it_was(tmp_path):
    path = Work("primers/recursion", "notebooks").add("1 / 0").save(tmp_path / "lesson.ipynb")
    before = path.read_bytes()
    with pytest.raises(CourseError, match=rf"cell {len(json.loads(before)['cells'])}: ZeroDiv"):
        run_lesson(path)
    assert path.read_bytes() == before


LISTS = "01_linked_lists"


@pytest.mark.slow
@pytest.mark.full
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


@pytest.mark.slow
def test_the_first_lesson_stores_the_feedback_that_a_student_gets(tmp_path, monkeypatch):
    """nbval skips that cell's output, which is updated once the line is found."""
    monkeypatch.delenv("PYTEST_VERSION")  # as in JupyterLab, where outputs can be updated
    stored = (ROOT / "notebooks/00_start_here.ipynb").read_text(encoding="utf-8")
    path = tmp_path / "00_start_here.ipynb"
    path.write_text(stored, encoding="utf-8")
    run_lesson(path)
    fresh = path.read_text(encoding="utf-8")
    told = re.compile(r".*(?:count_red: |Look at line|┆).*")
    assert told.findall(fresh) == told.findall(stored) and "line 7, shown below" in fresh


@pytest.mark.slow
@pytest.mark.full
@pytest.mark.parametrize("weekly", [[], ["--through", "01"]])
def test_a_releases_wheel_carries_its_title_pictures_and_data(tmp_path, weekly):
    course = own_course(tmp_path / "mine")
    run_cards("release", "--course", course, *weekly, "--out", tmp_path / "a.zip")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", tmp_path / "site", tmp_path / "a.zip"], check=True)
    code = (
        "from pathlib import Path; from course_engine.course import find_course\n"
        "course = find_course(); course.copy_to(Path('work')); print(course.root, course.title)"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PYTHONUTF8": "1"}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert said.decode().strip() == f"None {TITLE}"
    names = {path.name for path in (tmp_path / "work").rglob("*.*")}
    assert names == {FILE, "stack.png", "hand.txt"}


@pytest.mark.slow
def test_an_instructor_drops_a_question_as_the_docs_say(tmp_path):
    copy_course(tmp_path, "cards", "notebooks", "exercises", "solutions")
    work = Work(is_authors=True)
    end = work.cells.index(work["check-push"])
    start = next(n for n, cell in enumerate(work.cells) if cell["source"].startswith("## 2. "))
    del work.cells[start : end + 1]
    work.save(tmp_path / "solutions" / FILE)
    build = ["build", "--only", "recursion", "--course", tmp_path]
    assert "take it out of the check module too" in run_cards(*build).stderr

    module = tmp_path / "cards/checks/linked_lists.py"
    question = r'@exercise\.question\(\s*"push".*?(?=^@exercise)'
    text = re.sub(question, "", module.read_text("utf-8"), count=1, flags=re.DOTALL | re.MULTILINE)
    module.write_text(text, "utf-8")
    assert run_cards(*build).returncode == 0
    for folder in "solutions", "exercises":
        numbers = re.findall(r'"## (\d+)\. ', (tmp_path / folder / FILE).read_text("utf-8"))
        assert numbers == list("123456789")
    assert run_cards("check", tmp_path / "solutions" / FILE, "--course", tmp_path).returncode == 0
