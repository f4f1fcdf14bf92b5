"""The review asks what is most needed, and reads each saved exercise without running it."""

import json
from contextlib import chdir
from random import Random
from unittest.mock import patch

import nbformat
import pytest
from helpers import DATA, Work, copy_course
from practising import click, solve

from cards.practice import practice
from cards.practice.review import at_a_glance, review
from course_engine.practice.drills import course_drills, drills_of, find_drill
from course_engine.practice.task import find_task
from course_engine.publish.run_cells import run_cells
from course_engine.review.glance import Glance
from course_engine.review.progress import State, read_exercise, topics_in
from course_engine.review.session import due_drills
from course_engine.support.practice_record import Entry, PracticeRecord, read_record

LISTS, TRICK, SEARCH = "01_linked_lists", "02_card_trick", "08_black_hole_search"


@pytest.fixture
def folder(student):
    for path in course_lessons():
        (student / "notebooks" / f"{path}.ipynb").touch()
    return copy_course(student, "exercises")


def course_lessons():
    return dict.fromkeys(drill.lesson for drill in course_drills())


def tried(day, missed=False):
    return Entry(f"2027-01-{day:02}T12:00:00+00:00", "", [], right=True, missed=missed)


def due(folder, record, seed=0):
    begun = [topic for topic in topics_in(folder, record) if topic.is_begun]
    return due_drills(begun, record, Random(seed))


def glance(folder):
    record = read_record(folder / "practice.json")
    return " ".join(repr(Glance(topics_in(folder, record))).split())


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """Exercise 01 with two answers right and one half right, run and saved."""
    work, model = Work(LISTS, "exercises"), Work(LISTS)
    for id in "answer-length", "answer-push":
        work.set(id, model[id]["source"])
    half = "def card_at(head, n):\n    return card_at(head.next, n - 1) if n else head.card"
    work.set("answer-card_at", half)
    notebook = nbformat.reads(work.text(), 4)
    for cell in notebook.cells:
        cell.metadata.tags = ["raises-exception"]
    home = tmp_path_factory.mktemp("worked")
    with chdir(home), patch.dict("os.environ") as environment:
        environment.pop("PYTEST_VERSION", None)
        run_cells([("", cell) for cell in notebook.cells], home)
    return nbformat.writes(notebook)


def test_a_new_student_is_told_how_to_begin(folder, capsys):
    assert "nothing to review yet" in repr(review())
    at_a_glance()
    assert "You have not begun yet" in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(20))
def test_a_review_is_ten_minutes_from_each_lesson_that_is_begun(folder, seed):
    record = PracticeRecord(drills={drills_of(name)[0].name: tried(1) for name in (TRICK, SEARCH)})
    record.tasks["last_node"] = tried(1)
    drills = due(folder, record, seed)
    assert {drill.lesson for drill in drills[:3]} == {LISTS, TRICK, SEARCH}
    assert {drill.lesson for drill in drills} == {LISTS, TRICK, SEARCH}
    assert 8.5 <= sum(drill.minutes for drill in drills) <= 11.5
    assert len({drill.name for drill in drills}) == len(drills)


def test_the_missed_come_first_and_then_the_longest_unseen(folder):
    recent, oldest, missed, never, *rest = [drill.name for drill in drills_of(LISTS)]
    entries = {recent: tried(9), oldest: tried(1), missed: tried(8, missed=True)}
    record = PracticeRecord(drills=entries | dict.fromkeys(rest, tried(20)))
    assert [drill.name for drill in due(folder, record)][:4] == [missed, never, oldest, recent]


def test_a_missed_task_brings_its_drill_until_that_is_right(folder):
    name = find_task("top_to_bottom").drill
    record = PracticeRecord(tasks={"top_to_bottom": tried(2, missed=True)})
    assert {due(folder, record, seed)[0].name for seed in range(10)} == {name}
    record.drills[name] = tried(3)
    assert name not in {due(folder, record, seed)[0].name for seed in range(10)}


def answer(rounds, folder):
    done, *questions = read_record(folder / "practice.json").tasks["the review"].work
    name, seed = questions[int(done)].split()
    assert solve(rounds.view, find_drill(name).variant(int(seed))) is True


def test_a_review_goes_on_after_a_restart_and_does_not_count_what_was_skipped(folder):
    click(practice("top_to_bottom"), 2)
    rounds = review()
    assert find_drill(find_task("top_to_bottom").drill).title in repr(rounds).splitlines()[0]
    for _ in range(2):
        answer(rounds, folder)
        rounds.next.click()
    third = repr(rounds)
    rounds = review()
    assert repr(rounds) == third
    assert third.startswith("3 of ")
    answer(rounds, folder)
    while rounds.view:
        rounds.next.click()
    assert "3 of 3 right the first time. You skipped " in rounds._message.value
    assert repr(review()).startswith("1 of ")
    rounds.next.click()
    assert repr(rounds).startswith("1 of ")


def test_a_review_that_was_left_yesterday_is_not_taken_up(folder):
    name = drills_of(LISTS)[0].name
    left = Entry(tried(1).at.replace("2027", "2020"), "", ["1", *[f"{name} 1"] * 2], None, False)
    record = PracticeRecord(tasks={"last_node": tried(1), "the review": left})
    (folder / "practice.json").write_text(record.as_json())
    assert repr(review()).startswith("1 of ")


@pytest.mark.slow
def test_the_points_are_those_of_the_saved_checks(folder, worked):
    (folder / f"exercises/{LISTS}.ipynb").write_text(worked, encoding="utf-8")
    assert "Next, in 01 Linked lists: mend `card_at`." in glance(folder)
    assert "01 Linked lists 0 of 6 0 of 6 3 of 19 0 of 1 Mend `card_at`." in glance(folder)
    assert "02 Card trick 0 of 5 0 of 7 not begun" in glance(folder)


@pytest.mark.slow
def test_an_answer_that_was_edited_after_its_check_has_no_points(folder, worked):
    path = folder / f"exercises/{LISTS}.ipynb"
    path.write_text(worked.replace("def push(", "def  push("), encoding="utf-8")
    assert read_exercise(path).ids(State.UNCHECKED) == ["push"]
    assert "at least 2 of 19 0 of 1 Check `push`." in glance(folder)


def test_a_notebook_that_was_never_run_or_is_from_the_first_release_is_read(folder):
    path = Work(LISTS).save(folder / f"exercises/{LISTS}.ipynb")
    assert "at least 0 of 19 1 of 1 Check `length`, `push`, `card_at` and 5 more" in glance(folder)
    path.write_bytes((DATA / "worked_format_1.ipynb.json").read_bytes())
    assert "length" in read_exercise(path).ids(State.UNCHECKED)


def test_a_damaged_exercise_is_named_and_the_rest_are_shown(folder):
    (folder / f"exercises/{TRICK}.ipynb").write_text("<script>")
    (folder / f"exercises/{LISTS}-Copy1.ipynb").write_text("{")
    mangled = json.loads(Work(LISTS).text())
    mangled["cells"][2]["outputs"] = [{"metadata": {"cards_points": {"push": 3}}}, 7]
    (folder / f"exercises/{LISTS}.ipynb").write_text(json.dumps(mangled))
    assert f"Mend the file. {TRICK}.ipynb: " in glance(folder)
    assert "at least 0 of 19" in glance(folder)
    assert "Copy1" not in glance(folder)


def test_the_next_step_follows_the_student_through_a_lesson(folder):
    click(practice("top_to_bottom"), 5)
    assert "Next, in 01 Linked lists: finish the lesson's practice tasks." in glance(folder)
    topics = topics_in(folder, PracticeRecord())
    record = PracticeRecord(tasks={task.name: tried(1) for task in topics[1].tasks})
    assert "begin the exercises" in repr(Glance(topics_in(folder, record)))
    record.drills[drills_of(SEARCH)[0].name] = tried(2)  # which is only a look ahead
    html = Glance(topics_in(folder, record))._repr_html_()
    assert f'<a href="../exercises/{LISTS}.ipynb">Next, in 01' in html
