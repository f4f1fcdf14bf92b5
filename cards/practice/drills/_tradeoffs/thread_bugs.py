"""Small operations on a threaded list, and the bugs that can be planted in them."""

from collections.abc import Sequence
from operator import attrgetter
from random import Random

from cards.members import Member
from cards.members.lists import ThreadedNode
from cards.members.threads import Threads
from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._tradeoffs.party import CITIES, SURNAMES, some_people
from cards.practice.drills._tradeoffs.thread_pictures import draw_apart
from cards.views._members.scenes import CITY, NAME, snapshot_of

_CROSSED = "That uses the {} thread's pointer, in work on the {} thread."


def _on_threads(call: str, members: Sequence[Member], **names: Member) -> Case:
    return Case(
        f"threads = as_drawn(); {call}\norders(threads)",
        {"as_drawn": lambda: Threads(members), **names},
        [draw_apart(snapshot_of(Threads(members)))],
        "One line is wrong. Which?\n\nIn the picture, pointers by name run along the row, and "
        "pointers by city hang below it. A bar means None. `as_drawn` makes this list, and "
        "`orders` lists the members along each thread.",
    )


def _drop_first(one: str, other: str) -> Sample:
    """Take off whoever is first on one thread."""

    def case(rng: Random) -> Case:
        members = some_people(rng, 4)
        while len({min(members, key=attrgetter(f"{t}_order")) for t in (one, other)}) == 1:
            members = some_people(rng, 4)
        return _on_threads(f"drop_first_by_{one}(threads)", members)

    crossed = _CROSSED.format(one, other)
    return Sample(
        f"This function should take whoever is first by {one} off both threads. They are not also "
        f"first by {other}.",
        f"""
def drop_first_by_{one}(threads):
    gone = threads.first_by_{one}
    threads.first_by_{one} = gone.next_by_{one}
    node = threads.first_by_{other}
    while node.next_by_{other} is not gone:
        node = node.next_by_{other}
    node.next_by_{other} = gone.next_by_{other}
""",
        case,
        [
            Bug(f"node = node.next_by_{other}", f"node = node.next_by_{one}", crossed),
            Bug(f"= gone.next_by_{other}", f"= gone.next_by_{one}", crossed),
            Bug(f"= gone.next_by_{one}", f"= gone.next_by_{other}", _CROSSED.format(other, one)),
            Bug(
                f"while node.next_by_{other} is not",
                "while node is not",
                "The walk goes one node too far. It must stop before the one that goes.",
            ),
            Bug(
                f"node.next_by_{other} = gone",
                "node = gone",
                f"That moves a name, and no pointer, so the {other} thread is left dangling.",
                ["changes a name, and not the data"],
            ),
            Bug(
                f"threads.first_by_{one} = gone",
                "gone = gone",
                f"That moves a name, and no pointer, so the {one} thread is left dangling.",
                ["changes a name, and not the data"],
            ),
        ],
    )


def _add_at_the_ends(one: str, other: str) -> Sample:
    """Add someone who comes first on one thread, and last on the other."""

    def case(rng: Random) -> Case:
        surnames = sorted(rng.sample(SURNAMES, 4), reverse=one == "city")
        cities = sorted(rng.sample(CITIES, 4), reverse=one == "name")
        cities[1:] = rng.sample(cities[1:], 3)
        newcomer, *members = (
            Member(surname, "", city=city, number=number)
            for number, (surname, city) in enumerate(zip(surnames, cities, strict=True), 1)
        )
        name = newcomer.surname.lower()
        call = f"add_at_the_ends(threads, {name})  # of {newcomer.city}"
        return _on_threads(call, members, **{name: newcomer})

    crossed = _CROSSED.format(one, other)
    return Sample(
        f"This function should add a member who comes first by {one} and last by {other}, to a "
        "list that is not empty.",
        f"""
def add_at_the_ends(threads, member):
    node = ThreadedNode(member)
    node.next_by_{one} = threads.first_by_{one}
    threads.first_by_{one} = node
    last = threads.first_by_{other}
    while last.next_by_{other} is not None:
        last = last.next_by_{other}
    last.next_by_{other} = node
""",
        case,
        [
            Bug(
                f"= threads.first_by_{one}",
                f"= threads.first_by_{other}",
                _CROSSED.format(other, one),
            ),
            Bug(f"last = last.next_by_{other}", f"last = last.next_by_{one}", crossed),
            Bug(f"while last.next_by_{other}", f"while last.next_by_{one}", crossed),
            Bug(f"last.next_by_{other} = node", f"last.next_by_{one} = node", crossed),
            Bug(
                f"last.next_by_{other} = node",
                "last = node",
                f"That moves a name, and no pointer, so the {other} thread misses the node.",
                ["changes a name, and not the data"],
            ),
            Bug(
                f"threads.first_by_{one} = node",
                f"threads.first_by_{one}.next_by_{one} = node",
                "That puts the node after the one that it points at, which makes a circle.",
                ["makes a circle"],
            ),
        ],
    )


def _drop_last(one: str, other: str) -> Sample:
    """Take off whoever is last on one thread."""

    def case(rng: Random) -> Case:
        members = some_people(rng, 4)
        while max(members, key=attrgetter(f"{one}_order")) == min(
            members, key=attrgetter(f"{other}_order")
        ):
            members = some_people(rng, 4)
        return _on_threads(f"drop_last_by_{one}(threads)", members)

    return Sample(
        f"This function should take whoever is last by {one} off both threads. They are not first "
        "on either.",
        f"""
def drop_last_by_{one}(threads):
    a = threads.first_by_{one}
    while a.next_by_{one}.next_by_{one} is not None:
        a = a.next_by_{one}
    b = threads.first_by_{other}
    while b.next_by_{other} is not a.next_by_{one}:
        b = b.next_by_{other}
    b.next_by_{other} = b.next_by_{other}.next_by_{other}
    a.next_by_{one} = None
""",
        case,
        [
            Bug(f"a = a.next_by_{one}", f"a = a.next_by_{other}", _CROSSED.format(other, one)),
            Bug(f"b = b.next_by_{other}", f"b = b.next_by_{one}", _CROSSED.format(one, other)),
            Bug(
                f"is not a.next_by_{one}:",
                "is not a:",
                f"`a` is just before the one that goes, so the {other} thread loses the wrong one.",
                ["removes someone else"],
            ),
            Bug(
                f"= b.next_by_{other}.next_by_{other}",
                "= None",
                f"Whoever is last by {one} need not be last by {other}. The rest must stay linked.",
            ),
            Bug(
                f"a.next_by_{one} = None",
                "a = None",
                f"That moves a name, and no pointer, so the {one} thread is left dangling.",
                ["changes a name, and not the data"],
            ),
        ],
    )


def orders(threads: Threads) -> str:
    """Return the surnames along each thread."""
    web = snapshot_of(threads)
    lines = []
    for word, thread in ("name", NAME), ("city", CITY):
        nodes, end = web.along(thread)
        circle = [] if end is None else ["and round again"]
        lines.append(f"by {word}: {', '.join([*(node.member.surname for node in nodes), *circle])}")
    return "; ".join(lines)


NAMES = {"orders": orders, "ThreadedNode": ThreadedNode}
OPERATIONS = [
    operation(one, other)
    for operation in (_drop_first, _add_at_the_ends, _drop_last)
    for one, other in [("name", "city"), ("city", "name")]
]
