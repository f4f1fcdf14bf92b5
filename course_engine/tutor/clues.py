"""What can be seen of a fault in the code and in one run of it, when no repair is found."""

import ast
from collections.abc import Iterable, Iterator

from course_engine.tutor.answer import Line, Program, SourceCell
from course_engine.tutor.replay import Replay
from course_engine.tutor.trees import (
    ancestors,
    is_docstring,
    names_in,
    own_nodes,
    parents_in,
    stored_in,
)
from course_engine.tutor.values import LISTS

_IN_PLACE = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}


def sources_of(crash: Line, program: Program, replay: Replay | None) -> list[Line]:
    """Return the lines that last set the variables on the line that crashed, latest first."""
    statement = _statements_at(crash, program)[-1]
    wanted = {node.id for node in own_nodes(statement) if isinstance(node, ast.Name)}
    function = _function_at(crash, program)
    found: list[Line] = []
    for step in reversed(replay.steps if replay else []):
        if step.line != crash and _function_at(step.line, program) is function:
            earlier = _statements_at(step.line, program)[-1]
            if given := wanted & stored_in(own_nodes(earlier)):
                wanted -= given
                found.append(step.line)
    return list(dict.fromkeys(found))


def endless_loop(stopped: Line, program: Program) -> list[Line]:
    """Return the `while` that was running, and then the lines that change what it tests."""
    loops = [each for each in _statements_at(stopped, program) if isinstance(each, ast.While)]
    if not loops:
        return []
    loop = loops[-1]
    tested = names_in(loop.test)
    whole = ast.walk(_function_at(stopped, program) or loop)
    later = [n for n in whole if isinstance(n, ast.stmt) and n.lineno > loop.lineno]
    changing = [n for n in later if tested & (stored_in(own_nodes(n)) | _altered_by(n))]
    inside = [each for each in changing if each.lineno <= (loop.end_lineno or 0)]
    return [Line(stopped.cell, each.lineno) for each in [loop, *(inside or changing)]]


def changes_to_arguments(program: Program) -> Iterator[Line]:
    """Yield where a list that is a parameter is changed in place."""
    for cell, function in _functions_in(program):
        given = {each.arg for each in function.args.args}
        statements = (each for each in ast.walk(function) if isinstance(each, ast.stmt))
        yield from (Line(cell, each.lineno) for each in statements if given & _altered_by(each))


def empty_functions(program: Program) -> Iterator[Line]:
    """Yield the `pass` or bare `return` that is all there is to a function."""
    for cell, function in _functions_in(program):
        match [each for each in function.body if not is_docstring(each)]:
            case [ast.Pass() | ast.Return(value=None) as only] if function.name != "__init__":
                yield Line(cell, only.lineno)


def working_lines(lines: Iterable[Line], program: Program) -> list[Line]:
    """Return the lines, but not those that only set a starting value or return a variable."""

    def works(line: Line) -> bool:
        match _statements_at(line, program)[-1]:
            case ast.Return(value=ast.Name()) | ast.FunctionDef() | ast.Import() | ast.ImportFrom():
                return False
            case ast.Assign(value=ast.Constant() | ast.List(elts=[])):
                return False
            case ast.Assign(value=ast.Name(id=name)) if name == LISTS.empty_name:
                return False
            case statement:
                return not is_docstring(statement)

    return list(filter(works, lines))


def _functions_in(program: Program) -> Iterator[tuple[SourceCell, ast.FunctionDef]]:
    for each in program:
        yield from ((each.cell, n) for n in ast.walk(each.tree) if isinstance(n, ast.FunctionDef))


def _altered_by(statement: ast.stmt) -> set[str]:
    """Return the variables whose lists a statement changes in place."""
    found = set()
    for node in own_nodes(statement):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)) if (
                method in _IN_PLACE
            ):
                found.add(name)
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store() | ast.Del()):
                found.add(name)
            case ast.AugAssign(target=ast.Name(id=name), value=ast.List()):
                found.add(name)
    return found


def lasting_state(program: Program) -> Iterator[Line]:
    """Yield where something is made that outlives a call: a shared container, or a global."""
    for each in program:
        containers: list[ast.expr | ast.stmt] = (
            [each.tree] if isinstance(each.tree, ast.Assign) else []
        )
        for node in ast.walk(each.tree):
            if isinstance(node, ast.Global):
                yield Line(each.cell, node.lineno)
            if isinstance(node, ast.arguments):
                containers += node.defaults
            if isinstance(node, ast.ClassDef):
                containers += [inner for inner in node.body if isinstance(inner, ast.Assign)]
        for made in containers:
            if _is_container(getattr(made, "value", made)):
                yield Line(each.cell, made.lineno)


def _is_container(node: object) -> bool:
    match node:
        case (
            ast.List()
            | ast.Dict()
            | ast.Set()
            | ast.Call(func=ast.Name(id="list" | "set" | "dict"))
        ):
            return True
    return False


def _statements_at(line: Line, program: Program) -> list[ast.stmt]:
    """Return the statements that hold a line, the outermost first."""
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
