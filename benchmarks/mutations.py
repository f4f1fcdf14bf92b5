"""Changes a piece of code in every small way, one change at a time."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

_Node = TypeVar("_Node", bound=ast.AST)

_OPERATORS: list[list[type[ast.AST]]] = [
    [ast.Add, ast.Sub, ast.Mult],
    [ast.FloorDiv, ast.Mod, ast.Div, ast.Mult],
    [ast.Pow, ast.Mult],
    [ast.BitAnd, ast.BitOr, ast.Sub],
    [ast.And, ast.Or],
    [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE],
    [ast.Eq, ast.Is],
    [ast.NotEq, ast.IsNot],
    [ast.Is, ast.IsNot],
    [ast.In, ast.NotIn],
]
# Words that a student might write in place of one another.
_CONFUSED = [
    "car cdr", "face_up face_down", "min max", "any all", "ceil floor", "keep map_list",
    "cons append", "sorted list set", "tuple frozenset", "set list", "head tail", "card next",
    "rank suit color", "card_at step_of", "size ranks", "first_by_name first_by_city",
    "next_by_name next_by_city", "name_order city_order", "name_order name surname number",
    "city_order city", "total_donations last_donation", "by_city by_surname", "year month",
    "deal deck columns", "_top _piles",
]  # fmt: skip
# What a student might assume in place of a value that varies.
_ASSUMED = {
    "position.ranks": "13", "model.ranks": "13", "width": "3", "c": "3", "above": "1",
    "rounds": "3", "len(stack)": "3", "stack_numbers(board)": "list_from(range(1, 8))",
    "suits(board)": "list_from('CDHS')", "label": "str", "predicate": "(lambda n: n > 0)",
    "year": "1996", "model.number(one)": "model.stacks[0][0]",
}  # fmt: skip
_PARTS = ["rank", "suit", "surname", "name"]  # of a card or a member, compared in place of it


class Mutant(NamedTuple):
    change: str
    source: str


def mutants_of(source: str) -> Iterator[Mutant]:
    """Each different program that one change makes of `source`."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    seen = {original}
    for _ in _changes_within(tree, tree):
        changed = ast.unparse(ast.fix_missing_locations(tree))
        if changed not in seen and _compiles(changed):
            seen.add(changed)
            yield Mutant(_difference(original, changed), changed)


def _changes_within(parent: ast.AST, scope: ast.AST) -> Iterator[None]:
    """Make each change in place, yield while it stands, and undo it."""
    for field, value in ast.iter_fields(parent):
        for replacement in _replacements(value, parent, scope):
            setattr(parent, field, replacement)
            yield
        setattr(parent, field, value)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not isinstance(parent, ast.Raise):
                outermost = isinstance(child, ast.FunctionDef) and isinstance(scope, ast.Module)
                yield from _changes_within(child, child if outermost else scope)


def _replacements(value: Any, parent: ast.AST, scope: ast.AST) -> Iterator[object]:
    if isinstance(value, ast.AST):
        yield from _variants(value, parent, scope)
    elif isinstance(value, list) and not isinstance(parent, ast.arguments):
        for at, item in enumerate(value):
            if _is_docstring(item) or not isinstance(item, ast.AST):
                continue
            before = value[:at]
            after = value[at + 1 :]
            yield from ([*before, new, *after] for new in _variants(item, parent, scope))
            if isinstance(item, ast.stmt):
                yield [*before, ast.Pass(), *after]
            elif isinstance(parent, ast.Call | ast.Tuple | ast.List | ast.comprehension):
                yield [*before, *after]
            if after:
                yield [*before, after[0], item, *after[1:]]


def _variants(node: ast.AST, parent: ast.AST, scope: ast.AST) -> Iterator[ast.AST]:
    for group in _OPERATORS:
        if type(node) in group:
            yield from (operator() for operator in group)
    if isinstance(node, ast.stmt):
        yield from _statement_variants(node)
    elif isinstance(node, ast.expr):
        yield from _word_variants(node, parent, scope)
        yield from _expression_variants(node)
        yield from _variants_for_role(node, parent)
        if assumed := _ASSUMED.get(ast.unparse(node)):
            yield _parsed(assumed)


def _statement_variants(node: ast.stmt) -> Iterator[ast.AST]:
    match node:
        case ast.While(test, body):
            yield ast.If(test, body, [])
        case ast.For(body=body):
            yield _with(node, body=[*body, ast.Break()])
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value)
        case ast.Return(ast.expr() as value) | ast.Assign(value=value) | ast.Assert(value):
            yield ast.Expr(value)
    if isinstance(node, ast.Return):
        yield from (ast.Break(), ast.Continue())


def _word_variants(node: ast.expr, parent: ast.AST, scope: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool() as truth):
            yield ast.Constant(not truth)
        case ast.Constant(int() as number):
            yield from map(ast.Constant, [number + 1, number - 1, 0])
        case ast.Constant(str() as text):
            words = text.split()
            shorter = [" ".join(words[:at] + words[at + 1 :]) for at in range(len(words))]
            yield from map(ast.Constant, [*shorter, *_confused_with(text)])
        case ast.Name(name):
            called = isinstance(parent, ast.Call) and parent.func is node
            others = _confused_with(name) if called else _variables_in(scope)
            yield from (_with(node, id=other) for other in others)
        case ast.Attribute(owner, name):
            yield from (_with(node, attr=other) for other in _confused_with(name))
            yield owner
            if name.startswith("next"):
                yield ast.Attribute(node, name)


def _expression_variants(node: ast.expr) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, operator, right):
            yield from (left, right, ast.BinOp(right, operator, left))
        case ast.BoolOp(operator, values):
            for at in range(len(values)):
                yield ast.BoolOp(operator, values[:at] + values[at + 1 :])
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Call(_, arguments):
            yield from arguments[:2]
        case ast.Subscript(whole, ast.Slice()):
            yield whole
        case ast.Compare(left, [ast.Eq() | ast.NotEq()] as operators, [right]):
            for part in _PARTS:
                yield ast.Compare(
                    ast.Attribute(left, part), operators, [ast.Attribute(right, part)]
                )
        case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]):
            one = ast.unparse(left)
            many = ast.unparse(right)
            tests = [f"it is ({one})", *(f"it.{part} == ({one}).{part}" for part in _PARTS[:2])]
            for test in tests:
                found = _parsed(f"any({test} for it in ({many}))")
                yield found if isinstance(operator, ast.In) else ast.UnaryOp(ast.Not(), found)


def _variants_for_role(node: ast.expr, parent: ast.AST) -> Iterator[ast.AST]:
    """Changes that suit a condition, something looped over, or a number."""
    if node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ()):
        yield from (ast.UnaryOp(ast.Not(), node), ast.Constant(True), ast.Constant(False))
    elif node is getattr(parent, "iter", None):
        for part in "[1:]", "[:-1]", "[::-1]":
            yield _parsed(f"list({ast.unparse(node)}){part}")
    elif _may_be_a_number(node, parent):
        yield from (ast.BinOp(node, sign, ast.Constant(1)) for sign in (ast.Add(), ast.Sub()))


def _may_be_a_number(node: ast.expr, parent: ast.AST) -> bool:
    if not isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.BinOp | ast.Subscript):
        return False
    match parent:
        case ast.Compare(_, [operator]):
            return not isinstance(operator, ast.Is | ast.IsNot | ast.In | ast.NotIn)
        case ast.Subscript(_, index):
            return node is index
        case ast.Call(function):
            return node is not function and ast.unparse(function) == "range"
    return isinstance(parent, ast.BinOp | ast.Slice) or isinstance(node, ast.BinOp)


def _variables_in(scope: ast.AST) -> list[str]:
    names = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
    for node in ast.walk(scope):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return sorted(names - {"self", "_"})


def _confused_with(word: str) -> list[str]:
    groups = [*map(str.split, _CONFUSED), ["1", "log n", "n", "n log n", "n^2"]]
    return [other for group in groups if word in group for other in group]


def _parsed(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


def _with(node: _Node, **fields: object) -> _Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _compiles(source: str) -> bool:
    try:
        compile(source, "<mutant>", "exec")
    except SyntaxError:
        return False
    return True


def _difference(original: str, changed: str) -> str:
    old = original.splitlines()
    new = changed.splitlines()
    at = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old) - 1)
    return f"line {at + 1}: {old[at].strip()}  ->  {new[at].strip()}"
