"""What can be seen of a fault in the code and in one run of it, when no repair is found."""

import ast
from collections.abc import Iterator
from typing import Any

from .program import Line, Program
from .replay import Replay
from .scope import own_nodes, stored_in
from .trees import ancestors, parents_in


def sources_of(crash: Line, program: Program, replay: Replay | None) -> list[Line]:
    """The lines that last gave a value to the variables on the line that crashed, latest first."""
    *_, statement = _statements_at(crash, program)
    wanted = {node.id for node in own_nodes(statement) if isinstance(node, ast.Name)}
    function = _function_at(crash, program)
    found: list[Line] = []
    for moment in reversed(replay.moments if replay else []):
        if moment.line != crash and _function_at(moment.line, program) is function:
            *_, earlier = _statements_at(moment.line, program)
            if given := wanted & stored_in(own_nodes(earlier)):
                wanted -= given
                found.append(moment.line)
    return list(dict.fromkeys(found))


def endless_loop(stopped: Line, program: Program) -> list[Line]:
    """The `while` that was running, and then the lines in it that change what it tests."""
    loops = [each for each in _statements_at(stopped, program) if isinstance(each, ast.While)]
    if not loops:
        return []
    tested = {node.id for node in ast.walk(loops[-1].test) if isinstance(node, ast.Name)}
    inside = (each for each in ast.walk(loops[-1]) if isinstance(each, ast.stmt))
    changing = [each for each in inside if tested & stored_in(own_nodes(each))]
    return [Line(stopped.cell, each.lineno) for each in [loops[-1], *changing]]


def lasting_state(program: Program) -> Iterator[Line]:
    """Where something is made that outlives a call: a default container, or a global variable."""
    for each in program:
        containers = [each.tree] if isinstance(each.tree, ast.Assign) else []
        for node in ast.walk(each.tree):
            if isinstance(node, ast.Global):
                yield Line(each.cell, node.lineno)
            if isinstance(node, ast.arguments):
                containers += node.defaults  # type: ignore[arg-type]
            if isinstance(node, ast.ClassDef):
                containers += [inner for inner in node.body if isinstance(inner, ast.Assign)]
        made = (node for node in containers if _is_container(getattr(node, "value", node)))
        yield from (Line(each.cell, node.lineno) for node in made)


def _is_container(node: Any) -> bool:
    named = getattr(getattr(node, "func", None), "id", "") in ("list", "set", "dict")
    return named or isinstance(node, ast.List | ast.Dict | ast.Set)


def _statements_at(line: Line, program: Program) -> list[ast.stmt]:
    """The statements that hold a line, the outermost first."""
    for each in program:
        nodes = [n for n in ast.walk(each.tree) if isinstance(n, ast.stmt)]
        holding = [n for n in nodes if n.lineno <= line.number <= (n.end_lineno or 0)]
        if each.cell is line.cell and holding:
            around = ancestors(holding[-1], parents_in(each.tree))
            return [node for node in around if isinstance(node, ast.stmt)][::-1]
    return [ast.Pass()]


def _function_at(line: Line, program: Program) -> ast.stmt | None:
    around = _statements_at(line, program)
    return next((each for each in reversed(around) if isinstance(each, ast.FunctionDef)), None)
