"""Counts the steps that a candidate takes, and stops it at a limit. No clock is involved.

A step is meant to take about a microsecond, so that a count of them also bounds the time.
"""

import ast
import inspect
from collections.abc import Callable, Mapping
from functools import lru_cache, wraps
from typing import Any

from course_engine.course import LIBRARY
from course_engine.guard import TooLong
from course_engine.tutor.subject import SlowFunction
from course_engine.tutor.trees import LOOPS, WITHOUT_POSITION, copy_with, map_children, placed_at
from course_engine.tutor.values import LISTS, SUBJECT

# The names by which an instrumented copy calls the counter.
_TICK = "__tick__"
_CHARGE_FOR_SIZE = "__sized__"
_MULTIPLY = "__multiply__"
_MAY_BE_ENDLESS = {"range", "count", "cycle", "repeat", "product", "permutations", "combinations"}
_LARGEST = 100_000  # items in a list, or 20 for each bit of a number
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
    """Instruments syntax trees, whose code must then be run with `tools` among its globals."""

    def __init__(self, notebook: Mapping[str, object]) -> None:
        self.steps = 0
        self.limit = 0
        self.tools: dict[str, object] = {
            _TICK: self.tick,
            _CHARGE_FOR_SIZE: self._charge_for_size,
            _MULTIPLY: self._multiply,
        }
        self._slow_names: set[str] = set()
        for slow in SUBJECT.slow_functions:
            names = [name for name, value in notebook.items() if value is slow.function]
            self.tools |= dict.fromkeys(names, self._charging(slow))
            self._slow_names.update(names)
        self._notebook = notebook
        self._instrumented: dict[ast.AST, Any] = {}
        self._sizes_remembered = 0, 0
        self._costs: dict[ast.AST, float] = {}

    def tick(self, steps: int) -> bool:
        """Count steps, or raise OutOfSteps. It returns True so that a condition can call it."""
        self.steps += steps
        if self.steps > self.limit:
            raise OutOfSteps
        return True

    def forget(self) -> None:
        """Drop what was worked out since `remember`, for trees that will not be seen again."""
        memos: list[dict[ast.AST, Any]] = [self._instrumented, self._costs]
        for memo, size in zip(memos, self._sizes_remembered, strict=True):
            while len(memo) > size:
                memo.popitem()

    def remember(self) -> None:
        """Keep what has been worked out so far, whatever `forget` drops later."""
        self._sizes_remembered = len(self._instrumented), len(self._costs)

    def instrument(self, node: Any) -> Any:
        """Return a copy that ticks in every function and loop, and cannot build anything huge."""
        if isinstance(node, (ast.Name, ast.Constant, *WITHOUT_POSITION)):
            return node
        if node not in self._instrumented:
            self._instrumented[node] = self._rewritten(node, map_children(node, self.instrument))
        return self._instrumented[node]

    def _rewritten(self, old: Any, new: Any) -> Any:
        """Instrument `new`, which is `old` with its children instrumented already."""
        match new:
            case ast.For(iter=ast.Call(func=ast.Name(id=name), args=[inner])) if (
                name == _CHARGE_FOR_SIZE
            ):
                return self._rewritten(old, copy_with(new, iter=inner))  # the loop itself ticks
            case ast.FunctionDef() | ast.For() | ast.While():
                inside = [*old.body, old.test] if isinstance(old, ast.While) else old.body
                first = placed_at(ast.Expr(self._tick_call(inside, new.body[0])), new.body[0])
                return copy_with(new, body=[first, *new.body])
            case ast.Lambda():
                both = ast.BoolOp(ast.And(), [self._tick_call([old.body], new), new.body])
                return copy_with(new, body=placed_at(both, new))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                tick = self._tick_call(list(ast.iter_child_nodes(old)), new)
                generators = [copy_with(each, ifs=[tick, *each.ifs]) for each in new.generators]
                return copy_with(new, generators=generators)
            case ast.BinOp(op=ast.Mult() | ast.Pow() | ast.LShift()):
                kind = placed_at(ast.Constant(type(new.op).__name__), new)
                return _call(_MULTIPLY, new, kind, new.left, new.right)
            case ast.BinOp(op=ast.Add()) if not isinstance(new.right, ast.Constant):
                return _call(_CHARGE_FOR_SIZE, new, new)
            case ast.AugAssign(op=ast.Mult() | ast.Pow() | ast.LShift(), target=target):
                result = _call(_CHARGE_FOR_SIZE, new, copy_with(target, ctx=ast.Load()))
                return [new, placed_at(ast.Expr(result), new)]
            case ast.AugAssign() if not isinstance(new.value, ast.Constant):
                return copy_with(new, value=_call(_CHARGE_FOR_SIZE, new, new.value))
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Name() as items]):
                return copy_with(new, comparators=[_call(_CHARGE_FOR_SIZE, new, items)])
            case ast.Call(func=ast.Attribute(attr="extend"), args=[items]):
                if not isinstance(items, ast.Starred):
                    return copy_with(new, args=[_call(_CHARGE_FOR_SIZE, new, items)])
            case ast.Call(func=ast.Name(id=name)) if name in _LIST_BUILDERS:
                return _call(_CHARGE_FOR_SIZE, new, new)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if (
                name in _MAY_BE_ENDLESS
            ):
                return _call(_CHARGE_FOR_SIZE, new, new)
        return new

    def _tick_call(self, inside: list[ast.AST], place: ast.AST) -> ast.expr:
        steps = max(1, round(sum(map(self._cost_of, inside))))
        return _call(_TICK, place, placed_at(ast.Constant(steps), place))

    def _cost_of(self, node: ast.AST) -> float:
        """Return the steps to run a node once, without the bodies that tick for themselves."""
        if node not in self._costs:
            parts = list(ast.iter_child_nodes(node))
            if isinstance(node, (*LOOPS, *WITHOUT_POSITION, ast.FunctionDef, ast.Lambda)):
                parts = [node.iter] if isinstance(node, ast.For) else []
            own = self._cost_of_name(node.id) if isinstance(node, ast.Name) else 0
            self._costs[node] = own + 0.01 + sum(map(self._cost_of, parts))
        return self._costs[node]

    def _cost_of_name(self, name: str) -> float:
        if name in self._slow_names:  # the call itself is charged
            return 0.5
        value = self._notebook.get(name)
        module = str(getattr(value, "__name__" if inspect.ismodule(value) else "__module__", ""))
        return next((steps for start, steps in _STEPS_PER_CALL if module.startswith(start)), 0.02)

    def _charge_for_size(self, value: Any) -> Any:
        """Count steps for a large value, and return it.

        Doubling a list or squaring a number in a loop takes few ticks, and all the memory.
        """
        kind = type(value)
        if kind is int:
            size = value.bit_length() * 20
        elif kind in (list, tuple, str, range):
            size = len(value[:_LARGEST])
        elif kind is LISTS.pair:
            rest = value
            length = 0
            while type(rest) is LISTS.pair:
                rest = LISTS.rest(rest)
                length += 1
            self.tick(length)
            return value
        elif kind.__module__ == "itertools":
            return (item for item in value if self.tick(1))
        else:
            return value
        if size > 1000:
            self.tick(size // 100 if size < _LARGEST else self.limit + 1)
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

    def _multiply(self, operator: str, left: Any, right: Any) -> Any:
        """Do `*`, `**` or `<<`, but use up all the steps if the result would be huge."""
        integers = [each for each in (left, right) if type(each) is int]
        if operator == "Mult":
            repeats_often = len(integers) == 1 and integers[0] > _LARGEST
            if repeats_often and any(
                isinstance(each, list | tuple | str) for each in (left, right)
            ):
                self.tick(self.limit + 1)
            return self._charge_for_size(left * right)
        if len(integers) == 2 and abs(left) > 1 and right > _LARGEST // 20:
            self.tick(self.limit + 1)
        return self._charge_for_size(left**right if operator == "Pow" else left << right)


@lru_cache(32)
def _remembered(function: Callable[..., Any], *arguments: object) -> Any:
    return function(*arguments)


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = placed_at(ast.Name(name, ast.Load()), place)
    return placed_at(ast.Call(function, list(arguments), []), place)
