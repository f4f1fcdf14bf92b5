"""Files that earlier releases wrote, kept in tests/data exactly as they wrote them."""

import json
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from classes import LISTS, Results, read_csv
from helpers import DATA, NAMES, in_process, run_cards

from cards import blackhole
from cards.blackhole import files as black_hole_files
from cards.card import hand
from cards.yukon import files as yukon_files
from cards.yukon import make_board, make_move
from course_engine.checking.exercise import exercise_called
from course_engine.course import find_course
from course_engine.notebook.reading import read_notebook
from course_engine.publish.update import update_copies

CLASS, WEEKS = DATA / "class_format_1", DATA / "class_format_2"


@pytest.fixture
def term(tmp_path):
    """Five students, with pictures, marks, overrides, weights, late work and unreadable files."""
    return shutil.copytree(CLASS, tmp_path / "class")


def words_in(page):
    """The words on a page, apart from the course's title."""
    body = BeautifulSoup(page.read_bytes(), "html.parser").body
    for header in body("header"):
        header.decompose()
    return re.findall(r"\w+", body.get_text(" "))


def reports(folder):
    """The marks, and the words on each student's page."""
    pages = {path.name: words_in(path) for path in folder.glob("feedback/*")}
    unreadable = pages.pop("wubo-d2f1597b.html")  # whose heading now names the exercise
    return rows_in(folder), pages, unreadable[-20:]


def rows_in(folder):
    """An unreadable file's row now says which exercise it was for."""
    rows = read_csv(folder / "grades.csv")
    return [row | {"notebook": ""} if row["status"] == "unreadable" else row for row in rows]


def test_every_report_is_made_again_from_the_record_alone(term):
    shutil.rmtree(term / "results/feedback")
    for name in "grades.csv", "class.html":
        (term / "results" / name).unlink()
    assert run_cards("weight", "results", "length", "2", cwd=term).returncode == 0
    assert reports(term / "results") == reports(CLASS / "results")
    assert b"data:image/svg+xml" in next(term.glob("results/feedback/leeann*")).read_bytes()
    overview = (term / "results/class.html").read_text(encoding="utf-8")
    assert "Not attempted: 3" in overview and "Overridden: 1" in overview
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
    new, old = (rows_in(folder / "results") for folder in (term, CLASS))
    version = (
        r"This was worked on an earlier version of the exercise, \w+\. The present one is \w+\."
    )
    assert re.search(version, new[2]["notes"])
    for row in new:
        row["notes"] = " ".join(re.sub(version, "", row["notes"]).split())
    assert "`sys.modules`" in old[0]["notes"]  # which is only named there, so it is plain code
    assert new == [old[0] | {"status": "to mark", "notes": ""}, *old[1:]]
    assert json.loads((term / "results/record/class.json").read_bytes())["format"] == 3


@pytest.fixture
def weeks(tmp_path):
    """Format 2: two weeks, a roster, a policy, a team, rubric marks, and carried work."""
    results = Results(shutil.copytree(WEEKS, tmp_path / "weeks"))
    results.out = results.folder / "results"
    return results


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_folder_of_format_2_opens_with_the_same_marks_and_uploads(weeks):
    for name in "grades.csv", "class.html":
        (weeks.out / name).unlink()
    assert "moves" not in weeks.cards("report", "--policy", weeks.folder / "policy.toml")
    for new, old in zip(rows_in(weeks.out), rows_in(WEEKS / "results"), strict=True):
        assert new | {"notes": "", "status": ""} == old | {"notes": "", "status": ""}
    sheet = (WEEKS / "gradebook.csv").read_text("utf-8")
    for number, title in ("01", "Lists"), ("02", "Trick"):
        weeks.upload("--column", title, "--individually", sheet=sheet, exercise=number)
        assert read_csv(weeks.folder / "up.csv") == read_csv(WEEKS / f"upload{number}.csv")
    page = " ".join(words_in(next(weeks.out.glob("feedback/Ada*"))))
    assert "Earned 0 5 points Sets one decision" in page and "Missed 1 point Says how" in page
    journals = [
        (folder / "record/marks.jsonl").read_bytes() for folder in (weeks.out, WEEKS / "results")
    ]
    assert journals[0].startswith(journals[1])


def test_the_marks_of_both_formats_count_as_returned(weeks, term):
    edit(weeks.folder / "policy.toml", "percent_a_day = 10", "percent_a_day = 20")
    said = weeks.cards("report", "--policy", weeks.folder / "policy.toml")
    assert "Bo Fenwick, 01_linked_lists: The returned mark moves from 13.2 of 19 to 9.4" in said
    assert weeks.column("held")["Bo Fenwick"] == "fall"
    assert "from 5.5 of 20 to 3.5 of 18" in in_process("weight", term / "results", "length", "0")


def test_a_mark_that_todays_rules_would_not_give_is_listed_and_not_lost(weeks):
    edit(weeks.out / "record/class.json", '"group": "Kites"', '"group": "NA"')
    edit(weeks.out / "record/class.json", '"student": "kites"', '"student": "oduyacy"')
    edit(
        weeks.out / "grades.csv",
        "Ada Quill,01_linked_lists,16,16,3,3,22,",
        "Ada Quill,01_linked_lists,16,16,3,3,23,",
    )
    said = weeks.cards("report", "--notebook", "01")
    assert "from 23 of 19 to 22 of 19" in said and "from 13.5 of 19 to no mark" in said
    assert [row[LISTS] for row in read_csv(weeks.out / "term.csv")][:4] == [
        "23",
        "13.2",
        "14.5",
        "13.5",
    ]


def test_a_file_that_an_earlier_release_passed_over_is_pointed_out(weeks):
    """As if Ed's graded notebook had been the untouched exercise, beside his answers."""
    path = weeks.out / "record/class.json"
    record = json.loads(path.read_bytes())
    graded = record["handins"][-1]
    unread = {
        "work": "e6dfda71585717790a2c",
        "file": "answers.ipynb",
        "source": graded["source"] + "2",
    }
    record["handins"][-1:] = [graded | unread, graded | {"untouched": True}]
    path.write_text(json.dumps(record))
    said = weeks.cards("report", "--notebook", "01")
    assert "Ed Marsh, 02_card_trick: The returned automatic mark moves from 15 of 18" in said
    assert "--notebook 02_card_trick" in said


def test_copies_that_were_migrated_apart_merge_and_a_change_is_listed(weeks, tmp_path):
    laptop = shutil.copytree(weeks.out, tmp_path / "laptop")
    in_process("override", laptop, "Ada Quill", "reverse", "1", "--reason", "Copied")
    said = weeks.cards("merge", laptop)
    assert "1 new decision." in said and "from 22 of 19 to 20 of 19" in said


@pytest.mark.slow
def test_regrading_a_week_of_format_2_moves_no_mark_and_runs_no_other(weeks):
    others = {p: p.read_bytes() for p in weeks.out.glob("record/results/*")}
    result = run_cards(
        "grade", "week2.zip", "--notebook", "02", "--out", "results", cwd=weeks.folder
    )
    assert result.returncode == 0 and "moves" not in result.stdout, result.stderr
    assert sum(path.read_bytes() != data for path, data in others.items()) == 3
    totals = [[row["total"] for row in rows_in(out)] for out in (weeks.out, WEEKS / "results")]
    assert totals[0] == totals[1]


def test_a_weekly_working_copy_takes_todays_master_and_keeps_what_was_typed(tmp_path):
    home = shutil.copytree(DATA / "working_copy_format_1", tmp_path / "course")
    in_process("release", "--through", "01", "--out", tmp_path / "week.zip")
    shutil.unpack_archive(tmp_path / "week.zip", tmp_path)
    shutil.copytree(tmp_path / "cards-course/masters", home / "masters")
    path = home / f"exercises/{LISTS}.ipynb"
    before = {cell.id: cell.source for cell in read_notebook(path).cells}
    assert not any(outcome.failed for outcome in update_copies(find_course(home), home))
    after = {cell.id: cell.source for cell in read_notebook(path).cells}
    typed = [
        id
        for id in before
        if id in ("answer-length", "answer-last_card") or "Ask about" in before[id]
    ]
    assert len(typed) == 3 and all(after[id] == before[id] for id in typed)
    assert "Say clearly" in "".join(before.values()) and "Say clearly" not in "".join(
        after.values()
    )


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
