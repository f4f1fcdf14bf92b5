"""Small questions about a student's code, which several rules ask."""

import ast
from collections.abc import Iterator

from course_engine.support.syntax_trees import inside
from course_engine.tutor.values import LISTS

IN_PLACE = {
    "add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popleft",
    "remove", "reverse", "setdefault", "sort", "update",
}  # fmt: skip
_LEAVING = ast.Return, ast.Raise, ast.Break, ast.Continue
_LONGEST_QUOTE = 60


def quote(node: ast.AST) -> str:
    """Return a node as code within a sentence."""
    text = ast.unparse(node).split("\n")[0].replace("`", "'")
    text = text if '"' in text else text.replace("'", '"')  # as the course writes its strings
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[: _LONGEST_QUOTE - 1]}…`"


def parameters(function: ast.FunctionDef | None) -> list[str]:
    return [each.arg for each in function.args.args] if function else []


def reads(tree: ast.AST, name: str) -> list[ast.Name]:
    """Return each place where a variable's value is used, as `+=` does too."""
    nodes = list(ast.walk(tree))
    updated = [each.target for each in nodes if isinstance(each, ast.AugAssign)]
    named = [each for each in nodes if isinstance(each, ast.Name) and each.id == name]
    return [each for each in named if isinstance(each.ctx, ast.Load) or each in updated]


def is_after(node: ast.stmt | ast.expr, earlier: ast.stmt | ast.expr) -> bool:
    """Whether a node begins after the end of another."""
    return (node.lineno, node.col_offset) >= (earlier.end_lineno or 0, earlier.end_col_offset or 0)


def changed_in_place(tree: ast.AST) -> Iterator[ast.expr]:
    """Yield each list, set or object that is changed: the `x` of `x.append()` or `x.a = 1`."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in IN_PLACE:
                yield owner
            case ast.Subscript(value=owner, ctx=ast.Store() | ast.Del()):
                yield owner
            case ast.Attribute(value=owner, ctx=ast.Store()):
                yield owner
            case ast.AugAssign(target=owner, value=ast.List()):
                yield owner


def is_new_container(node: ast.AST | None) -> bool:
    """Whether an expression makes a Python list, set or dictionary."""
    match node:
        case ast.List() | ast.Dict() | ast.Set() | ast.ListComp() | ast.BinOp(left=ast.List()):
            return True
        case ast.Call(func=ast.Name(id="list" | "set" | "dict" | "deque" | "defaultdict")):
            return True
    return False


def is_empty_start(node: ast.AST) -> bool:
    """Whether an expression is what a total or a collection starts from."""
    return ast.unparse(node) in (
        "0",
        "[]",
        "()",
        "{}",
        "set()",
        "list()",
        "dict()",
        LISTS.empty_name,
    )


def always_leaves(block: list[ast.stmt], by: tuple[type, ...] = _LEAVING) -> bool:
    """Whether every way through the statements ends with one of these kinds."""
    for statement in block:
        if isinstance(statement, by):
            return True
        branches = (statement.body, statement.orelse) if isinstance(statement, ast.If) else ([],)
        if all(always_leaves(each, by) for each in branches):
            return True
    return False


def results(function: ast.FunctionDef) -> list[ast.expr]:
    """Return what a function returns or yields, apart from None."""
    nodes = [n for n in inside(function) if isinstance(n, ast.Return | ast.Yield | ast.YieldFrom)]
    return [each.value for each in nodes if each.value and ast.unparse(each.value) != "None"]


def calls_of(name: str, tree: ast.AST) -> list[ast.Call]:
    """Return the calls of the function called `name`."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [each for each in calls if ast.unparse(each.func) in (name, f"self.{name}")]


def looked_up(tree: ast.AST) -> set[str]:
    """Return the variables that come after `in` or `not in`."""
    found = set()
    for node in inside(tree):
        match node:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Name(id=name)]):
                found.add(name)
    return found


def last_statement(block: ast.stmt) -> ast.stmt:
    """Return the statement that is written last in a function or a loop, at any depth."""
    statements = [each for each in inside(block) if isinstance(each, ast.stmt)]
    return max(statements, key=lambda each: (each.lineno, each.col_offset))


def is_test(function: ast.FunctionDef | None) -> bool:
    return bool(function and function.name.startswith("test_"))
