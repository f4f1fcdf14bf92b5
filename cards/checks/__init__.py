"""The checks: a module for each exercise notebook, and what an author needs to write one."""

from ._kit import Attempt, Cause, Code, Exercise, show

__all__ = ["Attempt", "Cause", "Code", "Exercise", "show"]
