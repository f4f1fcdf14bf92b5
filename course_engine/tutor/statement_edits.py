"""The changes to whole statements that students' answers need: rewritten, dropped or moved."""

import ast
from collections.abc import Iterator
from types import NoneType

from course_engine.tutor.added_statements import results
from course_engine.tutor.edit import Edit, EditKind
from course_engine.tutor.scope import Site, misfit
from course_engine.tutor.trees import Change, Text, altered, ancestors, blocks_of
from course_engine.tutor.values import LISTS, fields_of

_GONE = Text("")
_ALWAYS = ast.parse("if True: pass").body[0]


def rewritings(site: Site) -> Iterator[Edit]:
    for price, kind, change in _rewritten(site):
        yield Edit(price, kind, (site.statement.lineno,), {site.statement: change})
    yield from _unguarded(site)


def _rewritten(site: Site) -> Iterator[tuple[float, EditKind, Change]]:
    node = site.statement
    yield 3 if not blocks_of(node) else 3.5, EditKind.EXTRA, _GONE
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, last])):
            yield 1.5, EditKind.STATEMENT, Text("return _0", (last,))
        case ast.Expr(value=value):
            yield from ((price, EditKind.UNUSED, change) for price, change in _uses(site, value))
        case ast.Return(value=value):
            for word in ("continue", "break") if site.loops else ():
                yield 3.5, EditKind.STATEMENT, Text(word)
            if value is None:
                for price, text in results(site):
                    yield 2.5 + price, EditKind.RESULT, Text(f"return {text}")
                return
            yield 3.5, EditKind.STATEMENT, Text("_0", (value,))
            errors = any(issubclass(kind, Exception) for kind in site.unit.samples(value))
            yield 1.2 if errors else 3, EditKind.STATEMENT, Text("raise _0", (value,))
            yield 2.5, EditKind.STATEMENT, Text("assert _0", (value,))
            for test in ("_0", "not _0") if site.loops else ():
                verdict = f"if {test}:\n return {test == '_0'}"
                yield 3, EditKind.STATEMENT, Text(verdict, (value,))
            if receiver := _receiver(value):
                yield 2, EditKind.RESULT, Text(f"_0\nreturn {site.unit.text(receiver)}", (value,))
        case ast.Assign(targets=[target], value=value):
            text = site.unit.text(target)
            if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
                yield 2.5, EditKind.STATEMENT, Text(f"{text} += _0", (value,))
                yield 4, EditKind.STATEMENT, Text(f"{text} = {text} and _0", (value,))
                yield 4, EditKind.STATEMENT, Text(f"{text} = {text} or _0", (value,))
            if isinstance(value, ast.Call):
                yield 2.5, EditKind.UNUSED, Text("_0", (value,))
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield 3.5, EditKind.TARGET, Text(f"{site.unit.text(value)} = {text}")
            yield 4.5, EditKind.STATEMENT, Text("return _0", (value,))
        case ast.AugAssign(target=target, value=value):
            for sign in "=", "+=", "-=", "*=":
                yield 3, EditKind.VALUE, Text(f"{site.unit.text(target)} {sign} _0", (value,))
        case ast.For(target=ast.Name(id=name), iter=items, body=body) if site.crashed:
            for link in (n for v in site.unit.samples(items).values() for n in fields_of(v)):
                walk = f"{name} = _0\nwhile {name}:\n _1\n {name} = {name}.{link}"
                yield 2, EditKind.LOOP_ITEMS, Text(walk, (items, altered(_ALWAYS, body=body)))
        case ast.If() | ast.While():
            yield from _branches(site, node)
        case ast.Break() | ast.Continue() | ast.Pass():
            for word in "break", "continue", "return":
                yield 2.5, EditKind.STATEMENT, Text(word)
        case ast.Raise():
            yield 2.5, EditKind.STATEMENT, Text("raise ValueError")


def _receiver(call: ast.expr) -> ast.expr | None:
    """The list in `items.sort()`."""
    method = call.func if isinstance(call, ast.Call) else None
    return method.value if isinstance(method, ast.Attribute) else None


def _uses(site: Site, value: ast.expr) -> Iterator[tuple[float, Change]]:
    """What might have been done with a result that is thrown away."""
    samples = site.unit.samples(value)
    if any(map(callable, samples.values())):
        yield 1, Text("_0()", (value,))
    yield 1.5 + 2 * (samples.keys() == {NoneType}), Text("return _0", (value,))
    if isinstance(value, ast.Compare):
        yield 1.5, Text("assert _0", (value,))
        yield 1.5, Text(f"{site.unit.text(value.left)} = _0", (value.comparators[0],))
    for term in site.places if samples.keys() - {NoneType} else ():
        odd = misfit(samples, term.samples) - (term.text in site.unit.text(value))
        yield 2.5 + odd + term.price, Text(f"{term.text} = _0", (value,))
        yield 3.5 + odd + term.price, Text(f"{term.text} += _0", (value,))
        if list in term.samples:
            yield 3.5 + term.price, Text(f"{term.text}.append(_0)", (value,))
    if isinstance(value, ast.Call) and len(value.args) == 2 and (receiver := _receiver(value)):
        text = site.unit.text(receiver)  # a new list, where `insert` changes one that is shared
        yield 3.5, Text(f"{text} = [_0, *{text}]", (value.args[1],))
    if isinstance(value, ast.Call) and len(value.args) == 1 and (receiver := _receiver(value)):
        text = site.unit.text(receiver)
        item = (value.args[0],)
        yield 3.5, Text(f"{text}.insert(0, _0)", item)
        if site.crashed:
            if LISTS.prepend_name:
                yield 2.5, Text(f"{text} = {LISTS.prepend_name}(_0, {text})", item)
            yield 2.5, Text(f"{text} += (_0,)", item)


def _branches(site: Site, node: ast.If | ast.While) -> Iterator[tuple[float, EditKind, Change]]:
    other = ast.While if isinstance(node, ast.If) else ast.If
    yield 3, EditKind.STATEMENT, ast.copy_location(other(node.test, node.body, node.orelse), node)
    yield 4, EditKind.TEST, _in_a_row(*node.body)
    if node.orelse:
        yield 3.5, EditKind.STATEMENT, _in_a_row(altered(node, orelse=[]), *node.orelse)


def _in_a_row(*statements: ast.AST) -> Text:
    return Text("\n".join(f"_{n}" for n in range(len(statements))), statements)


def _unguarded(site: Site) -> Iterator[Edit]:
    if isinstance(node := site.statement, ast.Try) and node.handlers:
        yield Edit(
            2.5,
            EditKind.EXTRA,
            (node.lineno, node.handlers[0].lineno),
            {node: _in_a_row(*node.body)},
        )


def moves(site: Site) -> Iterator[Edit]:
    node = site.statement
    parents = site.unit.parents
    block = site.block
    line = (node.lineno,)
    at = block.index(node)
    for distance, later in enumerate(block[at + 1 : at + 4]):
        swapped: dict[ast.AST, Change] = {node: _GONE, later: _in_a_row(later, node)}
        yield Edit(2.3 + distance, EditKind.ORDER, (node.lineno, later.lineno), swapped)
        if isinstance(node, ast.Assign) and isinstance(later, ast.Assign) and not distance:
            targets = ", ".join(site.unit.text(each.targets[0]) for each in (node, later))
            both: dict[ast.AST, Change] = {later: _GONE}
            both[node] = Text(f"{targets} = _0, _1", (node.value, later.value))
            yield Edit(3, EditKind.ORDER, (node.lineno, later.lineno), both)
            if isinstance(node.value, ast.Call) and isinstance(later.value, ast.Call):
                calls = node.value, later.value  # each works on what the step before gave
                firsts = (each.args[:1] for each in calls)
                crossed = zip(calls, calls[::-1], firsts, strict=True)
                turned: dict[ast.AST, Change] = {
                    old: altered(new, args=[*first, *new.args[1:]]) for old, new, first in crossed
                }
                yield Edit(3, EditKind.ORDER, (node.lineno, later.lineno), turned)
        if isinstance(node, ast.If) and isinstance(later, ast.If) and not (distance or node.orelse):
            chained: dict[ast.AST, Change] = {node: altered(node, orelse=[later]), later: _GONE}
            yield Edit(3, EditKind.STATEMENT, (later.lineno,), chained)
    for distance, earlier in enumerate(block[:at][::-1][1:4]):
        raised: dict[ast.AST, Change] = {node: _GONE, earlier: _in_a_row(node, earlier)}
        yield Edit(3.3 + distance, EditKind.ORDER, (earlier.lineno, node.lineno), raised)
    around = list(ancestors(node, parents))[1:]
    for outer in around[: around.index(site.function)] if site.function in around else ():
        if isinstance(outer, ast.stmt):
            after: dict[ast.AST, Change] = {node: _GONE, outer: _in_a_row(outer, node)}
            yield Edit(1.5 if node is block[-1] else 3.5, EditKind.PLACE, line, after)
            yield Edit(3, EditKind.PLACE, line, {node: _GONE, outer: _in_a_row(node, outer)})
            if rest := block[at + 1 :]:
                after = {
                    **dict.fromkeys([node, *rest], _GONE),
                    outer: _in_a_row(outer, node, *rest),
                }
                yield Edit(3.5, EditKind.PLACE, line, after)
    for neighbour in block[max(0, at - 1) : at + 2]:
        if neighbour is not node and not isinstance(neighbour, ast.FunctionDef):
            yield from _moves_into(node, neighbour, 2.7, neighbour.lineno < node.lineno)


def _moves_into(node: ast.stmt, host: ast.stmt, price: float, at_end: bool) -> Iterator[Edit]:
    for block in blocks_of(host):
        edge = block[-1 if at_end else 0]
        moved = _in_a_row(edge, node) if at_end else _in_a_row(node, edge)
        yield Edit(price, EditKind.PLACE, (node.lineno,), {node: _GONE, edge: moved})
        yield from _moves_into(node, edge, price + 1, at_end)
    if isinstance(host, ast.If) and not host.orelse and at_end:
        moved_in: dict[ast.AST, Change] = {node: _GONE, host: altered(host, orelse=[node])}
        yield Edit(price + 0.5, EditKind.PLACE, (node.lineno,), moved_in)
