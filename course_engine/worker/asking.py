"""Puts questions about a student's own code in the form in which a kernel sends them."""

from collections.abc import Iterator, Sequence
from typing import Any

from course_engine.checking.feedback import Part, part_as_json
from course_engine.checking.question import Question
from course_engine.practice.own_code.questions import questions_about
from course_engine.worker.protocol import Message


def asked_about(
    passed: Sequence[Question], namespace: dict[str, Any], seed: str, count: int
) -> Iterator[Message]:
    for each in questions_about(passed, namespace, seed, count) if passed else ():
        problem = each.problem
        explanation: list[Part] = [problem.why]
        for caption, picture in problem.played[-1:]:
            is_said = caption in problem.why.replace("`", "")
            explanation += [picture] if is_said else [caption, picture]
        yield {
            "question": each.question,
            "ask": problem.ask,
            "given": [part_as_json(part) for part in problem.given],
            "options": [part_as_json(option.shown) for option in problem.options],
            "is_open": each.is_open,
            "answer": problem.answer,
            "explanation": [part_as_json(part) for part in explanation],
        }
