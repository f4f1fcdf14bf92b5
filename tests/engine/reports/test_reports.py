"""What a student is told about a written mark, and the pages about the class and the term."""

import json
import re
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup
from classes import LISTS, PROOF, TRICK, Results, no_kernels, read_csv, scoring, written, zipped
from helpers import Work, copy_course, in_process

from course_engine.course import CourseError, find_course
from course_engine.grading.maintenance import refresh_guides
from course_engine.marking.session import MarkingSession
from course_engine.notebook.rubric import rubric_items

ITEMS = [
    item.text for item in rubric_items(Work(TRICK, is_authors=True)["rubric-design"]["source"])
]
ROSTER = "Name,ID\nal,1\nbo,2\ncy,3\ndi,4"


def mark(results, *marks):
    """Each mark is for the next student: a list of the items to tick, or else the points."""
    session = MarkingSession(results.out, "Ann")
    shown = session.ask({"do": "show", "question": f"{TRICK}.design"})
    for given in marks:
        ticks = [shown["items"][n]["id"] for n in given] if isinstance(given, list) else []
        session.ask({**shown, "do": "mark", "items": ticks, "points": "" if ticks else given})
        session.ask({**shown, "do": "comment", "text": "Say <why>."})
        shown = session.ask({**shown, "do": "show", "move": 1})


def text_of(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


def feedback(results, form):
    if form == "page":
        return text_of(results.page("al"))
    if form == "gradescope":
        results.cards("export", "--gradescope", "--out", results.folder / "results.json")
        tests = json.loads((results.folder / "results.json").read_bytes())["tests"]
        return " ".join(test["output"] for test in tests)
    results.cards("export", "--feedback", "--out", results.folder / "back.zip")
    with zipfile.ZipFile(results.folder / "back.zip") as archive:
        (name,) = archive.namelist()
        if name.endswith(".zip"):
            return text_of(zipfile.ZipFile(archive.open(name)).read("feedback.html"))
        data = archive.read(name).decode()
    if name.endswith(".ipynb"):
        return text_of("".join(cell["source"] for cell in json.loads(data)["cells"]))
    return text_of(data) if name.endswith(".html") else data


FORMS = {
    "page": "al_1_7_a.ipynb",
    "gradescope": "al_1_7_a.ipynb",
    "notebook": "al_1_7_a.ipynb",
    "text": "al_1_7_a.txt",
    "zip": "al_1_7_a.zip",
    "moodle": "al_7_assignsubmission_file/a.ipynb",
}


@pytest.mark.parametrize("policy", ["# None", "show_rubric = false", "[02]\nshow_rubric = false"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_feedback_says_why_a_written_mark_is_what_it_is(results, form, policy):
    work = scoring(1, name=TRICK)
    results.grade(
        {FORMS[form]: zipped({"a.ipynb": work}) if form == "zip" else work}, policy=policy
    )
    assert ITEMS[0] not in feedback(results, form)  # until it has been marked
    mark(results, [1])
    said = feedback(results, form).replace("(1 point):", "1 point")
    texts = ITEMS if policy == "# None" else ["Item 1", "Item 2", "Item 3"]
    for verdict, text in zip(["Missed", "Earned", "Missed"], texts, strict=True):
        assert f"{verdict} 1 point {text}" in said
    assert (ITEMS[0] in said) == (policy == "# None") and "Say <why>." in said
    asked = json.loads((results.out / "record/class.json").read_bytes())["exercises"][TRICK]
    (guide,) = [each["guide"] for each in asked["questions"] if each["id"] == "design"]
    assert " ".join(guide["asked"].split()[-4:]) in said and guide["model"][-40:] not in said


def test_the_class_page_counts_missed_items_but_no_overridden_answer(results):
    results.grade(results.canvas(**dict.fromkeys(results.NAMES, scoring(2, name=TRICK))))
    mark(results, [0], "0", "1.5", [0])
    for question in "design", "deal_across":
        results.cards("override", "di", question, "3", "--reason", "Mended")
    rows = BeautifulSoup((results.out / "class.html").read_bytes(), "html.parser")("tr")
    said = {row.td.text: text_of(str(row)) for row in rows if row.td}
    assert (
        f"2 × missed item 2: {ITEMS[1]}" in said["design"] and "1 × missed item 1" in said["design"]
    )
    assert "without items: 1 Overridden: 1" in said["design"]
    assert "3 × no cause" in said["deal_across"] and "4 × no cause" in said["join"]
    assert f"Looked for 1 point {ITEMS[0]}" in text_of(results.page("cy"))


def test_the_same_points_for_different_items_are_listed_and_neither_is_told(results, tmp_path):
    results.grade(results.canvas(al=scoring(2, name=TRICK)))
    laptop = Results(tmp_path / "laptop")
    shutil.copytree(results.out, laptop.out)
    mark(results, [0, 1])
    mark(laptop, [0, 2])
    assert "same points for different items" in results.cards("merge", laptop.out)
    assert results.column(f"{TRICK}.design", TRICK) == {"al": "2"}
    page = text_of(results.page("al"))
    assert (page.count("Earned"), page.count("Looked for"), page.count("Missed")) == (1, 2, 0)


def test_a_reworded_rubric_still_explains_the_marks_that_were_given_by_it(results):
    results.grade(results.canvas(al=scoring(2, name=TRICK)))
    mark(results, [0])
    course = copy_course(results.folder / "course")
    work = Work(TRICK, is_authors=True)
    work["rubric-design"]["source"] = work["rubric-design"]["source"].replace("Says what", "Tells")
    work.save(course / f"solutions/{TRICK}.ipynb")
    refresh_guides(results.out, find_course(course), chosen=True)
    results.cards("report")
    assert f"Earned 1 point {ITEMS[0]}" in text_of(results.page("al"))


def test_the_term_has_a_total_for_each_student_and_says_who_needs_a_word(results):
    weeks = {
        LISTS: {"al": 19, "bo": 19, "cy": 19, "di": 5},
        TRICK: {"al": 21, "bo": 21, "di": 5},
        PROOF: {"al": 18, "bo": 6, "di": 5},
    }
    for name, points in weeks.items():
        works = {who: scoring(n, name=name) for who, n in points.items()}
        results.grade(results.canvas(**works), roster=ROSTER + "\n=ed<b>,5")
    for question in "last_card", "design", "costs":
        results.cards("weight", question, "0")
    rows = [list(row.values()) for row in read_csv(results.out / "term.csv")]
    assert rows[1:] == [
        ["al", "1", "19", "21", "", "40", "40", "100", "", PROOF],
        ["bo", "2", "19", "21", "", "40", "40", "100", "", PROOF],
        ["cy", "3", "19", "", "", "19", "64", "29.7", f"{TRICK} {PROOF}", ""],
        ["di", "4", "5", "5", "", "10", "40", "25", "", PROOF],
    ]
    page = text_of((results.out / "term.html").read_bytes())
    stopped, _, behind = page.partition("Marks")[0].partition("Falling behind")
    assert rows[0][0] == "'=ed<b>" and "=ed<b> Has handed in nothing." in stopped
    assert "cy Has handed in nothing for the last 2" in stopped
    assert behind == f": 2 Student Why bo Fell from 100% to 33% on {PROOF}. di Has 25% so far. "


def test_a_newcomer_has_missed_nothing(results):
    results.grade(results.canvas(al=scoring(19)), roster="Name,ID\nal,1")
    results.grade(results.canvas(bo=scoring(21, name=TRICK)), roster="Name,ID\nal,1\nbo,2")
    assert [row["missing"] for row in read_csv(results.out / "term.csv")] == [TRICK, ""]


def test_work_that_is_not_due_yet_is_not_missing_from_the_term(results):
    policy = '[01]\ndue = "2026-09-16"\nextensions = { bo = 2999-01-01 }'
    results.grade(results.canvas(al=scoring(19)), roster=ROSTER, policy=policy)
    assert [row["missing"] for row in read_csv(results.out / "term.csv")] == ["", "", LISTS, LISTS]


@pytest.mark.parametrize("roster", [{"roster": ROSTER}, {}])
def test_somebody_who_handed_in_nothing_can_be_given_a_mark(results, roster):
    results.grade(results.canvas(bo=scoring(1, name=TRICK), cy=scoring(1, name=TRICK)), **roster)
    results.grade(results.canvas(al=scoring(19), di="%PDF"))
    results.cards("override", "bo", "reverse", "3", "--reason", "Shown at the session")
    results.cards("override", "cy", "01", "11", "--reason", "An oral exam")
    results.cards("override", "di", "01", "22", "--reason", "Read from the PDF")
    assert results.upload() == {"bo": "2.59", "cy": "9.5", "di": "19"}
    assert "Shown at the session" in results.page("bo") and "An oral exam" in results.page("cy")
    assert read_csv(results.out / "term.csv")[2][LISTS] == "11"
    assert "to no mark" in results.cards("override", "bo", "reverse", "none")
    assert "bo" not in results.upload()
    with pytest.raises(CourseError, match="from 0 to 22, so 23"):
        results.cards("override", "cy", "01", "23", "--reason", "Too much")
    with pytest.raises(CourseError, match="Zed: not one student"):
        results.cards("override", "Zed", "01", "2", "--reason", "Who")


def test_a_checkoff_counts_without_a_notebook(results):
    written(results.folder, {"lab.csv": "Name,Lab\nbo,4\ncy,0\ndi,5"})
    sheet = '.sheets.lab]\nfile = "lab.csv"\npoints = 5\nmissing = 0\n'
    files = results.canvas(al=scoring(19), di="%PDF")
    said = results.grade(files, roster=ROSTER, policy=f"[01{sheet}[02{sheet}")
    gradebook = results.GRADEBOOK.replace(",19", ",27")
    assert results.upload(sheet=gradebook) == {"bo": "4"} and "lab, out of 5" in results.page("bo")
    assert results.upload("--automatic") == {"al": "19"}
    results.follow(said)  # Di's file could not be read, so the 0 for it needed a person
    assert results.upload(sheet=gradebook) == {"bo": "4", "di": "5"}
    assert results.upload(exercise=TRICK) == {"bo": "15.2", "di": "19"}
    assert read_csv(results.out / "term.csv")[1]["total"] == "8"


def test_reports_and_marking_show_the_title_of_the_course_that_was_graded_with(tmp_path):
    title = 'Lists <b>& "more"'
    root = copy_course(tmp_path / "course")
    (root / "course.toml").write_text(f"title = '{title}'\npackage = 'cards'")
    files = written(tmp_path, {"in/al.ipynb": scoring(3)}) / "in"
    out = tmp_path / "out"
    with no_kernels():
        in_process("grade", files, "--out", out, "--course", root, "--unconfined", "--jobs", 1)
    in_process("report", out)
    pages = [BeautifulSoup(path.read_bytes(), "html.parser") for path in out.rglob("*.html")]
    assert [page.header.text for page in pages] == [title] * 3
    assert all(page.title.text.endswith(title) for page in pages)
    assert MarkingSession(out).ask({"do": "show"})["course"] == title


def test_export_has_an_option_for_each_platform_that_takes_a_sheet():
    options = re.findall(r"--(\w+) SHEET", in_process("export", "--help"))
    assert sorted(options) == ["blackboard", "brightspace", "canvas", "moodle"]
