"""What a working programmer would write today: a dict, sorted when somebody asks."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from cards.members.interface import Edit, MemberList, absent, name_order
from cards.members.record import Key, Member

__all__ = ["Dictionary"]

T = TypeVar("T")


class Table(dict[Key, T]):
    """A hash table: a dict, under a name that `counting` can watch."""

    __slots__ = ()


class Dictionary(MemberList):
    """From a name to the few who bear it."""

    def _fill(self, members: list[Member]) -> None:
        self._table = Table[list[Member]]()
        for member in members:
            self._add(member)

    def __iter__(self) -> Iterator[Member]:
        return (member for namesakes in self._table.values() for member in namesakes)

    def _locate(self, member: Member) -> tuple[list[Member], int]:
        namesakes = self._table.get(member.name, [])
        for index, other in enumerate(namesakes):
            if other.name_order == member.name_order:
                return namesakes, index
        raise absent(member)

    def _add(self, member: Member) -> None:
        self._table.setdefault(member.name, []).append(member)

    def _remove(self, member: Member) -> None:
        namesakes, index = self._locate(member)
        del namesakes[index]
        if not namesakes:
            self._table.pop(member.name)

    def _find(self, name: Key) -> Iterable[Member]:
        return self._table.get(name, [])

    def _change(self, member: Member, edit: Edit) -> Member:
        namesakes, index = self._locate(member)
        namesakes[index] = edit(namesakes[index])
        return namesakes[index]

    def _in_name_order(self, members: Iterable[Member]) -> list[Member]:
        return sorted(members, key=name_order)
