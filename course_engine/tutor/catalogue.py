"""Every edit that could be made to a definition, in families that are listed only if reached."""

import ast
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from course_engine.tutor import added_statements as added
from course_engine.tutor import expression_edits as expressions
from course_engine.tutor import statement_edits as statements
from course_engine.tutor.edit import Edit
from course_engine.tutor.scope import Site, Unit
from course_engine.tutor.trees import ancestors

Lister = Callable[[Site], Iterator[Edit]]
# Each with about the least that one of its edits can cost.
_IN_EXPRESSIONS: dict[Lister, float] = {
    expressions.slips: 1,
    expressions.substitutions: 1.8,
    expressions.additions: 2,
    expressions.clauses: 3,
    expressions.combinations: 4,
}
_IN_STATEMENTS: dict[Lister, float] = {
    statements.rewritings: 1.2,
    statements.moves: 1.5,
    added.early_exits: 2,
    added.forgotten_steps: 1.5,
    added.assignments: 3.3,
    added.conditional_steps: 3.5,
}


class Family(NamedTuple):
    """`doubt` is added to the price of each edit: it is low for a suspicious statement."""

    doubt: float
    floor: float
    edits: Callable[[], Iterator[Edit]]


def families_in(unit: Unit, extra: float, touched: Collection[int]) -> Iterator[Family]:
    """`touched` are the lines that have been edited already. One slip often hides another."""
    for node in ast.walk(unit.tree):
        if not isinstance(node, ast.stmt) or isinstance(node, ast.ClassDef):
            continue
        around = list(ancestors(node, unit.parents))[1:]
        in_function = any(isinstance(each, ast.FunctionDef) for each in around)
        if in_function and node not in unit.survey.visits:
            continue
        site = Site(unit, node)
        doubt = extra + _doubt(site) - 0.3 * (node.lineno in touched)
        listers = {} if _only_speaks(node) else _IN_EXPRESSIONS
        for lister, floor in (listers | (_IN_STATEMENTS if in_function else {})).items():
            yield Family(doubt, floor, partial(lister, site))


def _doubt(site: Site) -> float:
    """A statement is suspicious if the failing case ran it, and few of the passing ones did."""
    visits = site.visits
    passed = site.unit.survey.outcome.case
    if visits.passing and not visits.failing:
        return 3
    return (len(visits.cases) / passed - 0.7 if passed else 0) - 0.8 * site.crashed


def _only_speaks(node: ast.stmt) -> bool:
    match node:
        case ast.Raise() | ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
            return True
    return False
