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
    """Return a part with the advice for the wrong version that `theirs` matches on all `cases`.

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
    """Return advice if it is the student's function, and every way out of it gives None."""
    if not inspect.isfunction(function) or function.__module__ != "__main__":
        return ""
    previous = None
    for instruction in dis.get_instructions(function):
        if instruction.opname == "RETURN_CONST":
            if instruction.argval is not None:
                return ""
        elif instruction.opname.startswith("RETURN"):
            loads_none = previous and "CONST" in previous.opname and previous.argval is None
            if instruction.is_jump_target or not loads_none:  # a jump may bring another value
                return ""
        previous = instruction
    return _NO_RETURN
