"""Pairs that never change, and lists made of them, as in the language Scheme."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

__all__ = [
    "NIL", "Pair", "append", "cadr", "car", "cddr", "cdr", "cons", "is_null", "is_pair", "keep",
    "length", "list_from", "make_list", "map_list",
]  # fmt: skip

_NO_PLUS = "+ does not work on lists of pairs"


class EmptyList:
    """The empty list. There is only one."""

    def __bool__(self) -> bool:
        return False

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __add__(self, other: object) -> NoReturn:
        raise TypeError(_NO_PLUS)

    def __repr__(self) -> str:
        return "()"

    def __reduce__(self) -> str:
        return "NIL"


NIL = EmptyList()


@dataclass(frozen=True, eq=False, repr=False)
class Pair:
    """Two things. A list is a pair of its first item and the rest of the list."""

    _car: Any
    _cdr: Any

    def __iter__(self) -> Iterator[Any]:
        items, end = self._unrolled()
        if end is not NIL:
            raise TypeError(f"this is not a list: it ends in {end!r:.40}, and a list ends in NIL")
        return iter(items)

    def __add__(self, other: object) -> NoReturn:
        raise TypeError(_NO_PLUS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pair) and self._unrolled() == other._unrolled()

    def __hash__(self) -> int:
        return hash(self._unrolled())

    def __repr__(self) -> str:
        items, end = self._unrolled()
        return f"({' '.join(map(repr, items))}{'' if end is NIL else f' . {end!r}'})"

    def _unrolled(self) -> tuple[tuple[Any, ...], Any]:
        items = []
        rest = self
        while isinstance(rest, Pair):
            items.append(rest._car)
            rest = rest._cdr
        return tuple(items), rest


List = Pair | EmptyList


def cons(first: object, rest: object) -> Pair:
    """A new pair.

    >>> cons(1, cons(2, NIL)), cons(1, 2)
    ((1 2), (1 . 2))
    """
    return Pair(first, rest)


def car(pair: object) -> Any:
    """The first half of a pair: the first item of a list."""
    return _expect_pair("car", pair)._car


def cdr(pair: object) -> Any:
    """The second half of a pair: a list without its first item."""
    return _expect_pair("cdr", pair)._cdr


def cadr(items: object) -> Any:
    """The car of the cdr: the second item."""
    return car(cdr(items))


def cddr(items: object) -> Any:
    """The cdr of the cdr: a list without its first two items."""
    return cdr(cdr(items))


def is_pair(thing: object) -> bool:
    return isinstance(thing, Pair)


def is_null(thing: object) -> bool:
    """Whether `thing` is the empty list."""
    return thing is NIL


def list_from(items: Iterable[object], rest: List = NIL) -> List:
    """A list of `items`, followed by `rest`."""
    for item in reversed(list(items)):
        rest = Pair(item, rest)
    return rest


def make_list(*items: object) -> List:
    """A list of the arguments."""
    return list_from(items)


def length(items: List) -> int:
    return 0 if items is NIL else len(list(items))


def append(front: List, back: List) -> List:
    """The items of `front`, then those of `back`, whose pairs are shared and not copied."""
    for items in front, back:
        if not isinstance(items, Iterable):
            raise TypeError(f"append joins two lists, and {items!r:.40} is not one")
    return list_from(front, back if isinstance(back, List) else list_from(back))


def map_list(procedure: Callable[[Any], object], items: List) -> List:
    """The result of `procedure` for each item.

    >>> map_list(abs, make_list(-1, 2))
    (1 2)
    """
    return list_from(map(procedure, items))


def keep(predicate: Callable[[Any], object], items: List) -> List:
    """The items for which `predicate` is true."""
    return list_from(filter(predicate, items))


def _expect_pair(name: str, thing: object) -> Pair:
    if not isinstance(thing, Pair):
        kind = "the empty list" if thing is NIL else type(thing).__name__
        raise TypeError(f"{name} needs a pair, not {kind}")
    return thing
