"""Small changes to an answer: a line that is skipped, or a condition that is taken out."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from course_engine.practice.own_code.reasons import account, effect, last_test, sentences, value_of
from course_engine.practice.own_code.sites import Site, parents_in
from course_engine.practice.own_code.study import Study
from course_engine.practice.own_code.trace import Outcome, Trace, Visit
from course_engine.practice.own_code.wording import times
from course_engine.tutor.trees import Template, apply_changes

_SKIPPABLE = ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue, ast.Raise
_BOUNDARIES = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}


@dataclass(frozen=True)
class Change:
    """Other code for a site. `words` follow "Suppose that".

    It makes a difference when the expression `part` comes to `truth`, if there is such a part.
    """

    study: Study
    site: Site
    code: str
    words: str
    part: ast.AST | None = None
    truth: str = ""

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

    def what_it_undoes(self, trace: Trace) -> str:
        """Return sentences about what the code does at this place in a run, without the change."""
        site = self.site
        if site.is_statement and (visits := trace.visits.get(site)):
            did = effect(trace, site, visits[0])
            first = "The first time, it" if visits[1:] else "It"
            is_guarded = isinstance(site.around[0], ast.If)
            return sentences(
                f"As it is, line {site.line} runs {times(len(visits))}.",
                did and f"{first} {did}.",
                last_test(trace, site.function, visits[0]) if is_guarded else "",
            )
        part, visits = trace.of_node(self.part or site.node)
        telling = [v for v in visits if v.value and self.truth in ("", v.value.text)]
        visit = next((each for each in telling if self._is_borderline(trace, each)), None)
        if part and (visit := visit or next(iter(telling), None)):
            return f"As it is, there is a point at which {account(trace, part, visit)}."
        return last_test(trace, site.function)

    def _is_borderline(self, trace: Trace, visit: Visit) -> bool:
        """Whether the site compares two values that are equal, or wraps one round."""
        match self.site.node:
            case ast.Compare(left=left, comparators=[right]):
                one, other = (value_of(trace, visit, each) for each in (left, right))
                text = one.text if one else ast.unparse(left)
                return text == (other.text if other else ast.unparse(right))
            case ast.BinOp(left=left, op=ast.Mod()):
                return value_of(trace, visit, left) != visit.value
        return False


def changes_to(study: Study) -> Iterator[tuple[Change, float]]:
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
        for code, weight, part, truth in _simpler(site):
            words = f"line {site.line} had `{code}` in place of `{site.quote}`"
            yield Change(study, site, code, words, part, truth), weight


def _simpler(site: Site) -> Iterator[tuple[str, float, ast.AST | None, str]]:
    """Yield what a student might have written in place of an expression, with its weight.

    After those come the `part` and the `truth` of its Change.
    """
    match site.node:
        case ast.BoolOp(op=operator, values=values):
            word = " and " if isinstance(operator, ast.And) else " or "
            for left_out in values:
                kept = [_bracketed(site, each) for each in values if each is not left_out]
                yield word.join(kept), 4, left_out, str(isinstance(operator, ast.Or))
        case ast.IfExp(test=test, body=body, orelse=orelse):
            yield site.typed(body), 2, test, "False"
            yield site.typed(orelse), 2, test, "True"
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _BOUNDARIES:
            code = f"{_bracketed(site, left)} {_BOUNDARIES[type(op)]} {_bracketed(site, right)}"
            yield code, 1, None, str(isinstance(op, ast.LtE | ast.GtE))
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=ast.Constant(value=1)):
            if not isinstance(site.around[0], ast.BinOp | ast.UnaryOp):
                yield site.typed(left), 1, None, ""
        case ast.BinOp(left=left, op=ast.Mod()) if not isinstance(site.around[0], ast.BinOp):
            yield site.typed(left), 1, None, ""
    if isinstance(site.around[0], ast.comprehension) and site.node in site.around[0].ifs:
        yield "True", 3, None, "False"


def _bracketed(site: Site, node: ast.expr) -> str:
    is_loose = isinstance(node, ast.BoolOp | ast.IfExp | ast.NamedExpr | ast.Lambda)
    return f"({site.typed(node)})" if is_loose else site.typed(node)
