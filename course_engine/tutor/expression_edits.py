"""The families of edits that change one expression."""

import ast
from collections.abc import Callable, Iterator
from itertools import combinations as pairs

from course_engine.tutor.additions import conditions, joined, replacements, wrappings
from course_engine.tutor.call_slips import CONFUSED, other_functions
from course_engine.tutor.edit import Edit, Priced
from course_engine.tutor.expression_slips import other_targets, own_changes
from course_engine.tutor.scope import Site
from course_engine.tutor.trees import Change, Text


def slips(site: Site) -> Iterator[Edit]:
    """A wrong operator, number, field, function or order."""
    yield from _edits(site, own_changes, _is_value)
    yield from _edits(site, other_functions, _is_called)
    yield from _edits(site, other_targets, _is_target)
    yield from _confused_throughout(site)


def substitutions(site: Site) -> Iterator[Edit]:
    return _edits(site, replacements, _is_used)


def additions(site: Site) -> Iterator[Edit]:
    return _edits(site, wrappings, _is_used)


def clauses(site: Site) -> Iterator[Edit]:
    return _edits(site, conditions, _is_value)


def combinations(site: Site) -> Iterator[Edit]:
    return _edits(site, joined, _is_used)


def _edits(
    site: Site,
    changes: Callable[[Site, ast.expr], Priced],
    suits: Callable[[ast.expr, ast.AST], bool],
) -> Iterator[Edit]:
    for node, kind in site.expressions:
        if not suits(node, site.unit.parents[node]):
            continue
        twins = site.twins_of(node)
        lines = tuple(dict.fromkeys(each.lineno for each in [node, *twins]))[:3]
        undefined = site.crashed and isinstance(node, ast.Name) and not site.unit.samples(node)
        for price, change in changes(site, node):
            yield Edit(price, kind, (node.lineno,), {node: change})
            # The same slip is often made twice.
            if twins and price < 4.5 and isinstance(change, Text) and change.holes in ((), (node,)):
                same: dict[ast.AST, Change] = {
                    each: Text(change.code, (each,)) for each in [node, *twins]
                }
                yield Edit(price + (0.2 if undefined else 1.5), kind, lines, same)


def _is_target(node: ast.expr, parent: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def _is_called(node: ast.expr, parent: ast.AST) -> bool:
    return isinstance(parent, ast.Call) and parent.func is node


def _is_value(node: ast.expr, parent: ast.AST) -> bool:
    return not _is_target(node, parent) and not _is_called(node, parent)


def _is_used(node: ast.expr, parent: ast.AST) -> bool:
    return _is_value(node, parent) and not isinstance(parent, ast.Expr)


def _confused_throughout(site: Site) -> Iterator[Edit]:
    """Two names that have changed places, all through a statement and its body."""
    nodes = [n for n in ast.walk(site.statement) if isinstance(n, ast.Name) and _is_value(n, n)]
    first = [node for node, _ in site.expressions if isinstance(node, ast.Name)]
    for a, b in pairs(first[:8], 2):
        alike = site.unit.samples(a).keys() == site.unit.samples(b).keys()
        related = any({a.id, b.id} <= set(group.split()) for group in CONFUSED)
        if a.id != b.id and alike and (related or a.id in site.names):
            other = {a.id: b.id, b.id: a.id}
            same: dict[ast.AST, Change] = {n: Text(other[n.id]) for n in nodes if n.id in other}
            yield Edit(3.3, dict(site.expressions)[a], (a.lineno,), same)
