"""How good the feedback is, and how long it takes, on a file of labelled answers.

Run from the top folder:  python benchmarks/feedback.py [ANSWERS.jsonl ...] [--each] [--show]

An answer is a line of JSON with `exercise`, `question`, `right`, `source` and `bug_lines`. It is
typed into a notebook in which every other answer is right. For answers to questions that are not
in the course, leave out `exercise` and give `--questions FILE.py`. That file sets QUESTIONS to
{question: {"names": [name, ...], "cases": [(name, arguments, result), ...]}}.

No program can tell whether feedback would help. Those rows count a judge's verdicts, in
answers/verdicts.json. A judge reads what `--show` prints, and follows answers/judging.md. A verdict
is keyed by the digest of the feedback, and so lapses when the words change.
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
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cards.checks import Attempt, Exercise, show
from course_engine.checking.clue import Claim
from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import FailureReason, Feedback, Panel, Status
from course_engine.checking.findings import Finding
from course_engine.checking.without_kernel import check_source
from course_engine.support.text import table

HERE = Path(__file__).resolve().parent
ANSWERS = HERE / "answers"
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
    def crashed(self) -> bool:
        """Whether the cell did not run, or the failing case raised an error."""
        feedback = self.feedback
        if feedback.context is None:
            return feedback.status == Status.MISSING
        was_stopped = feedback.reason in (FailureReason.BORROWED, FailureReason.OUT_OF_TIME)
        return feedback.context.error is not None and not was_stopped

    @property
    def marks(self) -> list[tuple[Claim, bool]]:
        """The grounds for each marked line, and whether that line is faulty."""
        found = self.finding or Finding("")
        faulty = [line in self.answer["bug_lines"] for line in found.lines]
        return list(zip(found.claims, faulty, strict=True))

    @property
    def shows_faulty_line(self) -> bool:
        return any(is_faulty for _, is_faulty in self.marks)

    @property
    def marks_only_faulty_lines(self) -> bool:
        return bool(self.marks) and all(is_faulty for _, is_faulty in self.marks)

    @property
    def text(self) -> str:
        """All that the student reads."""
        found = self.finding
        pointer = [Panel(found.headline, found.parts)] if found and found.headline else []
        return "\n\n".join(map(repr, [self.feedback.panel, *pointer]))

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.answer['source']}{self.text}".encode()).hexdigest()[:12]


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


def tried(answer: dict[str, Any], outside: Exercise | None = None) -> Result:
    name = answer.get("exercise")
    exercise = exercise_called(name) if name else outside
    if exercise is None:
        raise SystemExit(f"{name or answer['question']}: no such exercise; give --questions")
    question = exercise.questions[answer["question"]]
    namespace = helpers.namespace_of(name) if name else {}
    for each in question.names:
        namespace.pop(each, None)
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        verdict = check_source(question, answer["source"], namespace)
    shown = time.perf_counter()
    finding = verdict.finding
    return Result(answer, verdict.feedback, finding, shown - start, time.perf_counter() - shown)


def row(words: str, outcomes: Sequence[bool]) -> tuple[str, ...]:
    share = f"{sum(outcomes) / len(outcomes):.1%}" if outcomes else ""
    return words, f"{sum(outcomes)} of {len(outcomes)}", share


def times(words: str, seconds: Sequence[float]) -> tuple[str, ...]:
    middle = statistics.median(seconds or [0])
    return words, f"median {middle:.2f} s", f"worst {max(seconds, default=0):.2f} s"


def summary(results: Sequence[Result]) -> str:
    wrong = [each for each in results if not each.answer["right"]]
    right = [each for each in results if each.answer["right"]]
    marks = [mark for each in wrong for mark in each.marks]
    verdicts = json.loads((ANSWERS / "verdicts.json").read_text(encoding="utf-8"))

    def judged(key: str, among: Callable[[Result], bool] = lambda _: True) -> list[bool]:
        return [verdicts[r.digest][key] for r in wrong if r.digest in verdicts and among(r)]

    rows = [
        row("The student would know what to do next", judged("helps")),
        row("The same, when the code crashed", judged("helps", lambda r: r.crashed)),
        row("Only faulty lines are marked", [r.marks_only_faulty_lines for r in wrong]),
        row("Share of marked lines that are faulty", [is_faulty for _, is_faulty in marks]),
        *(row(f"  {claim}", [ok for each, ok in marks if each == claim]) for claim in Claim),
        row("Right answers refused", [not r.accepted for r in right]),
        row("Wrong answers accepted", [r.accepted for r in wrong]),
        row("A faulty line is shown", [r.shows_faulty_line for r in wrong]),
        row("The feedback names a mistake that was not made", judged("misleads")),
        row(
            "Wrong answers whose feedback has no verdict", [r.digest not in verdicts for r in wrong]
        ),
        times("Until the failing case is shown", [r.check_seconds for r in wrong]),
        times("From then until the line", [r.line_seconds for r in wrong]),
    ]
    return table(rows)


def line_about(number: int, result: Result) -> str:
    label = "right" if result.answer["right"] else f"faulty {result.answer['bug_lines']}"
    seconds = f"{result.check_seconds:.2f} s + {result.line_seconds:.2f} s"
    outcome = "accepted" if result.accepted else "refused"
    if result.finding and result.finding.lines:
        outcome += f", marked {list(result.finding.lines)}"
    return f"{number:>4} {result.answer['question']:<20} {seconds}  {label}, {outcome}"


def for_a_judge(result: Result) -> str:
    answer = result.answer
    code = [f"{n:>3}  {line}" for n, line in enumerate(answer["source"].splitlines(), 1)]
    heading = f"==== {result.digest} {answer.get('exercise', '')} {answer['question']}"
    return "\n".join([heading, *code, f"BUG: {answer.get('bug')}", "FEEDBACK:", result.text, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "files", nargs="*", type=Path, default=[ANSWERS / "beginners_held_out.jsonl"]
    )
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--each", action="store_true", help="a line for each answer, with times")
    parser.add_argument("--show", action="store_true", help="each wrong answer, and its feedback")
    options = parser.parse_args()
    outside = outside_exercise(options.questions) if options.questions else None
    results = []
    for number, answer in enumerate((a for path in options.files for a in helpers.rows(path)), 1):
        results.append(result := tried(answer, outside))
        if options.each:
            print(line_about(number, result), flush=True)
        if options.show and not answer["right"]:
            print(for_a_judge(result), flush=True)
    print(summary(results))


if __name__ == "__main__":
    main()
