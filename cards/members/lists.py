"""The member list in nodes: linked by surname, or threaded on both surname and city.

Each list starts with a header, a node that holds nobody. So every member has a node before
theirs, and the front of the list needs no special case.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Generic, Self, TypeVar

from cards.members.interface import Edit, MemberList, absent, name_order
from cards.members.record import Key, Member

__all__ = ["SortedLinkedList", "ThreadedList", "ThreadedNode"]

_NOBODY = Member("(header)", "")


class NameNode:
    """A member, and a pointer to the next by surname."""

    __slots__ = ("member", "next_by_name")

    def __init__(self, member: Member) -> None:
        self.member = member
        self.next_by_name: Self | None = None

    def __repr__(self) -> str:
        return f"the node of {self.member!r}"


class ThreadedNode(NameNode):
    """A member, and pointers to the next by surname and to the next by city."""

    __slots__ = ("next_by_city",)

    def __init__(self, member: Member) -> None:
        super().__init__(member)
        self.next_by_city: Self | None = None


_Node = TypeVar("_Node", bound=NameNode)


class _NameThread(MemberList, Generic[_Node]):
    """What both lists do along the surname pointers."""

    _new_node: type[_Node]

    def _fill(self, members: list[Member]) -> None:
        nodes = [self._new_node(member) for member in [_NOBODY, *sorted(members, key=name_order)]]
        self._header = nodes[0]
        for node, following in pairwise(nodes):
            node.next_by_name = following

    def _nodes(self) -> Iterator[_Node]:
        node = self._header.next_by_name
        while node:
            yield node
            node = node.next_by_name

    def __iter__(self) -> Iterator[Member]:
        return (node.member for node in self._nodes())

    def _gap(self, key: Key) -> tuple[_Node, _Node | None]:
        """The nodes on either side of the place where `key` belongs."""
        before = self._header
        while (after := before.next_by_name) and after.member.name_order < key:
            before = after
        return before, after

    def _locate(self, member: Member) -> tuple[_Node, _Node]:
        before, node = self._gap(member.name_order)
        if node is None or node.member.name_order != member.name_order:
            raise absent(member)
        return before, node

    def _link(self, node: _Node) -> None:
        before, node.next_by_name = self._gap(node.member.name_order)
        before.next_by_name = node

    def _unlink(self, member: Member) -> _Node:
        before, node = self._locate(member)
        before.next_by_name = node.next_by_name
        return node

    def _find(self, name: Key) -> Iterator[Member]:
        _, node = self._gap(name)
        while node and node.member.name == name:
            yield node.member
            node = node.next_by_name


class SortedLinkedList(_NameThread[NameNode]):
    """Nothing ever moves, but the only way to a place is to walk there."""

    _new_node = NameNode

    def _add(self, member: Member) -> None:
        self._link(NameNode(member))

    def _remove(self, member: Member) -> None:
        self._unlink(member)

    def _change(self, member: Member, edit: Edit) -> Member:
        _, node = self._locate(member)
        node.member = edit(node.member)
        return node.member


class ThreadedList(_NameThread[ThreadedNode]):
    """One node for each member, on two lists at once. A change must mend them both."""

    _new_node = ThreadedNode

    def _fill(self, members: list[Member]) -> None:
        super()._fill(members)
        nodes = sorted(self._nodes(), key=lambda node: node.member.city_order)
        for node, following in pairwise([self._header, *nodes]):
            node.next_by_city = following

    def _city_gap(self, node: ThreadedNode) -> tuple[ThreadedNode, ThreadedNode | None]:
        before = self._header
        key = node.member.city_order
        while (after := before.next_by_city) and after.member.city_order < key:
            before = after
        return before, after

    def _link_city(self, node: ThreadedNode) -> None:
        before, node.next_by_city = self._city_gap(node)
        before.next_by_city = node

    def _unlink_city(self, node: ThreadedNode) -> None:
        before, _ = self._city_gap(node)
        before.next_by_city = node.next_by_city

    def _add(self, member: Member) -> None:
        node = ThreadedNode(member)
        self._link(node)
        self._link_city(node)

    def _remove(self, member: Member) -> None:
        self._unlink_city(self._unlink(member))

    def _change(self, member: Member, edit: Edit) -> Member:
        _, node = self._locate(member)
        new = edit(node.member)
        if new.city_order == node.member.city_order:
            node.member = new
        else:
            self._unlink_city(node)
            node.member = new
            self._link_city(node)
        return new

    def by_city(self) -> list[Member]:
        members = []
        node = self._header.next_by_city
        while node:
            members.append(node.member)
            node = node.next_by_city
        return members
