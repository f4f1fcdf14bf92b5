"""Notices library code that has been pasted into a notebook, even with its names changed."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from functools import cache

from cards.grading._notebook import Notebook, solution_mark, statements_in
from cards.linked import LinkedList
from cards.trick import Trick
from cards.yukon.players import Planner, greedy_choice
from cards.yukon.referee import objection_to
from .plan import Plan, line_of

_WATCHED = Trick, LinkedList, Planner, greedy_choice, objection_to
_RUN, _SHARE = 10, 0.5  # a paste has at least half of the original's runs of ten syntax nodes
_Runs = set[tuple[str, ...]]


def solution_in(notebook: Notebook, plan: Plan) -> str:
    """Say what shows that the work is from the instructor's solution. If nothing does, return ''."""
    for cell in [*plan.cells, *(cell for cell in notebook.cells if not cell.is_code)]:
        if mark := solution_mark(cell):
            if not cell.is_code:
                return f"Cell {cell.number} is from the instructor's solution: `{mark[0]}`."
            return plan.quoting(cell.number, line_of(mark), "is from the instructor's solution")
    return ""


def pasted_in(notebook: Notebook, plan: Plan) -> Iterator[str]:
    """A line for each piece of the library that the notebook holds most of."""
    code = (cell for cell in notebook.cells if cell.is_code)
    cells = {cell.number: _runs(statements_in(cell.source) or []) for cell in code}
    everything: _Runs = set().union(*cells.values())
    for name, runs in _library().items():
        if len(runs & everything) >= _SHARE * len(runs):
            number = max(cells, key=lambda each: len(cells[each] & runs))
            yield f"Cell {number} looks pasted from the library's `{name}`. Its mark is unchanged."


@cache
def _library() -> dict[str, _Runs]:
    return {each.__name__: _runs(ast.parse(inspect.getsource(each)).body) for each in _WATCHED}


def _runs(statements: Iterable[ast.AST]) -> _Runs:
    shape = list(_shape(statements))
    return set(zip(*(shape[start:] for start in range(_RUN)), strict=False))


def _shape(statements: Iterable[ast.AST]) -> Iterator[str]:
    """The kinds of node, in order, without names, annotations, docstrings or messages."""
    waiting = list(statements)[::-1]
    while waiting:
        match node := waiting.pop():
            case ast.Expr(value=ast.Constant()) | ast.expr_context():
                pass
            case ast.Raise() | ast.arg() | ast.JoinedStr():
                yield type(node).__name__
            case ast.AnnAssign(target=target, value=value):
                yield ast.Assign.__name__
                waiting += filter(None, [value, target])
            case _:
                yield type(node).__name__
                inside = ast.iter_child_nodes(node)
                waiting += [n for n in inside if n is not getattr(node, "returns", None)][::-1]
