"""Picks the wrong options, so that the right one cannot be told by its looks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations
from random import Random

from course_engine.practice.own_code.misreadings import Wrong
from course_engine.practice.own_code.subject import Value, subject
from course_engine.practice.own_code.values import LONGEST

OPTIONS = 4
CALL = "call"  # the family of options that are calls
_MOST_ON_A_SIDE = 5  # candidates that are smaller than the right one, and that are larger


@dataclass(frozen=True)
class Looks:
    """How many options are smaller than the right one, and how many are more like the rest.

    They are drawn before the question is, or questions that allow only some would be commoner.
    """

    smaller: int
    more_central: int

    @classmethod
    def drawn(cls, rng: Random) -> "Looks":
        return cls(rng.randrange(OPTIONS), rng.randrange(OPTIONS))


@dataclass(frozen=True)
class Picked:
    """Wrong options, and how far they are from giving the right one the looks that were drawn."""

    wrong: Sequence[Wrong]
    misfit: int


def pick(right: Value, wrong: Iterable[Wrong], looks: Looks, rng: Random) -> Picked | None:
    """Return the wrong options that best give the right one these `looks`. None if too few.

    Earlier ones are likelier. Numbers are compared by size, and anything else by its length.
    The right call is never an odd one out, and the others are so as seldom as can be.
    """
    unlike: dict[object, Wrong] = {}
    for value, objection in [(right, ""), *wrong]:
        if len(value.text) <= LONGEST + 8:  # 4 and 4.0 would look alike
            unlike.setdefault(value.text if value.size is None else value.size, (value, objection))
    options = [*unlike.values()]
    values = [value for value, _ in options]
    is_numeric = all(value.size is not None for value in values)
    sizes = [(v.size or 0 if is_numeric else len(v.text), rng.random()) for v in values]
    smaller = [n for n, size in enumerate(sizes) if size < sizes[0]]
    larger = [n for n, size in enumerate(sizes) if size > sizes[0]]
    kept = sorted(smaller[:_MOST_ON_A_SIDE] + larger[:_MOST_ON_A_SIDE])
    costs = {n: place + 4 * rng.random() for place, n in enumerate(kept)}
    likeness = _Likeness([value.text for value in values], rng)
    marks = [_marks(value.text) if right.family == CALL else set() for value in values]
    best: Picked | None = None
    for group in sorted(combinations(kept, OPTIONS - 1), key=lambda g: sum(costs[n] for n in g)):
        misfit = 2 * abs(sum(n in smaller for n in group) - looks.smaller)
        is_odd = _odd_ones([marks[n] for n in (0, *group)])
        misfit += 2 * sum(is_odd)
        if is_odd[0] or (best and misfit >= best.misfit):
            continue
        if not is_numeric:
            misfit += abs(likeness.ahead_of_first([0, *group]) - looks.more_central)
        if not best or misfit < best.misfit:
            best = Picked([options[n] for n in group], misfit)
    return best


def _marks(call: str) -> set[str]:
    """Return what catches the eye in a call: its words, a zero, a minus, and anything empty."""
    return {*re.findall(r'[A-Za-z_]{3,}|\b0\b|-|\[\]|""', call), *subject().marks(call)}


def _odd_ones(marks: Sequence[set[str]]) -> list[bool]:
    """Return, for each option, whether there is a mark that it alone has, or alone lacks."""
    counts = Counter(mark for each in marks for mark in each)
    return [
        any(count == (1 if mark in each else len(marks) - 1) for mark, count in counts.items())
        for each in marks
    ]


class _Likeness:
    """Compares texts by their words and signs, in order."""

    def __init__(self, texts: Sequence[str], rng: Random) -> None:
        self._words = [re.findall(r"\w+|\S", text) for text in texts]
        self._luck = [rng.random() for _ in texts]
        self._ratio = cache(self._compare)

    def ahead_of_first(self, group: Sequence[int]) -> int:
        """Return how many of the texts at these indexes are more like the rest than the first."""
        totals = {m: sum(self._ratio(*sorted([m, n])) for n in group if n != m) for m in group}
        scores = [(round(total, 6), self._luck[m]) for m, total in totals.items()]
        return sum(score > scores[0] for score in scores)

    def _compare(self, one: int, other: int) -> float:
        return SequenceMatcher(None, self._words[one], self._words[other]).ratio()
