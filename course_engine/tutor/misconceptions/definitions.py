"""Methods and containers that are not what the student meant to make."""

import ast
import difflib

from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import IN_PLACE, parameters, quote, reads


def misnamed_constructor(node: ast.AST, run: FailingRun) -> str:
    """`def _init_`, or a method that has the name of its class, as in Java."""
    owner = run.parents.get(node)
    if not (isinstance(node, ast.FunctionDef) and isinstance(owner, ast.ClassDef)):
        return ""
    if any(getattr(each, "name", "") == "__init__" for each in owner.body):
        return ""
    is_near = difflib.get_close_matches(node.name.strip("_").lower(), ["init"], cutoff=0.8)
    if not (is_near or node.name in (owner.name, "constructor")):
        return ""
    return (
        f"Python never calls `{node.name}` when it makes a `{owner.name}`. The method that sets up "
        "a new object is always called `__init__`, with two underscores on each side."
    )


def method_without_self(node: ast.AST, run: FailingRun) -> str:
    if not (isinstance(node, ast.FunctionDef) and isinstance(run.parents.get(node), ast.ClassDef)):
        return ""
    names = parameters(node)
    if node.decorator_list or "self" in names or (names and not reads(node, "self")):
        return ""
    return (
        f"Python passes the object itself to `{node.name}` as a first argument, so a method's "
        "`def` line has to list `self` first."
    )


def tuple_without_comma(node: ast.AST, run: FailingRun) -> str:
    """`rows += (row)`, where both are tuples."""
    match node:
        case ast.AugAssign(op=ast.Add(), value=added) | ast.BinOp(op=ast.Add(), right=added) if (
            isinstance(added, ast.Name | ast.Subscript | ast.Call)
        ):
            line = run.lines[added]
        case _:
            return ""
    text = line.cell.lines[line.number - 1].encode()
    is_in_brackets = text[: added.col_offset].rstrip().endswith(b"(")
    if not (is_in_brackets and any(type(each) is tuple for each in run.samples(added))):
        return ""
    return (
        f"brackets alone make no tuple, so this adds the items of {quote(added)}, one by one. A "
        f"tuple of one item needs a comma: `({ast.unparse(added)},)`."
    )


def wrong_container(node: ast.AST, run: FailingRun) -> str:
    """`seen = {}` before `seen.add(...)`, and `order = range(n)` before `order.remove(...)`."""
    function = run.function_of(node)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if function:
            used = {getattr(run.parents[each], "attr", "") for each in reads(function, name)}
            stores = [each for each in ast.walk(function) if getattr(each, "id", "") == name]
        case _:
            return ""
    if len(stores) > len(reads(function, name)) + 1:  # it is given another value later
        return ""
    match value:
        case ast.Dict(keys=[]) if "add" in used:
            return "`{}` makes an empty dictionary, which has no `.add`. An empty set is `set()`."
        case ast.Call(func=ast.Name(id="range")) if used & IN_PLACE:
            return (
                f"{quote(value)} is a range, which cannot be changed, so it has no "
                f"`.{min(used & IN_PLACE)}`. `list(...)` makes a list of its numbers."
            )
    return ""
