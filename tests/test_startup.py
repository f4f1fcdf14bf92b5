"""Slow libraries load on first use. import-linter cannot see when an import runs."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("modules", "libraries"),
    [
        ("cards.views, cards.checks", {"matplotlib", "ortools", "bs4", "babel"}),
        ("course_engine.cli.main", {"IPython", "ipywidgets", "numpy", "bs4"}),
        ("cards, course_engine.grading.maintenance", {"ipywidgets", "course_engine.tutor.tutor"}),
    ],
)
def test_an_import_does_not_load_what_it_may_never_need(modules, libraries):
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cards" in loaded and not libraries & set(loaded)
