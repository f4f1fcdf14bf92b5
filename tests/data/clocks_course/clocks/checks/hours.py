"""Checks for 01_hours."""

from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exercise import Exercise

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("01_hours")
check, hint, progress = exercise.check, exercise.hint, exercise.progress


@exercise.question("later", 2, hints=["What comes after 11?"])
def _later(attempt: Attempt) -> str:
    for hour, wait in [(3, 0), (3, 2), (11, 3), (attempt.rng.randrange(12), 100)]:
        attempt.case(f"later({hour}, {wait})")
        got = attempt.call(attempt.function("later"), hour, wait)
        expected = [*range(12)] * 10
        if got != expected[hour + wait]:
            attempt.fail(f"You returned {show(got)}, not {expected[hour + wait]}.")
    return "Right."


@exercise.question("chimes", 1)
def _chimes(attempt: Attempt) -> str:
    if attempt.get("chimes") != 22:
        attempt.fail("That is not the sum of the hours in the log.")
    return "Right."


exercise.written("why_zero", 1)
