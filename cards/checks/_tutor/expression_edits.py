"""The changes to one expression that students' answers need."""

import ast
import builtins
import difflib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations as pairs
from types import NoneType
from typing import Any

from cards.pairs import Pair
from .edit import Edit
from .scope import Site, misfit
from .trees import Change, Text, altered, written
from .values import family, fields_of

Priced = Iterator[tuple[float, Change]]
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
_ITERABLE = {list, tuple, range, set, Pair}
_CONFUSED = [
    "min max", "any all sum", "floor ceil round int", "append extend add", "remove pop discard",
    "sorted reversed", "sort reverse", "list tuple set frozenset sorted", "keys values items",
    "car cdr cadr cddr", "cons append", "is_null is_pair", "keep map_list", "len length",
    "face_up face_down", "make_list list_from", "index count", "pop popleft", "find index",
]  # fmt: skip
# For each family: the forms that a value is often missing, and their prices.
_SEQUENCE = {"_0[0]": 3, "_0[1]": 3.5, "_0[-1]": 3.5, "_0[::-1]": 3, "_0[:]": 3.5, "_0[1:]": 3.5}
_SEQUENCE |= {"_0[:-1]": 4, "len(_0)": 3, "sorted(_0)": 4, "tuple(_0)": 3.5, "list(_0)": 3.5}
_SEQUENCE |= {
    "tuple(map(tuple, _0))": 3.5,
    "set(_0)": 4.5,
    "range(len(_0))": 4,
    "tuple(sorted(_0))": 4.5,
}
_FORMS: dict[type, dict[str, float]] = {
    int: {"_0 + 1": 2.5, "_0 - 1": 2.5, "-_0": 5, "abs(_0)": 4, "int(_0)": 5, "range(_0)": 4},
    list: _SEQUENCE,
    tuple: _SEQUENCE,
    str: {"int(_0)": 5},
    set: {"list(_0)": 3.5, "len(_0)": 3.5, "frozenset(_0)": 4, "tuple(sorted(_0))": 4.5},
    range: {"list(_0)": 4, "_0[::-1]": 4},
    Pair: {"list(_0)": 4, "set(_0)": 4, "list_from(list(_0)[::-1])": 5, "list(_0)[-1]": 5}
    | {"list_from(item for part in _0 for item in part)": 3},
}


def slips(site: Site) -> Iterator[Edit]:
    """A wrong operator, number, field, function or order."""
    yield from _edits(site, _own_changes, _is_value)
    yield from _edits(site, _functions, _is_called)
    yield from _edits(site, _targets, _is_target)
    yield from _confused_throughout(site)


def substitutions(site: Site) -> Iterator[Edit]:
    return _edits(site, _replacements, _is_used)


def additions(site: Site) -> Iterator[Edit]:
    return _edits(site, _wrappings, _is_used)


def clauses(site: Site) -> Iterator[Edit]:
    return _edits(site, _conditions, _is_value)


def combinations(site: Site) -> Iterator[Edit]:
    return _edits(site, _joined, _is_used)


def _edits(
    site: Site,
    changes: Callable[[Site, ast.expr], Priced],
    suits: Callable[[ast.expr, ast.AST], bool],
) -> Iterator[Edit]:
    for node, kind in site.expressions:
        if not suits(node, site.unit.parents[node]):
            continue
        twins = site.twins_of(node)
        lines = tuple(dict.fromkeys(each.lineno for each in [node, *twins]))[:3]
        undefined = site.crashed and isinstance(node, ast.Name) and not site.unit.samples(node)
        for price, change in changes(site, node):
            yield Edit(price, kind, (node.lineno,), {node: change})
            # The same slip is often made twice.
            if twins and price < 4.5 and isinstance(change, Text) and change.holes in ((), (node,)):
                same: dict[ast.AST, Change] = {
                    each: Text(change.code, (each,)) for each in [node, *twins]
                }
                yield Edit(price + (0.2 if undefined else 1.5), kind, lines, same)


def _is_target(node: ast.expr, parent: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def _is_called(node: ast.expr, parent: ast.AST) -> bool:
    return isinstance(parent, ast.Call) and parent.func is node


def _is_value(node: ast.expr, parent: ast.AST) -> bool:
    return not _is_target(node, parent) and not _is_called(node, parent)


def _is_used(node: ast.expr, parent: ast.AST) -> bool:
    return _is_value(node, parent) and not isinstance(parent, ast.Expr)


def _confused_throughout(site: Site) -> Iterator[Edit]:
    """Two names that have changed places, all through a statement and its body."""
    nodes = [n for n in ast.walk(site.statement) if isinstance(n, ast.Name) and _is_value(n, n)]
    first = [node for node, _ in site.expressions if isinstance(node, ast.Name)]
    for a, b in pairs(first[:8], 2):
        alike = site.unit.samples(a).keys() == site.unit.samples(b).keys()
        related = any({a.id, b.id} <= set(group.split()) for group in _CONFUSED)
        if a.id != b.id and alike and (related or a.id in site.names):
            other = {a.id: b.id, b.id: a.id}
            same: dict[ast.AST, Change] = {n: Text(other[n.id]) for n in nodes if n.id in other}
            yield Edit(3.3, dict(site.expressions)[a], (a.lineno,), same)


def _is_test(node: ast.expr, parent: ast.AST) -> bool:
    return getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ())


def _own_changes(site: Site, node: ast.expr) -> Priced:
    """The changes that depend on what sort of expression it is."""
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
            if Pair in site.unit.samples(left):
                yield 2, Text("append(_0, _1)", (left, right))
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
            yield from _calls(site, node)
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            yield from ((2.5, altered(node, elts=swapped)) for swapped in _swaps(items))
            yield from ((4, altered(node, elts=rest)) for rest in _fewer(items) if rest)
            yield from ((3, item) for item in items[:1] if not items[1:])
            other = ast.Tuple if isinstance(node, ast.List) else ast.List
            yield 3, ast.copy_location(other(items, ast.Load()), node)
            for form in _parts_of(site, items[0]) if items[1:] else ():
                yield 2.5, altered(node, elts=[written(form, each, [each]) for each in items])
            if 0 < len(items) < 4:
                for term in site.terms:
                    more = [*items, written(term.text, node)] if term.price < 1.3 else None
                    yield from [(5 + term.price, altered(node, elts=more))] if more else ()
        case ast.Dict(keys=[]):
            yield 2.5, Text("set()")
        case ast.GeneratorExp():
            yield 3, Text("list(_0)", (node,))
        case ast.Lambda(args=arguments) if not arguments.defaults:
            for name in sorted(site.names.keys() - {each.arg for each in arguments.args}):
                listed = ", ".join([*(each.arg for each in arguments.args), f"{name}={name}"])
                yield 4, Text(f"lambda {listed}: _0", (node.body,))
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
        yield from (f"_0.{name}" for name in _fields(site, value))
        yield from ("_0[0]", "_0[1]") if type(value) in (tuple, list) else ()


def _fields(site: Site, value: object) -> list[str]:
    """Of a record with many fields, the first few and those that the answer uses."""
    names = list(fields_of(value))
    return names if len(names) <= 8 else [n for n in names if "_" in n or n in names[:2]]


def _other_fields(site: Site, node: ast.Attribute) -> Priced:
    for owner in site.unit.samples(node.value).values():
        for name in _fields(site, owner):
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
        for text in ["1", "-1"] if getattr(index, end) is None else [None]:  # type: ignore[list-item]
            new = text and written(text, node)
            yield 3.5, altered(node, slice=altered(index, **{end: new}))


def _calls(site: Site, node: ast.Call) -> Priced:
    arguments, name = node.args, site.unit.text(node.func).rpartition(".")[2]
    yield from ((2, altered(node, args=swapped)) for swapped in _swaps(arguments))
    yield from ((3.5, altered(node, args=rest)) for rest in _fewer(arguments))
    yield from ((3, altered(node, keywords=rest)) for rest in _fewer(node.keywords))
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


def _functions(site: Site, node: ast.expr) -> Priced:
    """Another function in place of the one that is called."""
    name, tools = site.unit.text(node).rpartition(".")[2], site.unit.tools
    others = {o: 2.0 for group in _CONFUSED if name in group.split() for o in group.split()}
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


def _replacements(site: Site, node: ast.expr) -> Priced:
    """Something else that is at hand."""
    samples, text = site.unit.samples(node), site.unit.text(node)
    base = 2 if isinstance(node, ast.Name) else 2.5 if isinstance(node, ast.Constant) else 3.3
    parent = site.unit.parents[node]
    whole = isinstance(parent, ast.Return | ast.Assign | ast.For)
    siblings = set(map(site.unit.text, parent.args)) if isinstance(parent, ast.Call) else set()
    receiver = getattr(getattr(parent, "func", None), "value", None)
    holder = site.unit.text(receiver) if receiver else ""  # a list inside itself would be endless
    for term in [*site.terms, *site.constants()]:
        odd = misfit(samples, term.samples)
        odd = min(odd, 1.5) if whole or site.crashed else odd
        odd = 0 if term.text.lower() == text.lower() else odd
        odd = 0 if isinstance(parent, ast.For) and term.samples.keys() & _ITERABLE else odd
        if (
            term.text not in (text, holder)
            and odd < 3
            and not (Pair in samples and term.text in siblings)
        ):
            yield base + term.price + odd - 0.5 * whole, Text(term.text)


def _wrappings(site: Site, node: ast.expr) -> Priced:
    """The expression with something added."""
    samples, unit = site.unit.samples(node), site.unit
    if isinstance(node, ast.Constant):
        return
    whole = isinstance(unit.parents[node], ast.Return)
    relief = 0.4 if site.crashed or whole else 1  # a value of the wrong sort is then the fault
    for kind, value in samples.items():
        forms = {f"_0.{name}": 2.0 for name in _fields(site, value)} | _FORMS.get(kind, {})
        if type(value).__module__.startswith("cards.") or kind is list:
            forms |= {f"{name}(_0)": 2.5 for name, count in unit.selectors.items() if count == 1}
        for form, price in forms.items():
            if result := samples if kind is int and "1" in form else unit.result(form, value):
                yield price + min(misfit(samples, result), 2) * relief, Text(form, (node,))
        if callable(value):
            yield 2, Text("_0()", (node,))
            yield from ((2.5, Text(f"_0({name})", (node,))) for name in site.names)
        elif isinstance(value, Iterator):
            yield from ((2.5, Text(f"{to}(_0)", (node,))) for to in ("list", "tuple", "all", "any"))
        elif kind is not NoneType:
            yield from _handed_on(site, node, kind, 1.5 * relief)


def _handed_on(site: Site, node: ast.expr, kind: type, odd: float) -> Priced:
    """The expression put into a container, or given to a function."""
    yield from ((3.2 + odd, Text(form, (node,))) for form in ("[_0]", "(_0,)"))
    for name, tool in site.unit.tools.items():
        wrapper = name in ("make_list", "Node") or getattr(tool, "__module__", "") == "__main__"
        yield from [(3.5 + odd, Text(f"{name}(_0)", (node,)))] if wrapper else ()
    for name, samples in site.names.items():
        for owner in samples.values():
            for method in _converters(owner, kind):
                yield 2.5 + odd, Text(f"{name}.{method}(_0)", (node,))


def _joined(site: Site, node: ast.expr) -> Priced:
    """The expression combined with a term."""
    kind = next((each for each in site.unit.samples(node) if each is not NoneType), NoneType)
    if isinstance(node, ast.Constant):
        for term in site.terms if kind is int else ():
            for step in ("- 1", "+ 1") if int in term.samples else ():
                yield 3.3 + term.price, Text(f"{term.text} {step}")
        return
    whole = isinstance(site.unit.parents[node], ast.Return | ast.Assign)
    for term in site.terms:
        if term.text == site.unit.text(node):
            continue
        if whole and kind in (tuple, frozenset):
            yield 4 + term.price, Text(f"(_0, {term.text})", (node,))
        if kind is int and int in term.samples:
            for sign in "+", "-", "%", "*", "//":
                yield 4.7 + term.price + (sign in "*//"), Text(f"_0 {sign} ({term.text})", (node,))
        elif kind in (list, tuple, set, Pair) and kind in term.samples:
            form = "append({}, {})" if kind is Pair else "{} & {}" if kind is set else "{} + {}"
            for pair in ("_0", term.text), (term.text, "_0"):
                yield 4.5 + term.price, Text(form.format(*pair), (node,))
        elif kind is int and term.samples.keys() & {list, tuple}:
            yield 4.5 + term.price, Text(f"{term.text}[_0]", (node,))
    if kind is int:
        yield from ((5, Text(form, (node,))) for form in ("_0 ** 2", "2 * _0", "_0 // 2"))
        for term in site.terms:
            if int in term.samples and term.price <= 1.2:
                yield 6 + term.price, Text(f"{term.text} - 1 - _0", (node,))


def _converters(owner: object, kind: type) -> Iterator[str]:
    """The methods of one of the course's objects that take just one value of this kind."""
    if type(owner).__module__.startswith("cards."):
        for name, method in vars(type(owner)).items():
            notes = list(getattr(method, "__annotations__", {}).values())
            if name[0] != "_" and len(notes) == 2 and notes[0] in (kind, kind.__name__):
                yield name


def _conditions(site: Site, node: ast.expr) -> Priced:
    is_test = _is_test(node, site.unit.parents[node])
    if not is_test and bool not in site.unit.samples(node):
        return
    if not isinstance(node, ast.Compare | ast.Constant):
        yield 2.5, Text("not _0", (node,))
    if isinstance(site.unit.parents[node], ast.BoolOp | ast.UnaryOp):
        return
    extra = 0 if is_test or isinstance(site.unit.parents[node], ast.Return | ast.Lambda) else 2
    for price, fact in site.conditions:
        for form in f"not ({fact}) and _0", f"{fact} or _0":
            yield 3.3 + extra + price, Text(form, (node,))
        if isinstance(node, ast.Constant):
            yield 3 + price, Text(f"not ({fact})" if node.value else fact)
        if is_test:
            yield from ((4.8 + price, Text(form)) for form in (fact, f"not ({fact})"))
    for term in site.terms:
        if bool in term.samples and term.price:
            for form in "_0 and {}", "_0 and not {}", "_0 or {}":
                yield 3.5 + extra + term.price, Text(form.format(term.text), (node,))
        elif Pair in term.samples and term.price:
            for form in "_0 and bool({})", "_0 and not {}":
                yield 3.5 + extra + term.price, Text(form.format(term.text), (node,))


def _filters(site: Site, node: Any) -> Priced:
    *first, last = node.generators

    def with_tests(tests: list[ast.expr]) -> Change:
        return altered(node, generators=[*first, altered(last, ifs=tests)])  # type: ignore[no-any-return]

    yield from ((3, with_tests(rest)) for rest in _fewer(last.ifs))
    for name in [each.id for each in ast.walk(last.target) if isinstance(each, ast.Name)]:
        tests = {name: 3.0}
        for term in site.terms:
            if term.text != name and not misfit(site.names.get(name, {}), term.samples):
                tests[f"{name} != {term.text}"] = 3.5 + term.price
            elif term.samples.keys() & _ITERABLE:
                tests[f"{name} in {term.text}"] = 3.5 + term.price
        yield from ((p, with_tests([written(t, node), *last.ifs])) for t, p in tests.items())


def _targets(site: Site, node: ast.expr) -> Priced:
    """Another place to put the value."""
    if isinstance(node, ast.Tuple):
        yield from ((2.5, altered(node, elts=swapped)) for swapped in _swaps(node.elts))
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


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for a, b in pairs(range(len(items) if len(items) <= 5 else 0), 2):
        yield [items[{a: b, b: a}.get(n, n)] for n in range(len(items))]


def _fewer(items: list[Any]) -> Iterator[list[Any]]:
    return ([*items[:n], *items[n + 1 :]] for n in range(len(items)))
