"""The checks: a module for each exercise notebook, and what an author needs to write one."""

from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exercise import Exercise
from course_engine.checking.feedback import Cause, Code

__all__ = ["Attempt", "Cause", "Code", "Exercise", "show"]
