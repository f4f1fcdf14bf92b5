"""Starts the course, installing what it needs into .venv the first time.

python3 start.py                  open the course in JupyterLab, after `cards update`
python3 start.py test             run the tests, on every core; further arguments go to pytest
python3 start.py test --all       add those of installs, browsers, the site, the book and Dask
python3 start.py test --quick     run just the tests that take a minute in all
python3 start.py ARGS             run `cards ARGS`, such as: check exercises/NAME.ipynb

The students' copy, which has no solutions, gets only what its lessons and checks need.
"""

from __future__ import annotations

import ast
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "cards-installed"
SOLVER = VENV / "cards-solver.txt"  # OR-Tools' packages, for the library to fetch in lesson 9
OLDEST = (3, 11)
FOR_AUTHORS = ("test", "site")  # in the students' copy, only these commands need the tools
DEEPEST = 170  # the longest path within .venv

PIP = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
UV, NEWER_PIP = "uv==0.13.15", "pip==26.3.1"  # that pip can tell a notebook how far it has got
UV_NAMES = {
    "index-url": "UV_DEFAULT_INDEX", "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS", "trusted-host": "UV_INSECURE_HOST", "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT", "proxy": "HTTPS_PROXY", "constraint": "UV_CONSTRAINT",
    "timeout": "UV_HTTP_TIMEOUT", "default-timeout": "UV_HTTP_TIMEOUT",
    "retries": "UV_HTTP_RETRIES",
}  # fmt: skip
NO_MATTER = {
    "break-system-packages", "cache-dir", "config-file", "disable-pip-version-check",
    "no-cache-dir", "no-color", "no-input", "prefer-binary", "progress-bar", "quiet",
    "require-virtualenv", "root-user-action",
}  # fmt: skip


def wanted_stamp() -> str:
    """Return a hash of the requirements and the folder, since moving breaks an environment."""
    requirements = (ROOT / "requirements.txt").read_bytes()
    return hashlib.sha256(os.fsencode(ROOT) + requirements).hexdigest()


def is_installed(light: bool) -> bool:
    stamps = [wanted_stamp(), wanted_stamp() + " light" * light]
    return PYTHON.exists() and STAMP.exists() and STAMP.read_text() in stamps


def parts() -> dict[str, list[str]]:
    """Return the lines of requirements.txt, under the headings that are in its comments."""
    found: dict[str, list[str]] = {"lessons": [], "solver": [], "tools": [], "alone": []}
    lines = found["lessons"]
    data = (ROOT / "requirements.txt").read_bytes()
    for line in map(str.strip, data.decode(json.detect_encoding(data), "replace").splitlines()):
        heading = re.match(r"#\s*\[(\w+)\]", line)
        if heading:
            lines = found.get(heading[1], lines)
        elif line and not line.startswith("#"):
            lines.append(line)
    if "-e ." in found["alone"]:  # whatever has been added at the very end is for the lessons
        end = found["alone"].index("-e .") + 1
        found["lessons"] += found["alone"][end:]
        del found["alone"][end:]
    # A marker only guesses where OR-Tools has a build. Pip can find out.
    for name in "solver", "alone":
        found[name] = [line.partition(";")[0].strip() for line in found[name]]
    return found


def install(light: bool) -> None:
    """Make .venv afresh.

    The stamp is written last, so an interrupted install starts again from nothing.
    """
    if (
        VENV.exists()
        and any(VENV.iterdir())
        and not (STAMP.exists() or (VENV / "pyvenv.cfg").exists())
    ):
        sys.exit(f"{VENV} is not a Python environment. Move it away, and start again.")
    print("Installing the course into .venv. This is done only once.", file=sys.stderr)
    clear_venv()
    # This Python may be the one in .venv, which has just been removed.
    base = getattr(sys, "_base_executable", sys.executable)
    if subprocess.call([base, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit("Could not make .venv. On Debian or Ubuntu, run: sudo apt install python3-venv")
    wanted = parts()
    with tempfile.TemporaryDirectory(dir=VENV, prefix="tmp") as scratch:
        installer = Installer(Path(scratch), compiling=not light)
        first = wanted["lessons"] + ([] if light else wanted["tools"])
        last = wanted["alone"] + [NEWER_PIP] * bool(wanted["solver"])
        if not (installer.add(first) and installer.add(last, "--no-deps")):
            sys.exit(f"The install failed; pip says why above. {installer.diagnosis()}")
        SOLVER.write_text("\n".join(wanted["solver"]))
        if not light and not installer.add(wanted["solver"], "--no-deps", "--only-binary=:all:"):
            print("OR-Tools was not installed, so lesson 9 may use Z3 instead.", file=sys.stderr)
            subprocess.call([str(PYTHON), "-P", "-m", "cards", "install-solver"])
    if not light:  # the grader's sandbox cannot keep what it compiles
        packages = ["cards", "course_engine"]
        subprocess.call([str(PYTHON), "-m", "compileall", "-qq", *packages], cwd=ROOT)
    STAMP.write_text(wanted_stamp() + " light" * light)


class Installer:
    """Uses uv, which is several times faster, if it can do as pip has been told to. Or else pip."""

    def __init__(self, scratch: Path, compiling: bool) -> None:
        self.scratch = scratch
        self.compiling = compiling
        self.environment = pip_settings_for_uv()
        if self.environment is not None:
            self.quietly("install", "--target", str(scratch), UV)
        self.uv = next((path for path in scratch.glob("*/uv*") if path.stem == "uv"), None)

    def add(self, requirements: list[str], *options: str) -> bool:
        listed = ROOT / ".installing.txt"  # beside requirements.txt, whose paths are relative
        listed.write_text("\n".join(requirements), encoding="utf-8")
        try:
            return not requirements or self.run(*options, "-r", listed.name)
        finally:
            listed.unlink()

    def run(self, *options: str) -> bool:
        if self.uv:
            command = [str(self.uv), "pip", "install", "--python", str(PYTHON), "--no-config"]
            command += ["--cache-dir", str(self.scratch / "c"), "--system-certs"]
            command += ["--compile-bytecode"] * self.compiling
            if not subprocess.call([*command, *options], cwd=ROOT, env=self.environment):
                return True
            print("That did not work with uv, so pip will try.", file=sys.stderr)
        command = [*PIP, "install", *["--no-compile"] * (not self.compiling), *options]
        return not subprocess.call(command, cwd=ROOT, stdout=sys.stderr)

    def quietly(self, *arguments: str) -> bool:
        command = [*PIP, *arguments, "--no-deps", "--only-binary=:all:", "--retries=1"]
        return not subprocess.run([*command, "--no-input"], capture_output=True).returncode

    def diagnosis(self) -> str:
        if not self.quietly("download", "--no-cache-dir", "--dest", str(self.scratch), "six"):
            return "Pip cannot reach its packages. Check your network, and start again."
        if shutil.disk_usage(VENV).free < 10**8:
            return "The disk is full. Make room for 1 GB, and start again."
        if os.name == "nt" and len(str(VENV)) + DEEPEST >= 260:
            return r"This folder's path may be too long for Windows. Move it to C:\cards."
        machine = f"Python {sys.version.split()[0]} on {sysconfig.get_platform()}"
        return f"The network works, so a package may have no build for {machine}. Try Python 3.13."


def pip_settings_for_uv() -> dict[str, str] | None:
    """Return an environment in which uv follows pip's settings, or None if it cannot."""
    listing = subprocess.run([*PIP, "config", "list"], capture_output=True)
    said = listing.stdout.decode(errors="replace")
    settings = {}
    for section in "global", "install", ":env:":  # each overrules the one before
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)", said):
            settings[name] = ast.literal_eval(value.strip())
    if listing.returncode or set(settings) - set(UV_NAMES) - NO_MATTER:
        return None
    environment = {name: value for name, value in os.environ.items() if name[:3] != "UV_"}
    for name in set(settings) & set(UV_NAMES):
        words = settings[name].split() if name == "find-links" else [settings[name]]
        environment[UV_NAMES[name]] = ",".join(words).strip().replace("\n", " ")
    return {**environment, "UV_INDEX_STRATEGY": "unsafe-best-match"}  # which is pip's way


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
    light = not (ROOT / "solutions").is_dir() and not set(arguments[:1]) & set(FOR_AUTHORS)
    if not is_installed(light):
        install(light)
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
