"""What a real kernel shows under an error, in any of the course's notebooks."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow


def shown(*sources, folder=None):
    """The text of each cell's error, or '' if it has none."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=folder)
    rows = [[row for out in c.outputs for row in out.get("traceback", [])] for c in notebook.cells]
    return [" ".join(re.sub(r"\x1b\[[\d;]*m", "", " ".join(each)).split()) for each in rows]


def test_any_import_of_the_library_puts_plain_words_under_pythons_own():
    setup, syntax, comment, name, library, _, verbose = shown(
        "from cards.card import card",
        "\n\nx = 1\nif x && x: pass",
        "// a note",
        "misspelt",
        "card('1X')",
        "%xmode Verbose",
        "card('1X')",
    )
    assert setup == ""
    assert re.search(r"SyntaxError: .* Look at line 4\. Python has no `&&`. Write `and`.$", syntax)
    assert "begins with `#`" in comment
    assert re.search("NameError: name 'misspelt' is not defined .*`misspelt`", name)
    assert "card('1X')" in library and "card.py" not in library and "card.py" in verbose
