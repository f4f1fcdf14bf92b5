"""Where to look in the failing run, once it is known what sort of thing went wrong."""

import ast
from collections.abc import Hashable, Iterator

from course_engine.tutor.answer import Line
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import (
    calls_of,
    changed_in_place,
    is_new_container,
    parameters,
    reads,
)
from course_engine.tutor.trees import is_docstring
from course_engine.tutor.values import LISTS, SUBJECT, is_dummy_node, is_settable


def lasting_state(run: FailingRun) -> Iterator[ast.AST]:
    """Yield what outlives a call: a container that is made only once, or a global."""
    for node in run.nodes:
        parent = run.parents.get(node)
        is_default = isinstance(parent, ast.arguments)
        is_made_once = is_default or (isinstance(parent, ast.Assign) and not run.function_of(node))
        if isinstance(node, ast.Global) or (is_made_once and is_new_container(node)):
            yield node


def changes_to_arguments(run: FailingRun) -> Iterator[ast.AST]:
    """Yield where a list that is a parameter is changed in place."""
    for function in run.functions.values():
        given = set(parameters(function)) - {"self"}
        changed = changed_in_place(function)
        yield from (each for each in changed if ast.unparse(each) in given and run.reached(each))


def moved_items(run: FailingRun) -> Iterator[ast.AST]:
    """Yield where a node that already exists is given another item."""
    for node in run.nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            held = [getattr(each, node.attr, None) for each in run.values(node.value)]
            if any(isinstance(value, each.item) for each in SUBJECT.nodes for value in held):
                yield node


def empty_functions(run: FailingRun) -> Iterator[ast.AST]:
    """Yield the `pass` or bare `return` that is all there is to a function which ran."""
    for function in run.functions.values():
        match [each for each in function.body if not is_docstring(each)]:
            case [ast.Pass() | ast.Return(value=None) as only] if function.name != "__init__":
                if run.reached(only):
                    yield only


def busiest(run: FailingRun) -> Iterator[ast.AST]:
    """Yield the call by which a function calls itself, or the loop, that ran most often."""
    turns: dict[ast.AST, int] = {}
    for node in run.nodes:
        function = run.function_of(node)
        if isinstance(node, ast.For | ast.While):
            turns[node] = run.visits[node.body[0]]
        elif function and isinstance(node, ast.Call) and node in calls_of(function.name, node):
            turns[node] = 2 * run.visits[next(run.around(node, ast.stmt))]
    if any(turns.values()):
        yield max(turns, key=turns.__getitem__)


def has_repeated_arguments(call: ast.Call, run: FailingRun) -> bool:
    """Whether the failing case made a call twice with equal values, of sorts that never change."""
    made = list(zip(*map(run.values, call.args), strict=False))
    are_fixed = all(not is_settable(v) and isinstance(v, Hashable) for each in made for v in each)
    return are_fixed and any(each in made[:at] for at, each in enumerate(made))


def fields_behind_dummies(run: FailingRun) -> Iterator[ast.Attribute]:
    """Yield each field whose chain is hung on a dummy node, and which is never assigned to."""
    fields = [each for each in run.nodes if isinstance(each, ast.Attribute)]
    assigned = {each.attr for each in fields if isinstance(each.ctx, ast.Store)}
    for field in fields:
        match run.parents[field]:
            case ast.Assign(targets=[ast.Attribute(value=dummy)]) | (ast.Call() as dummy):
                is_given = ast.unparse(field.value) in parameters(run.function_of(field))
                is_hung = is_given and any(map(is_dummy_node, run.values(dummy)))
                if is_hung and field.attr not in assigned:
                    yield field


def lost_repeats(run: FailingRun) -> Iterator[ast.AST]:
    """Yield where a set was made of items among which one came twice."""
    for node in run.nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("set", "frozenset"):
            for made, given in zip(run.values(node), run.operands(node), strict=True):
                is_list = len(given) == 1 and isinstance(given[0], (list, tuple, LISTS.pair))
                if is_list and len(made) < len(list(given[0])):
                    yield node
                    break


def indexes_from_the_end(run: FailingRun) -> Iterator[ast.AST]:
    """Yield each index that was worked out by subtracting, and came to less than 0."""
    for node in run.nodes:
        match node:
            case ast.Subscript(slice=ast.BinOp(op=ast.Sub()) as index) if run.values(node):
                if any(type(each) is int and each < 0 for each in run.values(index)):
                    yield node


def sets_a_field(line: Line, run: FailingRun) -> bool:
    """Whether a line assigns to a field, and not only to a name."""
    fields = [each for each in run.nodes if isinstance(each, ast.Attribute)]
    return any(run.lines[each] == line and isinstance(each.ctx, ast.Store) for each in fields)


def loops_with_no_turn(run: FailingRun) -> Iterator[ast.AST]:
    """Yield a loop that ends a function of the answer's own, and whose body never ran."""
    for function in run.functions.values():
        last = function.body[-1]
        is_reached = run.visits[last] and run.lines[last].cell in run.answer.cells
        if is_reached and isinstance(last, ast.For | ast.While) and not run.visits[last.body[0]]:
            yield last


def final_return(run: FailingRun) -> Iterator[ast.AST]:
    """Yield the `return` that ended the failing case, if it is in the answer's own cell."""
    match run.last:
        case ast.Return(value=ast.expr()) as last if run.lines[last].cell in run.answer.cells:
            yield last


def only_working(run: FailingRun) -> Iterator[ast.AST]:
    """Yield the `return` of the failing case, if it is a formula and little else ran."""
    match run.last:
        case ast.Return(value=value) as last if last.lineno == last.end_lineno:
            ran = [each for each in run.visits if not is_docstring(each)]
            most = 3 if isinstance(value, ast.Compare | ast.BinOp | ast.List) else 2
            if len(ran) <= most and not isinstance(value, ast.Name | ast.Constant | None):
                yield last


def unused_variables(run: FailingRun) -> Iterator[str]:
    """Yield the parameters, and the variables with a value of their own, that nothing reads."""
    for function in run.functions.values():
        assigned = [n.targets[0] for n in function.body if isinstance(n, ast.Assign)]
        names = parameters(function) + [n.id for n in assigned if isinstance(n, ast.Name)]
        is_shared = any(isinstance(n, ast.Global | ast.Nonlocal) for n in ast.walk(function))
        if run.reached(function.body[0]) and not is_shared:
            yield from (n for n in names if n != "self" and n[0] != "_" and not reads(function, n))
