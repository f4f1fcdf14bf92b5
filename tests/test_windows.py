"""Windows's limits, as far as another system can try them."""

import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from helpers import Work, in_process

from course_engine.sandbox import nbval_runner as through_nbval
from course_engine.support import parallel as jobs


@pytest.mark.slow
def test_a_long_name_makes_no_long_path(tmp_path):
    """A folder whose own path is 170 characters long then stays under 260."""
    name = " ".join(["Wolfeschlegelsteinhausenbergerdorff"] * 6)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(f"{name}_7_assignsubmission_file/{name}.ipynb", Work().text())
    in_process("grade", tmp_path / "a.zip", "--out", tmp_path / "out")
    in_process("export", tmp_path / "out", "--code", "--out", tmp_path / "out/code")
    paths = [path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.glob("out/**/*")]
    assert sum("Wolfeschlegel" in path for path in paths) == 2
    assert max(map(len, paths)) + len("..123456.part") < 90


def test_no_more_workers_are_started_than_windows_can_wait_for(monkeypatch):
    monkeypatch.setattr(jobs, "os", SimpleNamespace(name="nt"))
    with patch.object(jobs, "ProcessPoolExecutor") as pool, jobs._processes(128) as (_, width):
        assert pool.call_args.args[0] == width == 61


def test_pytest_looks_in_no_folder_above_the_notebook():
    with patch.object(through_nbval.pytest, "main", return_value=0) as main:
        through_nbval.run_through_nbval([], SimpleNamespace(loss=None))
    options = main.call_args.args[0]
    assert options[options.index("--confcutdir") + 1] == str(Path(options[-1]).parent)
