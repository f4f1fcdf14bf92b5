"""Chooses questions about a student's own passing answers."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from course_engine.checking.feedback import Code
from course_engine.checking.question import Question
from course_engine.guard import Guard
from course_engine.practice.own_code import (
    about_changes,
    about_expressions,
    about_paths,
    about_tests,
    about_variables,
)
from course_engine.practice.own_code.misreadings import Wrong
from course_engine.practice.own_code.options import Looks, Picked, pick
from course_engine.practice.own_code.showing import listing, pictures
from course_engine.practice.own_code.study import Draft, Kind, Study
from course_engine.practice.own_code.wording import in_a_row
from course_engine.practice.problems import Choice, Option, Unsuitable
from course_engine.support.failures import FAILURES
from course_engine.support.syntax_trees import names_in
from course_engine.tutor.answer import Answer
from course_engine.tutor.safety import confined

# With their weights. A kind that shows more of how the code works tends to be tried sooner.
_KINDS: dict[Kind, float] = {
    about_tests.where_it_stops: 30,
    about_variables.variable: 6,
    about_changes.which_call_fails: 5,
    about_changes.result_if_changed: 5,
    about_paths.how_often: 4,
    about_expressions.expression: 4,
    about_expressions.each_time: 3,
    about_paths.which_call_reaches: 1,
    about_paths.parts: 0.5,
    about_changes.returned: 0.05,
}
_MOST_DRAFTS = 12  # of one kind, for one question
_SPARES = 3  # flawed drafts, after which a worse one is passed over
_MOST_SECONDS = 10  # for what no step can count


@dataclass(frozen=True)
class OwnQuestion:
    """A question about the answer to the exercise's `question`."""

    question: str
    problem: Choice
    is_open: bool  # whether it can be asked aloud, without its options
    kind: str = ""  # the name of the function that drafted it


def can_ask_about(question: Question, namespace: dict[str, Any]) -> bool:
    """Whether the answer is code, and not just a value."""
    return question.check is not None and any(callable(namespace.get(n)) for n in question.names)


def questions_about(
    passed: Sequence[Question], namespace: dict[str, Any], seed: int | str, count: int = 3
) -> list[OwnQuestion]:
    """Return `count` questions about answers that have passed, or as many as the code allows.

    They differ in kind, and are spread over the answers. The namespace is left as it was.
    """
    found: list[OwnQuestion] = []
    with suppress(*FAILURES), confined(), Guard(_MOST_SECONDS) as guard:
        guard.run(_add_questions, found, passed, namespace, seed, count)
    return found


def _add_questions(
    found: list[OwnQuestion],
    passed: Sequence[Question],
    namespace: dict[str, Any],
    seed: int | str,
    count: int,
) -> None:
    """Take a question from each answer in turn, until there are enough.

    An answer that has only slight questions waits until the others have run out.
    """
    answers = _shuffled(passed, namespace, seed)
    studies: dict[str, Study] = {}
    for tolerance in (0, math.inf) if answers[1:] else (math.inf,):
        waiting = sorted(answers, key=lambda pair: sum(e.question == pair[0].id for e in found))
        while waiting and len(found) < count:
            question, answer = waiting.pop(0)
            with suppress(Exception):
                if question.id not in studies:
                    studies[question.id] = Study(question, answer, Random(f"{seed} {question.id}"))
                asked = Counter(each.kind for each in found)
                if new := _next_question(studies[question.id], asked, tolerance):
                    found.append(new)
                    waiting.append((question, answer))


def _shuffled(
    passed: Sequence[Question], namespace: dict[str, Any], seed: int | str
) -> list[tuple[Question, Answer]]:
    """Return the answers that are code. Each is as likely as any other to come first."""
    answers = []
    for question in passed:
        with suppress(Exception):
            if can_ask_about(question, namespace):
                answers.append((question, Answer(namespace, question.names, question.supplies)))
    Random(f"{seed} answers").shuffle(answers)
    return answers


def _slightness(study: Study, kind: Kind, draft: Draft) -> int:
    """Return how little a right answer would show. It is 0 for a question worth asking."""
    # A test's own values are typed into it, whatever function it is handed.
    is_typed_in = study.is_test and kind is not about_tests.where_it_stops
    if draft.is_given_away or is_typed_in:
        return 3
    return 2 if draft.about in study.used else int(draft.is_slight)


def _next_question(study: Study, asked: Counter[str], tolerance: float) -> OwnQuestion | None:
    """Return the best question that the answer has left, if it is no slighter than `tolerance`.

    The first that has no flaw is taken. A slight one is worse than a second of a kind, and that is
    worse than options that do not look as they were meant to.
    """
    kinds = sorted(study.shuffled(_KINDS.items()), key=lambda kind: asked[kind.__name__])
    looks = Looks.drawn(study.rng)
    flawed: list[tuple[tuple[int, int, int], Kind, Draft, Picked]] = []
    for kind in kinds:
        repeats = asked[kind.__name__]
        if any(flaws[:2] < (0, repeats) for flaws, *_ in flawed):
            break
        with suppress(Exception):  # a fault in one kind leaves the others
            for draft in islice(kind(study), _MOST_DRAFTS):
                slightness = _slightness(study, kind, draft)
                better = sum(flaws < (slightness, repeats, 1) for flaws, *_ in flawed)
                if slightness > tolerance or (slightness and better >= _SPARES):
                    continue
                picked = pick(draft.right, draft.wrong, looks, study.rng)
                if not picked:
                    continue
                if slightness or picked.misfit:
                    flawed.append(((slightness, repeats, picked.misfit), kind, draft, picked))
                elif new := _finished(study, kind, draft, picked.wrong):
                    return new
    flawed.sort(key=lambda row: row[0])
    finished = (_finished(study, kind, draft, picked.wrong) for _, kind, draft, picked in flawed)
    return next(filter(None, finished), None)


def _finished(study: Study, kind: Kind, draft: Draft, wrong: Sequence[Wrong]) -> OwnQuestion | None:
    try:
        code = listing(study, draft)
    except Unsuitable:
        return None
    options = [
        Option(Code(value.text) if draft.is_code else value.text, objection)
        for value, objection in [(draft.right, ""), *wrong]
    ]
    study.rng.shuffle(options)
    inputs, played = pictures(study, draft)
    call = [Code(draft.trace.call.text)] if draft.trace else []
    problem = Choice(
        ask=_preamble(study, draft) + draft.ask,
        why=draft.why,
        given=[code, *call, *inputs],
        played=played,
        options=options,
    )
    study.used |= {draft.about, *(call for call in study.calls if call.text == draft.right.text)}
    study.used |= {draft.trace.call} if draft.trace else set()
    return OwnQuestion(study.question.id, problem, draft.trace is not None, kind.__name__)


def _preamble(study: Study, draft: Draft) -> str:
    """Return the sentences that say what to follow, and which functions are on loan."""
    used = {name for each in study.answer.program for name in names_in(each.tree)}
    lent = [f"`{name}`" for name in study.answer.lent if name in used]
    words = "Follow the call shown. " if draft.trace else ""
    if lent:
        words += f"Assume that {in_a_row(lent)} {'are' if lent[1:] else 'is'} right. "
    return words
