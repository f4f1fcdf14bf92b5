"""Drills for 00_start_here: the slips in plain Python that seldom raise an error."""

from random import Random

from cards.card import card, hand
from cards.practice.drills import ByHand, Choice, Drills, FindBug, mistakes_in, planted_bug
from cards.practice.drills._start_here import conditions, lists, loops, results

drill = Drills("00_start_here")

_CONDITIONS = "Read a condition as Python does"
_RESULTS = "Tell what a line changes"
_LOOPS = "Follow a loop, turn by turn"
_LISTS = "Tell one list from two"
_NAMES = {"card": card, "hand": hand}


@drill(
    "Which cards pass the test?",
    skill=_CONDITIONS,
    minutes=1.5,
    mistakes=[
        conditions.OR_OF_VALUES,
        conditions.IN_QUOTES,
        conditions.NEVER_HELD,
        conditions.NEVER_VARIES,
    ],
)
def which_cards_pass(rng: Random) -> ByHand:
    """A condition in two parts, one of which may hold for every card, or for none."""
    return conditions.mark_the_cards(rng)


@drill(
    "Find the bug in a condition",
    skill=_CONDITIONS,
    minutes=1.5,
    mistakes=mistakes_in(conditions.CONDITIONS),
)
def broken_condition(rng: Random) -> FindBug:
    """A test that reads well in English, and means something else in Python."""
    return planted_bug(rng, conditions.CONDITIONS, _NAMES)


@drill(
    "What is the total?",
    skill=_RESULTS,
    minutes=1,
    mistakes=[results.PLUS_AFTER, results.ONE_SLASH, results.DOES_NOTHING],
)
def what_is_the_total(rng: Random) -> Choice:
    """`+=` or `=+`, `=` or `==`, `//` or `/`."""
    return results.predict_the_total(rng)


@drill("Find the lost result", skill=_RESULTS, minutes=1.5, mistakes=mistakes_in(results.RESULTS))
def lost_result(rng: Random) -> FindBug:
    """A value that is worked out wrongly, thrown away, overwritten or never returned."""
    return planted_bug(rng, results.RESULTS, _NAMES)


@drill(
    "Inside the loop, or outside?",
    skill=_LOOPS,
    minutes=1.5,
    mistakes=[
        "returns too early",
        "starts afresh in each turn",
        "uses a value that is out of date",
        "has a line that never runs",
        "overwrites a variable",
    ],
)
def inside_or_outside(rng: Random) -> Choice:
    """The wrong results come from the same function, with a line or two in another place."""
    return loops.predict_the_result(rng)


@drill(
    "Follow a loop that changes its list",
    skill=_LOOPS,
    minutes=2,
    mistakes=["changes a list while looping over it"],
)
def turn_by_turn(rng: Random) -> ByHand:
    """The card of each turn, as cards leave the list or move in it."""
    return loops.follow_the_loop(rng)


@drill(
    "One list, or two?",
    skill=_LISTS,
    minutes=1.5,
    mistakes=[lists.ONE_FOR_SEVERAL, "uses the None from a method", "throws a result away"],
)
def one_list_or_two(rng: Random) -> Choice:
    """Two names that may share a list, and a line that changes the list, the name or nothing."""
    return lists.predict_the_lists(rng)


@drill("Find the wrong list", skill=_LISTS, minutes=1.5, mistakes=mistakes_in(lists.LISTS))
def wrong_list(rng: Random) -> FindBug:
    """A function that changes a list that it should not, or only a copy or a name."""
    return planted_bug(rng, lists.LISTS, _NAMES)
