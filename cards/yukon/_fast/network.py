"""Turns a position's facts into its chance of being won.

Each fact has a row of weights. Their sum feeds one small layer, whose own weights are the last row.
"""

from functools import cache
from pathlib import Path
from typing import Any


@cache
def _loaded(file: Path) -> Any:
    import numpy

    return numpy.load(file).astype(float)


def log_odds(file: Path, rows: list[int]) -> float:
    weights = _loaded(file)
    total = weights[rows].sum(axis=0)  # exact, so the order of the facts cannot matter
    direct = total[0]
    layer = total[1:].clip(0)
    return round(float(direct + layer @ weights[-1, 1:]), 6)
