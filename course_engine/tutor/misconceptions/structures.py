"""Nodes, pairs and records that are put together from the wrong things, or in the wrong order."""

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from course_engine.course import OUR_MODULES
from course_engine.errors.sorts import sort_of
from course_engine.support.syntax_trees import inside, same
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import (
    always_leaves,
    calls_of,
    last_statement,
    parameters,
    quote,
)
from course_engine.tutor.trees import LOOPS, stored_in
from course_engine.tutor.values import LISTS, SUBJECT, brief, is_dummy_node, type_family

_SEQUENCES = list, tuple, set, range, LISTS.pair
_LINKED = tuple(each.kind for each in SUBJECT.nodes)
_ITEMS = tuple(each.item for each in SUBJECT.nodes)


def pointer_overwritten(node: ast.AST, run: FailingRun) -> str:
    """`node.next = turned`, before a line that still wants the old `node.next`."""
    match node:
        case ast.Assign(
            targets=[ast.Attribute(value=ast.Name(id=name) as owner) as pointer], value=new
        ):
            pass
        case _:
            return ""
    if not any(isinstance(each, _LINKED) for each in run.samples(owner)):
        return ""
    _, later = run.neighbours(node)
    is_trailing = isinstance(new, ast.Name) and any(
        ast.unparse(each) == f"{new.id} = {name}" for each in later
    )
    for each in later:
        match each:
            case ast.Assign(targets=[target], value=value) if same(value, pointer):
                if is_trailing or ast.unparse(new) == "None" or _is_link(target, run):
                    return (
                        f"this overwrites {quote(pointer)}, but line {run.lines[each].shown} still "
                        f"wants the old one, and gets {quote(new)} in its place. The rest of the "
                        "chain is lost. Use or save a pointer before you overwrite it."
                    )
        if name in stored_in(ast.walk(each)) or isinstance(each, LOOPS):
            break
    return ""


def _is_link(target: ast.expr, run: FailingRun) -> bool:
    owners = run.samples(target.value) if isinstance(target, ast.Attribute) else []
    return any(isinstance(each, _LINKED) for each in owners)


def last_node_never_moves(node: ast.AST, run: FailingRun) -> str:
    """The end of a loop that sets `last.next` in every turn, with the same `last`."""
    loop = next(iter(run.loops_of(node)), None)
    if not (loop and node is last_statement(loop)):
        return ""
    fields = [each for each in inside(loop) if isinstance(each, ast.Attribute)]
    read = {ast.unparse(each) for each in fields if isinstance(each.ctx, ast.Load)}
    for pointer in fields:
        statement = run.parents[pointer]
        if not (isinstance(pointer.value, ast.Name) and isinstance(statement, ast.Assign)):
            continue
        name = pointer.value.id
        is_fixed = name not in stored_in(ast.walk(loop)) and ast.unparse(pointer) not in read
        is_repeated = not always_leaves(run.neighbours(statement)[1], (ast.Return, ast.Break))
        links_node = any(isinstance(each, _LINKED) for each in run.samples(statement.value))
        if is_fixed and is_repeated and links_node and _is_link(pointer, run):
            return (
                f"a turn of the loop ends here, and `{name}` is still on the same node. So the "
                f"next turn overwrites {quote(pointer)}, and what was joined there is lost. To "
                "build a chain, move on to the node that has just been joined."
            )
    return ""


def dummy_node_kept(node: ast.AST, run: FailingRun) -> str:
    """`return dummy`, or `deck.head = dummy`, where that node has no item and came first."""
    match node:
        case ast.Return(value=ast.expr() as value) if _reaches_the_check(node, run):
            pass
        case ast.Assign(targets=[ast.Attribute(value=owner)], value=value) if (
            ast.unparse(owner) in parameters(run.function_of(node))[:1]
            and ast.unparse(owner) != "self"
            and not any(map(is_dummy_node, run.samples(owner)))
        ):
            pass
        case _:
            return ""
    for each in ast.walk(value):
        is_whole = not isinstance(run.parents.get(each), ast.Attribute | ast.Call | ast.Compare)
        is_kept = is_whole and isinstance(each, ast.Name | ast.Subscript)
        if is_kept and run.values(each) and all(map(is_dummy_node, run.values(each))):
            return (
                f"{quote(each)} is your dummy node, which holds nothing. It was there only to "
                "build on, and the real chain begins at the node after it."
            )
    return ""


def _reaches_the_check(node: ast.Return, run: FailingRun) -> bool:
    """Whether the function is the answer, or is only ever called to return its result."""
    function = run.function_of(node)
    name = function.name if function else ""
    calls = [
        each for each in run.nodes if isinstance(each, ast.Call) and each in calls_of(name, each)
    ]
    is_passed_on = bool(calls) and all(isinstance(run.parents[n], ast.Return) for n in calls)
    return name in run.answer.names or is_passed_on


def item_for_node(node: ast.AST, run: FailingRun) -> str:
    """`node.next = card`."""
    match node:
        case ast.Assign(targets=[ast.Attribute(value=owner, attr=field) as pointer], value=new):
            is_link = any(
                isinstance(value, each.kind) and field == each.link
                for each in SUBJECT.nodes
                for value in run.values(owner)
            )
            for value in run.values(new) if is_link else ():
                if isinstance(value, _ITEMS):
                    return (
                        f"{quote(new)} is {sort_of(value)}, but {quote(pointer)} should point at a "
                        "node, or be None. An item joins a chain inside a node."
                    )
    return ""


def list_ends_badly(node: ast.AST, run: FailingRun) -> str:
    """`cons(items, item)`, and `cons(item, None)`."""
    match node:
        case ast.Call(func=ast.Name(id=LISTS.prepend_name), args=[_, second]):
            seen = run.operands(node)
        case _:
            return ""
    name = LISTS.prepend_name
    for item, rest in seen:
        if type_family(rest) is LISTS.pair:
            continue
        if rest is None and not isinstance(second, ast.Constant | ast.Name):
            return ""  # a call that returned nothing, which is a fault elsewhere
        if type(rest) in (list, tuple, NoneType):
            return (
                f"the second argument of `{name}` is the rest of the list, and {quote(second)} is "
                f"{sort_of(rest)}. It must be {sort_of(LISTS.pair(0, LISTS.empty))}, or "
                f"`{LISTS.empty_name}`."
            )
        if type_family(item) is LISTS.pair:
            return (
                f"`{name}` takes the new item first and the list second. Here the first is a list "
                f"and the second is {sort_of(rest)}, so the result is not a list at all."
            )
    return ""


def argument_of_wrong_sort(node: ast.AST, run: FailingRun) -> str:
    """A library function took an argument that its annotation rules out, and did not complain."""
    if not (isinstance(node, ast.Call) and run.values(node.func)):
        return ""
    if any(isinstance(each, ast.Starred) for each in node.args):
        return ""
    wanted = list(_annotations(run.values(node.func)[0]))
    for values in run.operands(node):
        for argument, value, (name, kinds) in zip(node.args, values, wanted, strict=False):
            if kinds and not _fits(value, kinds):
                call = f"{ast.unparse(node.func)}({', '.join(name for name, _ in wanted)})"
                shown = "" if callable(value) else f", {brief(value)}"
                return (
                    f"in `{call}`, {quote(argument)} takes the place of `{name}`. But it is "
                    f"{sort_of(value)}{shown}, which is not the sort of thing that goes there."
                )
    return ""


def _annotations(function: Callable[..., object]) -> Iterator[tuple[str, tuple[type, ...]]]:
    """Yield each parameter of a library function, with its classes if it has any."""
    if not str(getattr(function, "__module__", "")).startswith(OUR_MODULES):
        return
    with suppress(NameError, TypeError, ValueError):
        for each in inspect.signature(function, eval_str=True).parameters.values():
            if each.kind is not each.POSITIONAL_OR_KEYWORD:
                return
            hint = getattr(function, "__annotations__", {}).get(each.name)
            hint = hint if isinstance(hint, type | UnionType) else each.annotation
            options = get_args(hint) if isinstance(hint, UnionType) else [hint]
            kinds = tuple(get_origin(option) or option for option in options)
            is_plain = all(
                isinstance(kind, type) and kind not in (Any, each.empty) for kind in kinds
            )
            yield each.name, kinds if is_plain else ()


def _fits(value: object, kinds: tuple[type, ...]) -> bool:
    """Whether a value might do, as a dummy node's None or 0 does, or one list for another."""
    if isinstance(value, kinds) or value is None or type(value) in (int, float, str):
        return True
    is_sequence = type_family(value) in _SEQUENCES or isinstance(value, Iterator)
    if is_sequence and any(kind in _SEQUENCES for kind in kinds):
        return True
    return type(value).__module__ not in ("builtins",) and not type(value).__module__.startswith(
        OUR_MODULES
    )
