"""A later week's download or class list never changes an earlier week's marks."""

import shlex

import pytest
from classes import LISTS, TRICK, graded_quickly, no_kernels, read_csv, scoring, written, zipped
from helpers import in_process

POLICY = f"""
[late]
percent_a_day = 10
[{LISTS}]
due = "2026-09-16"
[{TRICK}]
due = "2026-09-23"
"""
WORKSHEET = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Feedback comments"


def week(folder, exercise, column="auto_score"):
    rows = read_csv(folder / "out/grades.csv")
    return {row["student"]: row.get(column, "") for row in rows if row["notebook"] == exercise}


def trick(points):
    return scoring(points, name=TRICK)


def groups(*names):
    return "Name,ID,Group\nAl,1,{}\nBo,2,{}\nCy,3,{}\nDi,4,{}".format(*names)


def worksheet(*people):
    lines = (f"Participant {n},{who},{n % 10}@x.edu,{s},{g},,19," for n, who, s, g in people)
    return "\n".join([WORKSHEET, *lines])


def test_new_groups_are_for_the_new_week_until_the_instructor_says_otherwise(tmp_path):
    graded_quickly(
        tmp_path,
        {"al_1_11_a.ipynb": scoring(9), "cy_3_12_a.ipynb": scoring(2)},
        roster=groups(*"RRGG"),
    )
    files = {"al_1_21_a.ipynb": trick(8), "cy_3_22_a.ipynb": trick(1)}
    graded_quickly(tmp_path, files, roster=groups(*"RGGR"))
    graded_quickly(tmp_path, {"cy_3_31_a.ipynb": scoring(3)}, roster=groups(*"RGGR"))  # late work
    assert week(tmp_path, LISTS) == {"Al": "9", "Bo": "9", "Cy": "3", "Di": "3"}
    assert week(tmp_path, TRICK) == {"Al": "8", "Bo": "1", "Cy": "1", "Di": "8"}

    written(tmp_path, {"roster.csv": groups(*"RGRG")})
    said = in_process("report", tmp_path / "out", "--roster", tmp_path / "roster.csv")
    assert f"{TRICK}: this list changes the group of 2 students" in said
    assert week(tmp_path, LISTS)["Bo"] == "9"
    in_process(*shlex.split(said.split("`")[1])[1:])
    assert week(tmp_path, LISTS) == {"Al": "9", "Bo": "", "Cy": "3", "Di": ""}


def test_moodles_teams_and_numbers_are_each_worksheets_own(tmp_path):
    def hand_in(name, number, work):
        return {f"{name}_{number}_assignsubmission_file/a.ipynb": work}

    first = worksheet((41, "Ada Quill", "", ""), (42, "Ada Quill", "", ""), (43, "Bo Li", "", ""))
    files = hand_in("Ada Quill", 41, scoring(9)) | hand_in("Ada Quill", 42, scoring(2))
    graded_quickly(tmp_path, files, roster=first, policy=POLICY)
    second = [(51, "Ada Quill", "", "Lab"), (52, "Ada Quill", "", ""), (53, "Bo Li", "", "Lab")]
    graded_quickly(tmp_path, hand_in("Lab", 7, trick(5)), roster=worksheet(*second))
    assert list(week(tmp_path, LISTS).values()) == ["9", "2", ""]
    assert list(week(tmp_path, TRICK).values()) == ["5", "", "5"]

    late = first.replace("1@x.edu,", "1@x.edu,Submitted - 1 day 5 hours late")
    sheet, out = written(tmp_path, {"late.csv": late}) / "late.csv", tmp_path / "out"
    export = ["export", out, "--notebook", "01", "--moodle", sheet, "--automatic", "--out"]
    assert "give this worksheet with --roster" in in_process(*export, tmp_path / "u.csv")
    in_process("report", out, "--roster", sheet)
    assert "Bo Li (handed in nothing)" in in_process(*export, tmp_path / "u.csv")
    assert [row["Grade"] for row in read_csv(tmp_path / "u.csv")] == [
        "5.2",
        "2",
    ]  # 9, less 20% of 19
    assert list(week(tmp_path, TRICK).values()) == ["5", "", "5"]


def test_a_student_may_change_name_leave_or_join(tmp_path):
    policy = POLICY.replace('16"', '16"\nextensions = { "Al Wu" = "2026-09-20" }')
    files = {"wual_LATE_1_11_a.ipynb": scoring(9, partners="Bo Li"), "cy_3_12_a.ipynb": scoring(2)}
    graded_quickly(tmp_path, files, roster="Name,ID\nAl Wu,1\nBo Li,2\nCy,3", policy=policy)
    in_process("override", tmp_path / "out", "Bo Li", "push", "0", "--reason", "Copied")
    roster = "Name,ID\nAl Stone,1\nBo Reed,2\nDi,4"
    graded_quickly(tmp_path, {"stoneal_1_21_a.ipynb": trick(4)}, roster=roster)
    assert week(tmp_path, LISTS) == {"Al Stone": "9", "Bo Reed": "8", "Cy": "2"}
    assert not any(week(tmp_path, LISTS, "late").values())
    assert week(tmp_path, TRICK) == {"Al Stone": "4", "Bo Reed": "", "Di": ""}


def test_a_newcomer_is_not_taken_for_a_namesake_who_left(tmp_path):
    graded_quickly(tmp_path, {"wual_1_11_a.ipynb": scoring(9)}, roster="Name,ID\nAl Wu,1")
    graded_quickly(tmp_path, {"wual_2_21_a.ipynb": trick(4)}, roster="Name,ID\nAl Wu,2")
    assert week(tmp_path, LISTS) | week(tmp_path, TRICK) == {"Al Wu (1)": "9", "Al Wu (2)": "4"}


NAMES = {
    "canvas": "{who}{late}_{id}_{week}{id}_work.zip",
    "blackboard": "HW_{who}_attempt_2026-09-{day}-10-00-00_work.zip",
    "moodle": "{who}_{week}{id}_assignsubmission_file/work.zip",
}


@pytest.mark.parametrize("roster", [None, "Name,Username\nal,al\nbo,bo\ncy,cy\ndi,di"])
@pytest.mark.parametrize("platform", NAMES)
def test_old_work_in_a_later_weeks_folder_replaces_nothing(tmp_path, platform, roster):
    def folders(week, day, late, **students):
        name = NAMES[platform].format
        return {
            name(who=who, id=ord(who[0]), week=week, day=day, late=late): zipped(
                {f"exercises/{n}.ipynb": work for n, work in enumerate(works)}
            )
            for who, works in students.items()
        }

    first = folders(1, 15, "", al=[scoring(9, partners="cy")], bo=[scoring(2)])
    graded_quickly(tmp_path, first, roster=roster, policy=POLICY)
    old = {"al": scoring(9, partners="cy"), "bo": scoring(19), "cy": scoring(1), "di": scoring(6)}
    later = {who: [work, trick(4)] for who, work in old.items()}
    graded_quickly(tmp_path, folders(2, 24, "_LATE", **later))
    marks, late, notes = (
        {student[:2]: cell for student, cell in week(tmp_path, LISTS, column).items()}
        for column in ("auto_score", "late", "notes")
    )
    assert marks == {"al": "9", "bo": "2"} | ({"cy": "9", "di": ""} if roster else {})
    assert not late["al"] and not late["bo"] and "not counted" not in notes["bo"]
    notes = {name[:2]: cell for name, cell in week(tmp_path, TRICK, "notes").items()}
    assert "not counted" not in notes["al"] and "was not counted" in notes["bo"]
    with no_kernels():
        in_process(*shlex.split(notes["di"].split("`")[-2])[1:])
    assert week(tmp_path, LISTS)["di"] == "6" and week(tmp_path, LISTS, "late")["di"]


def test_exercises_that_are_due_together_are_handed_in_again_together(tmp_path):
    for number in 1, 2:
        both = zipped({"a.ipynb": scoring(number), "b.ipynb": trick(number)})
        graded_quickly(tmp_path, {f"al_1_{number}_work.zip": both})
    assert week(tmp_path, LISTS) == week(tmp_path, TRICK) == {"al": "2"}


@pytest.mark.parametrize("name", ["Al Wu", "awu", "1"])
def test_a_mended_copy_is_as_late_as_the_file_that_it_replaces(tmp_path, name):
    files = {"wual_1_10_a.ipynb": scoring(3), "wual_LATE_1_11_a.ipynb": scoring(4)}
    graded_quickly(tmp_path, files, roster="Name,ID,Login\nAl Wu,1,awu", policy=POLICY)
    graded_quickly(tmp_path, {"m.ipynb": scoring(9)}, "mended.zip", student=name)
    assert (week(tmp_path, LISTS), week(tmp_path, LISTS, "late")) == (
        {"Al Wu": "9"},
        {"Al Wu": "late"},
    )
    said = in_process("export", tmp_path / "out", "--feedback", "--out", tmp_path / "back.zip")
    assert "with 1 file" in said
    graded_quickly(tmp_path, {"m.ipynb": files["wual_1_10_a.ipynb"]}, "chosen.zip", student=name)
    assert (week(tmp_path, LISTS), week(tmp_path, LISTS, "late")) == ({"Al Wu": "3"}, {"Al Wu": ""})


def test_namesakes_on_brightspace_are_settled_once(tmp_path):
    name, roster = (
        "31-{} - Ada Quill - Sep 15, 2026 1000 AM/a.ipynb",
        "Name,Login\nAda Quill,a1\nAda Quill,a2",
    )
    graded_quickly(tmp_path, {name.format(1): scoring(9)}, roster=roster)
    assert "Ada Quill (a2)" in in_process("assign", tmp_path / "out", "Ada Quill (31)", "a2")
    graded_quickly(tmp_path, {name.format(2): trick(4)})
    assert week(tmp_path, TRICK) == {"Ada Quill (a1)": "", "Ada Quill (a2)": "4"}


def test_the_partner_of_work_that_is_not_graded_has_not_handed_in_nothing(tmp_path):
    graded_quickly(tmp_path, {"Al.ipynb": scoring(9, partners="Bo")}, roster="Name,ID\nAl,1\nBo,2")
    next(tmp_path.glob("out/record/results/*")).write_text("{")
    in_process("report", tmp_path / "out")
    assert week(tmp_path, LISTS, "status") == {"Al": "not graded", "Bo": "not graded"}


def test_a_folder_of_emailed_work_is_nobody(tmp_path):
    for name, points in ("Bo Li", 9), ("Cy Marsh", 2):
        graded_quickly(tmp_path, {f"emailed/{name}/a.ipynb": scoring(points)})
    assert week(tmp_path, LISTS) == {"Bo Li": "9", "Cy Marsh": "2"}
