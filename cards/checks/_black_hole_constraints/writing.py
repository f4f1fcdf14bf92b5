"""Writes a constraint as a student would type it, and not in CPMpy's own notation."""

from typing import Any

import numpy as np

from cpmpy.expressions.core import Expression
from cpmpy.expressions.variables import _NumVarImpl

_BETWEEN = {"and": "&", "or": "|", "sum": "+", "sub": "-", "mul": "*", "div": "//", "mod": "%"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_MOST_ITEMS = 6


def as_python(term: Any) -> str:
    """Return the text of a constraint, or of any part of one."""
    if isinstance(term, np.ndarray | np.generic):
        term = term.tolist()
    if isinstance(term, list | tuple):
        return _items(term)
    if not isinstance(term, Expression):
        return repr(term)
    if isinstance(term, _NumVarImpl):
        return str(term.name)
    name, parts = term.name, term.args
    if name in _COMPARISONS:
        sides = (_inner(each) if _is_condition(each) else as_python(each) for each in parts)
        return f" {name} ".join(sides)
    if name in _BETWEEN:
        return f" {_BETWEEN[name]} ".join(map(_inner, parts)).replace("+ -", "- ")
    match name:
        case "boolval":
            return str(bool(parts[0]))
        case "not" | "-":
            return f"{'~' if name == 'not' else '-'}{_inner(parts[0])}"
        case "->":
            return f"({as_python(parts[0])}).implies({as_python(parts[1])})"
        case "wsum":
            weights = {1: "", -1: "-"}
            terms = (f"{weights.get(w, f'{w} * ')}{_inner(x)}" for w, x in zip(*parts, strict=True))
            return " + ".join(terms).replace("+ -", "- ")
        case "element":
            return f"{_items(list(parts[0]))}[{as_python(parts[1])}]"
    function = "abs" if name == "abs" else f"cp.{type(term).__name__}"
    return f"{function}({', '.join(map(as_python, parts))})"


def _is_condition(term: Any) -> bool:
    return getattr(term, "name", "") in (*_COMPARISONS, "and", "or")


def _inner(term: Any) -> str:
    """Return a part of a larger expression, in brackets if it has an operator of its own."""
    has_operator = isinstance(term, Expression) and term.name in (*_BETWEEN, *_COMPARISONS, "wsum")
    return f"({as_python(term)})" if has_operator else as_python(term)


def _items(items: list[Any] | tuple[Any, ...]) -> str:
    """Return a list's text. One of the model's own arrays goes by its name."""
    texts = [as_python(each) for each in items[: _MOST_ITEMS + 1]]
    for array in "card_at", "step_of":
        if texts[2:] and texts == [f"{array}[{n}]" for n in range(len(texts))]:
            return array
    return f"[{', '.join(texts[:_MOST_ITEMS])}{', …' if texts[_MOST_ITEMS:] else ''}]"
