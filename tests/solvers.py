"""Fixtures that make this machine one with no OR-Tools, or with no solver at all."""

import importlib.util
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from course_engine.sandbox import confinement
from course_engine.support import solver


@contextmanager
def _afresh():
    caches = solver.need_solver, confinement._why_no_solver
    [each.cache_clear() for each in caches]
    yield
    [each.cache_clear() for each in caches]


@pytest.fixture
def on_z3():
    pytest.importorskip("z3")
    with _afresh(), patch.object(solver, "_has_or_tools", lambda: False):
        yield


class Pip:
    """A machine that lacks what is `absent`, and can install what it has `builds` of."""

    def __init__(self):
        self.absent = {"ortools", "z3"}
        self.builds = {"ortools", "z3", "cpmpy", "six"}
        self.installed = []
        self.is_writable = True

    def run(self, command, *arguments, words=""):
        name = arguments[-1].partition("=")[0].partition("-")[0]
        if name not in self.builds:
            return "No matching distribution"
        if command == "install" and not self.is_writable:
            return "Permission denied"
        if command == "install":
            self.installed.append(name)
            self.absent.discard(name)
        return ""


@pytest.fixture
def pip(monkeypatch, tmp_path):
    """A students' copy, just installed."""
    pytest.importorskip("z3")
    pytest.importorskip("ortools")
    made = Pip()
    find = importlib.util.find_spec

    def find_spec(name, *rest):
        return None if name in made.absent else find(name, *rest)

    (tmp_path / "pins").write_text("ortools==9.15")
    monkeypatch.setattr(solver, "_PINS", tmp_path / "pins")
    monkeypatch.setattr(solver, "_may_fetch", True)
    monkeypatch.setattr(solver, "run_pip", made.run)
    monkeypatch.setattr(solver, "distributions", lambda name: [name not in made.absent])
    monkeypatch.setattr(importlib.util, "find_spec", find_spec)
    with _afresh():
        yield made
