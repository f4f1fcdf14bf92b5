import linecache
import subprocess
import sys

import pytest
from helpers import namespace_of, run_cell

from cards.project import load_project
from cards.yukon.export import export_program
from cards.yukon.referee import after_move, legal_moves

RULES = """
from cards.yukon.export import export_program
from cards.yukon.referee import after_move as updated, legal_moves as possible_moves
"""


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    """Python remembers the cells of every other test."""
    monkeypatch.setattr(linecache, "cache", {})


def test_the_exported_program_runs_by_itself(tmp_path):
    namespace = namespace_of("05_yukon_moves") | namespace_of("06_yukon_updating")
    script = "import random as r\nB = {'foundation': 9}\nf = lambda m: B.get(m.to, r.random())\n"
    run_cell(script + "def choice_from(moves, board):\n    return max(moves, key=f)", namespace)
    three = [namespace[name] for name in ("possible_moves", "choice_from", "updated")]
    path = export_program(tmp_path / "yukon.py", *three)
    output = subprocess.check_output([sys.executable, path, "4"], encoding="utf-8")
    assert output.splitlines()[-1].startswith(("Won after", "Lost after"))
    assert "def split_at" in path.read_text(encoding="utf-8")
    assert "def test_updated" in path.read_text(encoding="utf-8")  # which earns points too

    export_program(path, legal_moves, namespace["choice_from"], after_move)
    assert "legal_moves as possible_moves" in path.read_text(encoding="utf-8")
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        export_program(path, *three)
    assert path.read_text() == "mine"


@pytest.fixture
def exported(tmp_path):
    """Runs cells, exports, and gives the file's text and what its `choice_from()` returns."""

    def export(*cells, call="choice_from"):
        namespace, path = {}, tmp_path / "yukon.py"
        for cell in (
            RULES,
            *cells,
            f"export_program({str(path)!r}, possible_moves, {call}, updated)",
        ):
            run_cell(cell, namespace)
        result = load_project(path)["choice_from"]()
        assert result == eval(call, namespace)()
        return path.read_text(encoding="utf-8"), result

    return export


AS_WRITTEN = [
    '# The red suits.\nRED = {"H", "D"}  # a set',
    "BONUS = 2 * 50\nWEIGHTS = dict(\n    home=BONUS,  # big\n    other=0x1,\n)",
    'WEIGHTS["late"] = 1_000',
    "double = lambda n: 2 * n",
    "@dataclass(frozen=True)\nclass Score:\n    value: int = BONUS\n\n    def more(self):\n"
    "        return double(self.value)  # é♠",
    "@cache\ndef choice_from():\n    return sorted(RED), WEIGHTS, Score().more()\n    # the end",
]


def test_source_is_kept_as_it_was_written_and_experiments_are_left_out(exported):
    imports = "from dataclasses import dataclass\nfrom functools import cache, partial"
    text, result = exported(imports, *AS_WRITTEN, "print(WEIGHTS)\nunused = choice_from()")
    assert result == (["D", "H"], {"home": 100, "other": 1, "late": 1000}, 200)
    for cell in AS_WRITTEN:
        assert cell.replace("50\nW", "50\n\n\nW") in text
    assert "unused" not in text and "print(WEIGHTS)" not in text and "partial" not in text


@pytest.mark.parametrize(
    ("cells", "result"),
    [
        (["N = 1", "def choice_from(): return N", "N = 2"], 2),
        (["N = 1", "N = N + 1", "N += 5", "def choice_from(): return N"], 7),
        (["N = 1; M = 2", "def choice_from(n=M): return n", "M = 2"], 2),
        (["T = {}\nfor n in range(2):\n    T[n] = n", "def choice_from(): return T"], {0: 0, 1: 1}),
        (["T = []\ndef fill(t): t.append(3)", "fill(T)", "def choice_from(): return T"], [3]),
        (["def setup():\n    global N\n    N = 4\nsetup()", "def choice_from(): return N"], 4),
        (["N = 1", "globals()['N'] = 5", "def choice_from(): return N"], 5),
        (
            ["T = []\ndef add(f): T.append(f)", "@add\ndef a(): 1", "choice_from = lambda: len(T)"],
            1,
        ),
        (["T = []", "@T.append\ndef a(): return 2", "def choice_from(): return T[0]()"], 2),
        (["T = []\ndef add(n): T.append(n)\nadd(1)\nadd(2)", "choice_from = lambda: T"], [1, 2]),
        (["T = []\ndef a(): T.append(1)\ndef b(): a()", "b()", "choice_from = lambda: T"], [1]),
        (["T = {1: []}\nfor t in T.values(): t.append(2)", "choice_from = lambda: T"], {1: [2]}),
        (["class A:\n all = []\n def __init__(self): self.all.append(self)\nONE = A()",
          "def choice_from(): return len(A.all)"], 1),
        (["class A:\n all = []\n def __init_subclass__(cls): A.all.append(cls)", "class B(A): pass",
          "def choice_from(): return len(A.all)"], 1),
        (["def make(n): return lambda: n", "choice_from = make(6)"], 6),
        (["def f(): return len(T)", "T = {1: f}", "choice_from = T[1]"], 1),
        (["from cards.pairs import *", "def choice_from(): return car(make_list(8))"], 8),
        (["from math import *", "globals()['M'] = 3", "def choice_from(): return floor(M)"], 3),
        (["def gcd(a, b): return 1", "from math import *", "choice_from = lambda: gcd(4, 6)"], 2),
        (["import os.path, math", "def choice_from(): return os.path.basename('a/b')"], "b"),
        (["class A:\n    def __call__(self): return ONE is self", "choice_from = ONE = A()"], True),
        (["def choice_from(): return 1", "if 0:\n    pass\ndef f(): return 2\nchoice_from = f"], 2),
    ],
)  # fmt: skip
def test_the_file_means_what_the_notebook_meant(exported, cells, result):
    assert exported(*cells)[1] == result


def test_a_strategy_of_another_name_is_exported_under_both(exported):
    text, _ = exported("def mine(): return 1", "def choice_from(): return 2", call="mine")
    assert "choice_from = mine" in text and "return 2" not in text
    with pytest.raises(ValueError, match="two different things are called choice_from"):
        exported("def choice_from(): return 2", "def mine(): return choice_from()", call="mine")


def test_an_export_that_was_edited_is_kept_before_it_is_replaced(exported, tmp_path):
    text, _ = exported("def choice_from(): return 1")
    (tmp_path / "yukon.py").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    exported("def choice_from(): return 2")
    assert [path.name for path in tmp_path.iterdir()] == ["yukon.py"]
    (tmp_path / "yukon.py").write_text(text + "# my note\n")
    exported("def choice_from(): return 3")
    assert (tmp_path / "yukon-edited-1.txt").read_text() == text + "# my note\n"
