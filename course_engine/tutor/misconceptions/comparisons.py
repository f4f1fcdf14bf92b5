"""Comparisons that can never come out as the student meant."""

import ast
import inspect
from itertools import islice
from types import NoneType
from typing import Any

from course_engine.errors.sorts import sort_of
from course_engine.support.syntax_trees import same
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import quote
from course_engine.tutor.values import (
    LISTS,
    SUBJECT,
    brief,
    fields_of,
    is_from_library,
    type_family,
)

_EQUALITIES = ast.Eq, ast.NotEq, ast.Is, ast.IsNot
_NEGATIVE = ast.NotEq, ast.IsNot, ast.NotIn
_COLLECTIONS = list, tuple, set, frozenset, dict, range, LISTS.pair
_HOW_TO_TEST_FOR_EMPTY = (
    f"The empty one is `{LISTS.empty_name}`, and `{LISTS.is_empty_name}(...)` tests for it."
)


def marker_in_quotes(node: ast.AST, run: FailingRun) -> str:
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return ""
    for name, value in SUBJECT.markers.items():
        is_meant = node.value != value and node.value.upper() in (name, name[0])
        if is_meant and isinstance(run.parents[node], ast.Compare | ast.Call):
            return (
                f"{quote(node)} is only text, and is not the same as the constant `{name}`. "
                "Use the constant's name, with no quotes."
            )
    return ""


def impossible_value(node: ast.AST, run: FailingRun) -> str:
    """`card.suit == "hearts"`, where the course has listed all that the field can hold."""
    match node:
        case ast.Compare(left=ast.Attribute(attr=name) as field, ops=[op], comparators=[other]) if (
            name in SUBJECT.field_values and isinstance(op, _EQUALITIES)
        ):
            choices = [other]
        case ast.Compare(
            left=ast.Attribute(attr=name) as field,
            comparators=[ast.Tuple(elts=choices) | ast.List(elts=choices) | ast.Set(elts=choices)],
        ) if name in SUBJECT.field_values:
            pass
        case _:
            return ""
    possible, advice = SUBJECT.field_values[name]
    for each in choices:
        if isinstance(each, ast.Constant) and each.value not in [None, *possible]:
            sorts = f"{sort_of(possible[0])} with {sort_of(each.value)}"
            unlike = "" if type(each.value) is type(possible[0]) else f"this compares {sorts}: "
            return f"{unlike}{quote(field)} is never {quote(each)}. {advice}"
    return ""


def unlike_things(node: ast.AST, run: FailingRun) -> str:
    """`node == card`: the two sides were never of one sort, in any case so far."""
    match node:
        case ast.Compare(left=left, ops=[op], comparators=[right]) if isinstance(op, _EQUALITIES):
            pairs = [(a, b) for a in run.samples(left) for b in run.samples(right)]
        case _:
            return ""
    known = [(a, b) for a, b in pairs if a is not None or isinstance(left, ast.Constant)]
    known = [(a, b) for a, b in known if b is not None or isinstance(right, ast.Constant)]
    if not run.values(node) or not known or not all(_never_equal(a, b) for a, b in known):
        return ""
    if _is_sentinel(left, right, run) or _is_sentinel(right, left, run):
        return ""
    a, b = known[0]
    sides = [(left, a), (right, b)]
    return " ".join(
        [
            f"{quote(node)} compares {sort_of(a)} with {sort_of(b)}, so it is",
            "always true." if isinstance(op, _NEGATIVE) else "never true.",
            _advice(*sides[0], b) or _advice(*sides[1], a) or "Compare two things of one sort.",
        ]
    ).replace("  ", " ")


def pairs_and_other_thing(node: ast.AST, run: FailingRun) -> str:
    """`items == []`, on a list of pairs."""
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    has_pairs = any(type_family(v) is LISTS.pair for each in sides for v in run.samples(each))
    return unlike_things(node, run) if has_pairs else ""


def unlike_items(node: ast.AST, run: FailingRun) -> str:
    """`card in numbers`: the collection never held anything of that sort."""
    match node:
        case ast.Compare(left=left, ops=[ast.In() | ast.NotIn()], comparators=[right]):
            seen = [(a, b) for a, b in run.operands(node) if type_family(b) in _COLLECTIONS]
        case _:
            return ""
    pairs = [(a, item) for a, items in seen for item in _first_items(items)]
    if not pairs or not all(_never_equal(a, b) for a, b in pairs):
        return ""
    a, item = pairs[0]
    return (
        f"{quote(left)} is {sort_of(a)}, but each item of {quote(right)} is {sort_of(item)}, such "
        f"as {brief(item)}. So it is never found there. {_advice(left, a, item)}"
    ).strip()


def empty_test_of_other_thing(node: ast.AST, run: FailingRun) -> str:
    """`is_null(x)`, where x is a Python list, or one item or None."""
    match node:
        case ast.Call(func=ast.Name(id=LISTS.is_empty_name), args=[argument]) if run.values(node):
            seen = run.samples(argument)
        case _:
            return ""
    if not seen or not all(isinstance(v, (list, tuple, NoneType, *SUBJECT.atoms)) for v in seen):
        return ""
    how = "Test that with `len(...) == 0`."
    if not isinstance(seen[0], list | tuple):
        how = "To test for None, use `is None`."
    return (
        f"{quote(node)} is true only of `{LISTS.empty_name}`, but {quote(argument)} is "
        f"{sort_of(seen[0])} here, so it is never true. {how}"
    )


def identity_for_equality(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            for a, b in run.operands(node):
                is_value = type_family(a) in (int, str, list, tuple, LISTS.pair, *SUBJECT.atoms)
                if is_value and type(a) is type(b) and a is not b and a == b:
                    return (
                        "`is` asks whether two things are one and the same object. Here both sides "
                        f"were {brief(a)}, but they were separate objects. `==` compares values."
                    )
    return ""


def _never_equal(a: Any, b: Any) -> bool:
    """Whether no right program would compare values of these two sorts."""
    kinds = {int if type(each) is bool else type_family(each) for each in (a, b)}
    is_marker = any(type(each) is str and each in SUBJECT.markers.values() for each in (a, b))
    if len(kinds) == 1 or kinds == {set, frozenset} or (is_marker and kinds == {int, str}):
        return False
    if NoneType in kinds:
        return LISTS.pair in kinds
    if kinds == {int, LISTS.pair} and (a is LISTS.empty or b is LISTS.empty):
        return False  # a tree's item may be either
    return all(map(_is_familiar, (a, b)))


def _is_familiar(value: object) -> bool:
    """Whether we know how it compares. We do not for a solver's variable or a student's class."""
    is_builtin = type(value) in (int, float, bool, str, *_COLLECTIONS)
    return is_builtin or is_from_library(value) or inspect.isroutine(value)


def _is_sentinel(variable: ast.expr, constant: ast.expr, run: FailingRun) -> bool:
    """Whether the student's own code could have put the constant there, or tests for both."""
    test = run.parents[variable]
    if isinstance(either := run.parents[test], ast.BoolOp):
        others = [n for each in either.values if each is not test for n in ast.walk(each)]
        empties = LISTS.is_empty_name, LISTS.empty_name
        if any(isinstance(each, ast.Name) and each.id in empties for each in others):
            return True
    is_own_result = any(
        isinstance(each, ast.Call) and ast.unparse(each.func) in run.functions for each in run.nodes
    )
    for node in run.nodes:
        match node:
            case ast.Assign(targets=targets, value=value) if not isinstance(constant, ast.Name):
                is_set = any(same(n, variable) for each in targets for n in ast.walk(each))
                if is_set and any(same(each, constant) for each in _alternatives(value)):
                    return True
            case ast.Return(value=ast.Constant() as value) if is_own_result:
                if same(value, constant) and _may_be_own_result(variable, run):
                    return True
            case ast.FunctionDef(args=ast.arguments(defaults=defaults, args=arguments)):
                for argument, default in zip(arguments[::-1], defaults[::-1], strict=False):
                    if argument.arg == ast.unparse(variable) and same(default, constant):
                        return True
    return False


def _alternatives(value: ast.expr) -> list[ast.expr]:
    if isinstance(value, ast.IfExp):
        return [value.body, value.orelse]
    return value.elts if isinstance(value, ast.Tuple) and value.elts else [value]


def _may_be_own_result(variable: ast.expr, run: FailingRun) -> bool:
    assigned = [n for n in run.nodes if isinstance(n, ast.Assign) and same(n.targets[0], variable)]
    sources = [variable, *(each.value for each in assigned)]
    return any(isinstance(n, ast.Call) and ast.unparse(n.func) in run.functions for n in sources)


def _first_items(items: Any) -> list[object]:
    try:
        return list(islice(items, 20))
    except TypeError:  # a pair that is no list
        return []


def _advice(side: ast.expr, value: object, other: Any) -> str:
    """Return how to get from one side's value to something like the other's."""
    if inspect.isroutine(value):
        return f"{quote(side)} is not called here: a call needs brackets."
    if type_family(value) is LISTS.pair and not other:
        return _HOW_TO_TEST_FOR_EMPTY
    if value is LISTS.empty and not isinstance(other, _COLLECTIONS):
        return "Where there is nothing, that value is None."
    for name, held in fields_of(value).items():
        if type_family(held) is type_family(other) and name not in SUBJECT.derived_fields:
            return f"{quote(side)} holds {sort_of(held)} in its field `.{name}`."
    return ""
