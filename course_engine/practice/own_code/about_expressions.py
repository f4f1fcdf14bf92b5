"""Drafts of questions about what an expression comes to."""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise

from course_engine.practice.own_code.giveaways import is_copied, is_fixed, is_result
from course_engine.practice.own_code.misreadings import Wrong, is_like, lookalikes, nearest, slips
from course_engine.practice.own_code.reasons import grounds, sentences
from course_engine.practice.own_code.sites import COMPREHENSIONS, Site
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Trace, Visit
from course_engine.practice.own_code.values import TRUTH, sequence
from course_engine.practice.own_code.wording import (
    MOST_TIMES,
    across_calls,
    in_a_row,
    ordinal,
    text_or_blank,
    times,
)

_DRAFTS_FOR_A_TRACE = 4
_MOST_COLUMNS = 4
_OPERATIONS = ast.Call, ast.BinOp, ast.Subscript, ast.Compare, ast.IfExp


def expression(study: Study) -> Iterator[Draft]:
    """What does an expression come to, the second time that it is worked out?"""
    for trace in study.some_traces():
        weighted = (
            ((site, time), _weight(site, visit) * (2 if time else 1) / len(visits) ** 0.5)
            for site, visits in trace.visits.items()
            if not site.is_statement and study.can_name(site)
            for time, visit in enumerate(visits[:MOST_TIMES])
            if visit.value and visit.value.family != TRUTH
        )
        for site, time in study.shuffled(weighted)[:_DRAFTS_FOR_A_TRACE]:
            yield _expression(study, trace, site, time)


def _work(site: Site) -> int:
    """Return how many operations the expression has. A loop or a lambda counts as two."""
    nodes = [*ast.walk(site.node)]
    loops = sum(isinstance(each, (ast.Lambda, *COMPREHENSIONS)) for each in nodes)
    return 2 * loops + sum(isinstance(each, _OPERATIONS) for each in nodes)


def _weight(site: Site, visit: Visit) -> float:
    return (min(_work(site), 5) + 0.3) ** 3 * min(visit.steps + 1, 6) if site.names else 0


def _is_spelt_out(site: Site, value: Value) -> bool:
    """Whether the value is written just as the call that makes it is."""
    return isinstance(site.node, ast.Call) and value.text.startswith(ast.unparse(site.node.func))


def _nesting(visits: Sequence[Visit]) -> str:
    """Return words that say how to count, if one visit begins before the last has its value."""
    nests = any(not one.end or one.end > other.index for one, other in pairwise(visits))
    return " Count the times in the order in which they begin." if nests else ""


def _expression(study: Study, trace: Trace, site: Site, time: int) -> Draft:
    visits = trace.visits[site]
    visit = visits[time]
    right = visit.value
    assert right
    ask = f"What does `{site.quote}`, on line {site.line}, come to"
    if len(visits) > 1 or site not in trace.whole:
        ask += f" the {ordinal(time)} time that it is worked out{across_calls(trace, site)}"

    def wrong() -> Iterator[Wrong]:
        for other, each in nearest(visits, time):
            if each.value:
                yield each.value, f"That is its value the {ordinal(other)} time."
        for other_site, others in trace.visits.items():
            is_part = site.node in other_site.around or other_site.node in site.around
            for each in others if is_part and not other_site.is_statement else ():
                if each.value and other_site.quote and is_like(each.value, right):
                    yield each.value, f"That is a value of `{other_site.quote}`."
        for name, value in visit.before.items():
            if is_like(value, right):
                yield value, f"That is `{name}` itself."
        yield from lookalikes(trace, right, "Work it out from the inside.")

    known = [f"`{name}` is {value.spoken}" for name, value in visit.before.items()]
    because = grounds(trace, site, visit) or in_a_row(known[:_MOST_COLUMNS])
    so = f"At that moment {because}. So it" if because else "It"
    return Draft(
        about=site,
        ask=f"{ask}?{_nesting(visits)}",
        right=right,
        wrong=wrong(),
        why=f"{so} comes to {right.spoken}.",
        is_slight=_work(site) + min(time, 1) + (visit.steps > 5) < 3
        or (time > 0 and visits[0].value == right)
        or right in visit.before.values()
        or is_result(trace, right),
        is_given_away=_is_spelt_out(site, right)
        or is_copied(trace, right, time)
        or is_fixed(study, lambda other: _value_in(other, site, time)),
        working=_table_of(site, visits[: min(time + 2, MOST_TIMES)], time),
        sites=[site],
        trace=trace,
    )


def _value_in(trace: Trace, site: Site, time: int) -> Value | None:
    visits = trace.visits.get(site, ())
    return visits[time].value if time < len(visits) else None


def _table_of(site: Site, visits: Sequence[Visit], lit: int = -1) -> Table:
    names = [name for name in site.names if any(name in each.before for each in visits)]
    changing = [name for name in names if len({each.before.get(name) for each in visits}) > 1]
    names = (changing or names)[: _MOST_COLUMNS - 1]
    rows = [
        [
            f"{ordinal(n)} time",
            *(text_or_blank(each.before.get(c)) for c in names),
            text_or_blank(each.value),
        ]
        for n, each in enumerate(visits)
    ]
    return Table([f"line {site.line}", *names, site.quote], rows, lit)


def each_time(study: Study) -> Iterator[Draft]:
    """What does a test come to, each time that it is worked out?"""
    for trace in study.some_traces():
        weighted = []
        for site, visits in trace.visits.items():
            values = {each.value for each in visits}
            is_varied = len(values) > 1 and all(each and each.family == TRUTH for each in values)
            if is_varied and site in trace.whole and len(visits) <= 6 and study.can_name(site):
                weighted.append((site, _weight(site, visits[-1]) * len(visits)))
        for site in study.shuffled(weighted):
            visits = trace.visits[site]
            right = sequence([each.value for each in visits if each.value], "", ", ", "")
            ask = f"What does `{site.quote}`, on line {site.line}, come to each time that it is "
            ask += f"worked out{across_calls(trace, site)}? Give the values in order."
            yield Draft(
                about=site,
                ask=ask + _nesting(visits),
                right=right,
                wrong=((value, _about_turns(right, value)) for value, _ in slips(right)),
                why=_why_each_time(trace, site),
                working=_table_of(site, visits),
                is_given_away=isinstance(site.around[0], ast.While),  # which only counts its turns
                sites=[site],
                trace=trace,
            )


def _why_each_time(trace: Trace, site: Site) -> str:
    """Return why a test had its first value, and why it first had the other."""
    visits = trace.visits[site]
    turn = next(n for n, each in enumerate(visits) if each.value != visits[0].value)
    told = [f"It is worked out {times(len(visits))}."]
    for time in 0, turn:
        because = grounds(trace, site, visits[time])
        value = text_or_blank(visits[time].value)
        told.append(f"The {ordinal(time)} time it is {value}{because and f', since {because}'}.")
    return sentences(*told)


def _about_turns(right: Value, wrong: Value) -> str:
    if extra := len(wrong.items) - len(right.items):
        return f"It is worked out {'less' if extra > 0 else 'more'} often than that."
    at = next(n for n, item in enumerate(right.items) if item != wrong.items[n])
    return f"Look again at the {ordinal(at)} time."
