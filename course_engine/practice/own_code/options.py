"""Picks the wrong options, so that the right one cannot be told by its looks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice, pairwise
from random import Random

from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.values import LONGEST, TUPLE
from course_engine.support.text import counted

OPTIONS = 4
_MOST_ON_A_SIDE = 5  # candidates that are smaller than the right one, and that are larger
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
MOST_TIMES = len(_ORDINALS.split())

Wrong = tuple[Value, str]  # with its explanation


def ordinal(index: int) -> str:
    """Return "first" for 0, and so on."""
    return _ORDINALS.split()[index]


def in_a_row(phrases: Sequence[str]) -> str:
    """Return words such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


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
    if right.size is not None and wrong.size is not None:
        return f"That is too {'high' if wrong.size > right.size else 'low'}."
    word = right.item_word
    ours = [each.text for each in right.items]
    theirs = [each.text for each in wrong.items]
    if right.family != wrong.family or ours == theirs:
        return "Not that one. Write down what each name holds, one step at a time."
    if len(ours) != len(theirs):
        amount = "many" if len(theirs) > len(ours) else "few"
        return f"That has {counted(len(theirs), word)}, which is too {amount}."
    if sorted(ours) == sorted(theirs):
        return f"Those are the right {word}s, in the wrong order."
    at = next(n for n, text in enumerate(ours) if text != theirs[n])
    return f"Look again at the {ordinal(at)} {word}. It is not `{theirs[at]}`."


def with_strays(right: Value, others: Sequence[Value]) -> Iterator[Wrong]:
    """Yield the sequence with one of the run's `others` in it, as if a test had let that through."""
    items = [*right.items]
    if not right.rebuilt or len(items) >= MOST_TIMES:
        return
    alike = [each for each in others if each.family == right.family and each.items]
    families = {item.family for each in ([right] if items else alike[:1]) for item in each.items}
    strays = [each for each in others if each.family in families and each not in items]
    for stray in strays[:3]:
        longer = [] if right.family == TUPLE else [[*items, stray], [stray, *items]]
        for changed in [*longer, *([[*items[:-1], stray], [stray, *items[1:]]] if items else [])]:
            yield right.rebuilt(changed), f"`{stray.text}` does not belong in it."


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
    """
    unlike: dict[str, Wrong] = {right.text: (right, "")}
    for value, objection in wrong:
        if len(value.text) <= LONGEST + 8:
            unlike.setdefault(value.text, (value, objection))
    options = [*unlike.values()]
    values = [value for value, _ in options]
    is_numeric = all(value.size is not None for value in values)
    sizes = [(v.size or 0 if is_numeric else len(v.text), rng.random()) for v in values]
    smaller = [n for n, size in enumerate(sizes) if size < sizes[0]]
    larger = [n for n, size in enumerate(sizes) if size > sizes[0]]
    kept = sorted(smaller[:_MOST_ON_A_SIDE] + larger[:_MOST_ON_A_SIDE])
    costs = {n: place + 4 * rng.random() for place, n in enumerate(kept)}
    likeness = _Likeness([value.text for value in values], rng)
    best: Picked | None = None
    for group in sorted(combinations(kept, OPTIONS - 1), key=lambda g: sum(costs[n] for n in g)):
        misfit = 2 * abs(sum(n in smaller for n in group) - looks.smaller)
        if best and misfit >= best.misfit:
            continue
        if not is_numeric:
            misfit += abs(likeness.ahead_of_first([0, *group]) - looks.more_central)
        if not best or misfit < best.misfit:
            best = Picked([options[n] for n in group], misfit)
    return best


class _Likeness:
    """Compares texts by the pairs of letters that they share, and by how they begin and end."""

    def __init__(self, texts: Sequence[str], rng: Random) -> None:
        self._marks = [{*pairwise(t), *enumerate(t), *enumerate(t[::-1], 1000)} for t in texts]
        self._luck = [rng.random() for _ in texts]
        self._shared = cache(self._share)

    def ahead_of_first(self, group: Sequence[int]) -> int:
        """Return how many of the texts at these indexes are more like the rest than the first."""
        scores = [(round(sum(self._shared(m, n) for n in group), 6), self._luck[m]) for m in group]
        return sum(score > scores[0] for score in scores)

    def _share(self, one: int, other: int) -> float:
        ours = self._marks[one]
        return len(ours & self._marks[other]) / len(ours | self._marks[other])
