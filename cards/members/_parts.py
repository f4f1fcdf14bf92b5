"""Python's own containers, under names of their own so that `counting` can watch them."""

from typing import TypeVar

T = TypeVar("T")


class Key(tuple[str | int, ...]):
    """What members are compared by."""

    __slots__ = ()


class Array(list[T]):
    """A row of slots. Inserting or deleting moves every later element along by one."""

    __slots__ = ()


class Table(dict[Key, T]):
    """A hash table."""

    __slots__ = ()
