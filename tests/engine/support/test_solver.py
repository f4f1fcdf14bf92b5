"""Which solver a machine gets, and what it is told when it can have none."""

import pytest
from helpers import ROOT
from packaging.requirements import Requirement
from solvers import pip  # noqa: F401

from course_engine.support import solver
from course_engine.support.solver import NoSolver, need_cpmpy, need_solver
from course_engine.wasm.libraries import GROUPS

# ruff: noqa: F811


def test_or_tools_is_fetched_where_it_has_a_build(pip):
    assert (need_solver(), pip.installed) == ("ortools", ["ortools"])


def test_z3_is_fetched_where_or_tools_has_no_build(pip):
    pip.builds.remove("ortools")
    assert (need_solver(), pip.installed) == ("z3", ["z3"])


def test_an_install_by_pip_alone_fetches_cpmpy_and_z3(pip):
    solver._PINS.unlink()
    pip.absent.add("cpmpy")
    need_cpmpy()
    assert (need_solver(), pip.installed) == ("z3", ["cpmpy", "z3"])


def test_z3_is_used_if_it_is_there_until_or_tools_is_asked_for(pip):
    pip.absent.remove("z3")
    assert (need_solver(), pip.installed) == ("z3", [])
    assert solver.fetch_solver() == "OR-Tools"


def test_a_machine_that_was_offline_tries_again(pip):
    builds, pip.builds = pip.builds, set()
    with pytest.raises(NoSolver, match="Go online"):
        need_solver()
    pip.builds = builds
    assert need_solver() == "ortools"


@pytest.mark.parametrize(
    ("fact", "value", "words"),
    [
        ("builds", {"six"}, "has no build for Python 3"),
        ("is_writable", False, "could not be installed in .* Permission denied"),
        ("absent", {"ortools", "z3", "pip"}, 'needs "ortools==9.15"'),
    ],
)
def test_the_error_names_its_cause(pip, fact, value, words):
    setattr(pip, fact, value)
    with pytest.raises(NoSolver, match=words):
        need_solver()


@pytest.mark.parametrize(("wanted", "group"), [(solver.CPMPY, "cpmpy"), (solver.Z3, "z3")])
def test_what_is_fetched_is_what_is_tested_and_what_the_site_has(wanted, group):
    pin = GROUPS[group].requirements[0].split()[0]
    assert f"\n{pin} " in (ROOT / "requirements.txt").read_text(encoding="utf-8")
    assert pin.partition("==")[2] in Requirement(wanted).specifier
