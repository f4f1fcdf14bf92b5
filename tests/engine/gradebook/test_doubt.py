"""Where the file, the team, the time or a mark is in doubt, the row stays out of uploads."""

import json
import zipfile

import pytest
from classes import LISTS, read_csv, scoring, written
from helpers import Work

from course_engine.course import CourseError
from course_engine.platforms.dates import parse_time

LATE = '[late]\npercent_a_day = 10\n[01]\ndue = "2026-09-30 23:59"\n'
TWO_FILES = {
    "canvas": ("al_1_101_hw.ipynb", "al_1_102_hw-Copy1.ipynb"),
    "moodle": ("al_1_assignsubmission_file/hw.ipynb", "al_1_assignsubmission_file/hw-Copy1.ipynb"),
    "blackboard": tuple(f"H_al_attempt_2026-09-01-10-00-00_hw{n}.ipynb" for n in ("", "-Copy1")),
    "plain": ("al/hw.ipynb", "al/hw-Copy1.ipynb"),
}
ROSTER = "Name,ID,Login\nal,1,al\nbo,2,bo"


@pytest.mark.parametrize("platform", TWO_FILES)
def test_an_untouched_exercise_beside_the_answers_is_ignored(results, platform):
    works = [scoring(19), Work(folder="exercises")]
    results.grade(dict(zip(TWO_FILES[platform], works, strict=True)), roster=ROSTER)
    assert results.upload("--automatic") == {"al": "19"}


@pytest.mark.parametrize(("which", "mark"), [(0, "19"), (1, "2")])
@pytest.mark.parametrize("platform", TWO_FILES)
def test_two_worked_files_wait_for_a_choice(results, platform, which, mark):
    files = dict(zip(TWO_FILES[platform], [scoring(19), scoring(2)], strict=True))
    said = results.grade(files, roster=ROSTER)
    assert "(19 automatic points)" in said and "(2 automatic points)" in said
    assert results.upload("--automatic") == {}
    results.follow(said, which=which)
    results.grade(files)
    assert results.upload("--automatic") == {"al": mark}


def test_two_files_with_the_same_marks_need_no_choice_and_a_later_attempt_ends_one(results):
    works = [scoring(9), scoring(9).add("x = 1")]
    results.grade(dict(zip(TWO_FILES["canvas"], works, strict=True)))
    assert results.upload("--automatic") == {"al": "9"}
    results.follow(
        results.grade({"al_1_103_a.ipynb": scoring(10), "al_1_104_b.ipynb": scoring(11)})
    )
    results.grade({"al_1_105_a.ipynb": scoring(12)})
    assert results.upload("--automatic") == {"al": "12"}


def teams(*names):
    people = [*"al bo cy di ed fi gu ha".split()]  # noqa: SIM905
    rows = (
        f"{who},{n},{team}" for n, (who, team) in enumerate(zip(people, names, strict=False), 1)
    )
    return "\n".join(["Name,ID,Team", *rows])


@pytest.mark.parametrize("cell", ["NA", "N/A", "#N/A", "-", "—", "?", "none", "TBD", "No group"])
def test_a_word_for_having_no_team_is_no_team(results, cell):
    results.grade(results.canvas(al=scoring(19)), roster=teams(cell, cell))
    assert results.column("status")["bo"] == "missing"
    assert results.upload("--automatic") == {"al": "19"}


@pytest.mark.parametrize(
    "names",
    [["0", "0"], ["x", "x"], ["keine", "keine"], ["later", "later", "T1", "T1", "T2"], ["A"] * 7],
)
def test_a_doubtful_team_waits_for_a_person(results, names):
    said = results.grade(results.canvas(al=scoring(19)), roster=teams(*names))
    assert results.upload("--automatic") == {"al": "19"} and results.column("held")["bo"] == "team"
    results.follow(said)
    assert results.upload("--automatic") == {"al": "19", "bo": "19"}


@pytest.mark.parametrize("names", [["Kites", "Kites", "Owls"], ["♠", "♠", "♥"], [*"00112"]])
def test_a_real_team_does_not(results, names):
    results.grade(results.canvas(al=scoring(19)), roster=teams(*names))
    assert results.upload("--automatic") == {"al": "19", "bo": "19"}


def test_a_canvas_group_with_different_marks_stays_out_until_the_setting_is_changed(results):
    files = {"kites_1_7_a.ipynb": scoring(19), "owls_3_8_a.ipynb": scoring(5)}
    results.grade(files, roster=teams("Kites", "Kites", "Owls", "Owls"))
    results.cards("override", "bo", "push", "0", "--reason", "Absent")
    assert results.upload("--automatic") == {"cy": "5", "di": "5"}
    assert "Assign Grades to Each Student Individually" in results.said
    excused = results.GRADEBOOK.replace("di,4,A,", "di,4,A,EX")
    assert results.upload("--automatic", sheet=excused) == {}
    assert results.upload("--automatic", "--individually")["bo"] == "18"


def test_canvas_is_told_to_turn_its_own_late_policy_off(results):
    results.grade(results.canvas(al=scoring(19)), policy=LATE)
    assert results.upload("--automatic") and "late policy" not in results.said
    results.grade(results.canvas(bo=scoring(19), late=["bo"]))
    assert results.upload("--automatic") and "late policy" in results.said


@pytest.mark.parametrize("name", ["linked-lists.ipynb", "01_linked.ipynb"])
def test_feedback_has_a_name_that_canvas_takes(results, name):
    results.grade({f"al_1_7_{name}": scoring(1)})
    results.cards("export", "--feedback", "--out", results.folder / "back.zip")
    (entry,) = zipfile.ZipFile(results.folder / "back.zip").namelist()
    assert entry.startswith("al_1_7_") and not entry.split("_")[-1].startswith("link")


@pytest.mark.parametrize("cell", ["Needs Marking", "Needs Grading(8.00)", "In Progress", "-"])
def test_blackboard_gets_a_mark_where_one_is_waiting(results, cell):
    results.grade({"H_al_attempt_2026-09-01-10-00-00_a.ipynb": scoring(7)})
    sheet = f"Username,Last Access,HW [Total Pts: 19] |9\nal,,{cell}"
    assert results.upload("--automatic", sheet=sheet, platform="blackboard") == {"al": "7"}


SHEET = '[01.sheets.lab]\nfile = "lab.csv"\npoints = 5\nmissing = 0\n'


@pytest.mark.parametrize(
    ("sheet", "marks"),
    [
        ("Name,ID,Lab\nal,1,2\nbo,2,1\nal,1,5", {"bo": "2"}),
        ("Name,Lab\nal,2\nbo,1\nal,5", {"bo": "2"}),
        ("Name,Lab\nal,2\nal,2\nal,", {"al": "3", "bo": "1"}),
        ("Name,Lab\nal,-\nbo,4", {"al": "1", "bo": "5"}),
    ],
)
def test_a_sheet_may_have_a_dash_but_not_two_marks(results, sheet, marks):
    written(results.folder, {"lab.csv": sheet})
    results.grade(results.canvas(al=scoring(1), bo=scoring(1)), policy=SHEET)
    results.cards("weight", "last_card", "0")
    assert results.upload(sheet=results.GRADEBOOK.replace(",19", ",24")) == marks


def test_a_misspelt_name_holds_the_student_that_it_may_mean(results):
    written(results.folder, {"lab.csv": "Name,Lab\nAda Quil,5"})
    policy = f'{LATE}extensions = {{ "Bo Fenwik" = 2026-10-09 }}\n{SHEET}'
    roster = "Name,ID\nAda Quill,1\nBo Fenwick,2\nCy Oduya,3"
    names = "quillada_1_7_a.ipynb", "fenwickbo_LATE_2_8_a.ipynb", "oduyacy_3_9_a.ipynb"
    results.grade(dict.fromkeys(names, scoring(1)), policy=policy, roster=roster)
    assert list(results.column("held").values()) == ["sheet", "time", ""]


ENGLISH = (
    "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,"
    'Last modified (submission),Last modified (grade)\nParticipant 1,al,"{}",,19,Yes,"{}",-'
)
GERMAN = (
    "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bearbeitungsstatus;"
    "Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);"
    "Feedback als Kommentar\nTeilnehmer/in1;al;al@x.de;{};;19,00;Unbewertet;Ja;{};-;\n"
    "Teilnehmer/in2;bo;bo@x.de;Zur Bewertung abgegeben;;19,00;Freigegeben;Nein;"
    "Mittwoch, 30. September 2026, 10:00;-;\n"
    "Teilnehmer/in3;cy;cy@x.de;Keine Abgabe;;19,00;Unbewertet;Ja;-;-;"
)
IN = "Submitted for grading"
EXTENDED = (
    f"{IN} - 1 day 10 hours late - Extension granted until: Saturday, 3 October 2026, 11:59 PM"
)
EXTENSION = 'extensions = { al = "2026-10-03 23:59" }'
SPÄT = "Zur Bewertung abgegeben - 1 Tag 10 Stunden zu spät"


@pytest.mark.parametrize(
    ("sheet", "status", "time", "extension", "days"),
    [
        (ENGLISH, EXTENDED, "Monday, 5 October 2026, 10:20 AM", EXTENSION, 2),
        (ENGLISH, EXTENDED, "-", EXTENSION, 2),
        (ENGLISH, EXTENDED, "-", "", 2),
        (ENGLISH, f"{IN} - 1 day 10 hours late - Extension granted until…", "", EXTENSION, 2),
        (ENGLISH, f"{IN} - 1 day 10 hours late", "Friday, 2 October 2026, 10:20 AM", EXTENSION, 0),
        (ENGLISH, f"{IN} - 1 day 10 hours late", "Monday, 5 October 2026, 10:20 AM", EXTENSION, 2),
        (ENGLISH, f"{IN} - 1 day late", "Friday, 2 October 2026, 12:40 AM", "", 2),
        (ENGLISH, f"{IN} - 1 day late", "Thursday, 1 October 2026, 11:59 PM", "", 1),
        (ENGLISH, f"{IN} - 1 day late", "02/10/2026 00:40", "", 2),
        (ENGLISH, f"{IN} - 30 secs late", "Wednesday, 30 September 2026, 11:59 PM", "", 0),
        (ENGLISH, IN, "Wednesday, September 30, 2026, 9:00 PM", "", 0),
        (ENGLISH, IN, "Friday, 2 October 2026, 9:00 PM", "", None),
        (ENGLISH, f"{IN} - 5 days late", "Wednesday, 30 September 2026, 9:00 PM", "", None),
        (GERMAN, SPÄT, "Freitag, 2. Oktober 2026, 10:20", "", 2),
        (GERMAN, SPÄT, "Freitag, 2. Oktober 2026, 10:20", EXTENSION, 0),
        (GERMAN, "Zur Bewertung abgegeben", "Mittwoch, 30. September 2026, 23:10", "", 0),
        (GERMAN, SPÄT, "02.10.2026 10:20", "", None),
        (GERMAN, SPÄT, "Mittwoch, 30. September 2026, 10:20", "", None),
    ],
    ids=lambda each: str(each)[-24:],
)
def test_moodles_lateness_is_read_or_else_held(results, sheet, status, time, extension, days):
    sheet = sheet.format(status, time)
    files = {"al_1_assignsubmission_file/a.ipynb": scoring(19)}
    results.grade(files, roster=sheet, policy=LATE + extension)
    column = 3 if sheet.startswith("Identifier") else 4
    marks = results.upload("--automatic", sheet=sheet, platform="moodle", column=column)
    expected = {} if days is None else {"al": pytest.approx(19 - 1.9 * days)}
    assert {name: float(mark.replace(",", ".")) for name, mark in marks.items()} == expected


@pytest.mark.parametrize(
    "first", [(IN, "Wednesday, 30 September 2026, 9:00 PM"), ("No submission", "-")]
)
def test_an_older_worksheet_says_nothing_of_newer_work(results, first):
    old = ENGLISH.format(*first)
    new = ENGLISH.format(f"{IN} - 10 hours late", "Thursday, 1 October 2026, 9:59 AM")
    results.grade({"al_1_assignsubmission_file/a.ipynb": scoring(5)}, roster=old, policy=LATE)
    results.grade({"al_1_assignsubmission_file/a.ipynb": scoring(19)})
    for sheet, marks in (old, {}), (new, {"al": "17.1"}), (old, {}):
        assert results.upload("--automatic", sheet=sheet, platform="moodle", column=3) == marks


def test_a_time_in_the_policy_is_not_passed_on_to_a_later_attempt(results):
    policy = LATE + 'handed_in = { al = "2026-09-30 20:00" }'
    results.grade(results.canvas(al=scoring(5), late=["al"]), policy=policy)
    assert results.upload("--automatic") == {"al": "5"}
    results.grade(results.canvas(al=scoring(19), late=["al"]))
    assert results.upload("--automatic") == {}
    written(results.folder, {"policy.toml": policy.replace("09-30 20", "10-02 20")})
    assert results.upload("--automatic") == {"al": "15.2"}


def test_a_total_for_missing_work_waits_once_the_work_comes(results):
    results.grade(results.canvas(al=scoring(5)), roster=ROSTER)
    results.cards("override", "bo", "01", "0", "--reason", "Nothing came")
    assert "override" in results.grade(results.canvas(bo=scoring(19)))
    assert results.upload("--automatic") == {"al": "5"}
    results.cards("override", "bo", "01", "none")
    assert results.upload("--automatic")["bo"] == "19"


@pytest.mark.parametrize("what", ["push", "01"])
def test_a_teams_feedback_shows_no_members_own_override(results, what):
    files = {
        "Red_7_assignsubmission_file/a.ipynb": scoring(19),
        "Cy Oduya_8_assignsubmission_file/a.ipynb": scoring(9),
    }
    roster = "Name,ID,Group\nAda Quill,1,Red\nBo Lind,2,Red\nCy Oduya,3,"
    results.grade(files, roster=roster)

    def exported():
        said = results.cards("export", "--feedback", "--out", results.folder / "back.zip")
        with zipfile.ZipFile(results.folder / "back.zip") as back:
            return said, [back.read(name).decode() for name in back.namelist()]

    results.cards("override", "Red", what, "0", "--reason", "For the team")
    assert any("For the team" in page for page in exported()[1])
    for name in "Ada Quill", "Bo Lind":
        results.cards("override", name, what, "1", "--reason", f"A private matter of {name}")
    said, pages = exported()
    assert len(pages) == 1 and "private matter" not in pages[0]
    assert "Left out: Ada Quill and Bo Lind. One file would show" in said


def test_a_canvas_groups_override_stays_when_another_member_hands_in(results):
    results.grade({"kites_1_7_a.ipynb": scoring(5)}, roster=teams("Kites", "Kites"))
    results.cards("override", "kites", "last_card", "2", "--reason", "So")
    said = results.grade({"kites_2_8_a.ipynb": scoring(19)})
    assert results.column("total") == {"al": "21", "bo": "21"} and "nobody" not in said
    assert results.column("status") == {"al": "ok", "bo": "ok"}  # the written answer is the same


def test_a_translated_worksheet_whose_columns_have_moved_is_refused(results):
    lines = [line.split(";")[::-1] for line in GERMAN.format(SPÄT, "-").splitlines()]
    with pytest.raises(CourseError, match="Moodle's own order"):
        results.grade(results.canvas(al=scoring(1)), roster="\n".join(map(";".join, lines)))


def test_a_german_status_is_no_group_and_a_locked_grade_is_seen(results):
    sheet = GERMAN.format("Zur Bewertung abgegeben", "Mittwoch, 30. September 2026, 23:10")
    files = {f"{n}_assignsubmission_file/a.ipynb": scoring(5) for n in ("al_1", "bo_2")}
    results.grade(files, roster=sheet)
    roster = json.loads((results.out / "record/class.json").read_bytes())["roster"]
    assert [person["group"] for person in roster] == ["", "", ""]
    assert results.upload("--automatic", sheet=sheet, platform="moodle", column=4) == {"al": "5"}
    assert "bo (the grade is locked" in results.said


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("vendredi 2 octobre 2026, 09:41", "10-02T09:41"),
        ("martes, 3 de marzo de 2026, 21:05", "03-03T21:05"),
        ("divendres, 2 d’octubre 2026, 09:41", "10-02T09:41"),
        ("пятница, 2 октября 2026, 09:41", "10-02T09:41"),
        ("2026年 10月 2日(金曜日) 09:41", "10-02T09:41"),
        ("Friday, 2 October 2026, 12:05 AM", "10-02T00:05"),
        ("2 listopada 2026, 09:41", ""),
        ("2026年10月2日 下午 9:41", ""),
        ("31 February 2026, 09:41", ""),
    ],
)
def test_a_time_is_read_in_its_own_language_or_not_at_all(text, time):
    assert parse_time(text) == (time and f"2026-{time}:00")


def test_a_time_in_a_name_that_cannot_be_read_waits_for_the_policy_or_a_person(results):
    files = {
        f"{n}-5 - {who} - 2 Okt 2026 1000/a.ipynb": scoring(19) for n, who in enumerate("AB", 1)
    }
    results.grade(files, policy=LATE)
    assert results.column("held") == {"A": "time", "B": "time"}
    results.grade(files, policy=LATE + 'handed_in = { A = "2026-10-02 10:00" }')
    results.cards("accept", "--all", "--kind", "time")
    assert results.column("late_penalty") == {"A": "4.4", "B": ""}
    assert results.column("held") == {"A": "", "B": ""}


@pytest.mark.parametrize(
    ("user", "extension", "penalty"),
    [
        ({}, "", "4.4"),
        ({"assignment": {"due_date": "2026-10-01T23:59:00-04:00"}}, "", "2.2"),
        ({"assignment": {"due_date": "2026-09-30T23:59:00-04:00"}}, "", "4.4"),
        ({"sid": "20260041"}, "extensions = { 20260041 = 2026-10-03 }", ""),
    ],
)
def test_gradescope_gives_a_students_own_deadline_and_number(results, user, extension, penalty):
    run = {
        "created_at": "2026-10-02T10:00:00-04:00",
        "assignment": {"due_date": "2026-09-30T23:59:00-04:00"},
        "users": [{"id": 6001, "name": "al", "email": "al@x.edu", **user}],
    }
    files = {"submission/a.ipynb": scoring(19), "submission_metadata.json": json.dumps(run)}
    results.grade(files, policy=f'timezone = "America/Toronto"\n{LATE}{extension}')
    assert results.column("late_penalty") == {"al": penalty}


@pytest.mark.parametrize(
    ("roster", "encoding"),
    [
        ("Name,ID\n山田 太郎,1\n佐藤 花子,2", "cp932"),
        ("氏名,学籍番号\n山田 太郎,1", "cp932"),
        ("Name,ID\nヤマダ,1", "cp932"),
        ("Name,ID\n王伟,1\n李娜,2", "gbk"),
        ("Name,ID\n김민준,1", "cp949"),
        ("Name,ID\nИван Петров,1", "cp1251"),  # noqa: RUF001
    ],
)
def test_a_roster_that_would_be_garbled_is_refused(results, roster, encoding):
    with pytest.raises(CourseError, match=r"roster.csv, line \d: its encoding .* \"CSV UTF-8\""):
        results.grade(results.canvas(al=scoring(1)), roster=roster.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_western_names_are_read_in_any_of_their_encodings(results, encoding):
    names = ["Jääskeläinen Äijä", "Bob “Bo” O’Neil", "Šárka Žáková", "Þórður Conceição"]
    roster = "\n".join(["Name,ID", *(f"{name},{n}" for n, name in enumerate(names, 11))])
    results.grade({"11.ipynb": scoring(1)}, roster=roster.encode(encoding))
    assert {row["student"] for row in read_csv(results.out / "grades.csv")} == set(names)


@pytest.mark.parametrize(
    "badge",
    [
        '<a href="https://colab.research.google.com/github/a/b/blob/main/x.ipynb" target="_parent">'
        '<img src="https://colab.research.google.com/assets/colab-badge.svg" alt="Open In Colab"/></a>',  # noqa: E501
        "[![Open In Colab](https://colab.research.google.com/assets/colab-badge.svg)](https://x/y)",
    ],
)
def test_colabs_badge_is_no_answer(results, badge):
    work = scoring(1, "")
    results.grade({"al.ipynb": work.add(badge, before=work.cells[0]["id"], kind="markdown")})
    assert "(No answer was found.)" in results.page("al")


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("[07_yukon_project]", r"\[07_yukon_project\] is not an exercise; try 07b_yukon_project"),
        ("[12_tradeoffs]", r"\[12_tradeoffs\] is not an exercise; try 10_tradeoffs"),
        ("[12]", r"\[12\] is not an exercise"),
        (f"[1]\n[{LISTS}]", r"is the same exercise as \[1\]"),
        ("[01]\nshow_rubric = 'no'", "01.show_rubric is true or false"),
        (SHEET + 'column = "Week"', r"with 01\.sheets\.lab\.column in policy\.toml .*Name; Lab"),
    ],
)
def test_a_key_of_the_policy_that_fits_nothing_is_named(results, policy, cause):
    written(results.folder, {"lab.csv": "Name,Lab\nal,1"})
    with pytest.raises(CourseError, match=cause):
        results.grade(results.canvas(al=scoring(1)), policy=policy)
