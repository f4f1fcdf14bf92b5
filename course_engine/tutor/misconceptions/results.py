"""Values that are worked out, and then go nowhere."""

import ast
import inspect
from typing import Any

from course_engine.errors.sorts import sort_of
from course_engine.support.syntax_trees import inside, names_in
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import (
    IN_PLACE,
    calls_of,
    changed_in_place,
    is_new_container,
    is_test,
    last_statement,
    quote,
    reads,
    results,
)
from course_engine.tutor.values import SUBJECT, is_from_library, is_settable, type_family

_MAKE_SOMETHING_NEW = {"sorted", "reversed", "list", "tuple", "set", "abs", "max", "min", "replace"}
_COPYING_METHODS = {"copy", "union", "difference", "intersection"}
_AS_A_COPY = {"sort": "sorted", "reverse": "reversed"}
_GIVING_NONE = IN_PLACE - {"pop", "popleft", "setdefault"}


def result_thrown_away(node: ast.AST, run: FailingRun) -> str:
    """A call on a line by itself, of a function that changes nothing."""
    match node:
        case ast.Expr(value=ast.Call(func=called) as call) if not _is_only_tried(node, run):
            made = [each for each in run.samples(call) if each is not None]
        case _:
            return ""
    is_tool = getattr(run.library_value(called), "__module__", "") in SUBJECT.tool_modules
    if not (is_tool or (made and _changes_nothing(call, run))):
        return ""
    return (
        f"{quote(called)} changes nothing that it is given. It returns "
        f"{sort_of(made[0]) if made else 'a new value'}, and this line throws that away. Keep the "
        "result with `=`, or return it."
    )


def builds_on_old_value(node: ast.AST, run: FailingRun) -> str:
    """`put(board, ...)`, just after `lifted = lift(board, ...)`, where nothing uses `lifted`."""
    function = run.function_of(node)
    match run.neighbours(node)[0][-1:]:
        case [
            ast.Assign(
                targets=[ast.Name(id=new)], value=ast.Call(args=[ast.Name() as old, *_]) as call
            )
        ] if function and isinstance(node, ast.Assign | ast.Return) and not reads(function, new):
            made = {type_family(each) for each in run.samples(call)}
        case _:
            return ""
    is_new_version = made and made == {type_family(each) for each in run.samples(old)}
    if not (is_new_version and reads(node, old.id) and all(map(_is_unchanging, run.samples(old)))):
        return ""
    return (
        f"this starts from `{old.id}`, which the line above did not change. That line made a new "
        f"one, `{new}`, and nothing uses it. Each step must be given what the step before returned."
    )


def _is_only_tried(node: ast.Expr, run: FailingRun) -> bool:
    """Whether the call may be there to see if it raises, or if it spoils its arguments."""
    _, later = run.neighbours(node)
    is_tested = bool(later) and isinstance(later[0], ast.Assert) and not run.loops_of(node)
    return is_tested or any(run.around(node, ast.Try, ast.With))


def _changes_nothing(call: ast.Call, run: FailingRun) -> bool:
    if isinstance(call.func, ast.Attribute):
        owners = run.samples(call.func.value)
        are_fixed = all(_is_unchanging(each) for each in owners)
        return bool(owners) and (are_fixed or call.func.attr in _COPYING_METHODS)
    name = ast.unparse(call.func)
    if own := run.functions.get(name):
        return own not in run.around(call, ast.FunctionDef) and not _has_effects(own, run)
    if name in _MAKE_SOMETHING_NEW or name in run.answer.lent:
        return True
    given = [value for each in call.args for value in run.samples(each)]
    return any(map(is_from_library, given)) and all(map(_is_unchanging, given))


def _is_unchanging(value: Any) -> bool:
    is_ours = is_from_library(value) and not is_settable(value) and not callable(value)
    return is_ours or isinstance(value, int | str | tuple | frozenset)


def _has_effects(function: ast.FunctionDef, run: FailingRun, printing: bool = True) -> bool:
    """Whether a function may do anything but return a result. `printing` counts as doing."""
    assignments = [each for each in ast.walk(function) if isinstance(each, ast.Assign)]
    own = {ast.unparse(each.targets[0]) for each in assignments if is_new_container(each.value)}
    if any(ast.unparse(each) not in own for each in changed_in_place(function)):
        return True
    for node in ast.walk(function):
        match node:
            case (
                ast.Assert()
                | ast.Raise()
                | ast.Global()
                | ast.Nonlocal()
                | ast.AugAssign(target=ast.Attribute() | ast.Subscript())
            ):
                return True
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"))) if not printing:
                pass
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))) if (
                name in own
            ):
                pass
            case ast.Expr(value=ast.Call()):
                return True
            case ast.Call(func=ast.Name(id=name)) if (
                name in run.functions and name != function.name
            ):
                if any(changed_in_place(run.functions[name])):
                    return True
    return False


def recursive_result_thrown_away(node: ast.AST, run: FailingRun) -> str:
    function = run.function_of(node)
    if not (
        function and isinstance(node, ast.Expr) and node.value in calls_of(function.name, node)
    ):
        return ""
    returned = results(function)
    shared = {ast.unparse(each) for each in changed_in_place(function)}
    if not returned or any(names_in(each) & shared for each in returned):
        return ""  # it works by changing something
    if any(isinstance(each, ast.Nonlocal | ast.Global) for each in inside(function)):
        return ""
    return (
        f"this calls `{function.name}` again, and throws away what that call returns. A `return` "
        "goes back only one level, so each call has to use the result or return it in its turn."
    )


def statement_does_nothing(node: ast.AST, run: FailingRun) -> str:
    """`a == b`, `n + 1` or `node.next`, on a line by itself."""
    if not (isinstance(node, ast.Expr) and run.function_of(node)):
        return ""
    in_test = any(map(is_test, run.around(node, ast.FunctionDef)))
    match node.value:
        case ast.Compare() if in_test or not isinstance(node.value.ops[0], ast.Eq):
            use = "Only an `assert` makes a test fail." if in_test else "Use it, or return it."
            return f"this works out whether {quote(node.value)}, and does nothing with that. {use}"
        case ast.Compare(left=ast.Name() | ast.Attribute() | ast.Subscript() as left):
            return f"`==` only compares, so this line leaves {quote(left)} as it was. `=` assigns."
        case ast.Compare() | ast.BinOp() | ast.UnaryOp() | ast.Subscript() | ast.Attribute():
            return (
                f"this works out {quote(node.value)}, and changes nothing. To keep a value, assign "
                "it with `=` or return it."
            )
    return ""


def plus_on_wrong_side(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.Assign(targets=[target], value=ast.UnaryOp(op=ast.UAdd(), operand=amount)):
            return f"`=+` sets {quote(target)} to plus {quote(amount)}. To add to it, write `+=`."
    return ""


def error_not_raised(node: ast.AST, run: FailingRun) -> str:
    match node:
        case (
            ast.Return(value=ast.Call(func=made) | made)
            | ast.Expr(value=ast.Call(func=made) | made)
        ):
            if isinstance(made, ast.Name) and made.id.endswith(("Error", "Exception")):
                does = "hands it back as a result" if isinstance(node, ast.Return) else "drops it"
                return f"this makes a `{made.id}` and {does}. To signal an error, `raise` it."
    return ""


def none_from_method(node: ast.AST, run: FailingRun) -> str:
    """`items = items.append(x)`."""
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _GIVING_NONE:
            is_builtin = any(type(each) in (list, set, dict) for each in run.samples(owner))
            if is_builtin and isinstance(
                run.parents[node], ast.Assign | ast.Return | ast.Call | ast.For
            ):
                way = f"Call it on a line of its own, and then use {quote(owner)}."
                if method in _AS_A_COPY:
                    way = f"`{_AS_A_COPY[method]}(...)` gives the items, and changes nothing."
                return f"`.{method}` changes {quote(owner)} where it is, and returns None. {way}"
    return ""


def none_from_library(node: ast.AST, run: FailingRun) -> str:
    """`columns = trick.deal()`, where the library's method is declared to return None."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=called)):
            function = run.function_of(node) or node
        case _:
            return ""
    hints = [getattr(each, "__annotations__", {}) for each in run.samples(called)]
    if not (hints and hints[0].get("return", "") in (None, "None") and reads(function, name)):
        return ""
    return (
        f"{quote(called)} does its work and returns nothing, so `{name}` is None. Call it on a "
        "line of its own, and then ask for what you need."
    )


def nothing_returned(node: ast.AST, run: FailingRun) -> str:
    """The last line of a function that returns nothing and changes nothing."""
    function = run.function_of(node)
    if not function or node is not last_statement(function) or results(function):
        return ""
    if any(map(is_test, run.around(node, ast.FunctionDef))) or function.name == "__init__":
        return ""
    uses = [run.parents[each] for each in run.nodes if getattr(each, "id", "") == function.name]
    is_only_run = all(isinstance(run.parents.get(each), ast.Expr) for each in uses)
    if (is_only_run and function.name not in run.answer.names) or _has_effects(
        function, run, False
    ):
        return ""
    words = f"`{function.name}` ends here with no `return`, so whatever calls it gets None."
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return f"{words} `print` only shows a value on the screen. `return` hands it back."
        case ast.Pass() | ast.Return() | ast.Expr(value=ast.Constant()):
            return ""
    given = {each.arg for each in function.args.args}
    objects = [v for n in inside(function) if getattr(n, "id", "") in given for v in run.samples(n)]
    if any(is_settable(each) or inspect.ismethod(each) for each in objects):
        return (
            f"`{function.name}` ends here, and has neither changed nor returned anything. Giving "
            "one of its own variables a new value changes nothing outside it. Does the question "
            "ask you to `return` a result, or to change the fields of what you were given?"
        )
    return f"{words} Return the result that it has worked out."


def verdict_not_asserted(node: ast.AST, run: FailingRun) -> str:
    """A test that prints or returns its verdict, where nothing asserts or raises."""
    if not any(map(is_test, run.around(node, ast.FunctionDef))):
        return ""
    if any(isinstance(each, ast.Assert | ast.Raise) for each in run.nodes):
        return ""
    match node:
        case ast.Return(value=ast.Compare() | ast.BoolOp() | ast.Constant(value=False)):
            does = "Returning False"
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            does = "Printing"
        case _:
            return ""
    return (
        f"{does.lower()} does not make a test fail. A test fails only by raising, as `assert` does."
    )


def function_never_used(node: ast.AST, run: FailingRun) -> str:
    """An inner function, with assertions in it, that nothing calls."""
    if not (isinstance(node, ast.FunctionDef) and is_test(run.function_of(node))):
        return ""
    is_named = any(isinstance(each, ast.Name) and each.id == node.name for each in run.nodes)
    if is_named or not any(isinstance(each, ast.Assert) for each in inside(node)):
        return ""
    return f"`def` only defines `{node.name}`. Nothing calls it, so its assertions never run."
