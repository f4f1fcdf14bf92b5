"""What a release holds, what it leaves out, and what it refuses."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, Work, in_process

from course_engine.checking.exercise import exercise_called
from course_engine.course import CourseError, code_files, find_course
from course_engine.notebook import data_files
from course_engine.notebook.data_files import exercise_files
from course_engine.notebook.numbering import number_questions
from course_engine.notebook.reading import parse_notebook
from course_engine.notebook.written import written_in
from course_engine.publish.build import build_exercises, stale
from course_engine.publish.materials import student_materials
from course_engine.publish.release import make_release
from course_engine.publish.selection import notebooks_left_out
from course_engine.publish.update import update_copies

LISTS = "01_linked_lists"
LESSON = f"notebooks/{LISTS}.ipynb"
EXERCISE = f"exercises/{LISTS}.ipynb"
HIDDEN = "def f():\n    # BEGIN SOLUTION\n    {}\n    # END SOLUTION".format


class Home:
    """An instructor's copy, with one lesson and its solution."""

    def __init__(self, root):
        self.root = root
        self.lesson("# Lists")
        self.solution()

    def lesson(self, prose, code="", name=LESSON):
        work = Work("primers/big_o", "notebooks", is_authors=True)
        work.cells.clear()
        work.add(prose, kind="markdown").add(code).save(self.root / name)

    def solution(self, prose="", code="", hidden="pass", edit=lambda work: work):
        work = Work(is_authors=True).add(prose, before="answer-length", kind="markdown")
        work.add(code, before="answer-length")
        work["answer-length"]["source"] += f"\n{HIDDEN(hidden)}"
        edit(work).save(self.root / f"solutions/{LISTS}.ipynb")

    def write(self, *names, content=None):
        for name in names:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content or name)

    def materials(self, through="01"):
        return student_materials(find_course(self.root), through=through)

    def release(self, into, through="01", colab=None):
        make_release(find_course(self.root), into / "a.zip", [], through, colab)
        with zipfile.ZipFile(into / "a.zip") as archive:
            archive.extractall(into)
        return into / "cards-course"


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "mine")


NAMES = [
    "00_start", "01_lists", "01_lists-Copy1", "01b_midterm", "02_trick", "07_play", "midterm",
    "primers/sets", "primers/02_proofs", "exams/01_final", "02_extras/more", "glossary",
]  # fmt: skip
SETTINGS = """title = "T"\npackage = "cards"\nintroduction = ["00"]
[units]\nplay = ["07"]\n[released_with]\n07b = "07"\nglossary = "01"
"""
WEEK_1 = "00_start 01_lists sets glossary"
WEEK_2 = f"{WEEK_1} 01b_midterm 01b_exam 02_trick 02_proofs more"


@pytest.mark.parametrize(
    ("through", "units", "held"),
    [
        ("01", [], WEEK_1),
        (1, [], WEEK_1),
        ("01b", [], f"{WEEK_1} 01b_midterm 01b_exam"),
        ("02", [], WEEK_2),
        ("07", [], f"{WEEK_2} 07_play 07b_project"),
        (None, [], f"{WEEK_2} 07_play 07b_project"),
        (None, ["Play"], "00_start sets 07_play 07b_project"),
    ],
)
def test_a_notebook_goes_by_its_number(home, through, units, held):
    home.write("course.toml", content=SETTINGS)
    names = [f"notebooks/{name}.ipynb" for name in NAMES]
    names += ["exercises/01b_exam.ipynb", "exercises/07b_project.ipynb", "exercises/final.ipynb"]
    out = notebooks_left_out(names, find_course(home.root).settings, units, through)
    assert {re.split("[/.]", name)[-2] for name in names if name not in out} == set(held.split())


def test_a_second_lesson_with_one_number_is_left_out_unless_it_is_named(home):
    home.write("course.toml", content=f'{SETTINGS}01_extra = "01"')
    real = ["00_start", "01_lists", "01_extra", "02_part_one", "02_part_two"]
    spare = ["00_start copy", "01_lists_old", "01_midterm_draft"]
    names = [*(f"notebooks/{name}.ipynb" for name in real + spare), "exercises/01_lists.ipynb"]
    out = notebooks_left_out(names, find_course(home.root).settings, [], None)
    assert list(out) == [f"notebooks/{name}.ipynb" for name in spare]


@pytest.mark.parametrize("prose", ["Count the rows of `hands.csv`.", "Count the rows."])
def test_a_file_that_hidden_code_reads_ships_if_the_question_names_it(home, tmp_path, prose):
    home.solution(prose, hidden="open('hands.csv')")
    home.write("solutions/hands.csv")
    release = make_release(find_course(home.root), tmp_path / "a.zip", [], "01")
    is_named = "hands.csv" in prose
    assert ("masters/exercises/hands.csv" in release.files) == is_named
    assert ("name it in the question:\n  solutions/hands.csv" in release.listing()) != is_named


def test_a_solution_that_was_left_in_the_package_is_refused(home, tmp_path, monkeypatch):
    home.write("backup.py", content=HIDDEN("return 1"))
    files = code_files() | {"cards/backup.py": home.root / "backup.py"}
    monkeypatch.setattr("course_engine.publish.release.code_files", lambda _: files)
    with pytest.raises(CourseError, match=r"backup\.py: this file would be released, but it"):
        home.release(tmp_path)


@pytest.mark.parametrize(
    ("units", "through", "cause"),
    [([], "01c", "no such lesson; choose from 01$"), (["knots"], None, "choose from lists, trick")],
)
def test_an_unknown_lesson_or_unit_is_refused(home, units, through, cause):
    with pytest.raises(CourseError, match=cause):
        student_materials(find_course(home.root), units, through)


def test_a_release_lists_what_it_holds_and_what_it_left_out(home, tmp_path):
    home.lesson(
        "![a](img/a.png) [exam](midterm.ipynb#top) [key](../solutions/01_linked_lists.ipynb)"
    )
    home.lesson("Secret", name="notebooks/midterm.ipynb")
    home.lesson("Secret", name="notebooks/.ipynb_checkpoints/01_linked_lists-checkpoint.ipynb")
    home.lesson("# BEGIN SOLUTION, half written", name="solutions/01b_exam.ipynb")
    home.write("notebooks/img/a.png", "notebooks/img/b.png")
    home.write("course.toml", content='title = "Knots"\npackage = "cards"')
    out = tmp_path / "a.zip"
    said = in_process("release", "--through", "01", "--course", home.root, "--out", out)
    held, _, left_out = said.partition("Left out")
    assert all(name in held for name in [LESSON, EXERCISE, "notebooks/img/a.png"])
    for name in "midterm.ipynb", "01b_exam.ipynb", "img/b.png", "checks/card_trick.py":
        assert name in left_out and name not in held
    with zipfile.ZipFile(out) as archive:
        masters = [
            name.partition("masters/")[2] for name in archive.namelist() if "masters/" in name
        ]
        assert masters == [EXERCISE, LESSON, "notebooks/img/a.png"]
        assert b"(img/a.png) exam key" in archive.read(f"cards-course/masters/{LESSON}")
        assert b"Knots" in archive.read("cards-course/course.toml")


@pytest.mark.parametrize("name", ["01_answers", "answers", "primers/answers", "05_later"])
def test_a_solution_among_the_lessons_is_refused(home, name):
    Work(is_authors=True).save(home.root / f"notebooks/{name}.ipynb")
    with pytest.raises(CourseError, match=rf"{name}\.ipynb, cell \d+: '# BEGIN SOL"):
        home.materials()


def test_an_exercise_among_the_lessons_is_refused_only_if_it_has_answers(home):
    shutil.copy(ROOT / EXERCISE, home.root / "notebooks/00_quiz.ipynb")
    assert "notebooks/00_quiz.ipynb" in home.materials().notebooks
    Work().save(home.root / "notebooks/00_quiz.ipynb")
    with pytest.raises(CourseError, match=r"00_quiz\.ipynb, cell \d+: .* an answer filled in"):
        home.materials()


FOREIGN = [
    "# BEGIN HIDDEN TESTS\nf()\n# END HIDDEN TESTS", "    ### BEGIN HIDDEN TESTS", "# HIDDEN",
    "#begin hidden test", "## Hidden Test ##", "### HASHED AUTOTEST f()", "## Ignore ##",
    '""" # BEGIN TEST CONFIG\n"""', "# BEGIN PROMPT", "x = 1  # SOLUTION NO PROMPT",
    "### BEGIN SOLUTION\nx = 1\n### END SOLUTION", "rng = 3  # SEED", "# Model answer: 42",
]  # fmt: skip
FOREIGN_PROSE = [
    "=== BEGIN MARK SCHEME ===", "<!-- BEGIN SOLUTION -->", "# BEGIN QUESTION", "**SOLUTION**: 4",
    "Why?\n\n**Model answer: why**", "### Rubric",
]  # fmt: skip


@pytest.mark.parametrize("notebook", ["lesson", "solution"])
@pytest.mark.parametrize(
    ("prose", "code"), [("", each) for each in FOREIGN] + [(each, "") for each in FOREIGN_PROSE]
)
def test_a_marker_that_would_hide_nothing_is_refused(home, notebook, prose, code):
    getattr(home, notebook)(prose, code)
    with pytest.raises(CourseError, match=rf"{LISTS}\.ipynb, cell \d+: "):
        home.materials()


@pytest.mark.parametrize("metadata", [{"nbgrader": {"solution": True}}, {"tags": ["solution"]}])
def test_a_label_that_would_hide_nothing_is_refused(home, metadata):
    def label(work):
        work.cells[0]["metadata"] = metadata
        return work

    home.solution(edit=label)
    with pytest.raises(CourseError, match=r"cell 1: .* hides nothing here"):
        home.materials()


def test_ordinary_words_are_not_markers(home):
    code = "# Hidden cards come first.\n# The solution is unique.\n# begin tests with a seed\nx = 1"
    home.lesson("## Solution\n\nRubrics are for markers. Write `# BEGIN SOLUTION`.", code)
    assert LESSON in home.materials().notebooks


def with_cell_after(id, source, kind, tags=()):
    def edit(work):
        work.add(source, before=work.cells[work.cells.index(work[id]) + 1]["id"], kind=kind)
        work.cells[work.cells.index(work[id]) + 1]["metadata"] = {"tags": list(tags)}
        return work

    return edit


@pytest.mark.parametrize(
    ("after", "source", "kind"),
    [
        ("answer-last_card", "And so it is linear.", "markdown"),
        ("answer-last_card", "## The second half", "markdown"),
        ("answer-last_card", "cost = 52 * 51", "code"),
        ("rubric-last_card", "- 1: Says that it is linear.", "markdown"),
        ("rubric-last_card", "### Usual mistakes", "markdown"),
    ],
)
def test_a_second_cell_of_an_answer_or_a_rubric_is_refused(home, after, source, kind):
    home.solution(edit=with_cell_after(after, source, kind))
    with pytest.raises(CourseError, match=r"ipynb, cell \d+: this follows the .* of last_card"):
        home.materials()
    home.solution(edit=with_cell_after(after, source, kind, tags=["public"]))
    assert source.encode() in home.materials().notebooks[EXERCISE]


FILES = ["in/a.csv", "in/b.txt", "in/deep/c.csv", "my pic.png", "top.csv"]


@pytest.mark.parametrize(
    ("prose", "code", "expected"),
    [
        ('![x](my%20pic.png "A title")', "", ["my pic.png"]),
        ("![x](<my pic.png>) [y](./top.csv?raw#1)", "", ["my pic.png", "top.csv"]),
        ("<IMG width=3 src='my pic.png'> <a href=top.csv>y</a>", "", ["my pic.png", "top.csv"]),
        ("![x][p]\n\n[p]: my%20pic.png", "", ["my pic.png"]),
        ("[all](in/)", "", FILES[:3]),
        ("`![x](no.png)` ![x](https://a.example/x.png) ![x](attachment:x.png) top.csv", "", []),
        ("", "%time open('top.csv')", ["top.csv"]),
        ("", "def broken(:\n    open('top.csv')", ["top.csv"]),
        ("", "open(Path('in') / 'a.csv'), os.path.join('in', 'b.txt')", FILES[:2]),
        ("", "os.listdir('in')", FILES[:3]),
        ("", "open(f'in/{name}.txt')", ["in/b.txt"]),
        ("", "Path(folder) / 'top.csv'", ["top.csv"]),
        ("", "x['in'], print('in'), os.listdir('.'), Path('..'), f'{x}.csv', '/', '*', ''", []),
        ("", "open('top.csv', 'w')", []),
    ],
)
def test_the_files_that_a_notebook_refers_to_go_with_it(home, prose, code, expected):
    home.write(*(f"{folder}/{name}" for folder in ("notebooks", "solutions") for name in FILES))
    home.lesson(prose, code)
    home.solution(prose, code)
    materials = home.materials()
    for folder, source in ("notebooks", "notebooks"), ("exercises", "solutions"):
        data = {name: text for name, text in materials.data.items() if name.startswith(folder)}
        assert data == {f"{folder}/{name}": f"{source}/{name}".encode() for name in expected}
        assert all(f"{folder}/{name}" in materials.left_out for name in {*FILES} - {*expected})
    assert list(exercise_files(exercise_called(LISTS), find_course(home.root))) == expected


def test_what_only_a_solution_or_a_later_notebook_uses_stays_behind(home):
    def edit(work):
        work["answer-last_card"]["source"] += "\n\n![proof](../data/proof.png)"
        work["rubric-last_card"]["source"] += "\n\n[notes](notes.txt)"
        return work

    code = "DATA = Path('../data')\nOUT = 'out.csv'\nload('mine.py'), show(OUT + '')"
    hidden = "open(DATA / 'key.csv'), os.listdir('../data/keys'), open('expected.csv')"
    home.solution("[your result](plot.png)", "savefig('plot.png')\n" + code, hidden, edit)
    home.lesson("", "open('../data/exam.csv')", name="notebooks/01b_exam.ipynb")
    secret = ["data/key.csv", "data/keys/1.csv", "data/proof.png", "data/exam.csv"]
    beside = ["expected.csv", "notes.txt", "mine.py", "plot.png"]
    home.write("data/hands.csv", *secret, *(f"solutions/{name}" for name in beside))
    materials = home.materials()
    assert list(materials.data) == ["data/hands.csv"]
    assert {*secret, *(f"exercises/{name}" for name in beside)} <= set(materials.left_out)
    assert "data/exam.csv" in home.materials("01b").data


def test_nothing_comes_from_outside_or_from_the_solutions(home, tmp_path):
    home.write("../private.csv", "results/grades.csv", "solutions/key.csv")
    links = {"a.csv": tmp_path / "private.csv", "b.csv": home.root / "solutions/key.csv"}
    for name, target in links.items() if os.name != "nt" else []:
        (home.root / "notebooks" / name).symlink_to(target)
    paths = ["../../private.csv", "../results/grades.csv", "../solutions/key.csv", *links]
    home.lesson(" ".join(f"[x]({path})" for path in paths), repr(str(tmp_path / "private.csv")))
    materials = home.materials()
    assert materials.data == {} and "results/grades.csv" in materials.left_out


@pytest.mark.parametrize(
    ("prose", "cause"),
    [
        (
            "![a](img/none.png)",
            "notebooks/01_linked_lists.ipynb, cell 1: 'img/none.png' is missing",
        ),
        ('<img src="../solutions/a.png">', "cell 1: '../solutions/a.png' is not in notebooks/"),
        ("![a](/home/me/a.png)", "cell 1: '/home/me/a.png' is not in notebooks/"),
        ("[a](big.csv)", "cell 1: 'big.csv' brings notebooks/big.csv, which is over the limit"),
        ("[a](key.html)", "key.html: .* as a copy of a solution would"),
    ],
)
def test_a_file_that_cannot_go_is_refused(home, monkeypatch, prose, cause):
    monkeypatch.setattr(data_files, "LARGEST_FILE", 99)
    home.write("solutions/a.png")
    home.write("notebooks/big.csv", content="x" * 100)
    home.write("notebooks/key.html", content="<pre># BEGIN SOLUTION")
    home.lesson(prose)
    with pytest.raises(CourseError, match=cause):
        home.materials()


def test_a_build_brings_a_solutions_files_and_takes_back_what_is_hidden(home):
    home.write("solutions/in/a.csv", "solutions/key.csv")
    home.solution(code="open('in/a.csv')", hidden="open('key.csv')")
    course = find_course(home.root)
    copy = course.exercises / "in/a.csv"
    assert f"{copy}: out of date" in stale(course)
    list(build_exercises(course))
    assert copy.read_text() == "solutions/in/a.csv" and not (course.exercises / "key.csv").exists()
    assert list(stale(course)) == []
    home.solution(hidden="open('in/a.csv')")
    list(build_exercises(course))
    assert not copy.exists() and (home.root / "solutions/in/a.csv").exists()


@pytest.mark.parametrize("first", ["01", None])
def test_an_update_never_loses_a_students_change_to_a_file(home, tmp_path, first):
    def update():
        return " ".join(each.message for each in update_copies(find_course(theirs), theirs))

    home.solution(code="open('a.csv'), open('../data/b.csv')")
    home.write("solutions/a.csv", "data/b.csv", content="first")
    theirs = home.release(tmp_path, first)
    if first:
        update()
    (theirs / "exercises/a.csv").write_text("mine")
    given = exercise_files(exercise_called(LISTS), find_course(theirs))
    assert [path.read_text() for path in given.values()] == ["first", "first"]
    home.release(tmp_path)
    assert ".csv" not in update() and (theirs / "exercises/a.csv").read_text() == "mine"
    home.write("solutions/a.csv", "data/b.csv", content="second")
    home.release(tmp_path)
    assert "kept/a-1.csv" in update() and update() == ""
    texts = {p.name: p.read_text() for p in theirs.glob("[de]*/**/*.csv")}
    assert texts == {"a.csv": "second", "a-1.csv": "mine", "b.csv": "second"}
    assert tmp_path / "lab/data/b.csv" in find_course(theirs).copy_to(tmp_path / "lab")


def test_a_copy_for_colab_carries_its_pictures_and_fetches_its_data(home, tmp_path, monkeypatch):
    home.solution("See ![a stack](a.png) and <img src='a.png' width=9>", "open('../data/b.csv')")
    home.write("solutions/a.png", "data/b.csv")
    theirs = home.release(tmp_path, colab="https://example.edu/a.zip")
    content = (theirs / "colab" / EXERCISE).read_bytes()
    assert content.count(b"data:image/png;base64,") == 2
    master = parse_notebook("", (theirs / "masters" / EXERCISE).read_bytes()).cells
    written = written_in(parse_notebook("", content), LISTS, ["last_card"], master)
    assert written.spare == [] and written.texts == {"last_card": ""}
    call = json.loads(content)["cells"][0]["source"].splitlines()[-1].strip()
    (tmp_path / "content").mkdir()
    monkeypatch.chdir(tmp_path / "content")
    exec(call, {"find_course": lambda: find_course(theirs)})
    assert (tmp_path / "data/b.csv").exists() and (tmp_path / "content/a.png").exists()


def numbered(*sources):
    cells = [{"cell_type": "markdown", "id": "x", "source": source} for source in sources]
    number_questions("a.ipynb", cells)
    return [cell["source"] for cell in cells]


def test_questions_and_citations_of_them_are_numbered_in_order():
    before = "## 2. A\n### 1. Part\n```\n## 7. Code\n```", "## 10. B\nQuestions 2 and 10."
    after = "## 1. A\n### 1. Part\n```\n## 7. Code\n```", "## 2. B\nQuestions 1 and 2."
    elsewhere = "See question 10 of exercise 4."
    assert numbered(*before, elsewhere) == [*after, elsewhere] == numbered(*after, elsewhere)
    with pytest.raises(CourseError, match="cell 2: this cites question 1, but no heading has"):
        numbered("## 2. A", "As in question 1.")


@pytest.mark.parametrize("unit", ["lists", "trick", "yukon", "black-hole", "tradeoffs"])
def test_a_unit_has_the_review_and_its_own_drills_and_they_run(unit, tmp_path):
    in_process("release", "--unit", unit, "--out", tmp_path / "unit.zip")
    with zipfile.ZipFile(tmp_path / "unit.zip") as archive:
        archive.extractall(tmp_path)
    home = tmp_path / "cards-course"
    code = "from course_engine.practice.drills import course_drills\n"
    code += "print(*{drill.lesson for drill in course_drills() if drill.variant(0)})"
    lessons = subprocess.check_output([sys.executable, "-c", code], cwd=home, text=True).split()
    assert {*lessons, "review"} == {path.stem for path in home.glob("notebooks/*.ipynb")}
