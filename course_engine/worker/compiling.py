"""Compiles a student's code with a guard at each use of an attribute that matters."""

import __future__

import ast
import copy
import dis
import warnings
from collections.abc import Callable, Collection, Iterator
from types import CodeType

from course_engine.worker.guards import Guards, needs_guard

# A guard is compiled in as a constant, since a name could be hidden or replaced.
_PREFIX = "\0guard "
_GUARDS = "readable", "writable", "held", "matchable"
_CHANGES = {"STORE_NAME", "STORE_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL"}


def guarded_code(
    tree: ast.stmt, file: str, guards: Guards, doubt_at: Callable[[int, str], None]
) -> CodeType:
    """Compile a statement with its guards.

    `doubt_at` is told of each line whose doubt can be seen without running it. Annotations are not
    evaluated, as in Python 3.14, which a student may have.
    """
    guarding = _Guarding(guards.forbidden_names, doubt_at)
    module = guarding.visit(ast.Module([copy.deepcopy(tree)], []))
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings(action="ignore"):
        code = compile(ast.fix_missing_locations(module), file, "exec", flags, dont_inherit=True)
    for line, name in _changes_of_identity(code):
        doubt_at(line, f"uses `{name}`")
    return _with_constants(code, {_PREFIX + name: getattr(guards, name) for name in _GUARDS})


class _Guarding(ast.NodeTransformer):
    def __init__(self, forbidden: Collection[str], doubt_at: Callable[[int, str], None]) -> None:
        self._forbidden = forbidden
        self._doubt_at = doubt_at
        self._called = set[ast.expr]()

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self._called.add(node.func)
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _guard("writable", node.value, node.attr)
        elif needs_guard(node.attr):
            node.value = _guard("readable", node.value, node.attr)
        is_kept = isinstance(node.ctx, ast.Load) and node not in self._called
        return _guard("held", node) if is_kept and node.attr in self._forbidden else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(target := node.target, ast.Attribute) and needs_guard(target.attr):
            target.value = _guard("readable", target.value, target.attr)
        return node

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        """A pattern can hold no call, so each class in it is guarded beforehand."""
        node.subject = self.visit(node.subject)
        before: list[ast.stmt] = []
        for case in node.cases:
            for part in list(ast.walk(case.pattern)):
                names = getattr(part, "kwd_attrs", [getattr(part, "attr", "")])
                for name in (n for n in names if needs_guard(n) or n in self._forbidden):
                    self._doubt_at(case.pattern.lineno, f"matches on `.{name}`")
                if isinstance(part, ast.MatchClass) and part.patterns:
                    name = f"<class at {part.lineno}:{part.col_offset}>"
                    assignment = ast.Assign(
                        [ast.Name(name, ast.Store())], _guard("matchable", part.cls)
                    )
                    before.append(ast.copy_location(assignment, part))
                    part.cls = ast.Name(name, ast.Load())
            block = self.generic_visit(ast.If(case.guard or ast.Constant(True), case.body, []))
            assert isinstance(block, ast.If)
            case.guard = case.guard and block.test
            case.body = block.body
        return [*before, node]


def _guard(name: str, value: ast.expr, *arguments: str) -> ast.expr:
    call = ast.Call(ast.Constant(_PREFIX + name), [value, *map(ast.Constant, arguments)], [])
    return ast.copy_location(call, value)


def _changes_of_identity(code: CodeType) -> Iterator[tuple[int, str]]:
    """Yield each line that replaces the builtins or the module's name.

    With other builtins the code would have no guards, and with another name, pass for ours.
    """
    if {"__builtins__", "__name__"}.intersection(code.co_names):
        for step in dis.get_instructions(code):
            is_renaming = step.argval == "__name__" and step.opname in _CHANGES
            if is_renaming or (step.argval == "__builtins__" and step.opcode in dis.hasname):
                yield (step.positions and step.positions.lineno) or 0, step.argval
    for inner in code.co_consts:
        yield from _changes_of_identity(inner) if isinstance(inner, CodeType) else ()


def _with_constants(code: CodeType, values: dict[str, object]) -> CodeType:
    def swapped(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _with_constants(constant, values)
        return values.get(constant, constant) if type(constant) is str else constant

    return code.replace(co_consts=tuple(map(swapped, code.co_consts)))
