"""The button under a check: a drill for the mistake that it named, or questions on passing code."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from course_engine.checking.question import Question
from course_engine.course import new_seed
from course_engine.practice.choose import ChooseView
from course_engine.practice.drills import Drill, drills_until
from course_engine.practice.keeping import Keeper
from course_engine.practice.own_code.questions import can_ask_about, questions_about
from course_engine.practice.series import DrillView, Round, Rounds
from course_engine.widgets.view import OnRequest, ShownError

_ADVICE = {
    False: "This is no mark, but a checkoff asks the same sort of thing.",
    True: "This is no mark. Take a small case, and write down each variable after each line.",
}


def drill_for(exercise: str, cause: str) -> Drill | None:
    """Return a drill for `cause`: the narrowest, of the latest lesson so far that has one."""
    remedies = [drill for drill in drills_until(exercise) if cause in drill.mistakes]
    return max(remedies, key=lambda drill: (drill.lesson, -len(drill.mistakes)), default=None)


def after_failure(question: Question, causes: Sequence[str]) -> OnRequest | None:
    """Return a button for the drill that mends the first of `causes` to have one."""
    for cause in causes:
        if drill := drill_for(question.exercise, cause):
            return OnRequest(
                f"Practise this: {drill.title}", partial(_open, drill, cause, Keeper())
            )
    return None


def _open(drill: Drill, cause: str, keeper: Keeper) -> DrillView:
    return DrillView([drill], keeper, drill.seed_about(cause))


def after_success(question: Question, namespace: dict[str, Any]) -> OnRequest | None:
    """Return a button for questions about the answer, if it is code."""
    if not can_ask_about(question, namespace):
        return None
    checked = [namespace.get(name) for name in question.names]

    def rounds() -> Iterator[Round]:
        if checked != [namespace.get(name) for name in question.names]:
            raise ShownError("Your answer has been run again since this check. Run the check too.")
        asked = questions_about([question], namespace, new_seed())
        if not asked:
            raise ShownError("This answer gives nothing to ask that could be worked out by hand.")
        for number, each in enumerate(asked, 1):
            heading = f"Your {question.id}: question {number} of {len(asked)}"
            yield heading, partial(ChooseView, heading, each.problem)

    return OnRequest("Question me on my code", lambda: Rounds(rounds, _ADVICE))
