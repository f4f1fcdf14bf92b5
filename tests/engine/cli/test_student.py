import sys
import time
from contextlib import suppress

import psutil
import pytest
from helpers import NAMES, Work, copy_course, in_process, run_cards

from course_engine.course import CourseError, find_course
from course_engine.notebook.identify import exercises_in, identify, read_work, setup_of
from course_engine.notebook.masters import master_of

pytestmark = pytest.mark.slow


LISTS, TRICK = NAMES[:2]


def test_cards_check_gives_a_solution_everything_and_a_blank_nothing(tmp_path):
    solved = run_cards("check", Work().save(tmp_path / "hw.ipynb"))
    blank = run_cards("check", f"exercises/{LISTS}.ipynb")
    assert (solved.returncode, blank.returncode) == (0, 1), solved.stdout + solved.stderr
    assert "19 of 19" in solved.stdout and "0 of 19" in blank.stdout


def course_in(folder, kind):
    """A checkout, a plain release, or a plain release that has lost its hidden folder."""
    copy_course(folder, "notebooks", "exercises", *(["solutions"] if kind == "checkout" else []))
    if kind == "release":
        copy_course(folder / ".originals", "exercises")
    return find_course(folder)


def as_graded(path, course):
    exercise = identify(read_work(path), course)
    master = master_of(exercise, course).cells
    return exercise.name, setup_of(exercise, course), master, exercises_in(course)


@pytest.mark.parametrize("kind", ["checkout", "release"])
@pytest.mark.parametrize("change", ["renamed", "moved", "overwritten", "swapped", "damaged"])
def test_an_exercise_is_graded_as_before_whatever_became_of_its_file(tmp_path, kind, change):
    course = course_in(tmp_path, kind)
    own, other = (course.exercises / f"{name}.ipynb" for name in (LISTS, TRICK))
    before = as_graded(own, course)
    Work().save(own)
    path = {"renamed": own.with_name("01_mine.ipynb"), "swapped": other}.get(change)
    path = own.replace(path or tmp_path / "hw.ipynb")
    if change in ("overwritten", "swapped"):
        Work(TRICK, "exercises").save(own)
    if change == "damaged":
        own.write_text("{")
    assert as_graded(path, course) == before


def test_a_renamed_exercise_earns_its_points_with_no_original_to_go_by(tmp_path):
    course = course_in(tmp_path, "bare")
    (course.exercises / f"{LISTS}.ipynb").unlink()
    path = Work().save(course.exercises / "mine.ipynb")
    assert "19 of 19" in in_process("check", path, "--course", tmp_path)


@pytest.mark.parametrize("dropped", [(), ("stamp",), ("stamp", "ids")])
def test_an_exercise_that_the_course_lacks_is_not_taken_for_another(tmp_path, dropped):
    course, work = course_in(tmp_path, "bare"), Work()
    (course.exercises / f"{LISTS}.ipynb").unlink()
    if "stamp" in dropped:
        work.json["metadata"] = {}
    for cell in work.cells if "ids" in dropped else ():
        del cell["id"]
    with pytest.raises(CourseError, match="linked_lists' is not one of this course's exercises"):
        identify(read_work(work.save(tmp_path / "hw.ipynb")), course)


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
    monkeypatch.setattr("course_engine.cli.jupyterlab.open_lab", lambda *_, **__: None)
    assert "hides" not in in_process("lab", tmp_path)
    (tmp_path / "exercises" / file).parent.mkdir(exist_ok=True)
    (tmp_path / "exercises" / file).write_text("")
    assert f"{tmp_path / 'exercises' / file.split('/')[0]} hides" in in_process("lab", tmp_path)
