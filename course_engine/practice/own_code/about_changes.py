"""Drafts of questions about what would happen if a line or a condition were taken out."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from types import CodeType

from course_engine.practice.own_code.misreadings import Wrong, is_like, lookalikes
from course_engine.practice.own_code.options import OPTIONS
from course_engine.practice.own_code.sites import Site, parents_in
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Outcome, Trace
from course_engine.practice.own_code.values import TRUTH
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.trees import Template, apply_changes

_MOST_CHANGES = 6  # that are tried for one question
_PATIENCE = 50  # a run that takes this many times as long is said never to finish
_SKIPPABLE = ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue, ast.Raise
_BOUNDARIES = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}


@dataclass(frozen=True)
class Change:
    """Other code for a site. `words` follow "Suppose that"."""

    study: Study
    site: Site
    code: str
    words: str

    @cached_property
    def _codes(self) -> Mapping[ast.stmt, CodeType]:
        definition = self.site.definition
        changes = {self.site.node: Template(self.code)}
        tree = apply_changes(definition.tree, changes, parents_in(definition.tree))
        try:
            return {definition.tree: self.study.runner.compile(definition._replace(tree=tree))}
        except SyntaxError:  # a `nonlocal` has lost its variable
            return {}

    def outcome(self, trace: Trace, patience: int = 3) -> Outcome | None:
        """Return how the call ends with the change, if it may take `patience` times as long."""
        if self.site in trace.whole and self.site not in trace.visits and trace.is_certain:
            return trace.outcome
        steps = patience * (trace.work + 20)
        return self.study.runner.outcome(trace.call, self._codes, steps) if self._codes else None


def _changes(study: Study) -> Iterator[tuple[Change, float]]:
    """Yield each change with its weight. Code that is there for a special case weighs most."""
    for site in study.runner.sites:
        node = site.node
        if not study.can_name(site) or site in study.used:
            continue
        if isinstance(node, _SKIPPABLE):
            last = site.line + (node.end_lineno or 0) - node.lineno
            lines = f"line {last}" if last == site.line else f"lines {site.line} to {last}"
            is_conditional = isinstance(site.around[0], ast.If)
            is_ending = isinstance(node, ast.Return) and not is_conditional
            weight: float = 0 if is_ending else 4 if is_conditional else 1
            yield Change(study, site, "pass", f"Python skipped {lines}, every time"), weight
        for code, weight in _simpler(site):
            words = f"line {site.line} had `{code}` in place of `{site.quote}`"
            yield Change(study, site, code, words), weight


def _simpler(site: Site) -> Iterator[tuple[str, float]]:
    """Yield what a student might have written in place of an expression, with its weight."""
    match site.node:
        case ast.BoolOp(op=operator, values=values):
            word = " and " if isinstance(operator, ast.And) else " or "
            for left_out in values:
                kept = [_bracketed(site, each) for each in values if each is not left_out]
                yield word.join(kept), 4
        case ast.IfExp(body=body, orelse=orelse):
            yield site.typed(body), 2
            yield site.typed(orelse), 2
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _BOUNDARIES:
            yield f"{_bracketed(site, left)} {_BOUNDARIES[type(op)]} {_bracketed(site, right)}", 1
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=ast.Constant(value=1)):
            if not isinstance(site.around[0], ast.BinOp | ast.UnaryOp):
                yield site.typed(left), 1
        case ast.BinOp(left=left, op=ast.Mod()) if not isinstance(site.around[0], ast.BinOp):
            yield site.typed(left), 1
    if isinstance(site.around[0], ast.comprehension) and site.node in site.around[0].ifs:
        yield "True", 3


def _bracketed(site: Site, node: ast.expr) -> str:
    is_loose = isinstance(node, ast.BoolOp | ast.IfExp | ast.NamedExpr | ast.Lambda)
    return f"({site.typed(node)})" if is_loose else site.typed(node)


def _short_traces(study: Study) -> list[Trace]:
    traces = study.sound_traces()
    return [each for each in traces if each.is_short and each.outcome and each.outcome.result]


def _shows(trace: Trace, after: Outcome) -> bool:
    """Whether a change shows in the result, or in the argument that the call is there to change.

    A name with no value is too plain a fault to ask about.
    """
    before = trace.outcome
    assert before
    if after.is_lazy:
        return False
    if after.error:
        return not issubclass(after.error, NameError)
    return after.shown != before.shown if before.changed else after.result != before.result


def _does(outcome: Outcome) -> str:
    """Return words such as "return `3`"."""
    if outcome.error:
        is_endless = outcome.error is OutOfSteps
        return "never finish" if is_endless else f"raise {outcome.error.__name__}"
    if not outcome.shown:
        return (
            f"leave `{outcome.changed}` different" if outcome.changed else "return something else"
        )
    verb = f"leave `{outcome.changed}` as" if outcome.changed else "return"
    return f"{verb} {outcome.shown.spoken}"


def which_call_fails(study: Study) -> Iterator[Draft]:
    """Which of four calls would go wrong, if a line or a condition were taken out?"""
    traces = _short_traces(study)
    weighted = ((each, weight * _promise(each, traces)) for each, weight in _changes(study))
    changes = study.shuffled(weighted) if len(traces) >= OPTIONS else []
    for change in changes[:_MOST_CHANGES]:
        after = [(trace, change.outcome(trace)) for trace in traces]
        same = [trace for trace, outcome in after if outcome == trace.outcome]
        broken = [(t, outcome) for t, outcome in after if outcome and _shows(t, outcome)]
        for right, outcome in broken[:3] if len(same) >= OPTIONS - 1 else ():
            if outcome.error is OutOfSteps and change.outcome(right, _PATIENCE) != outcome:
                continue
            yield Draft(
                about=change.site,
                ask=f"Suppose that {change.words}. Three of these calls would end just as they do "
                "now. Which one would not?",
                right=Value(right.call.text, "call"),
                wrong=[(Value(each.call.text, "call"), _unharmed(each, change)) for each in same],
                why=f"With that change, it would {_does(outcome)}.",
                working=_before_and_after(right, outcome),
                sites=[change.site],
                others=[right, *same],
            )


def _promise(change: Change, traces: Sequence[Trace]) -> float:
    """Return a weight that is greatest if some of the calls come to the change, and some do not."""
    reaching = sum(change.site in trace.visits for trace in traces)
    return 0 if not reaching else 1 if reaching == len(traces) else 4


def _unharmed(trace: Trace, change: Change) -> str:
    if change.site in trace.whole and change.site not in trace.visits:
        return f"That call never comes to this part of line {change.site.line}."
    assert trace.outcome
    if not trace.outcome.shown:
        return "The change makes no difference to that call."
    return f"That call would still {_does(trace.outcome)}."


def _before_and_after(trace: Trace, after: Outcome) -> Table:
    assert trace.outcome
    now = _does(trace.outcome) if trace.outcome.shown else "give its right result"
    rows = [["as it is", now.replace("`", "")], ["changed", _does(after).replace("`", "")]]
    return Table(["", trace.call.source.rpartition("\n")[2]], rows, 1)


def _results(trace: Trace, changes: Sequence[Change]) -> Iterator[tuple[Change, Outcome, Value]]:
    """Yield each change that makes the call give another value, of the sort that it gives now."""
    before = trace.outcome
    for change in changes if before and before.shown else ():
        after = change.outcome(trace)
        if before and before.shown and after and after.shown:
            is_alike = is_like(after.shown, before.shown) and after.shown.family != TRUTH
            if is_alike and after.shown != before.shown:
                yield change, after, after.shown


def _from_other_changes(results: Sequence[tuple[Change, Outcome, Value]]) -> Iterator[Wrong]:
    for change, _, value in results:
        yield value, f"That is what it would give if {change.words}."


def result_if_changed(study: Study) -> Iterator[Draft]:
    """What would the call return, if a line or a condition were taken out?"""
    changes = study.shuffled(_changes(study))[:_MOST_CHANGES]
    for trace in islice(study.some_traces(), 4):
        if not trace.is_short or not trace.outcome or not (now := trace.outcome.shown):
            continue
        name = trace.outcome.changed
        what = f"`{name}` lead to afterwards" if name else f"{trace.call.name} return"
        results = list(_results(trace, changes))
        for change, after, right in results:
            yield Draft(
                about=change.site,
                ask=f"Suppose that {change.words}. What would {what}?",
                right=right,
                wrong=chain(
                    [(now, "That is what the code gives as it is, without the change.")],
                    _from_other_changes(results),
                    lookalikes(trace, right, "Follow the changed code one step at a time."),
                ),
                why=f"With that change, it would {_does(after)}.",
                working=_before_and_after(trace, after),
                sites=[change.site],
                trace=trace,
            )


def returned(study: Study) -> Iterator[Draft]:
    """What does the call return, or leave in its argument?"""
    changes = study.shuffled(_changes(study))[:_MOST_CHANGES]
    for trace in islice(study.some_traces(), 6):
        right = trace.outcome and trace.outcome.shown
        if not trace.is_short or not trace.outcome or not right or right.family == TRUTH:
            continue
        name = trace.outcome.changed
        given = [(value, f"That is `{n}` as it was given.") for n, value in trace.given.items()]
        what = f"`{name}` lead to afterwards" if name else f"{trace.call.name} return"
        does = f"leaves `{name}` as" if name else "returns"
        yield Draft(
            about=trace.call,
            ask=f"What does {what}?",
            right=right,
            wrong=chain(
                _from_other_changes(list(_results(trace, changes))),
                [pair for pair in given if is_like(pair[0], right)],
                lookalikes(trace, right, "Follow the code one step at a time."),
            ),
            why=f"It {does} {right.spoken}.",
            working=Table([f"the call {does}"], [[right.text]], 0),
            sites=[],
            trace=trace,
            is_slight=True,  # anyone who has read the exercise could say
        )
