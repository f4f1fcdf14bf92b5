"""Measures the cost of real code in pointer steps, which are the same on every computer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cards.linked import Node

__all__ = ["pointer_steps"]


@dataclass
class _Tally:
    """How often a `next` was read or set."""

    count: int = 0


@contextmanager
def pointer_steps() -> Iterator[_Tally]:
    """Counts every use of `next` on any node, until the block ends.

    >>> from cards.linked import chain
    >>> head = chain("AS 2H 3C")
    >>> with pointer_steps() as steps:
    ...     head.next = head.next.next
    >>> steps.count
    3
    """
    tally, slot = _Tally(), vars(Node)["next"]

    def read(node: Node) -> object:
        tally.count += 1
        return slot.__get__(node)

    def write(node: Node, target: object) -> None:
        tally.count += 1
        slot.__set__(node, target)

    node_class: Any = Node
    node_class.next = property(read, write)
    try:
        yield tally
    finally:
        node_class.next = slot
