"""Which of a student's pinned packages have no wheel, for each machine and Python.

Run from the top folder:  python benchmarks/wheels.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import start
from course_engine.support.solver import Z3

GLIBC = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 35))]
MACHINES = {
    "Linux, x64": ("linux", "x86_64", [f"{each}_x86_64" for each in GLIBC]),
    "Linux, ARM": ("linux", "aarch64", [f"{each}_aarch64" for each in GLIBC]),
    "Mac, Apple": ("darwin", "arm64", ["macosx_14_0_arm64"]),
    "Mac, Intel": ("darwin", "x86_64", ["macosx_13_0_x86_64"]),
    "Windows, x64": ("win32", "AMD64", ["win_amd64"]),
    "Windows, ARM": ("win32", "ARM64", ["win_arm64"]),
}


def lacking(pins: list[str], options: list[str]) -> list[str]:
    """Pip stops at the first that it cannot find, so a list that fails is halved."""
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    if not subprocess.run([*pip, *options, *pins], capture_output=True).returncode:
        return []
    half = len(pins) // 2
    return lacking(pins[:half], options) + lacking(pins[half:], options) if half else pins


def main(folder: Path) -> None:
    parts = start.parts()
    lines = [*parts["lessons"], *parts["solver"], *parts["alone"], Z3]
    wanted = [Requirement(line) for line in lines if "=" in line]
    for machine, (system, processor, platforms) in MACHINES.items():
        for python in "3.11", "3.12", "3.13", "3.14", "3.15":
            # Pip would judge the markers by the machine that it is running on.
            facts = {"sys_platform": system, "platform_machine": processor}
            facts |= {"python_full_version": f"{python}.9", "python_version": python}
            facts["os_name"] = "nt" if system == "win32" else "posix"
            plain = {
                canonicalize_name(p.name.split("-")[0]) for p in folder.glob("*3-none-any.whl")
            }
            needed = [each for each in wanted if not each.marker or each.marker.evaluate(facts)]
            pins = [f"{r.name}{r.specifier}" for r in needed if r.marker or r.name not in plain]
            options = ["--dest", str(folder), "--python-version", f"{python}.9"]
            missing = lacking(pins, [*options, *(f"--platform={each}" for each in platforms)])
            print(f"{machine:<14}{python}  {' '.join(missing) or 'every wheel is there'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
