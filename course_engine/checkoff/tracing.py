"""Has a sandbox make questions about one student's code, and checks what it sends back."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from course_engine.checking.feedback import Part, part_from
from course_engine.grading.handouts import Handout
from course_engine.notebook.reading import Notebook
from course_engine.practice.problems import LETTERS
from course_engine.runner.jobs import Job, JobResult, Runner
from course_engine.runner.plan import make_plan
from course_engine.runner.run_plan import MALFORMED, PlanRunner
from course_engine.widgets.picture import Picture
from course_engine.worker.protocol import TRACING_MODULE

COUNT = 3
_SECONDS = 30
_LARGEST = 10**6  # characters of JSON, for one question
_LONGEST_TEXT = 20_000
_MOST_PARTS = 8
_LARGEST_SIDE = 5000  # of a picture, in pixels


@dataclass(frozen=True)
class TracedQuestion:
    """A question about the student's answer to `question`. All of it came from the sandbox."""

    question: str
    ask: Part
    given: list[Part]
    options: list[Part]
    is_open: bool  # it can be asked without its options
    answer: int  # the index of the right option
    explanation: list[Part]  # why, and then the answer drawn


@dataclass(frozen=True)
class Traced:
    """`fault` says why there may be fewer questions than were asked for."""

    questions: list[TracedQuestion]
    fault: str = ""


def trace(
    notebook: Notebook,
    handout: Handout,
    passed: Sequence[str],
    grading_seed: int,
    seed: str,
    runner: Runner,
    round: int = 0,
) -> Traced:
    """Run the student's cells as grading did, and return questions on the answers that `passed`.

    Each `round` of one seed has other questions than the rounds before it.
    """

    def with_tracing(jobs: Sequence[Job], modules: Sequence[str], is_newer: bool) -> JobResult:
        return runner(jobs, [*modules, TRACING_MODULE], is_newer)

    plan = make_plan(notebook, handout.exercise, handout.setup)
    plan.files = handout.files
    count = COUNT * (round + 1)
    job = Job({"do": "ask_about", "ids": passed, "seed": seed, "count": count}, _SECONDS)
    run = PlanRunner(plan, grading_seed, steps=0).run_without_checks(with_tracing, job)
    questions = []
    fault = f"The student's code {run.loss}, so it was stopped." if run.loss else ""
    for found in run.found(0, "asked")[:count][-COUNT:]:
        if question := _believed(found, passed):
            questions.append(question)
        else:
            fault = "The sandbox sent something that is not a question."
    for error in run.found(0, "raised"):
        fault = f"Tracing the code raised {': '.join(filter(None, error))}"
    if not run.messages:
        fault = "The student's cells kept stopping the sandbox."
    return Traced(questions, fault)


def _believed(found: Any, passed: Collection[str]) -> TracedQuestion | None:
    """Return the question in a message, if it is whole, modest in size, and on a passed answer."""
    with suppress(*MALFORMED, RecursionError):
        question = TracedQuestion(
            question=found["question"],
            ask=_parts([found["ask"]])[0],
            given=_parts(found["given"]),
            options=_parts(found["options"]),
            is_open=bool(found["is_open"]),
            answer=int(found["answer"]),
            explanation=_parts(found["explanation"]),
        )
        has_answer = 0 <= question.answer < len(question.options) <= len(LETTERS)
        if has_answer and question.question in passed and len(json.dumps(found)) <= _LARGEST:
            return question
    return None


def _parts(found: Any) -> list[Part]:
    if not isinstance(found, list) or len(found) > _MOST_PARTS:
        raise ValueError("not a short list")
    parts = list(map(part_from, found))
    for part in parts:
        sides = (part.width, part.height) if isinstance(part, Picture) else ()
        text = part if isinstance(part, str) else part.text
        if len(text) > _LONGEST_TEXT or not all(0 < side <= _LARGEST_SIDE for side in sides):
            raise ValueError("too large")
    return parts
