"""Changes syntax trees by making new ones, which share all that did not change."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

_N = TypeVar("_N", bound=ast.AST)
_BLOCKS = "body", "orelse", "finalbody"
SHARED = ast.expr_context, ast.operator, ast.boolop, ast.cmpop, ast.unaryop  # these have no place
LOOPS = ast.For, ast.While


class Text(NamedTuple):
    """Code to put in a node's place. In it, `_0` and `_1` stand for the `holes`."""

    code: str
    holes: tuple[ast.AST, ...] = ()


Change = Text | ast.AST


def altered(node: _N, **fields: object) -> _N:
    """A copy of one node, with some fields changed."""
    new = type(node).__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def mapped(node: _N, change: Callable[[Any], Any]) -> _N:
    """A copy with `change` applied to each child. It may give a list in place of a statement."""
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
    return altered(node, **fields)


def parents_in(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def ancestors(node: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> Iterator[ast.AST]:
    """The node, its parent, and so on."""
    yield node
    while node in parents:
        yield (node := parents[node])


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    found = (getattr(node, name, None) for name in _BLOCKS)
    return [block for block in found if isinstance(block, list) and block]


def changed(
    tree: ast.stmt, changes: Mapping[ast.AST, Change], parents: Mapping[ast.AST, ast.AST]
) -> ast.stmt:
    touched = {each for node in changes for each in ancestors(node, parents)}

    def visit(node: ast.AST) -> Any:
        if node not in touched:
            return node
        inside = any(child in touched for child in ast.iter_child_nodes(node))
        new = mapped(node, visit) if inside else node
        change = changes.get(node, new)
        if not isinstance(change, Text):
            return change
        return written(change.code, node, [new if h is node else h for h in change.holes])

    result = visit(tree)
    return result[0] if isinstance(result, list) else result  # type: ignore[no-any-return]


def written(code: str, place: Any, holes: Any = ()) -> Any:
    """An expression or a list of statements, whichever suits `place`, and on its line."""

    def fill(node: Any) -> Any:
        name = node.value if type(node) is ast.Expr else node
        if type(name) is ast.Name and name.id[0] == "_" and name.id[1:].isdigit():
            hole = holes[int(name.id[1:])]
            if name is node or isinstance(hole, ast.stmt):
                return hole
        if isinstance(node, SHARED):
            return node
        return located(mapped(node, fill), place)

    if isinstance(place, ast.stmt):
        return [fill(each) for each in ast.parse(code).body]
    new = fill(ast.parse(code, mode="eval").body)
    stored = isinstance(getattr(place, "ctx", None), ast.Store)
    return altered(new, ctx=ast.Store()) if stored else new


def located(node: _N, place: Any) -> _N:
    vars(node).update(lineno=place.lineno, end_lineno=place.lineno, col_offset=0, end_col_offset=0)
    return node


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
