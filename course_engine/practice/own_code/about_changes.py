"""Drafts of questions about what would happen if a line or a condition were taken out."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType

from course_engine.practice.own_code.about_values import lookalikes
from course_engine.practice.own_code.options import OPTIONS
from course_engine.practice.own_code.sites import Site, parents_in
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Outcome, Trace
from course_engine.practice.own_code.values import NONE, TRUTH
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.trees import Template, apply_changes

_MOST_CHANGES = 5  # that are tried for one question
_SKIPPABLE = ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue, ast.Raise
_BOUNDARIES = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}


@dataclass(frozen=True)
class Change:
    """Other code for a site. `words` follow "Suppose that"."""

    site: Site
    code: str
    words: str

    def compiled_by(self, study: Study) -> Mapping[ast.stmt, CodeType]:
        definition = self.site.definition
        changes = {self.site.node: Template(self.code)}
        tree = apply_changes(definition.tree, changes, parents_in(definition.tree))
        return {definition.tree: study.runner.compile(definition._replace(tree=tree))}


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
            weight = 0 if is_ending else 4 if is_conditional else 1
            yield Change(site, "pass", f"Python skipped {lines}, every time"), weight
        for code, weight in _simpler(site):
            words = f"line {site.line} had `{code}` in place of `{site.quote}`"
            yield Change(site, code, words), weight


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
    return [each for each in traces if each.is_short and each.outcome and not each.outcome.error]


def _is_seen_to_differ(before: Outcome, after: Outcome) -> bool:
    """Whether the change shows in the result, or in the argument that the call is there to change.

    A name with no value is too plain a fault to ask about.
    """
    if after.error:
        return not issubclass(after.error, NameError)
    return after.result != before.result or (bool(before.changed) and after.shown != before.shown)


def _does(outcome: Outcome) -> str:
    """Return words such as "return `3`"."""
    if outcome.error:
        is_endless = outcome.error is OutOfSteps
        return "never finish" if is_endless else f"raise {outcome.error.__name__}"
    if not outcome.shown:
        return "return something else"
    verb = f"leave `{outcome.changed}` as" if outcome.changed else "return"
    return f"{verb} `{outcome.shown.text}`"


def which_call_fails(study: Study) -> Iterator[Draft]:
    """Which of four calls would go wrong, if a line or a condition were taken out?"""
    traces = _short_traces(study)
    changes = study.shuffled(_changes(study)) if len(traces) >= OPTIONS else []
    for change in changes[:_MOST_CHANGES]:
        codes = change.compiled_by(study)
        same = []
        broken = []
        for trace in traces:
            after = study.runner.outcome(trace.call, codes)
            if after == trace.outcome:
                same.append(trace)
            elif after and trace.outcome and _is_seen_to_differ(trace.outcome, after):
                broken.append((trace, after))
        if not broken or len(same) < OPTIONS - 1:
            continue
        right, after = study.rng.choice(broken)
        yield Draft(
            about=change.site,
            ask=f"Suppose that {change.words}. Three of these calls would end just as they do "
            "now. Which one would not?",
            right=Value(right.call.text, "call"),
            wrong=[(Value(each.call.text, "call"), _unharmed(each, change)) for each in same],
            why=f"With that change, it would {_does(after)}.",
            working=_before_and_after(right, after),
            sites=[change.site],
            others=[right, *same],
        )


def _unharmed(trace: Trace, change: Change) -> str:
    if change.site in trace.whole and change.site not in trace.visits:
        return f"That call never comes to this part of line {change.site.line}."
    assert trace.outcome
    still = _does(trace.outcome) if trace.outcome.shown else "return the same"
    return f"That call would still {still}."


def _before_and_after(trace: Trace, after: Outcome) -> Table:
    assert trace.outcome
    now = _does(trace.outcome) if trace.outcome.shown else "return its right result"
    rows = [["as it is", now.replace("`", "")], ["changed", _does(after).replace("`", "")]]
    return Table(["", trace.call.source.rpartition("\n")[2]], rows, 1)


def result_if_changed(study: Study) -> Iterator[Draft]:
    """What would the call return, if a line or a condition were taken out?"""
    traces = _short_traces(study)[:4]
    changes = study.shuffled(_changes(study))[:_MOST_CHANGES] if traces else []
    for change in changes:
        codes = change.compiled_by(study)
        for trace in traces:
            before = trace.outcome
            after = study.runner.outcome(trace.call, codes)
            if not before or not before.shown or not after or not (right := after.shown):
                continue
            name = before.changed
            is_fair = after.changed == name and right.family not in (TRUTH, NONE.family)
            if not is_fair or right == before.shown:
                continue
            what = f"What would `{name}` lead to afterwards?" if name else "What would it return?"
            now = before.shown, "That is what the code gives as it is, without the change."
            yield Draft(
                about=change.site,
                ask=f"Suppose that {change.words}. {what.replace(' it ', ' the call ')}",
                right=right,
                wrong=[now, *lookalikes(trace, right, "Follow the changed code step by step.")],
                why=f"With that change, it would {_does(after)}.",
                working=_before_and_after(trace, after),
                sites=[change.site],
                trace=trace,
            )
