"""Decides whatever order Python or a lent function leaves open, and notes that it had to.

A run that needed an order is made again in the others. Only what they all agree on is asked.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import Any

from course_engine.practice.own_code.values import fingerprint, unordered
from course_engine.tutor.values import LISTS

_ORDERS = 6  # which are all that three items have


class Orders:
    """`current` is the number of the order in use, and `longest` the most items that it ordered."""

    def __init__(self) -> None:
        self.current = 0
        self.longest = 0
        self.sets = {kind: self._ordered(kind) for kind in (set, frozenset)}

    @property
    def others(self) -> range:
        """The other orders that could have made a difference to the latest run."""
        return range(1, self.longest if self.longest <= 2 else _ORDERS)

    def adopted(self, value: Any) -> Any:
        """Return a set as one that follows the current order, and anything else as it is."""
        return self.sets[type(value)](value) if type(value) in (set, frozenset) else value

    def varying(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a version of a function whose result differs with the order, as it rightly may."""

        @wraps(function)
        def varied(*arguments: object, **named: object) -> Any:
            result = function(*arguments, **named)
            if type(result) is tuple:
                self.longest = max(self.longest, 2)
                return (*result, *range(self.current))
            kind = type(result)
            if kind is not LISTS.pair:
                return self._arranged(result) if kind is list else result
            items: Any = LISTS.empty
            for item in reversed(self._arranged([*result])):
                items = LISTS.pair(item, items)
            return items

        return varied

    def _arranged(self, items: Sequence[Any]) -> list[Any]:
        self.longest = max(self.longest, len(items))
        turn = self.current // 2
        turned = [*items[turn:], *items[:turn]]
        return turned[::-1] if self.current % 2 else turned

    def _ordered(self, kind: type) -> type:
        def each(items: Any) -> Iterator[Any]:
            return iter(self._arranged(sorted(unordered(items), key=fingerprint)))

        def pop(items: Any) -> Any:
            first = next(iter(items)) if items else set.pop(items)
            items.discard(first)
            return first

        return type(kind.__name__, (kind,), {"__iter__": each, "pop": pop})
