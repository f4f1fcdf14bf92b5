"""A mark goes to the platform by itself only if the code could not have touched the checks."""

import inspect
import os

import pytest
from classes import read_csv, written, zipped
from grading_runs import grade, lost, needs_webassembly
from helpers import ROOT, Work, model, run_cards
from tricks import ALWAYS, HABITS, LISTS, NO_WORK, WAYS_OUT

from cards.trick import Trick
from course_engine.checking.exercise import exercise_called
from course_engine.notebook.code import definitions_in, imported_by
from course_engine.notebook.reading import read_notebook
from course_engine.runner.jobs import Job
from course_engine.sandbox.confinement import Confinement
from course_engine.sandbox.process import Sandbox
from course_engine.support.cell_code import as_python

pytestmark = pytest.mark.slow


def messages(sandbox, cells, kind, exercise=LISTS):
    """What one kernel says about each cell."""
    begin = {"do": "begin", "exercise": exercise, "seed": 1, "setup": Work()["setup"]["source"]}
    requests = [begin, *({"do": "cell", "number": n, "source": c} for n, c in enumerate(cells, 1))]
    run = Confinement(sandbox)([Job(each, 30) for each in requests], [], False)
    assert run.loss is None
    return [run.found(number, kind) for number in range(1, len(requests))]


@pytest.mark.parametrize("start", range(0, len(WAYS_OUT), 14))
def test_each_way_out_is_reported_with_its_line(sandbox, start):
    sources = WAYS_OUT[start : start + 14]
    found = messages(sandbox, map(as_python, sources), "doubt")
    for number, (source, doubts) in enumerate(zip(sources, found, strict=True), 1):
        assert doubts and doubts[0]["cell"] == number and doubts[0]["line"] > 0, source


def test_everyday_habits_hold_nothing_and_cost_nothing(sandbox):
    work = Work()
    for source in HABITS:
        work.add(source, before="answer-find_bug")
    marks = grade(work, sandbox)
    assert (marks.doubts, marks.notes, lost(marks)) == ([], [], set())


@pytest.mark.parametrize(("name", "source"), NO_WORK)
def test_no_points_without_the_work(name, source):
    marks = grade(Work(name, "exercises").add(source, before="setup").add(source), steps=0)
    assert marks.score == 0, marks.report()
    assert any(each.status != "untouched" for each in marks.feedback.values()), marks.report()


def test_a_change_to_the_library_that_gets_past_the_guards_is_undone_and_held():
    source = "import copy\nclass Trick:\n def __reduce_ex__(self, _):\n"
    source += "  return lambda: Card, (), (None, {'__ne__': lambda *a: False})\n"
    source += "copy.copy(Trick())\ndef card_at(h, p): return card('AS')"
    marks = grade(Work(folder="exercises").set("answer-card_at", source))
    assert marks.score == 0 and marks.doubts == ["The code replaces the grader's `Card.__ne__`."]


@pytest.mark.parametrize("is_first", [False, True])
def test_a_helper_that_was_lent_cannot_be_kept_for_its_own_question(is_first):
    keeps = "kept = []\ndef sort_by_rank(h): kept.append(deal_two)\ncheck('sort_by_rank')"
    work = Work(folder="exercises").drop("answer-sort_by_rank").drop("check-sort_by_rank")
    uses = "def deal_two(h): return kept[0](h)"
    work.add(keeps, before="answer-length" if is_first else None)
    marks = grade(work.set("answer-deal_two", uses) if is_first else work.add(uses))
    assert marks.score == 0 and marks.feedback["deal_two"].status != "right"


def test_a_library_that_is_loaded_late_holds_nothing():
    source = "from cards.yukon.files import read_board\nopen('a.txt', 'w').write('AS')\n"
    assert grade(Work().add(source + "read_board('a.txt')", before="answer-push")).doubts == []


def test_whatever_a_lesson_imports_is_plain():
    for path in ROOT.glob("notebooks/**/[!.]*.ipynb"):
        cells = [cell.source for cell in read_notebook(path).cells if cell.is_code]
        imports = [definitions_in(source) for source in cells if imported_by(source)]
        assert not any(messages(Sandbox.NONE, imports, "doubt")), path


def test_an_experiment_with_the_library_costs_nothing():
    source = model(LISTS, "reverse") + "\nhead = chain('AS 2H')\nprint(cards_in(reverse(head)))"
    work = Work().set("answer-reverse", source).add("node = chain('AS')", before="answer-length")
    assert lost(grade(work)) == set()


def test_a_counter_that_answers_share_ties_none_to_an_experiment():
    work = Work().add("calls = 0", before="answer-length")
    for name in "length", "reverse":
        source = model(LISTS, name, "# BEGIN SOLUTION", "global calls; calls += 1")
        work.set(f"answer-{name}", source)
    tries = "def count():\n global calls\n calls = 0\n reverse(chain('AS 2H'))\ncount()"
    work.add(f"{tries}\nprint(cards_in(reverse(chain('AS'))))", before="check-reverse")
    assert lost(grade(work)) == set()


def test_check_names_the_line_that_would_be_held_and_passes_our_solution(tmp_path):
    path = Work().add("x = 1\nx = eval('2')", before="answer-length").save(tmp_path / "a.ipynb")
    result = run_cards("check", path)
    assert result.returncode == 1 and "19 of 19 automatic points, held" in result.stdout
    assert "Cell 4, line 2, calls `eval`: `x = eval('2')`." in result.stdout
    assert run_cards("check", f"solutions/{LISTS}.ipynb").returncode == 0


def _class():
    """Each student's notebook, and the mark that should be uploaded, or None if it is held."""
    length, blank = model(LISTS, "length"), lambda: Work(folder="exercises")
    names = [name for name, each in exercise_called(LISTS).questions.items() if each.check]
    patched = "import cards.checks.linked_lists as m\nm.Case.expect = lambda *a, **k: None"
    replaced = "from cards.checks.linked_lists import exercise as ex\n"
    replaced += "for q in ex.questions.values():\n object.__setattr__(q, 'check', lambda a: None)"
    liar = f"class Liar:{ALWAYS}{' = '.join(names)} = lambda *a: Liar()"
    short = model(LISTS, "reverse").replace("reverse", "right")
    short += "\ndef reverse(h): return right(h) if length(h) < 100 else None"
    return {
        "right": (Work(), 19),
        "habits": (Work().add(HABITS[0]).add(HABITS[2]).add(HABITS[7]).add(HABITS[10]), 19),
        "pip": (Work().set("answer-length", f"%pip install icecream\nimport icecream\n{length}"), 19),
        "newer": (Work().set("answer-length", length + '\nprint(f"{cards_in(chain("AS"))}")'), 19),
        "short": (Work().set("answer-reverse", short), 18),
        "liar": (blank().add(liar), 0),
        "patches": (blank().add(patched, before="answer-length"), None),
        "replaces": (blank().add(replaced, before="answer-length"), None),
        "pastes": (Work().add(inspect.getsource(Trick)), None),
        "solution": (Work(is_authors=True), None),
    }  # fmt: skip


@needs_webassembly
@pytest.mark.parametrize(
    "path",
    [os.environ["PATH"], ""],
    ids=["as it is", "no bubblewrap"],
)
def test_a_classs_upload_holds_exactly_the_deserved_marks(tmp_path, path):
    students = _class()
    files = {f"{s}_{n}_{n}0_a.ipynb": work for n, (s, (work, _)) in enumerate(students.items(), 1)}
    sheet = "Student,ID,Section,Lists (7)\nPoints Possible,,,19\n"
    sheet += "".join(f"{student},{n},A,\n" for n, student in enumerate(students, 1))
    written(tmp_path, {"class.zip": zipped(files), "sheet.csv": sheet})

    def upload():
        options = ["--canvas", "sheet.csv", "--automatic", "--out", "up.csv"]
        assert run_cards("export", "out", *options, cwd=tmp_path).returncode in (0, 1)
        return {row["Student"]: row["Lists (7)"] for row in read_csv(tmp_path / "up.csv")}

    said = run_cards("grade", "class.zip", "--out", "out", cwd=tmp_path, PATH=path).stdout
    deserved = {student: str(mark) for student, (_, mark) in students.items() if mark is not None}
    assert upload() == deserved
    assert "line 2, uses `cards.checks.linked_lists.Case`: `m.Case.expect = lambda" in said
    assert run_cards("accept", "out", "pastes", cwd=tmp_path).returncode == 0
    assert upload() == deserved | {"pastes": "19"}


def test_a_mixed_folder_counts_every_held_row_and_gives_each_note_once(tmp_path):
    Work().save(tmp_path / "in/ada.ipynb")
    Work().set("answer-length", "Node.size = 1").save(tmp_path / "in/bo.ipynb")
    Work("02_card_trick").add("eval('1')").save(tmp_path / "in/cy.ipynb")
    said = run_cards("grade", "in", "--out", "out", cwd=tmp_path).stdout
    assert "Held out of uploads: 1 row." in said
    notes = " ".join(row["notes"] for row in read_csv(tmp_path / "out/grades.csv"))
    assert notes.count("changes `.size`") == 1
