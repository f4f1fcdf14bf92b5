"""What a cell's code holds, found without running it."""

import ast
import warnings
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from cards import views

ON_ANSWERS = {"check", "hint", "progress", "export_project", "check_project", "play_project"}
_ONLY_SHOWS = {*views.__all__, *ON_ANSWERS}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@lru_cache(2048)
def statements_in(source: str) -> list[ast.stmt] | None:
    """The cell's statements, with IPython's magics as calls. None if it has a syntax error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                return ast.parse(source).body
            except SyntaxError:
                return ast.parse(TransformerManager().transform_cell(source)).body
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None


def definitions_in(source: str) -> str:
    """A cell's imports, functions, classes and call-free assignments, without what it runs."""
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
    """The names that the cell defines at its top level."""
    names = set()
    for statement in statements_in(source) or []:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.add(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            names |= {node.id for node in stored if isinstance(node.ctx, ast.Store)}
    return names


def imported_by(source: str) -> list[str]:
    """The modules that the cell imports at its top level."""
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
    return statements is not None and all(
        isinstance(each, ast.Expr)
        and isinstance(each.value, ast.Call)
        and (getattr(each.value.func, "id", None) in _ONLY_SHOWS or _needs_the_program(each))
        for each in statements
    )


def _needs_the_program(statement: ast.stmt) -> bool:
    """A notebook is graded by itself, with no yukon.py beside it."""
    return any(getattr(node, "id", None) == "load_project" for node in ast.walk(statement))
