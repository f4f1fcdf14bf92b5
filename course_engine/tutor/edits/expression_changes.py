"""The changes within one expression: to an operator, a number, a field or an order."""

import ast
from collections.abc import Iterator
from itertools import combinations

from course_engine.tutor.edits.call_changes import call_changes
from course_engine.tutor.edits.edit import PricedChanges, with_two_swapped
from course_engine.tutor.edits.scope import ITERABLE, EditSite, mismatch, text_of
from course_engine.tutor.trees import Change, Template, copy_with, fill_in
from course_engine.tutor.values import LISTS, SUBJECT, fields_of, main_fields, type_family

_ORDERINGS: list[type] = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
# What may have been meant by each operator, the likeliest first.
_MEANT: dict[type, list[type]] = {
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


def changes_within(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield the small changes that suit this sort of expression."""
    match node:
        case ast.Compare():
            yield from _comparison(site, node)
        case ast.BinOp():
            yield from _arithmetic(site, node)
        case ast.BoolOp():
            yield from _logic(site, node)
        case ast.UnaryOp(operand=operand):
            yield 2, operand
        case ast.IfExp():
            yield 3, node.body
        case ast.Constant(value=bool(value)):
            yield 1.5, Template(str(not value))
        case ast.Constant(value=int(value)):
            yield 1.5, Template(str(value + 1))
            yield 1.5, Template(str(value - 1))
            if value:
                for other in value * 2, value**2, -value:
                    yield 3.5, Template(str(other))
        case ast.Attribute():
            yield 2, node.value
            yield from _other_fields(site, node)
        case ast.Subscript():
            yield from _subscript(site, node)
        case ast.Call():
            yield from call_changes(site, node)
        case ast.Tuple() | ast.List() | ast.Set():
            yield from _items(site, node)
        case ast.Dict(keys=[]):
            yield 2.5, Template("set()")
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
            yield from _filters(site, node)


def other_targets(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield other places to put the value that is assigned."""
    if isinstance(node, ast.Tuple):
        for swapped in with_two_swapped(node.elts):
            yield 2.5, copy_with(node, elts=swapped)
        return
    if isinstance(node, ast.Attribute):
        yield from _other_fields(site, node)
    if not isinstance(site.statement, ast.Assign | ast.AugAssign):
        return
    value = site.scope.samples(site.statement.value)
    for target in site.targets:
        penalty = mismatch(value, target.samples)
        if target.text != text_of(node) and penalty < 3:
            yield 2.7 + target.price + penalty, Template(target.text)
    if isinstance(node, ast.Name) and "self" in site.names:
        yield 2, Template(f"self.{node.id}")


def _comparison(site: EditSite, node: ast.Compare) -> PricedChanges:
    left = node.left
    right = node.comparators[0]
    for at, op in enumerate(node.ops):
        compares_numbers = type(op) in _ORDERINGS and int in site.scope.samples(left)
        prices = dict.fromkeys(_ORDERINGS if compares_numbers else (), 3.0)
        prices |= dict.fromkeys(_MEANT[type(op)], 1.0)
        for new, price in prices.items():
            if new is not type(op):
                yield price, copy_with(node, ops=[*node.ops[:at], new(), *node.ops[at + 1 :]])
    if len(node.ops) == 1:
        yield from _both_sides(site, node, left, right)
        yield 4, Template("_0 in _1", (left, right))
    if isinstance(right, ast.Constant):
        among = "not in" if isinstance(node.ops[0], ast.NotEq) else "in"
        for choices in SUBJECT.enumerations:
            if right.value in choices:  # one of two is forgotten
                for choice in choices:
                    yield 3, Template(f"_0 {among} (_1, {choice!r})", (left, right))


def _both_sides(
    site: EditSite, node: ast.Compare, left: ast.expr, right: ast.expr
) -> PricedChanges:
    """Compare another part of two things. That is one mistake, though it is made twice."""

    def comparing(part: str, a: ast.expr, b: ast.expr) -> Change:
        return copy_with(node, left=fill_in(part, a, [a]), comparators=[fill_in(part, b, [b])])

    parts = ast.Attribute | ast.Subscript
    if isinstance(left, parts) and isinstance(right, parts):
        for part in ["_0", *_parts_of(site, left.value)]:
            yield 2.5, comparing(part, left.value, right.value)
    if not mismatch(site.scope.samples(left), site.scope.samples(right)):
        for part in _parts_of(site, left):
            yield 3, comparing(part, left, right)


def _arithmetic(site: EditSite, node: ast.BinOp) -> PricedChanges:
    left = node.left
    right = node.right
    for rank, new in enumerate(_MEANT.get(type(node.op), ())):
        yield 1.5 + rank, copy_with(node, op=new())
    yield 2.5, copy_with(node, left=right, right=left)
    yield 2.5, left
    yield 3, right
    if isinstance(right, ast.BinOp):  # the brackets go round the other two
        yield 2.5, copy_with(right, left=copy_with(node, right=right.left))
    if isinstance(left, ast.BinOp):
        yield 2.5, copy_with(left, right=copy_with(node, left=left.right))
    if isinstance(node.op, ast.Mult) and isinstance(left, ast.List) and left.elts:
        yield 2, Template("[_0 for _ in range(_1)]", (left.elts[0], right))
    if isinstance(node.op, ast.Mod):
        yield 3.5, Template("(_0 - 1) % _1 + 1", (left, right))
    if LISTS.pair in site.scope.samples(left):
        yield 2, Template(f"{LISTS.join_name}(_0, _1)", (left, right))


def _logic(site: EditSite, node: ast.BoolOp) -> PricedChanges:
    values = node.values
    is_and = isinstance(node.op, ast.And)
    yield 1.5, copy_with(node, op=ast.Or() if is_and else ast.And())
    yield 3, copy_with(node, values=values[::-1])
    bitwise = (" & " if is_and else " | ").join(f"_{n}" for n in range(len(values)))
    yield 2 if site.crashed else 3, Template(bitwise, tuple(values))
    for rest in combinations(values, len(values) - 1):
        yield 2.5, copy_with(node, values=list(rest)) if len(rest) > 1 else rest[0]


def _subscript(site: EditSite, node: ast.Subscript) -> PricedChanges:
    index = node.slice
    yield 2.5, node.value
    if isinstance(index, ast.Slice):
        yield 3, copy_with(node, slice=copy_with(index, lower=index.upper, upper=index.lower))
    yield 3, Template("_0[0]", (node.value,))
    yield 3, Template("_0[-1]", (node.value,))
    if site.crashed:
        yield 2, Template("_0(_1)", (node.value, index))


def _items(site: EditSite, node: ast.Tuple | ast.List | ast.Set) -> PricedChanges:
    items = node.elts
    for swapped in with_two_swapped(items):
        yield 2.5, copy_with(node, elts=swapped)
    if len(items) > 1:
        for part in _parts_of(site, items[0]):
            yield 2.5, copy_with(node, elts=[fill_in(part, item, [item]) for item in items])


def _filters(site: EditSite, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> PricedChanges:
    """Add an `if` to a comprehension."""
    *first, last = node.generators

    def with_tests(tests: list[ast.expr]) -> Change:
        return copy_with(node, generators=[*first, copy_with(last, ifs=tests)])

    for name in [each.id for each in ast.walk(last.target) if isinstance(each, ast.Name)]:
        prices = {name: 3.0}
        for phrase in site.phrases:
            if phrase.text != name and not mismatch(site.names.get(name, {}), phrase.samples):
                prices[f"{name} != {phrase.text}"] = 3.5 + phrase.price
            elif phrase.samples.keys() & ITERABLE:
                prices[f"{name} in {phrase.text}"] = 3.5 + phrase.price
        for test, price in prices.items():
            yield price, with_tests([fill_in(test, node), *last.ifs])


def _parts_of(site: EditSite, node: ast.expr) -> Iterator[str]:
    """Yield a template for each main field or item of the expression's value."""
    for value in site.scope.samples(node).values():
        for name in main_fields(value):
            yield f"_0.{name}"
        if type(value) in (tuple, list):
            yield "_0[0]"
            yield "_0[1]"


def _other_fields(site: EditSite, node: ast.Attribute) -> PricedChanges:
    for owner in site.scope.samples(node.value).values():
        for name in main_fields(owner):
            if name != node.attr:
                held = fields_of(owner)[name]
                penalty = mismatch(site.scope.samples(node), {type_family(held): held})
                yield 2 + min(penalty, 1), copy_with(node, attr=name)
