import json
import shutil
from dataclasses import replace
from unittest.mock import Mock

import pytest
from classes import read_csv, written
from helpers import DATA, run_cards

from cards.course import CourseError
from cards.grading._book import exports
from cards.grading._book.class_run import _better
from cards.grading._book.gradebook import Gradebook
from cards.grading._book.record import Record
from cards.grading._intake.handin import Owner
from cards.grading.marking import Marking


def test_a_mark_whose_work_has_changed_hands_is_reported(out):
    record = Record.open(out)
    record.handins[0] = replace(record.handins[0], owner=Owner.called("somebody else"))
    assert "2 on design counts for nobody" in Gradebook(record).strays()[0]
    assert book_of(out).strays() == []


def test_a_second_try_keeps_the_better_mark_on_each_question():
    def result(**points):
        return {"feedback": {id: {"points": n} for id, n in points.items()}, "notes": []}

    both = _better(result(a=0, b=2), result(a=1, b=0))
    assert (
        both["feedback"] == result(a=1, b=2)["feedback"]
        and "gained points on a" in both["notes"][0]
    )
    assert _better(result(a=1), {"failure": "no kernel"})["feedback"] == result(a=1)["feedback"]


@pytest.fixture
def out(tmp_path):
    """Stored by format 1. Jo has 21 automatic points and a mark of 2 on design; Team 1 has none."""
    return shutil.copytree(DATA / "results_format_1", tmp_path / "out")


def book_of(out):
    return Gradebook(Record.open(out))


def test_an_unmarked_answer_is_blank_until_it_is_marked(out, monkeypatch):
    monkeypatch.setattr("cards.grading.marking.time", Mock(monotonic=lambda: 9.0))
    marking = Marking(out)
    assert [row.points() for row in book_of(out).rows] == [None, None]
    assert "Team 1" in marking._answer.value and "Rubric" in marking._rubric.value
    marking._zero_blanks()
    marking._question.index = 1
    assert "&lt;b&gt;" in marking._answer.value
    marking._comment.value, marking._half.value = "Count the <i>columns", True
    marking._points.children[1].click()
    marking._points.children[1].click()  # a double click marks one student
    assert book_of(out).rows[1].points() is None
    marking._given_at = 0
    marking._points.children[0].click()
    assert [row["total"] for row in read_csv(out / "grades.csv")] == ["24.5", "0"]
    assert "Count the &lt;i&gt;columns" in next(out.glob("feedback/Jo*")).read_text("utf-8")


def test_overrides_and_weights_and_a_line_cut_short_by_a_crash(out):
    with (out / "record/marks.jsonl").open("a") as journal:
        journal.write('{"kind": "ma')
    assert run_cards("weight", out, "costs", "0").returncode == 0
    assert run_cards("override", out, "jo roy", "design", "1", "--reason", "=Late").returncode == 0
    book = book_of(out)
    most = next(q["points"] for q in book.questions("02_card_trick") if q["id"] == "design")
    book.reweight("02_card_trick.design", 2 * most)
    assert (book.rows[0].points(), book.rows[0].out_of(), book.rows[0].status) == (
        23,
        21 + 2 * most,
        "ok",
    )
    assert book.override("Jo Roy", "design", None, "undo").points() == 25
    for refused, cause in [
        (("Joe", "design", 1), "try Jo Roy"),
        (("5", "desing", 1), "try 02"),
        (("5", "design", 99), "from 0 to"),
    ]:
        with pytest.raises(CourseError, match=cause):
            book.override(*refused, "why")


def exported(out, reader, text, **options):
    written(out, {"sheet.csv": text.encode("utf-8-sig")})
    sheet = reader(out / "sheet.csv", options.get("column"))
    said = "\n".join(
        exports.fill(sheet, book_of(out).rows, options.get("automatic", True), out / "up.csv")
    )
    return [list(row.values()) for row in read_csv(out / "up.csv")], said


@pytest.mark.parametrize(
    ("header", "word", "top"),
    [
        ("Identifier;Full name;Status;Group;Grade;Maximum Grade;Feedback", "Participant ", "10.50"),
        (
            "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Kommentar",
            "Teilnehmer/in",
            "10,50",
        ),
    ],
)
def test_a_moodle_worksheet_in_any_language_with_a_team(out, header, word, top):
    people = [
        (5, "Jo Roy", ""),
        (9, "Not In The Team", ""),
        (3, "Al", "Team 1"),
        (4, "Bo", "Team 1"),
    ]
    lines = [f"{word}{id};{name};x;{group};;{top};" for id, name, group in people]
    rows, said = exported(out, exports.moodle_sheet, "\n".join([header, *lines]))
    assert [row[4] for row in rows] == [top[:-1], "", "0", "0"] and "Unmatched" not in said
    rows, said = exported(out, exports.moodle_sheet, "\n".join([header, *lines]), automatic=False)
    assert [row[4] for row in rows] == [""] * 4 and "Jo Roy (to mark)" in said


def test_a_canvas_sheet_must_say_which_column_and_matches_other_work_by_name(out):
    sheet = 'Student,ID,A (1),B (2)\nPoints Possible,,1,42\n"Roy, Jo",77,,'
    with pytest.raises(CourseError, match=r"--column .*A \(1\); B \(2\)"):
        exported(out, exports.canvas_sheet, sheet)
    with pytest.raises(CourseError, match="Points Possible is not a number"):
        exported(out, exports.canvas_sheet, sheet.replace("42", "#REF!"), column="B")
    rows, said = exported(out, exports.canvas_sheet, sheet, column="B")
    assert rows[1] == ["Roy, Jo", "77", "", "42"] and "Unmatched: Team 1" in said


def test_an_export_keeps_an_excusal_and_says_what_it_replaced(out):
    sheet = 'Student,ID,A (1)\nPoints Possible,,42\n"Roy, Jo",77,{}'
    assert exported(out, exports.canvas_sheet, sheet.format("EX"))[0][1][2] == "EX"
    assert (
        "had 7.00, and now has 42" in exported(out, exports.canvas_sheet, sheet.format("7.00"))[1]
    )


def test_gradescope_gets_a_test_for_each_marked_question(out):
    assert run_cards("export", out, "--gradescope", "--out", out / "g").returncode == 0
    results = json.loads(next(out.glob("g/Jo*/results.json")).read_text())
    assert sum(test["score"] for test in results["tests"]) == 23 and "costs" in results["output"]
    assert set(results["tests"][0]) == {
        "name",
        "score",
        "max_score",
        "status",
        "output",
        "visibility",
    }
