"""The Black Hole solver beside its baselines.

Run from the top folder:  python benchmarks/black_hole.py [VERDICTS.jsonl]

A file of known verdicts has a line {"deal": 1, "solvable": false, "peer_states": 8} for each deal.
"""

import json
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any
from unittest.mock import patch

from first_release import called_there

from cards.blackhole import STEPS, Position, deal, solve
from cards.blackhole.model import CASES, RULES, solve_by_constraints
from cards.blackhole.plain import remembering
from cards.views import BlackHoleTable

FRESH = range(10_001, 11_001)  # nothing was tuned on these, or even looked at
DEALS = range(1, 1001)
SAMPLE = range(1, 21)
PLAIN_LIMIT = 200_000


class Limited(set[Position]):
    """Stops the plain search, which can need gigabytes. So its time is a lower bound."""

    def add(self, position: Position) -> None:
        if len(self) >= PLAIN_LIMIT:
            raise TimeoutError
        super().add(position)


def solved(deals: range, options: dict[str, Any]) -> list[tuple[str, int, float]]:
    """The status, the states and the processor time for each deal."""
    import time

    from cards.blackhole import deal, solve

    rows = []
    for number in deals:
        start = time.process_time()
        result = solve(deal(number), **options)
        rows.append((result.status, result.states, time.process_time() - start))
    return rows


def whole_range(deals: range, verdicts: str | None) -> None:
    runs = {
        "tuned": solved(deals, {}),
        "plain": solved(deals, {"both_ends": False}),
        "first release": called_there(solved, deals, {}),
    }
    known = [status for status, _, _ in runs["tuned"]]
    print(f"Deals {deals[0]:,} to {deals[-1]:,}: {dict(Counter(known))}")
    for name, rows in runs.items():
        statuses, states, times = zip(*rows, strict=True)
        assert list(statuses) == known
        counts = (
            f"{statistics.mean(states):,.0f}, {statistics.median(states):,.0f}, {max(states):,}"
        )
        print(f"  {name:<14}{sum(times):5.1f} s, and {max(times):.2f} s at worst")
        print(f"  {'':<14}states: mean, median and worst are {counts}")
    if verdicts:
        peers = {
            row["deal"]: row for row in map(json.loads, Path(verdicts).read_text().splitlines())
        }
        agree = sum(
            peers[n]["solvable"] == (s == "solved") for n, s in zip(deals, known, strict=True)
        )
        peer = statistics.mean(peers[number]["peer_states"] for number in deals)
        print(f"  {agree} verdicts agree with the peer's, whose mean is {peer:,.0f} states")


def hints() -> None:
    """At the start of each deal, and after a few moves that were not thought about."""
    times = []
    for number in DEALS:
        position = deal(number)
        choices = random.Random(number)
        for moves in range(11):
            if moves in (0, 10):
                table = BlackHoleTable(position)
                start = time.process_time()
                table._on_action("hint")  # noqa: SLF001
                times.append(time.process_time() - start)
            if options := position.playable():
                position = position.after(choices.choice(options))
    for name, some in ("the first move", times[::2]), ("the eleventh", times[1::2]):
        print(f"A hint for {name}: median {statistics.median(some):.3f} s, worst {max(some):.2f} s")


def against_plain_search() -> None:
    start = time.process_time()
    stopped = 0
    for number in SAMPLE:
        solve(deal(number))
    fast = time.process_time() - start
    for number in SAMPLE:
        try:
            remembering(deal(number), Limited())
        except TimeoutError:
            stopped += 1
    plain = time.process_time() - start - fast
    print(f"Deals 1 to {len(SAMPLE)}: {fast:.2f} s, against {plain:.1f} s for plain search")
    print(f"  {plain / fast:.0f} times less, with plain search stopped early on {stopped} deals")


def each_step() -> None:
    print("Deals 1 to 40, the plain search's mean states with one step off, at most 50,000 a deal")
    for off in "nothing", *STEPS:
        steps = [step for step in STEPS if step != off]
        states = [
            solve(deal(number), 50_000, steps, both_ends=False).states for number in range(1, 41)
        ]
        print(f"  {off:<10}{statistics.mean(states):>8,.0f}", flush=True)


def constraint_solver(solver: str) -> None:
    print(f"Deals 2 to 6 with {solver}, seconds a deal")
    without = tuple(rule for rule in RULES if rule != "all_different")
    for name, parts in (
        ("rules", RULES),
        ("with A to F", RULES + CASES),
        ("no all-different", without),
    ):
        start = time.process_time()
        with patch("course_engine.support.modelling.need_solver", return_value=solver):
            solved = sum(bool(solve_by_constraints(deal(n), parts, 20).moves) for n in range(2, 7))
        print(f"  {name:<18}{(time.process_time() - start) / 5:5.1f} ({solved} of 5 solved)")


if __name__ == "__main__":
    whole_range(DEALS, sys.argv[1] if sys.argv[1:] else None)
    whole_range(FRESH, None)
    hints()
    against_plain_search()
    each_step()
    constraint_solver("ortools")
    constraint_solver("z3")
