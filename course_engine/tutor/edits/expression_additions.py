"""What may take an expression's place, or be added to it."""

import ast
from collections.abc import Iterator
from types import NoneType

from course_engine.tutor.edits.edit import PricedChanges
from course_engine.tutor.edits.scope import ITERABLE, EditSite, mismatch, text_of
from course_engine.tutor.trees import Template
from course_engine.tutor.values import LISTS, SUBJECT, is_from_library, main_fields

_AROUND_A_SEQUENCE = {
    "_0[0]": 3, "_0[1]": 3.5, "_0[-1]": 3.5, "_0[::-1]": 3, "_0[:]": 3.5, "_0[1:]": 3.5,
    "_0[:-1]": 4, "len(_0)": 3, "sorted(_0)": 4, "tuple(_0)": 3.5, "list(_0)": 3.5,
    "tuple(map(tuple, _0))": 3.5, "set(_0)": 4.5, "range(len(_0))": 4, "tuple(sorted(_0))": 4.5,
}  # fmt: skip
# For each type family: what is often missing from around a value, and its price.
_WRAPPINGS: dict[type, dict[str, float]] = {
    int: {"_0 + 1": 2.5, "_0 - 1": 2.5, "-_0": 5, "abs(_0)": 4, "int(_0)": 5, "range(_0)": 4},
    list: _AROUND_A_SEQUENCE,
    tuple: _AROUND_A_SEQUENCE,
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


def replacements(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield each phrase and constant at hand that could stand where the expression does."""
    samples = site.scope.samples(node)
    text = text_of(node)
    base = {ast.Name: 2, ast.Constant: 2.5}.get(type(node), 3.3)
    if site.is_only_use(node):  # the fault is likelier to be where it got its value
        base += 1
    parent = site.scope.parents[node]
    is_whole = isinstance(parent, ast.Return | ast.Assign | ast.For)
    ruled_out = {text}
    if isinstance(parent, ast.Call):
        if receiver := getattr(parent.func, "value", None):  # a list inside itself is endless
            ruled_out.add(text_of(receiver))
        if LISTS.pair in samples:
            ruled_out.update(map(text_of, parent.args))
    for phrase in [*site.phrases, *site.constants()]:
        penalty = mismatch(samples, phrase.samples)
        if is_whole or site.crashed:
            penalty = min(penalty, 1.5)
        can_be_looped_over = isinstance(parent, ast.For) and phrase.samples.keys() & ITERABLE
        if can_be_looped_over or phrase.text.lower() == text.lower():
            penalty = 0
        if penalty < 3 and phrase.text not in ruled_out:
            yield base + phrase.price + penalty - (0.5 if is_whole else 0), Template(phrase.text)


def wrappings(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield the expression with a field, an index or a call added."""
    if isinstance(node, ast.Constant):
        return
    scope = site.scope
    samples = scope.samples(node)
    is_returned = isinstance(scope.parents[node], ast.Return)
    weight = 0.4 if site.crashed or is_returned else 1  # a value of the wrong sort is then likely
    for kind, value in samples.items():
        prices = {f"_0.{name}": 2.0 for name in main_fields(value)} | _WRAPPINGS.get(kind, {})
        if is_from_library(value) or kind is list:
            prices |= {f"{name}(_0)": 2.5 for name, count in scope.pure_tools.items() if count == 1}
        for code, price in prices.items():
            is_off_by_one = kind is int and "1" in code
            result = samples if is_off_by_one else scope.evaluate(code, value)
            if result:
                yield price + min(mismatch(samples, result), 2) * weight, Template(code, (node,))
        if callable(value):
            yield 2, Template("_0()", (node,))
            for name in site.names:
                yield 2.5, Template(f"_0({name})", (node,))
        elif kind is not NoneType:
            yield from _passed_on(site, node, kind, penalty=1.5 * weight)


def _passed_on(site: EditSite, node: ast.expr, kind: type, penalty: float) -> PricedChanges:
    """Yield the expression put into a container, or given to a function."""
    yield 3.2 + penalty, Template("[_0]", (node,))
    for name, tool in site.scope.tools.items():
        if name in SUBJECT.wrappers or getattr(tool, "__module__", "") == "__main__":
            yield 3.5 + penalty, Template(f"{name}(_0)", (node,))
    for name, samples in site.names.items():
        for owner in samples.values():
            for method in _methods_taking(owner, kind):
                yield 2.5 + penalty, Template(f"{name}.{method}(_0)", (node,))


def _methods_taking(owner: object, kind: type) -> Iterator[str]:
    """Yield the methods of one of the course's objects that take just one value of this kind."""
    if is_from_library(owner):
        for name, method in vars(type(owner)).items():
            types = list(getattr(method, "__annotations__", {}).values())  # the result's is last
            if name[0] != "_" and len(types) == 2 and types[0] in (kind, kind.__name__):
                yield name


def joined_with_phrases(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield the expression combined with each phrase, by an operator that suits them both."""
    kind = next((each for each in site.scope.samples(node) if each is not NoneType), NoneType)
    numbers = [phrase for phrase in site.phrases if kind is int and int in phrase.samples]
    if isinstance(node, ast.Constant):
        for phrase in numbers:
            yield 3.3 + phrase.price, Template(f"{phrase.text} - 1")
        return
    for text, price, samples in site.phrases:
        if text == text_of(node):
            continue
        if kind is int and int in samples:
            for sign, extra in {"+": 0, "-": 0, "%": 0, "*": 1, "//": 1}.items():
                yield 4.7 + price + extra, Template(f"_0 {sign} ({text})", (node,))
        elif kind in _JOINS and kind in samples:
            yield 4.5 + price, Template(_JOINS[kind].format("_0", text), (node,))
            yield 4.5 + price, Template(_JOINS[kind].format(text, "_0"), (node,))
    if kind is int:
        for code in "_0 ** 2", "2 * _0", "_0 // 2":
            yield 5, Template(code, (node,))


def with_conditions(site: EditSite, node: ast.expr) -> PricedChanges:
    """Yield a condition negated, or with a clause that tells the failing case from the others."""
    parent = site.scope.parents[node]
    is_test = getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ())
    if not is_test and bool not in site.scope.samples(node):
        return
    if not isinstance(node, ast.Compare | ast.Constant):
        yield 2.5, Template("not _0", (node,))
    if isinstance(parent, ast.BoolOp | ast.UnaryOp):
        return
    extra = 0 if is_test or isinstance(parent, ast.Return | ast.Lambda) else 2
    for price, fact in site.conditions:
        yield 3.3 + extra + price, Template(f"not ({fact}) and _0", (node,))
        yield 3.3 + extra + price, Template(f"{fact} or _0", (node,))
    for text, price, samples in site.phrases:
        if bool in samples and price:
            codes = [f"_0 and {text}", f"_0 and not {text}", f"_0 or {text}"]
        elif LISTS.pair in samples and price:
            codes = [f"_0 and bool({text})", f"_0 and not {text}"]
        else:
            continue
        for code in codes:
            yield 3.5 + extra + price, Template(code, (node,))
