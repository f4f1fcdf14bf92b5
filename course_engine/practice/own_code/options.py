"""Picks the wrong options, so that the right one cannot be told by its looks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise
from random import Random

from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.values import LONGEST, NUMBER
from course_engine.support.text import counted

OPTIONS = 4
_MOST_CANDIDATES = 9
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
MOST_TIMES = len(_ORDINALS.split())

Wrong = tuple[Value, str]  # with its explanation


def ordinal(index: int) -> str:
    """Return "first" for 0, and so on."""
    return _ORDINALS.split()[index]


def slips(right: Value) -> Iterator[Wrong]:
    """Yield what one slip would make of a value, and then two, each with how it differs.

    With single slips alone, the right option would be the one that is most like the others.
    """
    near = [*islice(right.near(), 8)]
    farther = [far for each in near[:3] for far in islice(each.near(), 4)]
    for index in range(len(near) + len(farther)):
        for value in near[index : index + 1] + farther[index : index + 1]:
            if value != right:
                yield value, difference(right, value)


def difference(right: Value, wrong: Value) -> str:
    """Say where to look for what is wrong with a value."""
    if right.family == wrong.family == NUMBER:
        return f"That is too {'high' if float(wrong.text) > float(right.text) else 'low'}."
    if right.family != wrong.family or not (right.items or wrong.items):
        return "That is not quite it. Follow the code one step at a time."
    if len(right.items) != len(wrong.items):
        amount = "many" if len(wrong.items) > len(right.items) else "few"
        return f"That has {counted(len(wrong.items), 'item')}, which is too {amount}."
    if sorted(each.text for each in right.items) == sorted(each.text for each in wrong.items):
        return "Those are the right items, in the wrong order."
    at = next(n for n, item in enumerate(right.items) if item != wrong.items[n])
    return f"Look again at the {ordinal(at)} item."


@dataclass(frozen=True)
class Looks:
    """How many options are smaller than the right one, and whether it is most like the rest.

    They are drawn before the question is, or questions that allow only some would be commoner.
    """

    smaller: int
    is_central: bool

    @classmethod
    def drawn(cls, rng: Random) -> "Looks":
        return cls(rng.randrange(OPTIONS), rng.randrange(OPTIONS) == 0)


def pick(right: Value, wrong: Iterable[Wrong], looks: Looks | None, rng: Random) -> list[Wrong]:
    """Return wrong options that give the right one these `looks`, or none if there are too few.

    Earlier ones are likelier. Numbers are compared by size, and anything else by its length.
    """
    unlike: dict[str, Wrong] = {}
    for value, objection in wrong:
        if value.text != right.text and len(value.text) <= LONGEST + 8:
            unlike.setdefault(value.text, (value, objection))
    candidates = [*unlike.values()]
    values = [right, *(value for value, _ in candidates)]
    is_numeric = all(value.family == NUMBER for value in values)
    sizes = [(float(v.text) if is_numeric else len(v.text), rng.random()) for v in values]
    smaller = [n for n in range(1, len(values)) if sizes[n] < sizes[0]]
    larger = [n for n in range(1, len(values)) if sizes[n] > sizes[0]]
    kept = sorted(smaller[: _MOST_CANDIDATES // 2 + 1] + larger[: _MOST_CANDIDATES // 2 + 1])
    costs = {n: place + 4 * rng.random() for place, n in enumerate(kept)}
    likeness = _Likeness([value.text for value in values], rng)
    for group in sorted(combinations(kept, OPTIONS - 1), key=lambda g: sum(costs[n] for n in g)):
        if looks is None or (
            sum(n in smaller for n in group) == looks.smaller
            and (is_numeric or (likeness.most_central([0, *group]) == 0) == looks.is_central)
        ):
            return [candidates[n - 1] for n in group]
    return []


class _Likeness:
    """Compares texts by the pairs of letters that they share."""

    def __init__(self, texts: Sequence[str], rng: Random) -> None:
        self._pairs = [set(pairwise(f"^{text}$")) for text in texts]
        self._luck = [rng.random() for _ in texts]

    def most_central(self, group: Sequence[int]) -> int:
        def score(one: int) -> tuple[float, float]:
            pairs = self._pairs[one]
            shares = (len(pairs & self._pairs[n]) / len(pairs | self._pairs[n]) for n in group)
            return round(sum(shares), 6), self._luck[one]

        return max(group, key=score)
