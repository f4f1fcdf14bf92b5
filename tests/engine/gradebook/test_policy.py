"""Late work, extensions, extra credit and sheets of marks."""

import shutil

import pytest
from classes import graded_quickly, grades, read_csv, scoring, written
from helpers import in_process

from course_engine.course import CourseError

LATE = """
timezone = "America/Toronto"
[late]
percent_a_day = 10
most_percent = 30
grace_minutes = 5
[01_linked_lists]
due = "2026-09-30 23:59"
"""


def marked(folder, files, **options):
    """Without the written question, so each total is out of 19."""
    graded_quickly(folder, files, **options)
    in_process("weight", folder / "out", "last_card", "0")


def page(folder, student):
    return next(folder.glob(f"out/feedback/{student}-*")).read_text("utf-8")


def test_each_day_or_part_of_one_costs_its_share_up_to_the_limit(tmp_path):
    times = {
        "al": ("09-30-23-59-59", 19, "19"),
        "bo": ("10-01-00-04-00", 19, "19"),
        "cy": ("10-01-00-05-00", 19, "17.1"),
        "di": ("10-01-23-59-30", 19, "17.1"),
        "ed": ("10-02-00-00-00", 19, "15.2"),
        "fi": ("11-20-12-00-00", 19, "13.3"),
        "gu": ("11-20-12-00-00", 2, "0"),
        "ha": ("10-03-12-00-00", 19, "19"),
        "io": ("10-04-12-00-00", 19, "17.1"),
    }
    files = {f"HW_{u}_attempt_2026-{at}_a.ipynb": scoring(n) for u, (at, n, _) in times.items()}
    extensions = "extensions = { ha = 2026-10-03, IO = 2026-10-03T18:00:00, zed = 2026-10-03 }"
    marked(tmp_path, files, policy=LATE + extensions)
    assert grades(tmp_path, "total") == {user: total for user, (*_, total) in times.items()}
    assert [grades(tmp_path, "late_penalty")[user] for user in ("al", "ed", "gu")] == [
        "",
        "3.8",
        "2",
    ]
    assert grades(tmp_path, "extension")["ha"] == "2026-10-03 23:59"
    assert "2 days late: 20%" in page(tmp_path, "ed") and "−3.8" in page(tmp_path, "ed")
    assert "Extension to 2026-10-03" in page(tmp_path, "ha")
    overview = (tmp_path / "out/class.html").read_text("utf-8")
    assert "zed has an extension, but is no student" in overview and "earned 0 of 19" in overview
    assert ">ok" not in overview


def test_gradescopes_times_are_read_in_the_courses_zone(tmp_path):
    entry = "submission_{0}:\n  :submitters:\n  - :name: s{0}\n"
    entry += "  :created_at: 2026-10-01 0{0}:30:00.1 Z\n"
    files = {f"submission_{hour}/a.ipynb": scoring(19) for hour in (3, 4)}
    marked(
        tmp_path,
        files | {"submission_metadata.yml": entry.format(3) + entry.format(4)},
        policy=LATE,
    )
    assert grades(tmp_path, "total") == {"s3": "19", "s4": "17.1"}


def test_canvas_says_only_that_work_is_late_so_a_time_can_be_given(tmp_path):
    names = ["quillada_LATE", "wubo_LATE", "roycy_LATE", "lidi"]
    files = {f"{name}_{n}_{n}0_a.ipynb": scoring(19) for n, name in enumerate(names, 1)}
    rest = 'extensions = { "Bo Wu" = 2026-10-03 }\nhanded_in = { 3 = "2026-10-02 09:00" }'
    marked(tmp_path, files, policy=LATE + rest)
    assert grades(tmp_path, "total") == {
        "quillada": "17.1",
        "wubo": "19",
        "roycy": "15.2",
        "lidi": "19",
    }


WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Feedback comments
Participant 1,Al,Submitted for grading - 1 day 2 hours late - ,,19,Yes,"- good start
  =1+1 "
Participant 2,Bo,Draft (not submitted),,19,Yes,
Participant 3,Cy,Submitted for grading,5,19,No,
Participant 4,Di,No submission,,19,Yes,kept
"""
FROM_MOODLE = {
    f"{s}_{n}_assignsubmission_file/a.ipynb": scoring(19)
    for n, s in enumerate(["Al", "Bo", "Cy"], 1)
}


def exported(folder, sheet):
    written(folder, {"sheet.csv": sheet})
    said = in_process(
        "export", folder / "out", "--moodle", folder / "sheet.csv", "--out", folder / "up.csv"
    )
    return [list(row.values()) for row in read_csv(folder / "up.csv")], said


def test_moodles_late_work_drafts_and_locks_are_reported_and_comments_go_back_unchanged(tmp_path):
    marked(tmp_path, FROM_MOODLE, policy=LATE)
    assert set(grades(tmp_path, "held").values()) == {"time"}  # until a worksheet gives the times
    rows, said = exported(tmp_path, WORKSHEET)
    assert "Al. It was 1 day, 2:00:00 late." in said and grades(tmp_path, "total")["Al"] == "15.2"
    assert "Bo. Moodle holds this as a draft" in said and "Cy (the grade is locked" in said
    assert [(row[1], row[3], row[6]) for row in rows] == [
        ("Al", "15.2", "- good start\n  =1+1 "),
        ("Bo", "19", ""),
    ]
    assert "draft" in in_process("report", tmp_path / "out", "--roster", tmp_path / "sheet.csv")
    assert exported(tmp_path, WORKSHEET)[0][0][3] == "15.2"


def test_a_worksheet_in_another_language(tmp_path):
    marked(tmp_path, FROM_MOODLE | {"Team 1_4_assignsubmission_file/a.ipynb": scoring(0)})
    people = [
        "1;Al;Abgegeben;;;9,50;Ja;- gut",
        "2;Bo;Entwurf;;;9,50;Ja;",
        "3;Cy;Abgegeben;;;9,50;Nein;",
    ]
    people += ["4;Di;Abgegeben;;;9,50;Ja;", "5;Ed;Abgegeben;Team 1;;9,50;Ja;"]
    header = "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Kommentar"
    rows, said = exported(tmp_path, "\nTeilnehmer/in".join([header, *people]))
    assert [(row[1], row[4], row[7]) for row in rows] == [
        ("Al", "9,5", "- gut"),
        ("Bo", "9,5", ""),
        ("Ed", "0", ""),
    ]
    assert "Bo. Moodle says: Entwurf" in said and "locked" in said


def test_stretch_questions_are_extra_credit_which_moodle_cuts_at_its_maximum(tmp_path):
    marked(tmp_path, FROM_MOODLE, policy='stretch = "extra"')
    row = read_csv(tmp_path / "out/grades.csv")[0]
    assert [row[name] for name in ("auto_score", "extra_credit", "total", "max")] == [
        "16",
        "3",
        "19",
        "16",
    ]
    assert "Extra credit" in page(tmp_path, "Al")
    rows, said = exported(tmp_path, WORKSHEET)
    assert rows[0][3] == "19" and "22.56 was cut" in said


CHECKOFF = '[01.sheets.checkoff]\nfile = "lab.csv"\ncolumn = "Week 1"\npoints = 5\n'


def test_marks_from_a_sheet_are_added_follow_the_sheet_and_travel_with_the_folder(tmp_path):
    written(tmp_path, {"lab.csv": "Student;Week 1;Week 2\nAl;4,5;1\nBo;;1\nZed;5;\nDi;2;\n"})
    marked(
        tmp_path,
        FROM_MOODLE,
        policy=CHECKOFF,
        roster=WORKSHEET.replace("Draft (not", "Submitted ("),
    )
    assert grades(tmp_path, "total") == {"Al": "23.5", "Bo": "", "Cy": "", "Di": "2"}
    assert grades(tmp_path, "checkoff")["Al"] == "4.5" and "checkoff, out of 5" in page(
        tmp_path, "Al"
    )
    written(
        tmp_path,
        {"lab.csv": "Student,Week 1\nBo,5\nZed,5", "policy.toml": f"{CHECKOFF}missing = 0"},
    )
    assert "Zed has 5 for checkoff" in in_process("report", tmp_path / "out")
    laptop = shutil.copytree(tmp_path / "out", tmp_path / "laptop/out").parent
    for name in "lab.csv", "policy.toml":
        (tmp_path / name).unlink()
    in_process("report", laptop / "out")
    assert grades(laptop, "total") == {"Al": "19", "Bo": "24", "Cy": "19", "Di": ""}
    assert grades(laptop, "max")["Bo"] == "24"


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("[late]\npercent_per_day = 5", "late.percent_per_day is not a setting; try percent_a_day"),
        ("[late]\npercent_a_day = '5%'", "late.percent_a_day is a number from 0 to 100"),
        ("[01]\ndue = '1/10/2026'", "01.due is a time such as"),
        ("[01]\nextensions = { al = 2026-10-01 }", "needs a due date"),
        ("timezone = 'Toronto'", "timezone is a name such as"),
        ("stretch = true", 'stretch is "extra"'),
        ("late = 5", "late is a table"),
        ("due 5", "line 1"),
        (CHECKOFF, r"lab\.csv, row 3: '6' is not a mark from 0 to 5"),
    ],
)
def test_a_policy_that_cannot_be_followed_is_refused_before_any_work(tmp_path, policy, cause):
    written(tmp_path, {"lab.csv": "Name,Week 1\nAl,1\nBo,6"})
    with pytest.raises(CourseError, match=cause):
        graded_quickly(tmp_path, FROM_MOODLE, policy=policy)
    assert not (tmp_path / "out").exists()
