"""Checks for 10_tradeoffs."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache, partial
from itertools import chain, product
from numbers import Real
from operator import attrgetter
from typing import Any

from cards.checks import Attempt, Cause, Code, Exercise, show
from cards.checks._cases.tradeoffs import random_people, run_on_threads, threads_of, typed_people
from cards.members import Member, ThreadedList, sample
from cards.members.costs import (
    HANDOUT,
    MAILINGS,
    OPERATIONS,
    STRUCTURES,
    MeasuredGrowth,
    cost,
    growth,
    seconds,
    totals,
)
from cards.members.counting import Counts, counting
from cards.members.threads import Threads, people
from cards.views import Picture, draw_threads
from cards.views._members.predictions import evidence, rate_from
from cards.views._members.workload import draw_totals
from course_engine.checking.attempt import CheckStopped
from course_engine.checking.exact_types import plain
from course_engine.checking.feedback import KEEPS_STATE, WRONG_SORT, Blame, Part
from course_engine.support.failures import without_addresses
from course_engine.widgets.picture import titled

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("10_tradeoffs")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_ROWS = ["remove", "donate", "address", "by_city", "where"]
_ROW_NAMES = [f"{operation}_rates" for operation in _ROWS]
_WINNERS = dict(zip(["unsorted", "sorted", "linked", "threaded"], HANDOUT, strict=True))
_WINNER_NAMES = [f"{name}_wins" for name in _WINNERS]
_SIZE = 256
_SORTERS = (heapq.nlargest, heapq.nsmallest)
_ONE_STRUCTURE = Cause(
    "relies on one structure",
    "This worked for the same members in another structure. Use only the public operations.",
)
_MERGING = (
    "Merge the surname threads, and then the city threads. When one party runs out, join on all "
    "that is left of the other. Then set both of the first pointers of `threads`."
)
_SHARED = Cause(
    KEEPS_STATE,
    "Making a second function changed the first. Each must keep its own values.",
)


@dataclass(frozen=True)
class _Fault:
    """What is wrong with one of a question's several answers, and what shows it."""

    headline: str
    parts: Sequence[Part] = ()


def _answers(attempt: Attempt, names: list[str]) -> list[Any]:
    """Return each answer, or `...` for one left blank, which must not cost the others."""
    values = []
    blanks = []
    for name in names:
        try:
            values.append(attempt.get(name))
        except CheckStopped as blank:
            values.append(...)
            blanks.append(blank)
    if len(blanks) == len(names):
        raise blanks[0]
    return values


def _a_point_each(attempt: Attempt, names: list[str], faults: list[_Fault | None]) -> None:
    """Award a point for each answer with no fault, and fail at the first that has one."""
    attempt.earn(faults.count(None))
    for name, fault in zip(names, faults, strict=True):
        if fault:
            attempt.fail(fault.headline, *fault.parts, Blame(name))


@exercise.question(
    "grid",
    5,
    names=_ROW_NAMES,
    forbid=(growth, cost, totals, seconds),
    hints=[
        "Split each operation in two: finding the member, and then changing the structure.",
        "The dearer half decides. Which structures can find someone without passing everyone?",
    ],
)
def _grid(attempt: Attempt) -> str:
    rows = _answers(attempt, _ROW_NAMES)
    _a_point_each(attempt, _ROW_NAMES, list(map(_row_fault, _ROWS, rows)))
    return "Right, all twenty."


def _row_fault(operation: str, row: object) -> _Fault | None:
    if not isinstance(row, list | tuple) or len(row) != 4:
        return _Fault(f"`{operation}_rates` should be a list of four rates.")
    if any(type(written) is MeasuredGrowth for written in row):
        advice = "The question asks you to predict by thinking, and only then to measure."
        headline = f"`{operation}_rates` uses `growth` from the library, so it earns nothing."
        return _Fault(headline, [Cause("has the library do the work", advice)])
    if odd := [written for written in row if rate_from(written) is None]:
        return _Fault(f'{show(odd[0])} is not one of "1", "log n", "n", "n log n", "n^2".')
    for structure, rate in zip(HANDOUT, map(rate_from, row), strict=True):
        if rate != growth(structure, operation):
            headline = "Each right row earns a point. This prediction does not match the counts."
            return _Fault(headline, [evidence(structure, operation, rate)])
    return None


def _test_condition(
    attempt: Attempt, made_by: str, make: Callable[..., Any], fields: str, member: Member
) -> bool:
    """Make a condition with the student's function, and return what it says of `member`."""
    attempt.case(f'{made_by}(Member("Roy", "Jo", {fields}))')
    condition = attempt.call(make)
    if not callable(condition):
        advice = "Define a function of one member inside yours, and return it without calling it."
        attempt.fail(f"`{made_by}` returned {show(condition)}, not a function.", advice)
    return bool(attempt.call(condition, member))


@exercise.question(
    "conditions",
    2,
    names=["gave_at_least", "unpaid_in"],
    hints=[
        "Each has the shape of the lesson's `lives_in`: an inner function, which is returned.",
        "A date has a `year`. But `last_fee` is None for someone who has never paid.",
    ],
)
def _conditions(attempt: Attempt) -> str:
    gave_at_least = attempt.function("gave_at_least")
    amounts = attempt.rng.sample(range(1, 1000), 3)
    drawn: list[tuple[float, float]] = [(49.5, 49.75)]
    drawn += [(amount, amount + more) for amount in amounts for more in (-1, 0, 1)]
    for amount, total in [(50, 80), (50, 20), (50, 50), (50, 49.99), (500, 800), (0, 0), *drawn]:
        given = Decimal(str(total))
        last = Decimal(15 if 15 < total < amount else 0)
        member = Member("Roy", "Jo", total_donations=given, last_donation=last)
        line = f"gave_at_least({amount})"
        fields = f"total_donations={total}, last_donation={last}"
        got = _test_condition(attempt, line, lambda n=amount: gave_at_least(n), fields, member)
        if got != (total >= amount):
            exact = total == amount
            advice = "Exactly the amount is enough." if exact else ""
            attempt.fail(f"For ${total} in all, `{line}` said {got}.", advice)
    donor = Member("Roy", "Jo", total_donations=Decimal(50))
    _expect_independent(attempt, "gave_at_least", (20, 80), donor, "total_donations=50")
    attempt.earn(1)
    unpaid_in = attempt.function("unpaid_in")
    fees = [(1996, date(1995, 1, 1)), (1996, date(1996, 1, 1)), (1996, None)]
    fees += [(1995, date(1996, 1, 1)), (1996, date(1980, 1, 1)), (1996, date(1996, 3, 1))]
    fees += [(1996, date(1995, 12, 31)), (1996, date(1996, 12, 31)), (2000, date(1998, 5, 1))]
    for year in attempt.rng.sample(range(1950, 2050), 2):
        fees += [(year, date(year + more, 6, 15)) for more in (-1, 0, 1)]
    for year, day in fees:
        member = Member("Roy", "Jo", last_fee=day)
        paid = day.year if day else 0
        line = f"unpaid_in({year})"
        fee = f"last_fee={day!r}".replace("datetime.", "")
        got = _test_condition(attempt, line, lambda n=year: unpaid_in(n), fee, member)
        if got != (paid < year):
            who = f"last paid in {paid}" if paid else "has never paid"
            advice = "It is True for a last fee in an earlier year, or for none at all."
            attempt.fail(f"For someone who {who}, `{line}` said {got}.", advice)
    payer = Member("Roy", "Jo", last_fee=date(1995, 1, 1))
    _expect_independent(attempt, "unpaid_in", (1999, 1990), payer, "last_fee=date(1995, 1, 1)")
    return "Right."


def _expect_independent(
    attempt: Attempt, name: str, values: tuple[int, int], member: Member, fields: str
) -> None:
    """Fail if making a second condition spoils the first, which holds for `member`."""
    lines = f"first = {name}({values[0]})\nsecond = {name}({values[1]})\n"
    attempt.case(f'{lines}first(Member("Roy", "Jo", {fields}))')
    first, _ = (attempt.call(attempt.function(name), value) for value in values)
    if not attempt.call(first, member):
        attempt.fail(f"After `{name}({values[1]})`, an earlier condition goes wrong.", _SHARED)


@exercise.question(
    "all_of",
    2,
    hints=[
        "Inside `all_of`, `conditions` is a tuple of functions. Return one new function.",
        "The new function can say False at the first failure, but True only after the last.",
    ],
)
def _all_of(attempt: Attempt) -> str:
    all_of = attempt.function("all_of")
    roy, chan = people("Roy of Banff, Chan of Gaspé")
    cases = [each for n in (1, 2, 3, 0, 5) for each in product([True, False], repeat=n)]
    many = attempt.rng.randint(6, 12)
    cases += [tuple(n != failing for n in range(many)) for failing in range(many + 1)]
    for answers in cases:
        conditions = [lambda member, yes=yes: yes or member == chan for yes in answers]
        line = f"all_of({', '.join(f'lambda m: {yes}' for yes in answers)})"
        attempt.case(f"{line}(sample(1)[0])")
        combined = attempt.call(all_of, *conditions)
        if not callable(combined):
            attempt.fail(
                f"`all_of` returned {show(combined)}, not a function.",
                "Define a function of one member inside `all_of`, and return it without calling "
                "it.",
            )
        if bool(attempt.call(combined, roy)) != all(answers):
            advice = (
                "Every condition must hold. Say False at the first that fails, and True only "
                "after the last has been tried."
                if answers
                else "With none to fail, all of them hold."
            )
            headline = f"The conditions said {list(answers)}; yours said {not all(answers)}."
            attempt.fail(headline, advice)
        if [bool(attempt.call(combined, m)) for m in (chan, roy)] != [True, all(answers)]:
            advice = (
                "It will be called for every member, so it must not use anything up, or keep "
                "anything from one call to the next. Make its variables inside it."
            )
            headline = "Your function is right the first time it is called, but not later."
            attempt.fail(headline, Cause("uses something up", advice))
    attempt.case("first = all_of(lambda m: True)\nall_of(lambda m: False)\nfirst(sample(1)[0])")
    first, _ = (attempt.call(all_of, lambda member, yes=yes: yes) for yes in (True, False))
    if not attempt.call(first, roy):
        attempt.fail("After another call of `all_of`, an earlier result goes wrong.", _SHARED)
    _expect_example_works(attempt)
    return "Right."


def _expect_example_works(attempt: Attempt) -> None:
    """Try the question's example, with conditions of our own in place of the student's."""

    def is_generous(member: Member) -> bool:
        return member.total_donations >= 500

    def is_behind(member: Member) -> bool:
        return member.last_fee is None or member.last_fee.year < 1996

    combined = attempt.call(attempt.function("all_of"), is_generous, is_behind)
    for at, member in enumerate(_sample(100)):
        attempt.case(f"all_of(gave_at_least(500), unpaid_in(1996))(sample(100)[{at}])")
        said = [is_generous(member), is_behind(member)]
        if bool(attempt.call(combined, copy(member))) != all(said):
            attempt.fail(f"The conditions said {said}; yours said {not all(said)}.")


@exercise.question(
    "mailing_list",
    2,
    hints=[
        "One of the party's operations gives the right order. Filter what it returns.",
        "Collect `label(member)` for each member who meets the condition.",
    ],
)
def _mailing_list(attempt: Attempt) -> str:
    mailing_list = attempt.function("mailing_list")
    parties = [
        people("Roy of Banff, Chan of Gaspé, Adams of Ottawa"),
        people("Chan of Toronto, Roy of Évain"),
        [],
        random_people(attempt, 9),
    ]
    cases = [(members, "Ottawa", "surname") for members in parties]
    cases += [(parties[0], "Banff", "city"), (_NAMESAKES, "Banff", "number")]
    cases.append((_NAMESAKES, "Banff", "surname"))
    cases.append((parties[-1], attempt.rng.choice(parties[-1]).city, "number"))
    for (members, city, field), structure in product(cases, STRUCTURES.values()):
        party = structure(map(copy, members))
        before = sorted(members, key=attrgetter("city_order"))
        line = f"{structure.__name__}({typed_people(members)}), "
        line += f"lambda m: m.city != {city!r}, lambda m: m.{field}"
        crash = "" if structure is STRUCTURES[HANDOUT[0]] else _ONE_STRUCTURE
        attempt.case(f"mailing_list({line})", crash=crash)
        got = attempt.call(mailing_list, party, _lives_outside(city), _label(field))
        if isinstance(got, set | frozenset):
            advice: str = Cause(WRONG_SORT, "A set has no order, and drops repeats. Use a list.")
            attempt.fail("You returned a set.", advice)
        got = attempt.call(list, got) if hasattr(got, "__iter__") else got
        chosen = [member for member in before if member.city != city]
        wanted = [getattr(member, field) for member in chosen]
        if got != wanted:
            advice = (
                "List `label(member)` for each member of `party.by_city()` for whom "
                "`condition(member)` is true."
            )
            if isinstance(got, list) and any(map(callable, got)):
                advice = "Your list holds a function. Call it on the member: `label(member)`."
            elif got == chosen:
                advice = Cause(
                    "lists members", "These are the right members. Give each one's label."
                )
            elif isinstance(got, list) and sorted(got, key=str) == sorted(wanted, key=str):
                order = "These are the right labels, but not in the order of `by_city`."
                advice = Cause("has the wrong order", order)
            both = Code(f"yours:    {without_addresses(repr(got)):.300}\nexpected: {wanted}")
            attempt.fail("That is not the list.", both, advice)
        if plain(party.by_city()) != before:
            attempt.fail("Making a mailing list changed the party.")
    return "Right, on all five structures. That is what the abstract data type is for."


def _lives_outside(city: str) -> Callable[[Member], bool]:
    return lambda member: member.city != city


def _label(field: str) -> Callable[[Member], object]:
    return lambda member: getattr(member, field)


# Only their given names, provinces and numbers put these in order.
_NAMESAKES = [
    Member("Roy", "Jo", city="Windsor", province="ON", number=1),
    Member("Roy", "Al", city="Windsor", province="ON", number=5),
    Member("Roy", "Jo", city="Windsor", province="ON", number=4),
    Member("Wong", "Al", city="Windsor", province="NS", number=2),
    Member("Roy", "Jo", city="Windsor", province="ON", number=3),
]
_SMALL = [
    "Adams of Banff, Wong of Toronto, Roy of Gaspé",
    "Adams of Banff, Roy of Gaspé",
    "Roy of Banff, Adams of Gaspé",
    "Adams of Gaspé, Roy of Banff",
    "Roy of Gaspé",
    "Roy of Banff, Roy of Ottawa, Roy of Gaspé",
    "Belle of Évain, Wong of Évain, Adams of Gaspé, Bélanger of Évain",
    "Roy of Banff, Adams of Ottawa, Chan of Gaspé",
    "Adams of Ottawa, Belle of Banff, Roy of Halifax, Chan of Évain, Wong of Gaspé, Roy of Toronto",
]


def _parties(attempt: Attempt) -> Iterator[list[Member]]:
    """Yield lists of members. The last of each is the one to add, remove or move."""
    yield from map(_people, _SMALL)
    yield from (_NAMESAKES[:size] for size in (2, 4, 5))
    yield _NAMESAKES[::-1]
    yield from (random_people(attempt, 2 + n % 6) for n in range(30))


_people = cache(people)
_sample = cache(sample)


def _on_threads(
    attempt: Attempt,
    name: str,
    members: Sequence[Member],
    before: Sequence[Member],
    after: Sequence[Member],
    *more: str,
) -> None:
    """Call the student's function on a list of `before`. Fail unless it then holds `after`."""
    function = attempt.function(name)
    threads = threads_of(before)
    start = "ms" if len(before) == len(members) else "ms[:-1]"
    call = f"{name}({', '.join(['t', 'ms[-1]', *map(repr, more)])})"
    title = f"Before {name}: {' to '.join([repr(members[-1]), *more])}"
    attempt.case(
        f"ms = {typed_people(members)}\nt = Threads({start})\n{call}\ndraw_threads(t)",
        partial(_draw_members, title, before),
    )
    run_on_threads(attempt, function, [threads, copy(members[-1]), *more], after)


def _draw_members(title: str, members: Sequence[Member]) -> Picture:
    return titled(title, draw_threads(Threads(members)))


@exercise.question(
    "insert",
    3,
    forbid=[ThreadedList],
    hints=[
        "Make one node. Then do the same job twice, once for each thread.",
        "Walk with `before`, which starts as None, and `after`, until `after` is None or too late.",
        "If `before` is still None, there is no node to point at the new one. What does?",
    ],
)
def _insert(attempt: Attempt) -> str:
    for number, members in enumerate(_parties(attempt)):
        _on_threads(attempt, "insert", members, members[:-1], members)
        if number in (0, 4):
            attempt.earn(1)
    return "Right: one node, on both threads."


@exercise.question(
    "remove",
    3,
    forbid=[ThreadedList],
    hints=[
        "Two pointers lead to the node, and they need not come from the same place.",
        "Walk each thread by itself. Namesakes have different numbers, so compare whole members.",
    ],
)
def _remove(attempt: Attempt) -> str:
    for number, members in enumerate(_parties(attempt)):
        _on_threads(attempt, "remove", members, members, members[:-1])
        if number in (0, 4):
            attempt.earn(1)
    return "Right: nothing is left dangling."


@exercise.question(
    "change_city",
    3,
    forbid=[ThreadedList],
    hints=[
        "The node's place on the surname thread does not change.",
        "Take the node off the city thread, give it the new record, and then link it in again.",
    ],
)
def _change_city(attempt: Attempt) -> str:
    for number, members in enumerate(_parties(attempt)):
        for city in "Yellowknife", "Ajax", "Halifax", "Évain", "St. John's", members[-1].city:
            after = [*members[:-1], replace(members[-1], city=city)]
            _on_threads(attempt, "change_city", members, members, after, city)
            if number == 0 and city in ("Yellowknife", "Halifax"):
                attempt.earn(1)
    return "Right: the same node, in its new place."


def _steps(workload: Mapping[str, float]) -> dict[str, float]:
    return {name: total for name, total in totals(workload, _SIZE).items() if name in HANDOUT}


def _is_count(value: Any) -> bool:
    number: Any = value if isinstance(value, Real) else -1
    return bool(0 <= number <= 10**9 and number % 1 == 0)


def _why_invalid(workload: object) -> str:
    """Say why a workload breaks the question's rules, or return ''."""
    if not isinstance(workload, Mapping):
        return "should be a dict, or None."
    if unknown := [name for name in workload if name not in OPERATIONS]:
        return f"has {show(unknown[0])}, but the operations are: {', '.join(OPERATIONS)}."
    if not all(map(_is_count, workload.values())):
        return "should do each operation a whole number of times, from 0 up."
    if workload.get("add", 0) != workload.get("remove", 0):
        return "should have as many members leave as join."
    if not any(workload.get(name) for name in MAILINGS):
        return "needs at least one mailing list: `by_surname`, `by_city` or `where`."
    return ""


@exercise.question(
    "workloads",
    4,
    names=_WINNER_NAMES,
    hints=[
        "For each structure, look for an operation, or two together, at which it beats the others.",
        "The sorted array loses to the unsorted one at `add`. By how much does it win at `remove`?",
        "If a rival is at least as cheap at every single operation, no mixture can help.",
    ],
)
def _workloads(attempt: Attempt) -> str:
    workloads = _answers(attempt, _WINNER_NAMES)
    _a_point_each(attempt, _WINNER_NAMES, list(map(_workload_fault, _WINNERS, workloads)))
    return "Right."


def _workload_fault(short: str, workload: Any) -> _Fault | None:
    name = f"`{short}_wins`"
    structure = _WINNERS[short]
    rivals = [rival for rival in HANDOUT if rival != structure]
    if workload is None:
        singles = [_steps({operation: 1}) for operation in OPERATIONS]
        beaten = any(all(each[r] <= each[structure] for each in singles) for r in rivals)
        return None if beaten else _Fault(f"{name} is None, but the {structure} can win.")
    if fault := _why_invalid(workload):
        return _Fault(f"{name} {fault}")
    steps = _steps({operation: int(times) for operation, times in workload.items()})
    if any(steps[rival] <= steps[structure] for rival in rivals):
        headline = f"On {name}, the {structure} does not take the fewest steps."
        return _Fault(headline, [draw_totals(steps)])
    return None


exercise.written(
    "no_win", 2, hints=["A workload's cost is a sum. Compare two structures term by term."]
)
exercise.written(
    "essay", 8, hints=["Take memory first, then the operations in groups, and then decide."]
)


@exercise.question(
    "merge",
    3,
    stretch=True,
    forbid=[ThreadedList, *_SORTERS],
    hints=[
        "Each thread is a merge of two sorted chains, and the two merges are independent.",
        "Keep the last node so far. Take whichever of the two front nodes is earlier.",
    ],
)
def _merge(attempt: Attempt) -> str:
    merge = attempt.function("merge")
    for members in chain(_parties(attempt), [[]]):
        for cut in 1, 0, len(members) // 2, len(members):
            ours = threads_of(members[:cut])
            theirs = threads_of(members[cut:])
            attempt.case(
                f"ms = {typed_people(members)}\nt = Threads(ms[:{cut}])\n"
                f"merge(t, Threads(ms[{cut}:]))\ndraw_threads(t)",
                partial(_draw_members, "threads", members[:cut]),
                partial(_draw_members, "other", members[cut:]),
            )
            run_on_threads(attempt, merge, [ours, theirs], members, rule=_MERGING)
    attempt.earn(1)
    members = sample(400, attempt.rng.randrange(1000))
    attempt.case("")
    lists = [threads_of(members[:200]), threads_of(members[200:])]
    counts = Counts()

    def no_sorting(_: object, event: str, called: object) -> None:
        if event == "c_call" and getattr(called, "__name__", "") in ("sort", "sorted"):
            advice = Cause("sorts in a Python list", "Do it with the pointers.")
            attempt.too_costly("Right, but Python's sort did the merging.", advice)

    def counted_call(*call: Any) -> None:
        nonlocal counts
        with counting() as counts:
            attempt.call(*call, _observer=no_sorting)

    run_on_threads(attempt, merge, lists, members, counted_call)
    attempt.spend(40_000 + 3 * int(counts.total))
    if counts.total > 14 * len(members):
        advice = Cause("takes too many steps", "One pass along each thread is enough.")
        attempt.too_costly(f"Right, but two lists of 200 took {counts.total:,.0f} steps.", advice)
    return f"Right, and two lists of 200 took only {counts.total:,.0f} steps."
