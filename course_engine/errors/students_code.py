"""Questions about the syntax tree of a student's code."""

import ast
import inspect
import linecache
import warnings
from functools import lru_cache

from course_engine.support.syntax_trees import inside

Definition = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def source_of(file: str) -> str:
    return "".join(linecache.getlines(file))


@lru_cache(16)
def tree_of(source: str) -> ast.Module:
    """Return the code's tree, which is empty if it cannot be read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def parameters_of(scope: ast.AST) -> list[str]:
    if not isinstance(scope, Definition | ast.Lambda):
        return []
    return [each.arg for each in ast.walk(scope.args) if isinstance(each, ast.arg)]


def definition_of(function: object) -> Definition | None:
    """Return the `def` of one of the student's functions or methods, unless it is decorated."""
    function = function.__func__ if inspect.ismethod(function) else function
    if not inspect.isfunction(function) or function.__globals__.get("__name__") != "__main__":
        return None
    code = function.__code__
    for node in ast.walk(tree_of(source_of(code.co_filename))):
        is_here = getattr(node, "lineno", 0) == code.co_firstlineno
        if is_here and isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            return node
    return None


def returns_a_value(definition: Definition) -> bool:
    """Whether any way out of the function gives something other than None."""
    for node in inside(definition):
        match node:
            case ast.Return(value=None | ast.Constant(value=None)):
                pass
            case ast.Return() | ast.Yield() | ast.YieldFrom():
                return True
    return False


def may_run_out(block: list[ast.stmt]) -> bool:
    """Whether the code can reach the end of `block` with no `return` or `raise`."""
    match block[-1] if block else None:
        case ast.Return() | ast.Raise() | ast.While(test=ast.Constant(value=True)):
            return False
        case ast.If(body=body, orelse=otherwise):
            return may_run_out(body) or may_run_out(otherwise)
        case ast.Try(body=body) | ast.With(body=body):
            return may_run_out(body)
    return True
