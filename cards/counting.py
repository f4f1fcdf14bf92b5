"""Measures the cost of real code in pointer steps, which are the same on every computer."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from cards.linked import Node

__all__ = ["pointer_steps"]

Listener = Callable[[str, Any, Any], None]  # what happened, to what, and where in it


@dataclass
class _Tally:
    """How often a pointer was read or set."""

    count: int = 0


def pointer_steps() -> AbstractContextManager[_Tally]:
    """Counts every use of `next` on any node, until the block ends.

    >>> from cards.linked import chain
    >>> head = chain("AS 2H 3C")
    >>> with pointer_steps() as steps:
    ...     head.next = head.next.next
    >>> steps.count  # two reads and one write
    3
    """
    return watching(Node, "next")


@contextmanager
def watching(kind: type, name: str, notify: Listener | None = None) -> Iterator[_Tally]:
    """Swaps the pointer `name`, in every `kind` of node, for a property that counts its uses.

    `notify` is told of each use. No lesson needs you to follow how the swap works.
    """
    tally = _Tally()
    slot = vars(kind)[name]

    def read(node: object) -> object:
        tally.count += 1
        if notify:
            notify("read", node, name)
        return slot.__get__(node)

    def link(node: object, target: object) -> None:
        tally.count += 1
        slot.__set__(node, target)
        if notify:
            notify("link", node, name)

    setattr(kind, name, property(read, link))
    try:
        yield tally
    finally:
        setattr(kind, name, slot)
