"""One small change to an answer, and what may be said of it without giving it away."""

import ast
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import combinations
from typing import Any, NamedTuple

from course_engine.tutor.trees import Change, Template, fill_in
from course_engine.tutor.values import LISTS

PricedChanges = Iterator[tuple[float, Change]]
_EMPTY = "[]", "()", LISTS.empty_name


class EditKind(Enum):
    """What sort of change it is."""

    EXPRESSION = auto()
    STATEMENT = auto()  # another sort of statement
    UNUSED = auto()  # a result is put to use
    EXTRA = auto()  # a statement is taken out
    ORDER = auto()
    PLACE = auto()  # a statement goes into or out of a loop or a branch
    STEP_BEFORE = auto()
    STEP_AFTER = auto()
    MISSING_CASE = auto()


ADDITIONS = EditKind.STEP_BEFORE, EditKind.STEP_AFTER, EditKind.MISSING_CASE


class Edit(NamedTuple):
    """Replacements for some nodes, and the `line` to name if that repairs the answer.

    Edits are tried in order of `price`. One that costs 1 more is about a third as likely.
    `added` is the code of a new step, or the condition of a new case.
    """

    price: float
    kind: EditKind
    line: int
    changes: Mapping[ast.AST, Change]
    added: str = ""

    def difference(self) -> tuple[ast.AST, ast.AST]:
        """Return the first expression that is changed, and what takes its place."""
        old, change = next(iter(self.changes.items()))
        if isinstance(change, Template):
            return old, fill_in(change.code, old, change.holes)
        return old, change

    @property
    def is_targeted(self) -> bool:
        """Whether it mends what is there. Any other edit can get past one case by luck."""
        if self.kind is not EditKind.EXPRESSION:
            return self.kind is EditKind.UNUSED
        old, new = self.difference()
        is_number = isinstance(old, ast.Constant) and type(old.value) is int
        is_fixed = isinstance(new, ast.Constant) or ast.unparse(new) in _EMPTY
        is_negated = isinstance(new, ast.UnaryOp) and isinstance(new.op, ast.Not)
        is_patched_up = isinstance(old, ast.Name) and isinstance(new, ast.Call | ast.Subscript)
        return is_number or not (is_fixed or is_negated or is_patched_up)


def with_two_swapped(items: list[Any]) -> Iterator[list[Any]]:
    """Yield a copy of a short list for each two items that can change places."""
    if len(items) <= 5:
        for a, b in combinations(range(len(items)), 2):
            swapped = items.copy()
            swapped[a] = items[b]
            swapped[b] = items[a]
            yield swapped


def without_each(items: list[Any]) -> Iterator[list[Any]]:
    """Yield a copy of the list for each item that can be left out."""
    return ([*items[:n], *items[n + 1 :]] for n in range(len(items)))
