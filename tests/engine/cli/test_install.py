"""start.py with a real venv and pip, and the wheel. Nothing here needs the network."""

import os
import subprocess
import sys
import zipfile
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from helpers import ROOT, Work, copy_course, run_cards
from lab import free_port, private_environment, running, served, wait_for

from course_engine.course import code_files

pytestmark = pytest.mark.full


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
    assert failed.returncode == 1 and "Pip cannot reach its packages" in failed.stderr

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


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_every_command_works_once_installed_with_no_checkout(tmp_path, way):
    parts = ["cards", "notebooks", "exercises", "solutions", "pyproject.toml", "README.md"]
    source, site = copy_course(tmp_path / "source", *parts), tmp_path / "site"
    pip, offline = (
        [sys.executable, "-m", "pip"],
        ["--no-deps", "--no-build-isolation", "--no-index"],
    )
    if way == "wheel":
        subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, source], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=a", "-c", "user.email=a@example.org"]
        for step in ["init"], ["add", "."], ["commit", "-m", "a"]:
            subprocess.run([*git, *step], check=True, capture_output=True)
        package = f"git+{source.as_uri()}"
    subprocess.run([*pip, "install", *offline, "--target", site, package], check=True)
    source.rename(tmp_path / "gone")
    assert not any(b"BEGIN SOLUTION" in path.read_bytes() for path in site.rglob("*.ipynb"))
    wanted = code_files().keys() - {"course.toml"}
    assert [path for path in wanted if not (site / path).exists()] == []

    def cards(*arguments):
        return run_cards(*arguments, cwd=tmp_path, PYTHONPATH=str(site))

    mine = Work().save(tmp_path / "work/exercises/01_linked_lists.ipynb")  # from before an upgrade
    port, environment = free_port(), private_environment(tmp_path) | {"PYTHONPATH": str(site)}
    lab = [sys.executable, "-P", "-m", "cards", "lab", "work", "--no-browser", "--port", str(port)]
    with running(lab, cwd=tmp_path, env=environment) as server:
        wait_for(f"http://localhost:{port}/api", server)
    for folder in "notebooks", "exercises":
        copied = {path.name for path in (tmp_path / "work" / folder).glob("*.ipynb")}
        assert copied == {path.name for path in (ROOT / folder).glob("*.ipynb")}
    assert cards("fresh", mine).returncode == 0
    assert mine.read_text(encoding="utf-8") == Work().text()
    assert "NotImplementedError" in mine.with_stem("01_linked_lists-fresh1").read_text("utf-8")

    assert cards("check", mine).returncode == 0
    assert "csv: 1 to mark (" in cards("grade", "work", "--out", "out").stdout
    assert "deal 2: solved" in cards("solve", "--deals", "2").stdout
    assert "deal 1: won" in cards("autoplay", "--deals", "1").stdout
    assert "needs a checkout" in cards("release", "--out", "a.zip").stderr
    with served(tmp_path, "demo", "proof", PYTHONPATH=str(site)) as address:
        direct = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        assert "widget-view+json" in direct.open(address).read().decode()
