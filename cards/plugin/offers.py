"""Puts a button under a check: for a drill after a failure, and for questions after a pass."""

from course_engine.practice.offers import after_failure, after_success

__all__ = ["after_failure", "after_success"]
