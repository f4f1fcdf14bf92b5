"""A class's mistakes on the projector, and all that must stay off it."""

import base64
import re
import shutil
from functools import cache

import pytest
from classes import LISTS, written
from helpers import ROOT, Work, in_process
from presenting import press, where

from course_engine.checking.feedback import Code, part_as_json
from course_engine.cli import common_mistakes as choosing
from course_engine.course import CourseError
from course_engine.demos.own_words import OwnWords
from course_engine.demos.projector import Projector
from course_engine.record.results import CheckResult
from course_engine.widgets.picture import caption

NAMES = [
    "Zelda Quux",
    "Yuri Plugh",
    "Xena Frob",
    "Wim Grault",
    "Vera Corge",
    "Uma Waldo",
    "Tao Thud",
]
# Three students have copied these, name and all.
COPIED = {
    "splice_after": """
def splice_after(zelda, packet):
    print("Zelda Quux was here")
    zelda.next = packet
""",
    "length": """
def length(head):
    if head.next is None:
        raise ValueError("Zelda Quux 20231234")
    return 0
""",
    "card_at": "def card_at(head, place):\n    'Zelda Quux'",
    "deal_two": "def deal_two(head):\n    return 'Zelda Quux'",
}
RARE = "def push(head, new_card):\n    return Node(new_card)"
own_words = cache(OwnWords)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """A class of seven, really graded. Three drop the chain, but two have one notebook."""
    folder = tmp_path_factory.mktemp("class")
    files = {}
    for number, name in enumerate(NAMES):
        work = Work(LISTS).add(f"student = {min(number, 5)}")
        for question, code in COPIED.items() if number < 3 else ():
            work.set(f"answer-{question}", code)
        if number >= 4:
            work.set("answer-push", RARE)
        files[f"in/{name}/{LISTS}.ipynb"] = work
    in_process("grade", written(folder, files) / "in", "--out", folder / "out", "--jobs", 1)
    return folder / "out"


@pytest.fixture
def demo(monkeypatch):
    """Runs the command, and gives the code that its page would run, or else its error."""
    served = []
    monkeypatch.setattr("course_engine.cli.voila.serve", lambda *given, **_: served.extend(given))
    monkeypatch.setattr(choosing, "OwnWords", own_words)

    def run(*arguments):
        try:
            in_process("demo", *arguments)
        except CourseError as error:
            return str(error)
        return served[-2]

    return run


def slides_of(code):
    projector = eval(code.splitlines()[-1].removesuffix(".page"), {"Projector": Projector})
    slides = []
    while where(projector)[0] == "mistakes":
        svg = press(projector)[1]
        images = [base64.b64decode(each).decode() for each in re.findall(r'base64,([^"]*)', svg)]
        slides.append((projector._heading, projector._screen.scene["text"], svg + "".join(images)))
        press(projector, "forward")
    return slides


def contents_of(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


@pytest.mark.slow
def test_a_mistake_has_its_case_and_then_its_explanation_and_the_folder_is_unchanged(graded, demo):
    before = contents_of(graded)
    slides = slides_of(demo("--results", graded, "--notebook", "01"))
    case, explanation = (text for heading, text, _ in slides if "splice_after" in heading)
    assert "lost: 2♥" in case and 'chain("3C")' in case and "must hang" not in case
    assert explanation.startswith("3 of 7 made this mistake.\nThe code loses the rest of the deck.")
    assert "must hang from the end of the packet" in explanation
    assert contents_of(graded) == before


@pytest.mark.slow
def test_nothing_of_a_students_reaches_the_page_even_if_three_have_copied_it(graded, demo):
    assert "zelda.next" in (graded / "class.html").read_text(encoding="utf-8")
    code = demo("--results", graded)
    slides = slides_of(code)
    assert {"splice_after", "deal_two"} <= {heading.split()[-1] for heading, _, _ in slides}
    everything = f"{code} {slides}".lower()
    secrets = [*" ".join(NAMES).split(), "20231234", "ValueError", "def ", "Look at", str(graded)]
    assert [
        each for each in secrets if re.search(rf"\b{re.escape(each.lower())}", everything)
    ] == []


@pytest.mark.slow
def test_a_mistake_in_fewer_than_three_separate_notebooks_is_not_shown(graded, demo):
    assert re.search("3 ×.*drops the chain", (graded / "class.html").read_text(encoding="utf-8"))
    assert "push" not in demo("--results", graded)


@pytest.mark.slow
@pytest.mark.parametrize("class_size", [3, 4])
def test_no_count_tells_the_room_about_everyone(graded, demo, tmp_path, class_size):
    for name in NAMES[:class_size]:
        shutil.copytree(graded.parent / "in" / name, tmp_path / "in" / name)
    in_process("grade", tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1)
    shown = demo("--results", tmp_path / "out")
    assert ("has no mistake to show" if class_size == 3 else "Most of the class") in shown
    assert "3 of" not in shown


@pytest.mark.parametrize(
    ("sentence", "is_own"),
    [
        ("This chain has 3 nodes, but you returned `2`.", True),
        ("For place 0 you returned `Node(A♠)`, not A♠.", True),
        ("This chain has 3 nodes, but you returned `'King'`.", False),
        ("This chain has 3 nodes, but you returned `Quux`.", False),
        ("This chain has 3 nodes, but you returned `王`.", False),
        ("This chain has 3 nodes, but you returned `20231234`.", False),
        ("This chain has 3 nodes, but you returned `head.next`.", False),
        ("Your code raised KeyError.", False),
        ("King will mark the card.", False),
    ],
)
def test_a_sentence_is_the_courses_own_only_with_plain_values_in_its_gaps(sentence, is_own):
    assert own_words().has_sentence(sentence, ["length"]) == is_own


def test_a_picture_is_left_out_if_it_has_a_strange_word_or_follows_the_tutors():
    given, strange, traced = caption("Given"), caption("Quux"), caption("previous")
    parts = [given, strange, Code("def f(): pass"), "Look at line 2: this is wrong.", traced]
    check = CheckResult("length", 0, 1, "wrong", "So.", [*map(part_as_json, parts)])
    assert [*filter(None, choosing._own_parts(check, own_words()))] == [given]


def test_a_part_that_only_one_student_has_is_left_out():
    feedbacks = [[f"You returned {n}.", "The same advice."] for n in range(3)]
    assert choosing._shared(feedbacks) == ["", "The same advice."]


@pytest.mark.parametrize("name", ["class_format_1/results", "class_format_2/results"])
def test_an_earlier_releases_folder_is_read_and_not_migrated(name, demo, tmp_path):
    folder = shutil.copytree(ROOT / "tests/data" / name, tmp_path / "results")
    before = contents_of(folder)
    said = demo("--results", folder, "--notebook", "01")
    assert "Projector" in said or "has no mistake to show" in said
    assert contents_of(folder) == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--results", "nowhere"], "nowhere: not a folder that `cards grade --out` has made"),
        (["--results", "damaged"], "run `cards mend damaged`"),
        (["--notebook", "01"], "it needs --results"),
        (["99"], "99: not a demo, or a lesson that has drills here; choose from trick,"),
    ],
)
def test_bad_input_gets_one_line(arguments, words, demo, tmp_path, monkeypatch):
    monkeypatch.chdir(written(tmp_path, {"damaged/record/class.json": "{"}))
    assert words in demo(*arguments)
