"""Finds the names that mean different things in different notebooks.

To see what an import brings in, it runs that import. No other code of the student's is run.
"""

import ast
import builtins
import keyword
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from course_engine.program.statements import Statement, statements_of
from course_engine.support.failures import FAILURES

_ONE_MEANING = "In one file it can have only one meaning."
_AGAIN = "Then save, and run this cell again."


def clashes_in(chosen: Mapping[str, list[Statement]]) -> Iterator[str]:
    """Yield a message for each name that one notebook relies on and another defines differently.

    `chosen` has the statements that were taken from each notebook, by its file's name.
    """
    relied_on = {file: _relied_on(statements) for file, statements in chosen.items()}
    for name in sorted(set[str]().union(*relied_on.values()) - {"*"}):
        meanings = {file: _meaning_of(name, statements) for file, statements in chosen.items()}
        meanings = {file: meaning for file, meaning in meanings.items() if meaning}
        users = [file for file in chosen if name in relied_on[file] and file not in meanings]
        if meanings and users and hasattr(builtins, name):
            builtin = frozenset([id(getattr(builtins, name))])
            if set(meanings.values()) != {builtin}:
                yield (
                    f"`{name}` is Python's own in {' and '.join(users)}, but something else in "
                    f"{' and '.join(meanings)}. {_ONE_MEANING} Give the other a different name. "
                    f"{_AGAIN}"
                )
        elif len(set(meanings.values())) > 1:
            yield (
                f"`{name}` is not the same in {' and '.join(meanings)}. {_ONE_MEANING} "
                f"Copy one over the others, or give them different names. {_AGAIN}"
            )


def expand_star_imports(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Replace each `import *` that works by an import of each name, so that it hides no clash."""
    for statement in statements:
        imported = _imported_by(statement) if "*" in statement.binds else None
        if imported is None:
            yield statement
            continue
        for name in imported:
            if name.isidentifier() and not keyword.iskeyword(name):
                yield from statements_of(statement.text.replace("*", name))


def _relied_on(statements: list[Statement]) -> set[str]:
    """Return the names that must keep their meaning. A loop's own variables need not."""
    return {name for each in statements for name in each.binds | (each.reads - each.defines)}


def _meaning_of(name: str, statements: list[Statement]) -> frozenset[object]:
    """Return what makes the name's value. Two imports of one thing are alike, from any module."""
    meaning = set[object]()
    for statement in statements:
        if name in _set_by(statement):
            imported = _imported_by(statement) if statement.is_import else None
            meaning.add(id(imported[name]) if imported else statement.meaning)
    return frozenset(meaning)


def _set_by(statement: Statement) -> set[str]:
    """Return the globals that a statement sets or changes. A function must declare them."""
    if not statement.is_definition:
        return statement.binds | statement.changes
    declarations = [node for node in ast.walk(statement.tree) if isinstance(node, ast.Global)]
    declared = {name for node in declarations for name in node.names}
    return statement.binds | (statement.defines & declared)


def _imported_by(statement: Statement) -> dict[str, Any] | None:
    """Return the names that an import binds, with their values, or None if it fails."""
    names: dict[str, Any] = {}
    try:
        exec(compile(ast.Module([statement.tree], []), "<import>", "exec"), {}, names)
    except FAILURES:
        return None
    return names
