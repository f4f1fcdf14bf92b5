"""Overrides and weights, and what goes back to a platform."""

import ast
import io
import json
import shutil
import zipfile
from dataclasses import replace

import nbformat
import pytest
from classes import graded_quickly, read_csv, scoring, written, zipped
from helpers import DATA, Work, in_process

from course_engine.checking.feedback import Status
from course_engine.course import CourseError
from course_engine.gradebook.decide import Decider
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.unplaced import notices_of
from course_engine.grading.grade_work import better_of
from course_engine.platforms.identity import Owner
from course_engine.record.record import Record
from course_engine.record.results import CheckResult, GradingFailure, GradingResult


@pytest.fixture
def out(tmp_path):
    """Stored by format 1. Jo has 21 automatic points and a mark of 2 on design; Team 1 has none."""
    return shutil.copytree(DATA / "results_format_1", tmp_path / "out")


def test_a_mark_whose_work_has_changed_hands_is_reported(out):
    record = Record.open(out)
    record.handins[0] = replace(record.handins[0], owner=Owner.called("somebody else"))
    assert "2 on design counts for nobody" in notices_of(Gradebook(record))[-1][1]
    assert notices_of(Gradebook.open(out)) == []


def test_a_second_try_keeps_the_better_mark_only_where_time_ran_out():
    def result(doubt="", **points):
        feedback = {id: CheckResult(id, n, 2, Status.WRONG, "", []) for id, n in points.items()}
        return GradingResult(
            feedback=feedback, written={}, places={}, doubts=[doubt], retry=["a", "b"]
        )

    both = better_of(result("first", a=0, b=2, c=0), result("second", a=1, b=0, c=1))
    assert both.feedback == result(a=1, b=2, c=0).feedback
    assert "gained points on a." in both.notes[0] and both.doubts == ["first", "second"]
    assert (
        better_of(result(a=1), GradingFailure(failure="no kernel")).feedback == result(a=1).feedback
    )


def test_overrides_and_weights(out):
    in_process("weight", out, "costs", "0")
    in_process("override", out, "jo roy", "design", "1", "--reason", "=Late", "--as", "Ann")
    assert '"by": "Ann"' in (out / "record/marks.jsonl").read_text()
    decider = Decider(Gradebook.open(out))
    decider.reweight("02_card_trick.design", 6)
    jo = decider.book.rows[0]
    assert (jo.total(), jo.maximum(), jo.status) == (23, 27, "ok")
    assert decider.override("Jo Roy", "design", None, "undo")[0].total() == 25
    for refused, cause in [
        (("Joe", "design", 1), "try Jo Roy"),
        (("5", "desing", 1), "try 02"),
        (("5", "design", 99), "from 0 to"),
    ]:
        with pytest.raises(CourseError, match=cause):
            decider.override(*refused, "why")


def exported(out, sheet, *options):
    written(out, {"sheet.csv": sheet.encode("utf-8-sig")})
    arguments = ["--canvas", out / "sheet.csv", "--automatic", *options, "--out", out / "up.csv"]
    said = in_process("export", out, *arguments)
    return [list(row.values()) for row in read_csv(out / "up.csv")], said


def test_a_canvas_sheet_must_say_which_column_and_matches_other_work_by_name(out):
    sheet = 'Student,ID,A (1),B (2)\nPoints Possible,,1,42\n"Roy, Jo",77,,'
    with pytest.raises(CourseError, match=r"--column .*A \(1\); B \(2\)"):
        exported(out, sheet)
    with pytest.raises(CourseError, match="Points Possible is not a number"):
        exported(out, sheet.replace("42", "#REF!"), "--column", "B")
    rows, said = exported(out, sheet, "--column", "B")
    assert rows == [["Roy, Jo", "77", "", "42"]] and "Unmatched: Team 1" in said


def test_an_export_keeps_an_excusal_and_says_what_it_replaced(out):
    sheet = 'Student,ID,A (1)\nPoints Possible,,42\n"Roy, Jo",77,{}'
    assert exported(out, sheet.format("EX"))[0] == []
    assert "had 7.00, and now has 42" in exported(out, sheet.format("7.00"))[1]


def test_gradescope_gets_a_test_for_each_marked_question_as_text(out):
    in_process("override", out, "Jo Roy", "design", "2", "--reason", "- one\n- <two>")
    in_process("export", out, "--gradescope", "--out", out / "g")
    results = json.loads(next(out.glob("g/Jo*/results.json")).read_text())
    tests = {test["name"]: test for test in results["tests"]}
    assert sum(test["score"] for test in tests.values()) == 23 and "costs" in results["output"]
    assert tests["design"]["output"] == "- one\n- <two>"
    assert {each["output_format"] for each in [results, *tests.values()]} == {"text"}


def feedback_zip(folder):
    said = in_process("export", folder / "out", "--feedback", "--out", folder / "back.zip")
    with zipfile.ZipFile(folder / "back.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, said


def test_feedback_for_canvas_opens_under_the_name_of_what_was_handed_in(tmp_path):
    files = {
        "al_LATE_1_11_a.ipynb": scoring(5, "<script>$x$\n\nb"),
        "bo_2_12_a.zip": zipped({"a.ipynb": scoring(6)}),
        "cy_3_13_a.pdf": "%PDF-1.7",
        "di_4_14_a.txt": scoring(7),
        "ed_5_text.html": "<p>Sorry</p>",
    }
    graded_quickly(tmp_path, files)
    back, said = feedback_zip(tmp_path)
    assert list(back) == list(files)[:4] and "Left out: ed" in said
    assert "no total yet for 3 students" in said
    notebook, inner, pdf, text = back.values()
    nbformat.validate(nbformat.reads(notebook.decode(), 4))
    assert b"5 of 19" in notebook and b"&lt;script&gt;$x$" in notebook
    assert b"6 of 19" in zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html")
    assert pdf.startswith(b"%PDF") and b"deal_two: 1 of 3" in text
    with pytest.raises(CourseError, match="choose another name"):
        in_process("export", tmp_path / "out", "--feedback", "--out", tmp_path / "download.zip")


def test_feedback_for_moodle_goes_in_each_folder_but_the_default_groups(tmp_path):
    names = "Al Wu_4_assignsubmission_file_a.ipynb", "Lab_7_assignsubmission_file_/a.ipynb"
    files = dict.fromkeys([*names, "Default group_assignsubmission_file/a.ipynb"], scoring(5))
    graded_quickly(tmp_path, files)
    back, said = feedback_zip(tmp_path)
    assert list(back) == [f"{n}_assignsubmission_file/feedback.html" for n in ("Al Wu_4", "Lab_7")]
    assert "Left out: Default group" in said


def test_feedback_goes_back_from_a_folder_of_the_first_release(tmp_path):
    shutil.copytree(DATA / "class_format_1/results", tmp_path / "out")
    in_process(
        "export", tmp_path / "out", "--feedback", "--notebook", "01", "--out", tmp_path / "a.zip"
    )
    assert "leeann_LATE_11_101_hw-1.ipynb" in zipfile.ZipFile(tmp_path / "a.zip").namelist()


def test_each_students_code_is_python_and_a_pairs_is_written_once(tmp_path):
    files = {
        "Al.ipynb": Work().add("%time timed = 1\ndef asked(): pass\nasked?").add("def (:"),
        "Bo.ipynb": scoring(1, partners="Cy"),
    }
    graded_quickly(tmp_path, files, roster="name\nAl\nBo\nCy\nDi")
    written(tmp_path, {"code/submissions/gone-01234567.py": "", "code/submissions/mine.py": ""})
    in_process("export", tmp_path / "out", "--code", "--out", tmp_path / "code")
    code = {path.stem[:2]: path.read_text("utf-8") for path in tmp_path.glob("code/*/*.py")}
    assert sorted(code) == ["01", "Al", "Bo", "mi"] and all(map(ast.parse, code.values()))
    assert "return turned" in code["Al"] and "return turned" not in code["01"]
    assert "\ntimed = 1\ndef asked(): pass\n" in code["Al"]
    assert "def reverse(head):" in code["01"] and "check(" not in code["Al"]
