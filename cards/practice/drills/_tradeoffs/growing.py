"""An argument about how two structures' costs grow, with one slip in it."""

from dataclasses import dataclass
from random import Random

from cards.members.costs import RATES, cost
from cards.practice.drills import FindBug, Unsuitable
from cards.practice.drills._arguments import Line, first_slip
from cards.practice.drills._tradeoffs.party import STRUCTURE_NAMES


@dataclass(frozen=True)
class Growth:
    """An operation's `rate` in one structure, the `reason` for it, and `tempting` wrong rates."""

    rate: str
    reason: str
    tempting: tuple[str, ...]


_WALKS = "A list has no middle to jump to. Sorted or not, it must walk from the front."
_VISITS = "The members are in this order already, but each one must still be visited."
# Measuring a rate is too slow for a drill, so a test holds these equal to the library's `growth`.
GROWTHS = {
    "add": {
        "unsorted array": Growth(
            "1", "A newcomer goes at the end, and nobody is looked at.", ("n",)
        ),
        "sorted array": Growth(
            "n", "Finding the place is quick, but then everyone after it must move.", ("log n",)
        ),
        "linked list": Growth(
            "n", "Linking is quick, but first it must walk to the place.", ("1",)
        ),
        "threaded list": Growth("n", "It walks twice, and n + n is still O(n).", ("1", "n^2")),
    },
    "find": {
        "unsorted array": Growth(
            "n", "With no order to go by, it looks at everyone.", ("1", "log n")
        ),
        "sorted array": Growth("log n", "Each comparison halves what is left.", ("1", "n")),
        "linked list": Growth("n", _WALKS, ("log n",)),
        "threaded list": Growth("n", _WALKS, ("log n",)),
    },
    "by_surname": {
        "unsorted array": Growth("n log n", "The members must be sorted first.", ("n^2",)),
        "sorted array": Growth("n", _VISITS, ("1", "log n")),
        "linked list": Growth("n", _VISITS, ("1", "n^2")),
        "threaded list": Growth("n", _VISITS, ("1", "n^2")),
    },
}
_JOBS = {"add": "adding a member", "find": "finding a name", "by_surname": "listing by surname"}
_MISREAD = {"1": "n", "log n": "n", "n": "n^2", "n log n": "log n"}
_SPEEDS = list(RATES)  # from the slowest growth to the fastest


def _scaled(rate: str, factor: int) -> str:
    """Say what becomes of a count that grows at `rate`, with `factor` times the members."""
    return {
        "1": "just as many steps as before",
        "log n": "only a few more steps than before",
        "n": f"about {factor} times as many steps",
        "n log n": f"somewhat more than {factor} times as many steps",
        "n^2": f"about {factor**2} times as many steps",
    }[rate]


def _big_o(rate: str) -> str:
    return f"O({rate.replace('^2', '²')})"


def faulty_forecast(rng: Random) -> FindBug:
    """Return six steps that compare two structures at one operation."""
    slip = rng.randint(1, 6)
    operation = rng.choice(list(GROWTHS))
    factor = rng.choice([3, 4, 5, 8, 10])
    size = rng.choice([1000, 2000, 5000])
    rates = {}
    lines: list[Line] = []
    for structure in rng.sample(list(GROWTHS[operation]), 2):
        growth = GROWTHS[operation][structure]
        name = STRUCTURE_NAMES[structure]
        rate = rng.choice(growth.tempting) if slip == len(lines) + 1 else growth.rate
        read_as = _MISREAD[rate] if slip == len(lines) + 2 else rate
        small, large = (cost(structure, operation, n).total for n in (64, 256))
        counts = f"The count is {small:,.0f} among 64 members, and {large:,.0f} among 256."
        lines += [
            (
                f"In the {name}, {_JOBS[operation]} is {_big_o(rate)}.",
                f"It is {_big_o(growth.rate)}. {growth.reason} {counts}",
            ),
            (
                f"So after the party grows, it takes {_scaled(read_as, factor)}.",
                f"With {factor} times the members, {_big_o(rate)} means {_scaled(rate, factor)}.",
            ),
        ]
        rates[name] = _SPEEDS.index(rate)
    cheap, dear = sorted(rates, key=rates.__getitem__)
    if rates[cheap] == rates[dear]:
        raise Unsuitable
    verdict = f"the {dear if slip == 5 else cheap} takes fewer steps"
    clock = "must therefore" if slip == 6 else "may or may not"
    lines += [
        (
            f"So in any large enough party, {verdict}.",
            f"The {cheap}'s count grows more slowly, so sooner or later it is the smaller.",
        ),
        (
            f"In a party of ten, it {clock} be faster by the clock.",
            "Big-O hides the cost of one step, and says nothing of small sizes. Time it to see.",
        ),
    ]
    ask = (
        f"A party of {size:,} members is about to grow to {size * factor:,}. A classmate "
        "compares two ways to store the n members, by the steps that they take on average. "
        "Each big-O should be the closest that fits. Which is the first line that is wrong?"
    )
    return first_slip(ask, lines, slip)
