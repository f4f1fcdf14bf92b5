"""How good the feedback is, and how long it takes, on a file of labelled answers.

Run from the top folder:  python benchmarks/feedback.py [ANSWERS.jsonl ...] [--each] [--show]

An answer is a line of JSON with `exercise`, `question`, `right`, `source` and `bug_lines`. It is
typed into a notebook in which every other answer is right. For answers to questions that are not
in the course, leave out `exercise` and give `--questions FILE.py`. That file sets QUESTIONS to
{question: {"names": [name, ...], "cases": [(name, arguments, result), ...]}}.

No program can tell whether advice names a mistake that was not made. That row counts the verdicts
in answers/verdicts.json, which are keyed by the digest that `--show` prints, and so lapse when
the words change.
"""

import argparse
import copy
import hashlib
import importlib
import json
import runpy
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cards.checks import Attempt, Exercise, show
from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import Feedback, Panel, Status
from course_engine.checking.findings import Finding, examine
from course_engine.support.text import table

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))
helpers = importlib.import_module("helpers")


@dataclass(frozen=True)
class Result:
    answer: dict[str, Any]
    feedback: Feedback
    finding: Finding | None
    check_seconds: float
    line_seconds: float

    @property
    def accepted(self) -> bool:
        return self.feedback.status == Status.RIGHT

    @property
    def lines(self) -> set[int]:
        return set(self.finding.lines if self.finding else ())

    @property
    def on_target(self) -> bool:
        return bool(self.lines & set(self.answer["bug_lines"]))

    @property
    def repaired(self) -> bool:
        return bool(self.finding and self.finding.repaired)

    @property
    def digest(self) -> str:
        prose = [part for part in self.feedback.parts if isinstance(part, str)]
        told = [self.answer["source"], self.feedback.headline, *prose]
        return hashlib.sha256(json.dumps(told).encode()).hexdigest()[:12]


def outside_exercise(path: Path) -> Exercise:
    """Questions as an instructor would write them in a notebook cell."""

    def judge(cases: Sequence[Any], attempt: Attempt) -> None:
        for name, arguments, wanted in cases:
            attempt.case(f"{name}({', '.join(map(repr, arguments))})")
            got = attempt.call(attempt.function(name), *copy.deepcopy(arguments))
            if got != wanted:
                attempt.fail(f"You returned {show(got)}, not {show(wanted)}.")

    exercise = Exercise("outside")
    for id, question in runpy.run_path(str(path))["QUESTIONS"].items():
        exercise.question(id, 1, names=question["names"])(partial(judge, question["cases"]))
    return exercise


def tried(answer: dict[str, Any], outside: Exercise | None) -> Result:
    name = answer.get("exercise")
    exercise = exercise_called(name) if name else outside
    if exercise is None:
        raise SystemExit(f"{name or answer['question']}: no such exercise; give --questions")
    question = exercise.questions[answer["question"]]
    namespace = helpers.namespace_of(name) if name else {}
    for each in question.names:
        namespace.pop(each, None)
    try:
        helpers.run_cell(answer["source"], namespace)
    except Exception as error:  # a kernel would go on, with whatever was defined by then
        print(f"({question.id}: its cell raised {error!r})", file=sys.stderr)
    start = time.perf_counter()
    feedback = question.mark(namespace)
    shown = time.perf_counter()
    finding = examine(question, feedback)
    return Result(answer, feedback, finding, shown - start, time.perf_counter() - shown)


def summary(results: list[Result]) -> str:
    wrong = [each for each in results if not each.answer["right"]]
    right = [each for each in results if each.answer["right"]]
    at_fault = [each for each in wrong if each.answer["bug_lines"]]
    claims = [each for each in wrong if each.lines]
    verdicts = json.loads((HERE / "answers" / "verdicts.json").read_text(encoding="utf-8"))
    judged = [each for each in wrong if each.digest in verdicts]

    def row(words: str, among: list[Result], test: Callable[[Result], object]) -> tuple[str, ...]:
        count = sum(map(bool, map(test, among)))
        return words, f"{count} of {len(among)}", f"{count / len(among):.1%}" if among else ""

    def times(words: str, seconds: list[float]) -> tuple[str, ...]:
        middle = statistics.median(seconds or [0])
        worst = max(seconds, default=0)
        return words, f"median {middle:.2f} s", f"worst {worst:.2f} s"

    rows = [
        row("Wrong, and a confirmed mistake is named", wrong, lambda r: r.feedback.cause),
        row("Wrong, and only a failing case is shown", wrong, _only_a_case),
        row("Wrong, and the advice names a mistake not made", judged, lambda r: verdicts[r.digest]),
        row("Wrong, and a faulty line is shown", wrong, lambda r: r.on_target),
        row("  of those that have a faulty line", at_fault, lambda r: r.on_target),
        row("Wrong, and repaired", wrong, lambda r: r.repaired),
        row('"Look at line" falls on a faulty line', claims, lambda r: r.on_target),
        row("  after a repair", [r for r in claims if r.repaired], lambda r: r.on_target),
        row("  with no repair", [r for r in claims if not r.repaired], lambda r: r.on_target),
        row("Wrong, and accepted", wrong, lambda r: r.accepted),
        row("Right, and refused", right, lambda r: not r.accepted),
        times("Until the failing case is shown", [r.check_seconds for r in wrong]),
        times("From then until the line", [r.line_seconds for r in wrong]),
    ]
    return table(rows)


def _only_a_case(result: Result) -> bool:
    return not (result.accepted or result.feedback.cause or result.lines)


def line_about(number: int, result: Result) -> str:
    verdict = "accepted" if result.accepted else "repaired" if result.repaired else "refused"
    label = "right" if result.answer["right"] else f"faulty {result.answer['bug_lines']}"
    seconds = f"{result.check_seconds:.2f} s + {result.line_seconds:.2f} s"
    named = f"named {sorted(result.lines)}" if result.lines else ""
    return f"{number:>4} {result.answer['question']:<20} {seconds}  {label}, {verdict} {named}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=[HERE / "answers/held_out.jsonl"])
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--each", action="store_true", help="a line for each answer, with times")
    parser.add_argument("--show", action="store_true", help="each answer, and its whole feedback")
    options = parser.parse_args()
    outside = outside_exercise(options.questions) if options.questions else None
    results = []
    for number, answer in enumerate((a for path in options.files for a in helpers.rows(path)), 1):
        results.append(result := tried(answer, outside))
        if options.each or options.show:
            print(line_about(number, result), flush=True)
        if options.show and not result.accepted:
            found = result.finding
            pointer = Panel(found.headline, found.parts) if found else ""
            told = f"digest {result.digest}\nbug: {answer.get('bug')}\n\n{answer['source']}"
            print(told, result.feedback.panel, pointer, "=" * 80, sep="\n\n")
    print(summary(results))


if __name__ == "__main__":
    main()
