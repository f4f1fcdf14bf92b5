"""Drafts of questions about which code runs, and how often."""

import ast
from collections.abc import Iterator, Sequence
from itertools import product

from course_engine.practice.own_code.giveaways import is_fixed, is_size, size_of
from course_engine.practice.own_code.misreadings import Wrong
from course_engine.practice.own_code.options import CALL, OPTIONS
from course_engine.practice.own_code.reasons import (
    account,
    last_test,
    part_of,
    sentences,
    who_calls,
    why_so_often,
)
from course_engine.practice.own_code.sites import Site
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Trace
from course_engine.practice.own_code.values import TRUTH, number
from course_engine.practice.own_code.wording import across_calls, in_a_row, times

_MOST_TURNS = 5  # whose values an explanation lists
_SKIPPED = "skipped"


def how_often(study: Study) -> Iterator[Draft]:
    """How many times does a line run, or is a function called, or an expression worked out?"""
    for trace in study.some_traces():
        counts = {
            site: len(trace.visits.get(site, ()))
            for site in study.runner.sites
            if site in trace.whole and _counted_thing(study, site)
        }
        weighted = (
            (site, 0.01 if _is_guessable(trace, count) else min(count, 4) ** 2)
            for site, count in counts.items()
            if count > 1 or (count and _is_in_loop(site))
        )
        for site in study.shuffled(weighted)[:4]:
            yield _how_often(study, trace, site, counts)


def _is_guessable(trace: Trace, count: int) -> bool:
    return count == 1 or is_size(trace, count)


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
        for other, tally in counts.items():
            if tally > 1 and abs(tally - count) <= 3:
                yield number(tally), f"That is how many times {_counted_thing(study, other)}."
        for value in number(count).near():
            amount = "many" if int(value.text) > count else "few"
            yield value, f"That is too {amount}. Keep a tally as you follow the code."

    visits = trace.visits[site]
    names = [n for n in site.names if len({each.before.get(n) for each in visits}) > 1][:3]
    rows = [
        [str(time), *(each.before[n].text if n in each.before else "" for n in names)]
        for time, each in enumerate(visits, 1)
    ]
    turns = [
        each.before[name].spoken for name in names[:1] for each in visits if name in each.before
    ]
    is_told = (_is_first(site) or not site.is_statement) and len(turns) == count <= _MOST_TURNS
    story = f"`{names[0]}` is {', then '.join(turns)}." if is_told else ""
    return Draft(
        about=site,
        ask=ask,
        right=number(count),
        wrong=wrong(),
        why=sentences(f"In this run, {thing} {times(count)}.", story, _why_that_count(trace, site)),
        is_given_away=_is_guessable(trace, count) or _follows_the_size(study, site),
        working=Table(["time", *names], rows if names else rows[-1:], count - 1 if names else 0),
        sites=[site],
        trace=trace,
    )


def _follows_the_size(study: Study, site: Site) -> bool:
    """Whether a count is always the same, or always the input's size give or take the same."""

    def count_in(trace: Trace, less: int) -> int | None:
        is_known = site in trace.whole and site in trace.visits
        return len(trace.visits[site]) - less if is_known else None

    return is_fixed(study, lambda trace: count_in(trace, 0)) or is_fixed(
        study, lambda trace: count_in(trace, size_of(trace))
    )


def _why_that_count(trace: Trace, site: Site) -> str:
    """Return what decided it. For a function, that is what decided how often its callers ran."""
    callers = who_calls(trace, site.function) if site.function and _is_first(site) else []
    if not callers:
        return why_so_often(trace, site)
    makers = [f"`{ast.unparse(each.node)}` {times(len(trace.visits[each]))}" for each in callers]
    if callers[1:]:
        return sentences(f"It works out {in_a_row(makers)}.", last_test(trace, site.function))
    return sentences(f"It works out {makers[0]}.", why_so_often(trace, callers[0]))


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

    decider = inner[count - 1 - got.count(_SKIPPED)]
    decision = part_of(trace, trace.visits[site][0], decider.node)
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
        why=sentences(
            f"`{word}` goes on until a part is {stop}.",
            f"It ends where {account(trace, *decision)}." if decision else "",
        ),
        working=Table(["test", "value"], [[s.quote, g] for s, g in zip(inner, got, strict=True)]),
        sites=[site],
        trace=trace,
    )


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
                right=Value(right.call.text, CALL),
                wrong=[
                    (Value(t.call.text, CALL), f"In that call, {thing} never {does}.") for t in idle
                ],
                why=_why_it_happens(right, site),
                working=Table([f"line {site.line} {does} in"], [[right.call.text]], 0),
                sites=[site],
                others=[right, *idle],
            )
            for right in doing[:3]
        )


def _why_it_happens(trace: Trace, site: Site) -> str:
    visits = trace.visits[site]
    if site.is_statement:
        told = f"In that call, line {site.line} runs {times(len(visits))}."
        before = last_test(trace, site.function, visits[0])
        return sentences(told, before or why_so_often(trace, site))
    true = next(each for each in visits if each.value and each.value.text == "True")
    return f"In that call, {account(trace, site, true)}."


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
