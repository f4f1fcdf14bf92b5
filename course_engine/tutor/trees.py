"""Changes syntax trees by making new ones, which share all that did not change."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

_N = TypeVar("_N", bound=ast.AST)
_BLOCKS = "body", "orelse", "finalbody"
WITHOUT_POSITION = ast.expr_context, ast.operator, ast.boolop, ast.cmpop, ast.unaryop
LOOPS = ast.For, ast.While


class Template(NamedTuple):
    """Code to put in a node's place. In it, `_0` and `_1` stand for the `holes`."""

    code: str
    holes: tuple[ast.AST, ...] = ()


Change = Template | ast.AST


def copy_with(node: _N, **fields: object) -> _N:
    """Return a copy of one node, with some fields changed."""
    new = type(node).__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def map_children(node: _N, change: Callable[[Any], Any]) -> _N:
    """Return a copy with `change` applied to each child. A statement may become a list of them."""
    fields: dict[str, object] = {}
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            items = []
            for item in value:
                new = change(item) if isinstance(item, ast.AST) else item
                items += new if isinstance(new, list) else [new]
            if name == "body" and not items:
                items = [ast.copy_location(ast.Pass(), value[0])]
            fields[name] = items
        elif isinstance(value, ast.AST):
            fields[name] = change(value)
    return copy_with(node, **fields)


def apply_changes(
    tree: ast.stmt, changes: Mapping[ast.AST, Change], parents: Mapping[ast.AST, ast.AST]
) -> ast.stmt:
    """Return a copy of `tree` in which each of the nodes in `changes` is replaced."""
    touched = {each for node in changes for each in ancestors(node, parents)}

    def visit(node: ast.AST) -> Any:
        if node not in touched:
            return node
        inside = any(child in touched for child in ast.iter_child_nodes(node))
        new = map_children(node, visit) if inside else node
        change = changes.get(node, new)
        if not isinstance(change, Template):
            return change
        holes = [new if hole is node else hole for hole in change.holes]
        return fill_in(change.code, node, holes)

    result = visit(tree)
    statement: ast.stmt = result[0] if isinstance(result, list) else result
    return statement


def fill_in(code: str, place: ast.AST, holes: Sequence[ast.AST] = ()) -> Any:
    """Parse a template as an expression or a list of statements, whichever `place` is."""

    def fill(node: Any) -> Any:
        name = node.value if type(node) is ast.Expr else node
        if type(name) is ast.Name and name.id[0] == "_" and name.id[1:].isdigit():
            hole = holes[int(name.id[1:])]
            if name is node or isinstance(hole, ast.stmt):
                return hole
        if isinstance(node, WITHOUT_POSITION):
            return node
        return placed_at(map_children(node, fill), place)

    if isinstance(place, ast.stmt):
        return [fill(each) for each in ast.parse(code).body]
    new = fill(ast.parse(code, mode="eval").body)
    is_assigned_to = isinstance(getattr(place, "ctx", None), ast.Store)
    return copy_with(new, ctx=ast.Store()) if is_assigned_to else new


def placed_at(node: _N, place: Any) -> _N:
    """Put a new node on the line of `place`, and return it."""
    vars(node).update(lineno=place.lineno, end_lineno=place.lineno, col_offset=0, end_col_offset=0)
    return node


def ancestors(node: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> Iterator[ast.AST]:
    """Yield the node, its parent, and so on."""
    yield node
    while node in parents:
        node = parents[node]
        yield node


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """Return a statement's body, and its `else` and `finally` blocks if it has them."""
    found = (getattr(node, name, None) for name in _BLOCKS)
    return [block for block in found if isinstance(block, list) and block]


def own_nodes(statement: ast.AST) -> Iterator[ast.AST]:
    """Yield a statement and its expressions, but not the statements inside it."""
    yield statement
    for child in ast.iter_child_nodes(statement):
        if not isinstance(child, ast.stmt | ast.excepthandler | ast.match_case):
            yield from own_nodes(child)


def stored_in(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the variables that are assigned to."""
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
