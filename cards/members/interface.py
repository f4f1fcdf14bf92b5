"""The abstract data type: what any member list can do, however it is stored."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from operator import attrgetter

from cards.members.record import Key, Member, dollars, name_key

__all__ = ["MemberList"]

Edit = Callable[[Member], Member]
name_order = attrgetter("name_order")
city_order = attrgetter("city_order")


class MemberList(ABC):
    """The members of a party. One that is passed in may be an out-of-date copy."""

    def __init__(self, members: Iterable[Member] = ()) -> None:
        members = numbered(members)
        self._highest = max((member.number for member in members), default=0)
        self._size = len(members)
        self._fill(members)

    def add(self, member: Member) -> Member:
        """Enrol someone under the next number. Returns their record."""
        member = replace(member, number=self._highest + 1)
        self._add(member)
        self._highest += 1
        self._size += 1
        return member

    def remove(self, member: Member) -> None:
        self._remove(member)
        self._size -= 1

    def find(self, surname: str, given_names: str) -> list[Member]:
        """Everyone of that name, whatever the accents and capitals."""
        return sorted(self._find(name_key(surname, given_names)), key=name_order)

    def record_fee(self, member: Member, day: date) -> Member:
        return self._change(member, lambda old: replace(old, last_fee=day))

    def record_donation(self, member: Member, amount: Decimal | float | str) -> Member:
        gift = dollars(amount)

        def credited(old: Member) -> Member:
            return replace(old, total_donations=old.total_donations + gift, last_donation=gift)

        return self._change(member, credited)

    def change_address(
        self, member: Member, street: str, city: str, province: str, postal_code: str
    ) -> Member:
        def moved(old: Member) -> Member:
            return replace(
                old, street=street, city=city, province=province, postal_code=postal_code
            )

        return self._change(member, moved)

    def by_surname(self) -> list[Member]:
        return self._in_name_order(self)

    def by_city(self) -> list[Member]:
        return sorted(self, key=city_order)

    def where(self, condition: Callable[[Member], object]) -> list[Member]:
        """Those who meet `condition`, by surname."""
        return self._in_name_order(filter(condition, self))

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"{type(self).__name__} of {len(self):,}"

    # What an implementation supplies.

    def _in_name_order(self, members: Iterable[Member]) -> list[Member]:
        """A structure that is kept in this order has nothing to do."""
        return list(members)

    @abstractmethod
    def __iter__(self) -> Iterator[Member]:
        """The members, in the order in which they are stored."""

    @abstractmethod
    def _fill(self, members: list[Member]) -> None: ...

    @abstractmethod
    def _add(self, member: Member) -> None: ...

    @abstractmethod
    def _remove(self, member: Member) -> None: ...

    @abstractmethod
    def _find(self, name: Key) -> Iterable[Member]: ...

    @abstractmethod
    def _change(self, member: Member, edit: Edit) -> Member:
        """Replace the stored record by `edit` of it, which has the same name and number."""


def numbered(members: Iterable[Member]) -> list[Member]:
    """The members, with a new number for any who have none. No two may share one."""
    members = list(members)
    for member in members:
        if not isinstance(member, Member):
            raise TypeError(f"expected a Member, not {member!r:.40}")
    numbers = [member.number for member in members]
    if all(numbers) and len(set(numbers)) == len(numbers):
        return members
    uses = Counter(filter(None, numbers))
    if shared := [number for number, count in uses.items() if count > 1]:
        raise ValueError(f"two members have the number {shared[0]}")
    highest = max(uses, default=0)
    for index, member in enumerate(members):
        if not member.number:
            highest += 1
            members[index] = replace(member, number=highest)
    return members


def absent(member: Member) -> LookupError:
    return LookupError(f"{member!r}, number {member.number}, is not in this list")
