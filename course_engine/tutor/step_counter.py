"""Counts the steps that a candidate takes, and stops it at a limit. No clock is involved.

A step is meant to take about a microsecond, so that a count of them also bounds the time.
"""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, wraps
from typing import Any

from course_engine.course import LIBRARY
from course_engine.guard import TooLong
from course_engine.tutor.subject import SlowFunction
from course_engine.tutor.trees import LOOPS, SHARED, altered, located, mapped
from course_engine.tutor.values import LISTS, SUBJECT

_TICK = "__tick__"
_SIZED = "__sized__"
_GROWN = "__grown__"
_ENDLESS = {"range", "count", "cycle", "repeat", "product", "permutations", "combinations"}
_LARGEST = 100_000  # items in a list, or bits in a number
_LIST_BUILDERS = (LISTS.join_name, LISTS.convert_name)
# What one call of a function costs, by how its module's name begins. The first match counts.
_STEPS_PER_CALL = [
    *SUBJECT.steps_per_call.items(),
    (f"{LIBRARY}.checks", 40),
    ("course_engine.checking", 40),
    ("cpmpy", 30),
    ("course_engine", 2),
    (LIBRARY, 2),
]


class OutOfSteps(TooLong):
    """The candidate has used up its steps."""


class StepCounter:
    def __init__(self, outside: Mapping[str, object]) -> None:
        self.steps = 0
        self.limit = 0
        self.tools: dict[str, object] = {_TICK: self.tick, _SIZED: self._sized, _GROWN: self._grown}
        self._slow_names: set[str] = set()
        for slow in SUBJECT.slow_functions:
            names = [name for name, value in outside.items() if value is slow.function]
            self.tools |= dict.fromkeys(names, self._charging(slow))
            self._slow_names.update(names)
        self._outside = outside
        self._done: dict[ast.AST, ast.AST] = {}
        self._kept = 0, 0
        self._weights: dict[ast.AST, float] = {}

    def tick(self, steps: int) -> bool:
        self.steps += steps
        if self.steps > self.limit:
            raise OutOfSteps
        return True

    def forget(self) -> None:
        """Drop what was worked out since `remember`, for trees that will not be seen again."""
        memos: list[dict[ast.AST, Any]] = [self._done, self._weights]
        for memo, size in zip(memos, self._kept, strict=True):
            while len(memo) > size:
                memo.popitem()

    def remember(self) -> None:
        self._kept = len(self._done), len(self._weights)

    def metered(self, node: Any) -> Any:
        """A copy that ticks in every function and loop, and cannot build anything huge."""
        if isinstance(node, (ast.Name, ast.Constant, *SHARED)):
            return node
        if node not in self._done:
            self._done[node] = self._rewritten(node, mapped(node, self.metered))
        return self._done[node]

    def _rewritten(self, old: Any, new: Any) -> Any:
        match new:
            case ast.For(iter=ast.Call(func=ast.Name(id="__sized__"), args=[inner])):
                return self._rewritten(old, altered(new, iter=inner))  # the loop itself ticks
            case ast.FunctionDef() | ast.For() | ast.While():
                inside = [*old.body, *([old.test] if isinstance(old, ast.While) else [])]
                first = located(ast.Expr(self._tick(inside, new.body[0])), new.body[0])
                return altered(new, body=[first, *new.body])
            case ast.Lambda():
                both = ast.BoolOp(ast.And(), [self._tick([old.body], new), new.body])
                return altered(new, body=located(both, new))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                tick = self._tick(list(ast.iter_child_nodes(old)), new)
                each = [altered(g, ifs=[tick, *g.ifs]) for g in new.generators]
                return altered(new, generators=each)
            case ast.BinOp(op=ast.Mult() | ast.Pow() | ast.LShift()):
                kind = located(ast.Constant(type(new.op).__name__), new)
                return _call(_GROWN, new, kind, new.left, new.right)
            case ast.BinOp(op=ast.Add()) if not isinstance(new.right, ast.Constant):
                return _call(_SIZED, new, new)
            case ast.AugAssign() if not isinstance(new.value, ast.Constant):
                return altered(new, value=_call(_SIZED, new, new.value))
            case ast.Call(func=ast.Attribute(attr="extend"), args=[items]):
                plain = not isinstance(items, ast.Starred)
                return altered(new, args=[_call(_SIZED, new, items)]) if plain else new
            case ast.Call(func=ast.Name(id=name)) if name in _LIST_BUILDERS:
                return _call(_SIZED, new, new)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _ENDLESS:
                return _call(_SIZED, new, new)
        return new

    def _tick(self, inside: list[ast.AST], place: ast.AST) -> ast.expr:
        steps = max(1, round(sum(map(self._weight, inside))))
        return _call(_TICK, place, located(ast.Constant(steps), place))

    def _weight(self, node: ast.AST) -> float:
        """The steps for running a node once, apart from the bodies that tick for themselves."""
        if node not in self._weights:
            parts = list(ast.iter_child_nodes(node))
            if isinstance(node, (*LOOPS, SHARED, ast.FunctionDef, ast.Lambda)):
                parts = [node.iter] if isinstance(node, ast.For) else []
            own = self._price(node.id) if isinstance(node, ast.Name) else 0
            self._weights[node] = own + 0.01 + sum(map(self._weight, parts))
        return self._weights[node]

    def _price(self, name: str) -> float:
        if name in self._slow_names:  # the call itself is charged
            return 0.5
        value = self._outside.get(name)
        module = str(getattr(value, "__name__" if inspect.ismodule(value) else "__module__", ""))
        return next((steps for start, steps in _STEPS_PER_CALL if module.startswith(start)), 0.02)

    def _sized(self, value: Any) -> Any:
        """Doubling a list or squaring a number in a loop takes few ticks, and all the memory."""
        kind = type(value)
        if kind is int:
            size = value.bit_length() * 20
        elif kind in (list, tuple, str, range):
            size = len(value[: _LARGEST * 100])
        elif kind is LISTS.pair:
            rest = value
            length = 0
            while type(rest) is LISTS.pair:
                rest = LISTS.rest(rest)
                length += 1
            self.tick(length)
            return value
        elif kind.__module__ == "itertools":
            return self._ticking(value)
        else:
            return value
        if size > 1000:
            self.tick(size // 100 if size < _LARGEST * 100 else self.limit + 1)
        return value

    def _charging(self, slow: SlowFunction) -> Callable[..., Any]:
        """Return a version of the function that counts its steps, once for a repeatable call."""
        paid_for: set[tuple[object, ...]] = set()

        @wraps(slow.function)
        def charged(*given: object, **named: object) -> Any:
            bound = inspect.signature(slow.function).bind(*given, **named)
            bound.apply_defaults()
            steps = slow.steps(*bound.args)
            if not slow.is_repeatable(*bound.args):
                self.tick(steps)
                return slow.function(*given, **named)
            if bound.args not in paid_for:
                paid_for.add(bound.args)
                self.limit += steps
                self.tick(steps)
            return _remembered(slow.function, *bound.args)

        return charged

    def _ticking(self, items: Iterator[Any]) -> Iterator[Any]:
        return (item for item in items if self.tick(1))

    def _grown(self, kind: str, left: Any, right: Any) -> Any:
        whole = [each for each in (left, right) if type(each) is int]
        if kind != "Mult" and len(whole) == 2 and abs(left) > 1 and right > _LARGEST // 20:
            self.tick(self.limit + 1)
        if kind == "Mult" and len(whole) == 1 and whole[0] > _LARGEST * 10:
            sequence = any(isinstance(each, list | tuple | str) for each in (left, right))
            self.tick(sequence * (self.limit + 1))
        result = left * right if kind == "Mult" else left**right if kind == "Pow" else left << right
        return self._sized(result)


@lru_cache(32)
def _remembered(function: Callable[..., Any], *arguments: object) -> Any:
    return function(*arguments)


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = located(ast.Name(name, ast.Load()), place)
    return located(ast.Call(function, list(arguments), []), place)
