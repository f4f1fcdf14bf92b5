"""The Black Hole solver on deals 1 to 1,000, and beside its baselines on a sample.

Run from the top folder:  python benchmarks/black_hole.py [VERDICTS.jsonl]

A file of known verdicts has a line {"deal": 1, "solvable": false, "peer_states": 8} for each deal.
"""

import json
import resource
import statistics
import sys
import time
from pathlib import Path

from cards.blackhole import STEPS, Position, deal, solve
from cards.blackhole.model import CASES, RULES, solve_by_constraints
from cards.blackhole.plain import remembering

DEALS, SAMPLE, PLAIN_LIMIT = range(1, 1001), range(1, 21), 200_000


class Limited(set[Position]):
    """Stops the plain search, which can need gigabytes. So its time is a lower bound."""

    def add(self, position: Position) -> None:
        if len(self) >= PLAIN_LIMIT:
            raise TimeoutError
        super().add(position)


def whole_range(verdicts: str | None) -> None:
    start = time.process_time()
    results = {number: solve(deal(number)) for number in DEALS}
    states = [result.states for result in results.values()]
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    print(f"Deals 1 to {len(DEALS):,}: {sum(bool(r.moves) for r in results.values())} solved")
    print(f"  states: mean {statistics.mean(states):,.0f}, median {statistics.median(states):,.0f}")
    print(f"  worst {max(states):,}; {time.process_time() - start:.1f} s; peak {memory:.0f} MB")
    if verdicts:
        rows = [json.loads(line) for line in Path(verdicts).read_text().splitlines()]
        rows = [row for row in rows if row["deal"] in results]
        known = {row["deal"]: "solved" if row["solvable"] else "unsolvable" for row in rows}
        agree = sum(results[number].status == status for number, status in known.items())
        peer = statistics.mean(row["peer_states"] for row in rows)
        print(f"  {agree} of {len(known)} verdicts agree; the peer's mean is {peer:,.0f} states")


def against_plain_search() -> None:
    start, stopped = time.process_time(), 0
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
    print("Deals 1 to 40, mean states with one step off, at most 50,000 a deal")
    for off in "nothing", *STEPS:
        steps = [step for step in STEPS if step != off]
        states = [solve(deal(number), 50_000, steps).states for number in range(1, 41)]
        print(f"  {off:<10}{statistics.mean(states):>8,.0f}", flush=True)


def constraint_solver() -> None:
    print("Deals 2 to 6, seconds a deal")
    without = tuple(rule for rule in RULES if rule != "all_different")
    for name, parts in (
        ("rules", RULES),
        ("with A to F", RULES + CASES),
        ("no all-different", without),
    ):
        start = time.process_time()
        solved = sum(bool(solve_by_constraints(deal(n), parts, 20).moves) for n in range(2, 7))
        print(f"  {name:<18}{(time.process_time() - start) / 5:5.1f} ({solved} of 5 solved)")


if __name__ == "__main__":
    whole_range(sys.argv[1] if sys.argv[1:] else None)
    against_plain_search()
    each_step()
    constraint_solver()
