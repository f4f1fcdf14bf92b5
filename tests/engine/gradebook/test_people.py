"""Each mark reaches the right person, from the platform's download to the file that goes back."""

import json
import re
import shlex

import pytest
from classes import graded_quickly, grades, read_csv, scoring, written
from helpers import DATA, in_process

from course_engine.course import CourseError

DOWNLOADS = {each["name"]: each for each in json.loads((DATA / "downloads.json").read_bytes())}
MOODLE = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade),Feedback comments"
)


def download(name):
    """Each notebook scores its place in the list of files, counting from 1."""
    contents = DOWNLOADS[name].get("contents", {})
    other = {"pdf": "%PDF-1.7", "html": "<p>Hello</p>"}
    return {
        file: contents.get(file) or other.get(file.rpartition(".")[2]) or scoring(place)
        for place, file in enumerate(DOWNLOADS[name]["files"], 1)
    }


def canvas(*people):
    lines = [f'"{name}",{id},A,' for id, name in people]
    return "\n".join(["Student,ID,Section,Lists (7)", "Points Possible,,,19", *lines])


def moodle(*people):
    return "\n".join(
        [MOODLE, *(f"Participant {n},{name},,{group},,19,-," for n, name, group in people)]
    )


def uploaded(folder, platform, sheet, key=1, mark=-1):
    """The marks in the file to upload, and what the command said."""
    written(folder, {"sheet.csv": sheet})
    options = [f"--{platform}", folder / "sheet.csv", "--automatic", "--out", folder / "up.csv"]
    said = in_process("export", folder / "out", *options)
    rows = [list(row.values()) for row in read_csv(folder / "up.csv")]
    return {row[key]: row[mark] for row in rows}, said


def settle(folder, student, *names):
    """Runs the command in the row's notes."""
    command = shlex.split(re.search(r"`cards (assign [^`]+)`", grades(folder, "notes")[student])[1])
    return in_process(*(word for word in command if word not in ("STUDENT", "PARTNER")), *names)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_each_download_gives_each_person_their_latest_file(tmp_path, name):
    rows = graded_quickly(tmp_path, download(name)).rows
    if name == "classroom-drive-folder":
        (nameless,) = [row for row in rows if row.doubt]
        assert nameless.handin.upload.file.endswith("1/01_linked_lists.ipynb") and nameless.result
        rows.remove(nameless)
    got = sorted((row.id, row.handin.upload.file.partition("/")[2]) for row in rows)
    people = DOWNLOADS[name]["people"]
    assert got == sorted((person["id"] or "", person["files"][0]) for person in people)
    for person in people:
        assert any(person["name"] in row.student for row in rows)
    flagged = [row.student for row in rows if row.status == "review"]
    guesses = {"gradescope-run-two-copies": ["Ada Quill"], "canvas-groups": ["team_3"]}
    assert flagged == (guesses | {"classroom-drive-folder": ["Ada Quill"]}).get(name, [])
    late = {"canvas-individuals": "102", "canvas-groups": "104", "canvas-anonymous": "Ab3Xz"}
    late |= {"gradescope-run-two-copies": "6001", "gradescope-run-pdf-only": "6002"}
    assert "".join(row.id for row in rows if row.policy.is_late) == late.get(name, "")


def test_a_moodle_team_is_matched_by_its_whole_name_and_never_by_its_number(tmp_path):
    files = download("moodle-teams")
    sheet = moodle((7, "Di", ""), (41, "Ada", "Lab"), (42, "Bo", "Lab"), (43, "Cy", "Lab-B"))
    graded_quickly(tmp_path, files)
    assert uploaded(tmp_path, "moodle", sheet, mark=4)[0] == {"Ada": "3", "Bo": "3", "Cy": "2"}
    del files["Lab_7_assignsubmission_file/01_linked_lists.ipynb"]
    graded_quickly(tmp_path / "b", files, roster=sheet)
    assert uploaded(tmp_path / "b", "moodle", sheet, mark=4)[0] == {"Cy": "2"}
    assert [n for n, s in grades(tmp_path / "b", "status").items() if s == "missing"] == [
        "Ada",
        "Bo",
        "Di",
    ]


@pytest.mark.parametrize("listed", [False, True])
def test_older_moodle_gives_each_member_their_own_copy(tmp_path, listed):
    sheet = moodle(
        (41, "Ada Quill", "Lab"), (42, "Bo Fenwick", "Lab"), (43, "Cy Marsh-Oduya", "Lab-B")
    )
    graded_quickly(tmp_path, download("moodle-teams-older"), roster=listed and sheet)
    marks, _ = uploaded(tmp_path, "moodle", sheet, mark=4)
    assert marks == {"Ada Quill": "1", "Bo Fenwick": "3", "Cy Marsh-Oduya": "2"}


def test_a_name_in_a_comment_or_a_namesake_earns_nothing_and_totals_are_ignored(tmp_path):
    files = {"Ann Lee.ipynb": scoring(5), "Al Wu_9_assignsubmission_file/a.ipynb": scoring(6)}
    graded_quickly(tmp_path, files)
    sheet = (
        moodle((1, "Ann Lee", ""), (3, "Al Wu", ""), (2, "Bob", "")) + "@Ann Lee?\nTotal,,,,,57,,"
    )
    marks, said = uploaded(tmp_path, "moodle", sheet, mark=4)
    assert marks == {"Ann Lee": "5"} and "Unmatched: Al Wu" in said


def test_the_gradebook_shows_where_a_canvas_groups_name_ends(tmp_path):
    graded_quickly(tmp_path, download("canvas-groups"))
    people = [
        (101, "A, A"),
        (104, "B, B"),
        (107, "C, C"),
        (110, "D, D"),
        (113, "E, E"),
        (4, "F, F"),
    ]
    marks = {"101": "2", "104": "3", "110": "1", "113": "4"}
    assert uploaded(tmp_path, "canvas", canvas(*people))[0] == marks | {"107": "5"}
    both, said = uploaded(tmp_path, "canvas", canvas(*people, (3, "G, G")))
    assert both == marks and "cards assign" in said


def test_a_list_of_groups_gives_every_member_the_mark(tmp_path):
    roster = "name,id,group\nAda,107,Team_3\nBo,108,Team_3\nCy,3,Lab 1\nDi,101,Lab 1\nEd,5,\n"
    files = {name: work for name, work in download("canvas-groups").items() if name[0] in "lt"}
    graded_quickly(tmp_path, files, roster=roster)
    sheet = canvas((107, "Ada"), (108, "Bo"), (3, "Cy"), (101, "Di"), (5, "Ed"))
    assert uploaded(tmp_path, "canvas", sheet)[0] == {"107": "5", "108": "5", "3": "2", "101": "2"}
    in_process("override", tmp_path / "out", "Bo", "length", "0", "--reason", "Absent")
    in_process("override", tmp_path / "out", "lab1", "card_at", "2", "--reason", "Mended")
    assert grades(tmp_path) == {"Ada": "5", "Bo": "4", "Cy": "4", "Di": "4", "Ed": ""}


def test_a_student_number_at_the_start_of_a_files_name_is_not_an_id(tmp_path):
    graded_quickly(tmp_path, {"quillada_101_9001_20260041_hw.ipynb": scoring(7)})
    sheet = canvas((101, "Quill, Ada"), (9001, "Wu, Al"))
    assert uploaded(tmp_path, "canvas", sheet)[0] == {"101": "7"}


def test_an_anonymous_id_is_no_users_and_its_marks_follow_when_names_are_shown(tmp_path):
    files, sheet = download("canvas-anonymous"), canvas((40417, "Wu, Al"), (101, "Quill, Ada"))
    graded_quickly(tmp_path, files)
    in_process("override", tmp_path / "out", "anon_40417", "remove", "2", "--reason", "Fine")
    assert uploaded(tmp_path, "canvas", sheet)[0] == {}
    named = {"quillada_101_9003_a.ipynb": files["anon_40417_9003_01_linked_lists.ipynb"]}
    for name, again in ("named.zip", named), ("download.zip", files):
        assert len(graded_quickly(tmp_path, again, name).rows) == 3
        assert uploaded(tmp_path, "canvas", sheet)[0] == {"101": "4"}


def test_one_canvas_id_under_two_surnames_is_one_student(tmp_path):
    files = {"quillada_101_9001_a.ipynb": scoring(1), "marshada_101_9002_a.ipynb": scoring(2)}
    graded_quickly(tmp_path, files, roster=canvas((101, "Marsh, Ada")))
    assert grades(tmp_path) == {"Marsh, Ada": "2"}


def test_a_file_cannot_pass_for_another_platforms(tmp_path):
    forged = "wual_2_8_x_aquill_attempt_2026-10-01-09-05-07_a.ipynb"
    rows = graded_quickly(tmp_path, {"quillada_1_7_a.ipynb": scoring(1), forged: scoring(2)}).rows
    assert [row.owner.key for row in rows] == ["canvas:1", "canvas:2"]


def test_blackboard_gets_its_usernames_and_its_numbered_column(tmp_path):
    graded_quickly(tmp_path, download("blackboard-attempts"))
    title = "Homework 1 [Total Pts: 38 Score] |901"
    rows = [
        ["Last Name", "First Name", "Username", "Student ID", "Total [Total Pts: 5] |7", title],
        ["Quill", "Ada", "aquill", "20260042", "1", "Needs Grading"],
        ["Fenwick", "Bo", "20260042", "", "", ""],
        ["Wu", "Al", "awu", "", "", "9"],
    ]
    sheet = "\r\n".join("\t".join(f'"{cell}"' for cell in row) for row in rows).encode("utf-16")
    assert uploaded(tmp_path, "blackboard", sheet, key=2)[0] == {"aquill": "12", "20260042": "4"}
    assert list(read_csv(tmp_path / "up.csv")[0]) == [*rows[0][:3], title]


def test_a_receipt_shows_where_a_blackboard_username_begins(tmp_path):
    start = "HW_1_a_quill_attempt_2026-10-01-09-05-07"
    files = {f"{start}.txt": "Name: Ada Quill (a_quill)", f"{start}_a.ipynb": scoring(1)}
    files["HW_1_b_wu_attempt_2026-10-01-09-05-07_a.ipynb"] = scoring(2)
    assert [row.id for row in graded_quickly(tmp_path, files).rows] == ["a_quill", "b_wu"]


def test_brightspace_is_matched_by_name_and_namesakes_wait(tmp_path):
    title = "Lists Points Grade <Numeric MaxPoints:19 Weight:10>"
    header = f"OrgDefinedId,Username,Last Name,First Name,{title},End-of-Line Indicator\n"
    sheet = f"{header}#0071,#aquill,Quill,Ada,,#\n#0072,#bfen,Fenwick,Bo,,#\n"
    graded_quickly(tmp_path, download("brightspace-flat"))
    assert uploaded(tmp_path, "brightspace", sheet, 0, 2)[0] == {"#0071": "1", "#0072": "4"}
    assert read_csv(tmp_path / "up.csv")[0]["End-of-Line Indicator"] == "#"
    folder, sheet = tmp_path / "b", f"{sheet}#0073,#aquill2,Quill,Ada,,#\n"
    graded_quickly(folder, download("brightspace-folders"), roster=sheet)
    assert uploaded(folder, "brightspace", sheet, 0, 2)[0] == {}
    settle(folder, "Ada Quill (310057)", "aquill2")
    assert uploaded(folder, "brightspace", sheet, 0, 2)[0] == {"#0073": "3"}


def test_a_gradescope_pair_reaches_another_platform_by_student_number(tmp_path):
    graded_quickly(tmp_path, download("gradescope-export"))
    sheet = "LastName,FirstName,ID,SIS User ID,Section,Notes,Lists (7)\nPoints Possible,,,,,,19\n"
    sheet += "Quill,Ada,1,20260041,A,x,\nFenwick,Robert,2,20260042,A,,\nMarsh,Cy,3,20260043,B,,\n"
    assert uploaded(tmp_path, "canvas", sheet)[0] == {"1": "1", "2": "2", "3": "2"}
    first = {"Student": "Quill, Ada", "ID": "1", "Section": "A", "Lists (7)": "1"}
    assert read_csv(tmp_path / "up.csv")[0] == first


@pytest.mark.parametrize("roster", [None, "Name\nQuill, Ada\nBo Fenwick\nCy Oduya\n"])
def test_work_with_no_name_is_graded_and_waits_for_its_command(tmp_path, roster):
    folder, sheet = (
        tmp_path / "it's mine",
        canvas((1, "Quill, Ada"), (2, "Fenwick, Bo"), (3, "Oduya, Cy")),
    )
    graded_quickly(folder, download("classroom-drive-folder"), roster=roster)
    nameless = "Homework 1/01_linked_lists"
    assert (grades(folder)[nameless], grades(folder, "status")[nameless]) == ("2", "review")
    in_process("override", folder / "out", nameless, "remove", "2", "--reason", "Fine")
    assert uploaded(folder, "canvas", sheet)[0] == {"2": "1"}
    in_process("accept", folder / "out", "Ada Quill")  # the likelier of her two files
    assert uploaded(folder, "canvas", sheet)[0] == {"1": "3", "2": "1"}
    with pytest.raises(CourseError, match="not one student"):
        settle(folder, nameless, "STUDENT")
    settle(folder, nameless, "Cy Oduya")
    graded_quickly(folder, download("classroom-drive-folder"))
    assert uploaded(folder, "canvas", sheet)[0] == {"1": "3", "2": "1", "3": "4"}
    assert len(list(folder.glob("out/feedback/*"))) == 3


def test_work_can_be_set_aside_and_brought_back(tmp_path):
    graded_quickly(tmp_path, {"al.ipynb": scoring(1), "template.ipynb": scoring(2)})
    in_process("assign", tmp_path / "out", "template", "--nobody")
    assert list(grades(tmp_path)) == ["al"]
    handle = re.search(r"set aside, as (\w+)", in_process("report", tmp_path / "out"))[1]
    in_process("assign", tmp_path / "out", handle, "al")
    assert grades(tmp_path) == {"al": "2"}


def test_a_declared_partner_gets_the_mark_unless_that_is_in_doubt(tmp_path):
    names = "Ada Quill", "Bo Fenwick", "Cy Wu", "Di Roy", "Ed Kim", "Flo Li", "Gus Ng", "Hal Ot"
    roster = "\n".join(
        ["First name,Surname,Email", *(f"{n.replace(' ', ',')},{n[:2]}@x.edu" for n in names)]
    )
    files = {
        "Ada Quill.ipynb": scoring(1, partners="Ada Quill and Fenwick, Bo"),
        "cy.ipynb": scoring(2, partners="Ed Kim, Zed"),
        "Di Roy_final.ipynb": scoring(3, partners="ed@x.edu"),
        "Flo Li.ipynb": scoring(4, partners="Gus Ng"),
        "Gus Ng.ipynb": scoring(5),
    }
    graded_quickly(tmp_path, files, roster=roster)
    sheet, notes = canvas(*enumerate(names, 1)), grades(tmp_path, "notes")
    marks = {"1": "1", "2": "1", "3": "2", "4": "3", "6": "4", "7": "5"}
    assert uploaded(tmp_path, "canvas", sheet)[0] == marks
    assert "Zed" in notes["Cy Wu"] and "handed in other work" in notes["Flo Li"]
    assert (
        "Hal Ot" in (tmp_path / "out/class.html").read_text("utf-8").partition("in nothing: 1")[2]
    )
    settle(tmp_path, "Ed Kim")
    settle(tmp_path, "Flo Li")
    assert uploaded(tmp_path, "canvas", sheet)[0] == marks | {"5": "2", "7": "4"}


def test_an_emailed_file_replaces_the_platforms_for_the_same_person(tmp_path):
    sheet = canvas((101, "Quill, Ada"))
    graded_quickly(tmp_path, {"quillada_101_9001_a.ipynb": scoring(1)}, roster=sheet)
    graded_quickly(tmp_path, {"a.ipynb": scoring(9)}, "mail.zip", student="Ada Quill")
    assert uploaded(tmp_path, "canvas", sheet)[0] == {"101": "9"} and len(grades(tmp_path)) == 1


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("name,id\nAl,1\nBo,1", "row 3: 1 is also on row 2"),
        ("name,group\nAl,1\nAl,1", "row 3: Al is also on row 2"),
        ("colour,shape\nred,round", "lists nobody"),
    ],
)
def test_a_class_list_that_cannot_tell_people_apart_is_refused(tmp_path, roster, cause):
    with pytest.raises(CourseError, match=cause):
        graded_quickly(tmp_path, {"al.ipynb": scoring(1)}, roster=roster)
    assert not (tmp_path / "out").exists()


def test_a_rule_of_dashes_is_not_a_student(tmp_path):
    graded_quickly(tmp_path, {"Al Wu.ipynb": scoring(5)}, roster="Name,ID\n---\nAl Wu,7\n```\n")
    assert grades(tmp_path) == {"Al Wu": "5"}
