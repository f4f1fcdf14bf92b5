"""What may take an expression's place, or be added to it."""

import ast
from collections.abc import Iterator
from types import NoneType

from course_engine.course import OUR_MODULES
from course_engine.tutor.edit import Priced
from course_engine.tutor.scope import ITERABLE, Site, misfit
from course_engine.tutor.trees import Text
from course_engine.tutor.values import LISTS, SUBJECT, telling_fields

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
    LISTS.pair: {
        "list(_0)": 4,
        "set(_0)": 4,
        f"{LISTS.convert_name}(list(_0)[::-1])": 5,
        "list(_0)[-1]": 5,
        f"{LISTS.convert_name}(item for part in _0 for item in part)": 3,
    },
}
_JOINS = {
    list: "{} + {}",
    tuple: "{} + {}",
    set: "{} & {}",
    LISTS.pair: LISTS.join_name + "({}, {})",
}


def replacements(site: Site, node: ast.expr) -> Priced:
    """Something else that is at hand."""
    samples = site.unit.samples(node)
    text = site.unit.text(node)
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
        odd = 0 if isinstance(parent, ast.For) and term.samples.keys() & ITERABLE else odd
        if (
            term.text not in (text, holder)
            and odd < 3
            and not (LISTS.pair in samples and term.text in siblings)
        ):
            yield base + term.price + odd - 0.5 * whole, Text(term.text)


def wrappings(site: Site, node: ast.expr) -> Priced:
    """The expression with something added."""
    samples = site.unit.samples(node)
    unit = site.unit
    if isinstance(node, ast.Constant):
        return
    whole = isinstance(unit.parents[node], ast.Return)
    relief = 0.4 if site.crashed or whole else 1  # a value of the wrong sort is then the fault
    for kind, value in samples.items():
        forms = {f"_0.{name}": 2.0 for name in telling_fields(value)} | _FORMS.get(kind, {})
        if type(value).__module__.startswith(OUR_MODULES) or kind is list:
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
        wrapper = name in SUBJECT.wrappers or getattr(tool, "__module__", "") == "__main__"
        yield from [(3.5 + odd, Text(f"{name}(_0)", (node,)))] if wrapper else ()
    for name, samples in site.names.items():
        for owner in samples.values():
            for method in _converters(owner, kind):
                yield 2.5 + odd, Text(f"{name}.{method}(_0)", (node,))


def joined(site: Site, node: ast.expr) -> Priced:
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
        elif kind in _JOINS and kind in term.samples:
            for pair in ("_0", term.text), (term.text, "_0"):
                yield 4.5 + term.price, Text(_JOINS[kind].format(*pair), (node,))
        elif kind is int and term.samples.keys() & {list, tuple}:
            yield 4.5 + term.price, Text(f"{term.text}[_0]", (node,))
    if kind is int:
        yield from ((5, Text(form, (node,))) for form in ("_0 ** 2", "2 * _0", "_0 // 2"))
        for term in site.terms:
            if int in term.samples and term.price <= 1.2:
                yield 6 + term.price, Text(f"{term.text} - 1 - _0", (node,))


def _converters(owner: object, kind: type) -> Iterator[str]:
    """The methods of one of the course's objects that take just one value of this kind."""
    if type(owner).__module__.startswith(OUR_MODULES):
        for name, method in vars(type(owner)).items():
            notes = list(getattr(method, "__annotations__", {}).values())
            if name[0] != "_" and len(notes) == 2 and notes[0] in (kind, kind.__name__):
                yield name


def conditions(site: Site, node: ast.expr) -> Priced:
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
        elif LISTS.pair in term.samples and term.price:
            for form in "_0 and bool({})", "_0 and not {}":
                yield 3.5 + extra + term.price, Text(form.format(term.text), (node,))


def _is_test(node: ast.expr, parent: ast.AST) -> bool:
    return getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ())
