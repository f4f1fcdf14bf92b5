"""The changes to a call: to its arguments, or to the function that is called."""

import ast
import builtins
import difflib
import inspect
from contextlib import suppress
from typing import Any

from course_engine.tutor.edits.edit import PricedChanges, with_two_swapped, without_each
from course_engine.tutor.edits.scope import EditSite, text_of
from course_engine.tutor.trees import Template, copy_with, fill_in
from course_engine.tutor.values import SUBJECT

_CONFUSED_IN_PYTHON = [
    "min max", "any all sum", "floor ceil round int", "append extend add", "remove pop discard",
    "sorted reversed", "sort reverse", "list tuple set frozenset sorted", "keys values items",
    "index count", "pop popleft", "find index",
]  # fmt: skip
# Groups of names, of which one is often written for another.
CONFUSED = [group.split() for group in [*_CONFUSED_IN_PYTHON, *SUBJECT.confused_names]]


def call_changes(site: EditSite, node: ast.Call) -> PricedChanges:
    """Yield the call with arguments swapped, dropped or added, or just a part of it."""
    arguments = node.args
    for swapped in with_two_swapped(arguments):
        yield 2, copy_with(node, args=swapped)
    for rest in without_each(arguments):
        yield 3.5, copy_with(node, args=rest)
    for rest in without_each(node.keywords):
        yield 3, copy_with(node, keywords=rest)
    for argument in arguments:
        yield 2.5 if len(arguments) == 1 else 4, argument
    if isinstance(node.func, ast.Attribute):
        yield 3.5, node.func
    yield from _common_mistakes(site, node)
    yield from _extra_arguments(site, node)


def _common_mistakes(site: EditSite, node: ast.Call) -> PricedChanges:
    """Mend a use of one of Python's own functions, or a bracket in the wrong place."""
    arguments = node.args
    name = _last_name(node.func)
    if name in ("sort", "sorted", "max", "min"):
        for text in "reverse=True", "key=lambda x: x[1]", "key=len":
            extra = fill_in(f"f({text})", node).keywords
            yield 3, copy_with(node, keywords=[*node.keywords, *extra])
    if name == "range" and len(arguments) == 1:
        yield 3, Template("range(1, _0)", (arguments[0],))
    match arguments:
        case [ast.Compare(left=left) as test]:  # len(items == 0)
            yield 2, copy_with(test, left=copy_with(node, args=[left]))
    if len(arguments) == 1 and site.crashed:
        yield 3, Template("_0[_1]", (node.func, arguments[0]))


def _extra_arguments(site: EditSite, node: ast.Call) -> PricedChanges:
    """Add an argument: anywhere if the call failed, or else last, in place of a default."""
    arguments = node.args
    if site.crashed and not site.scope.samples(node):
        first_place = 0
    elif _takes_more(site.scope.samples(node.func), len(arguments)):
        first_place = len(arguments)
    else:
        return
    for phrase in [*site.phrases, *site.constants()]:
        for at in range(first_place, len(arguments) + 1):
            more = [*arguments[:at], fill_in(phrase.text, node), *arguments[at:]]
            yield 3 + phrase.price, copy_with(node, args=more)


def _takes_more(functions: dict[type, Any], given: int) -> bool:
    """Whether a function of the course's or the student's has a parameter left to its default."""
    for function in functions.values():
        if getattr(function, "__module__", "builtins") not in ("builtins", None):
            with suppress(TypeError, ValueError):
                return len(inspect.signature(function).parameters) > given
    return False


def other_functions(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield other functions to call in place of this one."""
    if isinstance(node, ast.Attribute):
        yield from _other_methods(site, node)
    elif isinstance(node, ast.Name):
        yield from _other_names(site, node.id)


def _other_methods(site: EditSite, node: ast.Attribute) -> PricedChanges:
    owners = site.scope.samples(node.value).values()
    known = sorted({name for owner in owners for name in dir(owner) if name[0] != "_"})
    prices = dict.fromkeys(known if len(known) <= 12 else (), 4.0)
    prices |= _confused_with(node.attr)
    prices |= dict.fromkeys(difflib.get_close_matches(node.attr, known, 2), 3.0)
    for name, price in prices.items():
        if name in known and name != node.attr:
            yield price, copy_with(node, attr=name)


def _other_names(site: EditSite, called: str) -> PricedChanges:
    tools = site.scope.tools
    confused = _confused_with(called)
    known = {*tools, *site.names, *(name for name in confused if hasattr(builtins, name))}
    own = [name for name, tool in tools.items() if getattr(tool, "__module__", "") == "__main__"]
    prices = dict.fromkeys(own, 3.0) | confused
    prices |= dict.fromkeys(difflib.get_close_matches(called, sorted(known), 3), 3.0)
    for name, price in prices.items():
        if name in known and name != called:
            yield price, Template(name)


def _confused_with(name: str) -> dict[str, float]:
    """Return a price for each name that is often written for this one."""
    return {other: 2.0 for group in CONFUSED if name in group for other in group}


def _last_name(function: ast.expr) -> str:
    return text_of(function).rpartition(".")[2]
