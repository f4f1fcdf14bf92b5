"""Practice tasks and demos in a course that has nothing to do with cards."""

import os
import shutil
import subprocess
import sys

import pytest
from lab import served, watched_page
from playwright.sync_api import expect

from course_engine.course import ENGINE, CourseError
from course_engine.practice import task
from course_engine.practice.in_lessons import practice

TITLE = "Sums & <b>products</b>, from $1 to $2"
TASKS = """
[double]
kind = "fill"
code = "def double(n): return «2 * n»"
cases = ["double(4)"]
why = "Twice n."
"""
DEMOS = """
from course_engine.demos.catalog import Demo

DEMOS = {f"sum{n}": Demo(f"Sum {n}", "How many?", "sums.slides:EXAMPLES") for n in range(7)}
"""
SLIDES = """
from course_engine.demos.example import Slideshow
from course_engine.widgets.picture import caption

EXAMPLES = {"Add": lambda: Slideshow("Add", [("Start.", caption("1")), ("End.", caption("2"))])}
"""


@pytest.fixture
def course(tmp_path):
    shutil.copytree(ENGINE, tmp_path / ENGINE.name)
    (tmp_path / "course.toml").write_text(f'title = "{TITLE}"\npackage = "sums"\n')
    (tmp_path / "sums/practice/tasks").mkdir(parents=True)
    (tmp_path / "sums/__init__.py").touch()
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "sums/practice/tasks/01.toml").write_text(TASKS, encoding="utf-8")
    return tmp_path


def add_demos(course):
    (course / "sums/plugin").mkdir()
    (course / "sums/plugin/demos.py").write_text(DEMOS)
    (course / "sums/slides.py").write_text(SLIDES)


def python(course, *arguments):
    options = {"env": os.environ | {"PYTHONPATH": str(course)}, "cwd": course, "text": True}
    return subprocess.run([sys.executable, *arguments], capture_output=True, **options)


def test_a_task_is_judged_and_drawn_with_no_plugin(course):
    script = """
import sys
from course_engine.practice.in_lessons import practice
view = practice("double")
for typed in "n + 2", "n + n":
    view.boxes[0].value = typed
    print(view.right)
print("suit" in view._picture.svg, "cards" in sys.modules)
"""
    done = python(course, "-c", script)
    assert done.stdout.split() == ["False", "True", "False", "False"], done.stderr


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"fill"', '"fil"', r"\[double\]: `kind` is one of choose, .*relink, not 'fil'"),
        ("cases", "case", r"\[double\]: a task has no key called `case`"),
        ('why = "Twice n."', "", r"\[double\]: `why` is missing"),
        ("[double]", "", r"`kind` belongs under the \[name\] of a task"),
        ('"fill"', "fill", "line 3"),
    ],
)
def test_a_mistake_in_a_file_of_tasks_is_named(old, new, words, tmp_path, monkeypatch):
    (tmp_path / "01.toml").write_text(TASKS.replace(old, new), encoding="utf-8")
    monkeypatch.setattr(task, "TASKS_FOLDER", tmp_path)
    with pytest.raises(CourseError, match=rf"01\.toml.*{words}"):
        practice("double")


def test_the_command_offers_just_the_courses_demos_and_loads_no_widget_to_say_so(course):
    done = python(course, "-m", "course_engine", "demo", "trick")
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert "demos.py: this course has no demos" in done.stderr
    add_demos(course)
    done = python(course, "-X", "importtime", "-m", "course_engine", "demo", "--help")
    assert "sum0|sum1" in done.stdout
    assert "course_engine.demos.catalog" in done.stderr
    assert "IPython" not in done.stderr and "widgets" not in done.stderr


def test_the_projector_shows_the_title_as_text_and_has_room_for_every_demo(course, browser):
    add_demos(course)
    with served(course, "demo", PYTHONPATH=str(course)) as address:
        page, faults = watched_page(browser, address)
        expect(page.locator(".cards-title")).to_contain_text(TITLE, timeout=90_000)
        assert page.title() == TITLE
        page.get_by_role("button", name="Sum 6").click()
        expect(page.locator(".cards-caption")).to_have_text("Start.", timeout=90_000)
        page.keyboard.press("PageDown")
        expect(page.locator(".cards-caption")).to_have_text("End.", timeout=90_000)
        assert faults == []
