"""Marks that are given at a checkoff: how they count, merge, change and last."""

import shutil
import zipfile

import pytest
from checkoffs import Desk
from classes import LISTS, TRICK, scoring
from helpers import DATA, in_process

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.policy import read_policy
from course_engine.record.folder import Damaged

POLICY = "[01.checkoff]\npoints = 5\nmissing = 0\n"
SHEET = '[01.sheets.checkoff]\nfile = "lab.csv"\npoints = 5\nmissing = 0\n'
ROSTER = "Name,ID,Group\nal,1,\nbo,2,Kites\ncy,3,Kites\ndi,4,\n"
GRADEBOOK = (
    "Student,ID,Section,Work (7)\nPoints Possible,,,24\nal,1,A,\nbo,2,A,\ncy,3,A,\ndi,4,A,\n"
)


def graded(results, **settings):
    """Al has 10 automatic points and Bo 8, out of 19. The written question counts for nothing."""
    results.grade(results.canvas(al=scoring(10), bo=scoring(8)), **settings)
    book = Gradebook.open(results.out)
    written = [question for question in book.questions(LISTS) if question.written]
    for question in written:
        results.cards("weight", question.id, 0)
    results.cards("weight", "length", 19 - book.rows[0].out_of(False) + points_of(book, "length"))
    return Desk(results.out)


def points_of(book, id):
    return next(question.points for question in book.questions(LISTS) if question.id == id)


def change_policy(results, text):
    (results.folder / "policy.toml").write_text(text)
    return results.cards("report", "--policy", results.folder / "policy.toml")


def gains(results):
    """What each total has beyond the automatic points."""
    auto = results.column()
    totals = results.column("total").items()
    return {
        name: total and round(float(total) - float(auto[name] or 0), 2) for name, total in totals
    }


def upload(results, *options):
    marks = results.upload(*options, sheet=GRADEBOOK)
    return {name: mark for name, mark in marks.items() if name != "Points Possible"}


def test_a_mark_is_in_the_grades_the_feedback_the_term_and_the_upload(results):
    desk = graded(results, policy=POLICY, roster=ROSTER)
    reply = desk.save("bo", points="3,5", comment="Clear <b>enough</b>.")
    desk.save("di", points="2")
    assert reply["saved"].startswith("Saved: 3.5, by Ann, 20") and reply["outOf"] == "of 5"
    assert results.column("checkoff") == {"al": "0", "bo": "3.5", "cy": "0", "di": "2"}
    assert results.column("checkoff_by") == {"al": "", "bo": "Ann", "cy": "", "di": "Ann"}
    assert gains(results) == {"al": 0, "bo": 3.5, "cy": 0, "di": 2}
    assert set(results.column("max").values()) == {"24"}
    assert "checkoff, out of 5" in results.page("bo") and "+3.5" in results.page("bo")
    assert "Clear &lt;b&gt;enough" in results.page("bo") and "Clear" not in results.page("cy")
    assert "\ndi,4,2,2,24," in (results.out / "term.csv").read_text()
    assert upload(results) == results.column("total")


@pytest.mark.parametrize("cys", [{"points": "1"}, {"points": "4", "comment": "Other words."}])
def test_a_file_for_a_whole_team_has_no_members_own_mark_or_comment(results, cys):
    desk = graded(results, policy=POLICY, roster=ROSTER)
    for name in "al", "bo":
        desk.save(name, points="4", comment="Walrus.")
    desk.save("cy", **cys)
    results.cards("export", "--feedback", "--out", results.folder / "back.zip")
    with zipfile.ZipFile(results.folder / "back.zip") as back:
        alone, shared = (back.read(name).decode() for name in sorted(back.namelist()))
    assert "Walrus" in alone and "checkoff, out of 5" in alone
    assert "Walrus" not in shared and "Other words" not in shared
    assert "checkoff, out of 5" not in shared


def test_without_missing_a_total_waits_and_a_withdrawn_mark_waits_again(results):
    desk = graded(results, policy="[01.checkoff]\npoints = 5")
    desk.save("al", points="0", comment="Come back.")
    assert gains(results) == {"al": 0, "bo": ""}
    reply = desk.save("al", points="")
    assert gains(results) == {"al": "", "bo": ""}
    assert "Ann withdrew it" in reply["saved"] and reply["comment"] == "Come back."
    assert "0 of 2 done" in desk.list()


@pytest.mark.parametrize("points", ["5.5", "-1", "nan", "four", "1e999"])
def test_an_impossible_mark_is_refused_and_nothing_is_saved(results, points):
    desk = graded(results, policy=POLICY)
    assert points in desk.save("al", points=points, comment="So.")["error"]
    assert (desk.show("al")["points"], desk.show("al")["comment"]) == ("", "")


def test_with_no_policy_a_mark_is_kept_and_not_counted_and_everyone_is_told(results):
    desk = graded(results)
    advice = f"[{LISTS}.checkoff]"
    assert advice in desk.list() and advice in desk.show("al")["notices"]
    desk.save("al", points="4", comment="Private as yet.")
    desk.save("bo", points="7")
    assert gains(results) == {"al": 0, "bo": 0} and "Private" not in results.page("al")
    assert advice in (results.out / "class.html").read_text("utf-8")
    results.upload()
    assert advice in results.said and "--policy policy.toml" in results.said

    said = change_policy(results, POLICY)
    assert advice not in said and "mark is 7, but the policy has it out of 5" in said
    assert gains(results) == {"al": 4, "bo": ""} and results.column("held")["bo"] == "checkoff"
    assert "bo" in upload(results, "--automatic")
    desk.save("bo", points="5")
    assert gains(results) == {"al": 4, "bo": 5} and results.column("held")["bo"] == ""


def test_a_mark_out_of_other_points_is_held_until_it_is_confirmed(results):
    desk = graded(results, policy=POLICY)
    desk.save("al", points="4")
    desk.save("bo", points="4")
    assert "is 4 of 5, but the policy now has it out of 10" in change_policy(
        results, POLICY.replace("5", "10")
    )
    assert upload(results) == {}
    desk.save("al", points="8")
    results.cards("accept", "--all", "--kind", "checkoff")
    assert gains(results) == {"al": 8, "bo": 4} and len(upload(results)) == 2


def test_a_sheet_called_checkoff_goes_on_working_and_nothing_counts_twice(results):
    (results.folder / "lab.csv").write_text("Name,checkoff\nal,4\n")
    desk = graded(results, policy=SHEET)
    assert "Done, on the sheet" in desk.list()
    desk.save("al", points="4")
    desk.save("bo", points="3")
    assert gains(results) == {"al": 4, "bo": 0}

    change_policy(results, SHEET + POLICY)
    assert gains(results) == {"al": 4, "bo": 3} and set(results.column("max").values()) == {"24"}
    assert "sheet checkoff has another" in desk.save("al", points="2")["notices"]
    assert list(upload(results)) == ["bo"]
    desk.save("al", points="")
    assert gains(results) == {"al": 4, "bo": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[01.checkoff]\nmissing = 0", "01.checkoff.points is a number"),
        ("[01.checkoff]\npoints = 5\nmissing = 6", "missing is a number from 0 to 5"),
        ('[01.checkoff]\npoints = 5\nfile = "lab.csv"', "file is not a setting"),
        ("[01]\ncheckoff = 5", "is a table"),
        (SHEET + "[01.checkoff]\npoints = 4\nmissing = 0", "give both the same points"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, text, cause):
    (tmp_path / "lab.csv").write_text("Name,checkoff\nal,4\n")
    (tmp_path / "policy.toml").write_text(text)
    with pytest.raises(CourseError, match=cause):
        read_policy(tmp_path / "policy.toml", [LISTS])


def test_an_autograder_leaves_the_checkoff_out(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDS_AUTOGRADER", "1")
    (tmp_path / "policy.toml").write_text(POLICY)
    assert not read_policy(tmp_path / "policy.toml", [LISTS]).rules(LISTS).sheets


def test_laptops_merge_in_any_order_and_a_disagreement_holds_the_row(results):
    graded(results, policy=POLICY, roster=ROSTER)
    copies = {name: shutil.copytree(results.out, results.folder / name) for name in ("a", "b", "c")}
    ann, ben = Desk(copies["a"], "Ann"), Desk(copies["b"], "Ben")
    ann.save("al", points="4", comment="From Ann.")
    ben.save("al", points="2")
    ann.save("bo", points="5")
    ben.save("bo", comment="Only a note.")
    ann.save("cy", points="1")
    ben.save("cy", points="1")

    said = results.cards("merge", copies["a"], copies["b"])
    in_process("merge", copies["c"], copies["b"], copies["a"], copies["b"])
    assert "Ann says 4" in said and "Ben says 2" in said and "1 disagreement." in said
    assert (copies["c"] / "grades.csv").read_text().replace(str(copies["c"]), str(results.out)) == (
        results.out / "grades.csv"
    ).read_text()
    assert gains(results) == {"al": "", "bo": 5, "cy": 1, "di": ""}
    assert "al" not in upload(results)

    desk = Desk(results.out, "Cat")
    assert "Markers disagree" in desk.list() and "Ben says 2" in desk.show("al")["notices"]
    desk.save("al", points="3")
    assert "0 disagreements" in results.cards("merge", copies["a"], copies["b"])
    assert gains(results)["al"] == 3


def test_a_page_that_has_not_seen_a_mark_does_not_replace_it(results):
    desk = graded(results, policy=POLICY)
    Desk(results.out, "Ben").save("al", points="2")
    assert "Ben says 2" in desk.save("al", points="4", seen=[])["notices"]


def test_a_mark_outlasts_a_resubmission_a_regrade_and_a_first_roster(results):
    desk = graded(results, policy=POLICY)
    desk.save("al", points="4", comment="Good.")
    results.grade(results.canvas(al=scoring(12)), name="again.zip")
    results.grade({}, "--notebook", "01", "--seed", 7)
    (results.folder / "roster.csv").write_text(ROSTER)
    results.cards("report", "--roster", results.folder / "roster.csv")
    assert gains(results)["al"] == 4 and results.column("status")["al"] == "ok"
    assert desk.show("al")["comment"] == "Good."
    desk.save("al", points="5")
    assert gains(results)["al"] == 5 and Desk(results.out).show("al")["points"] == "5"


def test_a_mark_whose_student_has_gone_is_reported(results):
    graded(results, policy=POLICY, roster=ROSTER).save("di", points="2")
    (results.folder / "roster.csv").write_text(ROSTER.replace("di,4,\n", ""))
    said = results.cards("report", "--roster", results.folder / "roster.csv", "--notebook", "01")
    assert "di has 2 for the checkoff" in said and "counts for nobody" in said


@pytest.mark.parametrize(("name", "points"), [("al", "1"), ("al", ""), ("di", ""), ("di", "0")])
def test_a_returned_mark_that_a_person_lowers_is_announced_and_not_held(results, name, points):
    desk = graded(results, policy=POLICY, roster=ROSTER)
    desk.save(name, points="4")
    upload(results)
    assert "The returned mark moves" in desk.save(name, points=points)["notices"]
    said = results.cards("report")
    assert f"{name}: The returned mark moves" in said and not results.column("held")[name]
    assert name == "di" or f"the checkoff went from 4 to {points or 0} (marked by Ann)" in said


def test_a_returned_mark_that_falls_in_any_other_way_is_held(results):
    desk = graded(results)
    desk.save("al", points="1")
    upload(results)
    change_policy(results, POLICY)
    assert results.column("held") == {"al": "fall", "bo": "fall"}
    results.cards("accept", "--all")
    upload(results)

    desk.save("al", points="2")
    results.grade(results.canvas(al=scoring(3)), name="again.zip")
    assert results.column("held")["al"] == "fall"


def test_an_exercise_that_is_not_graded_yet_takes_marks(results):
    graded(results, policy="[02.checkoff]\npoints = 5\nmissing = 0")
    desk = Desk(results.out, notebook="02")
    assert "handed in nothing" in desk.questions("al")
    desk.save("bo", points="0")
    desk.save("al", points="4")
    assert "2 of 2 done" in desk.list() and results.column("total", TRICK) == {"al": "4"}
    results.grade(results.canvas(al=scoring(3, name=TRICK)), name="second.zip")
    assert results.column("checkoff", TRICK) == {"al": "4"}
    with pytest.raises(CourseError, match="say with --notebook"):
        Desk(results.out, notebook=None)


def test_the_loss_of_both_journals_is_noticed(results):
    results.grade(results.canvas(al=scoring(10)), policy=POLICY)
    Desk(results.out).save("al", points="4")
    for path in results.out.glob("record/**/marks.jsonl"):
        path.unlink()
    with pytest.raises(Damaged):
        Gradebook.open(results.out)


@pytest.mark.parametrize("name", ["results_format_1", "class_format_2/results"])
def test_a_folder_of_an_earlier_format_takes_marks(tmp_path, name):
    folder = shutil.copytree(DATA / name, tmp_path / "out")
    row = next(row for row in Gradebook.open(folder).rows if row.result)
    desk = Desk(folder, notebook=row.exercise)
    assert "error" not in desk.show(row.student)
    desk.save(row.student, points="3")
    assert Desk(folder, notebook=row.exercise).show(row.student)["points"] == "3"
