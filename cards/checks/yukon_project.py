"""Checks for 07b_yukon_project."""

from cards.checks import Attempt, Exercise
from cards.checks._cases.planted import judge_tests
from cards.checks._cases.yukon_project import CHOICE_VERSIONS

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("07b_yukon_project")
check, hint, progress = exercise.check, exercise.hint, exercise.progress


@exercise.question(
    "test_choice_from",
    4,
    seconds=15,
    seconds_per_call=1.5,
    hints=[
        "A choice needs something to choose between. Offer one good move and one idle one, in "
        "each order.",
        "Try each way of making progress, and a move that only looks as if it did.",
        "For the first promise, leave a good move out of `moves`. And try a board with an "
        "empty stack.",
    ],
)
def _test_choice_from(attempt: Attempt) -> str:
    return judge_tests(attempt, "test_choice_from", CHOICE_VERSIONS)
