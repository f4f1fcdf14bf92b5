"""Questions that the library's own counts decide: one addition by hand, and a whole workload."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from cards.members import Member, MemberList, SortedArray, SortedLinkedList, folded
from cards.members.costs import STRUCTURES, cost
from cards.members.counting import counting
from cards.practice.drills import ByHand, Choice, Step, Unsuitable, choice
from cards.practice.drills._tradeoffs.party import STRUCTURE_NAMES, cover, some_people
from cards.views._members.scenes import LEFT, WIDE, draw_array
from cards.views._members.workload import draw_totals
from course_engine.support.text import counted
from course_engine.widgets.picture import Picture


def _touched(party: MemberList, newcomer: Member) -> tuple[list[str], list[str]]:
    """Add `newcomer`. Return the surnames of those she is compared with, and of those who move."""
    surnames = {folded(member.surname): member.surname for member in party}
    compared: list[str] = []
    moved: list[str] = []

    def on_step(event: str, thing: Any, place: Any) -> None:
        if event == "compare":
            compared.append(surnames[thing[0]])
        if event == "move":
            moved.append(list.__getitem__(thing, place).surname)

    with counting(on_step):
        party.add(newcomer)
    return compared, sorted(name for name in moved if name != newcomer.surname)


def _row(members: Sequence[Member], lit: Sequence[str]) -> Picture:
    """Draw the members, with a button on each."""
    surnames = [member.surname for member in members]
    drawn = draw_array(members, [*map(surnames.index, lit)])
    covers = "".join(cover(name, LEFT + (WIDE + 4) * n, 8) for n, name in enumerate(surnames))
    marked = f"\nMarked: {', '.join(lit)}" if lit else ""
    return Picture(drawn.body + covers, drawn.width, drawn.height, drawn.text + marked)


def one_addition(rng: Random) -> ByHand:
    """Return the job of adding someone to seven members, in a sorted array and in a linked list."""
    newcomer, *others = some_people(rng, 8)
    who = newcomer.surname
    members = SortedArray(others).by_surname()
    looked_at, moved = _touched(SortedArray(members), newcomer)
    passed, _ = _touched(SortedLinkedList(members), newcomer)
    if not 2 <= len(moved) <= 5:  # which would leave a list that is empty, or long to write
        raise Unsuitable

    def halving(number: int) -> Step:
        earlier = looked_at[:number]
        left = [m.surname for m in members if all((m.surname < x) == (who < x) for x in earlier)]
        left = [name for name in left if name not in earlier]

        def explain(answer: str) -> str:
            if answer in left:
                return f"Look at the middle one of those who are left: {', '.join(left)}."
            ruling = next(x for x in earlier if answer == x or (answer < x) != (who < x))
            side = "before" if who < ruling else "after"
            return f"{who} comes {side} {ruling}, so {answer} has been ruled out."

        return Step(
            ask=f"Sorted array: with whom is {who} compared {'next' if number else 'first'}?",
            picture=_row(members, earlier),
            right={looked_at[number]: looked_at[number]},
            explain=explain,
        )

    def marking(ask: str, right: Sequence[str], explain: Callable[[str], str]) -> Step:
        return Step(
            ask=ask,
            picture=lambda found, held: _row(members, found),
            right={name: name for name in right},
            explain=explain,
            every=True,
        )

    def moves(name: str) -> str:
        if name in moved:
            return f"{name} comes after {who}, and an array has no gaps to spare."
        return f"{name} comes before {who}, and so can stay in the same slot."

    def walks(name: str) -> str:
        if name not in passed:
            return f"The walk has stopped by then, at the first surname that comes after {who}."
        if name == passed[-1]:
            return f"Only by looking at {name} can the walk know that it has gone far enough."
        return f"A list has no middle to jump to, so the walk must pass {name}."

    after = SortedArray([*members, newcomer]).by_surname()
    return ByHand(
        ask=(
            f"{who} joins these seven members. A sorted array finds the place by binary search, "
            "and then makes room. A sorted linked list of the same seven walks from the front.\n\n"
            f"(a) With which three does the array compare {who}? (b) Which of the seven "
            f"must move to another slot? (c) With which does the linked list compare {who}?"
        ),
        why=(
            f"The array makes {len(looked_at)} comparisons and moves {len(moved)} members. "
            f"The list makes {len(passed)} comparisons, and moves nobody. On average, each has "
            "to deal with half of the party, so both are O(n)."
        ),
        steps=[
            *map(halving, range(len(looked_at))),
            marking("Sorted array: mark everyone who moves.", moved, moves),
            marking(f"Linked list: mark everyone who is compared with {who}.", passed, walks),
        ],
        end=draw_array(after, [after.index(newcomer)]),
        on_paper="Write the surnames for (a) in order. Then write (b), and (c), in any order.",
    )


_JOBS = {"add": "addition", "find": "lookup", "by_surname": "full list", "by_city": "full list"}
_DETAILS = {"add": "", "find": " of a name", "by_surname": " by surname", "by_city": " by city"}
_TIMES = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000]
_CLEAR_LEAD = 1.9  # so that a rough sum is enough to decide
_ORDERED = {
    "sorted array": "is in order of surname",
    "linked list": "is in order of surname",
    "threaded list": "is linked by surname and by city",
}
_DESCRIPTIONS = _ORDERED | {
    "unsorted array": "keeps no order",
    "dict": "keeps no order",
}
_OPTIONS = STRUCTURE_NAMES | {"dict": "dict from names to members"}
# How often each wins. The sorted linked list is never far ahead of another that keeps an order.
_WINNERS = 2 * ["unsorted array", "sorted array", "dict"] + 3 * ["threaded list"]


def _job(operation: str, times: int) -> str:
    return counted(times, _JOBS[operation]) + _DETAILS[operation]


def one_workload(rng: Random) -> Choice:
    """Return a question about which of three structures does two kinds of work in fewest steps."""
    size = rng.choice([50, 100, 200])
    winner = rng.choice(_WINNERS)
    for _ in range(100):  # with one winner, or those that win easily would be the usual answer
        rivals = [winner, *rng.sample([each for each in STRUCTURES if each != winner], 2)]
        if sum(each in _ORDERED for each in rivals) < 2:
            continue  # with any full list to make, the one that keeps an order would stand out
        workload = {name: rng.choice(_TIMES) for name in rng.sample(list(_JOBS), 2)}
        terms = {
            structure: {name: round(cost(structure, name, size).total) for name in workload}
            for structure in rivals
        }
        steps = {s: sum(workload[name] * terms[s][name] for name in workload) for s in rivals}
        if all(steps[rival] >= _CLEAR_LEAD * steps[winner] for rival in rivals[1:]):
            break
    else:
        raise Unsuitable

    def total(structure: str) -> str:
        parts = " + ".join(
            f"{workload[name]:,} × {each:,}" for name, each in terms[structure].items()
        )
        return f"The {STRUCTURE_NAMES[structure]} takes about {parts} = {steps[structure]:,} steps."

    def objection(structure: str) -> str:
        losses = {x: workload[x] * (terms[structure][x] - terms[winner][x]) for x in workload}
        worst = max(losses, key=losses.__getitem__)
        return f"{total(structure)} It loses on the {_job(worst, workload[worst])}."

    shown = [structure for structure in STRUCTURES if structure in rivals]
    played = [
        (
            f"The steps for {_job(name, times)}.",
            draw_totals({s: times * terms[s][name] for s in shown}),
        )
        for name, times in workload.items()
    ]
    played.append(("Add them up.", draw_totals({s: steps[s] for s in shown})))
    described = " ".join(f"The {STRUCTURE_NAMES[s]} {_DESCRIPTIONS[s]}." for s in shown)
    jobs = " and ".join(_job(name, times) for name, times in workload.items())
    return choice(
        rng,
        ask=(
            f"{described}\n\n"
            f"The workload is {jobs}, each done on a party of {size}. Which of these three takes "
            "the fewest steps?"
        ),
        right=f"The {_OPTIONS[winner]}",
        wrong=[(f"The {_OPTIONS[rival]}", objection(rival)) for rival in rivals[1:]],
        why=f"{total(winner)} The other two take {steps[rivals[1]]:,} and {steps[rivals[2]]:,}.",
        played=played,
        count=3,
    )
