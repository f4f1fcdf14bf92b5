"""Counts the steps that a candidate takes, and stops it at a limit. No clock is involved.

A step is meant to take about a microsecond, so that a count of them also bounds the time.
"""

import ast
import inspect
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from cards.pairs import Pair, cdr
from cards.yukon.boards import Board
from cards.yukon.game import ChoiceFrom, Game
from cards.yukon.players import autoplay
from course_engine.guard import TooLong
from course_engine.tutor.trees import LOOPS, SHARED, altered, located, mapped

_TICK = "__tick__"
_SIZED = "__sized__"
_GROWN = "__grown__"
_ENDLESS = {"range", "count", "cycle", "repeat", "product", "permutations", "combinations"}
_LARGEST = 100_000  # items in a list, or bits in a number
_A_GAME = 250_000
_played = lru_cache(32)(autoplay)
# What one call of a library function costs, by the start of its module's name.
_PRICES = {"cards.checks.trick_proof": 8, "cards.checks.black_hole_search": 12, "cards.checks": 40}
_PRICES |= {"cards.yukon.referee": 40, "cards.yukon.players": _A_GAME}
_PRICES |= {"cards.yukon.game": 5000, "cards.yukon.notation": 60, "cpmpy": 30, "cards": 2}
_PRICES |= {"course_engine.checking": 40, "course_engine.tutor": 40, "course_engine": 2}


class OutOfSteps(TooLong):
    """The candidate has used up its steps."""


class StepCounter:
    def __init__(self, outside: Mapping[str, object]) -> None:
        self.steps = 0
        self.limit = 0
        self.tools: dict[str, object] = {_TICK: self.tick, _SIZED: self._sized, _GROWN: self._grown}
        self.tools |= {name: self._autoplay for name, value in outside.items() if value is autoplay}
        self._games: set[object] = set()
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
            case ast.Call(func=ast.Name(id="append" | "list_from")):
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
        value = self._outside.get(name)
        module = str(getattr(value, "__name__" if inspect.ismodule(value) else "__module__", ""))
        if module == "cards.pairs" or value is autoplay:
            return 0.5
        return next((price for start, price in _PRICES.items() if module.startswith(start)), 0.02)

    def _sized(self, value: Any) -> Any:
        """Doubling a list or squaring a number in a loop takes few ticks, and all the memory."""
        kind = type(value)
        if kind is int:
            size = value.bit_length() * 20
        elif kind in (list, tuple, str, range):
            size = len(value[: _LARGEST * 100])
        elif kind is Pair:
            rest = value
            length = 0
            while type(rest) is Pair:
                rest = cdr(rest)
                length = length + 1
            self.tick(length)
            return value
        elif kind.__module__ == "itertools":
            return self._ticking(value)
        else:
            return value
        if size > 1000:
            self.tick(size // 100 if size < _LARGEST * 100 else self.limit + 1)
        return value

    def _autoplay(self, start: Board | int, player: str | ChoiceFrom = "planner") -> Game:
        """A whole game is dear, so one that the library plays by itself is paid for once."""
        if not isinstance(player, str):
            self.tick(_A_GAME)
            return autoplay(start, player)
        if (start, player) not in self._games:
            self._games.add((start, player))
            price = _A_GAME if player in ("planner", "expert") else _A_GAME // 8
            self.limit += price
            self.tick(price)
        return _played(start, player)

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


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = located(ast.Name(name, ast.Load()), place)
    return located(ast.Call(function, list(arguments), []), place)
