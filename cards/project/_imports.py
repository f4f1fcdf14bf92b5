"""Finds out what a notebook's imports bring in, by importing the same modules."""

import ast
import keyword
from collections.abc import Iterable, Iterator
from typing import Any

from course_engine.program.statements import Statement, statements_of
from course_engine.support.failures import FAILURES


def spelled_out(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Replace each `import *` that works by an import of each name, so that it hides no clash."""
    for statement in statements:
        brought = _brought_by(statement) if "*" in statement.binds else None
        if brought is None:
            yield statement
            continue
        for name in brought:
            if name.isidentifier() and not keyword.iskeyword(name):
                yield from statements_of(statement.text.replace("*", name))


def identity_of(statement: Statement) -> object:
    """Return a value that is equal for two imports of one thing, even from different modules."""
    brought = _brought_by(statement)
    return id(*brought.values()) if brought else statement.meaning


def _brought_by(statement: Statement) -> dict[str, Any] | None:
    """Return the names that an import binds, with their values, or None if it fails."""
    names: dict[str, Any] = {}
    try:
        exec(compile(ast.Module([statement.tree], []), "<import>", "exec"), {}, names)
    except FAILURES:
        return None
    return names
