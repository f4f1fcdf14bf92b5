"""Drafts of questions about what a variable holds, or an expression comes to."""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise, product, zip_longest

from course_engine.practice.own_code.options import (
    MOST_TIMES,
    Wrong,
    difference,
    in_a_row,
    ordinal,
    slips,
    with_strays,
)
from course_engine.practice.own_code.sites import COMPREHENSIONS, Site
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import NODE, Value
from course_engine.practice.own_code.trace import Trace, Visit
from course_engine.practice.own_code.values import NONE, TEXT, TRUTH, sequence
from course_engine.support.syntax_trees import names_in
from course_engine.tutor.trees import own_nodes, stored_in

_DRAFTS_FOR_A_TRACE = 4
_MOST_COLUMNS = 4
_OPERATIONS = ast.Call, ast.BinOp, ast.Subscript, ast.Compare, ast.IfExp
_NOT_PLAIN = ast.While, ast.For, ast.FunctionDef, ast.ClassDef, ast.Try, ast.Import, ast.ImportFrom


def is_plain_line(study: Study, site: Site) -> bool:
    """Whether there is just one way to count the times that the statement's line runs."""
    if not site.is_statement or isinstance(site.node, _NOT_PLAIN) or not study.can_name(site):
        return False
    return not any(isinstance(n, (ast.Lambda, *COMPREHENSIONS)) for n in own_nodes(site.node))


def across_calls(study: Study, trace: Trace, site: Site) -> str:
    """Return words that say how to count, if the site's function is called more than once."""
    own = (each for each in study.runner.sites if each.function is site.function)
    first = min((s for s in own if s.is_statement), key=lambda s: s.line, default=None)
    is_once = first is None or (len(trace.visits.get(first, ())) < 2 and first in trace.whole)
    return (
        "" if is_once or not site.function else f", counting in all calls of `{site.function.name}`"
    )


def variable(study: Study) -> Iterator[Draft]:
    """What does a variable hold, just before a line runs for the second time?"""
    for trace in study.some_traces():
        for moment in study.shuffled(_moments(study, trace))[:_DRAFTS_FOR_A_TRACE]:
            yield _variable(study, trace, *moment)


def _moments(study: Study, trace: Trace) -> Iterator[tuple[tuple[Site, int, str, bool], float]]:
    """Yield what could be asked, with its weight. A variable that keeps changing weighs most."""
    statements = {site: visits for site, visits in trace.visits.items() if site.is_statement}
    for site, visits in statements.items():
        if not is_plain_line(study, site):
            continue
        nearby = [v for s, each in statements.items() if s.function is site.function for v in each]
        for name, is_whole in product(site.names, (False, True)):
            history = [(v.index, _held(v, name, is_whole)) for v in nearby]
            for time, visit in enumerate(visits[:MOST_TIMES]):
                value = _held(visit, name, is_whole)
                if not value or value.family in (TRUTH, TEXT) or _only_counts(site, name):
                    continue
                earlier = {v for at, v in history if v and v.family != TEXT and at <= visit.index}
                if len(earlier) > 1 and value != trace.given.get(name):
                    yield (
                        (site, time, name, is_whole),
                        min(len(earlier), 4) ** 2 * (2 if time else 1),
                    )
                elif len(value.items) > 1 and value not in trace.given.values() and not is_whole:
                    yield (site, time, name, is_whole), 0.5


def _only_counts(site: Site, name: str) -> bool:
    """Whether the variable is that of a `for` loop, and the statement runs on each of its turns."""
    loop = site.around[0]
    return isinstance(loop, ast.For) and name in names_in(loop.target)


def _held(visit: Visit, name: str, is_whole: bool) -> Value | None:
    """Return a variable's value, or if `is_whole`, the chain that starts at its node."""
    value = visit.before.get(name)
    if not is_whole:
        return value
    chain = visit.contents.get(name)
    return chain if value and value.family == NODE and chain != value else None


def _variable(study: Study, trace: Trace, site: Site, time: int, name: str, whole: bool) -> Draft:
    visits = trace.visits[site]
    visit = visits[time]
    right = _held(visit, name, whole)
    assert right
    when = f"just before line {site.line} runs"
    if len(visits) > 1 or site not in trace.whole:
        when += f" for the {ordinal(time)} time{across_calls(study, trace, site)}"
    is_pointer = any(NODE == each.before.get(name, NONE).family for each in visits)
    what = f"What does `{name}` point at?" if is_pointer else f"What is `{name}`?"
    thing = f"`{name}`"
    if whole:
        what = f"What is the chain that starts at `{name}`?"
        thing = f"the chain from `{name}`"

    def wrong() -> Iterator[Wrong]:
        if not whole and (later := visit.after.get(name)):
            yield later, f"That is {thing} just after line {site.line} has run, and not before."
        for other, each in _nearest(visits, time):
            if value := _held(each, name, whole):
                yield value, f"That is {thing} the {ordinal(other)} time, not the {ordinal(time)}."
        for other_name in visit.before:
            if (value := _held(visit, other_name, whole)) and is_like(value, right, is_pointer):
                yield value, f"You have followed `{other_name}`, and not `{name}`."
        for other_site, others in trace.visits.items():
            for each in others if other_site.function is site.function else ():
                if other_site.is_statement and (value := _held(each, name, whole)):
                    yield (
                        value,
                        f"That is {thing} at another moment, before line {other_site.line}.",
                    )
        yield from lookalikes(trace, right, f"Follow each line that changes `{name}`.", is_pointer)

    changing = [n for n in site.names if len({each.before.get(n) for each in visits}) > 1]
    names = [*dict.fromkeys([name, *changing])][:_MOST_COLUMNS]
    rows = [
        [f"{ordinal(n)} time", *(_text(_held(each, c, whole and c == name)) for c in names)]
        for n, each in enumerate(visits[: min(time + 2, MOST_TIMES)])
    ]
    story = _story([_held(each, name, whole) for each in visits[: time + 1]])
    return Draft(
        about=(name, site.function),
        ask=f"Stop {when}. {what}",
        right=right,
        wrong=wrong(),
        why=f"Just before line {site.line} runs, {thing} is {story}.{_cause(trace, visit, name)}",
        working=Table([f"before line {site.line}", *names], rows, time),
        sites=[site],
        trace=trace,
        moment=visit.index,
        is_slight=visit.steps < 2,
    )


def _cause(trace: Trace, visit: Visit, name: str) -> str:
    """Return a sentence that names the assignment which last ran for the variable, if it is sure."""
    earlier = [
        (each.index, site)
        for site, visits in trace.visits.items()
        if site.is_statement and name in stored_in(own_nodes(site.node))
        for each in visits
        if each.call == visit.call and each.index < visit.index
    ]
    is_loops = any(isinstance(site.node, ast.For) for _, site in earlier)
    if not earlier or is_loops or not trace.is_certain:
        return ""
    _, site = max(earlier, key=lambda pair: pair[0])
    return f" The last line to assign to `{name}` was line {site.line}."


def _nearest(visits: Sequence[Visit], time: int) -> list[tuple[int, Visit]]:
    """Return the other visits with their numbers, the nearest to `time` first."""
    return sorted(enumerate(visits[:MOST_TIMES]), key=lambda pair: abs(pair[0] - time))[1:]


def is_like(value: Value, right: Value, is_pointer: bool = False) -> bool:
    if is_pointer and right.family in (NODE, NONE.family):
        return value.family in (NODE, NONE.family)
    return value.family == right.family


def lookalikes(trace: Trace, right: Value, advice: str, pointer: bool = False) -> Iterator[Wrong]:
    """Yield slips, and then the other values of the run that could be mistaken for `right`."""
    for pair in zip_longest(slips(right), with_strays(right, trace.values)):
        yield from filter(None, pair)
    for value in [*trace.values, NONE]:
        if value != right and is_like(value, right, pointer or right.family == NODE):
            has_shape = bool(value.items or right.items)
            yield value, difference(right, value) if has_shape else f"Not that one. {advice}"


def _text(value: Value | None) -> str:
    return value.text if value else ""


def _story(values: Sequence[Value | None]) -> str:
    """Tell the last few values in turn, by the time that each was had."""
    told = [(n, value) for n, value in enumerate(values) if value][-3:]
    if len(values) == 1:
        return told[0][1].spoken
    return in_a_row([f"{value.spoken} the {ordinal(n)} time" for n, value in told])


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


def _is_copied(site: Site, value: Value) -> bool:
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
        ask += f" the {ordinal(time)} time that it is worked out{across_calls(study, trace, site)}"

    def wrong() -> Iterator[Wrong]:
        for other, each in _nearest(visits, time):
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
    so = f"At that moment {in_a_row(known)}. So it" if 0 < len(known) <= 5 else "It"
    return Draft(
        about=site,
        ask=f"{ask}?{_nesting(visits)}",
        right=right,
        wrong=wrong(),
        why=f"{so} comes to {right.spoken}.",
        is_slight=_work(site) + min(time, 1) + (visit.steps > 5) < 3 or _is_copied(site, right),
        working=_table_of(site, visits[: min(time + 2, MOST_TIMES)], time),
        sites=[site],
        trace=trace,
    )


def _table_of(site: Site, visits: Sequence[Visit], lit: int = -1) -> Table:
    names = [name for name in site.names if any(name in each.before for each in visits)]
    changing = [name for name in names if len({each.before.get(name) for each in visits}) > 1]
    names = (changing or names)[: _MOST_COLUMNS - 1]
    rows = [
        [f"{ordinal(n)} time", *(_text(each.before.get(c)) for c in names), _text(each.value)]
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
            ask += f"worked out{across_calls(study, trace, site)}? Give the values in order."
            yield Draft(
                about=site,
                ask=ask + _nesting(visits),
                right=right,
                wrong=((value, _about_turns(right, value)) for value, _ in slips(right)),
                why=f"It is worked out {len(visits)} times, and comes to `{right.text}`.",
                working=_table_of(site, visits),
                sites=[site],
                trace=trace,
            )


def _about_turns(right: Value, wrong: Value) -> str:
    if extra := len(wrong.items) - len(right.items):
        return f"It is worked out {'less' if extra > 0 else 'more'} often than that."
    at = next(n for n, item in enumerate(right.items) if item != wrong.items[n])
    return f"Look again at the {ordinal(at)} time."
