"""Tells whether values satisfy a constraint that is written for CPMpy, with no CPMpy or solver."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, SimpleNamespace


@dataclass(frozen=True)
class Truth:
    """Stands in for a constraint, once its variables have values."""

    holds: bool

    def __and__(self, other: "Truth") -> "Truth":
        return Truth(self.holds and other.holds)

    def __or__(self, other: "Truth") -> "Truth":
        return Truth(self.holds or other.holds)

    def __invert__(self) -> "Truth":
        return Truth(not self.holds)

    def __eq__(self, other: "Truth") -> "Truth":  # type: ignore[override]
        return Truth(self.holds == other.holds)

    def implies(self, other: "Truth") -> "Truth":
        return ~self | other

    def __bool__(self) -> bool:
        raise TypeError("Python's and, or, not and if do not work on a constraint")


@dataclass(frozen=True)
class Value:
    """Stands in for a variable that has been given a value."""

    number: int

    def __int__(self) -> int:
        return self.number

    def __eq__(self, other: "Value | int") -> Truth:  # type: ignore[override]
        return Truth(self.number == int(other))

    def __lt__(self, other: "Value | int") -> Truth:
        return Truth(self.number < int(other))

    def __gt__(self, other: "Value | int") -> Truth:
        return Truth(self.number > int(other))

    def __add__(self, other: int) -> "Value":
        return Value(self.number + other)

    def __mod__(self, other: int) -> "Value":
        return Value(self.number % other)

    def __floordiv__(self, other: int) -> "Value":
        return Value(self.number // other)


def _all_different(row: Sequence[Value]) -> Truth:
    return Truth(len(set(map(int, row))) == len(row))


def _table(row: Sequence[Value], allowed: Sequence[tuple[int, ...]]) -> Truth:
    return Truth(tuple(map(int, row)) in allowed)


_CP = SimpleNamespace(AllDifferent=_all_different, Table=_table)


def values(numbers: Sequence[int]) -> list[Value]:
    return [*map(Value, numbers)]


def holds(constraint: str, names: Mapping[str, object]) -> bool:
    """Whether a constraint holds. In `names`, each array of variables is made by `values`."""
    truth: Truth = eval(_compiled(constraint, "eval"), {"cp": _CP, **names})
    return truth.holds


def all_hold(source: str, name: str, names: Mapping[str, object]) -> bool:
    """Whether every constraint holds in the list that `source` makes and calls `name`."""
    made: dict[str, list[Truth]] = {}
    exec(_compiled(source, "exec"), {"cp": _CP, **names}, made)
    return all(truth.holds for truth in made[name])


@lru_cache(maxsize=256)
def _compiled(source: str, mode: str) -> CodeType:
    return compile(source, "<constraint>", mode)
