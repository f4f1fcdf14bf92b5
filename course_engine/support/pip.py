"""Runs pip, with a progress bar of our own."""

import re
import subprocess
import sys
from typing import Any


def run_pip(*arguments: str, words: str = "") -> str:
    """Return the end of what pip said if it failed, or else ''. With `words`, a bar follows it."""
    from tqdm import tqdm

    command = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--only-binary=:all:"]
    command += ["--progress-bar=raw", "--retries=1", "--timeout=15", "--no-input"]
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # a notebook shows that in red
    look: Any = {"unit": "B", "unit_scale": True, "file": file, "ncols": 100, "leave": False}
    said: list[bytes] = []
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as pip,
        tqdm(desc=words, disable=not words, **look) as bar,
    ):
        for line in pip.stdout or []:
            if not (progress := re.match(rb"Progress (\d+) of (\d+)", line)):
                said = [*said[-2:], line] if line.strip() else said
            elif words:
                bar.total = int(progress[2])
                bar.update(int(progress[1]) - bar.n)
    return (b" ".join(said).decode(errors="replace") or "pip failed") if pip.returncode else ""
