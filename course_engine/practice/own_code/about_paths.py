"""Drafts of questions about which code runs, and how often."""

import ast
import math
from collections.abc import Iterator, Sequence
from itertools import product

from course_engine.practice.own_code.misreadings import Wrong
from course_engine.practice.own_code.options import OPTIONS
from course_engine.practice.own_code.sites import Site
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Trace
from course_engine.practice.own_code.values import TRUTH, number
from course_engine.practice.own_code.wording import across_calls
from course_engine.tutor.trees import own_nodes

_MOST_TESTED = 8  # statements of a test, up to the one that fails
_SKIPPED = "skipped"
_TIMES = {1: "once", 2: "twice"}


def how_often(study: Study) -> Iterator[Draft]:
    """How many times does a line run, or is a function called, or an expression worked out?"""
    for trace in study.some_traces():
        counts = {
            site: len(trace.visits.get(site, ()))
            for site in study.runner.sites
            if site in trace.whole and _counted_thing(study, site)
        }
        weighted = (
            (site, min(count, 4) ** 2 * (3 if _is_first(site) else 1))
            for site, count in counts.items()
            if count > 1 or (count and _is_in_loop(site))
        )
        for site in study.shuffled(weighted)[:4]:
            yield _how_often(study, trace, site, counts)


def _is_first(site: Site) -> bool:
    """Whether it runs just once in each call of its function, as the first thing that it does."""
    function = site.function
    if not function or function.decorator_list or not site.is_statement:
        return False
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(function))
    return site.node in body[:1] and not yields


def _is_in_loop(site: Site) -> bool:
    return any(isinstance(each, ast.For | ast.While) for each in site.around)


def _counted_thing(study: Study, site: Site) -> str:
    """Return words such as "line 5 runs", or '' if the site has no clear count."""
    if site.function and _is_first(site) and site.definition.cell in study.answer.cells:
        is_special = site.function.name.startswith("__")
        return "" if is_special else f"`{site.function.name}` is called"
    if site.is_statement:
        return f"line {site.line} runs" if study.is_plain_line(site) else ""
    parent = site.around[0]
    is_loops_test = isinstance(parent, ast.While) and site.node is parent.test
    is_skippable = isinstance(parent, ast.BoolOp) and site.node is not parent.values[0]
    is_item = site.node is getattr(parent, "elt", None)
    if (site.is_step or is_item or is_loops_test or is_skippable) and study.can_name(site):
        return f"`{site.quote}`, on line {site.line}, is worked out"
    return ""


def _how_often(study: Study, trace: Trace, site: Site, counts: dict[Site, int]) -> Draft:
    count = counts[site]
    thing = _counted_thing(study, site)
    across = across_calls(trace, site)
    if site.function and _is_first(site):
        is_called_by_us = site.function.name in study.answer.names
        ask = f"How many times is `{site.function.name}` called in all"
        ask += ", counting the first call?" if is_called_by_us else "?"
    elif site.is_statement:
        ask = f"How many times does line {site.line} run{across}?"
    else:
        ask = f"How many times is `{site.quote}`, on line {site.line}, worked out{across}?"

    def wrong() -> Iterator[Wrong]:
        for other, times in counts.items():
            if times > 1 and abs(times - count) <= 3:
                yield number(times), f"That is how many times {_counted_thing(study, other)}."
        for value in number(count).near():
            amount = "many" if int(value.text) > count else "few"
            yield value, f"That is too {amount}. Keep a tally as you follow the code."

    visits = trace.visits[site]
    names = [n for n in site.names if len({each.before.get(n) for each in visits}) > 1][:3]
    rows = [
        [str(time), *(each.before[n].text if n in each.before else "" for n in names)]
        for time, each in enumerate(visits, 1)
    ]
    return Draft(
        about=site,
        ask=ask,
        right=number(count),
        wrong=wrong(),
        why=f"In this run, {thing} {_TIMES.get(count, f'{count} times')}.",
        is_slight=count == 1 and trace.steps < 5,
        working=Table(["time", *names], rows if names else rows[-1:], count - 1 if names else 0),
        sites=[site],
        trace=trace,
    )


def parts(study: Study) -> Iterator[Draft]:
    """What does each part of an `and` or an `or` come to, and which are skipped?"""
    for trace in study.some_traces():
        for site, visits in trace.visits.items():
            if not isinstance(site.node, ast.BoolOp) or site not in trace.whole or visits[1:]:
                continue
            inner = [each for each in study.runner.sites if each.node in site.node.values]
            got = [_truth_of(trace, each) for each in inner]
            is_fair = len(inner) == len(site.node.values) <= 4 and all(map(study.can_name, inner))
            if is_fair and all(got) and _is_only_one(study, site):
                yield _parts(trace, site, inner, got)


def _is_only_one(study: Study, site: Site) -> bool:
    """Whether no other `and` or `or` shares a line with the site."""
    others = (each for each in study.runner.sites if each.definition is site.definition)
    joined = [each.node for each in others if isinstance(each.node, ast.BoolOp)]
    first, last = site.node.lineno, site.node.end_lineno
    return sum(each.lineno <= last and first <= (each.end_lineno or 0) for each in joined) == 1


def _truth_of(trace: Trace, site: Site) -> str:
    visits = trace.visits.get(site, ())
    value = visits[0].value if visits else None
    if site not in trace.whole or (visits and (not value or value.family != TRUTH)):
        return ""
    return value.text if value else _SKIPPED


def _parts(trace: Trace, site: Site, inner: Sequence[Site], got: Sequence[str]) -> Draft:
    word, stop = ("and", "False") if isinstance(site.node.op, ast.And) else ("or", "True")
    go = str(stop == "False")
    count = len(inner)
    possible = [[*[go] * n, stop, *[_SKIPPED] * (count - n - 1)] for n in range(count)]
    possible.append([go] * count)
    unskipped = [[*each] for each in product([go, stop], repeat=count)]

    def objection(guess: Sequence[str]) -> str:
        at = next(n for n in range(count) if guess[n] != got[n])
        if got[at] == _SKIPPED:
            return f"`{word}` stops at the first part that is {stop}, and skips the rest."
        return f"Look again at `{inner[at].quote}`."

    last = site.line + site.node.end_lineno - site.node.lineno
    lines = f"Line {last} has" if last == site.line else f"Lines {site.line} to {last} have"
    ask = f"{lines} {count} tests joined by `{word}`. What does each come to, from first to last? "
    ask += 'Say "skipped" for one that is never worked out.'
    return Draft(
        about=site,
        ask=ask,
        right=Value(", ".join(got), "parts"),
        wrong=(
            (Value(", ".join(g), "parts"), objection(g)) for g in possible + unskipped if g != got
        ),
        why=f"`{word}` goes on until a part is {stop}. Here they are: {', '.join(got)}.",
        working=Table(["test", "value"], [[s.quote, g] for s, g in zip(inner, got, strict=True)]),
        sites=[site],
        trace=trace,
    )


def where_it_stops(study: Study) -> Iterator[Draft]:
    """At which line does a test stop, when it is handed a faulty function?"""
    for trace in study.sound_traces() if study.is_test else ():
        test = trace.path[0].function if trace.path else None
        own = [each for each in study.runner.sites if test and each.function is test]
        lines = [each for each in own if _could_fail(each) and study.can_name(each)]
        has_failed = trace.outcome is not None and trace.outcome.error is AssertionError
        last = trace.path[-1] if trace.path and has_failed else None
        passed = [each for each in lines if each in trace.path and each is not last]
        if not test or (last and last not in lines) or len(passed) > _MOST_TESTED:
            continue
        wrong = [(_stop(each), _why_not(trace, each)) for each in lines if each is not last]
        wrong += [(_stop(None), "One of its assertions does fail.")] if last else []
        wrong.sort(key=lambda pair: abs((pair[0].size or 0) - (last or lines[-1]).line))
        rows = [[str(each.line), "passes"] for each in passed if not last or each.line < last.line]
        rows += [[str(last.line), "fails"]] if last else []
        found = f"Line {last.line} is the first to catch it." if last else "No line catches it."
        yield Draft(
            about=trace.call if trace.call.is_reasoned else (last, "stops"),
            ask=f"Does `{test.name}` stop with an AssertionError? If so, at which line? Give a "
            f"line of `{test.name}` itself, and not of a function that it calls.",
            right=_stop(last),
            wrong=wrong,
            why=f"The test is handed a faulty function. {found}",
            working=Table(["line", ""], rows, len(rows) - 1 if last else -1),
            sites=[],
            trace=trace,
            is_code=False,
        )


def _could_fail(site: Site) -> bool:
    if not isinstance(
        site.node, ast.Assert | ast.Expr | ast.Assign | ast.For | ast.While | ast.Raise
    ):
        return False
    return any(isinstance(each, ast.Call | ast.Assert) for each in own_nodes(site.node))


def _stop(site: Site | None) -> Value:
    if site is None:
        return Value("It runs to its end", "line", size=math.inf)
    return Value(f"It stops at line {site.line}", "line", size=site.line)


def _why_not(trace: Trace, site: Site) -> str:
    if site in trace.path:
        return f"Line {site.line} runs, and finds nothing wrong."
    return f"The test never comes to line {site.line}."


def which_call_reaches(study: Study) -> Iterator[Draft]:
    """For which of four calls does a line run, or a test come out True?"""
    traces = [each for each in study.sound_traces() if each.is_short]
    sites = [(site, 3 if site.is_statement else 1) for site in study.runner.sites]
    for site in study.shuffled(sites):
        if not (study.is_plain_line(site) if site.is_statement else study.can_name(site)):
            continue
        seen = [(each, _happens(each, site)) for each in traces]
        doing = [each for each, happens in seen if happens]
        idle = [each for each, happens in seen if happens is False]
        if not doing or len(idle) < OPTIONS - 1:
            continue
        thing = (
            f"line {site.line}" if site.is_statement else f"`{site.quote}`, on line {site.line},"
        )
        verb, does = ("run", "runs") if site.is_statement else ("come to True", "comes to True")
        yield from (
            Draft(
                about=site,
                ask=f"In just one of these calls does {thing} ever {verb}. Which?",
                right=Value(right.call.text, "call"),
                wrong=[
                    (Value(t.call.text, "call"), f"In that call, {thing} never {does}.")
                    for t in idle
                ],
                why=f"That is the one call in which {thing} {does}.",
                working=Table([f"line {site.line} {does} in"], [[right.call.text]], 0),
                sites=[site],
                others=[right, *idle],
            )
            for right in doing[:3]
        )


def _happens(trace: Trace, site: Site) -> bool | None:
    """Whether a statement ever runs, or a test is ever True. None if that cannot be said."""
    visits = trace.visits.get(site, ())
    if site not in trace.whole:
        return None
    if site.is_statement:
        return bool(visits)
    if all(each.value and each.value.family == TRUTH for each in visits):
        return any(each.value and each.value.text == "True" for each in visits)
    return None
