"""Marks a notebook as the grader does, in a sandbox of the test's choosing."""

import os

import pytest

from course_engine.course import find_course
from course_engine.notebook.identify import identify, parse_work, setup_of
from course_engine.notebook.masters import master_of
from course_engine.runner.marks import mark_notebook
from course_engine.sandbox import bubblewrap
from course_engine.sandbox.confinement import Confinement
from course_engine.sandbox.process import Sandbox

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
