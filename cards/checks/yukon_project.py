"""Checks for 07b_yukon_project."""

from cards.checks import Attempt, Exercise
from cards.checks._cases.choice_bugs import CHOICE_VERSIONS
from cards.checks._cases.planted import judge_tests

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("07b_yukon_project")
check, hint, progress = exercise.check, exercise.hint, exercise.progress


@exercise.question("test_choice_from", 4, seconds=15, seconds_per_call=1.5)
def _test_choice_from(attempt: Attempt) -> str:
    return judge_tests(attempt, "test_choice_from", CHOICE_VERSIONS)
