"""One small change to an answer, and what may be said of it without giving it away."""

import ast
from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import combinations
from typing import Any, NamedTuple

from course_engine.tutor.trees import Change

PricedChanges = Iterator[tuple[float, Change]]


class EditKind(Enum):
    """Where a repair is, or what sort it is."""

    LOOP_TEST = "the loop's condition"
    LOOP_ITEMS = "what the loop runs over"
    TEST = "the condition"
    RESULT = "what is returned"
    TARGET = "what is on the left of the `=`"
    VALUE = "the value that is assigned"
    CALL = "the call"
    ASSERTION = "the assertion"
    HEADING = "the `def` line"
    STATEMENT = "the sort of statement"
    UNUSED = "what becomes of a result"
    EXTRA = "a statement that does harm"
    ORDER = "the order of the statements"
    PLACE = "which loop or branch a statement is in"
    MISSING_STEP = "a missing statement"
    MISSING_CASE = "a missing case"


class Edit(NamedTuple):
    """Replacements for some nodes, and the `lines` to name if that repairs the answer.

    Edits are tried in order of `price`. One that costs 1 more is about a third as likely.
    """

    price: float
    kind: EditKind
    lines: tuple[int, ...]
    changes: Mapping[ast.AST, Change]


def kind_at(statement: ast.AST, part: ast.AST) -> EditKind:
    """Return the kind of an edit inside `part`, which is a child of `statement`."""
    match statement:
        case ast.While():
            return EditKind.LOOP_TEST
        case ast.For():
            return EditKind.LOOP_ITEMS
        case ast.If():
            return EditKind.TEST
        case ast.Return():
            return EditKind.RESULT
        case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.AnnAssign(value=value):
            return EditKind.VALUE if part is value else EditKind.TARGET
        case ast.Assert():
            return EditKind.ASSERTION
        case ast.FunctionDef():
            return EditKind.HEADING
    return EditKind.CALL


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
