"""The command as a whole: its help, its reference, and the courses that it can serve."""

import re
import subprocess
import sys
import tomllib

import click
import pytest
from classes import written
from command_reference import PAGE, reference
from helpers import ROOT, copy_course, in_process, run_cards

from course_engine.cli.main import group

OTHER_COURSE = {
    "course.toml": 'title = "Knots"\npackage = "knots"\n',
    "knots/__init__.py": "",
    "notebooks/a": "",
}


def test_the_reference_is_current():
    advice = "run: .venv/bin/python tests/command_reference.py"
    assert PAGE.read_text(encoding="utf-8") == reference(), advice


@pytest.mark.parametrize("name", group.commands)
def test_every_option_says_what_it_does(name):
    options = [each for each in group.commands[name].params if isinstance(each, click.Option)]
    assert [option.name for option in options if not option.help] == []


def test_the_help_lists_every_command_once_with_the_students_first():
    listed = re.findall(r"(?m)^  ([a-z-]+)  +[A-Z]", in_process("--help").split("Study:")[1])
    assert sorted(listed) == sorted(group.commands) and listed[0] == "lab"


def test_the_version_is_the_distributions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert in_process("--version").endswith(f", version {project['version']}\n")


def test_the_engine_alone_describes_another_course(tmp_path):
    written(copy_course(tmp_path, "course_engine"), OTHER_COURSE)
    command = [sys.executable, "-m", "course_engine", "--help"]
    text = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert '"Knots"' in text and "grade" in text
    assert not re.search(r"(?i)autoplay|own:|deck", text)


def test_a_course_on_another_subject_runs_in_its_own_engine(tmp_path):
    written(copy_course(tmp_path, "course_engine"), OTHER_COURSE)
    result = run_cards("--course", tmp_path, "solve", "--deals", "1")
    assert result.returncode == 2 and "No such command 'solve'" in result.stderr


@pytest.mark.parametrize(
    ("parts", "missing"),
    [
        (["cards/__main__.py", "course.toml"], "course_engine/"),
        (["cards/__main__.py", "course_engine/__main__.py"], "course.toml"),
    ],
)
def test_a_copy_with_only_part_of_the_code_is_refused(tmp_path, parts, missing):
    files = {part: (ROOT / part).read_text(encoding="utf-8") for part in parts}
    written(tmp_path, files | {"notebooks/a": ""})
    result = run_cards("build", "--check", "--course", tmp_path)
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert f"but no {missing}" in result.stderr


def test_a_course_on_another_subject_is_refused_without_an_engine(tmp_path):
    written(tmp_path, OTHER_COURSE)
    result = run_cards("build", "--check", "--course", tmp_path)
    assert result.returncode == 2 and "but no course_engine/" in result.stderr
