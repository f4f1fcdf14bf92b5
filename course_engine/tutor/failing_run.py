"""What each part of an answer did when it failed its check."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from types import FrameType
from typing import Any, TypeVar

from course_engine.support.syntax_trees import parents_in
from course_engine.tutor.answer import Answer, Line
from course_engine.tutor.candidate_runner import CheckRun, RunResult
from course_engine.tutor.trees import ancestors, blocks_of
from course_engine.tutor.values import type_family

_N = TypeVar("_N", bound=ast.AST)
_MOST_KEPT = 100  # evaluations of one expression, in the failing case


class FailingRun:
    """Is told of each statement and value in a run that ends with `result`, and keeps a sample.

    `nodes` has every node of the answer, in the order in which they are written.
    """

    def __init__(self, answer: Answer, result: RunResult) -> None:
        self.answer = answer
        self.result = result
        self.lines: dict[ast.AST, Line] = {}
        self.parents: dict[ast.AST, ast.AST] = {}
        for definition in answer.program:
            self.parents |= parents_in(definition.tree)
            placed = [n for n in ast.walk(definition.tree) if isinstance(n, ast.stmt | ast.expr)]
            placed.sort(key=lambda node: (node.lineno, node.col_offset))
            self.lines |= {node: Line(definition.cell, node.lineno) for node in placed}
        self.nodes = list(self.lines)
        self.visits: Counter[ast.AST] = Counter()  # to each statement, in the failing case
        self.passed: set[ast.AST] = set()  # the statements that an earlier case ran
        self.last: ast.stmt | None = None  # that the failing case began
        self._latest: dict[ast.AST, object] = {}
        self._values: dict[ast.AST, list[Any]] = defaultdict(list)
        self._operands: dict[ast.AST, list[list[Any]]] = defaultdict(list)
        self._samples: dict[ast.AST, dict[type, Any]] = defaultdict(dict)

    def on_statement(self, run: CheckRun, node: ast.stmt, frame: FrameType) -> None:
        if run.case >= self.result.case:
            self.visits[node] += 1
            self.last = node
        else:
            self.passed.add(node)

    def on_value(self, run: CheckRun, node: ast.expr, value: object) -> None:
        self._latest[node] = value
        self._samples[node].setdefault(type_family(value), value)
        if run.case >= self.result.case and len(self._values[node]) < _MOST_KEPT:
            self._values[node].append(value)
            parts = [getattr(each, "value", None) if isinstance(each, ast.Constant) else
                     self._latest.get(each) for each in _operands_of(node)]  # fmt: skip
            self._operands[node].append(parts)

    def values(self, node: ast.AST) -> list[Any]:
        """Return what an expression came to in the failing case, each time."""
        return [node.value] if isinstance(node, ast.Constant) else self._values.get(node, [])

    def operands(self, node: ast.AST) -> list[list[Any]]:
        """Return the two sides of a comparison, or a call's arguments, for each of its `values`."""
        return self._operands.get(node, [])

    def samples(self, node: ast.AST) -> list[Any]:
        """Return one value of each sort that an expression had, in this case or an earlier one."""
        if isinstance(node, ast.Constant):
            return [node.value]
        return list(self._samples.get(node, {}).values())

    def library_value(self, node: ast.AST) -> object:
        """Return what a name that is not the student's own stands for, whether or not it ran."""
        name = ast.unparse(node)
        is_variable = any(
            getattr(n, "arg", "") == name for n in ast.walk(self.function_of(node) or node)
        )
        return None if is_variable else self.answer.shared.get(name)

    def reached(self, node: ast.AST) -> bool:
        """Whether the failing case ran the statement that a node is in. All top-level ones ran."""
        statement = next(self.around(node, ast.stmt, itself=True))
        return statement in self.visits or not any(self.around(statement, ast.FunctionDef))

    def around(self, node: ast.AST, *kinds: type[_N], itself: bool = False) -> Iterator[_N]:
        """Yield the nodes of these kinds that hold `node`, the innermost first."""
        for each in ancestors(node, self.parents):
            if isinstance(each, kinds) and (itself or each is not node):
                yield each

    def function_of(self, node: ast.AST) -> ast.FunctionDef | None:
        """Return the innermost function that holds a node."""
        return next(self.around(node, ast.FunctionDef), None)

    def loops_of(self, node: ast.AST) -> list[ast.For | ast.While]:
        """Return the loops that hold a node within its own function, the innermost first."""
        loops: list[Any] = list(self.around(node, ast.For, ast.While))
        return [each for each in loops if self.function_of(each) is self.function_of(node)]

    def neighbours(self, statement: ast.AST) -> tuple[list[ast.stmt], list[ast.stmt]]:
        """Return the statements before this one in its block, and those after it."""
        for block in blocks_of(self.parents.get(statement, ast.Pass())):
            for at, each in enumerate(block):
                if each is statement:
                    return block[:at], block[at + 1 :]
        return [], []

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """The student's functions, methods and inner functions, by name."""
        return {node.name: node for node in self.nodes if isinstance(node, ast.FunctionDef)}


def _operands_of(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Compare(left=left, comparators=[right]) | ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.Call(args=arguments):
            return arguments
    return []
