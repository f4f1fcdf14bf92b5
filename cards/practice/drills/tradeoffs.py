"""Drills for 10_tradeoffs."""

from random import Random

from cards.practice.drills import ByHand, Choice, Drills, FindBug, mistakes_in, planted_bug
from cards.practice.drills._tradeoffs import (
    condition_bugs,
    conditions,
    counted,
    growing,
    thread_bugs,
)
from cards.practice.drills._tradeoffs.party import some_people
from cards.practice.drills._tradeoffs.relinking import changes, draw_links, links_of

drill = Drills("10_tradeoffs")

CONDITIONS = "Make and use conditions"
THREADS = "Keep both threads in order"
COSTS = "Compare what the structures cost"


@drill(
    "Who is on the list?",
    skill=CONDITIONS,
    minutes=1.5,
    mistakes=["keeps state"],
)
def who_is_listed(rng: Random) -> Choice:
    """Two conditions are joined. The code may share their city, or leave one of them uncalled."""
    return conditions.predict_list(rng)


@drill(
    "Mend a condition", skill=CONDITIONS, minutes=1.5, mistakes=mistakes_in(condition_bugs.MAKERS)
)
def condition_bug(rng: Random) -> FindBug:
    """One function makes a condition, and another uses it."""
    return planted_bug(rng, condition_bugs.MAKERS, condition_bugs.NAMES)


@drill(
    "Join and leave by hand",
    skill=THREADS,
    minutes=2.5,
    mistakes=["overwrites a pointer", "copies the nodes", "leaves the member linked"],
)
def join_and_leave(rng: Random) -> ByHand:
    """One member joins a threaded list and another leaves it, which changes six pointers."""
    everyone = some_people(rng, 5)
    newcomer, leaver, *others = everyone
    before = [leaver, *others]
    joining = list(changes(links_of(before), newcomer, everyone))
    leaving = list(changes(joining[-1].result, leaver, [newcomer, *others]))
    return ByHand(
        ask=(
            "In this threaded list, pointers by surname run along the row or above it, and "
            "pointers by city hang below it. `first` starts both threads, and a bar means "
            "None.\n\n"
            f"{newcomer.surname}, of {newcomer.city}, joins. Then {leaver.surname} leaves. "
            "For each of them, change the surname thread and then the city thread. Point out of a "
            "new node before you point into it. Leave the leaver's own pointers as they are."
        ),
        why=(
            "Joining sets two pointers on each thread, and leaving sets one. A member's neighbours "
            "by surname need not be their neighbours by city, so each thread needs its own walk."
        ),
        steps=[change.step(everyone) for change in joining + leaving],
        end=draw_links([newcomer, *others], links_of([newcomer, *others])),
        printed=draw_links(before, links_of(before)),
        on_paper=(
            "Write the six changes in order, each as `X → Y`. X is a surname or `first`, and Y is "
            "a surname or `None`."
        ),
    )


@drill("Mend the threads", skill=THREADS, minutes=2.5, mistakes=mistakes_in(thread_bugs.OPERATIONS))
def crossed_threads(rng: Random) -> FindBug:
    """Three operations at the ends of the threads, each on either thread."""
    return planted_bug(rng, thread_bugs.OPERATIONS, thread_bugs.NAMES)


@drill("Count an addition", skill=COSTS, minutes=2, mistakes=["takes too many steps"])
def count_an_addition(rng: Random) -> ByHand:
    """Binary search and making room, against a walk. The library's counter gives the answers."""
    return counted.one_addition(rng)


@drill("Mark a forecast", skill=COSTS, minutes=2)
def growth_forecast(rng: Random) -> FindBug:
    """How two structures' costs grow, and what follows. Any of the six lines may have the slip."""
    return growing.faulty_forecast(rng)


@drill("Which structure wins?", skill=COSTS, minutes=2)
def workload_winner(rng: Random) -> Choice:
    """Three of the five structures, on a workload that one of them wins by nearly two to one."""
    return counted.one_workload(rng)
