"""What a kernel replies after a check, which is what Run All goes by."""

import nbformat
import pytest
from nbclient import NotebookClient

from cards.checks.linked_lists import check, hint

CELLS = [
    ("from cards.checks.linked_lists import check, hint", "ok", False),
    ("check('length')", "ok", True),
    ("hint('lenght')", "ok", True),
    ("def push(head) return", "ok", True),
    ("def reverse(head): return 1 / 0\nreverse(None)", "ok", True),
    ("try: check('length')\nexcept Exception: pass\nelse: 1 / 0", "ok", False),
    ("1 / 0", "error", True),
    ("reverse; raise KeyboardInterrupt", "error", True),
]


@pytest.mark.slow
def test_an_error_about_an_answer_is_output_for_nbval_but_does_not_stop_run_all():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c[0]) for c in CELLS])
    seen = []

    def note(cell, execute_reply, **_):
        shows_error = any(output.output_type == "error" for output in cell.outputs)
        seen.append((cell.source, execute_reply["content"]["status"], shows_error))

    NotebookClient(notebook, allow_errors=True, on_cell_executed=note).execute()
    assert seen == CELLS


@pytest.mark.slow
def test_everyday_mishaps_take_two_lines_and_other_errors_keep_their_tracebacks():
    brief = {
        "def push(head):\n    raise NotImplementedError\npush(None)": "not written yet",
        "reverse(None)": "Run the cell with that answer first",
        "def length(head):\n    raise KeyboardInterrupt\ncheck('length')": "Interrupted",
    }
    others = ["import numbers\nnumbers.Real.__float__(1)", "misspelt", "raise KeyboardInterrupt"]
    sources = [CELLS[0][0], *brief, *others]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute()
    shown = {cell.source: cell.outputs[-1].traceback for cell in notebook.cells[1:]}
    for source, words in brief.items():
        where, what = shown[source]
        assert ", line " in where and words in what
    assert all("Traceback" in "".join(shown[source]) for source in others)


def test_outside_a_kernel_a_check_and_a_misspelt_name_raise():
    with pytest.raises(Exception, match="length: 0 of 1"):
        check("length")
    with pytest.raises(ValueError, match="try length"):
        hint("lenght")
