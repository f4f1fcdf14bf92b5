"""Says where a value of the wrong sort came from, and above all, where a None did."""

import ast
import builtins
import inspect

from course_engine.errors.crash import Crash
from course_engine.errors.operands import Operand, gives_nothing
from course_engine.errors.students_code import definition_of, may_run_out, returns_a_value
from course_engine.support.syntax_trees import inside, same

_MOST_FIELDS = 10


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def origin_of(crash: Crash, value: Operand) -> str:
    """Return a sentence on the one statement or call that gave a name its value, or ''."""
    if not isinstance(value.node, ast.Name):
        return ""
    site = crash.site
    bindings = site.earlier_bindings(value.node.id)
    if not site.is_parameter(value.node.id):
        is_elsewhere = len(bindings) == 1 and crash.node is not bindings[0].statement
        return f"{value} comes from {site.quote(bindings[0].statement)}." if is_elsewhere else ""
    call = own_call(crash)
    return f"{value} comes from the call {call}." if call and not bindings else ""


def own_call(crash: Crash) -> str:
    """Return the student's own call of the function that failed, or '' if it was not theirs."""
    name = getattr(crash.site.scope, "name", None)
    for caller in reversed(crash.sites[-3:-1]):
        match caller.node:
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if called == name:
                return caller.quote(caller.node)
    return ""


def none_from_call(crash: Crash, value: Operand) -> str:
    """Return why a call gave None for `value`, if the code of what was called shows it."""
    if value.is_known and value.value is not None:
        return ""
    sources: list[ast.expr | None] = [value.node]
    if isinstance(value.node, ast.Name):
        sources = [each.value for each in crash.site.earlier_bindings(value.node.id)]
    elif isinstance(value.node, ast.Attribute):
        sources = [
            each.value
            for each in ast.walk(crash.site.tree)
            if isinstance(each, ast.Assign) and same(each.targets[0], value.node)
        ]
    calls = [each for each in sources if isinstance(each, ast.Call)]
    for call in calls:
        if gives_nothing(crash.site, call):
            return _gives_nothing(crash, call)
    if len(calls) != 1 or len(sources) != 1:
        return ""
    definition = definition_of(crash.operand(calls[0].func).value)
    if definition and may_run_out(definition.body):
        return (
            f"`{definition.name}` can reach its end with no `return`, and then it gives None. "
            "Make every path through it return a value."
        )
    return ""


def _gives_nothing(crash: Crash, call: ast.Call) -> str:
    function = crash.operand(call.func)
    definition = definition_of(function.value)
    if definition and not returns_a_value(definition):
        prints = any(ast.unparse(each) == "print" for each in inside(definition))
        return joined(
            f"`{definition.name}` never returns a value, so a call of it gives None.",
            "Printing is not returning." if prints else "",
            "Make it `return` its result.",
        )
    if function.value is print:
        return "`print` only shows a value, and gives None. Use the value itself."
    is_assigned = isinstance(crash.site.parent(call), ast.Assign | ast.AnnAssign | ast.AugAssign)
    alone = "on a line of its own" + (", with no `=`" if is_assigned else "")
    if not isinstance(call.func, ast.Attribute):
        return f"{crash.site.quote(call)} returns nothing. Put it {alone}."
    owner = crash.site.quote(call.func.value)
    fact = f"{crash.site.quote(call)} changes {owner} in place, and gives None."
    copy = _copying_form(crash, call, call.func)
    if not copy:
        return f"{fact} Put that call {alone}, and then use {owner}."
    return joined(
        fact,
        f"Write `{copy}`, which leaves {owner} as it is.",
        f"Only if {owner} itself should change, put your call {alone}." if is_assigned else "",
    )


def _copying_form(crash: Crash, call: ast.Call, method: ast.Attribute) -> str:
    """Return the code that gives the result of a Python list's `sort` or `reverse`, or ''."""
    owner = crash.operand(method.value)
    if owner.is_known and not isinstance(owner.value, list | None):  # None after `a = a.sort()`
        return ""
    if method.attr == "sort":
        return f"sorted({', '.join([owner.source, *map(ast.unparse, call.keywords)])})"
    if method.attr != "reverse":
        return ""
    is_looped_over = isinstance(crash.site.parent(call), ast.For | ast.comprehension)
    return f"reversed({owner.source})" if is_looped_over else f"list(reversed({owner.source}))"


def misplaced_test(crash: Crash, value: Operand) -> str:
    """Return advice if the same condition tests `value` for None, but to no effect."""
    inner = list(crash.site.around())
    for condition in (each for each in inner if isinstance(each, ast.BoolOp)):
        failed = next(n for n, each in enumerate(condition.values) if each in inner)
        for place, test in enumerate(condition.values):
            if (is_present := tests_for_none(test, value.node)) is None:
                continue
            guard = crash.site.quote(test)
            if place > failed:
                return (
                    f"Your test {guard} comes too late: Python works from left to right, so put "
                    "it first."
                )
            word = "and" if is_present else "or"
            return f"Your test {guard} protects the rest only if they are joined by `{word}`."
    return ""


def tests_for_none(test: ast.expr, value: ast.expr) -> bool | None:
    """Return True if `test` holds when `value` is not None, False if when it is, or else None."""
    match test:
        case ast.Compare(left=left, ops=[op], comparators=[ast.Constant(value=None)]):
            return isinstance(op, ast.IsNot | ast.NotEq) if same(left, value) else None
        case ast.UnaryOp(op=ast.Not(), operand=inner) if same(inner, value):
            return False
    return True if same(test, value) else None


def about_none(crash: Crash, value: Operand, so: str) -> str:
    """Return the whole explanation of a None that was used. `so` says what could not be done."""
    if isinstance(value.node, ast.Constant):
        return f"`None` stands for no value, so {so}."
    why = none_from_call(crash, value) or misplaced_test(crash, value)
    test = f"`{value.source} is None`"
    otherwise = f"Test for {test} before you use it, and decide what should happen in that case."
    return joined(
        f"{value} is None there, so {so}.", why or joined(origin_of(crash, value), otherwise)
    )


def not_called(crash: Crash, value: Operand) -> str:
    """Return advice if `value` is a function that was named, where its result was needed."""
    is_named = isinstance(value.node, ast.Name | ast.Attribute) and value.is_exact
    if isinstance(value.node, ast.Lambda):  # so it is in the wrong place
        return ""
    if value.is_exact and not is_named and inspect.isfunction(value.value):
        names = (name for name, each in crash.site.frame.f_globals.items() if each is value.value)
        name = next(names, value.value.__name__)
        return (
            f"{value} is the function `{name}` itself, and not its result. Somewhere you wrote "
            f"`{name}` without calling it: add the round brackets, `{name}(...)`."
        )
    if not (is_named and (inspect.isroutine(value.value) or inspect.isclass(value.value))):
        return ""
    name = value.source
    if inspect.isclass(value.value) or value.value is getattr(builtins, name, None):
        return (
            f"{value} is {value.sort} there, and not a value of yours. Did you mean another name, "
            f"or to call it, as `{name}(...)`?"
        )
    try:
        dots = "..." if inspect.signature(value.value).parameters else ""
    except ValueError:
        dots = ""
    return (
        f"{value} is {value.sort}, and it has not been called. To get its result, call it with "
        f"round brackets: `{name}({dots})`."
    )


def fields_of(owner: Operand) -> str:
    """Return a sentence that lists what may follow its dot, unless it is Python's own, or large."""
    has = [each for each in dir(owner.value) if not each.startswith("_")]
    if isinstance(owner.value, tuple):
        has = [each for each in has if not hasattr(tuple, each)]
    if type(owner.value).__module__ == "builtins" or not 0 < len(has) <= _MOST_FIELDS:
        return ""
    return f"It has: {', '.join(f'`.{each}`' for each in has)}."


def wrong_sort(crash: Crash, value: Operand, so: str, advice: str = "") -> str:
    """Return the explanation of a value that is not of the sort that was needed."""
    if value.value is None:
        return about_none(crash, value, so)
    if value.value is ...:
        return f"{value} is still the blank `...`. Put your own value in its place."
    if value.is_known:
        fact = f"{value.fact}, so {so}."
        return not_called(crash, value) or joined(
            fact, origin_of(crash, value), advice or fields_of(value)
        )
    otherwise = (
        f"Print it, to see what it is in this case, and whether it is None. {advice}".strip()
    )
    if why := none_from_call(crash, value):
        return f"{value} may be None there, and then {so}. {why}"
    return f"{value} gives the wrong sort of value, so {so}. {otherwise}"
