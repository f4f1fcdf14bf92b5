"""The slips within one expression: an operator, a number, a field or an order."""

import ast
import difflib
from collections.abc import Iterator
from itertools import combinations as pairs
from typing import Any

from course_engine.tutor.call_slips import call_changes
from course_engine.tutor.edit import Priced, fewer, swaps
from course_engine.tutor.scope import ITERABLE, Site, misfit
from course_engine.tutor.trees import Change, Text, altered, written
from course_engine.tutor.values import LISTS, SUBJECT, family, fields_of, telling_fields

_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_NEAR: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.Eq, ast.IsNot],
    ast.IsNot: [ast.NotEq, ast.Is],
    ast.In: [ast.NotIn, ast.Eq],
    ast.NotIn: [ast.In, ast.NotEq],
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.FloorDiv, ast.Pow, ast.Div],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Mod, ast.Div, ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.Pow, ast.BitOr],
}


def own_changes(site: Site, node: ast.expr) -> Priced:
    yield from _operators(site, node)
    yield from _operands(site, node)
    yield from _collections(site, node)


def _operators(site: Site, node: ast.expr) -> Priced:
    match node:
        case ast.Compare(left=left, ops=ops, comparators=[right, *more]):
            for at, op in enumerate(ops):
                ordered = type(op) in _ORDERS and int in site.unit.samples(left)
                prices = dict.fromkeys(_ORDERS if ordered else (), 3.0)
                for new, price in (prices | dict.fromkeys(_NEAR[type(op)], 1.0)).items():
                    if new is not type(op):
                        yield price, altered(node, ops=[*ops[:at], new(), *ops[at + 1 :]])
            if not more:
                yield 3, altered(node, left=right, comparators=[left])
                yield from _both_sides(site, node, left, right)
                yield 4, Text("_0 in _1", (left, right))
            if isinstance(right, ast.Constant):
                among = "not in" if isinstance(ops[0], ast.NotEq) else "in"
                for choice in _choices_like(right.value):  # one of two is forgotten
                    yield 3, Text(f"_0 {among} (_1, {choice!r})", (left, right))
        case ast.BinOp(left=left, op=op, right=right):
            for rank, new in enumerate(_NEAR.get(type(op), ())):
                yield 1.5 + rank, altered(node, op=new())
            yield 2.5, altered(node, left=right, right=left)
            yield from ((2.5, left), (3, right))
            if isinstance(right, ast.BinOp):
                inner = altered(node, right=right.left)
                yield 2.5, altered(right, left=inner)
            if isinstance(left, ast.BinOp):
                inner = altered(node, left=left.right)
                yield 2.5, altered(left, right=inner)
            if isinstance(op, ast.Mult) and isinstance(left, ast.List) and left.elts:
                yield 2, Text("[_0 for _ in range(_1)]", (left.elts[0], right))
            if isinstance(op, ast.Mod):
                yield 3.5, Text("(_0 - 1) % _1 + 1", (left, right))
            if LISTS.pair in site.unit.samples(left):
                yield 2, Text(f"{LISTS.join_name}(_0, _1)", (left, right))
        case ast.BoolOp(op=op, values=values):
            both = isinstance(op, ast.And)
            yield 1.5, altered(node, op=ast.Or() if both else ast.And())
            yield 3, altered(node, values=values[::-1])
            holes = (f"_{n}" for n in range(len(values)))
            yield 3 - site.crashed, Text((" & " if both else " | ").join(holes), tuple(values))
            for rest in pairs(values, len(values) - 1):
                yield 2.5, altered(node, values=list(rest)) if rest[1:] else rest[0]
        case ast.UnaryOp(operand=operand):
            yield 2, operand
            yield 4 - site.crashed, Text("~_0", (operand,))
        case ast.IfExp(body=body, orelse=other):
            yield from ((3, body), (3, other))


def _choices_like(value: object) -> list[str]:
    """Return all the members of each of the course's enumerations that has this one."""
    return [choice for choices in SUBJECT.enumerations if value in choices for choice in choices]


def _operands(site: Site, node: ast.expr) -> Priced:
    match node:
        case ast.Constant(value=bool(value)):
            yield 1.5, Text(str(not value))
        case ast.Constant(value=int(value)):
            yield from ((1.5, Text(str(value + step))) for step in (1, -1))
            yield from ((3.5, Text(str(other))) for other in (value * 2, value**2, -value) if value)
        case ast.Attribute(value=owner):
            yield 2, owner
            yield from _other_fields(site, node)
        case ast.Subscript(value=owner, slice=index):
            yield 2.5, owner
            yield from _slices(node, index) if isinstance(index, ast.Slice) else ()
            yield from ((3, Text(f"_0[{at}]", (owner,))) for at in (0, -1))
            if site.crashed:
                yield 2, Text("_0(_1)", (owner, index))
        case ast.Call():
            yield from call_changes(site, node)
        case ast.Lambda(args=arguments) if not arguments.defaults:
            for name in sorted(site.names.keys() - {each.arg for each in arguments.args}):
                listed = ", ".join([*(each.arg for each in arguments.args), f"{name}={name}"])
                yield 4, Text(f"lambda {listed}: _0", (node.body,))


def _collections(site: Site, node: ast.expr) -> Priced:
    match node:
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            yield from ((2.5, altered(node, elts=swapped)) for swapped in swaps(items))
            yield from ((4, altered(node, elts=rest)) for rest in fewer(items) if rest)
            yield from ((3, item) for item in items[:1] if not items[1:])
            other = ast.Tuple if isinstance(node, ast.List) else ast.List
            yield 3, ast.copy_location(other(items, ast.Load()), node)
            for form in _parts_of(site, items[0]) if items[1:] else ():
                yield 2.5, altered(node, elts=[written(form, each, [each]) for each in items])
            for term in site.terms if 0 < len(items) < 4 else ():
                if term.price < 1.3:
                    yield 5 + term.price, altered(node, elts=[*items, written(term.text, node)])
        case ast.Dict(keys=[]):
            yield 2.5, Text("set()")
        case ast.GeneratorExp():
            yield 3, Text("list(_0)", (node,))
    if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp):
        yield from _filters(site, node)


def _both_sides(site: Site, node: ast.Compare, left: ast.expr, right: ast.expr) -> Priced:
    """Comparing the wrong part of two things is one mistake, though it is made twice."""

    def each(form: str, a: ast.expr, b: ast.expr) -> Change:
        return altered(node, left=written(form, a, [a]), comparators=[written(form, b, [b])])

    parts = ast.Attribute | ast.Subscript
    if isinstance(left, parts) and isinstance(right, parts):
        yield 2.5, each("_0", left.value, right.value)
        for form in _parts_of(site, left.value):
            yield 2.5, each(form, left.value, right.value)
    if not misfit(site.unit.samples(left), site.unit.samples(right)):
        yield from ((3, each(form, left, right)) for form in _parts_of(site, left))


def _parts_of(site: Site, node: ast.expr) -> Iterator[str]:
    for value in site.unit.samples(node).values():
        yield from (f"_0.{name}" for name in telling_fields(value))
        yield from ("_0[0]", "_0[1]") if type(value) in (tuple, list) else ()


def _other_fields(site: Site, node: ast.Attribute) -> Priced:
    for owner in site.unit.samples(node.value).values():
        for name in telling_fields(owner):
            if name != node.attr:
                held = fields_of(owner)[name]
                odd = misfit(site.unit.samples(node), {family(held): held})
                yield 2 + min(odd, 1), altered(node, attr=name)
        if not hasattr(type(owner), node.attr):
            for name in difflib.get_close_matches(node.attr, dir(owner), 2):
                yield 2, altered(node, attr=name)


def _slices(node: ast.Subscript, index: ast.Slice) -> Priced:
    yield 3, altered(node, slice=altered(index, lower=index.upper, upper=index.lower))
    for end in "lower", "upper", "step":
        added = [written(text, node) for text in ("1", "-1")]
        for new in [None] if getattr(index, end) else added:
            yield 3.5, altered(node, slice=altered(index, **{end: new}))


def _filters(site: Site, node: Any) -> Priced:
    *first, last = node.generators

    def with_tests(tests: list[ast.expr]) -> Any:
        return altered(node, generators=[*first, altered(last, ifs=tests)])

    yield from ((3, with_tests(rest)) for rest in fewer(last.ifs))
    for name in [each.id for each in ast.walk(last.target) if isinstance(each, ast.Name)]:
        tests = {name: 3.0}
        for term in site.terms:
            if term.text != name and not misfit(site.names.get(name, {}), term.samples):
                tests[f"{name} != {term.text}"] = 3.5 + term.price
            elif term.samples.keys() & ITERABLE:
                tests[f"{name} in {term.text}"] = 3.5 + term.price
        yield from ((p, with_tests([written(t, node), *last.ifs])) for t, p in tests.items())


def other_targets(site: Site, node: ast.expr) -> Priced:
    """Another place to put the value."""
    if isinstance(node, ast.Tuple):
        yield from ((2.5, altered(node, elts=swapped)) for swapped in swaps(node.elts))
        return
    if isinstance(node, ast.Attribute):
        yield from _other_fields(site, node)
    if not isinstance(site.statement, ast.Assign | ast.AugAssign):
        return
    value = site.unit.samples(site.statement.value)
    for term in site.places:
        if term.text != site.unit.text(node):
            odd = misfit(value, term.samples)
            yield from [(2.7 + term.price + odd, Text(term.text))] if odd < 3 else ()
    if isinstance(node, ast.Name) and "self" in site.names:
        yield 2, Text(f"self.{node.id}")
