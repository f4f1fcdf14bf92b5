"""Conditions and operators that Python does not read as English or mathematics would."""

import ast
import inspect

from course_engine.support.cell_code import COMMAND_RESULT
from course_engine.support.syntax_trees import same
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import parameters, quote
from course_engine.tutor.trees import stored_in
from course_engine.tutor.values import LISTS, SUBJECT, brief

_PLAIN = (int, str, *SUBJECT.atoms)
_ROUNDING = {"int", "round", "ceil", "floor", "sqrt"}


def or_of_values(node: ast.AST, run: FailingRun) -> str:
    """`a == 1 or 2`, and `a == (1 or 2)`."""
    match node:
        case ast.BoolOp(op=ast.Or(), values=[ast.Compare(ops=[ast.Eq() | ast.NotEq()]), *rest]):
            for each in rest:
                if _is_bare_value(each, run):
                    return (
                        "that condition is always true. `or` joins two whole conditions, so "
                        f"{quote(each)} is tested by itself, and anything but 0 or an empty value "
                        "counts as true. Write out the comparison on both sides of the `or`."
                    )
        case ast.Compare(left=left, comparators=[right]):
            for side in left, right:
                if isinstance(side, ast.BoolOp) and _is_bare_value(side.values[0], run):
                    return (
                        f"{quote(side)} is worked out first, and gives just one of its values. "
                        "Only that one is compared. Write out a whole comparison for each."
                    )
    return ""


def _is_bare_value(node: ast.expr, run: FailingRun) -> bool:
    """Whether an expression is a number or the like, which was always true, and no condition."""
    if isinstance(node, ast.BinOp | ast.UnaryOp) and not run.samples(node):  # it was not reached
        return isinstance(node.op, ast.Add | ast.Sub | ast.USub)
    seen = [*run.samples(node), *run.values(node)]
    is_remainder = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod)
    return bool(seen) and not is_remainder and all(type(v) in _PLAIN and v for v in seen)


def contradiction(node: ast.AST, run: FailingRun) -> str:
    """`a != 1 or a != 2`, and `a == 1 and a == 2`."""
    match node:
        case ast.BoolOp(
            op=op,
            values=[
                ast.Compare(left=a, ops=[one], comparators=[ast.Constant(value=x)]),
                ast.Compare(left=b, ops=[other], comparators=[ast.Constant(value=y)]),
            ],
        ) if same(a, b) and x != y and type(one) is type(other):
            if isinstance(op, ast.Or) and isinstance(one, ast.NotEq):
                return f"that condition is always true: {quote(a)} differs from one or the other."
            if isinstance(op, ast.And) and isinstance(one, ast.Eq):
                return f"that condition is never true: {quote(a)} cannot be both at once."
    return ""


def function_not_called(node: ast.AST, run: FailingRun) -> str:
    """`if game.is_won:`, `return game.is_won` or `trick.deal` on a line by itself."""
    seen = run.values(node) if isinstance(node, ast.Name | ast.Attribute) else []
    if not seen or not all(map(inspect.isroutine, seen)):
        return ""
    parent = run.parents[node]
    if isinstance(parent, ast.BoolOp) and isinstance(run.parents[parent], ast.Assign):
        return ""  # a default, as in `key = key or len`
    inner = run.functions.get(ast.unparse(node))
    if isinstance(parent, ast.Expr) and inner in run.neighbours(parent)[0] and parameters(inner):
        return ""  # it is to be returned
    is_tested = getattr(parent, "test", None) is node or isinstance(
        parent, ast.BoolOp | ast.UnaryOp
    )
    is_result = isinstance(parent, ast.Return) and inspect.ismethod(seen[0])
    is_method_as_data = inspect.ismethod(seen[0]) and seen[0].__code__.co_argcount == 1
    is_data = _is_kept_as_result(node, run) or (is_method_as_data and _is_used_as_data(node, run))
    if not (is_tested or is_result or is_data or isinstance(parent, ast.Expr)):
        return ""
    words = f"{quote(node)} is a function, and without brackets after it, it is never called."
    return f"{words} The function itself always counts as true." if is_tested else words


def _is_used_as_data(node: ast.AST, run: FailingRun) -> bool:
    """Whether it is indexed, looped over, or handed to a function that the answer was given."""
    match run.parents[node]:
        case ast.Subscript(value=used) | ast.For(iter=used):
            return used is node
        case ast.Call(func=ast.Name(id=name)):
            return name in ("len", "list", "set", *parameters(run.function_of(node)))
    return False


def _is_kept_as_result(node: ast.AST, run: FailingRun) -> bool:
    """Whether it is put in a list, by a function that never calls anything out of a list."""
    parent = run.parents[node]
    is_added = isinstance(parent, ast.Call) and ast.unparse(parent.func).endswith(".append")
    if not (
        isinstance(parent, ast.List) or (is_added and node is not getattr(parent, "func", None))
    ):
        return False
    function = run.function_of(node) or node
    variables = stored_in(ast.walk(function))
    called = [each.func for each in ast.walk(function) if isinstance(each, ast.Call)]
    is_taken_out = any(isinstance(n, ast.Subscript) or ast.unparse(n) in variables for n in called)
    is_listed_alone = isinstance(parent, ast.List) and not isinstance(
        run.parents[parent], ast.Assign
    )
    return not (is_taken_out or is_listed_alone)


def guard_comes_too_late(node: ast.AST, run: FailingRun) -> str:
    """`node.card != x and node is not None`."""
    if not isinstance(node, ast.BoolOp):
        return ""
    for at, later in enumerate(node.values):
        tested = _tested_for_emptiness(later)
        if tested is None or any(
            same(_tested_for_emptiness(n) or node, tested) for n in node.values[:at]
        ):
            continue
        for use in (n for each in node.values[:at] for n in ast.walk(each)):
            if isinstance(use, ast.Attribute | ast.Subscript) and same(use.value, tested):
                return (
                    f"Python tries the parts of a condition from left to right, so {quote(use)} "
                    f"runs before {quote(later)} can protect it. The protecting test goes first."
                )
    return ""


def _tested_for_emptiness(test: ast.expr) -> ast.expr | None:
    match test:
        case ast.Compare(left=left, comparators=[ast.Constant(value=None)]):
            return left
        case ast.Compare(
            left=ast.Call(func=ast.Name(id="len"), args=[items]),
            comparators=[ast.Constant(value=0)],
        ):
            return items
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _tested_for_emptiness(operand)
        case ast.Call(func=ast.Name(id=LISTS.is_empty_name), args=[items]):
            return items
    return test if isinstance(test, ast.Name) else None


def bitwise_binds_first(node: ast.AST, run: FailingRun) -> str:
    """`a == 1 | b == 2`."""
    match node:
        case ast.Compare(comparators=[ast.BinOp(op=ast.BitOr() | ast.BitAnd()) as middle, _, *_]):
            sign = "|" if isinstance(middle.op, ast.BitOr) else "&"
            return (
                f"`{sign}` is worked out before any comparison, so Python begins with "
                f"{quote(middle)}. Put brackets round each comparison."
            )
    return ""


def caret_for_power(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.BinOp(op=ast.BitXor(), right=ast.Constant(value=2 | 3 | 0.5)):
            return "in Python `^` works on the bits of two numbers. A power is written `**`."
    return ""


def division_gives_float(node: ast.AST, run: FailingRun) -> str:
    """`n / 2`, in a function that has only whole numbers and rounds nothing."""
    function = run.function_of(node)
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and function):
        return ""
    seen = run.operands(node)
    if not seen or any(type(each) is not int for both in seen for each in both):
        return ""
    for each in ast.walk(function):
        name = ast.unparse(each.func).rpartition(".")[2] if isinstance(each, ast.Call) else ""
        if name in _ROUNDING:
            return ""
    indexes = [each.slice for each in ast.walk(function) if isinstance(each, ast.Subscript)]
    returned = [n.value for n in ast.walk(function) if isinstance(n, ast.Return) and n.value]
    used = [part for each in [*indexes, *returned] for part in getattr(each, "elts", [each])]
    if not any(type(value) is float for each in used for value in run.values(each)):
        return ""
    return (
        f"`/` always gives a float: {quote(node)} was {brief(run.values(node)[0])}. "
        "To divide whole numbers and round down, use `//`."
    )


def type_of_quotient(node: ast.AST, run: FailingRun) -> str:
    """`type(m) == int` or `isinstance(m, int)`, as a test of whether a float is whole."""
    match node:
        case ast.Call(func=ast.Name(id="isinstance"), args=[tested, ast.Name(id="int")]):
            pass
        case ast.Compare(
            left=ast.Call(func=ast.Name(id="type"), args=[tested]), comparators=[ast.Name(id="int")]
        ):
            pass
        case _:
            return ""
    if {type(each) for each in run.samples(tested)} != {float}:
        return ""
    return (
        f"{quote(tested)} is a float even when it is whole: `4 / 2` is `2.0`. So its type is never "
        "`int`. To see if one number divides another, look at the remainder, with `%`."
    )


def shell_command_for_not(node: ast.AST, run: FailingRun) -> str:
    """`left = !left`, which is no error in a notebook."""
    line = run.lines[node]
    if not (isinstance(node, ast.Assign) and COMMAND_RESULT in line.cell.lines[line.number - 1]):
        return ""
    return (
        'Python does not use `!` for "not". In a notebook it runs the rest of the line as a '
        "command to your computer. Write `not`."
    )


def truth_in_quotes(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.Return(value=ast.Constant(value=str(text)) as value) if text.title() in (
            "True",
            "False",
        ):
            return f"{quote(value)} is text. The truth value is `{text.title()}`, with no quotes."
    return ""


def assert_of_tuple(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.Assert(test=ast.Tuple(elts=[_, *_])):
            return (
                "this `assert` can never fail. It is not a function, so the brackets make a tuple, "
                "and a tuple with anything in it counts as true. Take the outer brackets away."
            )
    return ""
