"""Rewrites a copy of an answer, so that it reports each statement and expression as it runs.

Python's own tracing cannot see inside a line, and its events differ between versions.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

from course_engine.practice.own_code.subject import subject
from course_engine.tutor.answer import Definition
from course_engine.tutor.trees import (
    WITHOUT_POSITION,
    ancestors,
    copy_with,
    is_docstring,
    map_children,
    placed_at,
    stored_in,
)

# The names by which the copy calls the recorder.
BEGIN = "__begin__"
FINISH = "__finish__"
UNKNOWABLE = "__unknowable__"

COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_WORKED_OUT = (
    ast.Call, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Attribute,
    ast.Subscript, ast.List, ast.Tuple, ast.Set, *COMPREHENSIONS,
)  # fmt: skip
_PRINTERS = {"print", "display", "pprint", "ic", "debug", "info", "warning"}
_BY_CHANCE = {"random", "id", "hash", "cmp_to_key", "now", "today"}
_LONGEST_QUOTE = 64


@dataclass(frozen=True, eq=False)
class Site:
    """A statement or an expression. `around` has the nodes that it is in, the nearest first."""

    node: Any
    definition: Definition
    around: tuple[ast.AST, ...]

    @property
    def line(self) -> int:
        """Its number in the notebook."""
        return int(self.node.lineno) + self.definition.cell.skipped

    @property
    def is_statement(self) -> bool:
        return isinstance(self.node, ast.stmt)

    @cached_property
    def function(self) -> ast.FunctionDef | None:
        return next((each for each in self.around if isinstance(each, ast.FunctionDef)), None)

    @cached_property
    def is_step(self) -> bool:
        """Whether a person who follows the run would count it: a statement, or an item's turn."""
        match self.around[:1]:
            case [ast.Lambda()]:
                return True
            case [ast.comprehension(ifs=[first, *_])]:
                return self.node is first
            case [ast.ListComp() | ast.SetComp() | ast.GeneratorExp() as parent]:
                return not parent.generators[-1].ifs
            case [ast.DictComp() as parent]:
                return self.node is parent.value and not parent.generators[-1].ifs
        return self.is_statement

    @cached_property
    def is_incidental(self) -> bool:
        """Whether it only prints, or is in a method that Python calls as and when it likes."""
        name = self.function.name if self.function else ""
        if re.fullmatch("__(?!init__|call__).*__", name):
            return True
        node = self.node.value if isinstance(self.node, ast.Expr) else self.node
        return any(_prints(each) or type(each) is ast.JoinedStr for each in (node, *self.around))

    @cached_property
    def quote(self) -> str:
        """The code as it was typed, or '' if it is long, or could be taken for other code."""
        text = self.typed(self.node)
        line = self.definition.cell.lines[self.node.lineno - 1]
        alike = re.findall(rf"(?<![\w.]){re.escape(text)}(?!\w)", line) if text else []
        return text if len(alike) == 1 else ""

    def typed(self, node: Any) -> str:
        """Return a part of this cell as it was typed, or '' if it is not short and on one line."""
        line = self.definition.cell.lines[node.lineno - 1].encode()
        text = line[node.col_offset : node.end_col_offset].decode()
        is_short = node.lineno == node.end_lineno and len(text) <= _LONGEST_QUOTE
        return text if is_short and "`" not in text else ""

    @cached_property
    def names(self) -> list[str]:
        """The variables that an expression reads, or that are in use at a statement."""
        if self.is_statement:
            own = dict.fromkeys(_variables_of(self.function)) if self.function else {}
            return [name for name in own if not self._is_left_over(name)]
        inner = _own_names(self.node)
        read = [each for each in ast.walk(self.node) if isinstance(each, ast.Name)]
        read.sort(key=lambda each: (each.lineno, each.col_offset))
        return [*dict.fromkeys(each.id for each in read if each.id not in inner)]

    def _is_left_over(self, name: str) -> bool:
        """Whether a variable belongs to loops that the statement is not in.

        Python keeps its last value, but a student need not know that.
        """
        assert self.function
        nodes = [*ast.walk(self.function)]
        loops = [each for each in nodes if isinstance(each, ast.For | ast.While)]
        here = {self.node, *self.around}
        others = [loop for loop in loops if here.isdisjoint(loop.body)]
        counting = {
            loop
            for loop in loops
            if isinstance(loop, ast.For) and name in stored_in(ast.walk(loop.target))
        }
        if counting:
            return counting <= set(others)
        inside = {node for loop in others for each in loop.body for node in ast.walk(each)}
        elsewhere = [each for each in nodes if each not in inside]
        is_parameter = any(isinstance(each, ast.arg) and each.arg == name for each in elsewhere)
        return not is_parameter and name not in stored_in(elsewhere)


def _prints(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name in _PRINTERS
    return False


def _variables_of(node: ast.AST) -> Iterator[str]:
    """Yield a function's parameters, and the names that its own statements assign to."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, (ast.FunctionDef, ast.ClassDef, ast.Lambda, *COMPREHENSIONS)):
            yield from _variables_of(child)


def parents_in(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


class Rewriter:
    """Adds the reports to definitions. Each report gives an index into `sites`."""

    def __init__(self, notebook: Mapping[str, object]) -> None:
        self.sites: list[Site] = []
        self._notebook = notebook

    def reporting(self, definition: Definition) -> ast.stmt:
        """Return the definition's tree, with its reports."""
        parents = parents_in(definition.tree)
        chance = self._chance_in(definition.tree)
        unknowable = chance | (set(subject().not_by_hand) - _own_names(definition.tree))

        def visit(node: Any) -> Any:
            if isinstance(node, (ast.Constant, ast.pattern, *WITHOUT_POSITION)):
                return node
            if isinstance(node, ast.arg):  # grading, like Python 3.14, evaluates no annotation
                return copy_with(node, annotation=None)
            new = map_children(node, visit)
            if isinstance(node, ast.FunctionDef):
                new = copy_with(new, returns=None)
            if (name := _name_read_by(node)) in unknowable:
                return _call(UNKNOWABLE, node, placed_at(ast.Constant(name in chance), node), new)
            if not _is_site(node, parents.get(node)):
                return new
            site = Site(node, definition, tuple(ancestors(node, parents))[1:])
            if site.is_statement and not site.function:
                return new
            self.sites.append(site)
            begin = _call(BEGIN, node, placed_at(ast.Constant(len(self.sites) - 1), node))
            if site.is_statement:
                return [placed_at(ast.Expr(begin), node), new]
            return _call(FINISH, node, begin, new)

        tree: ast.stmt = visit(definition.tree)
        return tree

    def _chance_in(self, tree: ast.stmt) -> set[str]:
        """Return the names by which a definition could get at chance, an address or the time."""
        found = _BY_CHANCE - _own_names(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and _is_random(self._notebook.get(node.id)):
                found.add(node.id)
            elif isinstance(node, ast.Import | ast.ImportFrom) and "random" in ast.unparse(node):
                found |= {each.asname or each.name for each in node.names}
        return found


def _own_names(tree: ast.AST) -> set[str]:
    """Return the variables and parameters that are given values within the tree."""
    nodes = [*ast.walk(tree)]
    return stored_in(nodes) | {each.arg for each in nodes if isinstance(each, ast.arg)}


def _is_random(value: object) -> bool:
    """Whether it is a module, class, object or method that deals in random numbers."""
    owner = getattr(value, "__self__", value)
    home = owner.__name__ if isinstance(owner, ModuleType) else getattr(owner, "__module__", "")
    return "random" in str(home).split(".")


def _name_read_by(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name, ctx=ast.Load()):
            return name
    return ""


def _is_site(node: ast.AST, parent: ast.AST | None) -> bool:
    if isinstance(node, ast.stmt):
        return not is_docstring(node) and not isinstance(node, ast.Global | ast.Nonlocal)
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(parent, ast.Call) and node is parent.func:
        return False
    if isinstance(parent, ast.Subscript) and isinstance(node, ast.Tuple):  # it may hold slices
        return False
    is_a_turn = isinstance(parent, (ast.Lambda, *COMPREHENSIONS))
    return isinstance(node, _WORKED_OUT) or (is_a_turn and isinstance(node, ast.Name))


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = placed_at(ast.Name(name, ast.Load()), place)
    return placed_at(ast.Call(function, list(arguments), []), place)
