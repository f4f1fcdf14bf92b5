"""Loading a backup, beside the first release and Python's bare CSV reader.

Run from the top folder:  python benchmarks/members.py
"""

import tempfile
from pathlib import Path

from first_release import called_there

from cards.members import sample, save


def measured(reader: str, path: str) -> str:
    import csv
    import time
    import tracemalloc
    from pathlib import Path

    from cards.members import load

    def bare(path: str) -> object:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    read = bare if reader == "csv" else load
    start = time.process_time()
    read(path)
    seconds = time.process_time() - start
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s and {peak / 10**6:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "members.csv"
        for size in 10_000, 100_000:
            save(sample(size), path)
            print(f"{size:,} members, {path.stat().st_size / 10**6:.1f} MB")
            print(f"  load: {measured('load', str(path))}")
            print(f"  the first release's: {called_there(measured, 'load', str(path))}")
            print(f"  csv.reader: {measured('csv', str(path))}")
