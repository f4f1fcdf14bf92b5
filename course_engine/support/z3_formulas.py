"""Rewrites the commonest constraints as logic about bounds, in Z3's text format, SMT-LIB.

CPMpy gives Z3 `x == y` as arithmetic, from which it learns little when a guess fails. Here the only
facts are of the form `x >= 3`, joined by and, or and not. That turns minutes into a second. Text is
used because each call of Z3's Python interface is slow, and a large model would need very many.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from cpmpy.expressions.core import Comparison, Operator
from cpmpy.expressions.globalconstraints import AllDifferent, IncreasingStrict, Table
from cpmpy.expressions.variables import _IntVarImpl

LARGEST = 2**63 - 2  # as in OR-Tools, where one more stands for infinity
_MOST_VALUES = 200  # of one variable, since a formula has a part for each
_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "->": "=>"}


class NotRewritten(Exception):
    """The constraint has a part that is left to CPMpy, such as arithmetic."""


class Formulas:
    """Each formula is true exactly when its constraint is, so it may be negated or nested.

    `variables` holds those that the formulas mention, by their names in the text.
    """

    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}
        self._names: dict[str, str] = {}

    def of(self, constraint: Any) -> str:
        """Return the formula for a CPMpy constraint, or raise NotRewritten."""
        kind = type(constraint)
        if kind is Operator and constraint.name in _CONNECTIVES:
            return f"({_CONNECTIVES[constraint.name]} {' '.join(map(self.of, constraint.args))})"
        if kind is Comparison:
            return self._comparison(constraint.name, *constraint.args)
        if kind is IncreasingStrict:
            return _all(self._less(a, b, by=1) for a, b in pairwise(constraint.args))
        if kind is AllDifferent:
            return self._all_different(constraint.args)
        if kind is Table and len(constraint.args[0]) == 2:
            a, b = constraint.args[0]
            rows = constraint.args[1].tolist()
            # Either half would do, but with both Z3 can reason from each variable to the other.
            return _all([self._leads(a, b, rows), self._leads(b, a, [row[::-1] for row in rows])])
        raise NotRewritten

    def _comparison(self, name: str, a: Any, b: Any) -> str:
        if name == "!=":
            return f"(not {self._comparison('==', a, b)})"
        if name == "==" and isinstance(a, Comparison | Operator):
            return f"(= {self.of(a)} {self.of(b)})"
        if name == "==" and isinstance(b, Integral):
            return self._is(a, _values(b)[0])
        if name == "==":
            return _all([self._less(a, b, by=0), self._less(b, a, by=0)])
        low, high = (a, b) if name in ("<", "<=") else (b, a)
        return self._less(low, high, by=int(name in ("<", ">")))

    def _less(self, low: Any, high: Any, by: int) -> str:
        """Say that `high` is at least `by` more than `low`."""
        return _all(
            f"(=> {self._at_least(low, n)} {self._at_least(high, n + by)})" for n in _values(low)
        )

    def _all_different(self, terms: Sequence[Any]) -> str:
        values = sorted({n for term in terms for n in _values(term)})
        takers = [" ".join(self._is(term, n) for term in terms) for n in values]
        formulas = [f"((_ at-most 1) {each})" for each in takers]
        if len(values) == len(terms):  # which follows, but would take Z3 very long to find out
            formulas += [f"(or {each})" for each in takers]
        return _all(formulas)

    def _leads(self, a: Any, b: Any, rows: Iterable[Sequence[int]]) -> str:
        """Say that whatever `a` is, `b` is something that a row pairs with it."""
        partners: dict[int, list[str]] = {n: [] for n in _values(a)}
        is_b = {n: self._is(b, n) for n in _values(b)}
        for first, second in rows:
            if first in partners and second in is_b:
                partners[first].append(is_b[second])
        return _all(f"(or (not {self._is(a, n)}) {' '.join(partners[n])})" for n in partners)

    def _is(self, term: Any, n: int) -> str:
        return f"(and {self._at_least(term, n)} (not {self._at_least(term, n + 1)}))"

    def _at_least(self, term: Any, n: int) -> str:
        values = _values(term)
        if n <= values[0]:
            return "true"
        if n > values[-1]:
            return "false"
        name = self._names.setdefault(term.name, f"v{len(self._names)}")
        self.variables[name] = term
        return f"(>= {name} {n})" if n >= 0 else f"(>= {name} (- {-n}))"


def _values(term: Any) -> range:
    """Return the values that a variable or a whole number may have."""
    if type(term) is _IntVarImpl and term.ub - term.lb < _MOST_VALUES:
        return range(term.lb, term.ub + 1)
    if isinstance(term, Integral) and abs(int(term)) <= LARGEST:
        return range(int(term), int(term) + 1)
    raise NotRewritten


def _all(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"
