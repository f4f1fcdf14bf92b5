"""The sample answers: their files, and marking them. Also the checkoffs' answers."""

import json
import re

import pytest
from helpers import NAMES, ROOT, Work, in_process
from playwright.sync_api import expect
from practising import actions_on, click, said
from test_lessons import strays_in

from cards.practice import practice
from course_engine.checking.exercise import exercise_called
from course_engine.course import CourseError
from course_engine.notebook.fixed_questions import fixed_questions
from course_engine.notebook.reading import read_notebook
from course_engine.practice.samples import DONE, NEXT, SAMPLES_FOLDER, SampleView, samples_in

SAMPLES = [sample for path in sorted(SAMPLES_FOLDER.glob("*.toml")) for sample in samples_in(path)]
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
WRITTEN = {
    f"{name}/{question.id}": question
    for name in NAMES
    for question in exercise_called(name).questions.values()
    if not question.check
}
FIRST = "01_linked_lists/last_card"


def flat(text):
    return " ".join(text.split())


def texts_of(sample):
    reasons = [verdict.reason for answer in sample.answers for verdict in answer.verdicts]
    answers = [answer.text for answer in sample.answers]
    return [sample.intro, *sample.rubric, *answers, *reasons, sample.why]


def earned_by(answer):
    return [number for number, verdict in enumerate(answer.verdicts, 1) if verdict.earned]


def test_every_written_question_has_a_sample_just_before_its_answer():
    assert sorted(sample.name for sample in SAMPLES) == sorted(WRITTEN)
    for name in WRITTEN:
        exercise, id = name.split("/")
        work = Work(exercise, "exercises")
        showing = work.cells[work.cells.index(work[f"answer-{id}"]) - 2]
        assert showing["source"].endswith(f'practice("{name}")')


@each_sample
def test_one_answer_earns_every_point_of_the_real_question_and_the_other_only_some(sample):
    weak, strong = sorted(answer.points for answer in sample.answers)
    assert 0 < weak < strong == len(sample.rubric) == WRITTEN[sample.name].points


def test_neither_order_nor_length_always_tells_the_strong_answer():
    ranked = [sorted(sample.answers, key=lambda answer: answer.points) for sample in SAMPLES]
    first = sum(sample.answers[0].points == len(sample.rubric) for sample in SAMPLES)
    longer = sum(len(strong.text) > len(weak.text) for weak, strong in ranked)
    assert all(len(SAMPLES) / 3 <= hits <= 2 * len(SAMPLES) / 3 for hits in (first, longer))


@each_sample
def test_each_reason_quotes_its_answer_truly(sample):
    for answer in sample.answers:
        for verdict in answer.verdicts:
            quotes = re.findall("“(.*?)”", verdict.reason)
            assert quotes, verdict.reason
            assert [each for each in quotes if each.lower() not in flat(answer.text).lower()] == []


@each_sample
def test_a_sample_is_short_and_keeps_each_word_to_its_meaning(sample):
    prose = " ".join(texts_of(sample))
    assert len(re.findall(r"[A-Za-z]+", prose)) < 650
    assert strays_in(prose, sample.name) == []


def phrases(text, size=7):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + size]) for start in range(len(words) - size + 1)}


def test_no_sample_shares_a_phrase_with_a_model_answer_or_a_rubric():
    cells = [c for name in NAMES for c in read_notebook(ROOT / f"solutions/{name}.ipynb").cells]
    hidden = [c for c in cells if c.id.startswith(("answer-", "rubric-")) and not c.is_code]
    secret = set().union(*(phrases(cell.source) for cell in hidden))
    assert [p for s in SAMPLES for text in texts_of(s) for p in phrases(text) & secret] == []


@each_sample
def test_marking_as_the_author_did_is_right_and_shows_every_reason(sample):
    view = SampleView(sample)
    for answer in sample.answers:
        assert flat(answer.text)[:30] in flat(repr(view)) and view.right is None
        assert not any(verdict.reason in repr(view) for verdict in answer.verdicts)
        click(view, *earned_by(answer), DONE)
        assert all(verdict.reason in repr(view) for verdict in answer.verdicts)
        click(view, NEXT)
    assert view.right and not view.missed and sample.why in said(view)


def test_a_disagreement_is_named_and_the_ticks_are_then_final():
    view = practice(FIRST)
    click(view, 2, 3, 3, DONE)
    assert re.findall(r"\[(.)\].*\n +(.*?earned)", repr(view)) == [
        (" ", "But it is earned"),
        ("x", "But it is not earned"),
        (" ", "Right: not earned"),
    ]
    assert actions_on(view) == [NEXT] and view.missed
    before = repr(view)
    view.resume(["1", DONE, "nonsense"])
    assert repr(view) == before
    assert click(view, NEXT, 1, 2, 3, DONE) is False
    assert "agree on 4 of 6" in said(view)


def test_every_click_is_kept_over_a_restart(student):
    view = practice(FIRST)
    for action in [*[2] * 21, 1, DONE, NEXT, 3, DONE, NEXT, NEXT, NEXT]:
        click(view, action)
        again = practice(FIRST)
        assert (again.html, again.right, again.missed) == (view.html, view.right, view.missed)
    kept = json.loads((student / "practice.json").read_text())["tasks"]
    assert list(kept) == [FIRST] and len(kept[FIRST]["work"]) < 10


SOUND = """
[why]
intro = "Why is <b> & 1 < 2?"
rubric = ["Says <i>why."]
why = "Because."
[[why.answers]]
text = "It <script> is."
verdicts = [[false, "No <u>reason."]]
[[why.answers]]
text = "One is less."
verdicts = [[true, "A reason."]]
"""


def read(tmp_path, text):
    path = tmp_path / "11_name.toml"
    path.write_text(text, encoding="utf-8")
    return list(samples_in(path))


def test_an_authors_text_stays_text(tmp_path):
    view = SampleView(*read(tmp_path, SOUND))
    click(view, DONE)
    assert not re.search("<(b> &|i>|script|u>)", view.html + view._picture.svg)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[why]", "[why", "line 2"),
        ("[why]", "stray = 1\n[why]", r"\[stray\]: this should be a table"),
        ("intro", "question", "no key called `question`"),
        ('why = "Because."', "", "`why` is missing"),
        ('["Says <i>why."]', '"Says why."', "`rubric` should be a list"),
        ('["Says <i>why."]', "[1]", "each item of `rubric`"),
        ('["Says <i>why."]', '["A", "B"]', "answer A: it has 1 verdict, but the rubric has 2"),
        ('"One is less."', "1", "answer B: `text` should be text"),
        ("[true,", '["yes",', "answer B: write verdict 1 as"),
        ('"A reason."', '" "', "answer B: write verdict 1 as"),
        (SOUND[SOUND.rindex("[[why.") :], "", "it needs from 2 to 6"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place(tmp_path, old, new, words):
    with pytest.raises(CourseError, match=f"11_name.toml.*{words}"):
        read(tmp_path, SOUND.replace(old, new))


def test_a_wrong_name_is_refused_with_the_exercises_own():
    with pytest.raises(ValueError, match=f"try '{FIRST}'"):
        practice("01_linked_lists/last")
    with pytest.raises(ValueError, match="no sample answers called"):
        practice("../tasks/01_linked_lists")


def test_the_cell_costs_nothing_in_grading(tmp_path):
    path = tmp_path / "03_trick_proof.ipynb"
    works = Work(path.stem), Work(path.stem).drop("practice-flipped_proof")
    with_it, without = (in_process("check", work.save(path), "--seed", 1) for work in works)
    assert with_it == without


def test_a_sample_is_marked_by_mouse_and_keys_and_comes_back(lab):
    page = lab.open_code(f'from cards.practice import practice\npractice("{FIRST}")')
    board = lab.board()
    board.locator('[data-action="1"]').click()
    board.get_by_role("button", name="That is all").click()
    expect(board).to_contain_text("Answer A earns 1 of 3 points.")
    board.get_by_role("button", name="Mark answer B").press("Enter")
    expect(page.get_by_text("It is better to keep one number").first).to_be_visible()
    page.keyboard.type("123")
    expect(board.locator("[aria-pressed=true]")).to_have_count(3)
    page.keyboard.press("Enter")
    expect(board).to_contain_text("Answer B earns 3 of 3 points.")
    lab.restart()
    lab.run_all()
    expect(page.locator(".jupyter-widgets").get_by_text("agree on 6 of 6")).to_be_visible()


@pytest.mark.parametrize("name", NAMES)
def test_each_checkoff_has_three_questions_whose_answers_students_do_not_get(name):
    solution, exercise = (
        fixed_questions([cell.source for cell in read_notebook(ROOT / path).cells])
        for path in (f"solutions/{name}.ipynb", f"exercises/{name}.ipynb")
    )
    assert [bool(each.good_answer) for each in solution] == [True] * 3
    assert [(each.asked, each.good_answer) for each in exercise] == [
        (each.asked, "") for each in solution
    ]
