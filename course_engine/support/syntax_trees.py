"""Small questions about any syntax tree."""

import ast
from collections.abc import Iterator
from functools import lru_cache

SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef


@lru_cache(16)
def parents_in(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    """Return the parent of each node."""
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def inside(outer: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes within `outer` in their order, but not those within an inner function."""
    for child in ast.iter_child_nodes(outer):
        yield child
        if not isinstance(child, SCOPES):
            yield from inside(child)


def names_in(tree: ast.AST) -> set[str]:
    """Return every variable that is read or assigned to."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def same(one: ast.AST, other: ast.AST) -> bool:
    """Whether two nodes are written alike."""
    return ast.unparse(one) == ast.unparse(other)
