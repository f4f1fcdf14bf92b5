"""Functions that make conditions and use them, and the bugs that can be planted in them."""

from functools import partial
from random import Random

from cards.members import SortedArray
from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._tradeoffs.conditions import UNCALLED, small_party
from cards.views._members.scenes import draw_array

NAMES = {"lives_in": lambda city: lambda m: m.city == city}
_CONDITION = (
    "A condition is a function that takes one member, and says yes or no. A function that is not "
    "called counts as true."
)
_PARTY = "\n\n`party` holds these five members."


def _on_a_party(call: str, rng: Random) -> Case:
    members, (home, away, _) = small_party(rng)
    code = call.format(home=home, away=away)
    return Case(code, {"party": SortedArray(members)}, [draw_array(members)])


_EITHER = Sample(
    f"{_CONDITION} `either` should return a condition that holds when `p` or `q` does. `earliest` "
    "should return the surname of the first member, in order of city, who meets a condition. "
    f"`lives_in` is right.{_PARTY}",
    """
def either(p, q):
    def one_holds(member):
        return p(member) or q(member)
    return one_holds
def earliest(party, condition):
    for member in party.by_city():
        if condition(member):
            return member.surname
""",
    partial(_on_a_party, 'earliest(party, either(lives_in("{home}"), lives_in("{away}")))'),
    [
        Bug("p(member) or", "p or", UNCALLED, ["does not call a function"]),
        Bug("or q(member)", "or q", UNCALLED, ["does not call a function"]),
        Bug(") or q", ") and q", "`and` needs both to hold, and nobody lives in two cities."),
        Bug(
            "return one_holds",
            "return one_holds(member)",
            "There is no member yet. Return the function itself, for `earliest` to call.",
        ),
        Bug(
            "party.by_city()",
            "party.by_surname()",
            "That goes through the members in the wrong order.",
            ["has the wrong order"],
        ),
        Bug("if condition(member)", "if condition", UNCALLED, ["does not call a function"]),
        Bug(
            "member.surname",
            "member",
            "That is the whole record. The function should give a surname.",
            ["lists members"],
        ),
    ],
)

_OUTSIDE = Sample(
    f"{_CONDITION} `outside` should return a condition that holds for those who do not live in "
    f"`city`. `count` should return the number of members who meet a condition.{_PARTY}",
    """
def outside(city):
    def is_away(member):
        return member.city != city
    return is_away
def count(party, condition):
    total = 0
    for member in party.by_surname():
        if condition(member):
            total += 1
    return total
""",
    partial(_on_a_party, 'count(party, outside("{home}"))'),
    [
        Bug(
            "!= city",
            '!= "city"',
            "In quotes, that is a word, and not the city that was passed in.",
        ),
        Bug(
            "member.city !=",
            "member !=",
            "A member is never equal to a city. Compare their `city`.",
        ),
        Bug(
            "return is_away",
            "return is_away()",
            "Return the function itself, with no brackets, for `count` to call.",
        ),
        Bug(
            "def is_away(member)",
            "def is_away(member, city)",
            "A condition takes just a member. It already has `city`, from the function round it.",
        ),
        Bug("if condition(member)", "if condition", UNCALLED, ["does not call a function"]),
        Bug("condition(member)", "condition(party)", "A condition is about one member at a time."),
    ],
)

_ONE_FOR_EACH = Sample(
    f"{_CONDITION} `one_for_each` should return a list with a condition for each city, which holds "
    "for those who live there. `counts` should return how many members meet each condition. "
    "`lives_in(city)` makes such a condition, and `party.where(condition)` lists those who meet "
    f"one. Both are right.{_PARTY}",
    """
def one_for_each(cities):
    made = []  # The list is made once, before the loop that fills it.
    for city in cities:  # This takes each city in turn.
        made.append(lives_in(city))  # Each call of `lives_in` has a `city` of its own.
    return made
def counts(party, conditions):
    return [len(party.where(each)) for each in conditions]  # `where` calls each on every member.
""",
    partial(_on_a_party, 'counts(party, one_for_each(["{home}", "{away}"]))'),
    [
        Bug(
            "lives_in(city)",
            "lambda m: m.city == city",
            "This function looks `city` up when it is called, and by then the loop is over. So "
            "every condition tests for the last city. A call of `lives_in` gives each its own.",
            ["keeps a loop's variable in a function"],
        ),
        Bug(
            "return made",
            "return lives_in(city)",
            "That is one condition, for the last city. The list of them all is in `made`.",
        ),
        Bug("in cities", "in cities[1:]", "That leaves out the first city."),
    ],
)

MAKERS = [_EITHER, _OUTSIDE, _ONE_FOR_EACH]
