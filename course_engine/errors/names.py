"""Explains a name that has no value."""

import ast
import difflib
import sys
from collections.abc import Iterable, Iterator

from course_engine.course import from_plugin
from course_engine.errors.crash import Crash
from course_engine.errors.notebooks import explain_missing
from course_engine.errors.other_languages import in_place_of_assertion, in_place_of_math
from course_engine.errors.students_code import Definition, parameters_of
from course_engine.support.syntax_trees import inside, names_in

_PYTHONS_WORDS = {
    "null": "None", "NULL": "None", "Null": "None", "nullptr": "None", "none": "None",
    "undefined": "None", "true": "True", "TRUE": "True", "false": "False", "FALSE": "False",
    "System": "print(...)", "console": "print(...)", "println": "print",
    "printf": "print", "String": "str", "Integer": "int", "ArrayList": "[]", "HashMap": "{}",
    "HashSet": "set()", "xrange": "range", "raw_input": "input", "Infinity": 'float("inf")',
}  # fmt: skip
_TOOLBOXES = {
    "math": "ceil floor inf log log2 pi sqrt",
    "collections": "Counter defaultdict deque namedtuple",
    "functools": "cache lru_cache reduce",
    "itertools": "combinations pairwise permutations",
    "copy": "deepcopy",
    "random": "randint shuffle",
    "dataclasses": "dataclass",
}
_MAKE_FUNCTIONS = {"attrgetter", "cmp_to_key", "itemgetter", "methodcaller", "partial"}
_MODULES = {*_TOOLBOXES, "bisect", "datetime", "heapq", "operator", "statistics", "sys", "time"}


def explain_name(crash: Crash) -> str:
    assert isinstance(crash.error, NameError)
    name = crash.subject.source
    code = crash.site.frame.f_code
    if name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
        return _not_yet_assigned(crash, name)
    return (
        _unquoted_question(crash, name)
        or _from_another_library(crash, name)
        or _from_another_language(crash, name)
        or _needs_self(crash, name)
        or _called_too_soon(crash, name)
        or explain_missing(crash.error)
        or _needs_import(crash, name)
        or _field_of_another(crash, name)
        or _misspelt(crash, name)
        or _in_another_function(crash, name)
        or _never_assigned(crash, name)
    )


def _not_yet_assigned(crash: Crash, name: str) -> str:
    site = crash.site
    bindings = site.bindings(name)
    own = next((each for each in bindings if each.statement in site.around()), None)
    above = [each for each in bindings if each.statement.lineno < getattr(site.node, "lineno", 0)]
    outer = [each for each in site.around(site.scope) if isinstance(each, Definition)][1:]
    if above and above[0] is not own:
        return (
            f"`{name}` has no value yet: {site.quote(above[0].statement)} was skipped in this "
            f"case. Give `{name}` a value on every path, or a first value before them."
        )
    if callable(site.frame.f_globals.get(name, site.frame.f_builtins.get(name))):
        return (
            f"This function assigns to `{name}`, so all through it that name is its own variable, "
            f"and hides the function `{name}`. Give the variable another name."
        )
    if bindings and any(name in _variables_of(each) for each in outer):
        return (
            f"Assigning to `{name}` makes it a new variable of this inner function, with no value "
            f"yet. To change the outer one, begin the inner function with `nonlocal {name}`."
        )
    if name in site.frame.f_globals:
        return (
            f"Assigning to `{name}` makes it this function's own variable, with no value yet. It "
            f"is not the `{name}` outside. Give it a first value inside the function, or pass it "
            "in."
        )
    return f"`{name}` is used before it has a value. Give it a first value higher up."


def _variables_of(scope: ast.AST) -> set[str]:
    names = (each for each in inside(scope) if isinstance(each, ast.Name))
    return {*parameters_of(scope), *(each.id for each in names if isinstance(each.ctx, ast.Store))}


def _listed(names: Iterable[str], joint: str = "and") -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} {joint} {last}" if most else last


def _unquoted_question(crash: Crash, name: str) -> str:
    match crash.site.parent(crash.subject.node):
        case ast.Call(func=function, args=[only]) if only is crash.subject.node:
            called = crash.operand(function)
            if getattr(called.value, "__qualname__", "") in ("Exercise.check", "Exercise.hint"):
                return f'Put the name of the question in quotes: `{called.source}("{name}")`.'
    return ""


def _from_another_library(crash: Crash, name: str) -> str:
    node = crash.subject.node
    parent = crash.site.parent(node)
    after_dot = parent.attr if isinstance(parent, ast.Attribute) else ""
    if name in ("Math", "math") and (words := in_place_of_math(crash, name, after_dot)):
        return words
    if name == "Math":
        return "Python has no `Math`. Write `import math`, and `help(math)` to see what it has."
    return in_place_of_assertion(crash, parent if after_dot else node)


def _from_another_language(crash: Crash, name: str) -> str:
    if name in ("nil", "Nil") and "NIL" not in crash.site.frame.f_globals:
        return f"Python has no `{name}`. Write `None`."
    if name in _PYTHONS_WORDS:
        return f"Python has no `{name}`. Write `{_PYTHONS_WORDS[name]}`."
    if name not in ("this", "self"):
        return ""
    scope = crash.site.scope
    parameters = parameters_of(scope)
    if name == "this" and "self" in parameters:
        return "Python has no `this`. A method's own object is its first parameter, `self`."
    if isinstance(crash.site.parent(scope), ast.ClassDef) and isinstance(scope, Definition):
        return (
            f"A method gets its own object only as its first parameter, `self`. Begin it with "
            f"`def {scope.name}({', '.join(['self', *parameters])})`, and use `self` inside it."
        )
    given = f" It works on what it is given: {_listed(parameters)}." if parameters else ""
    if name == "this":
        return f"Python has no `this`, and this code is not in a method.{given}"
    return f"There is a `self` only inside a method of a class, and this code is not in one.{given}"


def _needs_self(crash: Crash, name: str) -> str:
    owner = next((each for each in crash.site.around() if isinstance(each, ast.ClassDef)), None)
    if not owner or owner is crash.site.scope:
        return ""
    methods = [each for each in owner.body if isinstance(each, Definition)]
    fields = {
        each.attr
        for each in ast.walk(owner)
        if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
        if ast.unparse(each.value) == "self"
    }
    for field in name, f"_{name}":
        if field in {*fields, *_variables_of(owner), *(each.name for each in methods)}:
            return (
                "A method reaches its object's fields and methods through `self`: write "
                f"`self.{field}`."
            )
    for method in methods:
        if name in _variables_of(method):
            return (
                f"`{name}` is a variable of `{method.name}`, and is gone once that returns. Keep "
                f"it there with `self.{name} = ...`, and write `self.{name}` here."
            )
    return ""


def _called_too_soon(crash: Crash, name: str) -> str:
    """Return advice on `key=f(move)`, where `max` or the like was to supply each `move`."""
    site = crash.site
    call = site.parent(crash.subject.node)
    if not isinstance(call, ast.Call) or crash.subject.node not in call.args:
        return ""
    outer = site.parent(call)
    given = outer if isinstance(outer, ast.UnaryOp | ast.Tuple) else call
    function = ast.unparse(call.func)
    taker = _taker_of_function(crash, given)
    if taker is None or function.rpartition(".")[2] in _MAKE_FUNCTIONS:
        return ""
    # `move` is no slip for the `moves` that are gone through, but `bord` may be one for `board`.
    not_meant = set(site.frame.f_builtins).union(*map(names_in, [taker.func, *taker.args]))
    if not not_meant.issuperset(_meant(crash, name)):
        return ""
    is_bare = given is call and len(call.args) + len(call.keywords) == 1
    mended = function if is_bare else f"lambda {name}: {ast.unparse(given)}"
    return (
        f"The brackets in {site.quote(call)} call the function now, before there is any `{name}`. "
        f"{site.quote(taker.func)} needs a function, which it will call on each item. Give it "
        f"`{'' if given in taker.args else 'key='}{mended}`."
    )


def _taker_of_function(crash: Crash, argument: ast.expr) -> ast.Call | None:
    """Return the call that has `argument` in a place where it needs a function, if there is one."""
    for each in crash.site.around(argument):
        if isinstance(each, ast.Call):
            keys = [keyword.value for keyword in each.keywords if keyword.arg == "key"]
            firsts = each.args[:1] if ast.unparse(each.func) in ("map", "filter") else []
            if argument in (*keys, *firsts):
                return each
    return None


def _needs_import(crash: Crash, name: str) -> str:
    namespace = crash.site.frame.f_globals
    is_called = isinstance(crash.site.parent(crash.subject.node), ast.Call | ast.FunctionDef)
    if name in _MODULES and isinstance(crash.site.parent(crash.subject.node), ast.Attribute):
        return f"The module `{name}` has not been imported. Put `import {name}` above this code."
    for module, names in _TOOLBOXES.items():
        if name in names.split() and module in namespace:
            return f"`{name}` is in the module `{module}`. Write `{module}.{name}`."
        if name in names.split() and is_called:
            return (
                f"`{name}` has not been imported. Put `from {module} import {name}` above this "
                "code."
            )
    for module in from_plugin("errors", "TOOLBOXES", tuple[str, ...]()):
        offered = getattr(sys.modules.get(module), "__all__", [])
        if name in offered and sum(each in namespace for each in offered) > 1:
            return (
                f"`{name}` has not been imported. Put `from {module} import {name}` above this "
                "code."
            )
    return ""


def _field_of_another(crash: Crash, name: str) -> str:
    for holder, value in crash.site.frame.f_locals.items():
        is_librarys = not type(value).__module__.startswith(("builtins", "__main__", "numpy"))
        if is_librarys and crash.site.is_parameter(holder) and name in dir(value):
            return (
                f"There is no `{name}` on its own. It belongs to `{holder}`: write "
                f"`{holder}.{name}`."
            )
    return ""


def _misspelt(crash: Crash, name: str) -> str:
    if not (meant := _meant(crash, name)):
        return ""
    return (
        f"Nothing is called `{name}`. Did you mean {_listed(meant[:3], 'or')}? Spelling and "
        "capitals must match."
    )


def _meant(crash: Crash, name: str) -> list[str]:
    """Return the likeliest names. The notebook's own come before any of Python's as near."""
    frame = crash.site.frame
    outer = [name for scope in crash.site.around() for name in parameters_of(scope)]
    own = {*outer, *frame.f_locals, *frame.f_globals}
    near = _equally_near(name, [*own, *frame.f_builtins])
    near = [each for each in near if each in own] or near
    is_called = getattr(crash.site.parent(crash.subject.node), "func", None) is crash.subject.node
    return [each for each in near if is_called or not isinstance(frame.f_globals.get(each), type)]


def nearest(name: str, names: Iterable[str]) -> str:
    """Return the name that `name` may be a slip for, or ''."""
    return max(_equally_near(name, names), default="")


def _equally_near(name: str, names: Iterable[str]) -> list[str]:
    """Return the names that are most like `name`, if any is like enough."""

    def bare(each: str) -> str:
        return each.lower().replace("_", "")

    known = {bare(each): each for each in sorted(names) if not each.startswith("__")}
    found = difflib.get_close_matches(bare(name), known, 10, cutoff=0.8)
    likeness = {each: difflib.SequenceMatcher(None, each, bare(name)).ratio() for each in found}
    best = sorted(known[each] for each in found if likeness[each] == likeness[found[0]])
    return [each for each in best if each != name]


def _functions(crash: Crash) -> Iterator[Definition]:
    trees = dict.fromkeys(site.tree for site in crash.sites[-20:])
    return (each for tree in trees for each in ast.walk(tree) if isinstance(each, Definition))


def _in_another_function(crash: Crash, name: str) -> str:
    for function in _functions(crash):
        if name in _variables_of(function) and function not in crash.site.around():
            return (
                f"`{name}` is a variable of `{function.name}`, and cannot be seen outside it. If "
                "it is needed here, pass it in as an argument, or have that function return it."
            )
    return ""


def _never_assigned(crash: Crash, name: str) -> str:
    parent = crash.site.parent(crash.subject.node)
    if isinstance(parent, ast.Call) and parent.func is crash.subject.node:
        return (
            f"There is no function called `{name}` here. Check its spelling, or define it in this "
            "notebook and run that cell."
        )
    scope = crash.site.scope
    if not isinstance(scope, Definition | ast.Lambda):
        return (
            f"Nothing has been given the name `{name}`. Check its spelling, and run the cell that "
            f'assigns to it. If you meant text, put it in quotes: `"{name}"`.'
        )
    has = [each for each in crash.site.frame.f_locals if each.isidentifier()]
    only = f": at that point this function has only {_listed(has)}" if 0 < len(has) <= 6 else ""
    advice = "Use one of your own names, or assign to it first."
    if any(isinstance(each, ast.Call | ast.Return) for each in crash.site.around()):
        advice += (
            f" If it is to be supplied later, make it a parameter, as in `lambda {name}: ...`."
        )
    return f"Nothing gives `{name}` a value{only}. {advice}"
