"""The groups of edits that change one expression."""

import ast
import itertools
from collections.abc import Callable, Iterator

from course_engine.tutor.edits.call_changes import CONFUSED, other_functions
from course_engine.tutor.edits.edit import Edit, EditKind, PricedChanges
from course_engine.tutor.edits.expression_additions import (
    joined_with_phrases,
    replacements,
    with_conditions,
    wrappings,
)
from course_engine.tutor.edits.expression_changes import changes_within, other_targets
from course_engine.tutor.edits.scope import EditSite
from course_engine.tutor.trees import Change, Template


def small_changes(site: EditSite) -> Iterator[Edit]:
    """Mend a wrong operator, number, field, function or order."""
    yield from _edits(site, changes_within, _is_value)
    yield from _edits(site, other_functions, _is_called)
    yield from _edits(site, other_targets, _is_target)
    yield from _swapped_names(site)


def substitutions(site: EditSite) -> Iterator[Edit]:
    """Put something else in an expression's place."""
    return _edits(site, replacements, _is_used)


def additions(site: EditSite) -> Iterator[Edit]:
    """Add a field, an index or a call to an expression."""
    return _edits(site, wrappings, _is_used)


def clauses(site: EditSite) -> Iterator[Edit]:
    """Negate a condition, or add a clause to it."""
    return _edits(site, with_conditions, _is_value)


def combinations(site: EditSite) -> Iterator[Edit]:
    """Combine an expression with another."""
    return _edits(site, joined_with_phrases, _is_used)


def _edits(
    site: EditSite,
    changes_for: Callable[[EditSite, ast.expr], PricedChanges],
    suits: Callable[[ast.expr, ast.AST], bool],
) -> Iterator[Edit]:
    """Yield the changes for each expression that `suits`, given its parent.

    A likely change is also made to the expression's repeats, since a mistake is often made twice.
    """
    for node in site.expressions:
        if not suits(node, site.scope.parents[node]):
            continue
        repeats = site.repeats_of(node)
        is_undefined = site.crashed and isinstance(node, ast.Name) and not site.scope.samples(node)
        for price, change in changes_for(site, node):
            yield Edit(price, EditKind.EXPRESSION, node.lineno, {node: change})
            if not (repeats and price < 4.5 and isinstance(change, Template)):
                continue
            if change.holes in ((), (node,)):
                everywhere: dict[ast.AST, Change] = {
                    each: Template(change.code, (each,)) for each in [node, *repeats]
                }
                more = 0.2 if is_undefined else 1.5
                yield Edit(price + more, EditKind.EXPRESSION, node.lineno, everywhere)


def _is_target(node: ast.expr, parent: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def _is_called(node: ast.expr, parent: ast.AST) -> bool:
    return isinstance(parent, ast.Call) and parent.func is node


def _is_value(node: ast.expr, parent: ast.AST) -> bool:
    return not _is_target(node, parent) and not _is_called(node, parent)


def _is_used(node: ast.expr, parent: ast.AST) -> bool:
    return _is_value(node, parent) and not isinstance(parent, ast.Expr)


def _swapped_names(site: EditSite) -> Iterator[Edit]:
    """Swap two names all through a statement and its body."""
    every_name = [node for node in ast.walk(site.statement) if isinstance(node, ast.Name)]
    reads = [node for node in every_name if isinstance(node.ctx, ast.Load)]
    own_names = [node for node in site.expressions if isinstance(node, ast.Name)]
    for a, b in itertools.combinations(own_names[:8], 2):
        are_alike = site.scope.samples(a).keys() == site.scope.samples(b).keys()
        are_confused = any(a.id in group and b.id in group for group in CONFUSED)
        if a.id != b.id and are_alike and (are_confused or a.id in site.names):
            other = {a.id: b.id, b.id: a.id}
            changes: dict[ast.AST, Change] = {
                node: Template(other[node.id]) for node in reads if node.id in other
            }
            yield Edit(3.3, EditKind.EXPRESSION, a.lineno, changes)
