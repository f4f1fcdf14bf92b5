"""The keys of lesson 10's drills, confirmed from the words and pictures that a student is given."""

import re
from operator import attrgetter

import pytest
from drills.reading import mended_code, variants

from cards.members import SortedArray, ThreadedList, UnsortedArray
from cards.members.costs import RATES, growth, totals
from cards.members.counting import counting
from cards.members.lists import ThreadedNode
from cards.members.threads import Threads, people
from cards.practice.drills._tradeoffs.growing import GROWTHS
from cards.views._members.scenes import pointer
from course_engine.practice.run_code import outcome, run


def members_in(text, *more):
    """The members that a picture's first line names, and some more."""
    found = re.findall(r"(\w+) \((\w+)\)", text.split("\n")[0])
    return people(", ".join(f"{surname} of {city}" for surname, city in [*found, *more]))


def versions(problem):
    """The code as it is printed, and mended."""
    return "\n".join(problem.lines), mended_code(problem)


def result(source, names):
    try:
        return run(source, dict(names))
    except (AttributeError, NameError, TypeError) as error:
        return error


def test_the_printed_code_lists_the_right_members():
    for problem in variants("who_is_listed"):
        picture, code = problem.given
        listed = run(code.text, {"party": UnsortedArray(members_in(picture.text))})
        wanted = ", ".join(member.surname for member in listed) or "Nobody"
        assert [o.text == wanted for o in problem.options] == [
            not o.objection for o in problem.options
        ]
        assert all(len(words) < 80 for words, _ in problem.played)


def lives_in(city):
    return lambda member: member.city == city


def test_only_the_mended_condition_keeps_its_promise():
    for problem in variants("condition_bug"):
        members = members_in(problem.given[0].text)
        case = problem.given[1].text.split("\n")[0]
        cities = re.findall(r'"(\w+)"', case)
        inside = sorted((m.city, m.surname) for m in members if m.city in cities)
        wanted = {
            "count": len(members) - len(inside),
            "counts": [sum(m.city == city for m in members) for city in cities],
            "earliest": inside[0][1],
        }[case.partition("(")[0]]
        names = {"party": SortedArray(members), "lives_in": lives_in}
        faulty, mended = (result(f"{code}\n{case}", names) for code in versions(problem))
        assert faulty != wanted == mended


def test_the_six_changes_are_those_that_the_library_makes():
    for problem in variants("join_and_leave"):
        *joins, leaves = re.search(r"(\w+), of (\w+), joins. Then (\w+)", problem.ask).groups()
        *members, newcomer = members_in(problem.steps[0].draw().text, joins)
        party = ThreadedList(members)
        changes = []

        def on_step(event, node, field, changes=changes):
            if event == "link":
                target = pointer(node, field)
                source = node.member.surname.replace("(header)", "first")
                changes.append(f"{source} → {target.member.surname if target else None}")

        with counting(on_step):
            party.add(newcomer)
            party.remove(next(member for member in members if member.surname == leaves))
        assert len(changes[2:]) == 6
        assert problem.written == "; ".join(changes[2:])  # a new node starts with two Nones


def test_pointing_into_a_new_node_first_is_refused_as_an_overwritten_pointer():
    for problem in variants("join_and_leave"):
        out_of, into = problem.steps[:2]
        assert "overwrite" in out_of.explain(*into.right)


def along(threads, order):
    node = getattr(threads, f"first_by_{order}")
    members = []
    while node and len(members) < 9:
        members.append(node.member)
        node = getattr(node, f"next_by_{order}")
    return members


def test_only_the_mended_operation_leaves_both_threads_right():
    for problem in variants("crossed_threads"):
        picture, case = (each.text for each in problem.given)
        call = re.search(r"; (.*)", case)[1]
        if joins := re.search(r", (\w+)\)  # of (\w+)", call):
            wanted = members_in(picture, (joins[1].title(), joins[2]))
            members = wanted[:-1]
        else:
            members = members_in(picture)
            end, order = re.match(r"drop_(\w+)_by_(\w+)", call).groups()
            wanted = sorted(members, key=attrgetter(f"{order}_order"), reverse=end == "last")[1:]
        verdicts = []
        for code in versions(problem):
            threads = Threads(members)
            names = {"threads": threads, "ThreadedNode": ThreadedNode}
            names |= {member.surname.lower(): member for member in wanted}
            crash = outcome(names, code, call).error
            orders = [sorted(wanted, key=attrgetter(f"{t}_order")) for t in ("name", "city")]
            verdicts.append(
                not crash and [along(threads, "name"), along(threads, "city")] == orders
            )
        assert verdicts == [False, True]


def test_an_addition_is_counted_as_by_hand():
    for problem in variants("count_an_addition"):
        who = problem.ask.split()[0]
        surnames = [member.surname for member in members_in(problem.steps[0].draw().text)]
        left = surnames
        middles = []
        while left:
            half = len(left) // 2
            middles.append(left[half])
            left = left[:half] if who < left[half] else left[half + 1 :]
        later = [name for name in surnames if name > who]
        walked = [name for name in surnames if name <= later[0]]
        assert problem.written == "; ".join([*middles, ", ".join(later), ", ".join(walked)])


@pytest.mark.parametrize("operation", GROWTHS)
def test_the_stated_rates_are_the_measured_ones(operation):
    for structure, stated in GROWTHS[operation].items():
        assert stated.rate == growth(structure, operation)
        assert stated.rate not in stated.tempting


def test_a_forecast_is_true_until_its_slip():
    jobs = {"adding": "add", "finding": "find", "listing": "by_surname"}
    for problem in variants("growth_forecast"):
        before, after = (int(n) for n in re.findall(r"\d+", problem.ask.replace(",", "")))
        factor = after / before
        truths = []
        ratios = {}
        for claim, forecast in problem.lines[0:2], problem.lines[2:4]:
            name, job, said = re.match(r"In the (.*), (\w+) .* O\((.*)\)", claim).groups()
            rate = growth(name.replace("sorted linked", "linked"), jobs[job])
            ratios[name] = ratio = RATES[rate](after) / RATES[rate](before)
            readings = {
                "just as many": ratio == 1,
                "a few more": 1 < ratio < 1.5,
                f"about {factor:g} times": ratio == factor,
                f"more than {factor:g} times": factor < ratio < 1.5 * factor,
            }
            truths += [
                said == rate,
                any(true for words, true in readings.items() if words in forecast),
            ]
        truths.append(f"the {min(ratios, key=ratios.get)} takes" in problem.lines[4])
        truths.append("must" not in problem.lines[5])
        assert truths.index(False) + 1 == problem.line


def test_the_winner_is_well_ahead_by_the_librarys_totals():
    jobs = {"add": "addition", "find": "lookup", "by_surname": "full lists? by surname"}
    jobs["by_city"] = "full lists? by city"
    for problem in variants("workload_winner"):
        ask = problem.ask.replace(",", "")
        workload = {
            x: int(m[1]) for x, words in jobs.items() if (m := re.search(rf"(\d+) {words}", ask))
        }
        assert len(workload) == 2
        steps = totals(workload, int(re.search(r"party of (\d+)", ask)[1]))
        names = [o.text[4:].replace("sorted linked", "linked") for o in problem.options]
        names = [name.partition(" from ")[0] for name in names]
        assert not {"dict", "unsorted array"} <= set(names)
        assert [name for name in steps if f" {name} " in ask and name not in names] == []
        winner = names.pop(problem.answer)
        assert all(steps[rival] > 1.8 * steps[winner] for rival in names)
