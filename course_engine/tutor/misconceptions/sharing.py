"""One object that the student takes for several."""

import ast

from course_engine.errors.sorts import sort_of
from course_engine.support.syntax_trees import names_in, same
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import (
    changed_in_place,
    is_after,
    is_new_container,
    quote,
    results,
)
from course_engine.tutor.values import is_settable


def list_shared_by_class(node: ast.AST, run: FailingRun) -> str:
    owner = run.parents.get(node)
    match node:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value)
            | ast.AnnAssign(target=ast.Name(id=name), value=value)
        ) if isinstance(owner, ast.ClassDef) and is_new_container(value):
            field = f"self.{name}"
        case _:
            return ""
    starts = [each for each in owner.body if getattr(each, "name", "") == "__init__"]
    targets = [
        n
        for each in starts
        for n in ast.walk(each)
        if isinstance(getattr(n, "ctx", None), ast.Store)
    ]
    if field in map(ast.unparse, targets) or field not in map(ast.unparse, changed_in_place(owner)):
        return ""
    return (
        f"this runs once, when the class is made, so every `{owner.name}` shares this one "
        f"`{name}`. A change through one shows in them all. Give each its own, as `{field}` in "
        "`__init__`."
    )


def repeated_object(node: ast.AST, run: FailingRun) -> str:
    """`[[]] * n`, where the inner lists are then changed."""
    match node:
        case ast.BinOp(left=ast.List(elts=[ast.List() | ast.Call() as item]), op=ast.Mult()):
            made = [each for each in run.samples(item) if is_settable(each) or type(each) is list]
        case _:
            return ""
    function = run.function_of(node) or node
    owner = (
        run.parents.get(function, function)
        if isinstance(run.parents.get(function), ast.ClassDef)
        else function
    )
    if not made or not any(isinstance(each, ast.Subscript) for each in changed_in_place(owner)):
        return ""
    return (
        f"{quote(item)} is made once, and `*` puts that same object in every place, so a change to "
        "one is a change to all. Make a new one for each place, in a loop or a comprehension."
    )


def two_names_for_one_object(node: ast.AST, run: FailingRun) -> str:
    """`heads = tails = []` or `tails = heads`, where the list is then changed through both."""
    function = run.function_of(node)
    if not (function and isinstance(node, ast.Assign)):
        return ""
    seen = run.samples(node.value)
    is_list = bool(seen) and all(type(each) in (list, set, dict) for each in seen)
    is_new_object = isinstance(node.value, ast.Call) and any(map(is_settable, seen))
    if not (is_list or is_new_object):
        return ""
    later = [each for each in changed_in_place(function) if is_after(each, node)]
    if is_new_object:  # a dummy node and a pointer that starts at it are often set together
        later = [each for each in later if run.loops_of(each)]
    names = [
        each for each in [*node.targets, node.value] if isinstance(each, ast.Name | ast.Attribute)
    ]
    changed = [name for name in names if any(same(name, each) for each in later)]
    if is_new_object and len(changed) < 2:
        changed = [name for name in names if _is_returned_unmoved(name, function)]
    if len(changed) < 2:
        return ""
    return (
        f"`=` never copies, so {quote(changed[0])} and {quote(changed[1])} are two names for one "
        f"thing, {sort_of(seen[0])}. A change through either shows in both. Make one for each."
    )


def _is_returned_unmoved(name: ast.expr, function: ast.FunctionDef) -> bool:
    """Whether a variable is assigned only once, and is part of the function's result."""
    uses = [each for each in ast.walk(function) if isinstance(each, ast.Name) and same(each, name)]
    is_returned = any(ast.unparse(name) in names_in(each) for each in results(function))
    return is_returned and sum(isinstance(each.ctx, ast.Store) for each in uses) == 1
