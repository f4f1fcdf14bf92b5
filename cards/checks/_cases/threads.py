"""Runs an answer on a threaded list, and says what is wrong with the threads afterwards."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

from cards.checks._kit import COPIES, Attempt, Cause
from cards.members import Member
from cards.members.interface import city_order, name_order
from cards.members.lists import NameNode
from cards.members.threads import Threads, people
from cards.views import Picture
from cards.views._kit import stacked, titled
from cards.views._members import CITY, NAME, Web, draw_threads, draw_web, in_a_row, web_of

_SURNAMES = ["Adams", "Bélanger", "Belle", "Chan", "de Vries", "Émond", "Roy", "Singh", "Wong"]
_CITIES = ["Banff", "Évain", "Gaspé", "Halifax", "Montréal", "Ottawa", "Toronto"]
_THREADS = {NAME: ("surname", name_order), CITY: ("city", city_order)}
_people = lru_cache(100)(people)


def random_people(attempt: Attempt, count: int) -> list[Member]:
    """Some share a surname, and some a city."""
    pick = attempt.rng.choice
    return _people(", ".join(f"{pick(_SURNAMES)} of {pick(_CITIES)}" for _ in range(count)))


def typed_people(members: Sequence[Member]) -> str:
    return 'people("' + ", ".join(f"{m.surname} of {m.city}" for m in members) + '")'


def run_on_threads(
    attempt: Attempt,
    function: Callable[..., Any],
    arguments: Sequence[object],
    expected: Sequence[Member],
) -> None:
    """Afterwards the first argument must hold `expected`, in the nodes that they were in before."""
    lists = [each for each in arguments if isinstance(each, Threads)]
    old = {node: node.member.number for each in lists for node in web_of(each).members}
    attempt.call(function, *arguments)
    web = web_of(lists[0], old)
    attempt.spend(30 * len(expected))
    if fault := _fault(web, expected, old):
        attempt.fail(fault[0], partial(_compared, web, expected), fault[1])


def _compared(web: Web, expected: Sequence[Member]) -> Picture:
    yours = draw_web(web, in_a_row(web.members), diagnose=True)
    return stacked(
        titled("Yours", yours, True), titled("Expected", draw_threads(Threads(expected)))
    )


def _fault(
    web: Web, expected: Sequence[Member], old: dict[NameNode, int]
) -> tuple[str, str] | None:
    if not all(isinstance(member, Member) for member in web.members.values()):
        return "A node holds something that is not a member.", "`ThreadedNode(member)` makes one."
    for thread in _THREADS:
        if fault := _thread_fault(web, thread, expected, old):
            return fault
    by_name, by_city = web.along(NAME)[0], web.along(CITY)[0]
    if set(by_name) != set(by_city):
        advice = "Make one node, and link that same node into both threads."
        return "A member has two nodes, one on each thread.", Cause(COPIES, advice)
    if copied := [n for n in by_name if n.member.number in old.values() and n not in old]:
        advice = "Keep the nodes that are there, and change their pointers."
        return f"{copied[0].member!r} is now in a new node.", Cause(COPIES, advice)
    return None


def _thread_fault(
    web: Web, thread: str, expected: Sequence[Member], old: dict[NameNode, int]
) -> tuple[str, str] | None:
    (word, order), (nodes, end) = _THREADS[thread], web.along(thread)
    got, wanted = [node.member for node in nodes], sorted(expected, key=order)
    first = f"`threads.first_by_{thread[8:]}`"
    if end is not None and not isinstance(end, NameNode):
        return f"The {word} thread points at something that is not a node.", "Link nodes only."
    if end is not None:
        advice = Cause("makes a circle", f"{got[-1]!r} points back at {end.member!r}.")
        return f"The {word} thread goes round in a loop.", advice
    numbers = {member.number for member in wanted}
    if extra := [member for member in got if member.number not in numbers]:
        advice = Cause("leaves the member linked", "A pointer still leads to their node.")
        if len(got) == len(wanted):
            gone = next(member for member in wanted if member not in got)
            who = "A namesake was" if gone.surname == extra[0].surname else "Someone else was"
            advice = Cause("removes someone else", f"{who} taken off instead.")
        return f"{_named(extra[0], got)} is still on the {word} thread.", advice
    if missing := [m for m in wanted if m.number not in {each.number for each in got}]:
        front = f"That node belongs at the front, where {first} points." * (missing[0] == wanted[0])
        return f"{_named(missing[0], wanted)} is not on the {word} thread.", front
    if stale := [member for member in wanted if member not in got]:
        return f"No node holds {stale[0]!r}.", "Put the changed record in the node's `member`."
    if got != wanted:
        early, late = next((a, b) for a, b in pairwise(got) if order(a) > order(b))
        key = "name_order" if thread == NAME else "city_order"
        words = f"By `{key}`, {_named(late, got)} comes before {_named(early, got)}."
        return f"The {word} thread is out of order.", words
    return None


def _named(member: Member, among: Sequence[Member]) -> str:
    """Two members who are drawn alike are told apart by their numbers."""
    alike = sum(repr(each) == repr(member) for each in among) > 1
    return f"{member!r}, number {member.number}," if alike else repr(member)
