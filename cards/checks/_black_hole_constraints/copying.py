"""Copies a student's constraints onto the check's own variables, in CPMpy's own classes."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from cards.blackhole.model import Model
from course_engine.checking.exact_types import original, plain

import cpmpy as cp
from cpmpy.expressions.core import Expression


def flattened(value: object) -> Iterator[object]:
    """Yield the items of lists within lists. Anything else is one item."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        for each in value:
            yield from flattened(each)
    else:
        yield value


def rebuilt(constraint: object, model: Model) -> Any:
    """Return a copy that shares nothing with the original, and speaks of `model`'s variables."""
    variables = {each.name: each for each in [*model.card_at, *model.step_of]}

    def copy(term: Any) -> Any:
        term = original(term)
        kind = type(term)
        if issubclass(kind, np.ndarray):
            items = copy(np.asarray(term).tolist())
            return cp.cpm_array(items) if term.dtype == object else np.array(items, term.dtype)
        if kind is list or kind is tuple:
            return kind(map(copy, term))
        if not _is_cpmpys(kind):
            return plain(term)
        fields = {name: each for name, each in vars(term).items() if not hasattr(kind, name)}
        if (name := plain(fields["name"])) in variables:
            return variables[name]
        duplicate = object.__new__(kind)
        vars(duplicate).update({name: copy(each) for name, each in fields.items()})
        return duplicate

    return copy(constraint)


def _is_cpmpys(kind: type) -> bool:
    module = str(kind.__module__)
    is_listed = getattr(sys.modules.get(module), kind.__name__, None) is kind
    return issubclass(kind, Expression) and module.startswith("cpmpy.") and is_listed
