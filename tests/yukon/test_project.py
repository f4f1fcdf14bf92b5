"""Yukon as one program: gathered from the notebooks, run, and graded with nothing lent."""

import linecache
import re
import zipfile

import pytest
from classes import read_csv
from helpers import DATA, NAMES, Work, in_process, model, run_cards, run_cell, unmarked, words

from cards.checks._cases import yukon_strategy as games
from cards.checks.yukon_program import exercise as program
from cards.project import export_project, load_project
from course_engine.checking.exercise import exercise_called
from course_engine.course import CourseError, find_course
from course_engine.notebook.identify import exercise_named, parse_work
from course_engine.notebook.programs import program_in
from course_engine.program.statements import statements_of
from course_engine.submissions.read_submissions import read_submissions

BOARDS, MOVES, UPDATING, STRATEGY = PARTS = NAMES[3:7]
TRIAL = 'test_choice_from(load_project("yukon.py")["choice_from"])'
NO_STRATEGY = ("def choice_from(", "def unused(")  # so that no game is played


def notebooks(folder, monkeypatch, *edited, source="solutions"):
    works = {name: Work(name, source) for name in PARTS}
    works |= {work.json["metadata"]["cards"]["exercise"]: work for work in edited}
    for name, work in works.items():
        work.save(folder / f"{name}.ipynb")
    monkeypatch.chdir(folder)
    return " ".join(repr(export_project()).split())


def model_cells():
    cells = [cell for name in PARTS for cell in Work(name).cells if cell["cell_type"] == "code"]
    return [cell["source"] for cell in cells if re.match("setup|answer-", cell["id"])]


@pytest.fixture(scope="module")
def joined():
    """The model answers, pasted one after another with their imports."""
    return "\n\n".join(model_cells()) + "\n"


def changed(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def marked(text, *ids):
    namespace = run_cell(text, {})
    return {id: program.questions[id].mark(namespace) for id in ids}


def test_the_points_are_those_of_the_code_questions_of_exercises_4_to_7():
    questions = [q for name in PARTS for q in exercise_called(name).questions.values() if q.check]
    assert {q.id: q.points for q in program.questions.values()} == {
        q.id: q.points for q in questions
    }
    assert not any(question.supplies for question in program.questions.values())


def test_the_running_notebook_gives_the_same_program_as_the_saved_ones(tmp_path, monkeypatch):
    def statements():
        text = (tmp_path / "yukon.py").read_text(encoding="utf-8")
        return {each.meaning for each in statements_of(text)}

    notebooks(tmp_path, monkeypatch)
    from_saved = statements()
    monkeypatch.setattr(linecache, "cache", {})
    namespace = run_cell("from cards.yukon.export import export_program", {})
    for cell in model_cells():
        run_cell(cell, namespace)
    run_cell("export_program('yukon.py', possible_moves, choice_from, updated)", namespace)
    assert statements() == from_saved
    assert load_project().keys() >= program.questions.keys()


def with_the_released_imports(work):
    """Exercise 07 as earlier releases handed it out, with a call of `export_program`."""
    imports = "from cards.views import plot_rates\nfrom cards.yukon.export import export_program"
    work.set("setup", f"{work['setup']['source']}\n{imports}")
    return work.add("export_program('yukon.py', possible_moves, choice_from, updated)")


def test_an_earlier_copy_of_exercise_7_gives_the_same_program(tmp_path, monkeypatch):
    notebooks(tmp_path, monkeypatch)
    expected = (tmp_path / "yukon.py").read_bytes()
    (tmp_path / "yukon.py").unlink()
    notebooks(tmp_path, monkeypatch, with_the_released_imports(Work(STRATEGY)))
    assert (tmp_path / "yukon.py").read_bytes() == expected


@pytest.mark.slow
def test_an_earlier_copy_of_exercise_7_is_graded_with_no_hold(tmp_path):
    work = with_the_released_imports(Work(STRATEGY, "exercises"))
    work.set("answer-turns_up", model(STRATEGY, "turns_up")).save(tmp_path / "in/ann.ipynb")
    in_process("grade", tmp_path / "in", "--out", tmp_path / "r", "--jobs", 1)
    (row,) = read_csv(tmp_path / "r/grades.csv")
    assert row["auto_score"] == str(program.questions["turns_up"].points)
    assert row["notes"] == "" and row["status"] != "held"


def test_an_earlier_releases_export_is_known_graded_and_replaced(tmp_path, monkeypatch):
    data = (DATA / "yukon_exported_format_1.py.txt").read_bytes()
    assert program_in("ann.py", data.splitlines()[0])
    assert parse_work("ann.py", data).stamp["exercise"] == program.name
    assert marked(data.decode().partition("if __name__")[0], "last")["last"].status == "right"
    (tmp_path / "yukon.py").write_bytes(data)
    assert "Wrote yukon.py" in notebooks(tmp_path, monkeypatch)
    assert not list(tmp_path.glob("*edited*"))


@pytest.mark.slow
def test_the_model_answers_gathered_from_their_notebooks_earn_every_point(tmp_path, monkeypatch):
    assert notebooks(tmp_path, monkeypatch).endswith("5 of 5 answers")  # with no remark
    text = (tmp_path / "yukon.py").read_text(encoding="utf-8")
    assert unmarked(model(MOVES, "moves_onto")) in text and "referee" not in text
    assert in_process("run", "yukon.py", 3).splitlines()[-1].endswith(" moves")
    done = run_cards("check", "yukon.py", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert "68 of 68 automatic points" in done.stdout
    assert re.findall(r"(?m)^(Checkoff \d|The strategy).*\((\d+) of", done.stdout) == [
        ("Checkoff 1", "17"), ("Checkoff 2", "17"), ("Checkoff 3", "19"), ("The strategy", "15"),
    ]  # fmt: skip


def test_a_broken_helper_costs_points_wherever_it_shows(joined, monkeypatch):
    monkeypatch.setattr(games, "DEALS", range(3001, 3004))
    text = changed(joined, "one.color != target.color and ", "")
    marks = marked(text, "fits_on", "moves_onto", "possible_moves", "choice_from", "updated")
    assert [each.points for each in marks.values()] == [0, 0, 0, 0, 3]
    assert "`possible_moves` listed" in words(marks["choice_from"])

    text = changed(joined, "return with_stack(board, number, cdr(hidden),", "return (board, ")
    text = changed(text, "make_list(car(hidden)))", ")[0]")
    marks = marked(text, "turn_up", "updated", "choice_from", "possible_moves")
    assert [each.points for each in marks.values()] == [0, 0, 0, 3]
    assert "`updated` gave the wrong board" in words(marks["choice_from"])


def test_a_strategy_earns_nothing_if_the_rules_cannot_play_its_game(joined, monkeypatch):
    monkeypatch.setattr(games, "DEALS", range(3001, 3004))
    monkeypatch.setattr(games, "TARGETS", ((6, 1),))
    assert marked(joined, "choice_from")["choice_from"].points == 6
    for old, new, message in [
        ("append(foundation_moves(board), ", "(", "`possible_moves` missed"),
        ("def updated(", "def other(", "no procedure called `updated`"),
        ("source = stack_of(board, move.card)", "1 / 0", "ZeroDivisionError"),
    ]:
        feedback = marked(changed(joined, old, new), "choice_from")["choice_from"]
        assert feedback.points == 0 and message in feedback.headline


STAND_INS = (
    "def possible_moves(b): return legal_moves(b)\ndef updated(b, m): return after_move(b, m)"
)
BACKWARDS = "forwards = possible_moves\npossible_moves = lambda b: list(forwards(b))[::-1]"
CACHED = "from functools import cache\npossible_moves = cache(possible_moves)"
OPTIONS = "def options(b, m): return length(possible_moves(updated(b, m)))"
ALIASES = "pm, up = possible_moves, updated\ndef options(b, m): return length(pm(up(b, m)))"


@pytest.mark.parametrize(
    ("in_notebook", "in_program", "helper"),
    [
        (STAND_INS, "", OPTIONS),
        (STAND_INS, BACKWARDS, OPTIONS),
        (STAND_INS, BACKWARDS, ALIASES),
        (STAND_INS, "", "def options(b, m, f=possible_moves): return length(f(updated(b, m)))"),
        (
            STAND_INS,
            "",
            "R = [possible_moves]\ndef options(b, m): return length(R[0](updated(b, m)))",
        ),
        (CACHED, CACHED, ALIASES),
        ("", "", ALIASES),  # the student has pasted their own rules over the stand-ins
    ],
    ids=range(7),
)
def test_a_strategy_plays_the_same_games_in_both_places(
    joined, monkeypatch, in_notebook, in_program, helper
):
    monkeypatch.setattr(games, "DEALS", range(3001, 3004))
    played, play = [], games._Player.play

    def noting(player, deal, luck):
        game = play(player, deal, luck)
        played.append((game.moves, player.looks.used))
        return game

    monkeypatch.setattr(games._Player, "play", noting)
    choice = "def choice_from(ms, b): return max(ms, key=lambda m: (turns_up(b, m), options(b, m)))"
    notebook = run_cell("\n".join([joined, in_notebook, helper, choice]), {})
    lent = exercise_called(STRATEGY).questions["choice_from"].mark(notebook)
    own = marked("\n".join([joined, in_program, helper, choice]), "choice_from")["choice_from"]
    assert own.headline == lent.headline and re.match("You won [1-3] ", own.headline)
    assert len(played) == 6 and played[:3] == played[3:]


def test_a_strategy_has_the_same_limits_in_both_places():
    one, other = (each.questions["choice_from"] for each in (program, exercise_called(STRATEGY)))
    assert (one.seconds, one.seconds_per_call) == (other.seconds, other.seconds_per_call)
    assert one.forbid == other.forbid


def test_looks_at_the_students_own_rules_are_counted(joined, monkeypatch):
    monkeypatch.setattr(games, "_LOOKS", 50)
    assert "50 looks ran out at deal 3001" in words(marked(joined, "choice_from")["choice_from"])


@pytest.mark.parametrize(
    ("id", "code"),
    [
        ("possible_moves", "possible_moves = legal_moves"),
        ("possible_moves", "def possible_moves(b): return list(legal_moves(b))"),
        ("possible_moves", "def possible_moves(b): return car(map_list(legal_moves, [b]))"),
        (
            "possible_moves",
            "def moves_onto(b, n): return keep(lambda m: m.to == n, legal_moves(b))",
        ),
        (
            "possible_moves",
            "def possible_moves(b):\n    got = [[]]\n"
            "    autoplay(b, lambda moves, _: got.append(moves))\n    return got[-1]",
        ),
        ("updated", "from cards.yukon.referee import after_move as updated"),
        ("updated", "from functools import partial\nupdated = partial(after_move)"),
        ("updated", "import cards.yukon.referee as r\nupdated = lambda b, m: r.after_move(b, m)"),
    ],
)
def test_rules_that_are_the_referees_earn_nothing(joined, id, code):
    feedback = marked(f"{joined}\n{code}", id)[id]
    assert (feedback.points, feedback.reason) == (0, "borrowed"), words(feedback)


def test_an_unused_import_of_the_referee_is_free(joined):
    assert "import after_move, legal_moves" in joined
    marks = marked(joined, "possible_moves", "updated", "test_winning_game")
    assert [each.points for each in marks.values()] == [3, 3, 3]


@pytest.mark.slow
def test_a_class_of_programs_is_graded_beside_its_notebooks(joined, tmp_path):
    whole = changed(joined, *NO_STRATEGY)
    one_answer = "# Partners: Bo Chan\ndef last(items):\n    return [*items][-1]\n"
    mistake = (
        changed(whole, "4 * rate", "2 * rate") + "\n1 / 0\nif __name__ == '__main__':\n    input()"
    )
    line = mistake.split("\n").index("1 / 0") + 1
    files = {
        "leeann_11_101_yukon.py": one_answer.replace("\n", "\r\n").encode("utf-16"),
        "leeann_11_102_07b_yukon_project.ipynb": Work("07b_yukon_project").add(TRIAL).text(),
        "diazcy_12_103_yukon-1.py": mistake,
        "roydi_13_104_final.py": whole + "def broken(:\n",
    }
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    (tmp_path / "policy.toml").write_text("[07]\ndue = 2020-01-01\n[07c]\ndue = 2099-01-01\n")
    done = run_cards(
        "grade", "submissions.zip", "--out", "r", "--policy", "policy.toml", cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    rows = {(r["student"], r["notebook"][:3]): r for r in read_csv(tmp_path / "r/grades.csv")}
    assert {key: row["total"] for key, row in rows.items() if row["file"]} == {
        ("leeann", "07b"): "4", ("leeann", "07c"): "1",
        ("diazcy", "07c"): "61", ("roydi", "07c"): "0",
    }  # fmt: skip
    assert rows["leeann", "07c"]["partners"] == "Bo Chan"
    assert rows["leeann", "07b"]["notes"] == ""
    assert f"Line {line} raised ZeroDivisionError" in rows["diazcy", "07c"]["notes"]
    assert "is not valid Python" in rows["roydi", "07c"]["notes"]
    unreadable = next((tmp_path / "r/feedback").glob("roydi*")).read_text(encoding="utf-8")
    assert "No line defines it" not in unreadable
    page = next((tmp_path / "r/feedback").glob("diazcy*")).read_text(encoding="utf-8")
    at = next(n for n, text in enumerate(mistake.split("\n"), 1) if "2 * rate" in text)
    in_process("export", tmp_path / "r", "--code", "--notebook", "07c", "--out", tmp_path / "code")
    assert "def fits_on" in (tmp_path / f"code/base/{program.name}.py").read_text(encoding="utf-8")
    order = [
        "Checkoff 1",
        "last:",
        "Checkoff 2",
        "fits_on:",
        "Checkoff 3",
        "stack_of:",
        "The strategy",
    ]
    assert sorted(order, key=page.index) == order
    assert f"line {at}" in page and "of the cell" not in page


def test_a_program_belongs_to_the_name_around_it(joined, tmp_path):
    places = ["ann/yukon.py", "bo_yukon.py", "cy/finalproject/yukon.py", "Di Roy.py"]
    for place in places:
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / place).write_text(joined, encoding="utf-8")
    handins = read_submissions([tmp_path], [], find_course(), lambda exercise, _: exercise)
    assert {handin.reading.exercise for handin in handins} == {program.name}
    assert {handin.owner.student for handin in handins} == {"ann", "bo", "cy", "Di Roy"}


def test_a_program_is_known_by_its_name_or_its_procedures(joined):
    script = "\n".join(c["source"] for c in Work(STRATEGY).cells if c["cell_type"] == "code")
    for name in "yukon.py", "Yukon (2).py", "a_1_2_yukon-1.py", "yukon - Copy.py":
        assert program_in(name, b"x = 1")
    assert program_in("ann.py", joined.encode())
    assert not program_in("07_yukon_strategy.py", script.encode())
    assert not program_in("train_yukon.py", b"x = 1")
    assert not program_in("yukon.py", Work().text().encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "the file is empty"),
        (b"%PDF-1.4", "not a text file"),
        (b"#" * 500_001, "limit of 500 kB"),
        (b"x\n" + b"\n" * 10_000, "limit of 10,000 lines"),
        (b"x = 1\n" * 1001, "limit of 1,000 statements"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_a_program_is_refused(data, cause):
    with pytest.raises(CourseError, match=cause):
        parse_work("yukon.py", data)


def test_a_number_still_means_the_exercise_and_a_letter_the_project():
    names = [STRATEGY, "07b_yukon_project", program.name]
    meant = [exercise_named(text, names) for text in ("07", "7", "07b", "program")]
    assert meant == [STRATEGY, *names]


def test_gathering_keeps_helpers_and_says_what_is_not_written(tmp_path, monkeypatch):
    moves = Work(MOVES).set(
        "answer-fits_on", "def fits_on(one, target):\n    return gap(one, target)"
    )
    moves.add("%pip list\n%time STEP = 1\ngap = lambda a, b: b.rank - a.rank == STEP").add(
        "def oops(:"
    )
    strategy = Work(STRATEGY, "exercises").set("0ec28448", "**Partners:** Bo Chan")
    said = notebooks(tmp_path, monkeypatch, moves, strategy)
    assert "0 of 5 answers; not yet turns_up" in said and "Look for `def oops(:`" in said
    text = (tmp_path / "yukon.py").read_text(encoding="utf-8")
    assert "STEP = 1\n\n\ngap = lambda a, b:" in text and "# Partners: Bo Chan" in text
    with pytest.raises(CourseError, match="cannot play without choice_from"):
        load_project()


def test_an_answer_is_exported_from_a_cell_with_ipythons_syntax(tmp_path, monkeypatch):
    boards = Work(PARTS[0]).set(
        "answer-last", "%%time\ndef last(items): return [*items][-1]\nlast?"
    )
    assert "8 of 8 answers" in notebooks(tmp_path, monkeypatch, boards)
    assert load_project()["last"]([1, 2]) == 2


def test_one_name_with_two_meanings_stops_the_export(tmp_path, monkeypatch):
    same = "\n\ndef append_all(lists):\n    return (NIL if is_null(lists) # as in the lesson\n"
    same += "        else append(car(lists), append_all(cdr(lists))))"
    alike = Work(BOARDS).set("answer-flatten", "def flatten(tree): return append_all(tree)" + same)
    assert "Wrote yukon.py" in notebooks(tmp_path, monkeypatch, alike)
    before = (tmp_path / "yukon.py").read_text(encoding="utf-8")
    assert before.count("def append_all") == 1

    unlike = Work(UPDATING).set("answer-lift", "def last(): pass\ndef lift(b, c): return last()")
    said = notebooks(tmp_path, monkeypatch, unlike)
    assert f"`last` is not the same in {BOARDS}.ipynb and {UPDATING}.ipynb" in said
    assert (tmp_path / "yukon.py").read_text(encoding="utf-8") == before


def using(folder, monkeypatch, first, second):
    """Exports with `first` beside an answer of exercise 4, and `second` beside one of 7."""
    boards = Work(BOARDS).set("answer-flatten", f"{first}\ndef flatten(tree): return USED")
    strategy = Work(STRATEGY).set(
        "answer-games_needed", f"{second}\ndef games_needed(): return OWN"
    )
    return notebooks(folder, monkeypatch, boards, strategy)


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("sum", "def sum(items): return 0", ""),
        ("sum", "", "sum = 0"),
        ("pow", "from math import pow", ""),
        ("pow", "from math import *", ""),
        ("pow", "", "from math import *"),
        ("id", "for id in 1, 2:\n    pass", ""),
        ("gcd", "def gcd(a, b): return 1", "from math import gcd"),
        ("gcd", "def gcd(a, b): return 1", "from math import *"),
        ("sqrt", "from cmath import sqrt", "from math import sqrt"),
        ("sqrt", "from cmath import *", "from math import *"),
        ("random", "import random", "from random import random"),
        ("m", "import math as m", "import cmath as m"),
    ],
)
def test_a_clash_with_a_builtin_or_an_import_stops_the_export(
    tmp_path, monkeypatch, name, first, second
):
    said = using(tmp_path, monkeypatch, f"{first}\nUSED = {name}", f"{second}\nOWN = {name}")
    assert re.search(f"`{name}` is (Python's own|not the same) in", said)
    assert not (tmp_path / "yukon.py").exists()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("from cards.yukon.boards import Move\nUSED = Move", "OWN = Move"),
        ("from cards.pairs import *\nUSED = cadr", "from cards.pairs import cadr\nOWN = cadr"),
        ("import os.path\nUSED = os", "import os\nOWN = os"),
        ("from builtins import sum\nUSED = sum", "OWN = sum"),
        ("def sum(items): return 0\nUSED = 1", "OWN = sum([1])"),
        ("from math import *\nUSED = ceil(7.5)", "OWN = pow(2, 3, 100)"),
        ("USED = []\nfor n in 1, 2: USED.append(n)", "OWN = []\nfor n in [1, 2]: OWN += [n]"),
    ],
)
def test_what_only_looks_like_a_clash_is_exported(tmp_path, monkeypatch, first, second):
    assert "Wrote yukon.py" in using(tmp_path, monkeypatch, first, second)
    assert load_project()["USED"] == load_project()["OWN"]


def test_an_import_that_hides_a_definition_or_cannot_be_read_is_said(tmp_path, monkeypatch):
    hides = "def gcd(a, b): return 1\nfrom math import *\nUSED = gcd"
    said = using(tmp_path, monkeypatch, hides, "from no_such_module import *\nOWN = 1")
    assert "defines `gcd` more than once" in said and "`from no_such_module import *`" in said


def test_experiments_stay_behind_and_whatever_is_in_doubt_is_said(tmp_path, monkeypatch):
    strategy = Work(STRATEGY).set("answer-games_needed", "def games_needed(): return deal, T, oops")
    strategy.add("deal = 4").add("for deal in range(300):\n    autoplay(deal)")
    strategy.add("T = {}").add("for n in 1, 2:\n    T[n] = n")
    moves = Work(MOVES).add("def fits_on(one, target): return True")
    said = notebooks(tmp_path, monkeypatch, strategy, moves, Work(UPDATING, "exercises"))
    assert "range(300)" not in (tmp_path / "yukon.py").read_text(encoding="utf-8")
    assert load_project()["deal"] == 4 and load_project()["T"] == {1: 1, 2: 2}
    assert "The loop `for n in (1, 2):`" in said and "defines `fits_on` more than once" in said
    assert "uses `oops`, which the program does not define" in said
    assert "`updated` is not written in its own exercise" in said


def test_a_worked_copy_under_another_name_is_gathered(tmp_path, monkeypatch):
    assert "No answer was found" in notebooks(tmp_path, monkeypatch, source="exercises")
    assert not (tmp_path / "yukon.py").exists()
    Work(MOVES).save(tmp_path / "mine.ipynb")
    assert "mine.ipynb 7 of 7 answers" in notebooks(tmp_path, monkeypatch, source="exercises")


def test_a_program_that_crashes_is_told_its_line(joined, tmp_path):
    text = changed(joined, "    def is_safe(move):", "    1 / 0\n    def is_safe(move):")
    (tmp_path / "yukon.py").write_text(text, encoding="utf-8")
    line = text.split("\n").index("    1 / 0") + 1
    with pytest.raises(CourseError, match=f"yukon.py, line {line}: ZeroDivisionError"):
        in_process("run", tmp_path / "yukon.py")
