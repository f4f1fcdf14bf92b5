"""Finds the answers that could be copied or guessed, with no need to follow the code."""

from collections.abc import Callable
from itertools import islice

from course_engine.practice.own_code.study import Study
from course_engine.practice.own_code.subject import NODE, Value
from course_engine.practice.own_code.trace import Trace
from course_engine.practice.own_code.values import NONE, NUMBER, TUPLE, within

_COMPARED = 6  # calls
_FEWEST_NODES = 3  # for there to be a choice of where to point


def _given(trace: Trace) -> list[Value]:
    """Return the arguments, and all that they hold."""
    return [inner for value in trace.given.values() for inner in within(value)]


def size_of(trace: Trace) -> int:
    """Return how many different things the arguments hold, such as cards or numbers."""
    innermost = (each for each in _given(trace) if not each.items and not [*each.inside()])
    return len(
        {each for each in innermost if each.family not in (NODE, NONE.family) and not each.rebuilt}
    )


def is_size(trace: Trace, count: float | None) -> bool:
    """Whether a number is an argument, or is how many things one holds, or they all do."""
    sizes = {len(each.items) for each in _given(trace) if each.items} | {size_of(trace)}
    return count in sizes or any(each.size == count for each in trace.given.values())


def is_copied(trace: Trace, value: Value, time: int = 0) -> bool:
    """Whether a value is an argument, an unbroken piece of one, or the size of one.

    So is the third node or item of an argument, if the question is about the third `time`.
    """
    given = _given(trace)
    if value.family == NODE:
        nodes = [*dict.fromkeys(each for each in given if each.family == NODE)]
        return len(nodes) < _FEWEST_NODES or value in nodes[time : time + 1]
    is_in_step = any(value in each.items[time : time + 1] for each in given)
    if is_in_step or value in trace.given.values():
        return True
    if value.family == NUMBER:
        return is_size(trace, value.size)
    parts = [each for each in value.items if each.items]
    if value.family == TUPLE and parts:
        return all(is_copied(trace, each) for each in parts)
    items = [*value.items]
    pieces = ([*each.items[n : n + len(items)]] for each in given for n in range(len(each.items)))
    return bool(items) and items in pieces


def is_result(trace: Trace, value: Value) -> bool:
    """Whether a value is what the call gives, which anyone who has read the exercise could say."""
    return trace.outcome is not None and trace.outcome.shown == value


def is_fixed(study: Study, answer_in: Callable[[Trace], object]) -> bool:
    """Whether other calls give the same answer, so that it comes from the listing alone.

    `answer_in` gives None for a call that has no answer.
    """
    answers = [answer_in(study.trace(call)) for call in islice(study.calls, _COMPARED)]
    known = [each for each in answers if each is not None]
    return len(known) > 1 and len(set(known)) == 1
