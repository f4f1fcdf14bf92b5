"""How many wrong answers the checks accept, among small changes to the model answers.

Run from the top folder:  python benchmarks/mutants.py [EXERCISE | QUESTION ...] [--show]

A mutant passes if it earns full points with any of 20 seeds. It is wrongly accepted if it also
differs from the model answer, in something that the question fixes, on one of 400 valid inputs
that owe nothing to the check. `choice_from` is left out: it is scored against a threshold.

Two short cuts save time. A mutant that gets the very same feedback with two seeds has failed a
fixed case, and is tried with no more. And one is stopped after 0.1 s plus ten times as long as
the whole check of the model answer takes, if its question's own limit does not come first.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from first_release import LAST_RELEASE, unpacked
from mutant_trials import TRIALS, Trial
from mutations import mutants_of

import cards
from course_engine.guard import Guard, TooLong
from course_engine.support.text import table

if TYPE_CHECKING:
    from course_engine.checking.question import Question

# The helpers, the checks and the model answers all come from the checkout that is measured.
sys.path.append(str(Path(cards.__file__).parent.parent / "tests"))
helpers = importlib.import_module("helpers")

SEEDS = 20
INPUTS = 400
COLUMNS = ["mutants", "passing", "wrongly accepted"]
Counts = dict[str, Counter[str]]


def questions(wanted: list[str]) -> Iterator[tuple[str, Question]]:
    for name in helpers.NAMES:
        exercise = helpers.exercise_called(name)
        for question in exercise.questions.values():
            chosen = not wanted or {name, name.partition("_")[0], question.id} & set(wanted)
            if chosen and question.check and question.id != "choice_from":
                yield name, question


def verdict_on(question: Question, namespace: dict[str, Any]) -> str:
    """Return "passing", "refused", or "refused in varying words", as by a random case."""
    told = []
    for seed in range(SEEDS):
        feedback = question.mark(namespace, seed, quickly=True)
        if feedback.status == "right":
            return "passing"
        told.append(repr(feedback.panel))
        if feedback.status == "stopped" or told[:1] == told[1:]:
            return "refused"
    return "refused in varying words"


def outcomes(trial: Trial, namespace: dict[str, Any]) -> Iterator[object]:
    with Guard(60, per_call=2) as guard:
        for number in range(INPUTS):
            yield guard.run(trial, SimpleNamespace(**namespace), Random(number))


def fault_in(trial: Trial, namespace: dict[str, Any], expected: list[object]) -> str:
    try:
        for got, wanted in zip(outcomes(trial, namespace), expected, strict=True):
            if got != wanted:
                return f"{got!r:.100} for {wanted!r:.100}"
    except (Exception, TooLong) as error:
        return f"{error!r:.200}"
    return ""


def measure(name: str, question: Question, show: bool) -> Counter[str]:
    trial = TRIALS[name.partition("_")[0], question.id]
    model = helpers.namespace_of(name)
    expected = list(outcomes(trial, model))
    start = time.process_time()
    assert verdict_on(question, model) == "passing", f"the model answer to {question.id} fails"
    allowance = 0.1 + 10 * (time.process_time() - start)
    question = replace(question, seconds=min(question.seconds, allowance))
    counts = Counter[str]()
    for change, source in mutants_of(helpers.model(name, question.id)):
        counts["mutants"] += 1
        namespace = helpers.namespace_of(name)
        for each in question.names:
            del namespace[each]
        try:
            helpers.run_cell(source, namespace)
        except Exception:
            continue
        verdict = verdict_on(question, namespace)
        fault = ""
        counts[verdict] += 1
        if verdict == "passing" and (fault := fault_in(trial, namespace, expected)):
            verdict = "wrongly accepted"
            counts[verdict] += 1
        if show and verdict != "refused":
            print(f"{question.id}: {verdict}: {change}   {fault}", file=sys.stderr, flush=True)
    return counts


def measured_here(wanted: list[str], show: bool) -> Counts:
    counts: Counts = {}
    for name, question in questions(wanted):
        start = time.process_time()
        found = measure(name, question, show)
        counts.setdefault(name, Counter()).update(found)
        print(f"{question.id}: {dict(found)}, {time.process_time() - start:.0f} s", file=sys.stderr)
    return counts


def measured_at(commit: str, wanted: list[str], show: bool) -> Counts:
    command = [sys.executable, __file__, *wanted, "--json", *(["--show"] if show else [])]
    with tempfile.TemporaryDirectory() as scratch:
        home = unpacked(Path(scratch) / "baseline", commit)
        output = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(home)})
    found = json.loads(output.splitlines()[-1])  # CPMpy prints some mutants' constraints before it
    return {name: Counter(counts) for name, counts in found.items()}


def summary(counts: Counts) -> str:
    rows = {**counts, "all": sum(counts.values(), Counter[str]())}
    body = [(name, *(str(row[column]) for column in COLUMNS)) for name, row in rows.items()]
    return table([("exercise", *COLUMNS), *body])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("wanted", nargs="*", help="such as 05 or can_undo; by default, all")
    parser.add_argument("--baseline", nargs="?", const=LAST_RELEASE, help="measure this commit too")
    parser.add_argument("--show", action="store_true", help="those that may fail no fixed case")
    parser.add_argument("--json", action="store_true", help="print only this checkout's counts")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # many mutants are code that Python warns of
    if options.json:
        print(json.dumps(measured_here(options.wanted, options.show)))
        return
    if options.baseline:
        before = measured_at(options.baseline, options.wanted, options.show)
        print(f"At {options.baseline}", summary(before), sep="\n", flush=True)
    print("Now", summary(measured_here(options.wanted, options.show)), sep="\n")


if __name__ == "__main__":
    main()
