"""What a cell's code holds, found without running it."""

import ast
import re
import sys
import warnings

from course_engine.notebook.library_roles import calls_on_answers, library_roles
from course_engine.support.cell_code import statements_in

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
NEWEST = (3, 14)  # the site's Python, and the WebAssembly sandbox's
# A line that this Python refuses, and a later one may not: f-strings with quotes inside, template
# strings, `type`, type parameters, and `except` without brackets.
_SYNTAX = re.compile(
    r"""\b[rR]?[fFtT][rR]?["']|^\s*(type +\w+.*=|(def|class) +\w+\[|except\b.*,)"""
)
# What the everyday modules have gained.
_NAMES = {
    (3, 12): "batched binomialvariate override sumprod",
    (3, 13): "ReadOnly TypeIs fma copy.replace",
    (3, 14): "Placeholder heapify_max heappop_max heappush_max is_none is_not_none",
}


def definitions_in(source: str) -> str:
    """Return a cell's imports, definitions and call-free assignments, without what it runs."""
    kept = [
        statement
        for statement in statements_in(source) or []
        if isinstance(statement, _DEFINITIONS)
        or (
            isinstance(statement, ast.Assign | ast.AnnAssign)
            and not any(isinstance(node, ast.Call) for node in ast.walk(statement))
        )
    ]
    return "\n".join(map(ast.unparse, kept))


def defined_in(source: str) -> set[str]:
    """Return the names that the cell defines at its top level."""
    names = set()
    for statement in statements_in(source) or []:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.add(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            names |= {node.id for node in stored if isinstance(node.ctx, ast.Store)}
    return names


def imported_by(source: str) -> list[str]:
    """Return the modules that the cell imports at its top level."""
    modules = []
    for statement in statements_in(source) or []:
        if isinstance(statement, ast.Import):
            modules += [name.name for name in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            modules.append(statement.module)
    return modules


def only_shows(source: str) -> bool:
    """Whether the cell only draws or checks something, so that grading can leave it out."""
    statements = statements_in(source)
    return statements is not None and all(map(_is_idle_call, statements))


def _is_idle_call(statement: ast.stmt) -> bool:
    if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)):
        return False
    roles = library_roles()
    called = getattr(statement.value.func, "id", None)
    if called in roles.showing_calls or called in calls_on_answers():
        return True
    return any(getattr(node, "id", None) in roles.program_loaders for node in ast.walk(statement))


def needs_newer_python(code: str) -> bool:
    """Whether the code may have been written for a later Python than this one.

    A false alarm costs only time, since the newer Python then finds the same fault.
    """
    if sys.version_info >= NEWEST:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        lines = code.split("\n")[: error.lineno]
        return any(map(_SYNTAX.search, lines[-3:]))
    except (ValueError, RuntimeError, MemoryError):
        return False
    names = " ".join(each for version, each in _NAMES.items() if version > sys.version_info)
    pattern = "|".join(map(re.escape, names.split()))
    return bool(re.search(rf"(\.|import .*|(?=copy))\b({pattern})\b", code))
