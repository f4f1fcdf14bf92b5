"""Takes out of an answer whatever is there only to be printed, logged or asserted.

Forbidden calls and costs are judged on what is left, so this can decide a mark.
"""

import ast
from collections.abc import Collection, Iterator
from typing import Any

from course_engine.support.syntax_trees import names_in
from course_engine.tutor.answer import Answer, Namespace, compiled
from course_engine.tutor.trees import blocks_of, map_children

_PRINTERS = {"print", "display", "pprint", "ic", "debug", "info", "warning", "write"}


def without_debugging(answer: Answer) -> Namespace | None:
    """Return a fresh copy of the answer with no printing, or None if it has none."""
    printers = set(_PRINTERS)
    if not any(each.name.startswith("test_") for each in answer.program):  # which has to assert
        printers.add("assert")
    functions = [each.tree for each in answer.program if isinstance(each.tree, ast.FunctionDef)]
    for function in functions:  # helpers come before their callers
        if _prints(function, printers) and not _needed_in(function, printers):
            printers.add(function.name)
    if not any(_prints(each.tree, printers) for each in answer.program):
        return None
    # The grader compiles a student's code in its own way, and this copy can earn marks too.
    builtins = answer.notebook.get("__builtins__")
    graders_compile = builtins.get("<compile>") if isinstance(builtins, dict) else None
    codes = []
    for definition in answer.program:
        tree = _stripped(definition.tree, printers)
        if graders_compile:
            codes.append(graders_compile(tree, definition.cell.file))
        else:
            codes.append(compiled(definition, tree))
    return answer.fresh(codes, {})


def _stripped(node: Any, printers: Collection[str], needed: set[ast.stmt] | None = None) -> Any:
    if isinstance(node, ast.stmt) and needed is not None and node not in needed:
        return []
    if isinstance(node, ast.FunctionDef):
        needed = _needed_in(node, printers)
    if isinstance(node, ast.expr):
        return node
    return map_children(node, lambda child: _stripped(child, printers, needed))


def _prints(tree: ast.AST, printers: Collection[str]) -> bool:
    return any(_is_printing(node, printers) for node in ast.walk(tree))


def _is_printing(node: ast.AST, printers: Collection[str]) -> bool:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return name in printers
        case ast.Assert():
            return "assert" in printers
    return False


def _needed_in(function: ast.FunctionDef, printers: Collection[str]) -> set[ast.stmt]:
    """Return the statements that have an effect, and those that set a variable which these read."""
    statements = list(_statements(function))
    shared = {n for s in statements if isinstance(s, ast.Global | ast.Nonlocal) for n in s.names}
    own = {name for s in statements if _is_new_container(s) for name in _sets(s, set())} - shared
    needed: set[ast.stmt] = set()
    read = set(shared)
    for _ in statements:  # until a round adds nothing
        before = len(needed)
        for statement in statements:
            if isinstance(statement, ast.If | ast.For | ast.While):
                wanted = any(inner in needed for inner in _statements(statement))
            else:
                idle = _is_printing(statement, printers) or isinstance(statement, ast.Pass)
                wanted = not idle and not _sets(statement, own)
            if wanted or _sets(statement, own) & read:
                needed.add(statement)
                read |= _reads(statement)
        if len(needed) == before:
            break
    return needed


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    for block in [*blocks_of(node), *(each.body for each in _clauses(node))]:
        for statement in block:
            yield statement
            if not isinstance(statement, ast.FunctionDef):
                yield from _statements(statement)


def _clauses(node: ast.AST) -> list[Any]:
    return [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]


def _is_new_container(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and isinstance(statement.value, ast.List)


def _sets(statement: ast.stmt, containers: set[str]) -> set[str]:
    """Return the variables that a statement changes, if it changes nothing else."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
            return {name}
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.For(target=ast.Name(id=name)):
            return {name}
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append"))):
            return {name} & containers
    return set()


def _reads(statement: ast.stmt) -> set[str]:
    """Return the variables in a statement. Of a loop or an `if`, only its first line counts."""
    match statement:
        case ast.For(iter=heading) | ast.AsyncFor(iter=heading):
            return names_in(heading)
        case ast.If(test=heading) | ast.While(test=heading):
            return names_in(heading)
    return names_in(statement)
