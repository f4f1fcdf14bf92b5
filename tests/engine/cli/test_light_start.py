"""What start.py installs in the students' copy, and how the solver comes later."""

import csv
import importlib.util
import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import requires

import pytest
from helpers import ROOT, Work, if_online, in_process, model
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

spec = importlib.util.spec_from_file_location("start", ROOT / "start.py")
start = importlib.util.module_from_spec(spec)
spec.loader.exec_module(start)
CONSTRAINTS = "09_black_hole_constraints"


def needed_by(lines, but=()):
    """The packages that these bring with them on this machine, themselves included."""
    found, waiting = set(), [(Requirement(line), [""]) for line in lines]
    for each, extras in waiting:
        name = canonicalize_name(each.name)
        applies = not each.marker or any(each.marker.evaluate({"extra": e}) for e in extras)
        if applies and name not in but and (name not in found or each.extras):
            found.add(name)
            waiting += [(Requirement(line), ["", *each.extras]) for line in requires(name) or []]
    return found


def test_each_pin_is_in_the_part_that_needs_it():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    lessons = needed_by(project["dependencies"], but=["ortools"])
    solver = needed_by(project["dependencies"]) - lessons
    tools = needed_by(extras["test"] + extras["site"]) - lessons - solver

    def names(part):
        pins = [Requirement(line) for line in start.parts()[part] if "==" in line]
        return {pin.name for pin in pins if not pin.marker or pin.marker.evaluate()}

    assert names("lessons") | names("alone") == lessons
    assert (names("solver"), names("tools")) == (solver, tools)


@pytest.mark.parametrize(
    ("settings", "variables", "expected"),
    [
        (
            "[global]\nindex-url = https://a.example/x\nfind-links =\n  /one\n  /two\n"
            "[install]\ntrusted-host = b.example\n[list]\nformat = json",
            {},
            {"UV_DEFAULT_INDEX": "https://a.example/x", "UV_FIND_LINKS": "/one,/two"}
            | {"UV_INSECURE_HOST": "b.example"},
        ),
        (
            "[install]\nindex-url = https://a.example/x",
            {"PIP_INDEX_URL": "https://me:it's@c.example/y", "UV_INDEX": "https://d.example"},
            {"UV_DEFAULT_INDEX": "https://me:it's@c.example/y", "UV_INDEX": None},
        ),
        ("[global]\nno-index = true", {}, None),
        ("", {"PIP_NO_BINARY": "numpy"}, None),
    ],
)
def test_uv_follows_pips_settings_or_is_not_used(
    tmp_path, monkeypatch, settings, variables, expected
):
    (tmp_path / "pip.conf").write_text(settings)
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    for name, value in (variables | {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(start, "PIP", [sys.executable, "-m", "pip"])
    found = start.pip_settings_for_uv()
    assert (found and {name: found.get(name) for name in expected or ["used"]}) == expected


@pytest.mark.full
def test_the_students_copy_works_without_the_tools_and_fetches_the_solver_when_needed(tmp_path):
    in_process("release", "--through", "09", "--out", tmp_path / "week.zip")
    with zipfile.ZipFile(tmp_path / "week.zip") as archive:
        archive.extractall(tmp_path / "my café")
    folder = tmp_path / "my café/cards-course"

    def cards(*arguments, **environment):
        command = [sys.executable, "start.py", *arguments]
        environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"} | environment
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    assert "pip will try" not in if_online(cards("update")).stderr
    installed = {
        path.name.partition("-")[0] for path in folder.glob(".venv/**/site-packages/*-info")
    }
    assert "jupyterlab" in installed
    assert not installed & {"ortools", "pandas", "playwright", "hypothesis", "uv", "dask", "ruff"}

    answered = Work(CONSTRAINTS, "exercises").set("answer-channel", model(CONSTRAINTS, "channel"))
    work = answered.save(tmp_path / "class/ann/a.ipynb")
    (work.parent / "cards.py").write_text("")
    offline = cards("check", work, PIP_NO_INDEX="1")
    assert (offline.returncode, offline.stdout) == (2, "") and "Go online" in offline.stderr
    assert "cards.py hides the course's own `cards`" in offline.stderr
    assert "Go online" in cards("install-solver", PIP_NO_INDEX="1").stderr
    cards("grade", work.parent.parent, "--out", tmp_path / "out", PIP_NO_INDEX="1")
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["auto_score"] == "" and "Could not be graded: The solver" in str(row)

    pins = folder / ".venv/cards-solver.txt"
    listed = pins.read_text()
    lesson = (
        "from cards.blackhole import small_deal\nfrom cards.blackhole.model import Model\n"
        "model = Model(small_deal(2, 5, 2))\nprint(len(model.solutions(model.constraints())))"
    )
    python = folder / ".venv" / start.PYTHON.relative_to(start.VENV)
    for name, wanted in ("z3", "ortools==0.0.0"), ("ortools", listed):  # the first has no build
        pins.write_text(wanted)
        run = subprocess.run([python, "-c", lesson], cwd=tmp_path, capture_output=True, text=True)
        assert run.stdout == "7\n" and f"Fetching the solver, once: {name}" in run.stderr
        assert "3 of 14 automatic points" in cards("check", work).stdout
        subprocess.run([python, "-m", "pip", "uninstall", "-qy", "z3-solver"], check=True)
