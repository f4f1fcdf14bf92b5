"""A student's practice is kept in one file, which no fault may cost them."""

import json
from dataclasses import replace

import pytest
from helpers import DATA
from practising import click, clicks_for, said, solve

from cards.practice import drill, practice
from course_engine.checking.exercise import Exercise
from course_engine.practice.drills import course_drills, find_drill
from course_engine.practice.keeping import Keeper
from course_engine.practice.task import find_task
from course_engine.support.practice_record import read_record

STORED = DATA / "practice_format_1.json"


def type_in(name, text):
    view = practice(name)
    view.boxes[0].value = text
    return view


def test_a_build_or_a_test_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert type_in("last_node", "node.next").right is True
    assert practice("last_node").right is None
    assert repr(drill("01")) == repr(drill(1))
    assert list(tmp_path.iterdir()) == []


def test_lessons_exercises_and_primers_share_one_file(student, monkeypatch):
    for folder, name in ("notebooks/primers", "last_node"), ("exercises", "picture_cards"):
        (student / folder).mkdir()
        monkeypatch.chdir(student / folder)
        type_in(name, "1")
    assert [path.relative_to(student).as_posix() for path in student.rglob("*.json")] == [
        "practice.json"
    ]
    assert set(read_record(student / "practice.json").tasks) == {"last_node", "picture_cards"}


def test_two_open_notebooks_do_not_undo_each_other(student):
    first, second = practice("slide_or_swing"), practice("top_to_bottom")
    click(first, 0)
    click(second, 5)
    click(first, 1)
    assert practice("top_to_bottom").right is True
    assert practice("slide_or_swing").bookmark() == ["0", "1"]


def test_work_on_an_earlier_version_of_a_task_is_not_judged_against_the_new_one(student):
    task = find_task("top_to_bottom")
    click(Keeper().task(task), 5)
    assert Keeper().task(replace(task, why="Reworded.")).right is True
    assert Keeper().task(replace(task, code=f"# A new line\n{task.code}")).right is None


@pytest.mark.parametrize("each", course_drills(), ids=lambda each: each.name)
def test_a_drill_comes_back_part_done_and_another_is_another(each, student):
    series = drill(each.name)
    seed = series.seed
    *most, last = clicks_for(each.variant(seed))
    click(series.view, *most)
    series.view._safely(lambda: None)  # in case there was nothing to click first
    again = drill(each.name)
    assert again.seed == seed
    assert again.view.bookmark() == series.view.bookmark()
    held = getattr(series.view, "_held", "")  # half of an answer, which is not kept
    assert click(again.view, *filter(None, [held]), last) is True
    assert drill(each.name).view.right is True
    again.another.click()
    assert again.seed != seed
    assert again.view.right is None
    assert solve(again.view, each.variant(again.seed)) is True


def test_a_lessons_drills_open_at_the_one_that_was_tried_last(student):
    series = drill("01")
    series.menu.value = 2
    solve(series.view, series._drills[2].variant(series.seed))
    assert (drill("01").menu.value, drill("01").view.right) == (2, True)


def test_a_task_leads_to_its_drill(student):
    view = practice("slide_or_swing")
    more = view.widget.children[-1]
    more.children[0].click()
    assert find_drill(find_task("slide_or_swing").drill).title in str(more.children[0].children[0])


def test_an_unknown_drill_or_lesson_is_named():
    name = course_drills()[0].name
    with pytest.raises(ValueError, match=f"try '{name}'"):
        drill(name[:-1])
    with pytest.raises(ValueError, match="lesson 42 has no drills here: try 00, 01, "):
        drill("42")


def test_hints_stay_open_and_a_new_kernel_opens_no_more(student, capsys):
    def new_kernel():
        exercise = Exercise("99_example")
        exercise.written("why", 1, hints=["One.", "Two.", "Three."])

        def hint():
            exercise.hint("why")
            return capsys.readouterr().out.splitlines()[0]

        return hint

    hint = new_kernel()
    assert [hint(), hint()] == ["why: hint 1 of 3", "why: hint 2 of 3"]
    hint = new_kernel()
    assert [hint(), hint()] == ["why: hint 2 of 3", "why: hint 3 of 3"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{"format": 2}', "newer release"),
        (b'{"format": 1, "tasks": {', "damaged"),
        (b"", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": 1, "tasks": {"a": {"at": 3}}, "drills": {}, "hints": {}}', "damaged"),
        (b'{"format": 1, "tasks": {}, "drills": {}, "hints": {"a": "2"}}', "damaged"),
        (b" " * 1_000_001, "larger than the limit"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_is_named_and_left_and_the_task_still_works(
    content, words, student
):
    (student / "practice.json").write_bytes(content)
    assert words in practice("last_node")._screen.problem
    view = type_in("last_node", "node.next")
    assert view.right is True
    assert "practice.json" in view._screen.problem
    assert (student / "practice.json").read_bytes() == content


def test_work_that_has_been_edited_into_nonsense_is_dropped(student):
    click(practice("slide_or_swing"), 0)
    path = student / "practice.json"
    path.write_text(path.read_text().replace('["0"]', '["0", "99"]'))
    assert practice("slide_or_swing").bookmark() == []


def test_a_folder_that_cannot_be_written_is_named(student):
    (student / "practice.json").mkdir()
    assert "not being kept" in type_in("last_node", "node.next")._screen.problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_whole(encoding, student):
    (student / "practice.json").write_text(STORED.read_text(encoding="utf-8"), encoding=encoding)
    view = practice("last_node")
    assert (view.boxes[0].value, view.right, view.missed) == ("node.next", True, True)
    assert "Count again" in said(practice("slide_or_swing"))
    assert json.loads(read_record(student / "practice.json").as_json()) == json.loads(
        STORED.read_bytes()
    )


def test_another_is_never_the_same_question_again(monkeypatch):
    monkeypatch.setattr("course_engine.practice.series.new_seed", iter([0, 0, 7]).__next__)
    series = drill("slide_and_swing")
    series.another.click()
    assert series.seed == 7
