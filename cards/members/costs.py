"""What each operation costs in each structure: in counted steps, by the clock, and in memory."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from math import isfinite, log, log2

from cards.members.arrays import SortedArray, UnsortedArray
from cards.members.counting import Counts, counting
from cards.members.interface import MemberList, city_order, name_order
from cards.members.lists import NameNode, SortedLinkedList, ThreadedList, ThreadedNode
from cards.members.record import Member
from cards.members.samples import sample
from cards.members.yardstick import Dictionary, Table
from course_engine.guard import IN_BROWSER

__all__ = ["OPERATIONS", "STRUCTURES", "Memory", "cost", "growth", "memory", "seconds", "totals"]

STRUCTURES: dict[str, type[MemberList]] = {
    "unsorted array": UnsortedArray,
    "sorted array": SortedArray,
    "linked list": SortedLinkedList,
    "threaded list": ThreadedList,
    "dict": Dictionary,
}
OPERATIONS = ("add", "remove", "find", "donate", "address", "by_surname", "by_city", "where")
HANDOUT = tuple(STRUCTURES)[:4]
MAILINGS = OPERATIONS[-3:]
SIZES = (16, 32, 64, 128, 256, 512, 1024)
RATES: dict[str, Callable[[int], float]] = {
    "1": lambda n: 1,
    "log n": log2,
    "n": lambda n: n,
    "n log n": lambda n: n * log2(n),
    "n^2": lambda n: n * n,
}
_TRIALS = 16
_LARGEST = 20_000


def cost(structure: str, operation: str, size: int) -> Counts:
    """The counts for one operation on a party of `size`, averaged over members from A to Z."""
    return Counts(*_mean_counts(structure, operation, size))


@cache
def _mean_counts(structure: str, operation: str, size: int) -> tuple[float, ...]:
    trials = []
    for action in _actions(structure, operation, size):
        with counting() as counts:
            action()
        trials.append(vars(counts).values())
    return tuple(sum(column) / len(trials) for column in zip(*trials, strict=True))


def seconds(structure: str, operation: str, size: int) -> float:
    """The time of one operation, with nothing counting: the best of three rounds."""

    def timed(action: Callable[[], object]) -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    def average() -> float:
        times: list[float] = []
        while sum(times) < 0.002 and len(times) < 200:
            times += map(timed, _actions(structure, operation, size))
        return sum(times) / len(times)

    if IN_BROWSER:  # whose clock is blurred, so that only an average of many means anything
        return min(average() for _ in range(3))
    rounds = [[timed(each) for each in _actions(structure, operation, size)] for _ in range(3)]
    return sum(map(min, *rounds)) / len(rounds[0])


class MeasuredGrowth(str):
    """A rate that was measured, which a check can tell from one that was predicted."""


def growth(structure: str, operation: str) -> str:
    """The rate that best matches the counts, from 16 members to 1,024."""
    small = SIZES[0]
    large = SIZES[-1]
    factor = cost(structure, operation, large).total / cost(structure, operation, small).total
    misses = {rate: abs(log(factor * f(small) / f(large))) for rate, f in RATES.items()}
    return MeasuredGrowth(min(misses, key=misses.__getitem__))


def totals(workload: Mapping[str, float], size: int) -> dict[str, float]:
    """Each structure's steps for a workload, which says how often each operation is done."""
    for operation, times in workload.items():
        if not isinstance(times, int | float) or not isfinite(times) or times < 0:
            raise ValueError(f"{operation} cannot be done {times!r:.40} times")
    return {
        structure: sum(
            times * cost(structure, name, size).total for name, times in workload.items()
        )
        for structure in STRUCTURES
    }


def _actions(structure: str, operation: str, size: int) -> Iterator[Callable[[], object]]:
    """Calls to measure. Each finds every member in the place that they had at first."""
    if operation not in OPERATIONS:
        raise ValueError(f"{operation!r:.40} is not one of: {', '.join(OPERATIONS)}")
    party = _filled(structure, size)
    members = _party(size)
    if operation in MAILINGS:
        five = {member.number for member in members[:5]}  # a short list, at any size
        chosen = partial(party.where, lambda member: member.number in five)
        yield chosen if operation == "where" else getattr(party, operation)
        return
    for member, neighbour in zip(_spread(size), reversed(_spread(size)), strict=True):
        actions: dict[str, Callable[[], object]] = {
            "add": partial(party.add, member),
            "remove": partial(party.remove, member),
            "find": partial(party.find, member.surname, member.given_names),
            "donate": partial(party.record_donation, member, 20),
            "address": partial(party.change_address, member, *_address(neighbour)),
        }
        yield actions[operation]
        if operation == "add":
            party.remove(party.find(member.surname, member.given_names)[-1])
        elif operation == "address":
            party.change_address(member, *_address(member))
        elif operation == "remove":  # adding them again would give them another number
            party = _filled(structure, size)


def _address(member: Member) -> tuple[str, str, str, str]:
    return member.street, member.city, member.province, member.postal_code


def _filled(structure: str, size: object) -> MemberList:
    if structure not in STRUCTURES:
        raise ValueError(f"{structure!r:.40} is not one of: {', '.join(STRUCTURES)}")
    if not isinstance(size, int) or not 1 <= size <= _LARGEST:
        raise ValueError(f"the size is from 1 to {_LARGEST:,}, not {size!r:.40}")
    return STRUCTURES[structure](_party(size))


@cache
def _party(size: int) -> list[Member]:
    return sample(size)


@cache
def _spread(size: int) -> list[Member]:
    """Members from A to Z, picked so that on average they are also halfway by number and city."""
    members = _party(size)
    ranks = [
        {member.number: rank - (len(members) - 1) / 2 for rank, member in enumerate(order)}
        for order in (members, sorted(members, key=city_order))
    ]
    by_name = sorted(members, key=name_order)
    picked = list[Member]()
    for part in range(_TRIALS):
        middle = (2 * part + 1) * len(members) // (2 * _TRIALS)
        reach = len(members) // (4 * _TRIALS)
        picked.append(
            min(
                by_name[middle - reach : middle + reach + 1],
                key=lambda one: sum(sum(r[m.number] for m in [*picked, one]) ** 2 for r in ranks),
            )
        )
    return picked


@dataclass(frozen=True)
class Memory:
    """What a structure needs besides the members' own records. `bytes` includes spare room."""

    slots: int
    pointers: int
    bytes: int


def storage(party: MemberList) -> object:
    """The array or the header node that holds the members, found as a debugger would find it."""
    return next(part for part in vars(party).values() if isinstance(part, list | NameNode))


def memory(party: MemberList | str, size: int | None = None) -> Memory:
    """The memory used by a party, or by a structure's name and a size, as for `cost`.

    A slot holds a member, or leads to some. A pointer leads from a node to a node.

    >>> memory("linked list", 256).pointers
    257
    """
    if isinstance(party, str):
        party = _filled(party, size)
    elif size is not None or not isinstance(party, MemberList):
        raise TypeError('give a party, or a name and a size, as in memory("linked list", 256)')
    slots = pointers = room = 0
    waiting = list(vars(party).values())
    seen = set()
    while waiting:
        part = waiting.pop()
        if isinstance(part, list | Table | NameNode) and id(part) not in seen:
            seen.add(id(part))
            room += sys.getsizeof(part)
            slots += 1 if isinstance(part, NameNode) else len(part)
            pointers += isinstance(part, NameNode) + isinstance(part, ThreadedNode)
            waiting += gc.get_referents(part)
    return Memory(slots, pointers, room)
