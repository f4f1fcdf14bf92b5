"""Starts the course, installing what it needs into .venv the first time.

python3 start.py                  open the course in JupyterLab, after `cards update`
python3 start.py test             run every test, on every core; further arguments go to pytest
python3 start.py test --quick     run just the tests that take a minute in all
python3 start.py ARGS             run `cards ARGS`, such as: check exercises/NAME.ipynb
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "cards-installed"
OLDEST = (3, 11)


def wanted_stamp() -> str:
    """Changes with the requirements, and when the folder moves, which breaks an environment."""
    requirements = (ROOT / "requirements.txt").read_bytes()
    return hashlib.sha256(os.fsencode(ROOT) + requirements).hexdigest()


def is_installed() -> bool:
    return PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted_stamp()


def install() -> None:
    """The stamp is written last, so an interrupted install starts again from nothing."""
    if (
        VENV.exists()
        and any(VENV.iterdir())
        and not (STAMP.exists() or (VENV / "pyvenv.cfg").exists())
    ):
        sys.exit(f"{VENV} is not a Python environment. Move it away, and start again.")
    print("Installing the course into .venv. This takes a few minutes, once.", file=sys.stderr)
    clear_venv()
    # This Python may be the one in .venv, which has just been removed.
    base = getattr(sys, "_base_executable", sys.executable)
    if subprocess.call([base, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit("Could not make .venv. On Debian or Ubuntu, run: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", "requirements.txt"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install failed; pip says why above. Check your network, and start again.")
    STAMP.write_text(wanted_stamp())


def clear_venv() -> None:
    """Empty .venv, but leave a blank stamp to show that the folder is ours."""
    VENV.mkdir(exist_ok=True)
    STAMP.write_text("")
    for path in VENV.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif path != STAMP:
            path.unlink()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"The course needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    if not is_installed():
        install()
    if arguments[:1] == ["test"]:
        command = [str(PYTHON), "-m", "pytest", "--nbval", "--nbval-current-env"]
        # A notebook's cells share a kernel, so each file stays on one core.
        command += ["-n", "logical", "--dist", "loadfile", "--no-loadscope-reorder"]
        command += ["--doctest-modules", *arguments[1:]]
        os.chdir(ROOT)
    else:
        opens_lab = not arguments or arguments[0].partition("=")[0] in ("--port", "--no-browser")
        command = [str(PYTHON), "-P", "-m", "cards", *(["lab"] if opens_lab else []), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command, which gets it too
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to start again.")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
