"""Assignments that reach a different variable from the one that the student meant."""

import ast

from course_engine.support.syntax_trees import inside, names_in, same
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import calls_of, is_after, parameters, quote, reads
from course_engine.tutor.trees import stored_in
from course_engine.tutor.values import fields_of, is_settable


def field_without_self(node: ast.AST, run: FailingRun) -> str:
    """`top = ...` in a method, where the class's other methods use `self.top`."""
    name = _never_read_again(node, run)
    method = run.function_of(node)
    owner = run.parents.get(method) if method else None
    if not (name and method and isinstance(owner, ast.ClassDef)):
        return ""
    fields = {each.attr for each in ast.walk(owner) if isinstance(each, ast.Attribute)}
    field = next((each for each in (name, f"_{name}") if each in fields), "")
    is_used = any(reads(each, name) for each in owner.body if each is not method)
    if not (field or (is_used and method.name == "__init__")):
        return ""
    return (
        f"this makes a local variable, `{name}`, which is lost when `{method.name}` returns. To "
        f"last, and be seen by the other methods, it has to be a field: `self.{field or name}`."
    )


def field_without_owner(node: ast.AST, run: FailingRun) -> str:
    """`tail = ...`, where a parameter has a field called `tail`, or `head` was read from one."""
    name = _never_read_again(node, run)
    function = run.function_of(node)
    for given in parameters(function) if name and function else ():
        owners = [v for each in reads(function or node, given) for v in run.samples(each)]
        if any(is_settable(each) and name in fields_of(each) for each in owners):
            return (
                f"this sets a local variable called `{name}`, which is lost when the function "
                f"returns. It does not change the field `{given}.{name}`."
            )
    return ""


def only_name_changes(node: ast.AST, run: FailingRun) -> str:
    """`node = node.next.next`, or `item = ...` in a loop over items, that nothing reads again."""
    name = _never_read_again(node, run)
    function = run.function_of(node)
    if not (name and function and isinstance(node, ast.Assign)):
        return ""
    if isinstance(node.value, ast.Constant):
        return ""
    for loop in run.loops_of(node):
        if isinstance(loop, ast.For) and name in names_in(loop.target):
            return (
                f"this changes only what the name `{name}` stands for, and the next turn of the "
                f"loop forgets it. {quote(loop.iter)} stays as it was."
            )
    held = [value for each in reads(function, name) for value in run.samples(each)]
    has_result = any(isinstance(n, ast.Return) and n.value for n in inside(function))
    if not has_result and any(map(is_settable, held)):
        return (
            f"this only moves the name `{name}`, and nothing uses it afterwards. The data stays as "
            "it was: to change that, assign to a field, with a dot on the left of the `=`."
        )
    return ""


def _never_read_again(node: ast.AST, run: FailingRun) -> str:
    """Return the local variable that a statement assigns to, if its value can never be used."""
    function = run.function_of(node)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)) if (
            function
        ):
            pass
        case _:
            return ""
    if any(isinstance(each, ast.Global | ast.Nonlocal) for each in ast.walk(function)):
        return ""
    uses = reads(function, name)
    if any(run.function_of(each) is not function for each in uses):
        return ""
    _, later = run.neighbours(node)
    if later and isinstance(later[-1], ast.Return):  # so only these statements can follow it
        return "" if any(reads(each, name) for each in later) else name
    for loop in run.loops_of(node):
        if isinstance(loop, ast.For) and name in names_in(loop.target):
            return "" if any(is_after(each, node) for each in reads(loop, name)) else name
        if reads(loop, name) and not (later and isinstance(later[-1], ast.Break)):
            return ""
    return "" if any(is_after(each, node) for each in uses) else name


def hidden_variable(node: ast.AST, run: FailingRun) -> str:
    """A loop whose variable has the name of a parameter, or of a value that is still wanted."""
    function = run.function_of(node)
    if not (function and isinstance(node, ast.For)):
        return ""
    for name in sorted(stored_in(ast.walk(node.target)) - names_in(node.iter)):
        uses = reads(function, name)
        is_read_later = any(is_after(each, node) for each in uses)
        is_read_earlier = any(each.lineno < node.lineno for each in uses)
        was_set = any(
            name in stored_in(ast.walk(each.targets[0]))
            for each in run.neighbours(node)[0]
            if isinstance(each, ast.Assign)
        )
        is_outer = any(
            name in names_in(each.target)
            for each in run.loops_of(node)
            if isinstance(each, ast.For)
        )
        if (
            name in parameters(function)
            or (name != "_" and is_outer and is_read_later)
            or (was_set and is_read_later and not is_read_earlier)
        ):
            what = "parameter" if name in parameters(function) else "variable"
            return (
                f"the loop's variable has the same name as the {what} `{name}`, so the loop "
                f"overwrites it, and from here on the earlier `{name}` is gone. Give one of the "
                "two another name."
            )
    return ""


def parameter_overwritten(node: ast.AST, run: FailingRun) -> str:
    """A parameter that is given a new value before it has been used."""
    function = run.function_of(node)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) if function and node in function.body:
            is_used = any(not is_after(each, node) for each in reads(function, name))
            if name in parameters(function) and not is_used:
                return (
                    f"this replaces the parameter `{name}` before it has been used, so what the "
                    "caller passed in is ignored. Work with the value that you were given."
                )
    return ""


def branches_share_variable(node: ast.AST, run: FailingRun) -> str:
    """`for move in moves(game): game = played(game, move)`, in a search."""
    function = run.function_of(node)
    loop = next(iter(run.loops_of(node)), None)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as value) if (
            function and isinstance(loop, ast.For) and name in parameters(function)
        ):
            is_step = reads(value, name) and names_in(loop.target) & names_in(value)
            is_passed_on = any(reads(each, name) for each in calls_of(function.name, loop))
            is_put_back = sum(name in stored_in([each]) for each in ast.walk(loop)) > 1
            if is_step and is_passed_on and reads(loop.iter, name) and not is_put_back:
                return (
                    f"this overwrites `{name}`, so the loop's next turn starts from the result of "
                    f"this one. Every choice should start from the same `{name}`: give the new one "
                    "a name of its own."
                )
    return ""


def field_hides_method(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
            for owner in run.around(node, ast.ClassDef):
                methods = [each for each in owner.body if isinstance(each, ast.FunctionDef)]
                stores = [n for n in run.nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
                is_first = node is next(each for each in stores if same(each, node))
                if is_first and any(n.name == name and not n.decorator_list for n in methods):
                    return (
                        f"the field `self.{name}` has the name of the method `{name}`, and hides "
                        "it. Give the field another name, wherever you use it."
                    )
    return ""


def late_binding(node: ast.AST, run: FailingRun) -> str:
    """A lambda that is kept for later, and uses a loop's variable."""
    if not isinstance(node, ast.Lambda):
        return ""
    match run.parents[node]:
        case ast.ListComp(generators=generators):
            targets = [each.target for each in generators]
        case ast.Call(func=ast.Attribute(attr="append")):
            targets = [each.target for each in run.loops_of(node) if isinstance(each, ast.For)]
        case _:
            return ""
    own = {each.arg for each in node.args.args}
    for name in sorted(set().union(*map(names_in, targets)) & names_in(node.body) - own):
        return (
            f"this function looks `{name}` up when it is called, and by then the loop is over. So "
            f"every copy sees the last `{name}`. Make each one in a call of a helper function."
        )
    return ""
