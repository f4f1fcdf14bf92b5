"""Each lesson's drills, as questions for the room."""

import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import ROOT, in_process
from presenting import press, where

from course_engine.checking.feedback import Code
from course_engine.course import ENGINE, find_course
from course_engine.demos.catalog import lessons_with_drills
from course_engine.demos.fitting import TALL, WIDE
from course_engine.demos.projector import Projector
from course_engine.demos.questions import slides_for, variant_for_room
from course_engine.practice.drills import course_drills, drills_of
from course_engine.practice.problems import LETTERS, ByHand, Choice, FindBug, Option

LESSONS = lessons_with_drills(find_course().notebooks)
DRILL = """
from course_engine.practice.drills import Drills
from course_engine.practice.problems import choice

drill = Drills("{}")


@drill("Add", skill="Add", minutes=1)
def add(rng):
    a = rng.randrange(3, 999)
    wrong = [(str(a * 2), "That multiplies."), (str(a - 2), "That subtracts.")]
    return choice(rng, ask=f"{{a}} + 2?", right=str(a + 2), wrong=wrong, why="Count on.", count=3)
"""


def plain(text):
    return " ".join(text.replace("`", "").split())


def test_every_lesson_with_drills_is_found_without_importing_one():
    assert [path.stem for path in LESSONS.values()] == sorted({d.lesson for d in course_drills()})
    script = "import sys; from course_engine.demos.projector import Projector\n"
    script += "Projector(); Projector('questions'); print(*sys.modules)"
    assert "practice.drills" not in subprocess.check_output(
        [sys.executable, "-c", script], text=True
    )


@pytest.mark.parametrize("drill", course_drills(), ids=lambda drill: drill.name)
def test_a_question_is_large_and_comes_before_its_whole_answer(drill):
    problem = variant_for_room(drill, 1)
    slides = slides_for(problem, WIDE)
    captions = [caption for caption, _ in slides]
    said = [plain(f"{caption} {picture.text}") for caption, picture in slides]
    assert plain(problem.ask) in said[0]
    assert max(map(len, captions)) <= 90
    assert max(picture.width for _, picture in slides) <= 1.2 * WIDE.legible
    for _, picture in slides:
        ElementTree.fromstring(picture.svg)
    wanted = [problem.why, *(words for words, _ in problem.played)]
    if isinstance(problem, ByHand):
        wanted += [text for step in problem.steps for text in (step.ask, f"✓ {step.written}")]
    else:
        vote = next(n for n, caption in enumerate(captions) if caption.startswith("Hands up"))
        assert slides[vote - 1][1] == slides[vote][1]
        said = said[vote + 1 :]
    if isinstance(problem, Choice):
        wanted += [f"The answer is {LETTERS[problem.answer]}."]
        wanted += [option.objection for option in problem.options]
    if isinstance(problem, FindBug):
        wanted += [
            f" {problem.line} is at fault.",
            f"{problem.mended and problem.line} {problem.mended}",
        ]
    assert [text for text in wanted if not any(plain(text) in each for each in said)] == []


def test_the_vote_looks_the_same_whichever_answer_is_right():
    def choice(right):
        options = [Option(text, "" if text == right else "No.") for text in ("one", "two")]
        return Choice(ask="Which?", why="So.", options=options)

    def bug(line):
        return FindBug(ask="Which?", why="So.", lines=["a", "b"], line=line, mended="c" * 9 * line)

    for first, second in (choice("one"), choice("two")), (bug(1), bug(2)):
        first, second = slides_for(first, TALL), slides_for(second, TALL)
        assert first[:2] == second[:2] and first[2][1] != second[2][1]


def test_a_drills_words_stay_text():
    words = "<b>1 & 2</b> `a < b`"
    options = [Option(words), Option(Code("<i>"), words)]
    for _, picture in slides_for(Choice(ask=words, why=words, options=options), WIDE):
        tags = {each.tag.partition("}")[2] for each in ElementTree.fromstring(picture.svg).iter()}
        assert not tags & {"b", "i"}


def test_two_keys_lead_from_the_menu_through_a_lessons_questions_and_back():
    projector = Projector()
    press(projector, "back", "forward", "back", "back", "forward")
    last = list(LESSONS)[-1]
    seen = set()
    while where(projector)[0] == last:
        seen.add(projector._heading)
        press(projector, "forward", "skip")
    assert seen == {drill.title for drill in drills_of(LESSONS[last].stem)}
    assert "The main menu" in press(projector)[0]
    press(projector, "forward")
    assert where(projector) == ("", 0)


def test_a_new_page_has_new_questions_unless_it_takes_up_a_place():
    pages = [Projector("01") for _ in range(4)]
    assert len({press(page) for page in pages}) > 1
    old, new, *_ = pages
    press(old, "forward", "skip", "forward", "forward")
    new.clicker._handle_custom_msg({"resume": json.loads(json.dumps(old.clicker.bookmark))}, [])
    assert press(new) == press(old) and press(new, "forward") == press(old, "forward")


def test_another_shape_of_screen_has_the_same_question_in_another_frame():
    projector = Projector("01")
    caption, wide = press(projector, "forward")
    text = projector._screen.scene["text"]
    projector.clicker.is_tall = True
    assert press(projector)[0] == caption and press(projector)[1] != wide
    assert projector._screen.scene["text"] == text


@pytest.mark.parametrize("name", ["05", "5", "05_yukon_moves", "05_yukon_moves.ipynb"])
def test_a_lesson_goes_by_its_number_or_its_name(name, monkeypatch):
    served = []
    monkeypatch.setattr("course_engine.cli.voila.serve", lambda *given, **_: served.extend(given))
    in_process("demo", name)
    assert "Projector('05'," in served[1]


def test_a_course_with_drills_and_no_demos_offers_the_lessons_that_it_has_released(tmp_path):
    shutil.copytree(ENGINE, tmp_path / ENGINE.name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "course.toml").write_text('title = "Sums"\npackage = "sums"\n')
    (tmp_path / "sums/practice/drills").mkdir(parents=True)
    (tmp_path / "masters/notebooks").mkdir(parents=True)
    for lesson in "01_adding", "02_no_drills":
        shutil.copy(
            ROOT / "notebooks/01_linked_lists.ipynb", tmp_path / f"masters/notebooks/{lesson}.ipynb"
        )
    for lesson in "01_adding", "03_later":
        (tmp_path / f"sums/practice/drills/{lesson[3:]}.py").write_text(DRILL.format(lesson))

    def python(*arguments):
        options = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}, "cwd": tmp_path, "text": True}
        return subprocess.run([sys.executable, *arguments], capture_output=True, **options)

    refused = python("-m", "course_engine", "demo", "03")
    assert refused.returncode == 2 and refused.stderr.endswith("; choose from 01\n")
    script = "from course_engine.demos.projector import Projector\npage = Projector()\n"
    script += "for _ in range(7): page._on_clicker('forward'); print(page._caption.value)"
    captions = python("-c", script).stdout.splitlines()
    assert captions[1] == "Hands up: A, B or C?" and captions[-1].startswith("Forward opens")
