"""JupyterLab's terminal, under start-up files that put another Python first."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from course_engine.cli.terminal import shell_command

FILES = [".bashrc", ".bash_profile", ".zshrc", ".shrc", ".config/fish/config.fish"]


@pytest.mark.parametrize("login", [True, False])
@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "sh"])
def test_python_is_the_courses_and_the_users_own_settings_are_read(
    name, login, tmp_path, monkeypatch
):
    if os.name == "nt" or not (shell := shutil.which(name)):
        pytest.skip(f"{name} is not installed")
    (tmp_path / ".config/fish").mkdir(parents=True)
    (scratch := tmp_path / "a folder").mkdir()
    for file in FILES:
        (tmp_path / file).write_text("export MINE=kept; export PATH=/usr/bin:/bin\n")
    environment = {"HOME": str(tmp_path), "SHELL": shell, "ENV": str(tmp_path / ".shrc")}
    monkeypatch.setattr(os, "environ", {**environment, "PATH": os.defpath})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: not login)
    said = subprocess.run(
        [*shell_command(scratch), "-i", "-c", "echo $MINE; command -v python"],
        env=os.environ,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        start_new_session=True,
    ).stdout.splitlines()
    assert said[-2:] == ["kept", str(Path(sys.executable).with_name("python"))]
