"""Tables of remembered answers, in a recursive function, that remember nothing."""

import ast

from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import (
    calls_of,
    changed_in_place,
    is_empty_start,
    is_new_container,
    looked_up,
    parameters,
    reads,
)


def new_memo_each_call(node: ast.AST, run: FailingRun) -> str:
    function = run.function_of(node)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if (
            function and node in function.body
        ):
            calls = calls_of(function.name, function)
            is_new = is_new_container(value) and is_empty_start(value)
            if calls and is_new and name in _looked_up_first(function):
                return (
                    f"each call of `{function.name}` runs this line, so each starts a new, empty "
                    f"`{name}`, and never sees what the other calls put in theirs. Make it once, "
                    "outside the recursion, and let every call use that one."
                )
    return ""


def memo_not_passed_on(node: ast.AST, run: FailingRun) -> str:
    function = run.function_of(node)
    if not (function and isinstance(node, ast.Call) and node in calls_of(function.name, function)):
        return ""
    given = zip(parameters(function)[::-1], function.args.defaults[::-1], strict=False)
    kept_anyway = {name for name, default in given if is_new_container(default)}
    for name in sorted(looked_up(function) & {*parameters(function)} - kept_anyway):
        if name in _stored(function) and not reads(node, name):
            return (
                f"this call does not pass `{name}` on, so it starts an empty one of its own, and "
                "nothing that one call remembers can help another."
            )
    return ""


def memo_never_filled(node: ast.AST, run: FailingRun) -> str:
    """The last `return` of a function that looks in a table, to which nothing is ever added."""
    function = run.function_of(node)
    if not (function and node is function.body[-1] and calls_of(function.name, function)):
        return ""
    stored = set().union(*map(_stored, run.functions.values()))
    for name in sorted(_looked_up_first(function) - stored):
        tables = [value for each in reads(function, name) for value in run.values(each)]
        if tables and all(type(each) in (dict, set) and not each for each in tables):
            return (
                f"`{function.name}` looks in `{name}`, but nothing is ever put there, so it stays "
                "empty and all the work is done again. Store the answer before you return it."
            )
    return ""


def _looked_up_first(function: ast.FunctionDef) -> set[str]:
    """Return those that are looked in outside any loop, before the function adds to them."""
    found: set[str] = set()
    added: set[str] = set()
    for statement in function.body:
        if isinstance(statement, ast.If):
            found |= looked_up(ast.Expr(statement.test)) - added
        added |= _stored(statement)
    return found


def _stored(tree: ast.AST) -> set[str]:
    return {ast.unparse(each) for each in changed_in_place(tree)}
