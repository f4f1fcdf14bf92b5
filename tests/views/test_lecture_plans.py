"""Each plan in docs/lectures.md lasts 50 minutes, and names only what exists."""

import json
import re

import pytest
from helpers import ROOT

from cards.plugin.demos import DEMOS
from course_engine.practice.drills import drills_of

LESSONS = {path.name[:2]: path for path in sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))}
PAGE = (ROOT / "docs/lectures.md").read_text(encoding="utf-8")
PLANS = {section[:2]: section for section in PAGE.split("\n## ")[1:]}
each_lesson = pytest.mark.parametrize("number", LESSONS)


def headings_of(number):
    cells = json.loads(LESSONS[number].read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return re.findall(r"(?m)^(#+) (.*)", prose)


def named(pattern, plans):
    """Yield each match with its lesson: the plan's own, or one that its line has named before."""
    for number in plans:
        for line in PLANS[number].splitlines():
            pieces = [number, *re.split(r"Lesson (\d\d):", line)]
            for lesson, text in zip(pieces[::2], pieces[1::2], strict=True):
                yield from ((lesson, found) for found in re.findall(pattern, text))


@each_lesson
def test_a_plan_takes_fifty_minutes(number):
    assert sum(map(int, re.findall(r"(?m)^\| (\d+) \|", PLANS[number]))) == 50
    assert "**The usual mistake:**" in PLANS[number] and "**Left for reading:**" in PLANS[number]


@each_lesson
def test_each_heading_is_the_lessons_and_each_section_is_taught_or_left_for_reading(number):
    quoted = {heading for lesson, heading in named("“(.*?)”", PLANS) if lesson == number}
    headings = headings_of(number)
    assert quoted <= {heading for _, heading in headings}
    core = headings[: headings.index(("##", "Summary"))]
    assert {heading for level, heading in core if level == "##"} - quoted <= {"Drills"}


@each_lesson
def test_each_question_is_the_drill_of_that_number(number):
    questions = list(named(r"Question (\d+), \*(.*?)\*", [number]))
    assert len(questions) == PLANS[number].count("Question ") >= 2
    for lesson, (place, title) in questions:
        assert drills_of(LESSONS[lesson].stem)[int(place) - 1].title == title


def test_each_example_is_in_its_demo():
    shown = re.findall(r"`([\w-]+)`: (\*\*[^|]*)", PAGE)
    assert {name for name, _ in shown} == set(DEMOS)
    for name, examples in shown:
        assert set(re.findall(r"\*\*(.*?)\*\*", examples)) <= set(DEMOS[name].load_examples())
