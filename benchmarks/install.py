"""A student's first start, beside that of the first release. Each begins with no cache.

Run from the top folder of a clone:  python benchmarks/install.py
"""

import importlib
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import first_release

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
lab = importlib.import_module("lab")


def megabytes(folder: Path) -> float:
    """As the disk counts them, in whole blocks."""
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 10**6


def students_copy(source: Path, folder: Path) -> Path:
    command = [sys.executable, "-P", "-m", "cards", "release", "--out", str(folder / "a.zip")]
    environment = os.environ | {"PYTHONPATH": str(source)}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    with zipfile.ZipFile(folder / "a.zip") as archive:
        archive.extractall(folder)
    return folder / "cards-course"


def measure(name: str, source: Path, home: Path) -> tuple[float, float]:
    """Until JupyterLab answers. The disk is measured once each notebook's libraries have run."""
    folder = students_copy(source, home)
    port = lab.free_port()
    environment = lab.private_environment(home) | {"PIP_NO_CACHE_DIR": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = [sys.executable, "start.py"]
    quiet = subprocess.DEVNULL
    options = {"cwd": folder, "env": environment, "stdout": quiet, "stderr": quiet}

    def timed(*arguments: str) -> float:
        began = time.perf_counter()
        subprocess.run([*start, *arguments], check=True, **options)
        return time.perf_counter() - began

    began = time.perf_counter()
    with lab.running([*start, "--no-browser", "--port", str(port)], **options) as server:
        lab.wait_for(f"http://localhost:{port}/api", server, 900)
        seconds = time.perf_counter() - began
    checks = [timed("check", str(source / "solutions/01_linked_lists.ipynb")) for _ in range(2)]
    size = megabytes(folder / ".venv")
    ninth = timed("check", str(source / "solutions/09_black_hole_constraints.ipynb"))
    print(f"{name}: {seconds:.0f} s to JupyterLab, {size:.0f} MB")
    print(f"  cards check: {checks[0]:.1f} s the first time, {checks[1]:.1f} s the second")
    print(f"  exercise 9: {ninth:.0f} s, and then {megabytes(folder / '.venv'):.0f} MB")
    return seconds, size


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        old = first_release.unpacked(Path(name, "old"))
        before = measure(first_release.COMMIT, old, Path(name, "before"))
        after = measure("now", ROOT, Path(name, "after"))
    print(f"{after[0] / before[0]:.0%} of the time, and {after[1] / before[1]:.0%} of the disk")


if __name__ == "__main__":
    main()
