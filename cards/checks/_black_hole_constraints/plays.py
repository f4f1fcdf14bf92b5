"""Many plays of a small Black Hole game at once, to try constraints on without a solver."""

import operator
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise, permutations
from math import factorial
from typing import Any

import numpy as np

from cards.blackhole import Position
from cards.blackhole.model import Model

from cpmpy.expressions.variables import NegBoolView, _NumVarImpl

_MOST_PLAYS = 70_000  # plays; a game with more is sampled
_SAMPLE = 3000


class Unreadable(Exception):
    """Only the solver can judge this constraint."""


@dataclass(frozen=True)
class Plays:
    """A row for each play. They are `complete` if the game has no others."""

    card_at: Any
    step_of: Any
    complete: bool

    def __len__(self) -> int:
        return len(self.card_at)

    def first(self, count: int) -> "Plays":
        return Plays(
            self.card_at[:count], self.step_of[:count], count >= len(self) and self.complete
        )

    def assign(self, row: int, model: Model) -> None:
        """Give the model's variables the values of one play, as a solver would."""
        for variables, values in (model.card_at, self.card_at), (model.step_of, self.step_of):
            for variable, value in zip(variables, values[row], strict=True):
                variable._value = int(value)  # noqa: SLF001

    def exchanged(self) -> "Plays":
        """Return these plays with the two arrays swapped."""
        return Plays(self.step_of, self.card_at, self.complete)

    def allowed_by(self, constraints: Iterable[Any]) -> Any:
        """Return an array that says, for each play, whether it keeps all the constraints."""
        each = [np.asarray(self._value(constraint), bool) for constraint in constraints]
        if any(verdicts.shape != (len(self),) for verdicts in each):
            raise Unreadable  # or an empty array would seem to agree with every rule
        return reduce(operator.and_, each, np.ones(len(self), bool))

    def _value(self, term: Any) -> Any:
        """Evaluate a CPMpy expression on every play at once."""
        if isinstance(term, int | np.integer | np.bool_):
            return np.full(len(self), int(term))
        if isinstance(term, list | tuple | np.ndarray):
            return np.array([self._value(each) for each in term]).reshape(len(term), len(self))
        if isinstance(term, _NumVarImpl) and not isinstance(term, NegBoolView):
            array, _, index = term.name.rstrip("]").partition("[")
            if array in ("card_at", "step_of"):
                return getattr(self, array)[:, int(index)]
        elif (name := getattr(term, "name", "")) == "table":
            return _in_table(self._value(term.args[0]), term.args[1])
        elif name in _OPERATORS:
            return np.asarray(_OPERATORS[name](*map(self._value, term.args))).astype(int)
        raise Unreadable


def _in_table(values: Any, rows: Any) -> Any:
    table = np.asarray(rows)
    if table.ndim != 2 or table.shape[1] != len(values) or min(table.min(), values.min()) < 0:
        raise Unreadable
    weights = (1 + max(table.max(), values.max())) ** np.arange(len(values), dtype=np.int64)
    return np.isin(weights @ values, table @ weights)


def _element(array: Any, index: Any) -> Any:
    if index.min() < 0 or index.max() >= len(array):
        raise Unreadable
    return array[index, np.arange(len(index))]


def _remainder(a: Any, b: Any) -> Any:
    if not b.all():
        raise Unreadable
    return np.fmod(a, b)  # the solver rounds towards zero


_OPERATORS: dict[str, Callable[..., Any]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "-": operator.neg, "sub": operator.sub, "mul": operator.mul, "abs": np.abs,
    "not": np.logical_not, "boolval": lambda a: a, "element": _element, "mod": _remainder,
    "div": lambda a, b: (a - _remainder(a, b)) // b,
    "sum": lambda *all: np.sum(all, axis=0),
    "wsum": lambda weights, all: np.sum(weights * all, axis=0),
    "and": lambda *all: np.all(all, axis=0),
    "or": lambda *all: np.any(all, axis=0),
    "->": lambda a, b: (a == 0) | (b != 0),
    "strictly_increasing": lambda *all: np.all(np.diff(all, axis=0) > 0, axis=0),
    "alldifferent": lambda *all: np.all(np.diff(np.sort(all, axis=0), axis=0) > 0, axis=0),
}  # fmt: skip


@cache
def plays_of(position: Position, parts: Collection[str]) -> Plays:
    """Return the plays that keep these parts of the model, in a fixed order that looks random."""
    model = Model(position)
    rng = np.random.default_rng(0)
    size = model.size
    if "channelling" not in parts and size ** (2 * size) > _MOST_PLAYS:
        sound = plays_of(position, ("channelling",)).first(_SAMPLE)
        both = np.hstack([sound.card_at, sound.step_of])
        spoilt = np.arange(0, len(both), 2)  # each in one place
        places, values = (rng.integers(n, size=len(spoilt)) for n in (2 * size, size))
        both[spoilt, places] = values
        return Plays(both[:, :size], both[:, size:], False)
    if "channelling" not in parts:
        both = rng.permutation(np.indices([size] * 2 * size).reshape(2 * size, -1).T)
        # Those that are channelled, or nearly, tell answers apart soonest.
        agree = np.take_along_axis(both[:, size:], both[:, :size], axis=1) == np.arange(size)
        both = both[np.argsort(-agree.sum(axis=1), kind="stable")]
        return Plays(both[:, :size], both[:, size:], True)
    free = range("start" in parts, size)
    complete = factorial(len(free)) <= _MOST_PLAYS
    orders = (
        list(permutations(free)) if complete else [rng.permutation(free) for _ in range(_SAMPLE)]
    )
    card_at = rng.permutation(np.pad(orders, [(0, 0), (size - len(free), 0)]))
    step_of = np.argsort(card_at, axis=1)
    pairs = [pair for stack in model.stacks for pair in pairwise(stack)]
    in_order = np.all([step_of[:, a] < step_of[:, b] for a, b in pairs], axis=0)
    if "precedence" in parts:
        return Plays(card_at[in_order], step_of[in_order], complete)
    if not complete:  # few random plays keep every stack in order, so mend half of them
        for stack in model.stacks:
            step_of[::2, stack] = np.sort(step_of[::2, stack], axis=1)
        card_at = np.argsort(step_of, axis=1)
    return Plays(card_at, step_of, complete)
