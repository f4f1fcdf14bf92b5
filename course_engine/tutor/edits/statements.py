"""The changes to whole statements that students' answers need: rewritten, dropped or moved."""

import ast
from collections.abc import Iterator
from types import NoneType

from course_engine.tutor.edits.edit import Edit, EditKind, PricedChanges
from course_engine.tutor.edits.scope import EditSite, has_callable, mismatch, text_of
from course_engine.tutor.edits.statement_additions import possible_results
from course_engine.tutor.trees import Change, Template, ancestors, blocks_of, copy_with
from course_engine.tutor.values import fields_of

_Rewritings = Iterator[tuple[float, EditKind, Change]]
_Changes = dict[ast.AST, Change]
_REMOVED = Template("")
_IF_TRUE = ast.parse("if True: pass").body[0]  # to put a whole block in one hole
_ASSIGNABLE = ast.Name, ast.Attribute, ast.Subscript


def rewritings(site: EditSite) -> Iterator[Edit]:
    """Drop the statement, or make it another sort of statement."""
    node = site.statement
    for price, kind, change in _rewritten(site):
        yield Edit(price, kind, node.lineno, {node: change})
    if isinstance(node, ast.Try) and node.handlers:
        yield Edit(2.5, EditKind.EXTRA, node.handlers[0].lineno, {node: _sequence(*node.body)})


def _rewritten(site: EditSite) -> _Rewritings:
    node = site.statement
    yield 3.5 if blocks_of(node) else 3, EditKind.EXTRA, _REMOVED
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, last])):
            yield 1.5, EditKind.STATEMENT, Template("return _0", (last,))
        case ast.Expr(value=value):
            for price, change in _uses_of_result(site, value):
                yield price, EditKind.UNUSED, change
        case ast.Return(value=value):
            yield from _return(site, value)
        case ast.Assign(targets=[target], value=value):
            yield from _assignment(target, value)
        case ast.AugAssign(target=target, value=value):
            for sign in "=", "+=", "-=", "*=":
                yield 3, EditKind.STATEMENT, Template(f"{text_of(target)} {sign} _0", (value,))
        case ast.For(target=ast.Name(id=name), iter=items, body=body) if site.crashed:
            holes = items, copy_with(_IF_TRUE, body=body)
            for sample in site.scope.samples(items).values():  # a node, perhaps, and no list
                for link in fields_of(sample):
                    walk = f"{name} = _0\nwhile {name}:\n _1\n {name} = {name}.{link}"
                    yield 2, EditKind.STATEMENT, Template(walk, holes)
        case ast.If() | ast.While():
            yield from _branch_or_loop(node)
        case ast.Break() | ast.Continue() | ast.Pass():
            for word in "break", "continue", "return":
                yield 2.5, EditKind.STATEMENT, Template(word)


def _return(site: EditSite, value: ast.expr | None) -> _Rewritings:
    if site.loops:
        yield 3.5, EditKind.STATEMENT, Template("break")
    if value is None:
        for price, text in possible_results(site):
            yield 2.5 + price, EditKind.STATEMENT, Template(f"return {text}")
        return
    is_error = any(issubclass(kind, Exception) for kind in site.scope.samples(value))
    yield 1.2 if is_error else 3, EditKind.STATEMENT, Template("raise _0", (value,))
    if getattr(site.function, "name", "").startswith("test_"):
        yield 2.5, EditKind.STATEMENT, Template("assert _0", (value,))
    if site.loops:
        yield 3, EditKind.STATEMENT, Template("if _0:\n return True", (value,))
        yield 3, EditKind.STATEMENT, Template("if not _0:\n return False", (value,))
    if receiver := _receiver(value):
        yield 2, EditKind.STATEMENT, Template(f"_0\nreturn {text_of(receiver)}", (value,))


def _assignment(target: ast.expr, value: ast.expr) -> _Rewritings:
    text = text_of(target)
    if isinstance(target, _ASSIGNABLE):
        yield 2.5, EditKind.STATEMENT, Template(f"{text} += _0", (value,))
        yield 4, EditKind.STATEMENT, Template(f"{text} = {text} and _0", (value,))
    if isinstance(value, ast.Call):
        yield 2.5, EditKind.UNUSED, Template("_0", (value,))
    yield 4.5, EditKind.STATEMENT, Template("return _0", (value,))


def _branch_or_loop(node: ast.If | ast.While) -> _Rewritings:
    other = ast.While if isinstance(node, ast.If) else ast.If
    yield 3, EditKind.STATEMENT, ast.copy_location(other(node.test, node.body, node.orelse), node)


def _uses_of_result(site: EditSite, value: ast.expr) -> PricedChanges:
    """Yield what might have been done with a result that is thrown away."""
    samples = site.scope.samples(value)
    if has_callable(samples):
        yield 1, Template("_0()", (value,))
    yield 3.5 if samples.keys() == {NoneType} else 1.5, Template("return _0", (value,))
    if isinstance(value, ast.Compare):
        yield 1.5, Template("assert _0", (value,))
        yield 1.5, Template(f"{text_of(value.left)} = _0", (value.comparators[0],))
    if samples.keys() - {NoneType}:
        for target in site.targets:
            penalty = mismatch(samples, target.samples)
            if target.text in text_of(value):
                penalty -= 1
            yield 2.5 + penalty + target.price, Template(f"{target.text} = _0", (value,))
            yield 3.5 + penalty + target.price, Template(f"{target.text} += _0", (value,))
    if isinstance(value, ast.Call) and len(value.args) == 1 and (items := _receiver(value)):
        yield 3.5, Template("_0.insert(0, _1)", (items, value.args[0]))


def _receiver(call: ast.expr) -> ast.expr | None:
    """Return the list in `items.sort()`."""
    method = call.func if isinstance(call, ast.Call) else None
    return method.value if isinstance(method, ast.Attribute) else None


def _sequence(*statements: ast.AST) -> Template:
    """Return a template for these statements, one after another."""
    return Template("\n".join(f"_{n}" for n in range(len(statements))), statements)


def moves(site: EditSite) -> Iterator[Edit]:
    """Move the statement down or up, or out of or into a block."""
    node = site.statement
    block = site.block
    at = block.index(node)
    for distance, later in enumerate(block[at + 1 : at + 4]):
        lowered: _Changes = {node: _REMOVED, later: _sequence(later, node)}
        yield Edit(2.3 + distance, EditKind.ORDER, later.lineno, lowered)
        if distance == 0:
            yield from _joined_with_next(node, later)
    # To go up by one is for the statement above to go down.
    for distance, earlier in enumerate(block[:at][::-1][1:4]):
        raised: _Changes = {node: _REMOVED, earlier: _sequence(node, earlier)}
        yield Edit(3.3 + distance, EditKind.ORDER, node.lineno, raised)
    yield from _moves_out(site, rest=block[at + 1 :])
    for neighbour in block[max(0, at - 1) : at + 2]:
        if neighbour is not node and not isinstance(neighbour, ast.FunctionDef):
            yield from _moves_into(node, neighbour, 2.7, at_end=neighbour.lineno < node.lineno)


def _joined_with_next(node: ast.stmt, later: ast.stmt) -> Iterator[Edit]:
    """Make two assignments at once, swap two stages of a pipeline, or turn `if` into `elif`."""
    if isinstance(node, ast.Assign) and isinstance(later, ast.Assign):
        targets = f"{text_of(node.targets[0])}, {text_of(later.targets[0])}"
        both = Template(f"{targets} = _0, _1", (node.value, later.value))
        yield Edit(3, EditKind.ORDER, later.lineno, {later: _REMOVED, node: both})
        first = node.value
        second = later.value
        if isinstance(first, ast.Call) and isinstance(second, ast.Call):
            swapped: _Changes = {  # each keeps the first argument, from the stage before
                first: copy_with(second, args=[*first.args[:1], *second.args[1:]]),
                second: copy_with(first, args=[*second.args[:1], *first.args[1:]]),
            }
            yield Edit(3, EditKind.ORDER, later.lineno, swapped)
    if isinstance(node, ast.If) and isinstance(later, ast.If) and not node.orelse:
        chained: _Changes = {node: copy_with(node, orelse=[later]), later: _REMOVED}
        yield Edit(3, EditKind.STATEMENT, later.lineno, chained)


def _moves_out(site: EditSite, rest: list[ast.stmt]) -> Iterator[Edit]:
    """Move the statement out of each block that it is in, alone or with the `rest` of its own."""
    node = site.statement
    line = node.lineno
    around = list(ancestors(node, site.scope.parents))[1:]
    if site.function not in around:
        return
    for outer in around[: around.index(site.function)]:
        if not isinstance(outer, ast.stmt):
            continue
        after: _Changes = {node: _REMOVED, outer: _sequence(outer, node)}
        yield Edit(3.5 if rest else 1.5, EditKind.PLACE, line, after)
        yield Edit(3, EditKind.PLACE, line, {node: _REMOVED, outer: _sequence(node, outer)})
        if rest:
            all_after: _Changes = dict.fromkeys([node, *rest], _REMOVED)
            all_after[outer] = _sequence(outer, node, *rest)
            yield Edit(3.5, EditKind.PLACE, line, all_after)


def _moves_into(node: ast.stmt, host: ast.stmt, price: float, at_end: bool) -> Iterator[Edit]:
    """Move the statement to the start or the end of each block of `host`, at any depth."""
    for block in blocks_of(host):
        edge = block[-1 if at_end else 0]
        moved = _sequence(edge, node) if at_end else _sequence(node, edge)
        yield Edit(price, EditKind.PLACE, node.lineno, {node: _REMOVED, edge: moved})
        yield from _moves_into(node, edge, price + 1, at_end)
