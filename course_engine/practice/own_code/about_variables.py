"""Drafts of questions about what a variable holds."""

import ast
from collections.abc import Iterator, Sequence
from itertools import product

from course_engine.practice.own_code.giveaways import is_copied, is_fixed, is_result
from course_engine.practice.own_code.misreadings import Wrong, is_like, lookalikes, nearest
from course_engine.practice.own_code.reasons import (
    effect,
    gone_through,
    last_test,
    sentences,
    value_of,
    who_calls,
)
from course_engine.practice.own_code.sites import Site
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import NODE, Value
from course_engine.practice.own_code.trace import Trace, Visit
from course_engine.practice.own_code.values import NONE, TEXT, TRUTH, within
from course_engine.practice.own_code.wording import (
    MOST_TIMES,
    across_calls,
    in_a_row,
    ordinal,
    text_or_blank,
)
from course_engine.support.syntax_trees import names_in
from course_engine.tutor.trees import own_nodes, stored_in

_DRAFTS_FOR_A_TRACE = 4
_MOST_COLUMNS = 4


def variable(study: Study) -> Iterator[Draft]:
    """What does a variable hold, just before a line runs for the second time?"""
    for trace in study.some_traces():
        for moment in study.shuffled(_moments(study, trace))[:_DRAFTS_FOR_A_TRACE]:
            yield _variable(study, trace, *moment)


def _moments(study: Study, trace: Trace) -> Iterator[tuple[tuple[Site, int, str, bool], float]]:
    """Yield what could be asked, with its weight. A variable that keeps changing weighs most."""
    statements = {site: visits for site, visits in trace.visits.items() if site.is_statement}
    for site, visits in statements.items():
        if not study.is_plain_line(site):
            continue
        nearby = [v for s, each in statements.items() if s.function is site.function for v in each]
        for name, is_whole in product(site.names, (False, True)):
            history = [(v.index, _held(v, name, is_whole)) for v in nearby]
            for time, visit in enumerate(visits[:MOST_TIMES]):
                value = _held(visit, name, is_whole)
                if not value or value.family in (TRUTH, TEXT) or _only_counts(site, name):
                    continue
                earlier = {v for at, v in history if v and v.family != TEXT and at <= visit.index}
                if len(earlier) > 1 and is_copied(trace, value, time):
                    yield (site, time, name, is_whole), 0.01
                elif len(earlier) > 1 and value != trace.given.get(name):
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
        when += f" for the {ordinal(time)} time{across_calls(trace, site)}"
    is_pointer = any(each.before.get(name, NONE).family == NODE for each in visits)
    what = f"What does `{name}` point at?" if is_pointer else f"What is `{name}`?"
    thing = f"`{name}`"
    if whole:
        what = f"What is the whole chain that starts at `{name}`?"
        thing = f"the chain from `{name}`"

    def wrong() -> Iterator[Wrong]:
        if not whole and (later := visit.after.get(name)):
            yield later, f"That is {thing} just after line {site.line} has run, and not before."
        for other, each in nearest(visits, time):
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

    def answer_in(other: Trace) -> Value | None:
        theirs = other.visits.get(site, ())
        return _held(theirs[time], name, whole) if time < len(theirs) else None

    changing = [n for n in site.names if len({each.before.get(n) for each in visits}) > 1]
    names = [*dict.fromkeys([name, *changing])][:_MOST_COLUMNS]
    rows = [
        [f"{ordinal(n)} time", *(text_or_blank(_held(each, c, whole and c == name)) for c in names)]
        for n, each in enumerate(visits[: min(time + 2, MOST_TIMES)])
    ]
    is_unchanged = time > 0 and _held(visits[time - 1], name, whole) == right
    story = _story([_held(each, name, whole) for each in visits[: time + 1]])
    return Draft(
        about=(name, site.function),
        ask=f"Stop {when}. {what}",
        right=right,
        wrong=wrong(),
        why=sentences(
            f"Just before line {site.line} runs, {thing} is {story}.",
            (whole and _last_relinking(trace, visit, right)) or _cause(trace, site, visit, name),
        ),
        working=Table([f"before line {site.line}", *names], rows, time),
        sites=[site],
        trace=trace,
        moment=visit.index,
        is_slight=visit.steps < 2
        or is_unchanged
        or not _is_still_used(site, name)
        or is_result(trace, right),
        is_given_away=is_copied(trace, right, time) or is_fixed(study, answer_in),
    )


def _is_still_used(site: Site, name: str) -> bool:
    """Whether the variable is named from this line on, or in a loop that the line is in."""
    loops = [each for each in site.around if isinstance(each, ast.For | ast.While)]
    start = min(each.lineno for each in [site.node, *loops])
    names = (each for each in ast.walk(site.function or site.node) if isinstance(each, ast.Name))
    return any(each.id == name and each.lineno >= start for each in names)


def _earlier(trace: Trace, visit: Visit) -> list[tuple[Site, Visit]]:
    """Return the statements that began before a visit, the latest first."""
    statements = ((site, each) for site, visits in trace.visits.items() for each in visits)
    earlier = [(s, each) for s, each in statements if s.is_statement and each.index < visit.index]
    return sorted(earlier, key=lambda pair: -pair[1].index)


def _cause(trace: Trace, site: Site, visit: Visit, name: str) -> str:
    """Return a sentence about where the variable got its value, or else about the latest test."""
    for loop in site.around:
        if isinstance(loop, ast.For) and name in names_in(loop.target):
            return f"The loop takes `{name}` through {gone_through(trace, site, loop.iter)}."
    for other, each in _earlier(trace, visit) if trace.is_certain else ():
        if each.call == visit.call and _changes(other, each, name):
            did = effect(trace, other, each)
            start = f"The last change to `{name}` is on line {other.line}"
            return f"{start}: it {did}." if did else f"{start}."
    callers = who_calls(trace, site.function) if site.function else []
    if len(callers) == 1 and site.function and name in (a.arg for a in site.function.args.args):
        return f"It is handed on by `{ast.unparse(callers[0].node)}`."
    return last_test(trace, site.function, visit)


def _changes(site: Site, visit: Visit, name: str) -> bool:
    """Whether a statement assigns to a variable, or changes what it holds by any other name."""
    if name in stored_in(own_nodes(site.node)):
        return True
    # What a loop's heading assigns would seem to come from the last line of its body.
    loops = (each for each in site.around if isinstance(each, ast.For | ast.While))
    is_headings = any(name in stored_in(own_nodes(loop)) for loop in loops)
    return not is_headings and visit.before.get(name) != visit.after.get(name)


def _last_relinking(trace: Trace, visit: Visit, chain: Value) -> str:
    """Return a sentence about the latest change to one of a chain's nodes, if there is one."""
    for site, each in _earlier(trace, visit) if trace.is_certain else ():
        fields = (n for n in own_nodes(site.node) if isinstance(n, ast.Attribute))
        owners = (value_of(trace, each, n.value) for n in fields if isinstance(n.ctx, ast.Store))
        if node := next((owner for owner in owners if owner and owner in within(chain)), None):
            start = f"The last change to that chain is at {node.spoken}"
            did = effect(trace, site, each)
            return f"{start}: it {did}." if did else f"{start}."
    return ""


def _story(values: Sequence[Value | None]) -> str:
    """Tell the last few values in turn, by the time that each was had."""
    told = [(n, value) for n, value in enumerate(values) if value]
    told = told[-2:] if told[-1][1].items else told[-3:]
    if len(values) == 1:
        return told[0][1].spoken
    return in_a_row([f"{value.spoken} the {ordinal(n)} time" for n, value in told])
