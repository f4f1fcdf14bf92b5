"""Counts what the real code does, by watching the keys, slots and pointers that it touches."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from cards.counting import Listener, watching
from cards.members.arrays import Array
from cards.members.lists import NameNode, ThreadedNode
from cards.members.record import Key
from cards.members.yardstick import Table

__all__ = ["Counts", "counting"]

Patch = tuple[type, str, object]  # a class, one of its attributes, and a watched version


@dataclass(repr=False)
class Counts:
    """The three kinds of step.

    A comparison is of two keys. A pointer step reads a slot, or reads or sets a node's pointer. A
    move puts a member into a slot of the array.

    Of the work inside `sorted`, only comparisons can be seen. A use of a dict is one step.
    """

    comparisons: float = 0
    pointer_steps: float = 0
    moves: float = 0

    @property
    def total(self) -> float:
        return self.comparisons + self.pointer_steps + self.moves

    def __repr__(self) -> str:
        parts = (f"{name.replace('_', ' ')}: {count:,.6g}" for name, count in vars(self).items())
        return ", ".join(parts)


@contextmanager
def counting(_listener: Listener | None = None) -> Iterator[Counts]:
    """Counts the work on every member list, until the block ends.

    >>> from cards.members import UnsortedArray, sample
    >>> party = UnsortedArray(sample(10))
    >>> with counting() as counts:
    ...     found = party.find("Nobody", "At All")
    >>> counts
    comparisons: 10, pointer steps: 10, moves: 0
    """
    counts = Counts()

    def notify(event: str, thing: object, place: object) -> None:
        counts.comparisons += event == "compare"
        counts.pointer_steps += event in ("read", "link")
        counts.moves += event == "move"
        if _listener:
            _listener(event, thing, place)

    with ExitStack() as patches:
        patches.enter_context(watching(NameNode, "next_by_name", notify))
        patches.enter_context(watching(ThreadedNode, "next_by_city", notify))
        for owner, name, watched in [*_keys(notify), *_slots(notify), *_table(notify)]:
            patches.enter_context(patch.object(owner, name, watched))
        yield counts


def _keys(notify: Listener) -> list[Patch]:
    def watched(real: Any) -> object:
        def compare(key: Key, other: object) -> Any:
            notify("compare", key, other)
            return real(key, other)

        return compare

    names = "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"
    return [(Key, name, watched(getattr(tuple, name))) for name in names]


def _slots(notify: Listener) -> list[Patch]:
    """Return array methods that are counted. They make or close a gap one move at a time."""

    def read(array: Array[Any], index: int) -> Any:
        notify("read", array, index % len(array))
        return list.__getitem__(array, index)

    def write(array: Array[Any], index: int, item: object) -> None:
        list.__setitem__(array, index, item)
        notify("move", array, index % len(array))

    def insert(array: Array[Any], index: int, item: object) -> None:
        list.append(array, None)
        for gap in range(len(array) - 1, index, -1):
            write(array, gap, list.__getitem__(array, gap - 1))
        write(array, index, item)

    def delete(array: Array[Any], index: int) -> None:
        for gap in range(index % len(array), len(array) - 1):
            write(array, gap, list.__getitem__(array, gap + 1))
        list.pop(array)

    return [
        (Array, "__getitem__", read),
        (Array, "__setitem__", write),
        (Array, "__delitem__", delete),
        (Array, "__iter__", lambda array: (read(array, n) for n in range(len(array)))),
        (Array, "insert", insert),
        (Array, "append", lambda array, item: insert(array, len(array), item)),
    ]


def _table(notify: Listener) -> list[Patch]:
    def values(table: Table[Any]) -> Iterator[Any]:
        for key, value in table.items():
            notify("read", table, key)
            yield value

    def watched(real: Any) -> object:
        def use(table: Table[Any], key: Key, *rest: object) -> Any:
            notify("read", table, key)
            return real(table, key, *rest)

        return use

    uses = [(Table, name, watched(getattr(dict, name))) for name in ("get", "setdefault", "pop")]
    return [(Table, "values", values), *uses]
