"""Files that the first release wrote, kept in tests/data exactly as it wrote them."""

import json
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from classes import read_csv
from helpers import DATA, NAMES, run_cards

from cards import blackhole
from cards.blackhole import files as black_hole_files
from cards.card import hand
from cards.checks._kit.exercise import exercise_called
from cards.yukon import files as yukon_files
from cards.yukon import make_board, make_move

CLASS = DATA / "class_format_1"


@pytest.fixture
def term(tmp_path):
    """Five students, with pictures, marks, overrides, weights, late work and unreadable files."""
    return shutil.copytree(CLASS, tmp_path / "class")


def words_in(page):
    text = BeautifulSoup(page.read_bytes(), "html.parser").body.get_text(" ")
    return re.findall(r"\w+", text)


def reports(folder):
    """The marks, and the words on each student's page."""
    pages = {path.name: words_in(path) for path in folder.glob("feedback/*")}
    return (folder / "grades.csv").read_bytes(), pages


def test_every_report_is_made_again_from_the_record_alone(term):
    shutil.rmtree(term / "results/feedback")
    for name in "grades.csv", "class.html":
        (term / "results" / name).unlink()
    assert run_cards("weight", "results", "length", "2", cwd=term).returncode == 0
    assert reports(term / "results") == reports(CLASS / "results")
    assert b"data:image/svg+xml" in next(term.glob("results/feedback/leeann*")).read_bytes()
    overview = (term / "results/class.html").read_text(encoding="utf-8")
    assert "Not attempted: 3" in overview and "The cards are not linked" in overview
    journals = [(folder / "results/record/marks.jsonl").read_bytes() for folder in (term, CLASS)]
    assert journals[0].startswith(journals[1])


def test_the_stored_marks_fill_the_same_sheet(term):
    options = ["--canvas", "gradebook.csv", "--notebook", "01", "--out", "again.csv"]
    assert run_cards("export", "results", *options, cwd=term).returncode == 0
    new, old = (
        {row["ID"]: row["Lists (7)"] for row in read_csv(path) if row["ID"] and row["Lists (7)"]}
        for path in (term / "again.csv", CLASS / "upload.csv")
    )
    assert new == old == {"11": "12.1", "12": "6.6"}


@pytest.mark.slow
def test_grading_the_class_again_gives_the_same_marks_and_keeps_what_people_decided(term):
    result = run_cards("grade", "submissions.zip", "--out", "results", cwd=term)
    assert result.returncode == 0, result.stderr
    new, old = (read_csv(folder / "results/grades.csv") for folder in (term, CLASS))
    version = (
        r"This was worked on an earlier version of the exercise, \w+\. The present one is \w+\."
    )
    assert re.search(version, new[2]["notes"])
    for row in new:
        row["notes"] = " ".join(re.sub(version, "", row["notes"]).split())
    assert new == old
    assert json.loads((term / "results/record/class.json").read_bytes())["format"] == 2


def test_a_small_game_of_yukon():
    start, moves = yukon_files.load_game(DATA / "yukon_small_game_format_1.txt")
    assert start == make_board("<2S> KH | - | 3S", "AS")
    assert moves == [make_move("KH 2")]


def test_a_game_of_black_hole_that_was_saved_from_the_middle():
    positions = black_hole_files.load_game(DATA / "black_hole_under_way_format_1.txt")
    assert [sum(map(len, each.stacks)) for each in positions] == [11, 10, 9, 8]
    assert [each.hole for each in positions[1:]] == hand("QS JS TD")
    assert blackhole.solve(positions[-1]).status == "solved"


@pytest.mark.slow
def test_work_and_question_ids_from_the_first_release_still_hold():
    released = json.loads((DATA / "question_ids.json").read_text())
    assert set(released) <= set(NAMES)
    assert all(set(ids) <= set(exercise_called(name).questions) for name, ids in released.items())
    for name, points in json.loads((DATA / "question_points.json").read_text()).items():
        assert {id: exercise_called(name).questions[id].points for id in points} == points
    assert "1 of 19 automatic" in run_cards("check", DATA / "worked_format_1.ipynb.json").stdout
