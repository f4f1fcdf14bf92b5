"""start.py with a real venv and pip, and the wheel. Nothing here needs the network."""

import os
import shutil
import subprocess
import sys
import zipfile

from helpers import ROOT, Work, copy_course, run_cards


def tiny_wheel(folder):
    """Stands in for the course and its requirements: `python -m cards` prints its arguments."""
    with zipfile.ZipFile(folder / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("cards.py", "import sys; print(sys.argv[1:]); sys.exit(7)")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("tiny-1.dist-info/RECORD", "")


def start(folder, *arguments):
    environment = {**os.environ, "PIP_NO_INDEX": "1", "PYTHONPATH": ""}
    command = [sys.executable, folder / "start.py", *arguments]
    return subprocess.run(
        command, cwd=folder.parent, env=environment, capture_output=True, text=True
    )


def test_start_recovers_from_a_failed_install_and_then_installs_nothing(tmp_path):
    folder = copy_course(tmp_path / "my café course", "start.py")
    (folder / "requirements.txt").write_text("./tiny-1-py3-none-any.whl")
    failed = start(folder)
    assert failed.returncode == 1 and "The install failed" in failed.stderr

    tiny_wheel(folder)
    first, second = start(folder), start(folder, "check", "a b.ipynb")
    assert "Installing" in first.stderr and first.stdout == "['lab']\n"
    assert (second.stderr, second.stdout, second.returncode) == ("", "['check', 'a b.ipynb']\n", 7)

    moved = folder.rename(tmp_path / "moved")
    assert "Installing" in start(moved).stderr


def test_start_leaves_alone_a_venv_folder_that_is_not_one(tmp_path):
    folder = copy_course(tmp_path / "course", "start.py", "requirements.txt")
    (folder / ".venv").mkdir()
    (folder / ".venv/notes.txt").write_text("mine")
    assert "not a Python environment" in start(folder).stderr
    assert (folder / ".venv/notes.txt").read_text() == "mine"


def test_the_wheel_carries_the_course_and_grades_with_no_checkout(tmp_path):
    parts = ["cards", "notebooks", "exercises", "solutions", "pyproject.toml", "README.md"]
    source, site = copy_course(tmp_path / "source", *parts), tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-index", "--target", site, source], check=True)
    shutil.rmtree(source)
    for folder in "notebooks", "exercises":
        shipped = {path.name for path in (site / f"cards/_{folder}").rglob("*.ipynb")}
        assert shipped >= {path.name for path in (ROOT / folder).glob("*.ipynb")}
    assert not any(b"BEGIN SOLUTION" in path.read_bytes() for path in site.rglob("*.ipynb"))

    options = {"cwd": tmp_path, "PYTHONPATH": str(site)}
    assert run_cards("check", Work().save(tmp_path / "hw.ipynb"), **options).returncode == 0
    assert "the installed course: has no solutions" in run_cards("build", **options).stderr
