"""Explains a loop or a recursion that did not end."""

import ast
from collections.abc import Iterator
from itertools import combinations

from course_engine.errors.crash import Crash
from course_engine.errors.operands import is_inert, operand, shown
from course_engine.errors.origins import joined
from course_engine.errors.sites import Site
from course_engine.errors.students_code import Definition, parameters_of
from course_engine.support.syntax_trees import inside, names_in, same

_CALLS_COMPARED = 12


def explain_recursion(crash: Crash) -> str:
    calls = [site for site in crash.sites[-60:-1] if isinstance(site.scope, Definition)]
    if not calls or len(crash.sites) < 100:
        return ""
    last = calls[-1]
    assert isinstance(last.scope, Definition)
    name = last.scope.name
    calls = [site for site in calls if site.frame.f_code is last.frame.f_code][-_CALLS_COMPARED:]
    call = last.quote(last.node)
    given = [
        [site.frame.f_locals.get(each) for each in parameters_of(last.scope)] for site in calls
    ]
    if len(given) < 3:
        return ""
    branches = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.While, ast.comprehension, ast.Match)
    if _are_alike(given[-1], given[-2]) and _are_alike(given[-2], given[-3]):
        return (
            f"`{name}` calls itself for ever: {call} gives it the very values that it already has. "
            "Each call must be on something smaller, or nearer to the case that ends it."
        )
    if not any(isinstance(each, branches) for each in inside(last.scope)):
        return (
            f"`{name}` always calls itself again, so it never ends. Begin it with an `if` for the "
            "smallest case, which returns without another call."
        )
    if any(_are_alike(one, other) for one, other in combinations(given, 2)):
        return (
            f"`{name}` goes round in a circle: {call} leads back to values that an earlier call "
            "had. Keep a set of those that you have met, shared by all the calls, and skip them."
        )
    return (
        f"`{name}` went on calling itself, in {call}, until Python stopped it. Check that each "
        "call comes nearer to the case that ends it, and that the test for that case cannot be "
        "missed."
    )


def _are_alike(one: list[object], other: list[object]) -> bool:
    return all(
        a is b or (is_inert([a, b]) and type(a) is type(b) and (a == b) is True)
        for a, b in zip(one, other, strict=True)
    )


def explain_stuck_loop(crash: Crash) -> str:
    """Return why a `while` loop cannot end, if its code shows it."""
    for site, loop in _while_loops(crash):
        if words := _never_changes(site, loop) or _never_marked(site, loop):
            return f"The loop {site.quote(loop)} never ends. {words}"
    for site in crash.sites[-5:]:
        for growing in filter(_adds_to_its_own_list, site.loops):
            return (
                f"The loop {site.quote(growing)} adds to the very list that it is going through, "
                "so it may never reach the end. Check what stops the adding."
            )
    return ""


def _adds_to_its_own_list(loop: ast.For | ast.While) -> bool:
    dots = (each for each in ast.walk(loop) if isinstance(each, ast.Attribute))
    lists = [each.value for each in dots if each.attr in ("append", "insert", "extend")]
    return isinstance(loop, ast.For) and any(same(each, loop.iter) for each in lists)


def about_last_loop(crash: Crash) -> str:
    """Return what to ask of the `while` loop that was running, if there was one."""
    for site, loop in list(_while_loops(crash))[-1:]:
        if isinstance(loop.test, ast.Constant):
            return (
                f"It was still in the loop {site.quote(loop)}. Only a `return` or a `break` ends "
                "that: why is none reached in this case?"
            )
        if _is_search(loop):
            return (
                f"It was still in the loop {site.quote(loop)}, which adds work as well as taking "
                "it. Such a search ends only if it skips whatever it has met before: keep one "
                "set of those, made before the loop, and add to it each time."
            )
        values = {name: operand(site, ast.Name(name, ast.Load())) for name in names_in(loop.test)}
        facts = [f"`{n}` was {shown(v.value)}" for n, v in sorted(values.items()) if v.shown]
        return joined(
            "It was still in the loop "
            f"{site.quote(loop)}{', and ' * bool(facts)}{' and '.join(facts)}.",
            "Each time round must bring that condition nearer to being false. Print its values in "
            "the loop, on a small case, to see whether they repeat or run past the end.",
        )
    return ""


def _while_loops(crash: Crash) -> Iterator[tuple[Site, ast.While]]:
    """Yield the `while` loops that were running, innermost first."""
    for site in reversed(crash.sites[-5:]):
        yield from ((site, loop) for loop in site.loops if isinstance(loop, ast.While))


def _never_changes(site: Site, loop: ast.While) -> str:
    names = sorted(name for name in names_in(loop.test) if name in site.frame.f_locals)
    in_body = [each for statement in loop.body for each in ast.walk(statement)]
    changes = [each for each in in_body if _may_change(site, each, loop.test, names)]
    if not names or any(map(_is_effect, ast.walk(loop.test))):
        return ""
    moving = [name for name in names if site.bindings(name)] or names
    which = " or ".join(f"`{name}`" for name in moving)
    if not changes:
        for each in in_body:
            if isinstance(each, ast.Expr) and not isinstance(each.value, ast.Call):
                return (
                    f"{site.quote(each)} works a value out, but stores it nowhere. Assign it to "
                    f"{which}, with one `=`."
                )
        return f"Nothing inside it changes {which}. Move that on, inside the loop, each time round."
    for choice in (each for each in loop.body if isinstance(each, ast.If)):
        tests = _tests_with_no_else(choice)
        others = [
            each
            for statement in loop.body
            if statement is not choice
            for each in ast.walk(statement)
        ]
        others += [each for test in tests for each in ast.walk(test)]
        asked = sorted({name for test in tests for name in names_in(test)} & {*site.frame.f_locals})
        is_settled = not any(
            _may_change(site, each, test, asked) for each in others for test in tests
        )
        if tests and is_settled and not any(each in changes for each in others):
            return (
                f"{which} changes only when {' or '.join(map(site.quote, tests))} is true. "
                f"Otherwise the loop goes round with the same values: move on in that case too."
            )
    return ""


def _tests_with_no_else(choice: ast.If) -> list[ast.expr]:
    """Return the tests of an `if` and its `elif`s, or nothing if it has an `else`."""
    match choice.orelse:
        case []:
            return [choice.test]
        case [ast.If() as following] if rest := _tests_with_no_else(following):
            return [choice.test, *rest]
    return []


def _never_marked(site: Site, loop: ast.While) -> str:
    """Return advice if a search asks whether something is in a set to which it never adds."""
    for each in ast.walk(loop):
        match each:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Name(id=name)]):
                seen = site.frame.f_locals.get(name)
                uses = [e for e in ast.walk(loop) if isinstance(e, ast.Name) and e.id == name]
                is_only_asked = all(isinstance(site.parent(e), ast.Compare) for e in uses)
                if type(seen) in (set, list, dict) and is_only_asked and _is_search(loop):
                    return (
                        f"It asks {site.quote(each)}, but never adds to `{name}`, so it comes back "
                        f"to the same things for ever. Add each one to `{name}` as you meet it."
                    )
    return ""


def _is_search(loop: ast.While) -> bool:
    """Whether the loop takes from the collection in its condition, and adds to it too."""
    dots = (each for each in ast.walk(loop) if isinstance(each, ast.Attribute))
    used = {each.attr for each in dots if names_in(each.value) & names_in(loop.test)}
    return bool(used & {"pop", "popleft"} and used & {"append", "extend", "add"})


def _is_effect(node: ast.AST) -> bool:
    """Whether a part of a condition could give something else with the same variables."""
    is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return is_call or isinstance(node, ast.NamedExpr)


def _may_change(site: Site, node: ast.AST, test: ast.expr, names: list[str]) -> bool:
    """Whether `node`, inside a loop, could change the value of its `test`."""
    fields = {each.attr for each in ast.walk(test) if isinstance(each, ast.Attribute)}
    changeable = {
        name for name in names if _changes_in_place(site.frame.f_locals[name], bool(fields))
    }
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()):
            return node.id in names
        case ast.Attribute(ctx=ast.Store()):
            return node.attr in fields
        case ast.Subscript(ctx=ast.Store() | ast.Del()):
            return bool(changeable)
        case ast.Call(func=ast.Name(id="print" | "len")):
            return False
        case ast.Call():
            return bool(changeable & names_in(node))
    return False


def _changes_in_place(value: object, by_field: bool) -> bool:
    """Whether a call could change what a condition sees of `value`."""
    kind = type(value)
    return by_field or kind.__hash__ is None or hasattr(kind, "__len__") or not is_inert(value)
