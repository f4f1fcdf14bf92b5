"""The changes to whole statements that students' answers need: moved, dropped, added, guarded."""

import ast
from collections.abc import Iterator
from itertools import product
from types import NoneType

from .edit import Edit, Kind
from .scope import Site, Term, misfit, stored_in
from .trees import LOOPS, Change, Text, altered, ancestors, blocks_of
from .values import family, fields_of, is_settable

Priced = Iterator[tuple[float, str]]
_LEAVING = ast.Return, ast.Break, ast.Continue, ast.Raise
_GONE = Text("")


def statement_edits(site: Site) -> Iterator[Edit]:
    statement = site.statement
    for price, kind, change in _rewritten(site):
        yield Edit(price, kind, (statement.lineno,), {statement: change})
    yield from _moves(site)
    if not isinstance(statement, ast.FunctionDef):
        yield from _guards(site)
    yield from _insertions(site)


def _block_of(site: Site, statement: ast.AST) -> list[ast.stmt]:
    return next(block for block in blocks_of(site.unit.parents[statement]) if statement in block)


def _rewritten(site: Site) -> Iterator[tuple[float, Kind, Change]]:
    node = site.statement
    yield 3 if not blocks_of(node) else 3.5, Kind.EXTRA, _GONE
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, last])):
            yield 1.5, Kind.STATEMENT, Text("return _0", (last,))
        case ast.Expr(value=value):
            yield from ((price, Kind.UNUSED, change) for price, change in _uses(site, value))
        case ast.Return(value=value):
            for word in ("continue", "break") if site.loops else ():
                yield 3.5, Kind.STATEMENT, Text(word)
            if value is None:
                for price, text in _results(site):
                    yield 2.5 + price, Kind.RESULT, Text(f"return {text}")
                return
            yield 3.5, Kind.STATEMENT, Text("_0", (value,))
            yield 3, Kind.STATEMENT, Text("raise _0", (value,))
            for test in ("_0", "not _0") if site.loops else ():
                verdict = f"if {test}:\n return {test == '_0'}"
                yield 3, Kind.STATEMENT, Text(verdict, (value,))
            if receiver := _receiver(value):
                yield 2, Kind.RESULT, Text(f"_0\nreturn {site.unit.text(receiver)}", (value,))
        case ast.Assign(targets=[target], value=value):
            text = site.unit.text(target)
            if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
                yield 2.5, Kind.STATEMENT, Text(f"{text} += _0", (value,))
                yield 4, Kind.STATEMENT, Text(f"{text} = {text} and _0", (value,))
                yield 4, Kind.STATEMENT, Text(f"{text} = {text} or _0", (value,))
            if isinstance(value, ast.Call):
                yield 2.5, Kind.UNUSED, Text("_0", (value,))
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield 3.5, Kind.TARGET, Text(f"{site.unit.text(value)} = {text}")
            yield 4.5, Kind.STATEMENT, Text("return _0", (value,))
        case ast.AugAssign(target=target, value=value):
            for sign in "=", "+=", "-=", "*=":
                yield 3, Kind.VALUE, Text(f"{site.unit.text(target)} {sign} _0", (value,))
        case ast.If() | ast.While():
            yield from _branches(site, node)
        case ast.Break() | ast.Continue() | ast.Pass():
            for word in "break", "continue", "return":
                yield 2.5, Kind.STATEMENT, Text(word)
        case ast.Raise():
            yield 2.5, Kind.STATEMENT, Text("raise ValueError")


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
    for term in _places(site) if samples.keys() - {NoneType} else ():
        odd = misfit(samples, term.samples) - (term.text in site.unit.text(value))
        yield 2.5 + odd + term.price, Text(f"{term.text} = _0", (value,))
        yield 3.5 + odd + term.price, Text(f"{term.text} += _0", (value,))
        if list in term.samples:
            yield 3.5 + term.price, Text(f"{term.text}.append(_0)", (value,))
    if isinstance(value, ast.Call) and len(value.args) == 1 and (receiver := _receiver(value)):
        text, item = site.unit.text(receiver), (value.args[0],)
        yield 3.5, Text(f"{text}.insert(0, _0)", item)
        if site.crashed:
            yield from ((2.5, Text(f"{text} = {f}", item)) for f in (f"cons(_0, {text})",))
            yield 2.5, Text(f"{text} += (_0,)", item)


def _branches(site: Site, node: ast.If | ast.While) -> Iterator[tuple[float, Kind, Change]]:
    other = ast.While if isinstance(node, ast.If) else ast.If
    yield 3, Kind.STATEMENT, ast.copy_location(other(node.test, node.body, node.orelse), node)
    yield 4, Kind.TEST, _in_a_row(*node.body)
    if node.orelse:
        yield 3.5, Kind.STATEMENT, _in_a_row(altered(node, orelse=[]), *node.orelse)


def _in_a_row(*statements: ast.AST) -> Text:
    return Text("\n".join(f"_{n}" for n in range(len(statements))), statements)


def _moves(site: Site) -> Iterator[Edit]:
    node, parents = site.statement, site.unit.parents
    block, line = _block_of(site, node), (node.lineno,)
    at = block.index(node)
    for distance, later in enumerate(block[at + 1 : at + 4]):
        swapped: dict[ast.AST, Change] = {node: _GONE, later: _in_a_row(later, node)}
        yield Edit(2.3 + distance, Kind.ORDER, (node.lineno, later.lineno), swapped)
        if isinstance(node, ast.If) and isinstance(later, ast.If) and not (distance or node.orelse):
            chained: dict[ast.AST, Change] = {node: altered(node, orelse=[later]), later: _GONE}
            yield Edit(3, Kind.STATEMENT, (later.lineno,), chained)
    for distance, earlier in enumerate(block[:at][::-1][1:4]):
        raised: dict[ast.AST, Change] = {node: _GONE, earlier: _in_a_row(node, earlier)}
        yield Edit(3.3 + distance, Kind.ORDER, (earlier.lineno, node.lineno), raised)
    around = list(ancestors(node, parents))[1:]
    for outer in around[: around.index(site.function)] if site.function in around else ():
        if isinstance(outer, ast.stmt):
            after: dict[ast.AST, Change] = {node: _GONE, outer: _in_a_row(outer, node)}
            yield Edit(1.5 if node is block[-1] else 3.5, Kind.PLACE, line, after)
            yield Edit(3, Kind.PLACE, line, {node: _GONE, outer: _in_a_row(node, outer)})
            if rest := block[at + 1 :]:
                after = {
                    **dict.fromkeys([node, *rest], _GONE),
                    outer: _in_a_row(outer, node, *rest),
                }
                yield Edit(3.5, Kind.PLACE, line, after)
    for neighbour in block[max(0, at - 1) : at + 2]:
        if neighbour is not node and not isinstance(neighbour, ast.FunctionDef):
            yield from _moves_into(node, neighbour, 2.7, neighbour.lineno < node.lineno)


def _moves_into(node: ast.stmt, host: ast.stmt, price: float, at_end: bool) -> Iterator[Edit]:
    for block in blocks_of(host):
        edge = block[-1 if at_end else 0]
        moved = _in_a_row(edge, node) if at_end else _in_a_row(node, edge)
        yield Edit(price, Kind.PLACE, (node.lineno,), {node: _GONE, edge: moved})
        yield from _moves_into(node, edge, price + 1, at_end)
    if isinstance(host, ast.If) and not host.orelse and at_end:
        moved_in: dict[ast.AST, Change] = {node: _GONE, host: altered(host, orelse=[node])}
        yield Edit(price + 0.5, Kind.PLACE, (node.lineno,), moved_in)


def _guards(site: Site) -> Iterator[Edit]:
    """A case that the failing input needs, and the passing ones did not."""
    node = site.statement
    block = _block_of(site, node)
    first = node is block[0] or (node is block[1] and _is_docstring(block[0]))
    at_top = first and site.unit.parents[node] is site.function
    base = 2 if at_top or site.crashed else 3 if first else 4
    lines = (node.lineno,) if site.crashed else _gap_before(site, node)
    conditions = sorted(site.conditions(), key=lambda each: each[1])[:12]
    actions = [(price, f"return {text}") for price, text in _results(site)]
    actions += [(0.5, "continue"), (1, "break")] if site.loops else []
    actions += [(1.5, "raise ValueError")] if "self" in site.names else []
    settings = [(price - 2, text) for price, text in _assignments(site) if "." in text]
    for (fact, price), (more, action) in product(conditions, actions):
        change = Text(f"if {fact}:\n {action}\n_0", (node,))
        yield Edit(base + price + more, Kind.MISSING_CASE, lines, {node: change})
    for fact, price in conditions:
        change = Text(f"if not ({fact}):\n _0", (node,))
        yield Edit(3.5 - site.crashed + price, Kind.MISSING_CASE, (node.lineno,), {node: change})
        for more, action in settings if price < 2 else ():
            change = Text(f"if {fact}:\n {action}\n_0", (node,))
            yield Edit(3.5 + price + more, Kind.MISSING_CASE, lines, {node: change})
            if site.crashed:
                change = Text(f"if {fact}:\n {action}\nelse:\n _0", (node,))
                yield Edit(2.5 + price + more, Kind.MISSING_CASE, lines, {node: change})


def _results(site: Site) -> Priced:
    """What the function might return."""
    returns = [n.value for n in ast.walk(site.function) if isinstance(n, ast.Return) and n.value]
    wanted = {kind: v for each in returns for kind, v in site.unit.samples(each).items()}
    for each in returns:
        wanted |= {tuple: ()} if isinstance(each, ast.Tuple) else {}
        if isinstance(each, ast.Tuple) and len(each.elts) == 2:
            parts = ["None", *(t.text for t in site.terms if not t.price), "NIL"][:5]
            yield from ((0.4 * (a != b), f"{a}, {b}") for a, b in product(parts, repeat=2))
        elif not isinstance(each, ast.Constant | ast.Name):
            yield 1.5, site.unit.text(each)
    yield 0 if not returns else 0.5, "None"
    for term in [*site.constants(), *site.terms] if returns else ():
        odd = misfit(wanted, term.samples)
        if odd < 3 and term.text != "None":
            yield max(0, term.price - 0.5) + odd, term.text


def _insertions(site: Site) -> Iterator[Edit]:
    node, unit = site.statement, site.unit
    block = _block_of(site, node)
    steps = list(_steps(site))
    lines = _gap_before(site, node)
    edge = node is block[0] or isinstance(node, _LEAVING)
    for price, text in steps:
        change = Text(f"{text}\n_0", (node,))
        yield Edit(price + (0.5 if edge else 1), Kind.MISSING_STEP, lines, {node: change})
    if node is not block[-1] or isinstance(node, _LEAVING):
        return
    parent = unit.parents[node]
    steps += _endings(site, parent)
    after = [n.lineno for n in ast.walk(unit.tree) if isinstance(n, ast.stmt)]
    last = max(n.lineno for n in ast.walk(node) if isinstance(n, ast.stmt))
    lines = (last, *sorted(n for n in after if n > last)[:1])
    lines = lines if parent is not site.function else (last,)
    for price, text in steps:
        yield Edit(price, Kind.MISSING_STEP, lines, {node: Text(f"_0\n{text}", (node,))})


def _gap_before(site: Site, node: ast.stmt) -> tuple[int, ...]:
    statements = (n.lineno for n in ast.walk(site.unit.tree) if isinstance(n, ast.stmt))
    return *sorted(n for n in statements if n < node.lineno)[-1:], node.lineno


def _endings(site: Site, parent: ast.AST) -> Priced:
    """What can only come last in a block."""
    for name in stored_in(ast.walk(site.statement)) - site.names.keys():
        yield 2.5, f"return {name}"
    if site.loops and not isinstance(parent, LOOPS):
        yield from ((2.5, "break"), (3.5, "continue"))
    base = 1.5 if parent is site.function else 3
    yield from ((base + price, f"return {text}") for price, text in _results(site))
    if parent is site.function:
        yield from ((2.5 + term.price, f"return {term.text}") for term in site.terms)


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
            for key, held in fields_of(value).items():
                if is_settable(value) and family(held) in (kind, NoneType):
                    yield 2 + stuck, f"{name} = {name}.{key}"
            if "cdr" in site.unit.tools and site.unit.result("cdr(_0)", value):
                yield 2 + stuck, f"{name} = cdr({name})"
            if kind in (list, set, dict):
                yield from _container_steps(site, name, kind)
            if hasattr(value, "deal"):
                yield 3, f"{name}.deal()"
    yield from _assignments(site)
    for other in ast.walk(site.function):
        if isinstance(other, ast.Assign | ast.AugAssign | ast.Expr) and other is not site.statement:
            yield 4, site.unit.text(other)


def _container_steps(site: Site, name: str, kind: type) -> Priced:
    yield 4, f"{name} = {name}.copy()"
    if kind is list:
        yield from ((4, f"{name}.{call}") for call in ("sort()", "reverse()", "sort(reverse=True)"))
    forms = {list: ["append({})", "remove({})"], set: ["add({})", "discard({})"]}
    for term in site.terms:
        if term.text != name and term.price <= 1.5:
            for rank, form in enumerate(forms.get(kind, ())):
                yield 3.5 + rank + term.price, f"{name}.{form.format(term.text)}"
            for key in site.names if kind is dict else ():
                yield 4.5 + term.price, f"{name}[{key}] = {term.text}"


def _assignments(site: Site) -> Priced:
    for place, term in product(_places(site), [*site.terms, *site.constants()]):
        odd = misfit(place.samples, term.samples)
        if odd < 1 and place.text != term.text and term.price < 1.5:
            yield 3 + odd + term.price + 0.3 * place.price, f"{place.text} = {term.text}"


def _places(site: Site) -> Iterator[Term]:
    """The terms that can be assigned to."""
    for term in site.terms:
        owner = term.text.rpartition(".")[0]
        settable = any(map(is_settable, site.names.get(owner, {}).values()))
        if term.text.isidentifier() or (settable and not term.text.endswith((")", ".card"))):
            yield term


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
