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
def test_an_unwritten_answer_is_named_without_a_traceback_but_a_librarys_gap_keeps_its_own():
    sources = [
        CELLS[0][0],
        "def push(head):\n    raise NotImplementedError\npush(None)",
        "import numbers\nnumbers.Real.__float__(1)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook).execute()
    own, other = (cell.outputs[0] for cell in notebook.cells[1:])
    assert own.ename == other.ename == "NotImplementedError"
    assert own.traceback[0].startswith("in push, line 2") and "not written yet" in own.traceback[1]
    assert "Traceback" in "".join(other.traceback)


def test_outside_a_kernel_a_check_and_a_misspelt_name_raise():
    with pytest.raises(Exception, match="length: 0 of 1"):
        check("length")
    with pytest.raises(ValueError, match="try length"):
        hint("lenght")
