"""Every edit that could be made to a definition, in groups that are listed only if reached."""

import ast
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from course_engine.tutor.edits import expressions, statement_additions, statements
from course_engine.tutor.edits.edit import Edit
from course_engine.tutor.edits.scope import EditSite, Scope
from course_engine.tutor.trees import ancestors

_ListEdits = Callable[[EditSite], Iterator[Edit]]
# The groups of edits that the tutor tries: to stop one, delete its line. The search tries cheap
# edits first, and the number is about the lowest price in the group.
_OF_EXPRESSIONS: dict[_ListEdits, float] = {
    expressions.small_changes: 1,
    expressions.substitutions: 1.8,
    expressions.additions: 2,
    expressions.clauses: 3,
    expressions.combinations: 4,
}
_OF_STATEMENTS: dict[_ListEdits, float] = {
    statements.rewritings: 1.2,
    statements.moves: 1.5,
    statement_additions.early_exits: 2,
    statement_additions.forgotten_steps: 1.5,
    statement_additions.assignments: 3.3,
    statement_additions.conditional_steps: 3.5,
}
# What comes off the price of an edit, for each reason to suspect its statement.
_EDITED_DISCOUNT = 0.3  # the line has been edited already
_FAILING_DISCOUNT = 0.7  # at most, if no passing case ran it
_CRASH_DISCOUNT = 0.8  # the exception came from it


class EditGroup(NamedTuple):
    """The edits of one sort at one statement. `penalty` is added to the price of each."""

    penalty: float
    least_price: float
    edits: Callable[[], Iterator[Edit]]


def edit_groups(scope: Scope, penalty: float, edited_lines: Collection[int]) -> Iterator[EditGroup]:
    """Yield the groups for each statement that ran.

    A line that has been edited already is a little cheaper, since one fault often hides another.
    """
    for node in ast.walk(scope.tree):
        if not isinstance(node, ast.stmt) or isinstance(node, ast.ClassDef):
            continue
        around = list(ancestors(node, scope.parents))[1:]
        in_function = any(isinstance(each, ast.FunctionDef) for each in around)
        if in_function and node not in scope.profile.visits:
            continue
        site = EditSite(scope, node)
        total = penalty + _penalty_at(site)
        if node.lineno in edited_lines:
            total -= _EDITED_DISCOUNT
        sorts: dict[_ListEdits, float] = {}
        if not _is_only_a_message(node):
            sorts |= _OF_EXPRESSIONS
        if in_function:
            sorts |= _OF_STATEMENTS
        for list_edits, least_price in sorts.items():
            yield EditGroup(total, least_price, partial(list_edits, site))


def _penalty_at(site: EditSite) -> float:
    """Return a low number if the failing case ran the statement, and few passing ones did."""
    visits = site.visits
    if visits.passing and not visits.failing:
        return 3
    cases_passed = site.scope.profile.result.case
    penalty = len(visits.passing_cases) / cases_passed - _FAILING_DISCOUNT if cases_passed else 0
    return penalty - _CRASH_DISCOUNT if site.crashed else penalty


def _is_only_a_message(node: ast.stmt) -> bool:
    match node:
        case ast.Raise() | ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
            return True
    return False
