"""Phrases that several kinds of question share."""

from collections.abc import Sequence

from course_engine.practice.own_code.sites import Site
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Trace

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
MOST_TIMES = len(_ORDINALS.split())


def ordinal(index: int) -> str:
    """Return "first" for 0, and so on."""
    return _ORDINALS.split()[index]


def times(count: int) -> str:
    """Return "once" for 1, and so on."""
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def in_a_row(phrases: Sequence[str]) -> str:
    """Return words such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def across_calls(trace: Trace, site: Site) -> str:
    """Return words that say how to count, if the site's function is called more than once."""
    own = [
        each for s, each in trace.visits.items() if s.function is site.function and s.is_statement
    ]
    calls = {visit.call for visits in own for visit in visits}
    return (
        f", counting in all calls of `{site.function.name}`"
        if site.function and len(calls) > 1
        else ""
    )


def text_or_blank(value: Value | None) -> str:
    return value.text if value else ""
