"""What a real kernel shows under an error, in any of the course's notebooks."""

import re
import shutil

import nbformat
import pytest
from helpers import ROOT
from nbclient import NotebookClient

from course_engine.notebook.reading import read_notebook

pytestmark = pytest.mark.slow
STARTUP = str(ROOT / "course_engine/cli/kernel_startup.py")


def shown(*sources, folder=None):
    """The text of each cell's error, or '' if it has none."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=folder)
    rows = [[row for out in c.outputs for row in out.get("traceback", [])] for c in notebook.cells]
    return [" ".join(re.sub(r"\x1b\[[\d;]*m", "", " ".join(each)).split()) for each in rows]


def test_any_import_of_the_library_puts_plain_words_under_pythons_own():
    setup, syntax, comment, timed, deep, name, library, _, verbose = shown(
        "from cards.card import card",
        "\n\nx = 1\nif x && x: pass",
        "// a note",
        "%%time\ntry:\n    x = 1\ny = 2",
        "def down(n):\n    return down(n + 1)\ndown(0)",
        "misspelt",
        "card('1X')",
        "%xmode Verbose",
        "card('1X')",
    )
    assert setup == ""
    assert re.search(r"SyntaxError: .* Python has no `&&`. Write `and`.$", syntax)
    assert "begins with `#`" in comment
    assert "Look at line 2, `try:`. A `try` needs an `except`" in timed
    assert deep.count("in down") == 2 and "more calls like those] RecursionError" in deep
    assert re.search("NameError: name 'misspelt' is not defined .*`misspelt`", name)
    assert "card('1X')" in library and "card.py" not in library and "card.py" in verbose


def test_no_private_name_and_no_text_of_numpys_is_shown():
    _, array, closure = shown(
        "import cards, numpy",
        "if numpy.array([1, 2]): pass",
        "def outer():\n    return lambda x: x\nouter()()",
    )
    assert "ValueError" in array and "ambiguous" not in array
    assert "TypeError" in closure and "missing 1 required" in closure and "<locals>" not in closure


def test_a_name_from_the_first_cell_or_from_another_notebook_is_traced(tmp_path, monkeypatch):
    lesson = shutil.copy(ROOT / "exercises/05_yukon_moves.ipynb", tmp_path)
    monkeypatch.setenv("PYTHONSTARTUP", STARTUP)
    monkeypatch.setenv("JPY_SESSION_NAME", str(lesson))
    setup = next(c.source for c in read_notebook(tmp_path / lesson).cells if c.is_code)
    early, _, borrowed = shown("progress()", setup, "true_for_all()", folder=tmp_path)
    assert "this notebook's first cell" in early and "Run All Above" in early
    assert "another notebook, the exercise 04_yukon_boards.ipynb" in borrowed
