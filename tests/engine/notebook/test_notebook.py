import pytest
from helpers import ROOT, Work

from course_engine.course import CourseError, find_course
from course_engine.notebook.identify import identify, partners
from course_engine.notebook.reading import parse_notebook
from course_engine.notebook.written import written_in
from course_engine.support.cell_code import as_python


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_notebook_reads_the_same_in_any_encoding(encoding):
    text = Work(folder="exercises").add("é = 1").text().replace("\n", "\r\n")
    text = text.encode("cp1252", "ignore").decode("cp1252")
    assert parse_notebook("n", text.encode(encoding)) == parse_notebook("n", text.encode())


@pytest.mark.parametrize("ids", ["in the metadata", "gone"])
def test_work_is_recognised_when_an_editor_has_dropped_our_metadata(ids):
    work = Work("02_card_trick", "exercises").set("answer-design", "**Your answer: design**\nMine")
    work.add(
        "and more",
        before=work.cells[work.cells.index(work["answer-design"]) + 1]["id"],
        kind="markdown",
    )
    work.json["metadata"] = {}
    for cell in work.cells:
        id = cell.pop("id")
        cell["metadata"] = {} if ids == "gone" else {"id": id}
    notebook = parse_notebook("01_linked_lists.ipynb", work.text().encode())
    assert identify(notebook, find_course()).name == "02_card_trick"
    master = parse_notebook("n", Work("02_card_trick", "exercises").text().encode())
    texts = written_in(notebook, "02_card_trick", ["design", "costs"], master.cells).texts
    assert (texts["design"].split(), texts["costs"]) == (["Mine", "and", "more"], "")


UNREADABLE = {
    "is empty": b"  \n",
    "cut short": Work().text().encode()[:5000],
    "PDF export": b"%PDF-1.7",
    "HTML export": b"<!DOCTYPE html>",
    "plain text": b"def length(head): pass",
    "line 2: a merge conflict": b'{"cells": [\n<<<<<<< HEAD\n',
    "no list of cells": b"[1]",
    "cell 1: the cell is damaged": b'{"cells": [3]}',
    "limit of 1,000 cells": b'{"cells": [' + b"{}," * 1000 + b"{}]}",
    "cell 1: the cell's type": b'{"cells": [{"cell_type": "Code", "source": "x = 1"}]}',
    "line 1: the notebook is damaged": b'{"cells": [],}',
    "newer release": b'{"cells": [], "metadata": {"cards": {"format": 2}}}',
    "not one of this course's exercises": b'{"cells": []}',
    "this is the lesson": (ROOT / "notebooks/01_linked_lists.ipynb").read_bytes(),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_cannot_be_graded_is_refused_with_its_cause(cause):
    with pytest.raises(CourseError, match=rf"^hw\.ipynb.*{cause}"):
        identify(parse_notebook("hw.ipynb", UNREADABLE[cause]), find_course())


def test_an_empty_line_of_partners_names_nobody():
    text = (
        Work("04_yukon_boards", "exercises").text().replace("**Partners:** none", "**Partners:**")
    )
    assert partners(parse_notebook("n", text.encode())) == ""


def test_partners_are_read_from_the_notebook():
    text = Work("04_yukon_boards", "exercises").text()
    named = text.replace("**Partners:** none", "**Partners:** Ana Ruiz, Bo Li")
    assert partners(parse_notebook("n", text.encode())) == ""
    assert partners(parse_notebook("n", named.encode())) == "Ana Ruiz, Bo Li"


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("x = 7 % 2\ny = '''\n%time\n'''", None),
        ("\n\n%time x = f(1)\nx?", "\n\nx = f(1)\npass  # %pinfo x\n"),
        ("if a:\n    !ls\n    y = %time g()", "if a:\n    pass  # !ls\n    y = g()\n"),
        ("files = !ls {x}", "files = None  # !ls {x}\n"),
        (
            "x=!x\nd['a=b'] =!ls\ny= %time f(n=1)",
            "x = None  # !x\nd['a=b'] = None  # !ls\ny = f(n=1)\n",
        ),
        ("same = a == get_ipython().getoutput('ls')\n", None),
        ("%%capture out\n%timeit f()\nx = 1", "# %%capture out\npass  # %timeit f()\nx = 1\n"),
        ("%%bash\nls\nx = 1", "# %%bash\n# ls\n# x = 1"),
        ("get_ipython().run_line_magic('matplotlib', 'inline')", "pass  # %matplotlib inline\n"),
    ],
)
def test_a_cell_becomes_plain_python_line_for_line(cell, python):
    assert as_python(cell) == (python or cell)
