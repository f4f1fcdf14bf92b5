"""The member list in an array: in no order, or sorted by surname."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import TypeVar

from cards.members.interface import Edit, MemberList, absent, name_order
from cards.members.record import Key, Member

__all__ = ["SortedArray", "UnsortedArray"]

T = TypeVar("T")


class Array(list[T]):
    """A row of slots. Inserting or deleting moves every later element along by one.

    It is a list, under a name that `counting` can watch.
    """

    __slots__ = ()


class UnsortedArray(MemberList):
    """Newcomers go at the end."""

    def _fill(self, members: list[Member]) -> None:
        self._array = Array(members)

    def __iter__(self) -> Iterator[Member]:
        return iter(self._array)

    def _index(self, member: Member) -> int:
        for index, other in enumerate(self._array):
            if other.name_order == member.name_order:
                return index
        raise absent(member)

    def _add(self, member: Member) -> None:
        self._array.append(member)

    def _remove(self, member: Member) -> None:
        index = self._index(member)
        self._array[index] = self._array[-1]  # the last one fills the gap
        del self._array[-1]

    def _find(self, name: Key) -> Iterable[Member]:
        return [member for member in self._array if member.name == name]

    def _change(self, member: Member, edit: Edit) -> Member:
        index = self._index(member)
        self._array[index] = new = edit(self._array[index])
        return new

    def _in_name_order(self, members: Iterable[Member]) -> list[Member]:
        return sorted(members, key=name_order)


class SortedArray(MemberList):
    """Binary search finds a place. Making or closing a gap there moves everyone after it."""

    def _fill(self, members: list[Member]) -> None:
        self._array = Array(sorted(members, key=name_order))

    def __iter__(self) -> Iterator[Member]:
        return iter(self._array)

    def _place(self, key: Key) -> int:
        return bisect_left(self._array, key, key=name_order)

    def _index(self, member: Member) -> int:
        index = self._place(member.name_order)
        if index == len(self._array) or self._array[index].name_order != member.name_order:
            raise absent(member)
        return index

    def _add(self, member: Member) -> None:
        self._array.insert(self._place(member.name_order), member)

    def _remove(self, member: Member) -> None:
        del self._array[self._index(member)]

    def _find(self, name: Key) -> Iterator[Member]:
        index = self._place(name)
        while index < len(self._array) and (member := self._array[index]).name == name:
            yield member
            index += 1

    def _change(self, member: Member, edit: Edit) -> Member:
        index = self._index(member)
        self._array[index] = new = edit(self._array[index])
        return new
