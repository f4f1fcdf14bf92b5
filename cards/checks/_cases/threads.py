"""Runs an answer on a threaded list, and says what is wrong with the threads afterwards."""

from collections.abc import Callable, Sequence
from typing import Any

from cards.checks._kit import Attempt
from cards.members import Member
from cards.members.interface import city_order, name_order
from cards.members.lists import NameNode
from cards.members.threads import Threads, people
from cards.views._kit import titled
from cards.views._members import CITY, NAME, Web, draw_threads, draw_web, in_a_row, web_of

_SURNAMES = ["Adams", "Bélanger", "Belle", "Chan", "de Vries", "Émond", "Roy", "Singh", "Wong"]
_CITIES = ["Banff", "Évain", "Gaspé", "Halifax", "Montréal", "Ottawa", "Toronto"]
_THREADS = {NAME: ("surname", name_order), CITY: ("city", city_order)}


def random_people(attempt: Attempt, count: int) -> list[Member]:
    """Some share a surname, and some a city."""
    pick = attempt.rng.choice
    return people(", ".join(f"{pick(_SURNAMES)} of {pick(_CITIES)}" for _ in range(count)))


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
    if fault := _fault(web, expected, old):
        yours = titled("Yours", draw_web(web, in_a_row(web.members), diagnose=True), wrong=True)
        attempt.fail(fault[0], yours, titled("Expected", draw_threads(Threads(expected))), fault[1])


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
        return "A member has two nodes, one on each thread.", advice
    if copied := [n for n in by_name if n.member.number in old.values() and n not in old]:
        advice = "Keep the nodes that are there, and change their pointers."
        return f"{copied[0].member!r} is now in a new node.", advice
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
        advice = "Did you link a node that was still on this thread, or set its pointer too late?"
        return f"The {word} thread goes round in a loop.", advice
    numbers = {member.number for member in wanted}
    if extra := [member for member in got if member.number not in numbers]:
        advice = f"The pointer that led to their node is left dangling. It may be {first}."
        if len(got) == len(wanted):
            advice = "You took off someone else instead. A namesake, perhaps?"
        return f"{extra[0]!r} is still on the {word} thread.", advice
    if missing := [m for m in wanted if m.number not in {each.number for each in got}]:
        if missing[0].number in old.values() and (len(missing) > 1 or missing[0] == wanted[-1]):
            advice = "Did you overwrite a pointer too soon, or leave the rest unattached?"
        else:
            advice = "Every member must be on both threads."
        advice += f" When a node belongs at the front, {first} must change."
        return f"{missing[0]!r} is not on the {word} thread.", advice
    if stale := [member for member in wanted if member not in got]:
        return f"No node holds {stale[0]!r}.", "Put the changed record in the node's `member`."
    if got != wanted:
        key = "name_order" if thread == NAME else "city_order"
        advice = f"Each node belongs where its member's `{key}` puts it"
        return f"The {word} thread is out of order.", f"{advice}: compare those, not the text."
    return None
