"""The slips in a call: its arguments, or the function that is called."""

import ast
import builtins
import difflib
import inspect
from contextlib import suppress
from typing import Any

from course_engine.tutor.edit import Priced, fewer, swaps
from course_engine.tutor.scope import Site
from course_engine.tutor.trees import Text, altered, written
from course_engine.tutor.values import SUBJECT

CONFUSED = [
    "min max", "any all sum", "floor ceil round int", "append extend add", "remove pop discard",
    "sorted reversed", "sort reverse", "list tuple set frozenset sorted", "keys values items",
    "index count", "pop popleft", "find index", *SUBJECT.confused_names,
]  # fmt: skip


def call_changes(site: Site, node: ast.Call) -> Priced:
    arguments = node.args
    name = site.unit.text(node.func).rpartition(".")[2]
    yield from ((2, altered(node, args=swapped)) for swapped in swaps(arguments))
    yield from ((3.5, altered(node, args=rest)) for rest in fewer(arguments))
    yield from ((3, altered(node, keywords=rest)) for rest in fewer(node.keywords))
    yield from ((2.5 if len(arguments) == 1 else 4, each) for each in arguments)
    if isinstance(node.func, ast.Attribute):
        yield from ((3.5, node.func), (4, node.func.value))
    if name in ("sort", "sorted", "max", "min"):
        for text in "reverse=True", "key=lambda x: x[1]", "key=len":
            extra = written(f"f({text})", node).keywords
            yield 3, altered(node, keywords=[*node.keywords, *extra])
    if name == "range" and len(arguments) == 1:
        yield 3, Text("range(1, _0)", (arguments[0],))
        yield 3, Text("range(1, _0 + 1)", (arguments[0],))
    if name == "range" and len(arguments) == 2:
        yield 3, Text("range(_0, _1, -1)", tuple(arguments))
        yield 3, Text("range(_0 - 1, _1 - 1)", tuple(arguments))
    match arguments:
        case [ast.Compare(left=left) as test]:
            yield 2, altered(test, left=altered(node, args=[left]))
    if name == "enumerate" and arguments:
        yield 3, Text("enumerate(_0, 1)", (arguments[0],))
    if len(arguments) == 1 and site.crashed:
        yield 3, Text("_0[_1]", (node.func, arguments[0]))
        yield 3, altered(node, args=[written("[_0]", node, arguments)])
    failed = site.crashed and not site.unit.samples(node)
    if failed or _has_room(site.unit.samples(node.func), len(arguments)):
        for term in [*site.terms, *site.constants()]:
            for at in range(0 if failed else len(arguments), len(arguments) + 1):
                more = [*arguments[:at], written(term.text, node), *arguments[at:]]
                yield 3 + term.price, altered(node, args=more)


def _has_room(functions: dict[type, Any], given: int) -> bool:
    """Whether a function of the course's or the student's has a parameter left to its default."""
    for function in functions.values():
        if getattr(function, "__module__", "builtins") not in ("builtins", None):
            with suppress(TypeError, ValueError):
                return len(inspect.signature(function).parameters) > given
    return False


def other_functions(site: Site, node: ast.expr) -> Priced:
    """Another function in place of the one that is called."""
    name = site.unit.text(node).rpartition(".")[2]
    tools = site.unit.tools
    others = {o: 2.0 for group in CONFUSED if name in group.split() for o in group.split()}
    if isinstance(node, ast.Attribute):
        owners = site.unit.samples(node.value).values()
        known = {each for owner in owners for each in dir(owner) if each[0] != "_"}
        others = {each: 4.0 for each in sorted(known) if len(known) <= 12} | others
        others |= dict.fromkeys(difflib.get_close_matches(name, sorted(known), 2), 3.0)
        others = {each: price for each, price in others.items() if each in known - {name}}
        yield from ((price, altered(node, attr=each)) for each, price in others.items())
        yield from [(2.5, Text(name))] if name in tools else ()
    elif isinstance(node, ast.Name):
        known = {*tools, *site.names, *(each for each in others if hasattr(builtins, each))}
        own = [n for n, f in tools.items() if getattr(f, "__module__", "") == "__main__"]
        others = dict.fromkeys(own, 3.0) | others
        others |= dict.fromkeys(difflib.get_close_matches(name, sorted(known), 3), 3.0)
        yield from ((price, Text(o)) for o, price in others.items() if o in known - {name})
        yield from [(2.5, Text(f"self.{name}"))] if "self" in site.names else ()
        yield from (
            (2.5, Text(f"math.{each}")) for each in others if hasattr(tools.get("math"), each)
        )
