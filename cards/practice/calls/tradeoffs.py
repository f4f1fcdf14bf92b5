"""Small calls of the answers in 10_tradeoffs."""

from datetime import date
from random import Random

from cards.members import Member, SortedArray
from cards.members.threads import Threads, people
from cards.practice.calls import Calls

calls = Calls(Member, SortedArray, Threads, date, people)

# No two begin with the same letter, so their order is plain at a glance.
_SURNAMES = "Bell", "Chan", "Diaz", "Gill", "Kim", "Lee", "Roy", "Wong"
_CITIES = "Banff", "Delta", "Guelph", "Laval", "Ottawa", "Regina", "Truro"


def _people(rng: Random, count: int) -> tuple[str, list[str]]:
    """Return a line that makes some members, and the names of its variables."""
    surnames = rng.sample(_SURNAMES, count)
    entries = map("{} of {}".format, surnames, rng.sample(_CITIES, count))
    names = [surname.lower() for surname in surnames]
    return f'{", ".join(names)} = people("{", ".join(entries)}")', names


def _threads(names: list[str]) -> str:
    return f"Threads([{', '.join(names)}])"


@calls("conditions")
def _conditions(rng: Random) -> str:
    if rng.random() < 0.4:
        amount = 100 * rng.randint(2, 8)
        given = amount + rng.choice([-100, -1, 0, 0, 50])
        return f'gave_at_least({amount})(Member("Roy", "Jo", total_donations={given}))'
    year = rng.randint(1992, 1998)
    paid = f"date({year + rng.choice([-2, -1, 0, 0, 1])}, {rng.randint(1, 12)}, 1)"
    return f'unpaid_in({year})(Member("Roy", "Jo", last_fee={rng.choice([paid, paid, None])}))'


@calls("all_of")
def _all_of(rng: Random) -> str:
    surname = rng.choice(_SURNAMES)
    city = rng.choice(_CITIES)
    tests = [f'm.city != "{rng.choice(_CITIES)}"', f'm.city == "{city}"', "len(m.surname) == 4"]
    tests += [f'm.surname == "{surname}"', 'm.surname < "M"', "m.last_fee is None"]
    lambdas = "".join(f"    lambda m: {test},\n" for test in rng.sample(tests, rng.randint(3, 4)))
    return f'wanted = all_of(\n{lambdas})\nwanted(Member("{surname}", "Jo", city="{city}"))'


@calls("mailing_list")
def _mailing_list(rng: Random) -> str:
    line, _ = _people(rng, 4)
    test = rng.choice(["len(m.surname) == 4", 'm.surname < "M"', 'm.city > "E"', "True"])
    party = f"party = SortedArray({line.partition(' = ')[2]})"
    return f"{party}\nmailing_list(party, lambda m: {test}, lambda m: m.surname)"


@calls("insert")
def _insert(rng: Random) -> str:
    line, names = _people(rng, rng.choice([3, 4, 4]))
    return f"{line}\ninsert({_threads(names[:-1])}, {names[-1]})"


@calls("remove")
def _remove(rng: Random) -> str:
    line, names = _people(rng, rng.choice([3, 4, 4]))
    return f"{line}\nremove({_threads(names)}, {rng.choice(names)})"


@calls("change_city")
def _change_city(rng: Random) -> str:
    line, names = _people(rng, rng.choice([3, 3, 4]))
    city = rng.choice(["Ajax", "Hope", "Milton", "Surrey", "Whitby"])
    return f'{line}\nchange_city({_threads(names)}, {rng.choice(names)}, "{city}")'


@calls("merge")
def _merge(rng: Random) -> str:
    line, names = _people(rng, rng.choice([3, 3, 4]))
    cut = rng.randint(1, 2)
    return f"{line}\nmerge({_threads(names[:cut])}, {_threads(names[cut:])})"
