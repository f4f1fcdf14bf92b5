"""The statements that students' answers lack: a step, an early exit, or a special case."""

import ast
from collections.abc import Iterable, Iterator
from itertools import product
from types import NoneType
from typing import Any

from course_engine.tutor.edits.edit import Edit, EditKind
from course_engine.tutor.edits.scope import EditSite, mismatch, text_of
from course_engine.tutor.execution_profile import Samples
from course_engine.tutor.trees import LOOPS, Template, is_docstring, stored_in
from course_engine.tutor.values import LISTS, fields_of, is_settable, type_family

PricedCode = Iterator[tuple[float, str]]
_ADD_AND_REMOVE: dict[type, list[str]] = {list: ["append", "remove"], set: ["add", "discard"]}
_LEAVING = ast.Return, ast.Break, ast.Continue, ast.Raise


def early_exits(site: EditSite) -> Iterator[Edit]:
    """Add a case that the failing input needs, and the passing ones did not."""
    node = site.statement
    if isinstance(node, ast.FunctionDef):
        return
    is_first = all(is_docstring(each) for each in site.block[: site.block.index(node)])
    starts_function = is_first and site.scope.parents[node] is site.function
    base = 3 if is_first else 4
    if starts_function or site.crashed:
        base = 2
    for (price, fact), (more, action) in product(site.conditions[:8], _exits(site)):
        yield _missing_case(base + price + more, node, fact, f"if {fact}:\n {action}\n_0")
    base_to_skip = 2.5 if site.crashed else 3.5
    for price, fact in site.conditions:
        yield _missing_case(base_to_skip + price, node, fact, f"if not ({fact}):\n _0")
    if starts_function:  # another method may have the test that this one lacks
        for other in ast.walk(site.scope.tree):
            match other:
                case ast.If(test=test, body=[ast.Raise(), *_], orelse=[]):
                    yield _missing_case(2, node, text_of(test), f"{text_of(other)}\n_0")


def conditional_steps(site: EditSite) -> Iterator[Edit]:
    """Add a step that is taken only in a case such as the failing one."""
    node = site.statement
    steps = [(price - 2, text) for price, text in _assignments(site) if "." in text]
    for name, samples in site.names.items():
        for kind in list, set:
            if kind in samples:
                steps += [(price - 2.5, text) for price, text in _container_steps(site, name, kind)]
    unusual = [(price, fact) for price, fact in site.conditions[:6] if price < 2]
    for (price, fact), (more, step) in product(unusual, sorted(steps)[:30]):
        yield _missing_case(3.5 + price + more, node, fact, f"if {fact}:\n {step}\n_0")


def forgotten_steps(site: EditSite) -> Iterator[Edit]:
    """Add one of the statements that are most often forgotten."""
    return _inserted(site, list(_common_steps(site)), _endings(site))


def assignments(site: EditSite) -> Iterator[Edit]:
    """Add an assignment, or repeat a statement from elsewhere in the function."""
    steps = sorted(_assignments(site))[:60]
    for other in ast.walk(site.function):
        if isinstance(other, ast.Assign | ast.AugAssign | ast.Expr) and other is not site.statement:
            steps.append((3.7, text_of(other)))
    return _inserted(site, steps, endings=())


def possible_results(site: EditSite) -> PricedCode:
    """Yield what the function might return, going by what it returns elsewhere."""
    returned = [n.value for n in ast.walk(site.function) if isinstance(n, ast.Return) and n.value]
    if not returned:
        yield 0, "None"
        return
    wanted: Samples = {}
    for each in returned:
        wanted |= site.scope.samples(each)
    for each in returned:
        if isinstance(each, ast.Tuple) and len(each.elts) == 2:
            wanted[tuple] = ()
            parts = ["None", *(phrase.text for phrase in site.phrases if not phrase.price)][:4]
            if LISTS.empty_name in site.scope.tools:
                parts.append(LISTS.empty_name)
            for a, b in product(parts, repeat=2):
                yield 0 if a == b else 0.4, f"{a}, {b}"
        elif not isinstance(each, ast.Constant | ast.Name):
            yield 1.5, text_of(each)
    yield 0.5, "None"
    for phrase in [*site.constants(), *site.phrases]:
        penalty = mismatch(wanted, phrase.samples)
        if penalty < 3 and phrase.text != "None":
            yield max(0, phrase.price - 0.5) + penalty, phrase.text


def _missing_case(price: float, node: ast.stmt, fact: str, code: str) -> Edit:
    return Edit(price, EditKind.MISSING_CASE, node.lineno, {node: Template(code, (node,))}, fact)


def _step_before(price: float, node: ast.stmt, step: str) -> Edit:
    change = Template(f"{step}\n_0", (node,))
    return Edit(price, EditKind.STEP_BEFORE, node.lineno, {node: change}, step)


def _step_after(price: float, node: ast.stmt, step: str) -> Edit:
    last = max(each.lineno for each in ast.walk(node) if isinstance(each, ast.stmt))
    return Edit(price, EditKind.STEP_AFTER, last, {node: Template(f"_0\n{step}", (node,))}, step)


def _exits(site: EditSite) -> list[tuple[float, str]]:
    """Return the likeliest statements with which to leave the function or the loop."""
    exits = [(price, f"return {text}") for price, text in possible_results(site)]
    if site.loops:
        exits += [(0.5, "continue"), (1, "break")]
    if site.scope.profile.result.expects_error:
        exits.append((0, "raise ValueError"))
    return sorted(exits)[:14]


def _inserted(
    site: EditSite, steps: list[tuple[float, str]], endings: Iterable[tuple[float, str]]
) -> Iterator[Edit]:
    """Put each step before the statement. If that ends its block, put it or an ending after."""
    node = site.statement
    block = site.block
    at = block.index(node)
    if at and isinstance(block[at - 1], LOOPS):
        extra = 0.0
    elif at == 0 or isinstance(node, _LEAVING):
        extra = 0.5
    else:
        extra = 1
    for price, text in steps:
        yield _step_before(price + extra, node, text)
    if node is block[-1] and not isinstance(node, _LEAVING):
        for price, text in [*steps, *endings]:
            yield _step_after(price, node, text)


def _endings(site: EditSite) -> PricedCode:
    """Yield statements that can only come last in a block."""
    parent = site.scope.parents[site.statement]
    if site.loops and not isinstance(parent, LOOPS):
        yield 2.5, "break"
    base = 1.5 if parent is site.function else 3
    for price, text in possible_results(site):
        yield base + price, f"return {text}"
    if parent is site.function:
        for phrase in site.phrases:
            yield 2.5 + phrase.price, f"return {phrase.text}"
    if "self" in site.names:
        for other in ast.walk(site.scope.tree):
            if isinstance(other, ast.Assign) and text_of(other.targets[0]).startswith("self."):
                yield 2.5 if isinstance(other.value, ast.Constant) else 3.5, text_of(other)


def _common_steps(site: EditSite) -> PricedCode:
    """Yield steps that move a variable on, cheapest for one that the loop never changes."""
    changing = stored_in(ast.walk(site.loops[0])) if site.loops else set()
    for name, samples in site.names.items():
        penalty = 1.5 if name in changing else 0
        if not site.loops:
            penalty = 3.5
        for kind, value in samples.items():
            if kind is int:
                yield 2 + penalty, f"{name} += 1"
                yield 3 + penalty, f"{name} -= 1"
            for link in _links_of(value):
                yield 2 + penalty, f"{name} = {name}.{link}"
            if kind is LISTS.pair and LISTS.rest_name in site.scope.tools:
                yield 2 + penalty, f"{name} = {LISTS.rest_name}({name})"
            if kind in (list, set, dict):
                yield from _container_steps(site, name, kind)
    yield from _chain_endings(site)


def _links_of(value: object) -> list[str]:
    """Return the fields of a node that lead to another."""
    fields = fields_of(value) if is_settable(value) else {}
    kinds = type_family(value), NoneType
    return [name for name, held in fields.items() if type_family(held) in kinds]


def _links_set_in(site: EditSite) -> Iterator[ast.Attribute]:
    """Yield each place where the function assigns to a node's link."""
    for node in ast.walk(site.function):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            owners = list(site.scope.samples(node.value).values())
            if owners and node.attr in _links_of(owners[-1]):
                yield node


def _chain_endings(site: EditSite) -> PricedCode:
    """End a chain that is built node by node, or join on what is left."""
    links = list(_links_set_in(site))
    ends = list(dict.fromkeys(map(text_of, links)))
    for end in ends:
        yield 3, f"{end} = None"
    if len(ends) > 1:
        yield 3, f"{' = '.join(ends)} = None"
    for link in links:
        if isinstance(link.value, ast.Subscript):  # the last nodes are kept in a list
            nodes = text_of(link.value.value)
            yield 3, f"for _end in {nodes}:\n _end.{link.attr} = None"
            yield 3, f"{nodes}[-1].{link.attr} = None"
    at = site.block.index(site.statement)
    match site.block[at - 1] if at else None:
        case ast.While(test=ast.BoolOp() as test):  # it stops when either of two chains runs out
            names = dict.fromkeys(n.id for n in ast.walk(test) if isinstance(n, ast.Name))
            for end in ends:
                yield 2.5, f"{end} = {' or '.join(names)}"


def _container_steps(site: EditSite, name: str, kind: type) -> PricedCode:
    """Yield steps that copy, sort, add to or take from the container called `name`."""
    yield 4, f"{name} = {name}.copy()"
    if kind is list:
        for call in "sort()", "reverse()", "sort(reverse=True)":
            yield 5, f"{name}.{call}"
    container: Any = site.names[name][kind]
    item = {type_family(each): each for each in list(container)[:1]}
    for phrase in site.phrases:
        if phrase.text != name and phrase.price <= 1.5:
            penalty = mismatch(item, phrase.samples)
            for rank, method in enumerate(_ADD_AND_REMOVE.get(kind, ())):
                yield 3.3 + rank + phrase.price + penalty, f"{name}.{method}({phrase.text})"


def _assignments(site: EditSite) -> PricedCode:
    """Yield each assignment of a simple phrase to a target of the same sort."""
    simple = [phrase for phrase in [*site.phrases, *site.constants()] if phrase.price < 1.5]
    for target, phrase in product(site.targets, simple):
        penalty = mismatch(target.samples, phrase.samples)
        if penalty < 1 and target.text != phrase.text:
            price = 3.3 + penalty + phrase.price + 0.3 * target.price
            yield price, f"{target.text} = {phrase.text}"
