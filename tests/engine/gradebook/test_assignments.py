"""A download is for one assignment, and grading it runs and changes no other."""

import json
from unittest.mock import patch

import classes
import pytest
from classes import LISTS, PROOF, TRICK, Results, no_kernels, read_csv, scoring, written, zipped
from helpers import Work, in_process
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.yukon._program import YUKON
from course_engine.course import CourseError
from course_engine.notebook.handout_lines import line_marks
from course_engine.record.results import GradingFailure

POLICY = '[late]\npercent_a_day = 10\n[01]\ndue = "2026-09-16"\n[02]\ndue = "2026-09-23"\n'
PROJECT = "07b_yukon_project"


def trick(points):
    return scoring(points, name=TRICK)


def other_checks(version="edited"):
    return patch("course_engine.grading.handouts.check_version", lambda *_: version)


def test_an_old_draft_is_the_wrong_exercise_until_it_is_accepted_as_late_work(results):
    results.grade(results.canvas(al=scoring(19), bo=scoring(8)), policy=POLICY)
    assert results.upload("--automatic") == {"al": "19", "bo": "8"}
    week_1 = read_csv(results.out / "grades.csv")
    said = results.grade(results.canvas(al=scoring(11), bo=trick(5), cy=trick(6)))
    assert f"download.zip is taken to be for {TRICK}" in said and "1 wrong exercise" in said
    assert results.column("status", TRICK)["al"] == "wrong exercise"
    assert "wrong exercise" in results.page("al") and "cards accept" not in results.page("al")
    assert [row["auto_score"] for row in week_1] == list(results.column().values())
    assert "al" not in results.upload("--automatic", exercise=TRICK)

    moved = results.follow(said)
    assert "from 19 of 19 to 9.1 of 19" in moved and "late penalty went from 0% to 10%" in moved
    assert results.column("held") == {"al": "", "bo": ""}
    assert "has been accepted" in results.column("notes", TRICK)["al"]
    assert "is 19 of 19 again" in results.follow(said, "--undo")
    results.follow(said)
    assert results.upload("--automatic") == {"al": "9.1", "bo": "8"}
    results.cards("export", "--notebook", "01", "--feedback", "--out", results.folder / "f.zip")
    assert b"al_1_101_a.ipynb" in (results.folder / "f.zip").read_bytes()  # week 1's own name


NAMES = {
    "canvas": "{who}{late}_{id}_{week}{id}_a.ipynb",
    "blackboard": "HW{week}_{who}_attempt_2026-09-{day}-10-00-00_a.ipynb",
    "brightspace": "{id}-{week} - {who} - Sep {day}, 2026 1000 AM/a.ipynb",
    "moodle team": "{who}_{id}_assignsubmission_file/a.ipynb",
}


@pytest.mark.parametrize("day", [15, 17])
@pytest.mark.parametrize("platform", NAMES)
def test_last_weeks_very_file_handed_in_again_keeps_its_time(results, platform, day):
    def download(week, day, late="", **works):
        name = NAMES[platform].format
        return {
            name(who=who, id=ord(who[0]), week=week, day=day, late=late): work
            for who, work in works.items()
        }

    late = "_LATE" * (day > 16)
    results.grade(download(1, day, late, al=scoring(4), bo=scoring(19)), policy=POLICY)
    before = [results.column(name) for name in ("auto_score", "late_penalty", "file")]
    for _ in range(2):
        results.grade(download(2, 22, al=trick(5), bo=scoring(19), cy=trick(1)))
        assert [results.column(name) for name in ("auto_score", "late_penalty", "file")] == before
        assert results.column("status", TRICK)["bo"] == "wrong exercise"


def test_late_work_with_a_time_is_as_late_as_that_and_reaches_its_student(results):
    name = "HW_{}_attempt_2026-09-{}-10-00-00_a.ipynb".format
    roster = "Name,Username\nal,al\nbo,bo\ncy,cy"
    results.grade({name("al", 15): scoring(4)}, policy=POLICY, roster=roster)
    results.follow(results.grade({name("al", 19): trick(4), name("bo", 19): scoring(19)}))
    assert results.upload("--automatic") == {"al": "4", "bo": "13.3"}


def test_a_named_assignment_corrects_a_wrong_inference(results):
    results.grade(results.canvas(al=scoring(19), bo=scoring(19)), name="1.zip")
    files = results.canvas(al=scoring(1), bo=scoring(2), cy=scoring(3), di=trick(4))
    assert f"for {LISTS}" in results.grade(files) and results.column()["al"] == "1"
    assert "taken to be" not in results.grade(files, "--notebook", "2")
    for _ in range(2):
        assert results.column() == {"al": "19", "bo": "19"}
        assert results.column("auto_score", TRICK) == {"al": "", "bo": "", "cy": "", "di": "4"}
        results.grade(files)
    with pytest.raises(CourseError, match="--notebook 12: choose one of"):
        results.grade(files, "--notebook", "12")


def test_a_slip_in_naming_a_download_takes_no_mark_away(results):
    files = results.canvas(al=scoring(19), bo=zipped({"a.ipynb": scoring(5), "b.ipynb": trick(1)}))
    results.grade(files, "--notebook", "01")
    with pytest.raises(CourseError, match=f"was graded as {LISTS}, and it has no work on {PROOF}"):
        results.grade(files, "--notebook", "03")
    marks = results.upload("--automatic")
    with pytest.raises(CourseError, match="its marks have been returned"):
        results.grade(files, "--notebook", "02")
    assert results.upload("--automatic") == marks == {"al": "19", "bo": "5"}


def test_old_work_may_outnumber_the_new_in_a_small_class(results):
    results.grade(results.canvas(al=scoring(19), bo=scoring(19)))
    assert f"for {TRICK}" in results.grade(
        results.canvas(al=scoring(1), bo=scoring(2), cy=trick(3))
    )


def test_an_assignment_may_be_two_exercises_and_the_project_always_is(results):
    both = zipped({"a.ipynb": scoring(1), "b.ipynb": trick(2), "c.ipynb": scoring(3, name=PROOF)})
    results.grade(results.canvas(al=both), "--notebook", "01", "--notebook", "02")
    assert [row["notebook"] for row in read_csv(results.out / "grades.csv")] == [LISTS, TRICK]
    files = results.canvas(al=scoring(4, name=PROJECT), bo=scoring(3, name=PROJECT))
    files |= results.canvas(cy=scoring(2, name=PROJECT)) | {"al_1_999_yukon.py": "points = 9"}
    assert f"{PROJECT} and {YUKON.exercise}" in results.grade(files)
    assert results.column("auto_score", YUKON.exercise) == {"al": "9"}


def test_a_plain_folder_fills_only_the_gaps_in_other_exercises(results):
    roster = "Name,ID\nal,1\nbo,2\ncy,3\ndi,4"
    results.grade(results.canvas(al=scoring(19)), roster=roster)
    files = {f"{name}/02.ipynb": trick(5) for name in ("al", "bo", "cy")}
    files |= {"al/01.ipynb": scoring(1), "bo/01.ipynb": scoring(2, partners="di")}
    results.grade(files | {"cy/03.ipynb": scoring(3, name=PROOF)}, name="plain.zip")
    results.grade(files | {"bo/01.ipynb": scoring(7)}, name="plain.zip")
    assert results.column() == {"al": "19", "bo": "2", "cy": "", "di": "2"}
    assert results.column("auto_score", PROOF)["cy"] == "3"
    assert "not counted" in results.column("notes", TRICK)["al"]


def test_an_interrupted_regrade_keeps_the_earlier_marks_and_goes_on(results):
    results.grade(results.canvas(al=scoring(19), bo=scoring(8)))

    def interrupt(_):
        raise KeyboardInterrupt

    with other_checks():
        with patch("classes._without_a_kernel", interrupt):
            assert "Interrupted" in results.grade(None, "--notebook", "01")
        assert results.column() == {"al": "19", "bo": "8"} and results.upload("--automatic") == {}
        with patch("classes._without_a_kernel", lambda _: GradingFailure(failure="No kernel")):
            assert "earlier result is kept" in results.grade(None, "--notebook", "01")
        results.grade(None, "--notebook", "01")
    assert results.upload("--automatic") == {"al": "19", "bo": "8"}


def test_only_this_runs_notices_are_printed(results):
    nobody = '[01]\ndue = "2026-09-16"\nextensions = { Zed = "2026-09-20" }'
    said = results.grade(results.canvas(al="{", bo="{", cy=scoring(1)), policy=nobody)
    assert said.count("cut short") == 2 and "Zed" in said
    said = results.grade(results.canvas(di=scoring(2)), name="late.zip")
    assert "cut short" not in said
    for said in results.grade(results.canvas(al=trick(1))), results.cards("report"):
        assert LISTS not in said and "Zed" not in said and "unreadable" not in said
    assert results.cards("report", "--notebook", "01").count("cut short") == 2


def before_it_had(work, id, keeps_stamp=True):
    """As the notebook would be, had the question not been there when it was handed out."""
    work.cells[:] = [cell for cell in work.cells if not cell["id"].endswith(f"-{id}")]
    lines = " ".join(line_marks(cell["source"] for cell in work.cells))
    work.json["metadata"]["cards"] |= {"fingerprint": "0123456789abcdef", "lines": lines}
    return work if keeps_stamp else (work.json.update(metadata={}) or work)


def test_a_question_that_is_added_after_grading_is_asked_only_of_those_who_have_it(results):
    results.grade(results.canvas(cy=scoring(1)))
    path = results.out / "record/class.json"
    record = json.loads(path.read_bytes())
    del record["exercises"][LISTS]["questions"][-1]
    path.write_text(json.dumps(record))
    deleted = scoring(16).drop("answer-sort_by_rank").drop("check-sort_by_rank").add("x = 1")
    old = before_it_had(scoring(16), "sort_by_rank")
    results.grade(results.canvas(al=old, bo=deleted, cy=scoring(16)))
    assert results.column("auto_max") == {"al": "16", "bo": "19", "cy": "19"}
    assert results.upload("--automatic") == {"al": "19", "bo": "16", "cy": "16"}
    assert "did not have sort_by_rank" in results.page("al")


def test_a_question_added_before_any_grading_needs_more_than_one_copys_word(results):
    results.grade(results.canvas(al=before_it_had(scoring(19), "last_card"), bo=scoring(1)))
    assert results.column("max")["al"] == "19" and results.column("held")["al"] == "question"
    results.cards("override", "al", "last_card", "0", "--reason", "Deleted")
    assert (results.column("max")["al"], results.column("held")["al"]) == ("22", "")
    results.cards("override", "al", "last_card", "none")
    results.grade(results.canvas(cy=before_it_had(scoring(2), "last_card")), name="late.zip")
    assert results.upload() == {"al": "19", "cy": "2"}


def test_a_bare_notebook_is_asked_every_question(results):
    bare = Work(folder="exercises")
    bare.cells[:] = [bare["setup"], bare["answer-push"], bare["answer-length"]]
    bare.json["metadata"] = {}
    results.grade(results.canvas(al=bare))
    assert results.column("max") == {"al": "22"}


EXERCISES = st.sampled_from([LISTS, TRICK, PROOF])
WORK = st.lists(st.tuples(EXERCISES, st.integers(0, 2)), min_size=1, max_size=2)
RUN = st.fixed_dictionaries(
    {
        "exercise": EXERCISES,
        "works": st.dictionaries(st.sampled_from(Results.NAMES), WORK, min_size=1),
        "platform": st.sampled_from([*NAMES.values(), "{who}/a.ipynb"]),
        "groups": st.none() | st.lists(st.sampled_from(["", "T1", "T2"]), min_size=4, max_size=4),
        "checks": st.sampled_from("AB"),
        "seed": st.sampled_from([(), ("--seed", 1), ("--seed", 2)]),
    }
)


@settings(max_examples=15)
@given(runs=st.lists(RUN, min_size=3, max_size=5))
def test_grading_one_assignment_runs_and_changes_no_other(tmp_path_factory, runs):
    results, ran = Results(tmp_path_factory.mktemp("term")), []

    def watched(task, real=classes._without_a_kernel):
        ran.append(task.exercise)
        return real(task)

    def others(exercise):
        """The rows, without what they say of this exercise's files."""
        path = results.out / "grades.csv"
        rows = (
            (row for row in read_csv(path) if row["notebook"] != exercise) if path.exists() else []
        )
        return [{k: v for k, v in row.items() if v and k != "notes"} for row in rows]

    for week, run in enumerate(runs, 1):
        files = {}
        for who, works in run["works"].items():
            id = Results.NAMES.index(who) + 1
            name = run["platform"].format(who=who, id=id, week=week, day=14 + week, late="")
            inside = {f"{e}.ipynb": scoring(points, name=e) for e, points in works}
            files[name.replace(".ipynb", ".zip")] = zipped(inside)
        texts = {"policy": POLICY}
        if run["groups"] or week == 1:
            people = zip(Results.NAMES, "1234", run["groups"] or [""] * 4, strict=True)
            texts["roster"] = "\n".join(["Name,ID,Group", *map(",".join, people)])
        before = others(run["exercise"])
        ran.clear()
        with patch("classes._without_a_kernel", watched), other_checks(run["checks"]):
            results.grade(files, "--notebook", run["exercise"], *run["seed"], **texts)
            assert set(ran) <= {run["exercise"]} and others(run["exercise"]) == before
            ran.clear()
            results.grade(files, "--notebook", run["exercise"], *run["seed"])
            assert ran == []


def test_files_are_needed_unless_an_assignment_is_regraded(results):
    with pytest.raises(CourseError, match="give the files"):
        results.grade(None, "--notebook", "01")
    written(results.folder, {"al.ipynb": scoring(1)})
    with no_kernels():
        assert "The files are" in in_process(
            "grade", results.folder / "al.ipynb", "--out", results.out
        )
