"""A deck as a singly linked list, with its nodes in plain view."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cards.card import Card, hand

__all__ = ["LinkedList", "Node", "cards_in", "chain", "nodes_in"]


class Node:
    """One card, and a pointer to the node beneath it (None if there is none)."""

    __slots__ = ("card", "next")  # so a misspelling such as `node.nxt = ...` is an error

    def __init__(self, card: Card, next: Node | None = None) -> None:
        self.card = card
        self.next = next

    def __repr__(self) -> str:
        return f"Node({self.card!r})"


class LinkedList:
    """A chain of nodes whose two ends are known.

    `head` is the first node and `tail` the last. In an empty list both are None.

    >>> deck = LinkedList("AS 2H")
    >>> deck.append(deck.pop())
    >>> deck
    2♥ → A♠
    """

    def __init__(self, cards: str | Iterable[Card] = ()) -> None:
        self.head: Node | None = None
        self.tail: Node | None = None
        for card in hand(cards) if isinstance(cards, str) else cards:
            self.append(Node(card))

    def push(self, node: Node) -> None:
        """Put `node`, which is in no list, on top. Constant time."""
        node.next = self.head
        self.head = node
        if self.tail is None:
            self.tail = node

    def append(self, node: Node) -> None:
        """Put `node`, which is in no list, at the bottom. Constant time."""
        node.next = None
        if self.tail is None:
            self.head = node
        else:
            self.tail.next = node
        self.tail = node

    def pop(self) -> Node:
        """Unlink the top node and return it. Constant time."""
        node = self.head
        if node is None:
            raise IndexError("the list is empty")
        self.head = node.next
        node.next = None
        if self.head is None:
            self.tail = None
        return node

    def splice(self, other: LinkedList) -> None:
        """Move all of `other` to the bottom of this list, leaving it empty. Constant time."""
        if other is self:
            raise ValueError("a list cannot follow itself")
        if other.head is None:
            return
        if self.tail is None:
            self.head = other.head
        else:
            self.tail.next = other.head
        self.tail = other.tail
        other.head = None
        other.tail = None

    def __iter__(self) -> Iterator[Card]:
        return (node.card for node in nodes_in(self.head))

    def __bool__(self) -> bool:
        return self.head is not None

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return " → ".join(map(repr, self)) or "(empty)"


def chain(cards: str | Iterable[Card]) -> Node | None:
    """The first of a chain of new nodes that hold `cards`, or None for no cards.

    >>> chain("AS 2H").next
    Node(2♥)
    """
    return LinkedList(cards).head


def nodes_in(head: Node | None) -> Iterator[Node]:
    """Each node from `head` on. A chain that loops is an error, not an endless walk."""
    seen = set()
    while head is not None:
        if not isinstance(head, Node):
            raise TypeError(f"expected a Node or None, not {type(head).__name__}")
        if head in seen:
            raise ValueError(f"this chain never ends: it comes back to {head.card!r}")
        seen.add(head)
        yield head
        head = head.next


def cards_in(head: Node | None) -> list[Card]:
    """The cards from `head` on, as a Python list.

    >>> cards_in(chain("AS 2H"))
    [A♠, 2♥]
    """
    return [node.card for node in nodes_in(head)]
