"""Confirms a known mistake before naming it: the answer must agree with it on every case."""

import dis
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from course_engine.checking.attempt import Attempt
from course_engine.checking.feedback import Cause
from course_engine.support.failures import FAILURES

Version = Callable[..., object]
_NO_RETURN = Cause(
    "has no `return`",
    "Your function never returns a value, so it gives None. Printing is not returning.",
)


def known_mistake(
    attempt: Attempt,
    theirs: Version | str,
    cases: Iterable[Sequence[Any]],
    versions: Mapping[Cause, Version],
) -> Callable[[], str]:
    """The advice for the wrong version that gives what `theirs` gives on all the `cases`.

    `theirs` is the name of the student's function, or a function that calls it. The cases must
    be enough to tell each version from right code.
    """

    def advice() -> str:
        function = attempt.function(theirs) if isinstance(theirs, str) else theirs
        left = dict(versions)
        for case in cases:
            got = attempt.probe(function, *case)
            left = {cause: wrong for cause, wrong in left.items() if _same(wrong(*case), got)}
            if not left:
                return no_return(function)
        return next(iter(left))

    return advice


def _same(a: object, b: object) -> bool:
    try:
        return bool(a == b)
    except FAILURES:
        return False


def no_return(function: Version) -> str:
    """Advice, if it is the student's function and every way out of it gives None."""
    if not inspect.isfunction(function) or function.__module__ != "__main__":
        return ""
    before = None
    for step in dis.get_instructions(function):
        given = step if step.opname == "RETURN_CONST" else before
        is_none = given is not None and "CONST" in given.opname and given.argval is None
        if step.opname.startswith("RETURN") and (
            (step.is_jump_target and given is before) or not is_none
        ):
            return ""
        before = step
    return _NO_RETURN
