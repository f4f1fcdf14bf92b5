"""The statements that students' answers lack: a step, an early exit, or a special case."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import product
from types import NoneType
from typing import Any

from course_engine.tutor.edit import Edit, EditKind
from course_engine.tutor.scope import Site, misfit, stored_in
from course_engine.tutor.trees import LOOPS, Text, is_docstring
from course_engine.tutor.values import LISTS, family, fields_of, is_settable

Priced = Iterator[tuple[float, str]]
_IN_AND_OUT: dict[type, list[str]] = {
    list: ["append({})", "remove({})"],
    set: ["add({})", "discard({})"],
}
_LEAVING = ast.Return, ast.Break, ast.Continue, ast.Raise


def early_exits(site: Site) -> Iterator[Edit]:
    """A case that the failing input needs, and the passing ones did not."""
    node = site.statement
    if isinstance(node, ast.FunctionDef):
        return
    first = all(is_docstring(each) for each in site.block[: site.block.index(node)])
    at_top = first and site.unit.parents[node] is site.function
    base = 2 if at_top or site.crashed else 3 if first else 4
    lines = (node.lineno,) if site.crashed else _gap_before(site)
    actions = [(price, f"return {text}") for price, text in results(site)]
    actions += [(0.5, "continue"), (1, "break")] if site.loops else []
    actions += [(0, "raise ValueError")] if site.unit.survey.outcome.wants_error else []
    for (price, fact), (more, action) in product(site.conditions[:8], sorted(actions)[:14]):
        change = Text(f"if {fact}:\n {action}\n_0", (node,))
        where = (*lines, *_tested_at(site, fact)) if at_top else lines
        yield Edit(base + price + more, EditKind.MISSING_CASE, where, {node: change})
    for price, fact in site.conditions:
        change = Text(f"if not ({fact}):\n _0", (node,))
        yield Edit(
            3.5 - site.crashed + price, EditKind.MISSING_CASE, (node.lineno,), {node: change}
        )
    for other in ast.walk(site.unit.tree) if at_top else ():
        if isinstance(other, ast.If) and isinstance(other.body[0], ast.Raise) and not other.orelse:
            change = Text(f"{site.unit.text(other)}\n_0", (node,))
            yield Edit(2, EditKind.MISSING_CASE, lines, {node: change})


def conditional_steps(site: Site) -> Iterator[Edit]:
    node = site.statement
    steps = [(price - 2, text) for price, text in _assignments(site) if "." in text]
    for name, samples in site.names.items():
        for kind in samples.keys() & {list, set}:
            steps += [(price - 2.5, text) for price, text in _container_steps(site, name, kind)]
    special = [(price, fact) for price, fact in site.conditions[:6] if price < 2]
    lines = (node.lineno,) if site.crashed else _gap_before(site)
    for (price, fact), (more, step) in product(special, sorted(steps)[:30]):
        change = Text(f"if {fact}:\n {step}\n_0", (node,))
        yield Edit(3.5 + price + more, EditKind.MISSING_CASE, lines, {node: change})
        if site.crashed:
            change = Text(f"if {fact}:\n {step}\nelse:\n _0", (node,))
            yield Edit(2.5 + price + more, EditKind.MISSING_CASE, lines, {node: change})


def forgotten_steps(site: Site) -> Iterator[Edit]:
    yield from _inserted(site, list(_steps(site)), _endings(site))
    node = site.statement
    if site.crashed and issubclass(site.unit.survey.outcome.error or BaseException, NameError):
        first = site.function.body[0]  # type: ignore[attr-defined]
        unknown = (
            n for n in ast.walk(node) if isinstance(n, ast.Name) and not site.unit.samples(n)
        )
        for name, value in product(dict.fromkeys(n.id for n in unknown), ["[]", "0", "None"]):
            if name not in site.names and name not in site.unit.tools:
                change = Text(f"{name} = {value}\n_0", (first,))
                yield Edit(3, EditKind.MISSING_STEP, (first.lineno, node.lineno), {first: change})


def assignments(site: Site) -> Iterator[Edit]:
    steps = sorted(_assignments(site))[:60]
    for other in ast.walk(site.function):
        if isinstance(other, ast.Assign | ast.AugAssign | ast.Expr) and other is not site.statement:
            steps.append((3.7, site.unit.text(other)))
    return _inserted(site, steps, ())


def _inserted(
    site: Site, steps: list[tuple[float, str]], endings: Iterable[tuple[float, str]]
) -> Iterator[Edit]:
    """Each step before the statement, and after it if it ends its block."""
    node = site.statement
    block = site.block
    after_loop = node is not block[0] and isinstance(block[block.index(node) - 1], LOOPS)
    extra = 0 if after_loop else 0.5 if node is block[0] or isinstance(node, _LEAVING) else 1
    lines = _gap_before(site)
    for price, text in steps:
        yield Edit(
            price + extra, EditKind.MISSING_STEP, lines, {node: Text(f"{text}\n_0", (node,))}
        )
    if node is block[-1] and not isinstance(node, _LEAVING):
        last = max(each.lineno for each in ast.walk(node) if isinstance(each, ast.stmt))
        lines = (last, *[number for number in site.lines if number > last][:1])
        for price, text in [*steps, *endings]:
            yield Edit(price, EditKind.MISSING_STEP, lines, {node: Text(f"_0\n{text}", (node,))})


def _tested_at(site: Site, fact: str) -> list[int]:
    """The one later condition on the fact's variables, which was meant to cover the case."""
    names = set(re.findall(r"\w+", fact)) & site.names.keys()
    tests = [n.test for n in ast.walk(site.function) if isinstance(n, ast.If | ast.While)]
    about = [t for t in tests if names & {n.id for n in ast.walk(t) if isinstance(n, ast.Name)}]
    return [test.lineno for test in about if len(about) == 1]


def _gap_before(site: Site) -> tuple[int, ...]:
    line = site.statement.lineno
    return *[number for number in site.lines if number < line][-1:], line


def results(site: Site) -> Priced:
    """What the function might return."""
    returns = [n.value for n in ast.walk(site.function) if isinstance(n, ast.Return) and n.value]
    wanted = {kind: v for each in returns for kind, v in site.unit.samples(each).items()}
    for each in returns:
        if isinstance(each, ast.Tuple) and len(each.elts) == 2:
            wanted |= {tuple: ()}
            parts = ["None", *(term.text for term in site.terms if not term.price)][:4]
            parts += [LISTS.empty_name] if LISTS.empty_name in site.unit.tools else []
            yield from ((0.4 * (a != b), f"{a}, {b}") for a, b in product(parts, repeat=2))
        elif not isinstance(each, ast.Constant | ast.Name):
            yield 1.5, site.unit.text(each)
    yield 0 if not returns else 0.5, "None"
    for term in [*site.constants(), *site.terms] if returns else ():
        odd = misfit(wanted, term.samples)
        if odd < 3 and term.text != "None":
            yield max(0, term.price - 0.5) + odd, term.text


def _endings(site: Site) -> Priced:
    """What can only come last in a block."""
    parent = site.unit.parents[site.statement]
    for name in sorted(stored_in(ast.walk(site.statement)) - site.names.keys()):
        yield 2.5, f"return {name}"
    if site.loops and not isinstance(parent, LOOPS):
        yield from ((2.5, "break"), (3.5, "continue"))
    base = 1.5 if parent is site.function else 3
    yield from ((base + price, f"return {text}") for price, text in results(site))
    if parent is site.function:
        yield from ((2.5 + term.price, f"return {term.text}") for term in site.terms)
    for other in ast.walk(site.unit.tree) if "self" in site.names else ():
        if isinstance(other, ast.Assign) and site.unit.text(other.targets[0]).startswith("self."):
            yield 2.5 if isinstance(other.value, ast.Constant) else 3.5, site.unit.text(other)


def _steps(site: Site) -> Priced:
    """Statements that are often forgotten."""
    moving = stored_in(node for loop in site.loops[:1] for node in ast.walk(loop))
    for name, samples in site.names.items():
        stuck = 1.5 * (name in moving) if site.loops else 3.5
        for kind, value in samples.items():
            if kind is int:
                yield from ((2 + stuck, f"{name} += 1"), (3 + stuck, f"{name} -= 1"))
            if kind is bool:
                yield 3.5, f"{name} = not {name}"
            yield from ((2 + stuck, f"{name} = {name}.{link}") for link in _links_of(value))
            if kind is LISTS.pair and LISTS.rest_name in site.unit.tools:
                yield 2 + stuck, f"{name} = {LISTS.rest_name}({name})"
            if kind in (list, set, dict):
                yield from _container_steps(site, name, kind)
    yield from _loose_ends(site)


def _links_of(value: object) -> list[str]:
    """The fields of a node that lead to another."""
    fields = fields_of(value) if is_settable(value) else {}
    return [name for name, held in fields.items() if family(held) in (family(value), NoneType)]


def _loose_ends(site: Site) -> Priced:
    """A chain that is built node by node must be ended, or have what is left joined on."""
    stores = (n for n in ast.walk(site.function) if isinstance(n, ast.Attribute))
    set_here = [n for n in stores if isinstance(n.ctx, ast.Store) and site.unit.samples(n.value)]
    links = [n for n in set_here if n.attr in _links_of([*site.unit.samples(n.value).values()][-1])]
    ends = list(dict.fromkeys(map(site.unit.text, links)))
    yield from ((3, f"{end} = None") for end in ends)
    yield from [(3, f"{' = '.join(ends)} = None")] if ends[1:] else ()
    for link in links:
        if isinstance(link.value, ast.Subscript):
            nodes = site.unit.text(link.value.value)
            yield 3, f"for _end in {nodes}:\n _end.{link.attr} = None"
            yield 3, f"{nodes}[-1].{link.attr} = None"
            for term in site.terms:
                if not term.price and not misfit(site.unit.samples(link.value), term.samples):
                    yield 3, f"{site.unit.text(link.value)} = {term.text}"
    at = site.block.index(site.statement)
    match site.block[at - 1] if at else None:
        case ast.While(test=ast.BoolOp() as test):
            names = dict.fromkeys(n.id for n in ast.walk(test) if isinstance(n, ast.Name))
            yield from ((2.5, f"{end} = {' or '.join(names)}") for end in ends)


def _container_steps(site: Site, name: str, kind: type) -> Priced:
    yield 4, f"{name} = {name}.copy()"
    if kind is list:
        yield from ((5, f"{name}.{call}") for call in ("sort()", "reverse()", "sort(reverse=True)"))
    holder: Any = site.names[name][kind]
    inside = {family(each): each for each in list(holder)[:1]}
    for term in site.terms:
        if term.text != name and term.price <= 1.5:
            odd = 0 if kind is dict else misfit(inside, term.samples)
            for rank, form in enumerate(_IN_AND_OUT.get(kind, ())):
                yield 3.3 + rank + term.price + odd, f"{name}.{form.format(term.text)}"
            for key in site.names if kind is dict else ():
                yield 4.5 + term.price, f"{name}[{key}] = {term.text}"


def _assignments(site: Site) -> Priced:
    near = [term for term in [*site.terms, *site.constants()] if term.price < 1.5]
    for place, term in product(site.places, near):
        odd = misfit(place.samples, term.samples)
        if odd < 1 and place.text != term.text:
            yield 3.3 + odd + term.price + 0.3 * place.price, f"{place.text} = {term.text}"
