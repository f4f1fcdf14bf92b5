"""Loading a backup, beside Python's bare CSV reader.

Run from the top folder:  python benchmarks/members.py
"""

import csv
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from cards.members import load, sample, save


def bare(path: Path) -> object:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def measured(read: Callable[[Path], object], path: Path) -> str:
    start = time.process_time()
    read(path)
    seconds = time.process_time() - start
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{read.__name__} {seconds:.2f} s and {peak / 10**6:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "members.csv"
        for size in 10_000, 100_000:
            save(sample(size), path)
            file = f"{size:,} members, {path.stat().st_size / 10**6:.1f} MB"
            print(f"{file}: {measured(load, path)}; {measured(bare, path)}")
