"""--course hands the work to an instructor's own copy of the library."""

import io
import subprocess
import tarfile

import pytest
from classes import written
from helpers import ROOT, Work, run_cards


@pytest.mark.parametrize("command_file", ["cli.py", "cli/__init__.py"])
def test_a_copy_is_recognised_in_either_layout(tmp_path, command_file):
    files = dict.fromkeys(["notebooks/a", "cards/__init__.py", f"cards/{command_file}"], "")
    written(tmp_path, files | {"cards/__main__.py": "print('theirs'); raise SystemExit(7)"})
    result = run_cards("build", "--check", "--course", tmp_path)
    assert (result.stdout, result.returncode) == ("theirs\n", 7)


@pytest.mark.slow
def test_an_edited_copy_of_the_first_release_has_its_own_checks_but_does_not_grade(tmp_path):
    archive = subprocess.run(["git", "-C", ROOT, "archive", "ace09a3"], capture_output=True)
    if archive.returncode:
        pytest.skip("the first release is not in this clone's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "copy", filter="data")
    checks = tmp_path / "copy/cards/checks/linked_lists.py"
    text = checks.read_text(encoding="utf-8")
    checks.write_text(text.replace('"length",\n    1,', '"length",\n    5,'), encoding="utf-8")
    Work().save(tmp_path / "in/jo.ipynb")
    checked = run_cards("check", "in/jo.ipynb", "--course", "copy", cwd=tmp_path)
    assert checked.returncode == 0 and "23 of 23" in checked.stdout
    graded = run_cards("grade", "in", "--out", "out", "--course", "copy", cwd=tmp_path)
    assert graded.returncode == 2 and "CHANGELOG.md" in graded.stderr
    assert not (tmp_path / "out").exists()
