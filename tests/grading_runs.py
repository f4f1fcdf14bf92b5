"""Marks a notebook as the grader does, in a sandbox of the test's choosing."""

import os

import pytest

from cards.course import find_course
from cards.grading._notebook import identify, master_of, parse_work, setup_of
from cards.grading._run import mark_notebook
from cards.grading._sandbox import Confinement, Sandbox, bubblewrap

needs_webassembly = pytest.mark.usefixtures("webassembly")
needs_bubblewrap = pytest.mark.skipif(
    bool(bubblewrap.why_no_bubblewrap()) and not os.environ.get("CARDS_REQUIRE_SANDBOX"),
    reason=bubblewrap.why_no_bubblewrap(),
)


def grade(work, sandbox=None, seed=7, **options):
    """`work` is a Work, or the text of yukon.py."""
    name, text = ("yukon.py", work) if isinstance(work, str) else ("hw (1).ipynb", work.text())
    notebook, course = parse_work(name, text.encode()), find_course()
    exercise = identify(notebook, course)
    sandbox = sandbox or (Sandbox.NONE if bubblewrap.why_no_bubblewrap() else None)
    options["master"] = master_of(exercise, course).cells
    setup = setup_of(exercise, course)
    return mark_notebook(notebook, exercise, setup, seed, Confinement(sandbox), **options)


def lost(marks):
    return {id for id, each in marks.feedback.items() if each.points < each.possible}
