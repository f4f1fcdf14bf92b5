"""Finds values that a slip in reading the code would give, and says what is wrong with each."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from course_engine.practice.own_code.subject import NODE, Value
from course_engine.practice.own_code.trace import Trace, Visit
from course_engine.practice.own_code.values import NONE, TUPLE
from course_engine.practice.own_code.wording import MOST_TIMES, ordinal
from course_engine.support.text import counted

Wrong = tuple[Value, str]  # with its explanation


def nearest(visits: Sequence[Visit], time: int) -> list[tuple[int, Visit]]:
    """Return the other visits with their numbers, the nearest to `time` first."""
    return sorted(enumerate(visits[:MOST_TIMES]), key=lambda pair: abs(pair[0] - time))[1:]


def is_like(value: Value, right: Value, is_pointer: bool = False) -> bool:
    if is_pointer and right.family in (NODE, NONE.family):
        return value.family in (NODE, NONE.family)
    ours = {item.family for item in right.items}
    theirs = {item.family for item in value.items}
    return value.family == right.family and (not ours or not theirs or not ours.isdisjoint(theirs))


def lookalikes(trace: Trace, right: Value, advice: str, pointer: bool = False) -> Iterator[Wrong]:
    """Yield slips, and then the other values of the run that could be mistaken for `right`."""
    for pair in zip_longest(slips(right), _with_strays(right, trace.values)):
        yield from filter(None, pair)
    for value in [*trace.values, NONE]:
        if value != right and is_like(value, right, pointer or right.family == NODE):
            has_shape = bool(value.items or right.items)
            yield value, _difference(right, value) if has_shape else f"Not that one. {advice}"


def slips(right: Value) -> Iterator[Wrong]:
    """Yield what one slip would make of a value, and then two, each with how it differs.

    With single slips alone, the right option would be the one that is most like the others.
    """
    near = [*islice(right.near(), 8)]
    farther = [far for each in near[:3] for far in islice(each.near(), 4)]
    for index in range(len(near) + len(farther)):
        for value in near[index : index + 1] + farther[index : index + 1]:
            if value != right:
                yield value, _difference(right, value)


def _difference(right: Value, wrong: Value) -> str:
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


def _with_strays(right: Value, others: Sequence[Value]) -> Iterator[Wrong]:
    """Yield the sequence with one of the `others` in it, as if a test had let that through."""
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
