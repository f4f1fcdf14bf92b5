"""How many passing answers get questions about their own code, how fast, and how guessable.

Run from the top folder:  python benchmarks/own_code.py [ANSWERS.jsonl ...] [--seeds 3] [--show]

With no file, it takes the model solutions, the RIGHT answers in tests/answers, and the right ones
in the files for tuning. Each is typed into a notebook in which every other answer is right. Times
are of the processor. `--show` prints each question, to be read.
"""

import argparse
import importlib
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Any

from course_engine.checking.exercise import exercise_called
from course_engine.guard import Guard
from course_engine.practice.own_code.questions import OwnQuestion, can_ask_about, questions_about
from course_engine.practice.problems import LETTERS, Choice, text_of
from course_engine.support.text import table

HERE = Path(__file__).resolve().parent
TUNING = [*sorted(HERE.glob("answers/*tuning*.jsonl")), HERE / "answers/slips.jsonl"]
sys.path.append(str(HERE.parent / "tests"))
helpers = importlib.import_module("helpers")

Answer = tuple[str, str, str]  # the exercise, the question, and the code


@dataclass(frozen=True)
class Result:
    answer: Answer
    questions: Sequence[OwnQuestion]
    seconds: float


def own_answers() -> Iterator[Answer]:
    """Yield the model solutions, and the other right answers that the tests have."""
    for name in helpers.NAMES:
        exercise = exercise_called(name)
        assert exercise
        for id in (id for id, question in exercise.questions.items() if question.check):
            yield name, id, helpers.unmarked(helpers.model(name, id))
        for id, source in importlib.import_module(f"answers.{name.partition('_')[2]}").RIGHT:
            yield name, id, source


def answers_in(paths: Sequence[Path]) -> Iterator[Answer]:
    rows = (row for path in paths for row in helpers.rows(path))
    return ((row["exercise"], row["question"], row["source"]) for row in rows if row["right"])


def results_for(answer: Answer, seeds: Sequence[int]) -> Iterator[Result]:
    """Yield a result for each seed, if the answer is code."""
    name, id, source = answer
    exercise = exercise_called(name)
    assert exercise
    question = exercise.questions[id]
    with Guard(30) as guard:
        namespace: dict[str, Any] = guard.run(helpers.namespace_of, name)
        guard.run(helpers.run_cell, source, namespace)
    if not can_ask_about(question, namespace):
        return
    for seed in seeds:
        start = time.process_time()
        found = questions_about([question], namespace, f"{seed} {source}")
        yield Result(answer, found, time.process_time() - start)


def _size(texts: Sequence[str]) -> list[float]:
    """Return the options' values if they are all numbers, and otherwise their lengths."""
    try:
        return list(map(float, texts))
    except ValueError:
        return list(map(len, texts))


def _likeness(texts: Sequence[str]) -> list[float]:
    return [sum(SequenceMatcher(None, one, other).ratio() for other in texts) for one in texts]


def _shared_words(texts: Sequence[str]) -> list[float]:
    words = [set(re.findall(r"[^\s,()\[\]]+", text)) for text in texts]
    return [sum(len(one & other) / len(one | other or "?") for other in words) for one in words]


def _nearness_to_middle(texts: Sequence[str]) -> list[float]:
    sizes = _size(texts)
    middle = sorted(sizes)[1:-1]
    return [size in middle for size in sizes]


def _oddness(texts: Sequence[str], pattern: str) -> list[float]:
    """Return how many of the pattern's matches each text alone has, or alone lacks."""
    found = [set(re.findall(pattern, text)) for text in texts]
    counts = Counter(match for each in found for match in each)
    return [
        sum(count == (1 if match in each else len(texts) - 1) for match, count in counts.items())
        for each in found
    ]


# Each gives a score to every option. The guess is any of those with the highest.
GUESSES: dict[str, Callable[[Sequence[str]], Sequence[float]]] = {
    "the first": lambda texts: [-n for n in range(len(texts))],
    "the longest, or the largest number": _size,
    "the shortest, or the smallest number": lambda texts: [-size for size in _size(texts)],
    "one of the middle two": _nearness_to_middle,
    "the one most like the others": _likeness,
    "the one that shares most words": _shared_words,
    "the one least like the others": lambda texts: [-each for each in _likeness(texts)],
}
# These are tried only where the options are calls. The second knows nothing of what is avoided.
ODD_ONES: dict[str, Callable[[Sequence[str]], Sequence[float]]] = {
    "the odd one out, by a king, an ace, a gap or a hidden card": partial(
        _oddness, pattern=r"\b[KA](?=[CDHS]\b)|None|NIL|-|<"
    ),
    "the odd one out, by any character": partial(_oddness, pattern="."),
}


def chance_of(guess: Callable[[Sequence[str]], Sequence[float]], problem: Choice) -> float:
    scores = [round(score, 6) for score in guess([option.text for option in problem.options])]
    return (scores[problem.answer] == max(scores)) / scores.count(max(scores))


def summary(results: Sequence[Result]) -> str:
    def share(least: int) -> str:
        count = sum(len(result.questions) >= least for result in results)
        return f"{count} of {len(results)} ({count / len(results):.1%})"

    questions = [each for result in results for each in result.questions]
    seconds = sorted(1000 * result.seconds for result in results)
    times = statistics.median(seconds), seconds[len(seconds) * 95 // 100], seconds[-1]
    rows = [
        ["Answers", str(len({result.answer for result in results}))],
        ["Tries that give 3 questions", share(3)],
        ["Tries that give at least 1", share(1)],
        ["Time for a try", "median {:.0f} ms, 95% {:.0f} ms, most {:.0f} ms".format(*times)],
        ["Can be asked aloud", f"{statistics.mean(each.is_open for each in questions):.1%}"],
    ]
    for name, guess in GUESSES.items():
        rate = statistics.mean(chance_of(guess, each.problem) for each in questions)
        rows.append([f"Guessing {name}", f"{rate:.1%}"])
    of_calls = [each.problem for each in questions if not each.is_open]
    for name, guess in (ODD_ONES | GUESSES).items() if of_calls else ():
        rate = statistics.mean(chance_of(guess, problem) for problem in of_calls)
        rows.append([f"Of {len(of_calls)} sets of calls, {name}", f"{rate:.1%}"])
    kinds = Counter(each.kind for each in questions)
    rows += [[f"Of the kind {kind}", str(count)] for kind, count in kinds.most_common()]
    return table(rows)


def as_text(problem: Choice) -> str:
    options = (
        f"  {letter}  {option.text}    [{option.objection or 'RIGHT'}]"
        for letter, option in zip(LETTERS, problem.options, strict=False)
    )
    return "\n".join([*map(text_of, problem.given), problem.ask, *options, problem.why, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=1, help="how many tries for each answer")
    parser.add_argument("--show", action="store_true", help="each question, with its answer")
    options = parser.parse_args()
    answers = answers_in(options.files) if options.files else [*own_answers(), *answers_in(TUNING)]
    results = []
    for answer in answers:
        for result in results_for(answer, range(options.seeds)):
            results.append(result)
            for question in result.questions if options.show else ():
                print(f"==== {answer[0]} {answer[1]}", as_text(question.problem), sep="\n")
    print(summary(results))


if __name__ == "__main__":
    main()
