"""Runs pip, with a progress bar of our own."""

import re
import subprocess
import sys
from collections import deque
from typing import Any


def run_pip(*arguments: str, words: str = "") -> str:
    """Run pip. Return its last lines if it failed, or else ''. `words` label a progress bar."""
    from tqdm import tqdm

    command = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--only-binary=:all:"]
    command += ["--progress-bar=raw", "--retries=1", "--timeout=15", "--no-input"]
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # a notebook shows that in red
    style: Any = {"unit": "B", "unit_scale": True, "file": file, "ncols": 100, "leave": False}
    last_lines = deque[bytes](maxlen=3)
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as pip,
        tqdm(desc=words, disable=not words, **style) as bar,
    ):
        for line in pip.stdout or []:
            progress = re.match(rb"Progress (\d+) of (\d+)", line)
            if progress and words:
                bar.total = int(progress[2])
                bar.update(int(progress[1]) - bar.n)
            elif not progress and line.strip():
                last_lines.append(line)
    if pip.returncode == 0:
        return ""
    return b" ".join(last_lines).decode(errors="replace") or "pip failed"
