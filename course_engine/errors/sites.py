"""Finds the expression at which each of a student's frames stopped."""

import ast
import dis
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import FrameType
from typing import Any

from course_engine.errors.students_code import Comprehension, parameters_of, source_of, tree_of
from course_engine.support.failures import instruction_at
from course_engine.support.syntax_trees import SCOPES, inside, names_in, parents_in

_LONGEST_QUOTE = 70


@dataclass(frozen=True)
class Binding:
    """A statement that gives a name a value. A loop's has no `value`."""

    statement: ast.stmt
    value: ast.expr | None


@dataclass(frozen=True, eq=False)
class Site:
    """One frame of the student's, and the offset of the instruction at which it stopped."""

    frame: FrameType
    offset: int

    @cached_property
    def source(self) -> str:
        return source_of(self.frame.f_code.co_filename)

    @cached_property
    def tree(self) -> ast.Module:
        return tree_of(self.source)

    @cached_property
    def instruction(self) -> dis.Instruction:
        return instruction_at(self.frame.f_code, self.offset)

    @cached_property
    def node(self) -> ast.AST:
        """The smallest piece of code around the instruction, or else the whole tree."""
        line, last_line, column, last_column = self.instruction.positions or (None,) * 4
        found: ast.AST = self.tree
        if line is None or last_line is None or column is None or last_column is None:
            return found
        for node in ast.walk(self.tree):
            if isinstance(node, ast.expr | ast.stmt):
                starts_before = (node.lineno, node.col_offset) <= (line, column)
                end = (node.end_lineno or 0, node.end_col_offset or 0)
                found = node if starts_before and end >= (last_line, last_column) else found
        return found

    def parent(self, node: ast.AST) -> ast.AST | None:
        return parents_in(self.tree).get(node)

    def around(self, node: ast.AST | None = None) -> Iterator[ast.AST]:
        """Yield `node`, or the one that failed, and then each that holds it, outwards."""
        node = node or self.node
        while node:
            yield node
            node = self.parent(node)

    @cached_property
    def scope(self) -> ast.AST:
        """The function, lambda or class that the frame is running, or else the cell."""
        return next(
            (each for each in list(self.around())[1:] if isinstance(each, SCOPES)), self.tree
        )

    @property
    def loops(self) -> list[ast.For | ast.While]:
        """The loops of this scope that had not finished, innermost first."""
        around = list(self.around())
        in_scope = around[: around.index(self.scope)]
        return [each for each in in_scope if isinstance(each, ast.For | ast.While)]

    def quote(self, node: ast.AST) -> str:
        """Return the student's own text as code. Of a block, that is its first line."""
        text = ast.get_source_segment(self.source, node) or ast.unparse(node)
        match node:
            case ast.While():
                text = f"while {self.quote(node.test)[1:-1]}"
            case ast.For():
                text = f"for {self.quote(node.target)[1:-1]} in {self.quote(node.iter)[1:-1]}"
        text = " ".join(text.replace("`", "'").split())
        return f"`{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + '…'}`"

    def look_up(self, name: str) -> Any:
        """Return the value that `name` had in the frame. Raises LookupError if it had none."""
        code = self.frame.f_code
        if self.source_of_lost(name):
            raise LookupError(name)
        is_local = name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
        if is_local or name in self.frame.f_locals:
            return self.frame.f_locals[name]
        if name in self.frame.f_globals:
            return self.frame.f_globals[name]
        return self.frame.f_builtins[name]

    def source_of_lost(self, name: str) -> ast.expr | None:
        """Return what a comprehension's variable came from, if the frame has lost its value.

        From Python 3.12, most comprehensions have no frame, and an error clears their variables.
        """
        if self.frame.f_code.co_name in ("<listcomp>", "<setcomp>", "<dictcomp>"):
            return None
        for node in self.around():
            if isinstance(node, (*SCOPES, ast.GeneratorExp)):
                break
            for loop in node.generators if isinstance(node, Comprehension) else []:
                if name in names_in(loop.target):
                    return loop.iter if isinstance(loop.target, ast.Name) else loop.target
        return None

    def is_parameter(self, name: str) -> bool:
        return name in parameters_of(self.scope)

    def bindings(self, name: str) -> list[Binding]:
        """Return each statement of this scope that assigns to `name`, in order."""
        found = []
        for node in inside(self.scope):
            if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store):
                holders = [e for e in self.around(node) if isinstance(e, ast.stmt | Comprehension)]
                if isinstance(statement := holders[0], ast.stmt):
                    found.append(Binding(statement, _value_for(node, statement)))
        return found

    def earlier_bindings(self, name: str) -> list[Binding]:
        """Return those that may have run: above the failure, or in a loop around it."""
        here = next((each for each in self.around() if isinstance(each, ast.stmt)), None)
        return [
            each
            for each in self.bindings(name)
            if (here and _start(each.statement) < _start(here))
            or any(loop in self.around(each.statement) for loop in self.loops)
        ]


def _start(statement: ast.stmt) -> tuple[int, int]:
    return statement.lineno, statement.col_offset


def _value_for(name: ast.Name, statement: ast.stmt) -> ast.expr | None:
    """Return the expression that goes into `name`, as in `a, b = b, b.next`."""
    if not isinstance(statement, ast.Assign):
        return None
    match statement.targets[0], statement.value:
        case ast.Tuple(elts=names), ast.Tuple(elts=values) if name in names:
            return values[names.index(name)] if len(names) == len(values) else None
    return statement.value if name in statement.targets else None
