"""Runs an answer on a threaded list, and says what is wrong with the threads afterwards."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from cards.members import Member
from cards.members.interface import city_order, name_order
from cards.members.lists import NameNode
from cards.members.threads import Threads, people
from cards.views import Picture
from cards.views._members.scenes import (
    CITY,
    NAME,
    draw_thread_snapshot,
    draw_threads,
    in_name_order,
    snapshot_of,
)
from course_engine.checking.attempt import Attempt
from course_engine.checking.exact_types import plain
from course_engine.checking.feedback import COPIES, Cause
from course_engine.widgets.picture import stacked, titled

_SURNAMES = ["Adams", "Bélanger", "Belle", "Chan", "de Vries", "Émond", "Roy", "Singh", "Wong"]
_CITIES = ["Banff", "Évain", "Gaspé", "Halifax", "Montréal", "Ottawa", "Toronto"]
_THREADS = {NAME: ("surname", name_order), CITY: ("city", city_order)}
_MOST_NODES = 1000
_people = lru_cache(100)(people)


class _Thread(NamedTuple):
    """The nodes on a thread by id, what they hold, and what the last of them points at."""

    nodes: dict[int, NameNode]
    members: list[Member]
    end: object


def random_people(attempt: Attempt, count: int) -> list[Member]:
    """Return random members, of whom some share a surname, and some a city."""
    pick = attempt.rng.choice
    return _people(", ".join(f"{pick(_SURNAMES)} of {pick(_CITIES)}" for _ in range(count)))


def typed_people(members: Sequence[Member]) -> str:
    """Return the members as a student would type them."""
    text = ", ".join(f"{m.surname} of {m.city}" for m in members)
    if list(members) == _people(text):
        return f'people("{text}")'
    return f"[{', '.join(map(_typed_member, members))}]"


def _typed_member(member: Member) -> str:
    place = f'city="{member.city}", province="{member.province}"'
    return f'Member("{member.surname}", "{member.given_names}", {place}, number={member.number})'


def threads_of(members: Sequence[Member]) -> Threads:
    """Return a threaded list of copies, so that the check's own members are out of reach."""
    return Threads(map(copy, members))


def run_on_threads(
    attempt: Attempt,
    function: Callable[..., Any],
    arguments: Sequence[object],
    expected: Sequence[Member],
    call: Callable[..., Any] | None = None,
    rule: str = "",
) -> None:
    """Call `function`. Fail unless its first argument then holds `expected`, in their old nodes.

    `call` makes the call in place of `attempt.call`. `rule` is shown if it fails.
    """
    lists = [each for each in arguments if isinstance(each, Threads)]
    nodes = [node for each in lists for node in _along(each, NAME).nodes.values()]
    old = {node.member.number: node for node in nodes}
    (call or attempt.call)(function, *arguments)
    attempt.spend(30 * len(expected))
    if fault := _fault(lists[0], expected, old):
        headline, advice = fault
        attempt.fail(headline, partial(_compared, lists[0], nodes, expected), advice, rule)


def _along(threads: Threads, thread: str) -> _Thread:
    """Follow a thread. No `__eq__` of a subclass of the student's has a say in what is found."""
    nodes: dict[int, NameNode] = {}
    node: object = threads.first_by_name if thread == NAME else threads.first_by_city
    while isinstance(node, NameNode) and id(node) not in nodes and len(nodes) < _MOST_NODES:
        nodes[id(node)] = node
        node = getattr(node, thread, None)
    return _Thread(nodes, [plain(each.member) for each in nodes.values()], node)


def _compared(threads: Threads, old: list[NameNode], expected: Sequence[Member]) -> Picture | str:
    if len(expected) > 12:
        return f"This list has {len(expected)} members, which is too many to draw."
    web = snapshot_of(threads, old)
    yours = draw_thread_snapshot(web, in_name_order(web.members), diagnose=True)
    return stacked(
        titled("Yours", yours, True), titled("Expected", draw_threads(Threads(expected)))
    )


def _fault(
    threads: Threads, expected: Sequence[Member], old: dict[int, NameNode]
) -> tuple[str, str] | None:
    """Return a headline and advice if a thread is wrong. `old` has the nodes by member number."""
    by_name = _along(threads, NAME)
    by_city = _along(threads, CITY)
    if not all(isinstance(member, Member) for member in by_name.members + by_city.members):
        advice = "`ThreadedNode(member)` makes one."
        if any(member is None for member in by_name.members + by_city.members):
            advice = "A dummy node is still on a thread. The real nodes start at the one after it."
        return "A node holds something that is not a member.", advice
    if fault := _thread_fault(NAME, by_name, expected) or _thread_fault(CITY, by_city, expected):
        return fault
    if by_name.nodes.keys() != by_city.nodes.keys():
        advice = "Make one node, and link that same node into both threads."
        return "A member has two nodes, one on each thread.", Cause(COPIES, advice)
    for node, member in zip(by_name.nodes.values(), by_name.members, strict=True):
        if old.get(member.number, node) is not node:
            advice = (
                "Keep the nodes that are there, and change their pointers. `insert` and "
                "`ThreadedNode(...)` both make a new one."
            )
            return f"{member!r} is now in a new node.", Cause(COPIES, advice)
    return None


def _thread_fault(
    thread: str, found: _Thread, expected: Sequence[Member]
) -> tuple[str, str] | None:
    word, order = _THREADS[thread]
    got = found.members
    end = found.end
    wanted = sorted(expected, key=order)
    if end is None and got == wanted:
        return None
    first = f"`threads.first_by_{thread.removeprefix('next_by_')}`"
    if end is not None and not isinstance(end, NameNode):
        return f"The {word} thread points at something that is not a node.", "Link nodes only."
    if end is not None:
        advice = Cause(
            "makes a circle",
            f"{got[-1]!r} points back at {end.member!r}. Find the line that sets that node's "
            f"`.{thread}`. Read a pointer before you overwrite it, and use only this thread's own "
            "pointers.",
        )
        return f"The {word} thread goes round in a loop.", advice
    numbers = {member.number for member in wanted}
    if extra := [member for member in got if member.number not in numbers]:
        advice = Cause(
            "leaves the member linked",
            f"A pointer still leads to their node. {_leading_to(extra[0], got, first, thread)} "
            "must skip it.",
        )
        if len(got) == len(wanted):
            gone = next(member for member in wanted if member not in got)
            words = f"{gone!r} is gone instead. Find the line that changes the pointer to them."
            if gone.surname == extra[0].surname:
                words = "A namesake was taken off instead. Compare whole members, with `==`."
            advice = Cause("removes someone else", words)
        return f"{_named(extra[0], got)} is still on the {word} thread.", advice
    present = {member.number for member in got}
    if missing := [member for member in wanted if member.number not in present]:
        front = f"That node belongs at the front, where {first} points."
        headline = f"{_named(missing[0], wanted)} is not on the {word} thread."
        link = (
            f"{_leading_to(missing[0], wanted, first, thread)} should lead to their node. Each "
            "thread needs its own linking, on every path through your code."
        )
        return headline, front if missing[0] == wanted[0] else link
    if stale := [member for member in wanted if member not in got]:
        return (
            f"No node holds {stale[0]!r}.",
            "Put the changed record in the node's `member`: `replace` returns a copy, which must "
            "be assigned.",
        )
    if len(got) > len(wanted):
        return f"A member is on the {word} thread twice.", "Each member has one node."
    early, late = next((a, b) for a, b in pairwise(got) if order(a) > order(b))
    key = "name_order" if thread == NAME else "city_order"
    words = f"By `{key}`, {_named(late, got)} comes before {_named(early, got)}."
    field = "surname" if thread == NAME else "city"
    if getattr(early, field) == getattr(late, field):
        words += f" They have the same `.{field}`, so only the whole `{key}` can settle that."
    elif late == wanted[0]:
        words += f" It belongs at the front, so {first} itself must point at it."
    else:
        words += " Walk from the front of the thread, to the first node whose key is greater."
    return f"The {word} thread is out of order.", words


def _leading_to(member: Member, members: list[Member], first: str, thread: str) -> str:
    """Name the pointer that leads to a member's node, on a thread with these members."""
    place = members.index(member)
    return f"The `.{thread}` of {members[place - 1]!r}" if place else first


def _named(member: Member, among: Sequence[Member]) -> str:
    """Name a member, with their number if another is drawn alike."""
    alike = sum(repr(each) == repr(member) for each in among) > 1
    return f"{member!r}, number {member.number}," if alike else repr(member)
